//! Holds a ruling to what code finds of the claim's figures, whatever the judge said.

use tribunal_figures::{Status, Tie};
use tribunal_text::wording::listed;

use super::problems::Fault;
use crate::claim::Claim;
use crate::claim::checks::Tied;
use crate::evidence::citation::{Cited, add_new};
use crate::result::caveat::Doubt;
use crate::result::{FigureStatus, ProblemKind};

/// A figure whose sources have no ids yet.
pub(crate) struct Figure<'a> {
    pub words: &'a str,
    pub status: FigureStatus,
    pub working: Option<String>,
    pub evidence: Vec<Cited<'a>>,
    /// Where other supplied sources give another value.
    pub rivals: Vec<Cited<'a>>,
    faults: Vec<(&'a str, Option<String>)>,
}

pub(super) fn of<'a>(claim: &'a Claim, tied: &Tied<'a>) -> Vec<Figure<'a>> {
    let figure = |tie: &Tie| Figure {
        words: &claim.text[tie.words.clone()],
        status: match tie.status {
            Status::Stated => FigureStatus::Stated,
            Status::Derived => FigureStatus::Derived,
            Status::Differs => FigureStatus::Differs,
            Status::Untied => FigureStatus::Untied,
        },
        working: tie.working.clone(),
        evidence: tied.cite(&tie.evidence),
        rivals: tied.cite(&tie.rivals),
        faults: (tie.faults.iter())
            .map(|own| (&claim.text[own.words.clone()], own.correction.clone()))
            .collect(),
    };
    tied.found.ties.iter().map(figure).collect()
}

/// Both are stretches of one claim.
fn overlap(one: &str, other: &str) -> bool {
    let (one, other) = (
        one.as_bytes().as_ptr_range(),
        other.as_bytes().as_ptr_range(),
    );
    one.start < other.end && other.start < one.end
}

/// Code's own problem takes the place of the judge's on the same figure, unless that mends it too.
pub(super) fn add_differing<'a>(faults: &mut Vec<Fault<'a>>, figures: &[Figure<'a>]) {
    for figure in figures {
        for (words, correction) in &figure.faults {
            let is_on_it = |own: &Fault| overlap(own.words, words);
            if let Some(own) = faults
                .iter_mut()
                .find(|own| is_on_it(own) && own.correction.is_some())
            {
                own.working.clone_from(&figure.working);
                add_new(&mut own.evidence, &figure.evidence);
                continue;
            }
            let says_no_more = |own: &Fault| {
                own.words.len() <= 3 * words.len()
                    || own.evidence.iter().all(|one| figure.evidence.contains(one))
            };
            faults.retain(|own| !is_on_it(own) || !says_no_more(own));
            faults.push(Fault {
                kind: ProblemKind::Contradicted,
                words,
                evidence: figure.evidence.clone(),
                working: figure.working.clone(),
                correction: correction.clone(),
            });
        }
    }
}

pub(super) fn add_untied<'a>(faults: &mut Vec<Fault<'a>>, figures: &[Figure<'a>]) {
    for figure in figures
        .iter()
        .filter(|own| own.status == FigureStatus::Untied)
    {
        if !faults.iter().any(|own| overlap(own.words, figure.words)) {
            faults.push(Fault {
                kind: ProblemKind::Unconfirmed,
                words: figure.words,
                evidence: figure.evidence.clone(),
                working: figure.working.clone(),
                correction: None,
            });
        }
    }
}

/// Where the judge found it true, code and the judge disagree, and a person should look.
pub(super) fn doubts(figures: &[Figure], was_called_true: bool) -> Vec<Doubt> {
    let doubt = |own: &Figure| {
        let claimed = own.words.to_owned();
        match (own.status, own.rivals.first()) {
            (FigureStatus::Differs, _) => {
                was_called_true.then_some(Doubt::FigureOverruled { claimed })
            }
            (_, rival) => rival.map(|rival| Doubt::SourcesDisagree {
                claimed,
                other: rival.passage.origin.title.clone(),
            }),
        }
    };
    figures.iter().filter_map(doubt).collect()
}

pub(super) fn summary(figures: &[Figure]) -> String {
    let faults = figures.iter().flat_map(|own| &own.faults);
    let quoted = Vec::from_iter(faults.map(|(words, _)| format!("“{words}”")));
    format!(
        "The sources' own figures do not bear out {}.",
        listed(&quoted)
    )
}
