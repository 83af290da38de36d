//! What is said of one finding, wherever it stands alone.

use tribunal_core::result::{Finding, Flaw, Problem, Reference};
use tribunal_core::review::SeatFinding;

use super::record::Quoted;
use super::{Indexed, decided, words};

const MOST_QUOTED: usize = 4;

/// On one line.
pub(crate) fn briefly(result: &Indexed, flaw: Flaw) -> String {
    match flaw {
        Flaw::Incomplete => {
            let cause = result.stages.iter().find_map(|stage| stage.error.as_ref());
            let cause = cause.map_or_else(String::new, |failure| format!(" {failure}"));
            format!("The result is incomplete.{cause}")
        }
        Flaw::Unread(own) => format!("This part was not read. {}", own.error),
        Flaw::NoVerdict(own) => own.summary.clone(),
        Flaw::Problem(own) => problem(result, own, 2).join(" "),
        Flaw::Verdict(own) => {
            let verdict = words::standing_of(own).word;
            format!("{verdict}: “{}” {}", own.claim, own.summary)
        }
        Flaw::Caveat(own) => own.message.clone(),
        Flaw::Identifier(own) => own.note.clone(),
        Flaw::CitationUnread(own) => format!("Its source [{}] was not read.", own.reference),
        Flaw::NotTakenUp(own) => format!("“{}” was found, and not checked.", own.claim),
        Flaw::Unlisted(count) => {
            format!(
                "{} not checked.",
                words::counted(count, "more sentence was", "more sentences were")
            )
        }
        Flaw::Reference(_, own) => reference(own),
        Flaw::Seat(own) => {
            let severity = words::severity(own.severity).word;
            format!(
                "{severity} ({}, {}): {}",
                own.seat.subject(),
                own.id,
                own.text
            )
        }
        Flaw::Advice(_, reason) => reason.to_owned(),
        Flaw::NothingConfirmed => "Nothing in it could be confirmed.".to_owned(),
    }
}

/// A seat's finding that is no problem.
pub(crate) fn advice(own: &SeatFinding) -> String {
    format!(
        "{} ({}), {}: {}",
        own.id,
        own.seat.subject(),
        words::finding_kind(own.kind),
        own.text
    )
}

/// With all that a person needs to decide on it, a line for each part.
pub(crate) fn fully(result: &Indexed, finding: &Finding) -> Vec<String> {
    match finding.kind {
        Flaw::Problem(own) if own.evidence.is_empty() => {
            let mut lines = problem(result, own, 0);
            let summary = finding.claim.map(|own| own.verdict.summary.clone());
            lines.splice(1..1, summary.filter(|own| !own.is_empty()));
            lines
        }
        Flaw::Problem(own) => problem(result, own, MOST_QUOTED),
        Flaw::Verdict(own) => {
            let lead = format!("{}. {}", words::standing_of(own).word, own.summary);
            let quoted = own.evidence.iter().take(MOST_QUOTED);
            [lead]
                .into_iter()
                .chain(quoted.map(|own| says(result, own.into())))
                .collect()
        }
        Flaw::Seat(own) => {
            let outside = own
                .evidence
                .iter()
                .filter(|own| !result.is_description(&own.source));
            let quoted = outside
                .take(MOST_QUOTED)
                .map(|own| says(result, own.into()));
            let answers = result.body.answers().iter();
            let ruled = answers.filter(|one| one.kept_as.as_ref() == Some(&own.id));
            let ruled = ruled.flat_map(|own| [decided::answer(&own.answer), decided::ruling(own)]);
            [briefly(result, finding.kind)]
                .into_iter()
                .chain(quoted)
                .chain(ruled)
                .collect()
        }
        kind => vec![briefly(result, kind)],
    }
}

fn problem(result: &Indexed, own: &Problem, most_quoted: usize) -> Vec<String> {
    let mut lines = vec![format!(
        "{}: “{}”.",
        words::problem(own.kind).word,
        own.words
    )];
    let quoted = own.evidence.iter().take(most_quoted);
    lines.extend(quoted.map(|own| says(result, own.into())));
    lines.extend(own.working.iter().map(|own| format!("Working: {own}.")));
    lines.extend(
        own.correction
            .iter()
            .map(|own| format!("Correction: “{own}”.")),
    );
    lines
}

fn says(result: &Indexed, quoted: Quoted) -> String {
    format!("{} says: “{}”", place(result, quoted), quoted.text)
}

/// The source's name, and where in it the quotation stands.
pub(crate) fn place(result: &Indexed, quoted: Quoted) -> String {
    let source = result.source(quoted.source);
    let title = source.map_or("A source", |own| &own.origin.title);
    let mut place = (quoted.locator).map_or_else(|| title.to_owned(), |at| at.within(title));
    place.extend(quoted.columns.map(|own| format!(", under “{own}”,")));
    place
}

pub(crate) fn named(own: &Reference) -> String {
    format!("{} {}", own.name(), own.text)
}

fn reference(own: &Reference) -> String {
    let status = words::reference(own.status).word;
    let mut message = format!("{status}: {}. {}", named(own), own.note);
    for one in &own.differences {
        let field = words::field(one.field);
        message += &format!(" {field}: cited “{}”, found “{}”.", one.cited, one.found);
    }
    message.extend(
        own.corrected
            .iter()
            .map(|entry| format!(" Corrected: {entry}")),
    );
    message
}
