//! The parts of a result that can be cut, whatever its kind.

use std::collections::HashSet;

use crate::result::reference::Reference;
use crate::result::run::{Body, RunResult};
use crate::result::verdict::{ClaimVerdict, DocumentClaim, DocumentVerdicts};
use crate::review::{Consult, ConsultAnalysis, Review, SeatFinding};

pub(super) fn verdicts(body: &mut Body) -> Vec<&mut ClaimVerdict> {
    match body {
        Body::Claim(verdict) => vec![verdict],
        _ => {
            let claims = body.draft_mut().into_iter().flat_map(|own| &mut own.claims);
            claims.map(|own| &mut own.verdict).collect()
        }
    }
}

pub(super) fn references(body: &mut Body) -> Option<&mut Vec<Reference>> {
    match body {
        Body::Document(found) => Some(&mut found.references),
        Body::References(audit) => Some(&mut audit.references),
        _ => None,
    }
}

pub(super) fn findings(body: &mut Body) -> Option<&mut Vec<SeatFinding>> {
    match body {
        Body::Review(review) => Some(&mut review.findings),
        Body::Consult(consult) => Some(&mut consult.findings),
        _ => None,
    }
}

/// The lists that say the findings again.
pub(super) fn finding_texts(body: &mut Body) -> Vec<&mut Vec<String>> {
    match body {
        Body::Review(review) => vec![&mut review.synthesis.concerns],
        Body::Consult(consult) => of_seat(&mut consult.analysis).0,
        _ => Vec::new(),
    }
}

/// Gives each claim its `position`, before any is left out.
pub(super) fn number(claims: &mut [DocumentClaim]) {
    for (position, claim) in claims.iter_mut().enumerate() {
        claim.position.get_or_insert(position);
    }
}

pub(super) fn document_text(result: &mut RunResult) -> Option<&mut String> {
    match &mut result.body {
        Body::Document(found) => found.document_text.as_mut(),
        _ => None,
    }
}

/// The ids of the sources that it quotes.
pub(super) fn quoted(verdict: &ClaimVerdict) -> impl Iterator<Item = &str> {
    let of_problems = verdict.problems.iter().flat_map(|p| &p.evidence);
    (of_problems.map(|q| &*q.source)).chain(verdict.evidence.iter().map(|e| &*e.source))
}

pub(super) fn cited_sources(body: &mut Body) -> HashSet<String> {
    let mut cited: HashSet<_> = body.verdicts().flat_map(quoted).map(Into::into).collect();
    for finding in findings(body).into_iter().flatten() {
        cited.extend(finding.evidence.iter().map(|q| q.source.clone()));
    }
    cited
}

/// The prose. Ids and URLs are not among it, since half of one would be another.
pub(super) fn texts(result: &mut RunResult) -> Vec<&mut String> {
    let mut texts = match &mut result.body {
        Body::Claim(verdict) => of_verdict(verdict),
        Body::Document(found) => of_draft(found),
        Body::References(audit) => audit.references.iter_mut().flat_map(of_reference).collect(),
        Body::Review(review) => of_review(review),
        Body::Consult(consult) => of_consult(consult),
        Body::Estimate(_) | Body::Unfinished { .. } => Vec::new(),
    };
    // The run's own caveats are few, and nothing else in the result says what they say.
    let of_claims = result.caveats.iter_mut().filter(|c| c.claim.is_some());
    texts.extend(of_claims.map(|c| &mut c.message));
    for fixed in result.fixed.iter_mut().flatten() {
        texts.push(&mut fixed.text);
        texts.extend(&mut fixed.words);
    }
    texts.extend(&mut result.warnings);
    texts.extend(&mut result.human_review.reasons);
    texts.extend(result.sources.iter_mut().map(|s| &mut s.origin.title));
    texts.extend(result.searches.iter_mut().map(|s| &mut s.query));
    texts
}

fn of_draft(found: &mut DocumentVerdicts) -> Vec<&mut String> {
    let mut texts = Vec::new();
    for claim in &mut found.claims {
        texts.extend(of_verdict(&mut claim.verdict));
        texts.push(&mut claim.place.passage);
    }
    for claim in &mut found.unchecked_claims {
        texts.extend([&mut claim.claim, &mut claim.place.passage]);
    }
    texts.extend(found.set_aside.iter_mut().map(|own| &mut own.text));
    texts.extend(found.references.iter_mut().flat_map(of_reference));
    texts
}

