//! Puts one statement to the model, with the sentences that match it best.

use tribunal_entailment::{ModelError, Pair, Probabilities};
use tribunal_text::words::{content_words, denies};

use crate::Entailer;
use crate::figures::Figures;
use crate::language::is_foreign;
use crate::premises::{Evidence, Terms};
use crate::probability::log_odds;
use crate::signs::Signs;
use crate::statement::Statement;

/// The model was trained on short premises, and reads longer ones worse.
const PREMISE_TOKENS: usize = 230;
/// These many of the best sentences may take the whole window.
const ALWAYS_READ: usize = 3;
const MOST_PASSED_OVER: usize = 2;
/// An entailment above this needs no second look.
const SURE: f64 = 0.95;
const ENTAILED: f64 = 0.5;
const NEGLIGIBLE: f64 = 0.02;
/// Sentences that lack more than this of the words that were found are not worth asking about.
const MOST_WORDS_LOST: f64 = 0.25;

pub(crate) struct Hearing<'a> {
    model: &'a dyn Entailer,
    pub evidence: &'a Evidence,
    pub statement: &'a Statement<'a>,
    pub figures: &'a Figures<'a>,
    pub terms: Terms,
    /// The units that hold its words, best first, and then those with their neighbours.
    pub narrow: Vec<usize>,
    pub wide: Vec<usize>,
    /// The model's answer on `narrow`, and then on `wide` where that was needed.
    answers: Vec<Probabilities>,
}

/// Why the model was not asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    NoEvidence,
    OtherLanguage,
    TooLong,
}

impl<'a> Hearing<'a> {
    pub fn hold(
        model: &'a dyn Entailer,
        evidence: &'a Evidence,
        statement: &'a Statement<'a>,
        figures: &'a Figures<'a>,
    ) -> Result<Result<Self, Obstacle>, ModelError> {
        let terms = evidence.weigh(&statement.hypothesis);
        let ranked = evidence.ranked(&terms, &evidence.weigh(&statement.earlier));
        let covering = evidence.covering(&terms, &ranked);
        if is_foreign(statement.words) || is_foreign(&evidence.premise(&covering)) {
            return Ok(Err(Obstacle::OtherLanguage));
        }
        let room = model
            .window()
            .saturating_sub(model.count_tokens(&(figures.proved.clone() + &statement.hypothesis))?);
        let fitting = |order: &[usize]| {
            let (mut chosen, mut used) = (Vec::new(), 0);
            for (place, &at) in order.iter().enumerate() {
                let tokens = model.count_tokens(&evidence.premise(&[at]))?;
                let is_essential = place < ALWAYS_READ.min(covering.len());
                if used + tokens
                    <= if is_essential {
                        room
                    } else {
                        room.min(PREMISE_TOKENS)
                    }
                {
                    chosen.push(at);
                    used += tokens;
                } else if place - chosen.len() == MOST_PASSED_OVER {
                    break;
                }
            }
            Ok::<_, ModelError>(chosen)
        };
        let (narrow, wide) = (
            fitting(&covering)?,
            fitting(&evidence.widened(&covering, &ranked))?,
        );
        match covering.first() {
            None => return Ok(Err(Obstacle::NoEvidence)),
            best if best != narrow.first() => return Ok(Err(Obstacle::TooLong)),
            _ => {}
        }
        let mut hearing = Self {
            model,
            evidence,
            statement,
            figures,
            terms,
            narrow,
            wide,
            answers: Vec::new(),
        };
        hearing.answers.push(hearing.ask(&hearing.narrow)?);
        if hearing.entailment() < SURE && hearing.wide != hearing.narrow {
            hearing.answers.push(hearing.ask(&hearing.wide)?);
        }
        Ok(Ok(hearing))
    }

    pub fn entailment(&self) -> f64 {
        self.answers
            .iter()
            .map(|answer| answer.entailment)
            .fold(0.0, f64::max)
    }

    pub fn contradiction(&self) -> f64 {
        self.answers
            .iter()
            .map(|answer| answer.contradiction)
            .fold(1.0, f64::min)
    }

    pub fn signs(&self) -> Signs {
        let (text, evidence) = (&self.statement.hypothesis, self.evidence);
        let everything = Vec::from_iter(0..evidence.units.len());
        let words = Vec::from_iter(content_words(text));
        let absent = words.iter().filter(|word| {
            !evidence.holds(&everything, &word.term) && !self.figures.has_proved(&word.term)
        });
        let names = words
            .iter()
            .filter(|w| w.bytes.start > 0 && text[w.bytes.clone()].starts_with(char::is_uppercase));
        let nearest = evidence.texts(&self.narrow);
        let damped = |count: usize| (count as f64).ln_1p();
        Signs {
            entailment: log_odds(self.entailment()),
            contradiction: log_odds(self.contradiction().max(NEGLIGIBLE)),
            absent_words: absent.count() as f64 / words.len().max(1) as f64,
            absent_figures: damped(self.figures.absent(text, &evidence.texts(&everything))),
            absent_names: damped(
                names
                    .filter(|name| !evidence.holds(&self.wide, &name.term))
                    .count(),
            ),
            rival_figures: damped(self.figures.rivals(text, &nearest).len()),
            lone_denial: f64::from(denies(text) && !nearest.iter().any(|text| denies(text))),
        }
    }

    /// The fewest of the best sentences that the model finds enough, and that leave out no figure.
    pub fn grounds(&self) -> Result<&[usize], ModelError> {
        let needs_more = self.answers[0].entailment < ENTAILED && self.entailment() >= ENTAILED;
        let all = if needs_more { &self.wide } else { &self.narrow };
        let lacks = |some: &[usize]| {
            self.figures
                .absent(&self.statement.hypothesis, &self.evidence.texts(some))
        };
        let held = |some: &[usize]| self.terms.held_by(self.evidence.of(some));
        for count in (1..all.len()).filter(|&count| count != self.narrow.len()) {
            let some = &all[..count];
            if self.entailment() >= ENTAILED
                && held(all) - held(some) <= MOST_WORDS_LOST
                && lacks(some) == lacks(all)
                && self.ask(some)?.entailment >= ENTAILED
            {
                return Ok(some);
            }
        }
        Ok(all)
    }

    pub fn ask(&self, chosen: &[usize]) -> Result<Probabilities, ModelError> {
        self.ask_about(&self.statement.hypothesis, chosen)
    }

    pub fn ask_about(
        &self,
        hypothesis: &str,
        chosen: &[usize],
    ) -> Result<Probabilities, ModelError> {
        let premise = self.figures.proved.clone() + &self.evidence.premise(chosen);
        let hypothesis = hypothesis.to_owned();
        let mut answer = self.model.classify(Pair {
            premise,
            hypothesis,
        })?;
        if self.statement.is_denied {
            std::mem::swap(&mut answer.entailment, &mut answer.contradiction);
        }
        Ok(answer)
    }
}
