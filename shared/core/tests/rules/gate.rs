use proptest::prelude::*;
use serde_json::{Value, json};
use tribunal_core::claim::case::Conclusion;
use tribunal_core::claim::{Claim, Context};
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::{positions, sentence_id};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{Reason, Verdict};

use crate::support::{
    codes, concluded, one_round, passage, review_reasons, seeded, warnings, with,
};

fn passages() -> Vec<Passage> {
    let mut retracted = passage(
        2,
        "https://journal.example/paper",
        &["It cures everything."],
    );
    retracted.origin.retracted = true;
    vec![
        passage(
            0,
            "https://a.example/tower",
            &["It is tall.", "It is iron."],
        ),
        passage(
            1,
            "https://b.example/",
            &["It is short: see https://c.example/plan."],
        ),
        retracted,
    ]
}

fn judged(changes: Value) -> Conclusion {
    judged_on("The iron tower is tall, not short.", changes)
}

/// Without the doubt that the retracted paper raises in every case.
fn judged_on(claim: &str, changes: Value) -> Conclusion {
    let mut conclusion = concluded(&one_round(Claim::new(claim), &passages(), changes));
    assert_eq!(
        conclusion.doubts.remove(0),
        Doubt::SourceRetracted("S3".to_owned())
    );
    conclusion
}

#[test]
fn a_verdict_that_rests_on_unrelated_sentences_says_so() {
    for (changes, is_doubted) in [
        (json!({"supporting": ["P1.1"]}), true),
        (json!({"supporting": ["P1.1", "P1.2"]}), false),
        (
            json!({"verdict": "false", "refuting": ["P2.1"], "supporting": ["P1.2"]}),
            true,
        ),
        (
            json!({"verdict": "false", "refuting": ["P1.2"], "supporting": ["P1.1"]}),
            false,
        ),
        (
            json!({"verdict": "inconclusive", "supporting": ["P1.1"]}),
            false,
        ),
        (json!({}), false),
    ] {
        let warnings = warnings(&judged_on("It is made of irons.", changes.clone()).doubts);
        let doubts = warnings.iter().any(|text| text.contains("shares a word"));
        assert_eq!(doubts, is_doubted, "{changes}");
    }
}

#[test]
fn a_cited_verdict_stands_with_quotations_supplied_by_code() {
    let decision = judged(json!({"supporting": ["P1.2", " [p1.1] ", "P1.2"]}));
    assert_eq!(decision.verdict.verdict, Some(Verdict::True));
    assert_eq!(decision.verdict.confidence, Some(0.9));
    assert_eq!(
        json!(decision.verdict.evidence),
        json!([
            {"supports": true, "quote": "It is iron.", "source": "S1"},
            {"supports": true, "quote": "It is tall.", "source": "S1"},
        ])
    );
    assert_eq!(decision.doubts, []);
}

#[test]
fn a_verdict_without_a_usable_sentence_on_its_side_is_set_aside() {
    for changes in [
        json!({}),
        json!({"supporting": ["P9.1", "P1.3", "P0.1", "P1", "It is tall."]}),
        json!({"refuting": ["P2.1"]}),
        json!({"verdict": "partially_true", "refuting": ["P2.1"]}),
        json!({"verdict": "false", "supporting": ["P1.1"]}),
        json!({"supporting": ["P3.1"]}),
        json!({"verdict": "false", "refuting": ["P3.1"]}),
    ] {
        let verdict = judged(changes.clone()).verdict;
        assert_eq!(verdict.verdict, Some(Verdict::Inconclusive), "{changes}");
        assert_eq!(verdict.reason, Some(Reason::Unsupported), "{changes}");
        assert_eq!(verdict.confidence, None, "{changes}");
        assert!(verdict.summary.contains("set aside"), "{changes}");
    }
}

#[test]
fn what_was_dropped_is_counted_and_never_repeated() {
    let cited = json!({"supporting": ["P1.1", "https://made.up/x", "P7.7", "P3.1"]});
    assert_eq!(
        warnings(&judged(cited).doubts),
        [
            "The judge cited sentences that were not retrieved (2 dropped).",
            "The judge cited a retracted paper (1 dropped).",
        ]
    );
}

#[test]
fn only_retrieved_links_survive_in_prose() {
    let summary = "See https://a.example/tower, https://c.example/plan, (http://made.up/x), \
        https://a.example/tow, www.fake.example and lemonde.fr/article/1. Node.js/Express is fine.";
    let decision = judged(json!({"supporting": ["P1.1"], "summary": summary}));
    assert_eq!(
        decision.verdict.summary,
        "See https://a.example/tower, https://c.example/plan, ([link removed]), \
         [link removed], [link removed] and [link removed]. Node.js/Express is fine."
    );
    assert_eq!(
        warnings(&decision.doubts),
        ["The judge gave links that were not retrieved (4 dropped)."]
    );
}

