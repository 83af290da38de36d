use serde_json::{Value, json};
use tribunal_core::evidence::search::SearchTool;
use tribunal_core::reply::{Judgement, parse_plan};
use tribunal_core::result::Verdict;
use tribunal_core::review::Seat;
use tribunal_core::review::{Scores, SeatReply};

use crate::support::{finding, one_finding, reply, with};

fn judgement(changes: Value) -> Result<Judgement, String> {
    let base = json!({"summary": "So.", "verdict": "true", "confidence": 0.5});
    Judgement::parse(&with(base, changes), &[SearchTool::Web])
}

#[test]
fn confidence_is_read_in_any_usual_form_and_never_clamped() {
    let read = |value| judgement(json!({"confidence": value})).map(|j| j.confidence.get());
    for value in [json!(85), json!("85%"), json!(0.85), json!("0.85")] {
        assert_eq!(read(value), Ok(0.85));
    }
    assert_eq!(read(json!(1)), Ok(1.0));
    assert_eq!(read(json!("1%")), Ok(0.01));
    for value in [
        json!(140),
        json!(7),
        json!(-0.1),
        json!("NaN"),
        json!(null),
        json!(true),
    ] {
        let problem = "`confidence` must be a number from 0 to 1";
        assert_eq!(read(value), Err(problem.to_owned()));
    }
}

#[test]
fn a_verdict_may_be_loosely_spelled_but_must_be_one_of_the_four() {
    let read = |value| judgement(json!({"verdict": value})).map(|j| j.verdict);
    assert_eq!(read(json!(false)), Ok(Verdict::False));
    assert_eq!(read(json!("Partially True")), Ok(Verdict::PartiallyTrue));
    assert!(read(json!("mostly true")).is_err());
}

#[test]
fn a_score_out_of_range_or_a_foreign_kind_makes_a_reply_invalid() {
    let parse = |changes| {
        SeatReply::parse(
            Seat::Cs,
            &with(with(reply(5.0), one_finding(Seat::Cs)), changes),
        )
    };
    let Ok(SeatReply::Valid(opinion)) = parse(json!({"security_score": "8/10"})) else {
        panic!("8/10 is a score");
    };
    assert!(matches!(opinion.scores, Scores::Cs { security } if security.get() == 8.0));
    for changes in [
        json!({"security_score": 10.5}),
        json!({"security_score": -1}),
        json!({"recommendation": " "}),
        json!({"findings": null}),
        json!({"findings": []}),
        json!({"findings": [finding("opportunity", "low", "Not a kind of CS.")]}),
    ] {
        assert!(parse(changes.clone()).is_err(), "{changes}");
    }
}

#[test]
fn only_a_veto_from_z_outlives_an_invalid_reply() {
    let vetoed = json!({"veto_triggered": true, "veto_reason": "Covert tracking."});
    let reason = Some("Covert tracking.".to_owned());
    let parsed = SeatReply::parse(Seat::Z, &vetoed);
    assert_eq!(parsed, Ok(SeatReply::VetoOnly { reason }));
    let by_score = SeatReply::parse(
        Seat::Z,
        &json!({"ethics_score": 2, "veto_triggered": false}),
    );
    assert!(matches!(
        by_score,
        Ok(SeatReply::VetoOnly { reason: Some(_) })
    ));
    assert!(SeatReply::parse(Seat::X, &vetoed).is_err());
    assert!(SeatReply::parse(Seat::Z, &json!({"veto_triggered": false})).is_err());
}

#[test]
fn a_plan_keeps_a_few_distinct_queries_for_the_listed_tools() {
    let web = |query: &str| json!({"tool": "search_web", "query": query});
    let other = json!({"tool": "search_arxiv", "query": "elsewhere"});
    let queries = [
        web("a"),
        web("a"),
        other.clone(),
        json!("b"),
        web(" "),
        web("c"),
        web("d"),
        web("e"),
    ];
    let plan = parse_plan(&json!({"queries": queries}), &[SearchTool::Web], 4).unwrap();
    let texts: Vec<&str> = plan.iter().map(|query| query.query.as_str()).collect();
    assert_eq!(texts, ["a", "b", "c", "d"]);
    assert!(parse_plan(&json!({"queries": [other]}), &[SearchTool::Web], 4).is_err());
}
