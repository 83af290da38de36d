//! What every format must say, in which order, and what none may say.

use tribunal_core::result::{Body, RunResult, Status};
use tribunal_core::review::Recommendation;

use crate::{SAMPLES, readings, sample};

#[track_caller]
pub fn check_result(result: &RunResult, in_order: &[&str], never: &[&str]) {
    for reading in readings(result) {
        let mut rest = reading.as_str();
        for wanted in in_order {
            let found = rest.split_once(wanted);
            rest = found
                .unwrap_or_else(|| panic!("no {wanted:?} in its place: {reading}"))
                .1;
        }
        for unwanted in never {
            assert!(!reading.contains(unwanted), "{unwanted:?} in: {reading}");
        }
    }
}

#[track_caller]
fn check(name: &str, in_order: &[&str], never: &[&str]) {
    check_result(&sample(name).result, in_order, never);
}

#[test]
fn a_verdict_has_its_caveats_beside_it_and_then_its_problems_and_evidence() {
    let in_order = [
        "✗ false",
        "opened in 1925",
        "did not pass",
        "source s3 is retracted",
        "cited a retracted paper",
        "search failed",
        "contradicted",
        "1925",
        "refutes",
        "12 june 1932",
        "a short history",
        "history.example.org",
        "correction:",
        "1932",
        "10.5555/fatigue has been retracted",
        "reference not found",
        "reference not checked",
        "2401.00000: the look-up failed",
        "retracted",
        "fatigue in riveted spans",
        "retrieved 2026-05-04",
        "searches that failed: gdelt (no answer in time)",
        "2,772 tokens",
        "about $0.0025",
    ];
    check(
        "claim-false",
        &in_order,
        &["incomplete", "supports", "2090"],
    );
    check(
        "claim-true",
        &["✓ true", "confidence 92%", "supports"],
        &["warnings"],
    );
}

#[test]
fn what_code_found_stands_beside_a_judge_who_said_true() {
    let doubted = [
        "false",
        "did not pass",
        "needs review",
        "the judge accepted “421 metres”",
        "contradicted",
        "correction:",
        "412",
    ];
    check("claim-figure", &doubted, &["✓ true", "✓ passed"]);
    let misquoted = [
        "partially true",
        "misquoted",
        "a disgrace to the town",
        "the real wording:",
        "a burden on the town",
    ];
    check("claim-misquoted", &misquoted, &["confidence"]);
    check(
        "claim-partial",
        &["not confirmed", "free to cross"],
        &["correction"],
    );
}

#[test]
fn evidence_that_was_read_is_not_said_to_be_missing() {
    check(
        "claim-unsettled",
        &["inconclusive", "evidence was read"],
        &["no evidence"],
    );
}

#[test]
fn no_evidence_and_not_checked_read_differently() {
    check(
        "claim-no-evidence",
        &["inconclusive", "no evidence was found"],
        &["not checked", "confidence"],
    );
    let in_order = [
        "judge failed",
        "limiting requests",
        "wait a minute",
        "not checked",
    ];
    check(
        "claim-incomplete",
        &in_order,
        &["inconclusive", "false", "confidence"],
    );
}

#[test]
fn whatever_is_incomplete_leads() {
    for sample in SAMPLES.iter() {
        for reading in readings(&sample.result) {
            let leads = reading
                .trim_start_matches("! ")
                .starts_with("this result is incomplete");
            assert_eq!(
                leads,
                sample.result.status == Status::Incomplete,
                "{}",
                sample.name
            );
        }
    }
}

#[test]
fn a_gap_leads_even_without_its_status_or_its_stage() {
    for name in [
        "claim-incomplete",
        "document-incomplete",
        "review-incomplete",
        "consult-incomplete",
    ] {
        let mut result = sample(name).result.clone();
        result.status = Status::Complete;
        result.stages.clear();
        check_result(&result, &["this result is incomplete"], &[]);
    }
}

