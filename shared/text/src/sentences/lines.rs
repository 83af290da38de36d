//! Tells the line breaks that end a sentence from those that only wrap it.

use std::ops::Range;

use super::abbreviations::expects_more;

/// Nobody wraps text narrower than this, so shorter lines are headings or entries of a list.
const NARROWEST_WRAP: usize = 40;
/// Nobody wraps text wider than this, so a longer line is a whole paragraph.
const WIDEST_WRAP: usize = 160;
const LONGEST_MARKER: usize = 16;

/// The stretches of `text` that no sentence crosses: paragraphs, headings, list items and rows.
pub(crate) fn blocks(text: &str) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    let mut paragraph = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let length = rest.find(is_line_end).unwrap_or(rest.len());
        let line = rest[..length].trim();
        if line.is_empty() {
            push_blocks(&paragraph, &mut blocks);
            paragraph.clear();
        } else {
            paragraph.push(Line {
                text: line,
                range: start..start + length,
                width: line.chars().count(),
            });
        }
        start += match &rest[length..] {
            end if end.starts_with("\r\n") => length + 2,
            end => length + end.chars().next().map_or(0, char::len_utf8),
        };
    }
    push_blocks(&paragraph, &mut blocks);
    blocks
}

/// Whether `label` could number an item: `12`, `2.1`, `b` or `iv`.
pub(super) fn is_item_label(label: &str) -> bool {
    let is_number = |part: &str| {
        (1..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    match label.len() {
        1 => label.bytes().all(|byte| byte.is_ascii_alphanumeric()),
        2..=8 => label.split('.').all(is_number) || label.chars().all(|c| "ivxIVX".contains(c)),
        _ => false,
    }
}

struct Line<'a> {
    text: &'a str,
    range: Range<usize>,
    width: usize,
}

pub(crate) fn is_line_end(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn push_blocks(paragraph: &[Line], blocks: &mut Vec<Range<usize>>) {
    let (Some(first), Some(last)) = (paragraph.first(), paragraph.last()) else {
        return;
    };
    let widest = paragraph.iter().map(|line| line.width).max().unwrap_or(0);
    let wrap = widest.clamp(NARROWEST_WRAP, WIDEST_WRAP);
    let mut opening = first;
    for (line, next) in paragraph.iter().zip(&paragraph[1..]) {
        if ends_block(opening, line, next, wrap) {
            blocks.push(opening.range.start..line.range.end);
            opening = next;
        }
    }
    blocks.push(opening.range.start..last.range.end);
}

fn ends_block(opening: &Line, line: &Line, next: &Line, wrap: usize) -> bool {
    if stands_alone(line.text) || stands_alone(next.text) || is_bulleted(next.text) {
        return true;
    }
    // A wrapped line can begin with a number and a full stop too.
    let may_list = is_numbered(opening.text) || line.text.ends_with([':', ';']);
    if may_list && is_numbered(next.text) {
        return true;
    }
    let last_word = line.text.rsplit(' ').next().unwrap_or_default();
    let runs_on = next.text.starts_with(char::is_lowercase) && !is_numbered(next.text);
    if runs_on || last_word.ends_with([',', '-', '.', '，', '、']) || expects_more(last_word) {
        return false;
    }
    // The break was meant if the next word had ample room. Ample, since printed letters vary in width.
    let next_word = next.text.chars().take_while(|&c| c != ' ').count();
    line.width > WIDEST_WRAP || (line.width + 1 + next_word) * 5 <= wrap * 4
}

/// A heading, a table's row, a rule or a code fence.
fn stands_alone(line: &str) -> bool {
    let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let is_rule = line.len() >= 3 && line.bytes().all(|byte| b"-=_*~".contains(&byte));
    is_heading || is_rule || line.starts_with('|') || line.starts_with("```")
}

fn is_bulleted(line: &str) -> bool {
    let after_plain = line.strip_prefix(['-', '*', '+']);
    after_plain.is_some_and(|rest| rest.starts_with([' ', '\t']))
        || line.starts_with(['•', '◦', '▪', '‣', '●', '・'])
}

fn is_numbered(line: &str) -> bool {
    // A block's first line is asked once for each later line, so only its start may be read.
    let start = &line[..line.floor_char_boundary(LONGEST_MARKER)];
    let Some((marker, _)) = start.split_once([' ', '\t']) else {
        return false;
    };
    let label = marker.trim_start_matches('(').strip_suffix(['.', ')']);
    label.is_some_and(|label| label != "v" && is_item_label(label))
}
