//! What is missing from a result, which leads its report.

use tribunal_core::limits::grouped;
use tribunal_core::result::caveat::CaveatCode;
use tribunal_core::result::{Body, RunResult, Status, UnreadPart};
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_text::wording::listed;

use super::label::Tone;
use super::model::{Item, Notice};
use super::words;

pub(super) fn lead(result: &RunResult) -> Option<Notice> {
    let mut items = Vec::new();
    let mut title = "Not every claim was checked";
    if is_incomplete(result) {
        title = match result.status {
            Status::Cancelled => "This run was cancelled, so its result is incomplete",
            _ => "This result is incomplete",
        };
        items.extend(unread_parts(result).iter().map(unread));
        items.extend(grouped_failures(result));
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

pub(super) fn failures(result: &RunResult) -> impl Iterator<Item = (&StageRecord, &Failure)> {
    let records = result.stages.iter();
    records.filter_map(|record| Some((record, record.error.as_ref()?)))
}

/// A failure that left a gap leads the report. One that a verdict outlived stands beside it.
pub(super) fn leads(result: &RunResult, failed: &StageRecord) -> bool {
    is_incomplete(result)
        && match &result.body {
            Body::Claim(claim) => claim.verdict.is_none(),
            Body::Document(document) => {
                let claim = failed.claim.and_then(|at| document.claims.get(at));
                claim.is_none_or(|claim| claim.verdict.verdict.is_none())
            }
            Body::References(_) => true,
            _ => failed.stage != Stage::Search,
        }
}

/// The body is asked as well as the status, so that neither can hide a gap alone.
pub(super) fn is_incomplete(result: &RunResult) -> bool {
    let has_gap = match &result.body {
        Body::Claim(claim) => claim.verdict.is_none(),
        Body::Document(document) => {
            document.counts.incomplete > 0 || !document.unread_parts.is_empty()
        }
        Body::References(_) => false,
        Body::Review(review) => review.synthesis.analysis_incomplete,
        Body::Consult(consult) => consult.analysis_incomplete,
        Body::Estimate(_) | Body::Unfinished { .. } => return false,
    };
    has_gap || result.status != Status::Complete
}

fn unread_parts(result: &RunResult) -> &[UnreadPart] {
    match &result.body {
        Body::Document(document) => &document.unread_parts,
        _ => &[],
    }
}

fn unread(part: &UnreadPart) -> Item {
    let (first, last) = (grouped(part.start.saturating_add(1)), grouped(part.end));
    let place = format!("Characters {first} to {last} were not read");
    explained(&place, &part.error)
}

/// One item for each distinct failure of a stage, however many claims it struck.
fn grouped_failures(result: &RunResult) -> Vec<Item> {
    let mut groups: Vec<(Stage, &Failure, Vec<usize>)> = Vec::new();
    for (record, failure) in failures(result).filter(|(record, _)| leads(result, record)) {
        let is_told = unread_parts(result).iter().any(|p| p.error == *failure);
        if record.stage == Stage::Extract && is_told {
            continue;
        }
        let mut known = groups.iter_mut();
        match known.find(|group| (group.0, group.1) == (record.stage, failure)) {
            Some((_, _, claims)) => claims.extend(record.claim),
            None => groups.push((record.stage, failure, record.claim.into_iter().collect())),
        }
    }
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

/// Says why a result that has its verdicts is still incomplete.
fn cut_short(result: &RunResult) -> Option<Item> {
    let caveats = result.caveats.iter();
    let failed = caveats.filter(|caveat| caveat.code == CaveatCode::FollowUpFailed);
    let claims: Vec<Option<usize>> = failed.map(|caveat| caveat.claim).collect();
    (!claims.is_empty()).then(|| {
        let scope = on_claims(claims.into_iter().flatten().collect());
        Item::new(format!(
            "The work{scope} was cut short. The caveat beside the verdict says why."
        ))
    })
}

fn not_looked_up(result: &RunResult) -> Option<Item> {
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
fn not_taken_up(result: &RunResult) -> Vec<Item> {
    let count = match &result.body {
        Body::Document(document) if document.claims_not_checked > 0 => document.claims_not_checked,
        _ => return Vec::new(),
    };
    let caveats = result.caveats.iter();
    let told = caveats.filter(|caveat| caveat.code == CaveatCode::ClaimsUnchecked);
    let mut items: Vec<Item> = told.map(|caveat| Item::new(&caveat.message)).collect();
    if items.is_empty() {
        let more = words::counted(count, "more claim was", "more claims were");
        items.push(Item::new(format!("{more} found and not checked.")));
    }
    if let Some(last) = items.last_mut() {
        let remedy =
            "Unless another cause is given, raise the limit on claims or split the document.";
        last.detail = Some(remedy.to_owned());
    }
    items
}

fn on_claims(mut positions: Vec<usize>) -> String {
    positions.sort_unstable();
    positions.dedup();
    let number = |position: &usize| position.saturating_add(1).to_string();
    let numbers: Vec<String> = positions.iter().map(number).collect();
    match numbers.len() {
        0 => String::new(),
        1 => format!(" on claim {}", listed(&numbers)),
        _ => format!(" on claims {}", listed(&numbers)),
    }
}

fn explained(what: &str, failure: &Failure) -> Item {
    Item {
        text: format!("{what}: {}", failure.message),
        detail: Some(words::remedy(failure)),
    }
}
