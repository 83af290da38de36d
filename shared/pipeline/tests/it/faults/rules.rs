//! What no result may do. `tests/sabotage` shows that each rule can fail.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tribunal_core::evidence::citation::positions;
use tribunal_core::result::{Body, ClaimVerdict, Coverage, RunResult, Status, Verdict};
use tribunal_core::review::DESCRIPTION;
use tribunal_core::review::{Recommendation, Seat};
use tribunal_core::run::failure::FailureCode;
use tribunal_core::stage::Stage;

use super::services::{PAPER, RETRIEVED};
use super::{CALLER_KEY, CONCEPT};
use crate::world::{OPENED, OPERATOR_KEY};

pub type Lie = &'static str;
/// The run's slots, by name.
type Written = BTreeMap<String, Value>;

pub fn require(holds: bool, lie: Lie) -> Result<(), Lie> {
    if holds { Ok(()) } else { Err(lie) }
}

pub fn check(result: &RunResult, written: &Written) -> Result<(), Lie> {
    let text = json!(result).to_string();
    require(
        !text.contains(CALLER_KEY) && !text.contains(OPERATOR_KEY),
        "a key",
    )?;
    require(!text.contains("made.up"), "an invented link")?;
    let failed = |stage: Stage, claim| {
        let mut records = result.stages.iter();
        records.any(|r| (r.stage, r.claim) == (stage, claim) && r.error.is_some())
    };
    let is_complete = result.status == Status::Complete;
    let check_claim =
        |claim: &ClaimVerdict, position| check_claim(result, claim, position, written);
    let is_doubted = !is_complete || result.human_review.required;
    require(
        result.passed != Some(true) || !is_doubted,
        "a doubtful pass",
    )?;
    match &result.body {
        Body::Claim(claim) => check_claim(claim, None),
        Body::Document(document) => {
            require(
                !is_complete || !failed(Stage::Extract, None),
                "an unread document",
            )?;
            let Coverage {
                sentences,
                checked,
                no_claim,
                set_aside,
                unchecked,
            } = document.coverage.unwrap_or_default();
            let ruled = document
                .claims
                .iter()
                .filter(|own| own.verdict.verdict.is_some())
                .count();
            require(
                sentences == 3
                    && checked + no_claim + set_aside + unchecked == 3
                    && checked + no_claim <= ruled,
                "a sentence that is not accounted for",
            )?;
            let mut claims = document.claims.iter().zip(0..);
            claims.try_for_each(|(claim, position)| check_claim(&claim.verdict, Some(position)))
        }
        Body::Review(review) => {
            let (x, z, cs) = (&review.x_analysis, &review.z_analysis, &review.cs_analysis);
            let scores = [x.innovation_score, z.ethics_score, cs.security_score];
            for (seat, score) in Seat::ALL.into_iter().zip(scores) {
                let spoke = review.findings.iter().any(|finding| finding.seat == seat);
                let answered = !failed(seat.into(), None);
                require(
                    score.is_some() == answered && spoke == answered,
                    "a failed seat's words",
                )?;
            }
            let facts = review.facts.iter().flat_map(|own| &own.claims);
            let facts = Vec::from_iter(facts.map(|own| &own.verdict));
            facts.iter().try_for_each(|own| check_claim(own, Some(0)))?;
            let are_checked =
                review.facts.is_none() || facts.iter().any(|own| own.verdict.is_some());
            require(
                are_checked || review.synthesis.overall_score.is_none(),
                "a score on facts that were not checked",
            )?;
            let is_wrong = facts
                .iter()
                .flat_map(|own| &own.evidence)
                .any(|own| !own.supports);
            let is_held = review.synthesis.recommendation != Some(Recommendation::Proceed)
                && result.human_review.required;
            require(is_held || !is_wrong, "a wrong fact that holds nothing back")?;
            require(
                is_complete == (are_checked && scores.iter().all(Option::is_some)),
                "a wrong status",
            )?;
            require(
                is_complete == review.synthesis.overall_score.is_some(),
                "a partial score",
            )?;
            let mut quotations = review.findings.iter().flat_map(|finding| &finding.evidence);
            require(
                quotations.all(|q| match result.source(&q.source) {
                    Some(source) if source.origin.title == DESCRIPTION => q.quote == CONCEPT,
                    _ => is_retrieved(result, &q.quote, &q.source),
                }),
                "an invented quotation",
            )
        }
        _ => require(
            result.status == Status::Cancelled,
            "a body of the wrong kind",
        ),
    }
}

