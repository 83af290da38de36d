//! What comes of one statement: the model's view of it, and all that can bar a pass.

use tribunal_core::reply::RawProblem;
use tribunal_core::result::ProblemKind;

use crate::hearing::{CLEAR, Hearing, Obstacle};
use crate::signs::Signs;
use crate::stance::{self, Stance};
use crate::{dissent, faults, reach};

/// The probability from which a statement leans to support.
const LIKELY: f64 = 0.5;

/// A ground with less of the statement's weight only lends it a word.
const WEIGHTY: f64 = 0.25;

pub(crate) struct Finding {
    pub standing: Standing,
    /// Absent when code settled it alone.
    pub signs: Option<Signs>,
    /// The units that bear it out, or seem to.
    pub grounds: Vec<usize>,
    pub against: Vec<usize>,
    pub problems: Vec<RawProblem>,
}

/// From the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Contradicted,
    Disputed,
    Unasserted(Stance),
    Limited,
    OfAnotherSection,
    Unconfirmed,
    OnOnePage,
    Likely,
    Sure,
}

impl Finding {
    /// It is sure from the probability `sure`.
    pub async fn of(hearing: &Hearing<'_>, sure: f64) -> Result<Self, Obstacle> {
        let look = hearing.first_look().await?;
        let contradiction = faults::contradiction(hearing, &look).await;
        let figures = &hearing.figures;
        let is_barred = !figures.lacking.is_empty() || !figures.rivals.is_empty();
        let signs = hearing
            .signs(&look, is_barred || contradiction.is_some())
            .await;
        let mut finding = Self {
            standing: Standing::Contradicted,
            signs: (!look.is_verbatim).then_some(signs),
            grounds: Vec::new(),
            against: Vec::new(),
            problems: Vec::from_iter(contradiction),
        };
        if !finding.problems.is_empty() {
            return Ok(finding);
        }
        let probability = signs.probability();
        if is_barred || probability < LIKELY.min(sure) {
            (finding.standing, finding.problems) =
                (Standing::Unconfirmed, faults::unconfirmed(hearing));
            return Ok(finding);
        }
        // The right words in another arrangement must not pass on their own.
        let is_sure = probability >= sure && signs.narrow.max(signs.wide) >= CLEAR;
        let grounds = match is_sure {
            true => hearing.grounds(&signs).await,
            false => None,
        };
        let grounds = grounds.filter(|own| {
            !reach::guesses_at_a_pronoun(hearing, own) && !reach::guesses_at_an_order(hearing, own)
        });
        (finding.standing, finding.grounds) = match grounds {
            Some(grounds) => (Standing::Sure, grounds),
            None => (Standing::Likely, hearing.core()),
        };
        finding.examine(hearing).await;
        Ok(finding)
    }

    /// For a statement that says nothing but figures, which `grounds` give.
    pub async fn proved(hearing: &Hearing<'_>, grounds: Vec<usize>) -> Self {
        let mut finding = Self {
            standing: Standing::Sure,
            signs: None,
            grounds,
            against: Vec::new(),
            problems: Vec::new(),
        };
        finding.examine(hearing).await;
        finding
    }

    /// Being said is not being so, and another sentence may say otherwise.
    async fn examine(&mut self, hearing: &Hearing<'_>) {
        let (text, evidence) = (&hearing.statement.hypothesis, hearing.evidence);
        let weighty = || {
            let all = self.grounds.iter().copied();
            all.filter(|&at| {
                at == self.grounds[0]
                    || !evidence.units[at].is_heading && hearing.terms.held_by(&[at]) >= WEIGHTY
            })
        };
        let unasserted = stance::unasserted(text, &hearing.terms, evidence, &self.grounds).map(
            |(stance, unit)| match stance {
                Stance::Denied(denial) => (Standing::Unasserted(stance), vec![unit, denial]),
                _ => (Standing::Unasserted(stance), vec![unit]),
            },
        );
        let misplaced = || weighty().find(|&at| reach::is_of_another_section(hearing, at));
        let limited = || {
            weighty().find(|&at| {
                reach::drops_a_limit(hearing, at)
                    || reach::widens_a_word(hearing, at)
                    || reach::is_of_one_section(hearing, at)
            })
        };
        let bar = unasserted
            .or_else(|| Some((Standing::OfAnotherSection, vec![misplaced()?])))
            .or_else(|| Some((Standing::Limited, vec![limited()?])));
        let Some((standing, units)) = bar else {
            if self.standing == Standing::Sure
                && let Some(unit) = dissent::find(hearing, &self.grounds).await
            {
                (self.standing, self.against) = (Standing::Disputed, vec![unit]);
            }
            let doubts = [
                reach::guesses_at_a_subject,
                reach::guesses_at_a_comparison,
                reach::takes_a_lookalike,
            ];
            if self.standing == Standing::Sure
                && doubts.iter().any(|own| own(hearing, &self.grounds))
            {
                self.standing = Standing::Likely;
            }
            return;
        };
        (self.standing, self.grounds) = (standing, Vec::new());
        self.problems.push(RawProblem {
            words: Some(hearing.statement.words.to_owned()),
            kind: ProblemKind::Unconfirmed,
            sentences: evidence.ids(&units),
            correction: None,
        });
    }
}
