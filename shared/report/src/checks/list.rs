//! Turns a result into its checks. One that did not pass always has a check that did not.

use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::caveat::{Caveat, CaveatCode};
use tribunal_core::result::{
    Body, ClaimVerdict, Place, Problem, ProblemKind, Reference, RunResult, Status,
};
use tribunal_core::review::{DESCRIPTION, Recommendation, SeatFinding, Severity};
use tribunal_text::document::Locator;

use super::{Check, Level, Note, Standing};
use crate::view::words;

const WHOLE: &str = "The result as a whole";

pub fn checks(result: &RunResult) -> Vec<Check> {
    let mut all = Vec::new();
    match &result.body {
        Body::Claim(verdict) => all.push(claim(result, 0, verdict, None)),
        Body::Document(found) => {
            let claims = found.claims.iter().enumerate();
            all.extend(claims.map(|(at, own)| claim(result, at, &own.verdict, Some(&own.place))));
            all.extend(found.unchecked_claims.iter().map(|own| {
                let note = Note::new(
                    Check::UNCHECKED,
                    Level::Warning,
                    format!("“{}” was found, and not checked.", own.claim),
                );
                placed(
                    own.claim.clone(),
                    Some(&own.place),
                    Standing::Unchecked,
                    vec![note],
                )
            }));
        }
        _ => {}
    }
    all.extend(
        result
            .body
            .references()
            .iter()
            .map(|own| reference(result, own)),
    );
    all.extend(
        result
            .body
            .findings()
            .iter()
            .filter(|own| own.kind.is_problem())
            .map(|own| finding(result, own)),
    );
    let whole = whole(result, &all);
    // A passing whole beside failing parts would read as a pass.
    all.extend((whole.standing != Standing::Passed || all.is_empty()).then_some(whole));
    all
}

fn claim(result: &RunResult, position: usize, own: &ClaimVerdict, place: Option<&Place>) -> Check {
    let mut notes = match (own.verdict, &own.problems[..]) {
        _ if own.holds() => Vec::new(),
        (None, _) => vec![Note::new(
            Check::UNCHECKED,
            Level::Warning,
            own.summary.clone(),
        )],
        (Some(verdict), []) => {
            let message = format!(
                "{}: “{}” {}",
                words::verdict(Some(verdict)).word,
                own.claim,
                own.summary
            );
            vec![Note::new(verdict, Level::Warning, message)]
        }
        (_, problems) => problems.iter().map(|own| problem(result, own)).collect(),
    };
    let caveats = result
        .caveats_on(position)
        .filter(|caveat| place.is_some() && own.verdict.is_some() && caveat.asks_for_review());
    notes.extend(caveats.map(caveat));
    notes.iter_mut().for_each(|note| note.change = own.change);
    let standing = match (own.verdict, notes.is_empty()) {
        (None, _) => Standing::Unchecked,
        (_, false) => Standing::Failed,
        _ if own.reason.is_some() => Standing::Skipped,
        _ => Standing::Passed,
    };
    placed(own.claim.clone(), place, standing, notes)
}

fn placed(name: String, place: Option<&Place>, standing: Standing, mut notes: Vec<Note>) -> Check {
    for note in notes.iter_mut().filter(|note| note.span.is_none()) {
        note.span = place.map(|own| own.start..own.end);
    }
    let locator = place.and_then(|own| own.locator.as_ref());
    located(name, locator, standing, notes)
}

/// Where a file has no lines, the message says where to look.
fn located(
    name: String,
    locator: Option<&Locator>,
    standing: Standing,
    mut notes: Vec<Note>,
) -> Check {
    if let Some(locator) = locator.filter(|own| own.line.is_none()) {
        notes
            .iter_mut()
            .for_each(|note| note.message += &format!(" ({locator})"));
    }
    let line = locator.and_then(|own| own.line);
    Check {
        name,
        line,
        standing,
        notes,
    }
}

fn problem(result: &RunResult, own: &Problem) -> Note {
    let mut message = format!("{}: “{}”.", words::problem(own.kind).word, own.words);
    for quotation in own.evidence.iter().take(2) {
        let title = result
            .source(&quotation.source)
            .map_or("A source", |own| &own.origin.title);
        let place = quotation
            .locator
            .as_ref()
            .map_or_else(|| title.to_owned(), |at| at.within(title));
        message += &format!(" {place} says: “{}”", quotation.quote);
    }
    message.extend(
        own.correction
            .iter()
            .map(|words| format!(" Correction: “{words}”.")),
    );
    let level = match own.kind {
        ProblemKind::Unconfirmed => Level::Warning,
        _ => Level::Error,
    };
    let span = own.start.zip(own.end).map(|(start, end)| start..end);
    Note {
        span,
        ..Note::new(own.kind, level, message)
    }
}

