use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Index, Original, Search, cost, select};
use crate::evidence::{Exhibit, Origin, Passage};
use tribunal_text::sentences;
use tribunal_text::words::keywords;

const AMPLE: usize = 4000;
const REPORT: &str = "The inspectors said that the bridge over the river is safe for trucks of 40 tonnes, \
    after a survey of its piers, cables and deck which took the whole of the winter and cost the city dearly. \
    Their report goes to the council, whose members will debate it at the town hall in a public session.";

fn document(url: &str, text: &str) -> Exhibit {
    let origin = Origin {
        title: "A page".to_owned(),
        url: (!url.is_empty()).then(|| url.to_owned()),
        published: None,
        retrieved_at: "2026-01-01T00:00:00Z".to_owned(),
        retracted: false,
        sha256: None,
    };
    Exhibit::plain(origin, text)
}

fn selected(documents: &[Exhibit], queries: &[&str], tokens: usize) -> Vec<Passage> {
    let search = Search {
        queries,
        tokens,
        seen: &HashSet::new(),
        are_even: false,
        fills_up: false,
    };
    select(&Index::new(documents.to_vec()), search)
}

/// With a budget for this many passages of one short sentence.
fn chosen_from(documents: &[Exhibit], queries: &[&str], passages: usize) -> Vec<usize> {
    let selected = selected(documents, queries, passages * 48);
    selected
        .iter()
        .map(|passage| passage.setting.document)
        .collect()
}

fn chosen(texts: &[&str], queries: &[&str]) -> Vec<usize> {
    let documents: Vec<_> = texts.iter().map(|text| document("", text)).collect();
    chosen_from(&documents, queries, 100)
}

#[test]
fn the_best_match_is_first_and_unrelated_text_is_left_out() {
    let texts = [
        "It is in the sea.",
        "A tower fell.",
        "",
        "The Eiffel Tower is in Paris.",
    ];
    assert_eq!(chosen(&texts, &["The Eiffel Tower is in Rome"]), [3, 1]);
    assert!(chosen(&texts, &["It is in the"]).is_empty());
    assert!(
        chosen(&texts, &["page"]).is_empty(),
        "a title alone is no match"
    );
    assert!(chosen(&texts, &[]).is_empty());
    assert!(chosen(&[], &["tower"]).is_empty());
}

#[test]
fn words_match_across_their_forms() {
    for (one, other) in [
        ("opened", "OPENING"),
        ("Müller’s", "muller"),
        ("cafe\u{301}", "café"),
        ("Émile", "emile"),
        ("1,200", "1200"),
        ("5th", "5"),
        ("U.S.", "US"),
        ("X's", "X"),
        ("B2B", "b2b"),
        ("dying", "died"),
        ("ﬁnal", "final"),
        ("１８８９", "1889²"),
        ("to\u{ad}wer", "tower"),
        ("l'eau", "eau"),
        ("БАШНЯ", "башня"),
        ("мостами", "моста"),
        ("東京タワーの高さ", "私は東京に住む"),
        ("หอไอเฟล", "หอไอเฟลสูงมาก"),
        ("서울은", "서울에서"),
    ] {
        assert_eq!(chosen(&["Nothing.", one], &[other]), [1], "{other}");
        assert_eq!(chosen(&["Nothing.", other], &[one]), [1], "{one}");
    }
    assert!(chosen(&["3.5", "3,5"], &["35"]).is_empty());
}

#[test]
fn words_that_stay_together_count_for_more() {
    let texts = ["York has a new mayor.", "New York has a mayor."];
    assert_eq!(chosen(&texts, &["New York"]), [1, 0]);
}

#[test]
fn the_claim_weighs_most_but_each_question_gets_an_answer() {
    let mut documents = vec![document("", "Koechlin drew the sketch.")];
    documents.extend((1..9).map(|n| document("", &format!("The tower has {n} lifts."))));
    let queries = ["The tower has lifts", "Who drew the sketch?"];
    assert_eq!(chosen_from(&documents, &queries, 3), [1, 2, 0]);
    assert_eq!(chosen_from(&documents, &queries, 1), [1]);
}

#[test]
fn near_duplicates_go_but_possible_conflicts_stay() {
    let query = ["The bridge is safe for trucks"];
    for copy in [
        REPORT.to_owned(),
        REPORT.to_uppercase(),
        format!("WIRE - {REPORT}"),
        REPORT.replace("said", "stated"),
    ] {
        assert_eq!(chosen(&[REPORT, &copy], &query).len(), 1, "{copy}");
    }
    for (from, to) in [
        ("40", "14"),
        ("40", "4.0"),
        ("40", "-40"),
        ("40", "40 million"),
        ("is safe", "is not safe"),
        ("is safe", "isn’t safe"),
        ("is safe", "is unsafe"),
        ("trucks", "buses"),
        ("after", "before"),
    ] {
        let other = REPORT.replace(from, to);
        assert_eq!(chosen(&[REPORT, &other], &query).len(), 2, "{to}");
    }
    assert_eq!(
        chosen(&[REPORT, &REPORT.replace("safe", "unsafe")], &["bridge"]).len(),
        2
    );
}

