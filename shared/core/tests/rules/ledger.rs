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
        ("The mill has 40 looms and 7 clerks.", json!(["7"])),
        ("The mill has 40 looms, and burnt in 1901.", json!(["1901"])),
    ] {
        assert_eq!(unconfirmed(sentence, &source), absent, "{sentence}");
    }
}