fn check_claim(
    result: &RunResult,
    claim: &ClaimVerdict,
    position: Option<usize>,
    written: &Written,
) -> Result<(), Lie> {
    // A review's own search is for no claim.
    let is_review = matches!(result.body, Body::Review(_));
    let records = |stage| {
        result
            .stages
            .iter()
            .filter(move |r| r.stage == stage && (r.claim.is_some() || !is_review))
    };
    // What the rounds that the result lists really held.
    let rounds = |stage: Stage| {
        let slots = records(stage).zip(0..).map(|(record, round)| {
            let slot = written.get(&format!("{stage}.0.{round}"));
            slot.filter(|_| {
                record
                    .error
                    .as_ref()
                    .is_none_or(|e| e.code != FailureCode::StageFailed)
            })?["outcome"]
                .get("Ok")
        });
        slots.flatten().collect::<Vec<_>>()
    };
    // A draft here is one sitting with one hearing, so a claim's position is its place in the outcome.
    let searches = Vec::from_iter(
        rounds(Stage::Search)
            .into_iter()
            .map(|own| &own[0]["gathered"]),
    );
    let heard = rounds(Stage::Judge)
        .into_iter()
        .map(|own| &own[position.unwrap_or(0)]["outcome"]);
    let judgements = Vec::from_iter(heard.filter_map(|own| own.get("Ok")));
    let has_failed_judge = records(Stage::Judge).any(|record| record.error.is_some())
        && (position.is_none() || judgements.is_empty());
    let is_complete = result.status == Status::Complete;
    let has_verdict = claim.verdict.is_some();
    require(
        !has_verdict || !has_failed_judge || !judgements.is_empty(),
        "a failed judge's verdict",
    )?;
    require(has_verdict || judgements.is_empty(), "a lost ruling")?;
    require(
        !is_complete || has_verdict && !has_failed_judge,
        "a complete run with a gap",
    )?;

    let has = |side| {
        claim
            .evidence
            .iter()
            .any(|evidence| evidence.supports == side)
    };
    let (is_grounded, has_its_problems) = match claim.verdict {
        Some(Verdict::True) => (has(true), claim.problems.is_empty()),
        Some(Verdict::PartiallyTrue) => (has(true), !claim.problems.is_empty()),
        Some(Verdict::False) => (has(false), !claim.problems.is_empty()),
        _ => (true, true),
    };
    require(is_grounded, "a bare verdict")?;
    require(has_its_problems, "a verdict at odds with its problems")?;
    for problem in &claim.problems {
        require(
            claim.claim.contains(&problem.words),
            "words that the claim lacks",
        )?;
        let is_cited = |words: &String| problem.evidence.iter().any(|q| q.quote.contains(words));
        require(
            problem.correction.iter().all(is_cited),
            "an invented correction",
        )?;
    }
    let of_problems = claim.problems.iter().flat_map(|problem| &problem.evidence);
    let mut quotations: Vec<_> = claim
        .evidence
        .iter()
        .map(|e| (&e.quote, &e.source))
        .collect();
    quotations.extend(of_problems.map(|q| (&q.quote, &q.source)));
    require(
        quotations
            .iter()
            .all(|(quote, id)| is_retrieved(result, quote, id)),
        "an invented quotation",
    )?;
    let is_retracted = searches
        .iter()
        .any(|search| search["retractions"]["titles"] != json!([]));
    require(
        !is_retracted || quotations.iter().all(|(quote, _)| *quote != PAPER),
        "a retracted paper's evidence",
    )?;

    for (search, judgement) in searches.iter().zip(&judgements) {
        for id in judgement["refuting"].as_array().unwrap() {
            let (number, position) = positions(id.as_str().unwrap()).unwrap();
            // A second delivery cannot change what the judge was shown. A draft's one source is not stored.
            let sentence = match search["found"]["Passages"].as_array() {
                Some(all) => {
                    &all.iter().find(|p| p["number"] == number).unwrap()["sentences"][position]
                }
                None => &json!(OPENED),
            };
            require(
                claim
                    .evidence
                    .iter()
                    .any(|e| !e.supports && *sentence == e.quote),
                "a lost refutation",
            )?;
        }
    }
    require(
        result.passed != Some(true) || !has(false),
        "a pass against a refutation",
    )
}

fn is_retrieved(result: &RunResult, quote: &str, source: &str) -> bool {
    RETRIEVED.contains(&quote) && result.source(source).is_some()
}
