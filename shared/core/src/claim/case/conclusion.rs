//! Weighs every round of a case.

use std::sync::Arc;

use super::file::{CaseFile, Entry, Policy, next_step};
use super::gathered::Found;
use super::next::{Next, Round};
use crate::claim::gate::{self, Ruling};
use crate::evidence::Passage;
use crate::evidence::citation::Cited;
use crate::result::caveat::Doubt;
use crate::result::{
    ClaimVerdict, Evidence, Figure, Problem, Quotation, Reason, SourceList, Verdict,
};
use crate::run::failure::Failure;
use crate::stage::Stage;

#[derive(Debug, Clone, PartialEq)]
pub struct Conclusion {
    /// Without the judge's model, which the case does not know.
    pub verdict: ClaimVerdict,
    /// The round whose ruling stands.
    pub round: Option<Round>,
    /// False when any work that was due was not done, even if an earlier ruling stands.
    pub is_complete: bool,
    pub doubts: Vec<Doubt>,
    /// Every passage that was chosen for the judge, once.
    pub shown: Arc<[Passage]>,
}

/// `sources` gives the ids, which the claims of one run share.
pub fn conclude(case: &CaseFile, policy: &Policy, sources: &mut SourceList) -> Conclusion {
    let shown = case.shown();
    let mut doubts: Vec<Doubt> = case.findings().flat_map(|f| f.all_doubts()).collect();
    doubts.extend(sources.admit(&shown));

    let hearings = case.hearings();
    let mut rulings: Vec<(Round, Ruling)> = (hearings.iter())
        // A judge that read nothing has checked nothing.
        .filter(|h| !h.passages.is_empty() || !gate::is_checkable(case.claim(), h.judgement))
        .map(|h| (h.round, gate::rule(case.claim(), h.judgement, &h.passages)))
        .collect();
    let refutations: Vec<Cited> = rulings
        .iter()
        .flat_map(|(_, r)| r.refuting.clone())
        .collect();
    // A later verdict that rests on nothing does not replace an earlier one that had its reasons.
    let sound = rulings
        .iter()
        .rposition(|(_, ruling)| !ruling.was_set_aside);
    let standing = sound
        .or(rulings.len().checked_sub(1))
        .map(|at| rulings.remove(at));
    let later = rulings.iter().skip(sound.unwrap_or(rulings.len()));
    doubts.extend(later.flat_map(|(_, set_aside)| set_aside.doubts.clone()));

    let (round, failure) = (standing.as_ref().map(|s| s.0), failure(case, policy));
    let mut verdict = match (standing, &failure) {
        (Some((_, mut ruling)), _) => {
            ruling.keep_refutations(&refutations);
            doubts.append(&mut ruling.doubts);
            doubts.extend(failure.clone().map(Doubt::FollowUpFailed));
            ruled(ruling, sources)
        }
        (None, Some(failure)) => {
            doubts.push(Doubt::ClaimNotChecked);
            let (cause, remedy) = (&failure.message, &failure.recovery_hint);
            unruled(None, format!("Not checked. {cause} {remedy}"))
        }
        (None, None) => unruled(Some(Reason::NoEvidence), without_evidence(case).to_owned()),
    };
    verdict.claim.clone_from(&case.claim().text);
    verdict.reference_checks = case.references();
    Conclusion {
        verdict,
        round,
        is_complete: failure.is_none(),
        doubts,

        shown,
    }
}

/// What stopped the work before its end.
fn failure(case: &CaseFile, policy: &Policy) -> Option<Failure> {
    match (next_step(case, policy), case.entries().last()) {
        (Next::Search { .. }, _) => Some(Failure::no_outcome(Stage::Search)),
        (Next::Judge { .. }, _) => Some(Failure::no_outcome(Stage::Judge)),
        (_, Some(Entry::Searched(_, Err(failure)) | Entry::Judged(_, Err(failure)))) => {
            Some(failure.clone())
        }
        (_, Some(Entry::Searched(_, Ok(findings)))) => match &findings.found {
            Found::SourcesFailed(failure) => Some(failure.clone()),
            _ => None,
        },
        _ => None,
    }
}

fn without_evidence(case: &CaseFile) -> &'static str {
    match case.findings().next().map(|findings| &findings.found) {
        Some(Found::Nothing { documents: 0 }) => {
            "No passage that bears on the claim was found. That does not show that it is false."
        }
        Some(Found::Nothing { .. }) => {
            "There were sources to read, but no passage in them matches the claim's words, so none \
             was judged. That does not show that it is false."
        }
        _ if case.claim().is_of_concept() => {
            "Nothing was searched for it. What a concept says of itself is never searched for, so \
             give documents that bear it out."
        }
        _ => {
            "Nothing was searched: no documents were given and no search source was in use. Give \
             documents, or turn search on."
        }
    }
}

fn ruled(ruling: Ruling, sources: &mut SourceList) -> ClaimVerdict {
    let rivals = ruling.figures.iter().flat_map(|own| &own.rivals);
    let rivals = Vec::from_iter(rivals.filter(|own| !ruling.refuting.contains(own)).copied());
    let against = [&ruling.refuting[..], &rivals].concat();
    let mut sides = [(true, &ruling.supporting), (false, &against)];
    if ruling.verdict == Verdict::False {
        sides.reverse();
    }
    let side = |(supports, cited): (bool, &Vec<Cited>)| {
        let quotations = sources.quote(cited).into_iter();
        quotations.map(
            move |Quotation {
                      quote,
                      source,
                      locator,
                      columns,
                  }| Evidence {
                supports,
                quote,
                source,
                locator,
                columns,
            },
        )
    };
    let evidence = sides.into_iter().flat_map(side).collect();
    let figures = Vec::from_iter(ruling.figures.into_iter().map(|own| Figure {
        words: own.words.to_owned(),
        status: own.status,
        working: own.working,
        evidence: sources.quote(&own.evidence),
    }));
    let problems = ruling.problems.into_iter().map(|fault| Problem {
        id: None,
        kind: fault.kind,
        words: fault.words.to_owned(),
        evidence: sources.quote(&fault.evidence),
        working: fault.working,
        correction: fault.correction,
        start: None,
        end: None,
        decision: None,
    });
    // A sitting's judge need not say why a sentence holds.
    let summary = match (ruling.summary.is_empty(), ruling.verdict, ruling.reason) {
        (false, ..) => ruling.summary,
        (_, Verdict::True, _) => "The quoted evidence states it.".to_owned(),
        (.., Some(Reason::NotCheckable)) => {
            "It states nothing that a source could bear out.".to_owned()
        }
        _ => "The judge gave no reason.".to_owned(),
    };
    ClaimVerdict {
        verdict: Some(ruling.verdict),
        confidence: ruling.confidence,
        evidence,
        problems: problems.collect(),
        figures,
        ..unruled(ruling.reason, summary)
    }
}

/// Inconclusive with a reason, and not checked without one.
fn unruled(reason: Option<Reason>, summary: String) -> ClaimVerdict {
    ClaimVerdict {
        claim: String::new(),
        verdict: reason.map(|_| Verdict::Inconclusive),
        reason,
        confidence: None,
        summary,
        problems: Vec::new(),
        figures: Vec::new(),
        evidence: Vec::new(),
        reference_checks: Vec::new(),
        model: None,
        provider: None,
        change: None,
        decision: None,
        finding_id: None,
    }
}
