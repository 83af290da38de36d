//! What people decided, and what is left for them to decide.

use serde::Serialize;
use tribunal_core::result::{Decision, Finding, Flaw, RunResult};

use super::label::{Label, Tone};
use super::model::{Block, Content, Item};
use super::{Indexed, decided, references, telling, words};

/// A finding as somebody who goes through them meets it.
#[derive(Serialize)]
pub struct Step {
    pub id: String,
    /// All that is said of it.
    pub lines: Vec<String>,
    pub can_be_decided: bool,
    pub decision: Option<Decision>,
    pub correction: Option<String>,
    /// So that a decision on it is an answer, which that seat rules on.
    pub is_of_a_seat: bool,
    /// Whether accepting it changes the draft.
    has_edit: bool,
    label: Label,
    /// The claim's number, and which of its problems this is.
    claim: Option<usize>,
    problem: Option<usize>,
    /// The id of a reference's row.
    anchor: Option<String>,
}

/// Without those that only repeat others, so the result is cleared when all are dismissed.
pub fn steps(result: &RunResult) -> Vec<Step> {
    let result = &Indexed::of(result);
    let step = |own: &Finding| Step {
        id: own.id.clone(),
        lines: telling::fully(result, own),
        can_be_decided: own.can_be_decided(),
        decision: own.decision.cloned(),
        correction: own.correction().map(str::to_owned),
        is_of_a_seat: matches!(own.kind, Flaw::Seat(_)),
        has_edit: own.edit.is_some(),
        label: label(own),
        claim: own.claim.map(|claim| claim.position + 1),
        problem: match (own.kind, own.claim) {
            (Flaw::Problem(problem), Some(claim)) => {
                (claim.verdict.problems.iter()).position(|other| std::ptr::eq(other, problem))
            }
            _ => None,
        },
        anchor: match own.kind {
            Flaw::Reference(at, _) => Some(references::anchor(at)),
            _ => None,
        },
    };
    let all = result.findings.iter();
    all.filter(|own| !own.is_echo).map(step).collect()
}

pub(crate) fn label(finding: &Finding) -> Label {
    match finding.kind {
        Flaw::Problem(own) => words::problem(own.kind),
        Flaw::Verdict(own) => words::standing_of(own),
        _ if finding.gap.is_some() => words::verdict(None),
        Flaw::Reference(_, own) => references::label(own),
        Flaw::Identifier(own) => words::reference(own.status),
        Flaw::Caveat(own) => words::gravity(own.code.gravity()),
        Flaw::Seat(own) => words::severity(own.severity),
        Flaw::Advice(advice, _) => words::recommendation(Some(advice)),
        _ => words::verdict(None),
    }
}

pub(super) fn section(result: &Indexed) -> Option<Block> {
    let item = |own: &Finding| {
        Some(Item {
            text: decided::on(own)?,
            detail: Some(telling::briefly(result, own.kind)),
        })
    };
    let is_ruled_on = |own: &Finding| {
        let mut answers = result.body.answers().iter();
        answers.any(|one| {
            Some(&one.answer) == own.decision && one.finding.finding_id.as_ref() == Some(&own.id)
        })
    };
    let items = Vec::from_iter(
        result
            .findings
            .iter()
            .filter(|own| !is_ruled_on(own))
            .filter_map(item),
    );
    let note =
        "A decision changes no verdict. An accepted finding is open until its text is corrected.";
    let note = (!items.is_empty()).then(|| note.to_owned());
    Block::section("Decisions", note, Content::Items(items))
}

pub(super) fn tally(result: &Indexed) -> Option<Label> {
    let dismissed = result.findings.iter().filter(|own| own.is_dismissed);
    let decisions = dismissed.filter_map(|own| own.decision);
    let count = decisions.filter(|own| own.dismisses()).count();
    let dismissed = words::counted(count, "finding", "findings") + " dismissed";
    match result.cleared {
        _ if count == 0 => None,
        Some(true) => Some(Label::new(Tone::Good, format!("Cleared, with {dismissed}"))),
        _ => Some(Label::plain(&dismissed)),
    }
}
