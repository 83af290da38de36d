use serde_json::{Value, json};
use tribunal_core::claim::Claim;
use tribunal_core::draft::{Cited, Ledger};
use tribunal_text::document::{Builder, Cell, Document, Kind, Prose, TableWriter};

use crate::support::*;

fn ledger(draft: &Document) -> Ledger {
    Ledger::of(draft, |_, _| Cited::default())
}

fn open_words(draft: &Document) -> Vec<String> {
    let ledger = ledger(draft);
    ledger
        .open_lines()
        .map(|line| ledger.words(line).to_owned())
        .collect()
}

fn headed(headings: &[&str]) -> Document {
    let mut builder = Builder::new(usize::MAX).for_draft(true);
    headings
        .iter()
        .for_each(|own| builder.block(Kind::Heading(2), Prose::from(*own)));
    builder.finish().unwrap()
}

#[test]
fn a_line_that_nobody_ruled_on_is_unchecked() {
    let found = ledger(&headed(&["1", "Mills", "2", "* * *", "999"])).close(Vec::new());
    let coverage =
        json!({"sentences": 5, "checked": 0, "no_claim": 0, "set_aside": 3, "unchecked": 2});
    assert_eq!(
        (json!(found.coverage), found.claims_not_checked),
        (coverage, 2)
    );
}

#[test]
fn a_number_is_numbering_only_in_its_sequence() {
    let ledger = ledger(&headed(&[
        "1 Aims",
        "1.1 Scope",
        "2 Methods",
        "40 Killed in Flood",
        "4 Lost",
    ]));
    let marks = |line| ledger.claim(line, None).context.unwrap().marks.concat();
    assert_eq!(Vec::from_iter((0..5).map(marks)), ["1", "1.1", "2", "", ""]);
    assert_eq!(open_words(&Document::plain("12.")), ["12."]);
}

#[test]
fn a_chapter_by_itself_keeps_its_numbering() {
    let ledger = ledger(&headed(&[
        "3 Mills",
        "3.1 Weirs",
        "3.2 Races",
        "7.4 Methods",
        "2.5 Million Lost",
    ]));
    let marks = |line| ledger.claim(line, None).context.unwrap().marks.concat();
    assert_eq!(
        Vec::from_iter((0..5).map(marks)),
        ["3", "3.1", "3.2", "7.4", ""]
    );
}

#[test]
fn a_sentence_is_framed_by_what_may_govern_it_from_afar() {
    let mut builder = Builder::new(usize::MAX).for_draft(true);
    let paragraphs = ["Myths", "It is old.", "Oda has these."].map(|own| (Kind::Paragraph, own));
    let items = ["Cancelled", "a weir", "a race", "a pond"].map(|own| (Kind::Item, own));
    let later = [(Kind::Heading(1), "Tarn"), (Kind::Paragraph, "It is deep.")];
    for (kind, words) in [&paragraphs[..], &items, &later].concat() {
        builder.block(kind, Prose::from(words));
    }
    let ledger = ledger(&builder.finish().unwrap());
    let frame = |line| ledger.claim(line, None).context.unwrap().frame;
    assert_eq!(frame(6), ["Myths", "Oda has these.", "Cancelled"]);
    assert!(frame(8).is_empty());
}

#[test]
fn a_drafts_first_pair_is_checked_unless_it_is_marked_as_a_header() {
    let mut builder = Builder::new(usize::MAX).for_draft(true);
    let mut writer = TableWriter::default();
    for row in [["Mayor", "Ann Reed"], ["Cost", "$4 million"]] {
        writer.row(
            &mut builder,
            row.map(|own| Cell::new(Prose::from(own))).into(),
        );
    }
    writer.finish(&mut builder);
    let rows = ["| Mayor | Ann Reed |", "| Cost | $4 million |"];
    assert_eq!(open_words(&builder.finish().unwrap()), rows);
}

#[test]
fn a_header_row_is_set_aside_only_when_its_rows_say_all_of_it_again() {
    let table = |last: &str| {
        let mut builder = Builder::new(usize::MAX).for_draft(true);
        let mut writer = TableWriter::default();
        for (row, is_header) in [
            (["Mill", "Length", "Sold in 1999"], true),
            (["Oda", "70", last], false),
        ] {
            let cell = |words| Cell {
                is_header,
                ..Cell::new(Prose::from(words))
            };
            writer.row(&mut builder, row.map(cell).into());
        }
        writer.finish(&mut builder);
        builder.finish().unwrap()
    };
    assert_eq!(
        open_words(&table("no")),
        ["Mill: Oda; Length: 70; Sold in 1999: no"]
    );
    assert_eq!(open_words(&table("")).len(), 2);
}

fn unconfirmed(sentence: &str, source: &[&str]) -> Value {
    let claim = Claim {
        context: Some(Default::default()),
        ..Claim::new(sentence)
    };
    let passages = [passage(0, "https://a.example/", source)];
    let ruled = json!(
        concluded(&one_round(
            claim,
            &passages,
            json!({"supporting": ["P1.1"]})
        ))
        .verdict
    );
    ruled["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own["words"].clone())
        .collect()
}

#[test]
fn a_sentences_figures_must_be_in_what_is_cited_for_it() {
    let source = [
        "The mill has 40 looms.",
        "It opened in 1832, with 7 clerks.",
    ];
    for (sentence, absent) in [
        ("The mill had 40 looms in 1832.", json!([])),
        (
            "Second, Table 3 and passages 1 and 2 give the mill 40 looms [12].",
            json!([]),
        ),
        ("The third passage gives the mill 40 looms.", json!([])),
        ("Method 2:", json!([])),
        ("Its third source of income is 40 looms.", json!(["third"])),
        ("Clerks: 2", json!(["2"])),
        ("The mill has 40 looms and 7 clerks.", json!(["7"])),
        ("The mill has 40 looms, and burnt in 1901.", json!(["1901"])),
    ] {
        assert_eq!(unconfirmed(sentence, &source), absent, "{sentence}");
    }
}
