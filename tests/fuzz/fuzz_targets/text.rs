//! Sentences cover their text, and a passage shown to a model holds only what the document says.

#![no_main]

use std::collections::HashSet;

use libfuzzer_sys::fuzz_target;
use tribunal_core::claim::checks::without_markers;
use tribunal_core::draft::{Cited, Ledger};
use tribunal_core::evidence::Exhibit;
use tribunal_core::evidence::citation::positions;
use tribunal_core::evidence::retrieval::{Index, Original, Search, select};
use tribunal_text::date::PartialDate;
use tribunal_text::document::Document;
use tribunal_text::scope;
use tribunal_text::sentences;
use tribunal_text::words::keywords;

fuzz_target!(|input: &[u8]| {
    let text = &*String::from_utf8_lossy(input);

    let mut end = 0;
    for range in sentences::split(text) {
        assert!(text[end..range.start].trim().is_empty());
        let length = text[range.clone()].chars().count();
        assert!((1..=sentences::MAX_CHARS).contains(&length));
        end = range.end;
    }
    assert!(text[end..].trim().is_empty());

    let (query, _) = text.split_once('\n').unwrap_or((text, ""));
    let documents = [1, 2].map(|_| Exhibit::plain(tribunal_fuzz::origin(query), text));
    let search = Search {
        queries: &[query],
        are_even: false,
        tokens: 400,
        seen: &HashSet::new(),
        fills_up: true,
    };
    let whole = sentences::clean(documents[0].text());
    for passage in select(&Index::new(documents.into()), search) {
        let shown = passage.sentences;
        assert!(shown.iter().all(|sentence| whole.contains(sentence)));
    }

    let _ = (
        Original::new(text).is_copied_by(query),
        keywords(text),
        positions(query),
    );
    let _ = scope::domain_of(query);
    PartialDate::parse(query);
    without_markers(text);
    let ledger = Ledger::of(&Document::plain(text), |_, _| Cited::default());
    for line in ledger.open_lines() {
        ledger.claim(line, None);
    }
    assert!(!tribunal_report::plain(text).contains('\u{1b}'));
});
