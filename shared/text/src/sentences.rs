//! Sentences: the unit that a model cites and that a user is shown as a quotation.

mod abbreviations;
mod lines;
mod stops;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

pub(crate) use self::lines::{blocks, is_line_end};
use crate::wording::single_spaced;

/// No sentence is longer than this many characters.
pub const MAX_CHARS: usize = 600;

/// Byte ranges into `text`: trimmed, in order, and covering every non-blank character.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    for block in blocks(text) {
        let mut start = block.start;
        for end in stops::ends(&text[block.clone()]) {
            push_bounded(text, start..block.start + end, &mut sentences);
            start = block.start + end;
        }
        push_bounded(text, start..block.end, &mut sentences);
    }
    sentences
}

/// A sentence as it is quoted: on one line, with single spaces and no invisible characters.
pub fn clean(sentence: &str) -> String {
    single_spaced(&visible(sentence))
}

/// `text` without the characters that a reader cannot see but a model can.
pub fn visible(text: &str) -> Cow<'_, str> {
    if text.contains(is_invisible) {
        Cow::Owned(text.replace(is_invisible, ""))
    } else {
        Cow::Borrowed(text)
    }
}

/// The joiners U+200C and U+200D are not listed, since they spell Persian words and emoji.
pub fn is_invisible(character: char) -> bool {
    match character {
        ' '..='~' | '\t'..='\r' | '\u{85}' => false,
        '\0'..='\u{9f}'
        | '\u{ad}'
        | '\u{61c}'
        | '\u{200b}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}'
        | '\u{feff}'
        | '\u{e0000}'..='\u{e007f}'
        | '\u{e0100}'..='\u{e01ef}' => true,
        _ => false,
    }
}

fn push_bounded(text: &str, range: Range<usize>, sentences: &mut Vec<Range<usize>>) {
    let end = range.start + text[range.clone()].trim_end().len();
    let mut rest = text[range.start..end].trim_start();
    while !rest.is_empty() {
        let start = end - rest.len();
        let (piece, after) = rest.split_at(first_piece(rest));
        sentences.push(start..start + piece.trim_end().len());
        rest = after.trim_start();
    }
}

/// The length of what fits in one sentence: up to a clause, else a word, else a whole character.
fn first_piece(run: &str) -> usize {
    if run.len() <= MAX_CHARS {
        return run.len();
    }
    let Some((limit, _)) = run.char_indices().nth(MAX_CHARS) else {
        return run.len();
    };
    // A cut in the first third would leave a scrap.
    let floor = run.ceil_char_boundary(limit / 3);
    let window = &run[floor..limit];
    let after = |marks: &[&str]| {
        let ends = marks
            .iter()
            .filter_map(|mark| Some(window.rfind(mark)? + mark.len()));
        ends.max()
    };
    let cut = after(&[". ", "; ", ": ", "；", "："])
        .or_else(|| after(&[", ", "，", "、", "، ", "—"]))
        .or_else(|| window.rfind(char::is_whitespace))
        .or_else(|| Some(window.grapheme_indices(true).next_back()?.0));
    floor + cut.unwrap_or(window.len())
}