fn of_verdict(verdict: &mut ClaimVerdict) -> Vec<&mut String> {
    let mut texts = vec![&mut verdict.claim, &mut verdict.summary];
    texts.extend(verdict.model.as_mut());
    texts.extend(verdict.evidence.iter_mut().map(|e| &mut e.quote));
    texts.extend(verdict.reference_checks.iter_mut().map(|c| &mut c.note));
    for problem in &mut verdict.problems {
        texts.push(&mut problem.words);
        texts.extend(problem.correction.as_mut());
        texts.extend(problem.evidence.iter_mut().map(|q| &mut q.quote));
    }
    texts
}

fn of_reference(reference: &mut Reference) -> Vec<&mut String> {
    let differences = reference.differences.iter_mut();
    let sides = differences.flat_map(|one| [&mut one.cited, &mut one.found]);
    sides
        .chain([&mut reference.text, &mut reference.note])
        .chain(&mut reference.corrected)
        .chain(reference.record.iter_mut().flat_map(|own| {
            own.authors
                .iter_mut()
                .chain([&mut own.title, &mut own.venue])
        }))
        .collect()
}

fn of_review(review: &mut Review) -> Vec<&mut String> {
    let (synthesis, z) = (&mut review.synthesis, &mut review.z_analysis);
    let founder = &mut synthesis.founder_summary;
    let lists = [
        &mut synthesis.concerns,
        &mut founder.what_works,
        &mut founder.things_to_address,
        &mut founder.next_steps,
    ];
    let advice = [
        &mut synthesis.veto_reason,
        &mut z.veto_reason,
        &mut z.recommendation,
        &mut review.x_analysis.recommendation,
        &mut review.cs_analysis.recommendation,
    ];
    let mut texts = of_findings(&mut review.findings);
    texts.extend(lists.into_iter().flatten());
    texts.extend(advice.into_iter().flatten());
    texts.push(&mut founder.verdict);
    texts.extend(review.facts.iter_mut().flat_map(of_draft));
    for own in &mut synthesis.deciding {
        texts.extend([&mut own.what, &mut own.would_change]);
    }
    for own in &mut review.answers {
        texts.extend(
            [&mut own.finding.text, &mut own.answer.note]
                .into_iter()
                .chain(&mut own.reason),
        );
    }
    texts
}

fn of_consult(consult: &mut Consult) -> Vec<&mut String> {
    let (lists, advice) = of_seat(&mut consult.analysis);
    let mut texts = of_findings(&mut consult.findings);
    texts.extend(lists.into_iter().flatten());
    texts.extend(advice.into_iter().flatten());
    texts
}

fn of_findings(findings: &mut [SeatFinding]) -> Vec<&mut String> {
    let mut texts = Vec::new();
    for finding in findings {
        texts.push(&mut finding.text);
        texts.extend(finding.evidence.iter_mut().map(|q| &mut q.quote));
    }
    texts
}

/// A seat's lists, and its advice.
fn of_seat(analysis: &mut ConsultAnalysis) -> (Vec<&mut Vec<String>>, Vec<&mut Option<String>>) {
    match analysis {
        ConsultAnalysis::X {
            analysis,
            opportunities,
            risks,
            next_steps,
        } => (
            vec![opportunities, risks, next_steps],
            vec![&mut analysis.recommendation],
        ),
        ConsultAnalysis::Z {
            analysis,
            ethical_concerns,
            mitigation_measures,
        } => (
            vec![ethical_concerns, mitigation_measures],
            vec![&mut analysis.recommendation, &mut analysis.veto_reason],
        ),
        ConsultAnalysis::Cs {
            analysis,
            vulnerabilities,
            attack_vectors,
            security_recommendations,
            socratic_questions,
        } => (
            vec![
                vulnerabilities,
                attack_vectors,
                security_recommendations,
                socratic_questions,
            ],
            vec![&mut analysis.recommendation],
        ),
    }
}
