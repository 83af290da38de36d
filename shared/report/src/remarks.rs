//! A result's findings as remarks on the draft's own file.

use std::collections::HashMap;

use tribunal_core::result::{Body, Corrections, Finding, Flaw, Remark, RunResult};
use tribunal_core::review::SeatFinding;

use crate::safe::line;
use crate::view::{Indexed, Tone, View, decided, decisions, telling};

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
        let lines = decided::on(own).into_iter();
        let lines = lines.chain(telling::fully(&indexed, own));
        Remark {
            id: own.id.clone(),
            lines: lines.map(|own| line(&own)).collect(),
            copy: own.claim.map_or(0, |claim| copies[&claim.position]),
            edit: own.edit_among(corrections).cloned(),
            is_error: !own.is_dismissed && decisions::label(own).tone == Tone::Bad,
            ..placed(own)
        }
    };
    let findings = indexed.findings.iter().filter(|own| !own.is_echo);
    let mut all = Vec::new();
    for own in findings {
        match own.kind {
            Flaw::Seat(of_seat) => all.extend(on_each_cited(result, of_seat, remark(own))),
            _ => all.push(remark(own)),
        }
    }
    // A seat's advice, its questions and its praise are no flaws, and the author wants them too.
    for own in result
        .body
        .findings()
        .iter()
        .filter(|own| !own.kind.is_problem())
    {
        let remark = Remark {
            id: own.id.clone(),
            lines: vec![line(&telling::advice(own))],
            ..Remark::default()
        };
        all.extend(on_each_cited(result, own, remark));
    }
    if !all.is_empty() {
        all.insert(0, outcome(&indexed));
    }
    all
}

/// One that cites no sentence of the description is about the whole.
fn on_each_cited(result: &RunResult, finding: &SeatFinding, remark: Remark) -> Vec<Remark> {
    let cited = finding
        .evidence
        .iter()
        .filter(|own| result.is_description(&own.source));
    let placed = cited.enumerate().map(|(nth, own)| Remark {
        id: match nth {
            0 => remark.id.clone(),
            _ => format!("{}-{}", remark.id, nth + 1),
        },
        passage: own.quote.clone(),
        page: own.locator.as_ref().and_then(|own| own.page),
        ..remark.clone()
    });
    Some(Vec::from_iter(placed))
        .filter(|all| !all.is_empty())
        .unwrap_or_else(|| vec![remark])
}

fn outcome(result: &Indexed) -> Remark {
    let head = View::of_indexed(result).head;
    let deciding = match &result.body {
        Body::Review(review) => &review.synthesis.deciding[..],
        _ => &[],
    };
    let deciding = Vec::from_iter(
        deciding
            .iter()
            .map(|own| format!("{} What would change it: {}", own.what, own.would_change)),
    );
    let tallies = Vec::from_iter(head.tallies.iter().map(|own| &*own.word)).join(". ");
    let lines = [&head.label.word]
        .into_iter()
        .chain(&head.subject)
        .chain([&tallies])
        .chain(&deciding);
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

fn placed(finding: &Finding) -> Remark {
    let (passage, start, locator) = match (finding.place(), finding.kind) {
        (Some(own), _) => (&own.passage, Some(own.start), &own.locator),
        (_, Flaw::Reference(_, own)) => (&own.text, None, &own.locator),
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
