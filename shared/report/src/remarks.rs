//! A result's findings as remarks on the draft's own file.

use std::collections::HashMap;

use tribunal_core::result::{Corrections, Finding, Flaw, Remark, RunResult};
use tribunal_core::review::DESCRIPTION;

use crate::safe::line;
use crate::view::{Indexed, Tone, View, decisions, telling};

/// Led by the outcome of the whole, unless nothing was found.
pub fn remarks(result: &RunResult, corrections: Corrections) -> Vec<Remark> {
    let indexed = Indexed::of(result);
    let (mut seen, mut copies) = (HashMap::new(), HashMap::new());
    for claim in result.body.claims() {
        let key = claim
            .place
            .map(|own| (&own.passage, own.locator.as_ref().map(|at| at.page)));
        let count = seen.entry(key).or_insert(0);
        copies.insert(claim.position, std::mem::replace(count, *count + 1));
    }
    let remark = |own: &Finding| {
        let lines = own.decision.map(decisions::said).into_iter();
        let lines = lines.chain(telling::fully(&indexed, own));
        Remark {
            id: own.id.clone(),
            lines: lines.map(|own| line(&own)).collect(),
            copy: own.claim.map_or(0, |claim| copies[&claim.position]),
            edit: own.edit_among(corrections).cloned(),
            is_error: !own.is_dismissed && decisions::label(own).tone == Tone::Bad,
            ..placed(&indexed, own)
        }
    };
    let findings = indexed.findings.iter().filter(|own| !own.is_echo);
    let mut all = Vec::from_iter(findings.map(remark));
    if !all.is_empty() {
        all.insert(0, outcome(&View::of(result)));
    }
    all
}

fn outcome(View { head, .. }: &View) -> Remark {
    let tallies = Vec::from_iter(head.tallies.iter().map(|own| &*own.word)).join(". ");
    let lines = [&head.label.word]
        .into_iter()
        .chain(&head.subject)
        .chain([&tallies]);
    let lines = lines.chain(head.caveats.iter().map(|own| &own.note));
    Remark {
        id: "on the whole".to_owned(),
        lines: lines
            .map(|own| line(own))
            .filter(|own| !own.is_empty())
            .collect(),
        ..Remark::default()
    }
}

fn placed(result: &Indexed, finding: &Finding) -> Remark {
    let (passage, start, locator) = match (finding.place(), finding.kind) {
        (Some(own), _) => (&own.passage, Some(own.start), &own.locator),
        (_, Flaw::Reference(_, own)) => (&own.text, None, &own.locator),
        (_, Flaw::Seat(own)) => {
            let is_description =
                |id| (result.source(id)).is_some_and(|own| own.origin.title == DESCRIPTION);
            match own.evidence.iter().find(|own| is_description(&own.source)) {
                Some(own) => (&own.quote, None, &own.locator),
                None => return Remark::default(),
            }
        }
        _ => return Remark::default(),
    };
    let byte = |character: Option<usize>| {
        let starts = passage.char_indices().map(|(at, _)| at);
        starts
            .chain([passage.len()])
            .nth(character?.checked_sub(start?)?)
    };
    Remark {
        passage: passage.clone(),
        start,
        words: match finding.kind {
            Flaw::Problem(own) => byte(own.start).zip(byte(own.end)),
            _ => None,
        },
        page: locator.as_ref().and_then(|own| own.page),
        ..Remark::default()
    }
}
