//! Knows what Tribunal itself wrote, in any format and under any name.
//!
//! A report repeats the text that it checked, so as evidence it would confirm every error in it.

use serde::Deserialize;
use serde::de::IgnoredAny;

/// Ends each report for people, so that it survives printing and pasting, and opens a patch.
pub const MARK: &str = "Made by Tribunal, and never evidence for the text that it checked";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Authorship {
    /// An output, with nothing added.
    Ours,
    /// It holds an output, and may hold more.
    Mixed,
    Theirs,
}

/// The mark of each format: [`MARK`], the fields of a result, its claims and a decision, and the tool's name
/// in SARIF, JUnit and a page's title.
const MARKS: [&str; 13] = [
    MARK,
    r#"choice": "dismissed", "by""#,
    r#"choice": "accepted", "by""#,
    r#"saved_to_history": true"#,
    r#"saved_to_history": false"#,
    "saved_to_history,created_at",
    r#"reason": null, "confidence""#,
    r#"reason": "unsupported", "confidence""#,
    r#"reason": "no_evidence", "confidence""#,
    r#"kind": "contradicted", "words""#,
    r#"driver": {"name": "Tribunal""#,
    r#"<testsuites name="Tribunal""#,
    "Tribunal</title><style>",
];
/// How the formats open to which nobody adds words of their own.
const CLOSED_OPENINGS: [&str; 4] = [
    r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy""#,
    r#"{"$schema":"https://docs.oasis-open.org/sarif/"#,
    r#"<?xml version="1.0" encoding="UTF-8"?>"#,
    MARK,
];
/// A report in text or Markdown opens with a label's sign.
const SIGNS: [char; 7] = ['✓', '✗', '!', '?', '•', '–', '…'];
/// What follows that sign, after any counts.
const HEADLINES: &str = "true false partially inconclusive claim claims sentence sentences";
const SEAL: &str = "Seal ";

pub fn authorship(text: &str) -> Authorship {
    let text = text.trim_start_matches('\u{feff}').trim();
    let is_marked = MARKS.iter().any(|mark| holds(text, mark));
    let is_closed = || CLOSED_OPENINGS.iter().any(|own| text.starts_with(own));
    match () {
        () if is_marked && (is_sealed(text) || is_closed() || is_results(text)) => Authorship::Ours,
        () if text.starts_with(r#"{"row":""#) && is_results(text) => Authorship::Ours,
        () if is_marked || opens_as_report(text) => Authorship::Mixed,
        () => Authorship::Theirs,
    }
}

/// Whether it is a Word file, a workbook or a PDF as Tribunal wrote it. The mark stands in a comment
/// at its end, which a program that saves it again drops.
pub fn is_untouched_file(bytes: &[u8]) -> bool {
    let end = &bytes[bytes.len().saturating_sub(MARK.len() + 48)..];
    let is_binary = bytes.starts_with(b"PK") || end.trim_ascii_end().ends_with(b"%%EOF");
    is_binary && end.windows(MARK.len()).any(|own| own == MARK.as_bytes())
}

/// The last line of a report that anybody can type into, by which it is known to be untouched.
pub fn seal(report: &str) -> String {
    let letters: String = report.chars().filter(|c| c.is_alphanumeric()).collect();
    format!("{SEAL}{:08x}", crc32fast::hash(letters.as_bytes()))
}

fn is_sealed(text: &str) -> bool {
    let parts = text.rsplit_once('\n');
    parts.is_some_and(|(report, last)| last.starts_with(SEAL) && last == seal(report))
}

/// By its letters alone, since lines get wrapped, and JSON gets indented, quoted or typeset.
fn holds(text: &str, mark: &str) -> bool {
    let counts = |own: &char| own.is_alphanumeric() || ":,<".contains(*own);
    let first = mark.split([' ', '"', ',']).next().unwrap_or(mark);
    text.match_indices(first).any(|(at, _)| {
        let mut found = text[at..].chars().filter(counts);
        (mark.chars().filter(counts)).all(|own| found.next() == Some(own))
    })
}

/// A report may have been cut short of its mark.
fn opens_as_report(text: &str) -> bool {
    let is_headline = |line: &str| {
        let line = line.trim_start_matches(['#', '>', '*', '\\', ' ']);
        let label = line.strip_prefix(SIGNS).unwrap_or_default();
        let mut words = label.split_whitespace();
        let is_count =
            |word: &&str| word.starts_with(char::is_numeric) || ["of", "OF"].contains(word);
        let is_known = |word: &str| {
            HEADLINES
                .split(' ')
                .any(|own| word.eq_ignore_ascii_case(own))
        };
        // A bullet is a sign too, and stands before anybody's words.
        !line.starts_with(['•', '–']) && words.find(|word| !is_count(word)).is_some_and(is_known)
    };
    // Such as `12 sentences: 8 checked`, which stands under a draft's headline, whatever that is.
    let is_coverage = |line: &str| {
        let words = Vec::from_iter(line.split_whitespace().take(5));
        words.windows(4).any(|own| {
            matches!(
                own,
                [_, "sentence:" | "sentences:", _, "checked," | "checked"]
            ) && [own[0], own[2]]
                .iter()
                .all(|count| count.starts_with(char::is_numeric))
        })
    };
    (text.lines().take(12)).any(|line| is_headline(line) || is_coverage(line))
}

/// One result, or a batch's rows or decisions, as lines or as an array.
fn is_results(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Row {
        saved_to_history: Option<IgnoredAny>,
        passed: Option<IgnoredAny>,
        paid: Option<IgnoredAny>,
        choice: Option<IgnoredAny>,
    }
    let rows: Result<Vec<Row>, _> = match text.starts_with('[') {
        true => serde_json::from_str(text),
        false => (serde_json::Deserializer::from_str(text).into_iter()).collect(),
    };
    let is_ours = |row: &Row| {
        row.saved_to_history
            .or(row.passed)
            .or(row.paid)
            .or(row.choice)
            .is_some()
    };
    rows.is_ok_and(|rows| rows.iter().all(is_ours))
}
