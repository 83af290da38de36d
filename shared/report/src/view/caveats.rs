//! Puts each caveat beside the verdict that it weakens, and says nothing twice.
//!
//! A `scope` is the position of a document's claim, or `None` for the report's head.

use std::cmp::Reverse;

use tribunal_core::evidence::search::ReferenceCheck;
use tribunal_core::result::caveat::{Caveat, CaveatCode, Gravity};
use tribunal_core::result::{Body, RunResult};
use tribunal_core::review::ConsultAnalysis;
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::Stage;

use super::label::{Label, Tone};
use super::model::Remark;
use super::{gaps, words};

/// The gravest come first, and the failures that no caveat mentions last.
pub(super) fn beside(result: &RunResult, scope: Option<usize>) -> Vec<Remark> {
    let mut caveats: Vec<&Caveat> = within(result, scope).collect();
    caveats.retain(|caveat| !is_told_elsewhere(result, caveat, scope));
    caveats.sort_by_key(|caveat| Reverse(caveat.code.gravity()));
    let remarks = caveats.iter().map(|caveat| remark(result, caveat, scope));
    let is_mentioned = |failure| caveats.iter().any(|caveat| mentions(caveat, failure));
    let failures = failures(result, scope, false).filter(|(_, failure)| !is_mentioned(failure));
    let failures = failures.map(|(stage, failure)| Remark {
        label: Label::new(Tone::Missing, format!("{} failed", words::stage(stage))),
        note: format!("{} {}", failure.message, words::remedy(failure)),
    });
    let mut distinct = Vec::new();
    for remark in remarks.chain(failures) {
        if !distinct.contains(&remark) {
            distinct.push(remark);
        }
    }
    distinct
}

/// The checks of a claim's references that do not already stand beside it as caveats.
pub(super) fn other_checks(result: &RunResult, scope: Option<usize>) -> Vec<Remark> {
    let is_told = |check: &&ReferenceCheck| within(result, scope).any(|c| c.message == check.note);
    let checks = reference_checks(result, scope).iter();
    checks
        .filter(|check| !is_told(check))
        .map(checked)
        .collect()
}

pub(super) fn any_is_grave(result: &RunResult) -> bool {
    result.caveats.iter().any(is_grave)
}

pub(super) fn weakens_claim(result: &RunResult, position: usize) -> bool {
    within(result, Some(position)).any(is_grave)
}

/// Whether a caveat on a whole document casts doubt on each of its verdicts.
pub(super) fn weakens_every_claim(result: &RunResult) -> bool {
    use CaveatCode::{Cancelled, ClaimsUnchecked, MixedBuilds, NotSaved, PartUnread};
    // What is wrong with a reference stands beside each claim that cites it.
    let bears = |Caveat { code, .. }: &Caveat| {
        !code.is_about_references()
            && !matches!(
                code,
                ClaimsUnchecked | PartUnread | NotSaved | MixedBuilds | Cancelled
            )
    };
    within(result, None).any(|caveat| is_grave(caveat) && bears(caveat))
}

/// Whether the lead gives the failure that left `scope` without an outcome.
pub(super) fn lead_explains(result: &RunResult, scope: Option<usize>) -> bool {
    failures(result, scope, true).next().is_some()
}

fn is_grave(caveat: &Caveat) -> bool {
    caveat.code.gravity() >= Gravity::Grave
}

/// What names no claim of this report goes to the head, so that nothing is lost.
fn scope_of(result: &RunResult, claim: Option<usize>) -> Option<usize> {
    match &result.body {
        Body::Document(document) => claim.filter(|&at| at < document.claims.len()),
        _ => None,
    }
}

fn within(result: &RunResult, scope: Option<usize>) -> impl Iterator<Item = &Caveat> {
    let caveats = result.caveats.iter();
    caveats.filter(move |caveat| scope_of(result, caveat.claim) == scope)
}

fn failures(
    result: &RunResult,
    scope: Option<usize>,
    leading: bool,
) -> impl Iterator<Item = (Stage, &Failure)> {
    let here = gaps::failures(result).filter(move |(record, _)| {
        scope_of(result, record.claim) == scope && gaps::leads(result, record) == leading
    });
    here.map(|(record, failure)| (record.stage, failure))
}

fn mentions(caveat: &Caveat, failure: &Failure) -> bool {
    caveat.message.ends_with(&failure.message)
}

/// A caveat is left out only when the part of the report that says the same is really there.
fn is_told_elsewhere(result: &RunResult, caveat: &Caveat, scope: Option<usize>) -> bool {
    match (caveat.code, &result.body) {
        (CaveatCode::StageFailed, _) => lead_explains(result, scope),
        (CaveatCode::PartUnread, Body::Document(found)) => !found.unread_parts.is_empty(),
        (CaveatCode::ClaimsUnchecked, Body::Document(found)) => found.claims_not_checked > 0,
        (CaveatCode::NoClaims, Body::Document(found)) => {
            found.claims.is_empty() && found.claims_not_checked == 0
        }
        (
            CaveatCode::ReferenceRetracted
            | CaveatCode::ReferenceNotFound
            | CaveatCode::ReferenceDiffers
            | CaveatCode::ReferenceNotChecked
            | CaveatCode::LinkDead,
            Body::References(audit),
        ) => !audit.references.is_empty(),
        (CaveatCode::Veto, Body::Review(review)) => review.synthesis.veto_triggered == Some(true),
        (CaveatCode::Veto, Body::Consult(consult)) => matches!(
            &consult.analysis,
            ConsultAnalysis::Z { analysis, .. } if analysis.veto_triggered == Some(true)
        ),
        _ => failures(result, scope, true).any(|(_, failure)| failure.message == caveat.message),
    }
}

/// A caveat that repeats a reference check or a failure takes its place, with all that it says.
fn remark(result: &RunResult, caveat: &Caveat, scope: Option<usize>) -> Remark {
    let mut checks = reference_checks(result, scope).iter();
    if let Some(check) = checks.find(|check| check.note == caveat.message) {
        return checked(check);
    }
    let note = match failures(result, scope, false).find(|(_, f)| mentions(caveat, f)) {
        Some((_, failure)) => format!("{} {}", caveat.message, words::remedy(failure)),
        None => caveat.message.clone(),
    };
    let label = words::gravity(caveat.code.gravity());
    Remark { label, note }
}

fn reference_checks(result: &RunResult, scope: Option<usize>) -> &[ReferenceCheck] {
    let verdict = match (&result.body, scope) {
        (Body::Claim(verdict), None) => Some(&**verdict),
        (Body::Document(found), Some(at)) => found.claims.get(at).map(|claim| &claim.verdict),
        _ => None,
    };
    verdict.map_or(&[], |verdict| &verdict.reference_checks)
}

fn checked(check: &ReferenceCheck) -> Remark {
    Remark {
        label: words::reference(check.status),
        note: match check.note.contains(&check.reference) {
            true => check.note.clone(),
            false => format!("{}: {}", check.reference, check.note),
        },
    }
}
