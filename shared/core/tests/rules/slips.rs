//! Names, hedges and cut quotations, under a judge that calls everything true.

use serde_json::json;
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::Entry;
use tribunal_core::reply::Basis;

use crate::support::{assert_all, case, found, judgement, one_round, passage, problems, result};

/// Each is a claim, the sentence that is cited for it, and its problems.
fn assert_problems<const N: usize>(cases: [(&'static str, &'static str, &'static str); N]) {
    assert_all(cases.map(|(claim, source, expected)| {
        let passages = [passage(0, "https://a.example/", &[source, "Bo Kerr left."])];
        let reply = json!({"supporting": ["P1.1"]});
        let found = json!(result(&one_round(Claim::new(claim), &passages, reply)));
        assert!(expected.is_empty() || found["passed"] == false, "{claim}");
        (claim, problems(&found), expected)
    }));
}

#[test]
fn a_name_that_nearly_matches_is_a_problem() {
    let chief = "Ada Okoro-Reid is the chief engineer.";
    assert_problems([
        ("Ada Okoro-Reed is the chief engineer.", chief, "Reed>Reid"),
        ("The chief engineer is Reed.", chief, "Reed?"),
        ("Ida Okoro-Reid is the chief engineer.", chief, "Ida>Ada"),
        ("Okoro-Reed's post is chief engineer.", chief, "Reed>Reid"),
        (
            "Exports to Slovakia rose.",
            "Exports to Slovenia rose.",
            "Slovakia>Slovenia",
        ),
        ("Jo Kerr signed it.", "Jo Karr signed it.", "Kerr>Karr"),
        (
            "Warehouse 121 holds pallets.",
            "Warehouse 7 holds 121 pallets.",
            "Warehouse 121?",
        ),
        ("The chief engineer is Okoro-Reid.", chief, ""),
        ("It is a Canadian firm.", "The firm is from Canada.", ""),
        ("It is an Italian firm.", "The firm is from Italy.", ""),
        ("It was signed by Muller.", "It was signed by Müller.", ""),
        ("It was signed by Kerr.", "Karr and he signed it.", ""),
        ("Iran and Iraq signed it.", "Iraq and Iran signed it.", ""),
        (
            "It opened in June 2018.",
            "Opened: 30 JUN 2018Updated later",
            "",
        ),
        ("It is signed KSHMRS.", "It is signed KSHМЯ and more.", ""),
        ("It is a firm in Germany.", "It is a German firm.", ""),
        (
            "Tests were passed.",
            "Texts were passed round after the exams.",
            "",
        ),
    ]);
}

#[test]
fn a_hedge_that_was_dropped_is_a_problem() {
    let may = "The drug may cause liver damage.";
    assert_problems([
        ("The drug will cause liver damage.", may, "will cause?"),
        ("The drug causes liver damage.", may, "causes?"),
        (
            "The clerk stole the funds.",
            "The clerk allegedly stole the funds.",
            "stole?",
        ),
        (
            "The plant will open in May.",
            "The plant is expected to open in May.",
            "will open?",
        ),
        (
            "The fire was caused by a fuse.",
            "The fire could have been caused by a fuse.",
            "was caused?",
        ),
        (
            "The firm bought its rival.",
            "The firm agreed to buy, and then bought, its rival.",
            "",
        ),
        (
            "The firm acquired its rival.",
            "The firm agreed to acquire its rival.",
            "acquired?",
        ),
        (
            "Breeding stopped at the site.",
            "Breeding would stop at the site.",
            "stopped?",
        ),
        (
            "He never demolished the hall.",
            "He planned to demolish the hall, but died.",
            "",
        ),
        (
            "The drug does not cause liver damage.",
            "The drug may not cause liver damage.",
            "cause?",
        ),
        ("The drug can cause liver damage.", may, ""),
        ("The drug might cause liver damage.", may, ""),
        ("Add salt to the pan.", "You may add salt to the pan.", ""),
        (
            "Prices rose in spring.",
            "Prices rose in spring, and may rise again.",
            "",
        ),
        ("The mill opened late.", "In May the mill opened late.", ""),
    ]);
}

#[test]
fn a_quotation_that_loses_its_denial_is_misquoted() {
    let source = "“We did not expect it, and frankly the whole board was shocked,” she said.";
    assert_problems([
        (
            "“We did … expect it,” she said.",
            source,
            "We did … expect it>We did not expect it",
        ),
        (
            "“We [fully] expect it,” she said.",
            source,
            "We [fully] expect it>We did not expect it",
        ),
        (
            "She said that they did “expect it”.",
            source,
            "expect it>not expect it",
        ),
        ("She said that they did not “expect it”.", source, ""),
        (
            "“We did not expect it … the whole board was shocked,” she said.",
            source,
            "",
        ),
        ("She said that “the whole board was shocked”.", source, ""),
    ]);
}

#[test]
fn a_leaning_is_likely_only_while_code_finds_nothing() {
    let passages = [passage(0, "https://a.example/", &["Ada Reid has 4 dogs."])];
    for (claim, reason, quotations) in [
        ("Ada Reid keeps dogs.", "likely", 1),
        ("Ada Reid keeps dogs and 9 hens.", "unsupported", 0),
        ("The dogs' keeper is Reed.", "unsupported", 0),
    ] {
        let mut leaning = judgement(json!({"verdict": "inconclusive", "supporting": ["P1.1"]}));
        leaning.basis = Basis::Leaning;
        let entries = [
            Entry::Searched(0, Ok(found(&passages))),
            Entry::Judged(0, Ok(leaning)),
        ];
        let found = json!(result(&case(Claim::new(claim), entries)));
        assert_eq!(
            (&found["reason"], &found["passed"]),
            (&json!(reason), &json!(false)),
            "{claim}"
        );
        assert_eq!(
            found["evidence"].as_array().unwrap().len(),
            quotations,
            "{claim}"
        );
    }
}
