//! Puts each caveat beside the verdict that it weakens, and says nothing twice.

use std::cmp::Reverse;
use std::collections::HashSet;

use tribunal_core::evidence::search::ReferenceCheck;
use tribunal_core::result::Body;
use tribunal_core::result::caveat::{Caveat, CaveatCode, Gravity};
use tribunal_core::review::ConsultAnalysis;
use tribunal_core::run::failure::Failure;

use super::Indexed;
use super::label::{Label, Tone};
use super::model::Remark;
use super::words;

/// The gravest come first, and the failures that no caveat mentions last.
pub(super) fn beside(result: &Indexed, scope: Option<usize>) -> Vec<Remark> {
    let mut caveats = result.scope(scope).caveats.clone();
    caveats.retain(|caveat| !is_told_elsewhere(result, caveat, scope));
    caveats.sort_by_key(|caveat| Reverse(caveat.code.gravity()));
    let remarks = caveats.iter().map(|caveat| remark(result, caveat, scope));
    let is_mentioned = |failure| caveats.iter().any(|caveat| mentions(caveat, failure));
    let failures = result.scope(scope).failures.iter().copied();
    let failures = failures.filter(|(_, failure)| !is_mentioned(failure));
    let failures = failures.map(|(stage, failure)| Remark {
        label: Label::new(Tone::Missing, format!("{} failed", words::stage(stage))),
        note: format!("{} {}", failure.message, words::remedy(failure)),
    });
    let mut seen = HashSet::new();
    let is_new = |own: &Remark| seen.insert((own.label.word.clone(), own.note.clone()));
    remarks.chain(failures).filter(is_new).collect()
}

/// The checks of a claim's references that do not already stand beside it as caveats.
pub(super) fn other_checks(result: &Indexed, scope: Option<usize>) -> Vec<Remark> {
    let is_told = |check: &&ReferenceCheck| within(result, scope).any(|c| c.message == check.note);
    let checks = reference_checks(result, scope).iter();
    checks
        .filter(|check| !is_told(check))
        .map(checked)
        .collect()
}

pub(super) fn any_is_grave(result: &Indexed) -> bool {
    result.caveats.iter().any(is_grave)
}

pub(super) fn weakens_claim(result: &Indexed, position: usize) -> bool {
    within(result, Some(position)).any(is_grave)
}

/// Whether a caveat on a whole document casts doubt on each of its verdicts.
pub(super) fn weakens_every_claim(result: &Indexed) -> bool {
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
pub(super) fn lead_explains(result: &Indexed, scope: Option<usize>) -> bool {
    scope.is_some_and(|at| result.lost.contains_key(&at)) || !result.scope(scope).causes.is_empty()
}

fn is_grave(caveat: &Caveat) -> bool {
    caveat.code.gravity() >= Gravity::Grave
}

fn within<'a>(result: &'a Indexed, scope: Option<usize>) -> impl Iterator<Item = &'a Caveat> {
    result.scope(scope).caveats.iter().copied()
}

fn mentions(caveat: &Caveat, failure: &Failure) -> bool {
    caveat.message.ends_with(&failure.message)
}

/// A caveat is left out only when the part of the report that says the same is really there.
fn is_told_elsewhere(result: &Indexed, caveat: &Caveat, scope: Option<usize>) -> bool {
    match (caveat.code, &result.body) {
        (CaveatCode::StageFailed, _) => lead_explains(result, scope),
        (CaveatCode::PartUnread, Body::Document(found)) => !found.unread_parts.is_empty(),
        (CaveatCode::ClaimsUnchecked, body) => {
            body.draft().is_some_and(|own| own.claims_not_checked > 0)
        }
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
        _ => (result.scope(scope).causes.iter()).any(|failure| failure.message == caveat.message),
    }
}

/// A caveat that repeats a reference check or a failure takes its place, with all that it says.
fn remark(result: &Indexed, caveat: &Caveat, scope: Option<usize>) -> Remark {
    let mut checks = reference_checks(result, scope).iter();
    if let Some(check) = checks.find(|check| check.note == caveat.message) {
        return checked(check);
    }
    let mut failures = result.scope(scope).failures.iter();
    let note = match failures.find(|(_, f)| mentions(caveat, f)) {
        Some((_, failure)) => format!("{} {}", caveat.message, words::remedy(failure)),
        None => caveat.message.clone(),
    };
    let label = words::gravity(caveat.code.gravity());
    Remark { label, note }
}

fn reference_checks<'a>(result: &Indexed<'a>, scope: Option<usize>) -> &'a [ReferenceCheck] {
    let verdict = result.scope(scope).verdict;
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
