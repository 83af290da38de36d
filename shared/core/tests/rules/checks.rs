//! What code sees for itself, when the judge says `true`.

use serde_json::{Value, json};
use tribunal_core::claim::Claim;

use crate::support::{one_round, passage, result};

/// The judge cites the first sentence.
fn called_true(claim: &str, sentences: &[&str]) -> Value {
    let passages = [passage(0, "https://a.example/", sentences)];
    let reply = json!({"supporting": ["P1.1"]});
    json!(result(&one_round(Claim::new(claim), &passages, reply)))
}

#[test]
fn a_date_or_a_rank_conflicts_with_another_of_its_kind() {
    for (claim, source) in [
        (
            "The bridge opened in 1832.",
            "The bridge was opened in 1823.",
        ),
        ("It opened on 5 May 1832.", "It was opened on May 6, 1832."),
        ("It opened in June 1832.", "It was opened in July 1832."),
        ("It was their third album.", "Their 4th album followed."),
        ("Profit rose in Q3.", "Profit rose in the second quarter."),
        (
            "The Marlow Bridge opened in 1832.",
            "At Marlow, builders and painters finished work in 1823.",
        ),
        (
            "The 1832 flood reached the deck.",
            "The 1823 flood rose as high as the deck.",
        ),
        (
            "Marlow Bridge, which the engineer William Clark designed for the town, opened in 1832.",
            "The engineer William Clark finished his design, Marlow Bridge, after long delays in 1823.",
        ),
        (
            "Die Brücke öffnete 1832.",
            "Die Brücke wurde 1823 eröffnet.",
        ),
    ] {
        let result = called_true(claim, &[source]);
        assert_eq!(result["caveats"][0]["code"], "figure_conflict", "{claim}");
        assert_eq!(result["human_review"]["required"], true);
        assert_eq!(
            (&result["verdict"], &result["passed"]),
            (&json!("true"), &json!(false))
        );
    }
}

#[test]
fn a_figure_that_is_stated_otherwise_rounded_or_merely_absent_is_no_conflict() {
    for (claim, source) in [
        (
            "Profit rose in Q3.",
            "Profit rose in the third quarter of 2020.",
        ),
        ("It opened in the 1830s.", "It opened in 1832."),
        ("It cost $4.2 million.", "It cost $4,180,000."),
        ("About 500 people came.", "In all, 470 people came."),
        ("It has more than 30 lamps.", "It has 40 lamps."),
        ("It has twelve lamps.", "It has a dozen lamps and 3 arches."),
        ("It opened in 1832.", "It opened with 40 lamps."),
        ("It opened in 1832.", "Begun in 1829, it opened in 1832."),
        ("It won in 2012.", "It won in the 2011–12 season."),
        ("It has 1,200 lamps.", "It has 1.200 lamps in all."),
        ("It was painted in 1491–1510.", "It was painted in 1500."),
        (
            "A 2016 survey found the deck sound.",
            "In 2014 every beam was still sound.",
        ),
        (
            "The club won the cup in 2019.",
            "The club won the cup this year, after many long and bitter defeats in 2018.",
        ),
        (
            "The council, after a long quarrel among its members, gave the bridge new lamps in 1985.",
            "The council's lamps are pictured here by kind permission, copyright reserved by the publisher, 2019.",
        ),
    ] {
        let result = called_true(claim, &[source]);
        assert_eq!(
            (&result["caveats"], &result["passed"]),
            (&json!([]), &json!(true)),
            "{claim}"
        );
    }
}

#[test]
fn words_that_the_speaker_did_not_say_are_misquoted_and_get_the_real_ones() {
    let source = "The mayor said she was \"somewhat stunned\" by the cost.";
    for (open, close) in [("\"", "\""), ("“", "”"), ("'", "'"), ("‘", "’"), ("«", "»")] {
        let claim =
            format!("The mayor said she was {open}absolutely horrified{close} by the cost.");
        let result = called_true(&claim, &[source]);
        assert_eq!(result["verdict"], "partially_true", "{claim}");
        let expected = json!([{
            "kind": "misquoted", "words": "absolutely horrified", "correction": "somewhat stunned",
            "evidence": [{"quote": source, "source": "S1"}], "id": result["problems"][0]["id"],
        }]);
        assert_eq!(result["problems"], expected);
    }
}

#[test]
fn typography_marked_omissions_and_titles_are_no_misquotation() {
    let source = [
        "“We didn’t expect it,” the mayor said, “and the cost is far too high.",
        "It must fall.”",
    ];
    for claim in [
        "The mayor said \"we didn't expect it\".",
        "The mayor said \"We didn't expect it, and the cost is far too high.\"",
        "The mayor said \"the cost is … too high\".",
        "The mayor said \"[T]he cost [of it] is far too high\".",
        "The mayor said \"the cost is far too high. It must fall\".",
        "The mayor said so in \"The Marlow Evening Post\".",
        "The mayor's and the clerks' cost, she said, is high.",
        "The mayor said so in \"Clark and others v. Marlow\".",
        "The cost has been described as \"a heavy burden\".",
        "The cost is \"a heavy burden\" in the United States.",
    ] {
        assert_eq!(
            called_true(claim, &source)["problems"],
            json!([]),
            "{claim}"
        );
    }
}
