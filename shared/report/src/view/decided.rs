//! The words for what a person decided, and for a seat's ruling on an answer.

use tribunal_core::result::{Choice, Decision, Finding, Flaw};
use tribunal_core::review::{Answered, Ruling};

/// Such as `Dismissed by Ana on 2026-03-02: The table is out of date.`
pub(crate) fn said(decision: &Decision) -> String {
    worded(decision, "Dismissed")
}

/// As [`said`], of a seat's finding, which its author cannot dismiss.
pub(crate) fn answer(decision: &Decision) -> String {
    let said = worded(decision, "Disputed");
    let stop = if said.ends_with(['.', '!', '?']) {
        ""
    } else {
        "."
    };
    said + stop
}

pub(crate) fn on(finding: &Finding) -> Option<String> {
    finding
        .decision
        .map(if matches!(finding.kind, Flaw::Seat(_)) {
            answer
        } else {
            said
        })
}

fn worded(
    Decision {
        choice,
        by,
        note,
        at,
    }: &Decision,
    against: &str,
) -> String {
    let verb = match choice {
        Choice::Accepted => "Accepted",
        Choice::Dismissed => against,
    };
    let day = at.split('T').next().filter(|own| !own.is_empty());
    let day = day.map_or_else(String::new, |own| format!(" on {own}"));
    match note.trim() {
        "" => format!("{verb} by {by}{day}, with no reason given."),
        note => format!("{verb} by {by}{day}: {note}"),
    }
}

pub(super) fn ruling(own: &Answered) -> String {
    let (seat, id) = (own.finding.seat, own.kept_as.as_deref().unwrap_or_default());
    match (own.ruling, &own.reason) {
        (None, Some(reason)) => reason.clone(),
        (None, None) => format!("{seat} gave no valid reply, so it has not ruled."),
        (Some(Ruling::Kept), Some(reason)) => format!("{seat} kept it, as {id}: {reason}"),
        (Some(Ruling::Kept), None) => format!("It stays open as {id}, and {seat} gave no reason."),
        (Some(Ruling::Withdrawn), Some(reason)) => {
            format!("{seat} withdrew it on that word, which nobody checked: {reason}")
        }
        (Some(Ruling::Withdrawn), None) => {
            format!("{seat} withdrew it on that word, which nobody checked, and gave no reason.")
        }
    }
}
