//! Decides which stops inside a block end a sentence.
//!
//! Unicode's own rules (UAX #29) say which marks are stops in each script. They break after every
//! abbreviation and inside `.[1]` and `。「`, so what surrounds a stop is judged here.

use unicode_segmentation::UnicodeSegmentation;

use super::abbreviations::{Abbreviation, is_ordinal, opens_sentences};
use super::lines::is_item_label;

/// How far to look on each side of a stop. Bounding it keeps the work linear.
const CONTEXT_BYTES: usize = 48;

/// The offsets in `block` at which a sentence ends.
pub(super) fn ends(block: &str) -> Vec<usize> {
    // Captions and chat are often typed without capitals, and then a small letter says nothing.
    let has_capitals = block.contains(char::is_uppercase);
    let mut ends = Vec::new();
    let mut start = block.len() - block.trim_start().len();
    let mut position = start;
    while let Some(offset) = block[position..].find(is_stop) {
        let stop = position + offset;
        let after_marks = block[stop..].trim_start_matches(is_stop);
        let marks = &block[stop..block.len() - after_marks.len()];
        let after = skip_footnotes(after_marks.trim_start_matches(is_closer));
        // French sets a space before its closing mark, and German closes with the English opener.
        let closed = (after.trim_start().strip_prefix('»'))
            .or(after.strip_prefix('“'))
            .filter(|rest| !rest.starts_with(char::is_alphanumeric));
        let after = closed.unwrap_or(after);
        position = block.len() - after.len();
        let next = after.trim_start();
        let is_spaced = next.len() < after.len();
        let is_end = if marks.ends_with(['.', '!', '?', '…', '．']) && is_spaced {
            let from = block.ceil_char_boundary(stop.saturating_sub(CONTEXT_BYTES));
            let next = &next[..next.floor_char_boundary(CONTEXT_BYTES)];
            closed.is_some() && next.starts_with(char::is_uppercase)
                || ends_before(&block[from.max(start)..stop], marks, next, has_capitals)
        } else {
            let is_quoted = after.len() < after_marks.len();
            ends_unspaced(marks, next) && !(is_quoted && next.starts_with(['と', 'っ']))
        };
        if is_end {
            ends.push(position);
            start = block.len() - next.len();
        }
    }
    ends
}

fn is_stop(character: char) -> bool {
    match character {
        '.' | '!' | '?' | '…' | '。' => true,
        '\0'..='\u{588}' | '\u{2000}'..='\u{2030}' | '、' | '，' => false,
        _ if character.is_alphanumeric() => false,
        _ => {
            let probe = String::from_iter([character, ' ', 'A']);
            probe.split_sentence_bounds().nth(1).is_some()
        }
    }
}

fn is_closer(character: char) -> bool {
    "\"')]}*_’”»›」』）】》⁰¹²³⁴⁵⁶⁷⁸⁹\u{200b}\u{200e}\u{200f}".contains(character)
}

/// Skips marks such as `[12]` and `[citation needed]`, which belong to the sentence before them.
fn skip_footnotes(mut text: &str) -> &str {
    while text.starts_with('[')
        && let Some(close) = text.bytes().take(24).position(|byte| byte == b']')
    {
        text = &text[close + 1..];
    }
    text
}

/// Scripts with stops of their own need no space after them. A Latin stop does, unless such a script follows.
fn ends_unspaced(marks: &str, next: &str) -> bool {
    match marks.chars().next_back() {
        Some('.' | '…') => false,
        Some('．') => !next.starts_with(char::is_numeric),
        Some('!' | '?') => next.starts_with(|c| matches!(c, '\u{3040}'..='\u{9fff}')),
        _ => true,
    }
}

fn ends_before(before: &str, marks: &str, next: &str, has_capitals: bool) -> bool {
    if next.starts_with(['.', ',', ';', ':', ')', '»']) {
        return false;
    }
    let opened = next.trim_start_matches(|c| "\"'([*_‘“«„¿¡".contains(c));
    let next_word = opened.split(|c: char| !c.is_alphanumeric() && c != '.');
    let next_word = next_word.into_iter().next().unwrap_or_default();
    // A sentence may begin with a name such as iPhone or mRNA.
    let is_small =
        next_word.starts_with(char::is_lowercase) && !next_word.contains(char::is_uppercase);
    if is_small && has_capitals {
        return false;
    }
    let word = before.rsplit(|c: char| c.is_whitespace() || "([\"“‘—–/-".contains(c));
    let word = word.into_iter().next().unwrap_or_default();
    if marks != "." {
        return !matches!((word, marks), ("Yahoo" | "Jeopardy", "!"));
    }
    let is_spaced_ellipsis = before.ends_with(". ");
    let earlier = before.rsplit(' ').nth(1).unwrap_or_default();
    // "z. B.", "d. h." and "p. ex." are often written with a space.
    let is_split = word.len() == 1
        && word.starts_with(char::is_lowercase)
        && next_word.len() == 2
        && next_word.ends_with('.');
    let is_example = matches!(
        (earlier, word),
        ("z.", "B") | ("d.", "h") | ("u.", "a") | ("p.", "ex")
    );
    if is_split
        || is_example
        || is_ordinal(earlier, word, next_word.trim_end_matches('.'))
        || is_item_label(before.trim_start_matches(['#', ' ']))
    {
        return false;
    }
    // An elided article is no part of the word, as in "l'art."
    let bare = ["l'", "l’", "dell'", "dell’", "all'", "all’"]
        .iter()
        .find_map(|a| word.strip_prefix(a));
    match Abbreviation::of(bare.unwrap_or(word)) {
        Some(Abbreviation::Leading) => false,
        Some(Abbreviation::MayEnd) => opens_sentences(next_word),
        Some(Abbreviation::BeforeNumber) => {
            let is_numeral = next_word.len() > 1 && is_item_label(next_word.trim_end_matches('.'));
            !is_numeral && !opened.starts_with(|c: char| c.is_numeric() || "§¶".contains(c))
        }
        None => !is_spaced_ellipsis || opens_sentences(next_word),
    }
}
