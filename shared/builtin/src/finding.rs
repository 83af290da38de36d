//! What comes of one statement: the model's view of it, and all that can bar a pass.

use tribunal_core::reply::RawProblem;
use tribunal_core::result::ProblemKind;

use crate::hearing::{Hearing, Obstacle};
use crate::signs::Signs;
use crate::stance::{self, Stance};
use crate::{dissent, faults};

/// The probability from which a statement leans to support.
const LIKELY: f64 = 0.5;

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
    Unconfirmed,
    OnOnePage,
    OfAnotherSection,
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
        // The right words in another arrangement must not pass against the model's "no".
        let is_sure = probability >= sure && signs.narrow.max(signs.wide) > 0.0;
        (finding.standing, finding.grounds) = match is_sure {
            true if look.is_verbatim => (Standing::Sure, hearing.narrow[..1].to_vec()),
            true => (Standing::Sure, hearing.grounds(&signs).await),
            false if signs.narrow > 0.0 => (Standing::Likely, hearing.core()),
            false => (Standing::Likely, hearing.grounds(&signs).await),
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
        let Hearing {
            statement,
            terms,
            evidence,
            ..
        } = hearing;
        if let Some((stance, unit)) =
            stance::unasserted(&statement.hypothesis, terms, evidence, &self.grounds)
        {
            let denial = match stance {
                Stance::Denied(own) => Some(own),
                _ => None,
            };
            let units = Vec::from_iter([unit].into_iter().chain(denial));
            (self.standing, self.grounds) = (Standing::Unasserted(stance), Vec::new());
            self.problems.push(RawProblem {
                words: Some(statement.words.to_owned()),
                kind: ProblemKind::Unconfirmed,
                sentences: evidence.ids(&units),
                correction: None,
            });
        } else if self.standing == Standing::Sure
            && let Some(unit) = dissent::find(hearing, &self.grounds).await
        {
            (self.standing, self.against) = (Standing::Disputed, vec![unit]);
        } else if self.standing == Standing::Sure
            && statement
                .heading
                .is_some_and(|own| dissent::is_of_another_section(hearing, own, &self.grounds))
        {
            self.standing = Standing::OfAnotherSection;
        }
    }
}