#[test]
fn a_document_shows_what_was_left_out() {
    let in_order = [
        "were not read: the model took too long",
        "judge failed on claims 2 and 3",
        "1 more claim was found and not checked",
        "only 1 of 4 claims checked",
        "true: 1",
        "not checked: 3",
        "from: “its main span",
    ];
    check("document-incomplete", &in_order, &["finding claims failed"]);
    check(
        "document-incomplete",
        &["nine million", "claims that passed"],
        &[],
    );
    check(
        "document",
        &[
            "1 of 3 checked claims false, 1 not checked",
            "1 inconclusive with no evidence to read",
            "partially true: 1",
            "contradicted",
            "1925",
            "correction:",
            "1932",
        ],
        &["of 4"],
    );
    check(
        "document-unsearched",
        &["1 claim found, none checked", "did not pass"],
        &["0 of", "✓"],
    );
    check("document-true", &["✓ 1 of 1 claim true"], &[]);
    check("document-unread", &["only partly read"], &["claim true"]);
    check(
        "document-capped",
        &[
            "not every claim was checked",
            "only 1 of 8 claims checked",
            "0 of 7 are listed",
        ],
        &["claims true"],
    );
    check(
        "document-empty",
        &["no claims identified", "does not show"],
        &["✓"],
    );
}

#[test]
fn a_review_gives_advice_then_problems_by_severity_then_scores() {
    let in_order = [
        "proceed with caution",
        "score 6.5 of 10",
        "needs a person's review",
        "the seats disagree",
        "problems",
        "high",
        "cs-1",
        "need no sign-in",
        "medium",
        "x-2",
        "low",
        "z-1",
        "shared no model family",
        "7.75",
        "7.0",
        "4.5",
        "cs-2",
        "x-3",
        "x-1",
        "cs-3",
    ];
    check("review", &in_order, &["withheld", "veto"]);
}

#[test]
fn a_veto_stands_beside_the_recommendation() {
    let veto = [
        "reject",
        "vetoed by seat z",
        "sold to insurers",
        "caps a review's score at 3.0",
        "seats",
    ];
    check("review-vetoed", &veto, &["withheld"]);
    check("review-vetoed-incomplete", &veto, &["veto unknown"]);
    check(
        "consult-vetoed",
        &[
            "✗ vetoed",
            "not a full review",
            "sold to insurers",
            "not compliant",
        ],
        &[],
    );
}

#[test]
fn a_failed_seat_is_withheld_and_never_zero() {
    let in_order = [
        "seat z (ethics) failed",
        "no recommendation",
        "score withheld",
        "needs a person's review",
        "findings from z are withheld",
        "7.75",
        "ethics",
        "withheld",
        "veto unknown",
        "4.5",
        "independence",
        "not established",
    ];
    check("review-incomplete", &in_order, &["proceed"]);
    let never = ["/10", "of 10", "█", "░", "identified", "✓", "confidence"];
    check(
        "review-all-failed",
        &["findings from x, z and cs are withheld"],
        &never,
    );
    check("consult-incomplete", &["security withheld"], &never);
    check("consult-zero", &["security 0.0 of 10"], &["withheld"]);
}

#[test]
fn none_identified_is_not_none_exists() {
    let in_order = [
        "no vulnerability identified, which does not mean that none exists",
        "none identified by cs. that does not mean that none exists",
    ];
    check("consult-no-findings", &in_order, &[]);
    let mut shortened = sample("consult-no-findings").result.clone();
    shortened.cuts.push("findings: left out.".into());
    check_result(&shortened, &["none is listed"], &["none identified"]);
}

#[test]
fn only_a_saved_run_shows_its_id() {
    let id = &sample("claim-false").result.run_id;
    check("claim-false", &["saved to history as", id], &[]);
    check("claim-true", &[], &[id]);
}

#[test]
fn cuts_and_missing_sources_are_told() {
    check(
        "claim-shortened",
        &["was shortened", "only 1 a side shown"],
        &[],
    );
    let mut result = sample("claim-true").result.clone();
    result.sources.clear();
    check_result(&result, &["412 metres long", "source not included"], &[]);
}

#[test]
fn an_unfinished_run_has_no_verdict() {
    let stages = "search: 1 done";
    check(
        "running",
        &["still running", "get_result", stages, "judge: 1 failed"],
        &["✓", "✗"],
    );
    check(
        "cancelled",
        &["cancelled", "no result", stages],
        &["✓", "✗"],
    );
}

#[test]
fn advice_to_proceed_is_not_green_above_a_grave_problem() {
    let mut result = sample("review").result.clone();
    let Body::Review(review) = &mut result.body else {
        panic!()
    };
    review.synthesis.recommendation = Some(Recommendation::Proceed);
    result.set_caveats(Vec::new());
    check_result(
        &result,
        &["! proceed, with", "grave problem"],
        &["✓ proceed"],
    );
}