#[test]
fn an_undecided_judge_gets_its_reason_from_what_it_cited() {
    let both = json!({"supporting": ["P1.1"], "refuting": ["P2.1"]});
    for (changes, reason) in [
        (json!({}), Reason::NoEvidence),
        (json!({"refuting": ["P2.1"]}), Reason::Unsupported),
        (both, Reason::Conflicting),
        (json!({"checkable": false}), Reason::NotCheckable),
    ] {
        let verdict = judged(with(changes, json!({"verdict": "inconclusive"}))).verdict;
        assert_eq!(verdict.reason, Some(reason));
        assert_eq!(verdict.summary, "The model's words.");
    }
}

#[test]
fn evidence_on_both_sides_calls_for_a_person_and_leads_with_the_deciding_side() {
    let both = json!({"supporting": ["P1.1"], "refuting": ["P2.1"]});
    let refuted = judged(with(both.clone(), json!({"verdict": "false"})));
    let sides: Vec<bool> = refuted
        .verdict
        .evidence
        .iter()
        .map(|e| e.supports)
        .collect();
    assert_eq!(sides, [false, true]);
    assert_eq!(review_reasons(&refuted.doubts).len(), 1);
    let partly = judged(with(both, json!({"verdict": "partially_true"})));
    assert_eq!(partly.doubts, []);
}

#[test]
fn support_that_only_repeats_the_claim_is_pointed_out() {
    let passages = [passage(
        0,
        "https://a.example/",
        &["It is TALL!", "It is tall, at 330 m."],
    )];
    for (ids, expected) in [
        (json!(["P1.1"]), &["repeats_claim"][..]),
        (json!(["P1.1", "P1.2"]), &[]),
    ] {
        let case = one_round(
            Claim::new("It is tall."),
            &passages,
            json!({"supporting": ids}),
        );
        assert_eq!(codes(&concluded(&case).doubts), expected);
    }
}

#[test]
fn a_drafts_own_sentence_on_the_web_asks_for_review() {
    let own = "It was the tallest tower of its day.";
    let claim = Claim {
        question: None,
        text: own.to_owned(),
        context: Some(Context::default()),
    };
    let mut passages = [passage(
        0,
        "https://a.example/",
        &[own, "Other news follows."],
    )];
    for (supplied, expected) in [(false, &["own_sentence_cited"][..]), (true, &[])] {
        passages[0].setting.supplied = supplied;
        let case = one_round(claim.clone(), &passages, json!({"supporting": ["P1.1"]}));
        assert_eq!(codes(&concluded(&case).doubts), expected);
    }
}

#[test]
fn what_is_not_checkable_is_not_true() {
    let verdict = judged(json!({"supporting": ["P1.1"], "checkable": false})).verdict;
    assert_eq!(verdict.verdict, Some(Verdict::Inconclusive));
    assert_eq!(
        (verdict.reason, verdict.confidence),
        (Some(Reason::NotCheckable), None)
    );
}

#[test]
fn a_site_that_was_not_retrieved_is_removed_and_a_file_or_a_product_is_not() {
    let passages = [passage(0, "https://news.tower.org/a", &["It is tall."])];
    for (named, stays) in [
        ("marlow-archive.org", false),
        ("Archive.Example.co.uk", false),
        ("records.gov", false),
        ("tower.org", true),
        ("named.com", true),
        ("notes.md", true),
        ("Node.js", true),
        ("3.5", true),
    ] {
        let reply = json!({"supporting": ["P1.1"], "summary": format!("So says {named}.")});
        let case = one_round(Claim::new("It is tall, says named.com."), &passages, reply);
        let expected = if stays { named } else { "[link removed]" };
        assert_eq!(
            concluded(&case).verdict.summary,
            format!("So says {expected}.")
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_quotation_was_retrieved_and_every_verdict_has_one(
        supporting in prop::collection::vec("P[0-4]\\.[0-3]|\\PC{0,6}", 0..4),
        refuting in prop::collection::vec("P[0-4]\\.[0-3]|\\PC{0,6}", 0..4),
        verdict in "true|false|partially_true|inconclusive",
    ) {
        let reply = json!({"supporting": supporting, "refuting": refuting, "verdict": verdict});
        let result = judged(reply).verdict;
        let usable: Vec<String> = passages()[..2].iter().flat_map(|p| p.sentences.clone()).collect();
        prop_assert!(result.evidence.iter().all(|e| usable.contains(&e.quote)));
        let has = |side| result.evidence.iter().any(|e| e.supports == side);
        match result.verdict.unwrap() {
            Verdict::True | Verdict::PartiallyTrue => prop_assert!(has(true)),
            Verdict::False => prop_assert!(has(false)),
            Verdict::Inconclusive => prop_assert!(result.reason.is_some()),
        }
    }
}

#[test]
fn the_id_that_a_prompt_shows_is_the_id_that_the_gate_reads() {
    assert_eq!(sentence_id(1, 10), "P2.11");
    assert_eq!(positions("P2.11"), Some((1, 10)));
}