fn caveat(own: &Caveat) -> Note {
    Note::new(own.code, Level::Warning, own.message.clone())
}

fn reference(result: &RunResult, own: &Reference) -> Check {
    let is_search_off = result.has_caveat(CaveatCode::ReferencesNotLookedUp);
    let (standing, level) = match own.status {
        ReferenceStatus::Found => (Standing::Passed, None),
        ReferenceStatus::NotChecked if is_search_off => (Standing::Skipped, None),
        ReferenceStatus::NotChecked => (Standing::Unchecked, Some(Level::Warning)),
        _ => (Standing::Failed, Some(Level::Error)),
    };
    let name = format!("{} {}", own.name(), own.text);
    let mut message = format!(
        "{}: {name}. {}",
        words::reference(own.status).word,
        own.note
    );
    for one in &own.differences {
        message += &format!(
            " {}: cited “{}”, found “{}”.",
            words::field(one.field),
            one.cited,
            one.found
        );
    }
    let note = level.map(|level| Note {
        change: own.change,
        ..Note::new(own.status, level, message)
    });
    located(name, own.locator.as_ref(), standing, Vec::from_iter(note))
}

fn finding(result: &RunResult, own: &SeatFinding) -> Check {
    let (standing, level) = match own.severity {
        Severity::High | Severity::Critical => (Standing::Failed, Level::Error),
        Severity::Medium => (Standing::Failed, Level::Warning),
        Severity::Low | Severity::Info => (Standing::Skipped, Level::Note),
    };
    let message = format!(
        "{} ({}): {}",
        words::severity(own.severity).word,
        own.seat.subject(),
        own.text
    );
    let note = Note {
        change: own.change,
        ..Note::new(own.kind, level, message)
    };
    // Only the description's lines are lines of the file that was reviewed.
    let is_description = |id: &str| {
        result
            .source(id)
            .is_some_and(|own| own.origin.title == DESCRIPTION)
    };
    let mut quoted = own
        .evidence
        .iter()
        .filter(|own| is_description(&own.source));
    let line = quoted.find_map(|own| own.locator.as_ref()?.line);
    Check {
        name: format!("{} {}", own.id, own.text),
        line,
        standing,
        notes: vec![note],
    }
}

fn whole(result: &RunResult, parts: &[Check]) -> Check {
    let is_own = |own: &&Caveat| own.claim.is_none() && own.asks_for_review();
    let mut notes: Vec<Note> = result.caveats.iter().filter(is_own).map(caveat).collect();
    let name = WHOLE.to_owned();
    if result.status != Status::Complete {
        let cause = result.stages.iter().find_map(|stage| stage.error.as_ref());
        let cause = cause.map_or_else(String::new, |failure| format!(" {failure}"));
        notes = vec![Note::new(
            Check::UNCHECKED,
            Level::Error,
            format!("The result is incomplete.{cause}"),
        )];
        return Check {
            name,
            line: None,
            standing: Standing::Unchecked,
            notes,
        };
    }
    if let Body::Review(review) = &result.body
        && let Some(advice @ (Recommendation::Reject | Recommendation::Revise)) =
            review.synthesis.recommendation
    {
        notes.push(Note::new(
            advice,
            Level::Error,
            review.synthesis.founder_summary.verdict.clone(),
        ));
    }
    let is_told = !notes.is_empty()
        || parts
            .iter()
            .any(|own| matches!(own.standing, Standing::Failed | Standing::Unchecked));
    if result.passed == Some(false) && !is_told {
        let mut causes = result.caveats.iter().filter(|own| {
            matches!(
                own.code,
                CaveatCode::OnlyDeclines
                    | CaveatCode::NoClaims
                    | CaveatCode::NoReferences
                    | CaveatCode::ReferenceNotChecked
            )
        });
        let otherwise = || {
            Note::new(
                "nothing_checked",
                Level::Warning,
                "Nothing in it could be confirmed.".to_owned(),
            )
        };
        notes.push(causes.next_back().map_or_else(otherwise, caveat));
    }
    let standing = if notes.is_empty() {
        Standing::Passed
    } else {
        Standing::Failed
    };
    Check {
        name,
        line: None,
        standing,
        notes,
    }
}
