//! Puts one statement to the model, with the sentences that match it best.

use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::absent_placings;
use tribunal_text::words::{Word, content_words, denies};

use crate::entailer::Questions;
use crate::evidence::Evidence;
use crate::figures::Figures;
use crate::language::is_foreign;
use crate::premises::Terms;
use crate::signs::Signs;
use crate::statement::Statement;
use crate::{stance, swaps};

/// The model was trained on short premises, and reads longer ones no better.
const PREMISE_TOKENS: usize = 230;
/// These many of the best sentences may take the whole window.
const ALWAYS_READ: usize = 3;
const MOST_PASSED_OVER: usize = 2;
const MOST_ADDED: usize = 2;
const DENIAL: &str = "It is false that ";
/// The log-odds, either way, of what the model is sure of. A second look seldom changes that.
pub(crate) const CLEAR: f64 = 2.0;
/// Stands for the model's answer on the source's own sentence.
const VERBATIM: f64 = 7.0;
/// A sentence that adds less of the statement's weight may not be needed.
const SLIGHT: f64 = 0.3;

pub(crate) struct Hearing<'a> {
    questions: &'a Questions<'a>,
    pub evidence: &'a Evidence<'a>,
    pub statement: &'a Statement<'a>,
    pub figures: Figures,
    pub terms: Terms<'a>,
    /// The best matches, best first.
    pub ranked: Vec<usize>,
    /// The units that hold its words, and then those with their neighbours.
    pub narrow: Vec<usize>,
    pub wide: Vec<usize>,
}

/// Why the model was not asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    NoEvidence,
    OtherLanguage,
    TooLong,
}

/// What the model made of the first choice of sentences.
pub(crate) struct Look {
    pub log_odds: f64,
    pub is_verbatim: bool,
}

impl<'a> Hearing<'a> {
    /// Only units that `may_serve` are read.
    pub fn open(
        questions: &'a Questions<'a>,
        evidence: &'a Evidence<'a>,
        (claim, statement): (&Claim, &'a Statement<'a>),
        proved: Option<String>,
        may_serve: impl Fn(usize) -> bool,
    ) -> Result<Self, Obstacle> {
        let terms = Terms::of(&statement.hypothesis, evidence);
        let mut ranked = terms.ranked(&Terms::of(&statement.earlier, evidence), &may_serve);
        // Another sentence may say outright what the best match only reports.
        let is_outright = |&at: &usize| {
            terms.held_by(&[at]) >= terms.held_by(&ranked[..1])
                && stance::unasserted(&statement.hypothesis, &terms, evidence, &[at]).is_none()
        };
        if let Some(outright) = ranked.iter().take(ALWAYS_READ).position(is_outright) {
            ranked[..=outright].rotate_right(1);
        }
        let copies = ranked
            .iter()
            .copied()
            .filter(|&at| statement.is_word_for_word(&evidence.units[at].text));
        let copy =
            copies.min_by_key(|&at| Some(evidence.units[at].section.name) != statement.heading);
        let mut covering = copy.map_or_else(|| terms.covering(&ranked), |own| vec![own]);
        if is_foreign(statement.words) || is_foreign(&evidence.premise(&covering)) {
            return Err(Obstacle::OtherLanguage);
        }
        let best = *covering.first().ok_or(Obstacle::NoEvidence)?;
        let mut figures = Figures::of(claim, &statement.bytes, evidence, &covering);
        figures.proved = proved;
        for unit in figures.units().filter(|&at| may_serve(at)) {
            if !covering.contains(&unit) {
                covering.insert(1, unit);
            }
        }
        let tokens = |text: &str| questions.model.count_tokens(text).unwrap_or(usize::MAX / 4);
        let asked = tokens(&figures.completed(String::new())) + tokens(&statement.hypothesis);
        let room = questions
            .model
            .window()
            .saturating_sub(asked + tokens(DENIAL));
        let fitting = |order: &[usize]| {
            let (mut chosen, mut used) = (Vec::new(), 0);
            for (place, &at) in order.iter().enumerate() {
                let is_essential = place < ALWAYS_READ.min(covering.len());
                let most = if is_essential {
                    room
                } else {
                    room.min(PREMISE_TOKENS)
                };
                let own = tokens(&evidence.premise(&[at]));
                if used + own <= most {
                    chosen.push(at);
                    used += own;
                } else if place - chosen.len() == MOST_PASSED_OVER {
                    break;
                }
            }
            chosen
        };
        let mut widened = terms.widened(&covering, &ranked);
        widened.retain(|&at| may_serve(at));
        let (narrow, wide) = (fitting(&covering), fitting(&widened));
        if narrow.first() != Some(&best) {
            return Err(Obstacle::TooLong);
        }
        figures.add_dates(&statement.plain, evidence, &narrow, &wide);
        Ok(Self {
            questions,
            evidence,
            statement,
            figures,
            terms,
            ranked,
            narrow,
            wide,
        })
    }

