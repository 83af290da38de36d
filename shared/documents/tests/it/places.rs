//! Locators, offsets and citations lead back to the file.

use tribunal_documents::{Hint, Reading, pack, read};
use tribunal_text::document::{Cites, Document};

use crate::{draft, located};

const MARKDOWN: &str = "---\nlayout: x\n---\n# Café report\n\n**Zoë** built it in [1889](https://example.org/a). It is\n330&nbsp;m tall.[^1] 東京にある。古い。\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n[^1]: With its mast.\n";

pub fn as_written(name: &str, source: &str) -> Vec<String> {
    let (document, characters) = (draft(name, source), Vec::from_iter(source.chars()));
    let check = |own: &tribunal_text::document::Written| {
        assert_eq!(
            String::from_iter(&characters[own.characters.clone()]),
            own.words
        );
        own.words.clone()
    };
    document.written().iter().map(check).collect()
}

#[test]
fn a_drafts_offsets_index_the_file_with_its_markup_and_its_line_ends() {
    let expected = [
        "Café report",
        "**Zoë** built it in [1889](https://example.org/a).",
        "It is\n330&nbsp;m tall.",
        "東京にある。",
        "古い。",
        "a | b",
        "1 | 2",
        "With its mast.",
    ];
    for end in ["\n", "\r\n", "\r"] {
        let saved = |text: &str| {
            text.replace('\n', end)
                .replace("built ", "bu\u{ad}ilt\u{a0}")
        };
        assert_eq!(as_written("a.md", &saved(MARKDOWN)), expected.map(saved));
    }
    let page = "<html><p>Tom &amp; Zoë\n <b>met</b>. They wed.</p><ul><li>In 1889</ul>";
    assert_eq!(
        as_written("a.html", page),
        ["Tom &amp; Zoë\n <b>met</b>.", "They wed.", "In 1889"]
    );
    assert_eq!(
        as_written("a.txt", "  One  café.  Two\r\nthree.\r\n"),
        ["One  café.", "Two\r\nthree."]
    );
    assert_eq!(
        as_written("a.csv", "a,b\r\n1,\"2\"\r\n"),
        ["a,b", "1,\"2\""]
    );
}

#[test]
fn each_sentence_has_the_line_on_which_it_begins() {
    let lines: Vec<String> = located("a.md", MARKDOWN)
        .iter()
        .map(|own| own.split("  ").next().unwrap().into())
        .collect();
    assert_eq!(
        lines,
        [4, 6, 6, 7, 7, 9, 11, 13].map(|line| format!("a.md:{line}"))
    );
    assert_eq!(
        located(
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\nIt is\n\n2\n00:00:02,000 --> 00:00:03,000\ntall. It is old.\n"
        ),
        ["a.srt:3  It is tall.", "a.srt:7  It is old."]
    );
}

#[test]
fn links_and_notes_are_kept_with_the_words_that_carry_them() {
    let document = draft("a.md", MARKDOWN);
    let cited = document.citations().iter().map(|own| {
        (
            document.text()[..own.at as usize]
                .rsplit(' ')
                .next()
                .unwrap(),
            own.cites.clone(),
        )
    });
    assert_eq!(
        Vec::from_iter(cited),
        [
            ("1889", Cites::Link("https://example.org/a".into())),
            ("tall.", Cites::Footnote("1".into()))
        ]
    );
}

#[test]
fn a_packed_document_is_the_same_and_a_forged_one_is_refused() {
    let (document, reading) = (draft("a.md", MARKDOWN), Reading::draft(Hint::default()));
    let packed = String::from_utf8(pack(&document)).unwrap();
    assert_eq!(read(packed.as_bytes(), &reading), Ok(document));
    for forged in [
        packed.replacen("Café report", "Café", 1),
        packed.replacen("\"first_row\":", "\"first_row\":9", 1),
    ] {
        assert!(read(forged.as_bytes(), &reading).is_err());
    }
    assert!(read(&pack(&Document::plain("No sentence is tied.")), &reading).is_err());
}

#[test]
fn every_row_of_a_large_table_keeps_its_place_when_it_is_packed() {
    let (mut file, mut places) = ("Lake,Note\n".to_owned(), vec![(1, 1)]);
    let (mut row, mut line) = (2, 2);
    for nth in 0..12_000 {
        let (gap, wrap) = (usize::from(nth % 1_000 == 7), usize::from(nth % 700 == 9));
        let [before, within] = [gap, wrap].map(|count| "\n".repeat(count));
        file += &format!("{before}{nth},\"{within}{}\"\n", "é".repeat(90));
        places.push((row + gap, line + gap));
        (row, line) = (row + gap + 1, line + gap + wrap + 1);
    }
    let document = crate::source("a.csv", &file);
    let packed = pack(&document);
    assert!(packed.len() < document.text().len() + 6 * places.len());
    let unpacked = read(&packed, &Reading::evidence(Hint::default(), usize::MAX)).unwrap();
    assert!(unpacked == document);
    let found = unpacked.blocks().iter().map(|block| {
        let at = unpacked.locate(block.bytes().end - 1, None).unwrap();
        (at.row.unwrap() as usize, at.line.unwrap() as usize)
    });
    assert!(found.eq(places));
}
