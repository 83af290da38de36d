//! Sorts a result's findings into checks. One that did not pass always has a check that did not.

use std::collections::HashMap;

use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::{Finding, Flaw, Place, ProblemKind, RunResult};
use tribunal_core::review::{SeatFinding, Severity};
use tribunal_text::document::Locator;

use super::{Check, Level, Note, Standing};
use crate::view::{Indexed, decided, telling};

const WHOLE: &str = "The result as a whole";

pub fn checks(result: &RunResult) -> Vec<Check> {
    let result = &Indexed::of(result);
    let mut of_claims = HashMap::<usize, Vec<Note>>::new();
    let (mut of_references, mut of_whole, mut others) = (HashMap::new(), Vec::new(), Vec::new());
    for finding in &result.findings {
        let note = note(result, finding);
        match (finding.kind, finding.claim) {
            (_, Some(claim)) => of_claims.entry(claim.position).or_default().push(note),
            (Flaw::Reference(at, _), _) => of_references.extend([(at, vec![note])]),
            (Flaw::NotTakenUp(own), _) => {
                others.push(check(own.claim.clone(), locator(&own.place), vec![note]))
            }
            (Flaw::Seat(own), _) => others.push(Check {
                line: line_reviewed(result, own),
                ..check(format!("{} {}", own.id, own.text), None, vec![note])
            }),
            _ => of_whole.push(note),
        }
    }
    let claims = result.body.claims().map(|own| {
        let notes = of_claims.remove(&own.position).unwrap_or_default();
        let check = check(
            own.verdict.claim.clone(),
            own.place.and_then(locator),
            notes,
        );
        check.skipped_if(own.verdict.is_no_claim())
    });
    let references = result
        .body
        .references()
        .iter()
        .enumerate()
        .map(|(at, own)| {
            let notes = of_references.remove(&at).unwrap_or_default();
            check(telling::named(own), own.locator.as_ref(), notes)
                .skipped_if(own.status != ReferenceStatus::Found)
        });
    let mut all: Vec<Check> = claims.chain(others).chain(references).collect();
    // A passing whole beside failing parts would read as a pass.
    if !of_whole.is_empty() || all.is_empty() {
        all.push(check(WHOLE.to_owned(), None, of_whole));
    }
    all
}

fn check(name: String, locator: Option<&Locator>, mut notes: Vec<Note>) -> Check {
    // Where a file has no lines, the message says where to look.
    if let Some(locator) = locator.filter(|own| own.line.is_none()) {
        notes
            .iter_mut()
            .for_each(|note| note.message += &format!(" ({locator})"));
    }
    notes.sort_by_key(|own| own.dismissal.is_some());
    let standing = match notes.first() {
        None => Standing::Passed,
        Some(gravest) if gravest.dismissal.is_some() => Standing::Skipped,
        Some(gravest) if gravest.rule == Check::UNCHECKED => Standing::Unchecked,
        Some(gravest) if gravest.level == Level::Note => Standing::Skipped,
        Some(_) => Standing::Failed,
    };
    let chapter = locator.and_then(|own| own.file.clone());
    // A span counts the characters of the draft's own file.
    for note in notes.iter_mut().filter(|_| chapter.is_some()) {
        (note.span, note.edit) = (None, None);
    }
    Check {
        chapter,
        ..Check::new(name, locator.and_then(|own| own.line), standing, notes)
    }
}

impl Check {
    /// What nobody had to check has no finding, and still did not pass.
    fn skipped_if(mut self, was_not_due: bool) -> Self {
        if was_not_due && self.standing == Standing::Passed {
            self.standing = Standing::Skipped;
        }
        self
    }
}

fn locator(place: &Place) -> Option<&Locator> {
    place.locator.as_ref()
}

fn note(result: &Indexed, finding: &Finding) -> Note {
    let words = match finding.kind {
        Flaw::Problem(own) => own.start.zip(own.end),
        Flaw::Unread(own) => Some((own.start, own.end)),
        _ => None,
    };
    let span = words.or(finding.place().map(|own| (own.start, own.end)));
    Note {
        id: Some(finding.id.clone()),
        change: finding.change(),
        span: span.map(|(start, end)| start..end),
        edit: finding.edit.clone(),
        dismissal: finding.is_dismissed.then(|| {
            let said = finding
                .decision
                .filter(|own| own.dismisses())
                .map(decided::said);
            said.unwrap_or_else(|| "Dismissed with what it repeats.".to_owned())
        }),
        ..Note::new(
            finding.kind.rule(),
            level(finding),
            telling::briefly(result, finding.kind),
        )
    }
}

fn level(finding: &Finding) -> Level {
    match finding.kind {
        Flaw::Problem(own) if own.kind != ProblemKind::Unconfirmed => Level::Error,
        Flaw::Reference(..) | Flaw::Identifier(_) if finding.gap.is_none() => Level::Error,
        Flaw::Incomplete | Flaw::Advice(..) => Level::Error,
        Flaw::Seat(own) => match own.severity {
            Severity::High | Severity::Critical => Level::Error,
            Severity::Medium => Level::Warning,
            Severity::Low | Severity::Info => Level::Note,
        },
        _ => Level::Warning,
    }
}

/// Only the description's lines are lines of the file that was reviewed.
fn line_reviewed(result: &Indexed, own: &SeatFinding) -> Option<u32> {
    let mut quoted = own
        .evidence
        .iter()
        .filter(|own| result.is_description(&own.source));
    quoted.find_map(|own| own.locator.as_ref()?.line)
}
