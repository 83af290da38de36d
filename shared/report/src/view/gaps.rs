//! What is missing from a result, which leads its report.

use std::collections::BTreeMap;

use tribunal_core::limits::grouped;
use tribunal_core::result::caveat::{Caveat, CaveatCode, claim_numbers};
use tribunal_core::result::{Body, Finding, Flaw, Status, UnreadPart};
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::Stage;
use tribunal_text::wording::{listed, listed_briefly};

use super::Indexed;
use super::label::Tone;
use super::model::{Item, Notice};
use super::words;

pub(super) fn lead(result: &Indexed) -> Option<Notice> {
    let mut items = Vec::new();
    let mut title = "Not every claim was checked";
    if result.is_incomplete {
        title = match result.status {
            Status::Cancelled => "This run was cancelled, so its result is incomplete",
            _ => "This result is incomplete",
        };
        items.extend(unread_parts(result).map(unread));
        items.extend(grouped_failures(result));
        items.extend(otherwise_lost(result));
        items.extend(cut_short(result));
        items.extend(not_looked_up(result));
        if items.is_empty() && result.status != Status::Cancelled {
            items.push(Item::new("A stage gave no outcome. Run it again."));
        }
    }
    items.extend(not_taken_up(result));
    let tone = Tone::Missing;
    (!items.is_empty()).then_some(Notice { tone, title, items })
}

/// How many sentences the findings say that no judge was given.
pub(super) fn sentences_left(result: &Indexed) -> usize {
    let count = |own: &Finding| match own.kind {
        Flaw::NotTakenUp(_) => 1,
        Flaw::Unlisted(count) => count,
        _ => 0,
    };
    result.findings.iter().map(count).sum()
}

fn unread_parts<'a>(result: &'a Indexed) -> impl Iterator<Item = &'a UnreadPart> {
    result.findings.iter().filter_map(|own| match own.kind {
        Flaw::Unread(part) => Some(part),
        _ => None,
    })
}

fn unread(part: &UnreadPart) -> Item {
    let (first, last) = (grouped(part.start.saturating_add(1)), grouped(part.end));
    let place = format!("Characters {first} to {last} were not read");
    explained(&place, &part.error)
}

/// One item for each distinct failure of a stage, however many claims it struck.
fn grouped_failures(result: &Indexed) -> Vec<Item> {
    let mut groups = result.leading.clone();
    groups.retain(|(stage, failure, _)| {
        *stage != Stage::Extract || unread_parts(result).all(|part| part.error != **failure)
    });
    // Three seats on one key fail alike, and one remedy serves them all.
    let mut items: Vec<Item> = Vec::new();
    for alike in groups.chunk_by(|a, b| a.1 == b.1) {
        let cause = alike[0].1;
        let each = alike
            .iter()
            .map(|(stage, _, claims)| match *cause == Failure::cancelled() {
                true => format!("{}{}", words::stage(*stage), on_claims(claims.clone())),
                false => format!(
                    "{} failed{}",
                    words::stage(*stage),
                    on_claims(claims.clone())
                ),
            });
        let item = explained(&listed(&Vec::from_iter(each)), cause);
        if let Some(last) = items.last_mut().filter(|last| last.detail == item.detail) {
            last.detail = None;
        }
        items.push(item);
    }
    items
}

/// The claims without a verdict that no stage's failure accounts for, by the cause that each gives.
fn otherwise_lost(result: &Indexed) -> impl Iterator<Item = Item> {
    let mut by_cause = BTreeMap::<String, Vec<usize>>::new();
    for (&position, claim) in &result.lost {
        if result.scope(Some(position)).causes.is_empty() {
            by_cause
                .entry(claim.summary.clone())
                .or_default()
                .push(position);
        }
    }
    let item = |(cause, claims)| Item::new(format!("No verdict{}: {cause}", on_claims(claims)));
    by_cause.into_iter().map(item)
}

/// Says why a result that has its verdicts is still incomplete.
fn cut_short(result: &Indexed) -> Option<Item> {
    let failed = caveats(result, CaveatCode::FollowUpFailed);
    let claims: Vec<Option<usize>> = failed.map(|caveat| caveat.claim).collect();
    (!claims.is_empty()).then(|| {
        let scope = on_claims(claims.into_iter().flatten().collect());
        Item::new(format!(
            "The work{scope} was cut short. The caveat beside the verdict says why."
        ))
    })
}

fn not_looked_up(result: &Indexed) -> Option<Item> {
    let Body::References(audit) = &result.body else {
        return None;
    };
    let count = Some(audit.counts.not_checked).filter(|count| *count > 0)?;
    let count = words::counted(count, "reference was", "references were");
    Some(Item {
        text: format!("{count} not checked, and a look-up failed."),
        detail: Some("The table gives each cause. Run it again later.".to_owned()),
    })
}

/// The caveats give the count and the causes. A result without them still has the count.
fn not_taken_up(result: &Indexed) -> Vec<Item> {
    let count @ 1.. = sentences_left(result) else {
        return Vec::new();
    };
    let told = caveats(result, CaveatCode::ClaimsUnchecked);
    let mut items: Vec<Item> = told.map(|caveat| Item::new(&caveat.message)).collect();
    if items.is_empty() {
        let more = words::counted(count, "more claim was", "more claims were");
        items.push(Item::new(format!("{more} found and not checked.")));
    }
    if let Some(last) = items.last_mut() {
        let remedy = "Unless another cause is given, raise the limit on claims, or set none.";
        last.detail = Some(remedy.to_owned());
    }
    items
}

fn caveats<'a>(result: &'a Indexed, code: CaveatCode) -> impl Iterator<Item = &'a Caveat> {
    result
        .findings
        .iter()
        .filter_map(move |own| match own.kind {
            Flaw::Caveat(caveat) if caveat.code == code => Some(caveat),
            _ => None,
        })
}

fn on_claims(positions: Vec<usize>) -> String {
    match &claim_numbers(positions)[..] {
        [] => String::new(),
        [only] if !only.contains('-') => format!(" on claim {only}"),
        numbers => format!(" on claims {}", listed_briefly(numbers)),
    }
}

fn explained(what: &str, failure: &Failure) -> Item {
    Item {
        text: format!("{what}: {}", failure.message),
        detail: Some(words::remedy(failure)),
    }
}