#[test]
fn a_retracted_copy_does_not_displace_a_sound_one() {
    let mut documents = [document("", REPORT), document("", REPORT)];
    documents[0].origin.retracted = true;
    assert_eq!(chosen_from(&documents, &["bridge"], 10), [0, 1]);
}

#[test]
fn one_domain_does_not_crowd_out_the_others() {
    let page = |n| {
        document(
            &format!("https://www.a.example/{n}"),
            &format!("The tower has {n} lifts."),
        )
    };
    let mut documents: Vec<_> = (0..6).map(page).collect();
    documents.push(document(
        "https://b.example/",
        "The old tower has a few lifts.",
    ));
    assert_eq!(chosen_from(&documents, &["tower lifts"], 4), [0, 1, 2, 6]);
}

#[test]
fn a_fact_deep_in_a_long_document_is_found_even_on_a_small_budget() {
    let filler = "Visitors queue along the river for hours. ".repeat(100);
    let documents = [document(
        "",
        &format!("{filler}The mast was\nadded in\u{200b} 1957. {filler}"),
    )];
    let sentences = |tokens| {
        let selected = selected(&documents, &["When was the mast added?"], tokens);
        selected
            .into_iter()
            .flat_map(|passage| passage.sentences)
            .collect::<Vec<_>>()
    };
    let fact = "The mast was added in 1957.".to_owned();
    assert!(sentences(AMPLE).contains(&fact) && (5..60).contains(&sentences(AMPLE).len()));
    assert_eq!(sentences(50), [fact]);
    assert!(sentences(10).is_empty());
}

#[test]
fn keywords_are_the_content_words_as_written() {
    assert_eq!(
        keywords(
            "The WHO didn't say that Zoë's tower is 330.5 m, or that the Tower cost $1,200 in May."
        ),
        [
            "WHO", "say", "Zoë's", "tower", "330.5", "m", "cost", "1,200", "May"
        ]
    );
    assert_eq!(
        keywords("東京タワー、333メートル"),
        ["東京タワー", "333", "メートル"]
    );
}

#[test]
fn a_text_is_no_evidence_for_itself() {
    let claim = "The old iron tower beside the river in the middle of Paris was opened to the public in 1889.";
    let article = format!("{REPORT} {claim} Nobody objected.");
    let page = |text: &str| format!("{} {text}", "Other news follows here. ".repeat(50));
    let is_copy = |original: &str, candidate: &str| Original::new(original).is_copied_by(candidate);
    assert!(is_copy(claim, &claim.to_uppercase()));
    assert!(is_copy(&article, &article.replace(' ', "\n")));
    assert!(is_copy(&article, &page(&article)));
    assert!(is_copy(&article, REPORT), "an excerpt");

    assert!(!is_copy(claim, &page(claim)));
    assert!(!is_copy(claim, &format!("{claim} It is iron.")));
    assert!(!is_copy(claim, &claim.replace("1889", "1898")));
    assert!(!is_copy(claim, &claim.replace("was", "was not")));
    assert!(!is_copy(&article, claim));
    assert!(!is_copy(&article, &article.replace("40", "14")));
    assert!(!is_copy(&article, &REPORT.replace("40", "14")));
    assert!(!is_copy("", "") && !is_copy(claim, ""));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_selection_fits_its_budget_and_quotes_its_documents(
        texts in prop::collection::vec("((Tower|iron|not|1,889|東京|é’s|\\PC)(\\. | |\n|\u{200b}|)){0,400}", 0..5),
        tokens in 0..900usize,
    ) {
        let documents: Vec<_> = texts.iter().map(|text| document("", text)).collect();
        let mut selected = selected(&documents, &["iron tower", "東京"], tokens);
        selected.sort_by_key(|passage| (passage.setting.document, passage.setting.before));
        prop_assert!(cost(&selected) <= tokens);
        for passage in selected {
            // A document has one spelling of each accent and ligature.
            let spelt = |text: &str| String::from_iter(unicode_normalization::UnicodeNormalization::nfkd(text));
            let source = spelt(&sentences::clean(&texts[passage.setting.document]));
            prop_assert!(!passage.sentences.is_empty());
            for sentence in passage.sentences {
                prop_assert!(!sentence.is_empty() && source.contains(&spelt(&sentence)));
            }
        }
    }
}