    /// The model is not asked about a sentence of the source, word for word.
    pub async fn first_look(&self) -> Result<Look, Obstacle> {
        if self
            .statement
            .is_word_for_word(&self.evidence.units[self.narrow[0]].text)
        {
            return Ok(Look {
                log_odds: VERBATIM,
                is_verbatim: true,
            });
        }
        let log_odds = self.ask(&self.narrow).await.ok_or(Obstacle::TooLong)?;
        Ok(Look {
            log_odds,
            is_verbatim: false,
        })
    }

    /// Asks again with more context, unless the first look was plain or nothing could come of it.
    pub async fn signs(&self, look: &Look, is_settled: bool) -> Signs {
        let is_due = !is_settled && look.log_odds.abs() < CLEAR && self.wide != self.narrow;
        let wide = match is_due {
            true => self.ask(&self.wide).await,
            false => None,
        };
        let text = &self.statement.hypothesis;
        let absent = self.absent(text, &self.narrow).count();
        let is_altered = |&at: &usize| swaps::is_altered_copy(text, &self.evidence.units[at].text);
        Signs {
            narrow: look.log_odds,
            wide: wide.unwrap_or(look.log_odds),
            absent_words: absent as f64 / content_words(text).count().max(1) as f64,
            absent_names: (self.absent_names(&self.wide).count() as f64).ln_1p(),
            altered_copy: f64::from(self.narrow.iter().any(is_altered)),
            lone_denial: f64::from(
                denies(text) && !self.evidence.texts(&self.narrow).into_iter().any(denies),
            ),
        }
    }

    /// The words of `text` that neither these units nor code bear out.
    pub fn absent(&self, text: &str, units: &[usize]) -> impl Iterator<Item = Word> {
        content_words(text).filter(move |own| {
            !self.evidence.holds(units, &own.term)
                && !self.figures.bears_out(&text[own.bytes.clone()])
        })
    }

    pub fn absent_names(&self, units: &[usize]) -> impl Iterator<Item = Word> {
        let text = &self.statement.hypothesis;
        self.absent(text, units).filter(move |own| {
            own.bytes.start > 0 && text[own.bytes.clone()].starts_with(char::is_uppercase)
        })
    }

    /// The sentences to quote: those that the model needs, and those that give a figure. `None`
    /// where it needs more than a reader could check.
    pub async fn grounds(&self, signs: &Signs) -> Option<Vec<usize>> {
        let is_enough = async |some: &[usize]| self.ask(some).await.is_some_and(|own| own > 0.0);
        if signs.narrow > 0.0 {
            let core = self.core();
            let is_core_enough = core != self.narrow && is_enough(&core).await;
            return Some(if is_core_enough {
                core
            } else {
                self.narrow.clone()
            });
        }
        let is_context =
            |&&at: &&usize| !self.narrow.contains(&at) && self.terms.is_joined(at, &self.narrow);
        let context = self.wide.iter().filter(is_context);
        for &more in context.take(MOST_ADDED) {
            let some = [&self.narrow[..], &[more]].concat();
            if is_enough(&some).await {
                return Some(some);
            }
        }
        None
    }

    /// `narrow` without the sentences that add only a slight word.
    pub fn core(&self) -> Vec<usize> {
        let (text, mut core) = (&self.statement.plain, Vec::new());
        let dates = |some: &[usize]| absent_placings(text, &self.evidence.texts(some)).len();
        for &at in &self.narrow {
            let more = [&core[..], &[at]].concat();
            if core.is_empty()
                || self.terms.held_by(&more) - self.terms.held_by(&core) >= SLIGHT
                || self.figures.units().any(|own| own == at)
                || dates(&more) < dates(&core)
            {
                core = more;
            }
        }
        core
    }

    pub async fn ask(&self, chosen: &[usize]) -> Option<f64> {
        self.ask_about(&self.worded(self.statement.is_denied), chosen)
            .await
    }

    /// Whether they entail the statement's opposite. The model itself knows no contradiction.
    pub async fn ask_against(&self, chosen: &[usize]) -> Option<f64> {
        let opposite = self.worded(!self.statement.is_denied);
        self.questions
            .ask(self.evidence.premise(chosen), opposite)
            .await
    }

    fn worded(&self, is_denied: bool) -> String {
        let opening = if is_denied { DENIAL } else { "" };
        format!("{opening}{}", self.statement.hypothesis)
    }

    pub async fn ask_about(&self, hypothesis: &str, chosen: &[usize]) -> Option<f64> {
        let premise = self.figures.completed(self.evidence.premise(chosen));
        self.questions
            .ask(premise, self.figures.restated(hypothesis))
            .await
    }
}
