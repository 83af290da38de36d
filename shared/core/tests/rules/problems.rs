//! What the gate makes of the problems that a judge lists.

use serde_json::{Value, json};
use tribunal_core::claim::Claim;

use crate::support::{one_round, passage, result, with};

const CLAIM: &str = "The Marlow Bridge, by Clark, opened in 1823.";
const OPENED: &str = "The Marlow Bridge was opened in 1832.";

fn judged(changes: Value) -> Value {
    let passages = [passage(
        0,
        "https://a.example/",
        &["Clark designed the bridge.", OPENED],
    )];
    let reply = with(
        json!({"supporting": ["P1.1"], "verdict": "partially_true"}),
        changes,
    );
    json!(result(&one_round(Claim::new(CLAIM), &passages, reply)))
}

fn wrong_year(changes: Value) -> Value {
    let year = json!({"words": "1823", "kind": "contradicted", "sentences": ["P1.2"], "correction": "1832"});
    json!({"problems": [with(year, changes)]})
}

#[test]
fn a_problem_has_the_wrong_words_what_the_source_says_and_the_correction() {
    let result = judged(wrong_year(json!({})));
    let evidence = json!([{"quote": OPENED, "source": "S1"}]);
    assert_eq!(
        result["problems"],
        json!([{"id": "c6bdcb9ccd1c", "kind": "contradicted", "words": "1823", "evidence": evidence, "correction": "1832"}])
    );
    assert_eq!(
        result["evidence"][1],
        json!({"supports": false, "quote": OPENED, "source": "S1"})
    );
    assert_eq!(
        (&result["passed"], &result["caveats"]),
        (&json!(false), &json!([]))
    );
}

#[test]
fn true_with_any_problem_is_partially_true() {
    for kind in ["contradicted", "unconfirmed"] {
        let result = judged(with(
            wrong_year(json!({"kind": kind})),
            json!({"verdict": "true"}),
        ));
        assert_eq!(result["verdict"], "partially_true");
        assert_eq!(result["confidence"], Value::Null);
    }
}

#[test]
fn words_that_are_not_the_claims_widen_to_all_of_it_and_lose_their_correction() {
    for (words, expected) in [
        ("in the year 1823", CLAIM),
        ("182", CLAIM),
        ("", CLAIM),
        ("\"OPENED in 1823\"", "opened in 1823"),
    ] {
        let result = judged(wrong_year(json!({"words": words})));
        let problem = &result["problems"][0];
        assert_eq!(problem["words"], expected);
        assert_eq!(
            problem.get("correction").is_some(),
            expected != CLAIM,
            "{words}"
        );
    }
}

#[test]
fn a_verdict_that_finds_fault_and_lists_none_gets_a_problem_that_spans_the_claim() {
    for (changes, kind) in [
        (json!({}), "unconfirmed"),
        (json!({"refuting": ["P1.2"]}), "contradicted"),
        (
            json!({"verdict": "false", "refuting": ["P1.2"]}),
            "contradicted",
        ),
    ] {
        let result = judged(changes);
        let [problem] = &result["problems"].as_array().unwrap()[..] else {
            panic!("{result}");
        };
        assert_eq!(
            (&problem["kind"], &problem["words"]),
            (&json!(kind), &json!(CLAIM))
        );
    }
}

#[test]
fn a_correction_is_kept_only_when_its_figures_and_names_are_in_its_own_sentences() {
    for (correction, is_kept) in [
        ("in 1832", true),
        ("1832, at Marlow", true),
        ("1833", false),
        ("May 1832", false),
        ("1832, by Brunel", false),
        ("1832, by Clark", false),
        ("1832 (see made-up.org)", false),
        ("1823", false),
    ] {
        let result = judged(wrong_year(json!({"correction": correction})));
        assert_eq!(
            result["problems"][0].get("correction").is_some(),
            is_kept,
            "{correction}"
        );
    }
}

#[test]
fn nothing_is_contradicted_but_by_a_sentence_that_was_shown() {
    for sentences in [json!([]), json!(["P7.7"])] {
        let result = judged(wrong_year(json!({"sentences": sentences})));
        assert_eq!(
            result["problems"],
            json!([{"id": "5c782e3d074f", "kind": "unconfirmed", "words": "1823", "evidence": []}])
        );
    }
}
