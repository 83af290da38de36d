//! Files as pandoc and LibreOffice saved them. `tests/files/README.md` says how.

use tribunal_documents::ReadError;
use tribunal_text::document::Document;

use crate::{located, read, sentences};

fn open(name: &str) -> Result<Document, ReadError> {
    let path = format!("{}/../../tests/files/{name}", env!("CARGO_MANIFEST_DIR"));
    read(name, &std::fs::read(path).unwrap())
}

#[test]
fn the_same_content_gives_the_same_sentences_and_rows_in_every_format() {
    let expected = [
        "Lake survey",
        "The survey began on 3 March 2024.",
        "It covered four lakes, and cost €1,200.50 in all.",
        "Dr. Müller led the team, which walked a very long way over the hills to reach the well-known upper basin before the snow fell.",
        "The volume is 10⁶ m³ of H2O.",
        "Results",
        "Tarn is the deepest.",
        "Mere is not.",
        "| Lake | Area | Depth | Remark |",
        "| Tarn | | 12 | Measured twice by the whole team on a very cold and windy day in the early spring |",
        "| Mere | 3.5 | 8 | |",
        "| Long Water | 1,204 | | Frozen |",
        "Walk up.",
        "Measure it.",
        "It was the last survey.",
        "Nobody went again.",
        "Funding ended in 2025.",
    ];
    for name in [
        "survey.md",
        "survey.docx",
        "survey.odt",
        "survey.html",
        "survey.pdf",
        "survey-narrow.pdf",
    ] {
        let document = open(name).unwrap();
        let mut expected = expected;
        if name == "survey.docx" {
            expected[12..14].copy_from_slice(&["1. Walk up.", "2. Measure it."]);
        }
        assert_eq!(sentences(&document), expected, "{name}");
        assert_eq!(document.citations().len(), 1, "{name}");
    }
}

#[test]
fn a_sheet_gives_its_values_as_it_shows_them() {
    for name in ["sales.xlsx", "sales.xls", "sales.ods"] {
        assert_eq!(
            located(&open(name).unwrap())[1..],
            [
                "Q3 row 1: Sales report",
                "Q3 row 3: | Region | Date | Share | Total | Cost |",
                "Q3 row 4: | North | 2024-03-01 | 12.50% | 42 | $1,200.50 |",
                "Q3 row 5: | South | 2024-04-02 | | 0.3 | $3.00 |",
            ],
            "{name}"
        );
    }
}

#[test]
fn arabic_and_hebrew_come_in_reading_order_and_merged_cells_in_place() {
    assert_eq!(
        sentences(&open("bridge.pdf").unwrap()),
        [
            "افتتح الجسر في عام 1932 وطوله 503 مترا.",
            "لا يزال (الجسر) قائما حتى اليوم.",
            "הגשר נפתח בשנת 1932 על ידי John Lang בסידני.",
            "| Lake | 2023 Q1 | 2023 Q2 |",
            "| Tarn | 1 | 2 |",
            "| Tarn | | 4 |",
        ]
    );
}

#[test]
fn a_password_is_named_but_mere_restrictions_are_no_obstacle() {
    assert_eq!(open("locked.pdf"), Err(ReadError::Encrypted));
    assert_eq!(open("restricted.pdf").unwrap().text(), "It is tall.");
}
