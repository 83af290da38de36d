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

/// The mark of each format: [`MARK`], a result's field, and the tool's
/// name in SARIF, JUnit and a page's title.
const MARKS: [&str; 6] = [
    MARK,
    r#"saved_to_history": true"#,
    r#"saved_to_history": false"#,
    r#"driver": {"name": "Tribunal""#,
    r#"<testsuites name="Tribunal""#,
    "Tribunal</title><style>",
];
/// How the formats open to which nobody adds words of their own.
const SEALED_OPENINGS: [&str; 4] = [
    r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy""#,
    r#"{"$schema":"https://docs.oasis-open.org/sarif/"#,
    r#"<?xml version="1.0" encoding="UTF-8"?>"#,
    MARK,
];
/// A report in text or Markdown opens with a label's sign.
const SIGNS: [char; 7] = ['✓', '✗', '!', '?', '•', '–', '…'];

pub fn authorship(text: &str) -> Authorship {
    let text = text.trim_start_matches('\u{feff}').trim();
    let is_marked = MARKS.iter().any(|mark| holds(text, mark));
    let is_sealed = || SEALED_OPENINGS.iter().any(|own| text.starts_with(own));
    match () {
        () if is_report(text) || is_marked && (is_sealed() || is_results(text)) => Authorship::Ours,
        () if text.starts_with(r#"{"row":""#) && is_results(text) => Authorship::Ours,
        () if is_marked => Authorship::Mixed,
        () => Authorship::Theirs,
    }
}

/// Whatever its spacing, since lines get wrapped, and JSON gets indented or quoted.
fn holds(text: &str, mark: &str) -> bool {
    let counts = |own: &char| !own.is_whitespace() && *own != '\\';
    let first = mark.split([' ', '"']).next().unwrap_or(mark);
    text.match_indices(first).any(|(at, _)| {
        let mut found = text[at..].chars().filter(counts);
        (mark.chars().filter(counts)).all(|own| found.next() == Some(own))
    })
}

/// Reports that users have kept may end with their cost, and no mark.
fn is_report(text: &str) -> bool {
    let last = text.lines().next_back().unwrap_or_default();
    let is_cost = last.split_once(" tokens").is_some_and(|(count, rest)| {
        count.replace(',', "").parse::<u64>().is_ok() && (rest.is_empty() || rest.starts_with(" ·"))
    });
    let opening = text.trim_start_matches(['#', '>', '*', '\\', ' ']);
    opening.starts_with(SIGNS) && (last == MARK || is_cost)
}

/// One result, or a batch's rows as lines or as an array.
fn is_results(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Row {
        saved_to_history: Option<IgnoredAny>,
        passed: Option<IgnoredAny>,
        paid: Option<IgnoredAny>,
    }
    let rows: Result<Vec<Row>, _> = match text.starts_with('[') {
        true => serde_json::from_str(text),
        false => (serde_json::Deserializer::from_str(text).into_iter()).collect(),
    };
    let is_ours = |row: &Row| row.saved_to_history.or(row.passed).or(row.paid).is_some();
    rows.is_ok_and(|rows| rows.iter().all(is_ours))
}
