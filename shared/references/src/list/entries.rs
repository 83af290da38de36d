//! Cuts a list into its entries. All of its words end in one stretch or another.

use std::collections::HashMap;
use std::ops::Range;

use tribunal_text::document::{Document, Kind};

use super::numbering::{self, Label};
use super::{Entry, cuts};
use crate::tokens::{Span, Tokens};

const LINE: i32 = 2;
const BLOCK: i32 = 4;
/// Added where nearly every line, or every block, is an entry.
const HABIT: i32 = 2;
/// Under a number, a new line is more likely the same entry's.
const NUMBERED_LINE: i32 = 0;
const BULLETS: [char; 7] = ['-', '*', '•', '–', '|', ' ', '\n'];

/// `blocks` are the list's own. Its words begin at the byte `from`.
pub(super) fn cut(document: &Document, blocks: &[usize], from: usize) -> Vec<Entry> {
    let own = Vec::from_iter(blocks.iter().map(|&at| document.blocks()[at].bytes()));
    let Some(end) = own.last().map(|last| last.end).filter(|end| *end > from) else {
        return Vec::new();
    };
    // What stands between the blocks, such as a page's notes, is blanked so that offsets still hold.
    let mut text = String::new();
    for bytes in own.iter().filter(|bytes| bytes.end > from) {
        let start = bytes.start.max(from);
        text += &"\n".repeat(start - from - text.len());
        text += &document.text()[start..bytes.end];
    }
    let tokens = Tokens::new(&text[..end - from]);
    let (mut layout, mut starts) = (HashMap::new(), Vec::<Label>::new());
    let mut items = Vec::new();
    for (&block, bytes) in blocks.iter().zip(&own).filter(|own| own.1.end > from) {
        let first = bytes.start.max(from);
        let lines = document.line_starts(block).into_iter();
        for line in [first].into_iter().chain(lines.filter(|at| *at > first)) {
            let rest = &text[line - from..];
            let words = unbulleted(rest);
            let at = text.len() - words.len();
            let is_block = line == first;
            layout.insert(tokens.at_byte(at), if is_block { BLOCK } else { LINE });
            let is_bullet = rest.starts_with(['-', '*', '•']) && words.len() < rest.len();
            if is_bullet || is_block && document.blocks()[block].kind() == Kind::Item {
                let name = document.label_of(block).filter(|_| is_block);
                items.push(Label {
                    bytes: line - from..at,
                    name: name.map(|own| own.name).unwrap_or_default(),
                });
            }
        }
    }
    let place = |at: usize| layout.get(&at).copied().unwrap_or(0);
    starts.extend(numbering::labels(&tokens, &place));
    let is_numbered = !starts.is_empty();
    let is_labelled = |item: &Label| {
        let found = starts.binary_search_by_key(&item.bytes.end, |own| own.bytes.start);
        found.is_ok()
    };
    items.retain(|item| !is_labelled(item));
    // Among numbers, a dash that opens a line is the rest of a range of pages.
    items.retain(|item| !is_numbered || !item.name.is_empty() || item.bytes.is_empty());
    starts.extend(items);
    starts.sort_by_key(|own| own.bytes.start);
    let habit = [LINE, BLOCK].map(|unit| HABIT * i32::from(is_habit(&tokens, unit, &place)));
    let unnumbered = |at: usize| match place(at) {
        LINE => LINE + habit[0],
        BLOCK => BLOCK + habit[1],
        _ => 0,
    };
    let numbered = |at: usize| match place(at) {
        BLOCK => BLOCK,
        _ => NUMBERED_LINE,
    };

    let mut all = Vec::new();
    let mut add = |bytes: Range<usize>, label: Option<String>| {
        let span = tokens.at_byte(bytes.start)..tokens.at_byte(bytes.end);
        let layout: cuts::Layout<'_> = if label.as_ref().is_some_and(|own| !own.is_empty()) {
            &numbered
        } else {
            &unnumbered
        };
        let mut is_first = true;
        for part in parts(span.clone(), cuts::within(&tokens, span, layout)) {
            let goes_on = !is_first && place(part.start) < BLOCK;
            let words = tokens.written(part.clone());
            let start = tokens.bytes(part).start + words.len() - unbulleted(words).len();
            let words = unbulleted(words).trim_end_matches(['|', ' ', '\n', '*', '•']);
            if words.contains(char::is_alphanumeric) {
                all.push(Entry {
                    label: label.clone().filter(|_| is_first || goes_on),
                    ..Entry::at(from + start..from + start + words.len())
                });
            }
            is_first = false;
        }
    };
    add(
        0..starts.first().map_or(text.len(), |own| own.bytes.start),
        None,
    );
    for (at, start) in starts.iter().enumerate() {
        let end = starts
            .get(at + 1)
            .map_or(text.len(), |next| next.bytes.start);
        let bytes = start.bytes.end.min(end)..end;
        let letters = numbering::letters(&tokens, bytes.clone());
        let letters = if letters.len() > 1 { &letters[..] } else { &[] };
        let begins = [bytes.start]
            .into_iter()
            .chain(letters.iter().map(|own| own.bytes.end));
        let ends = letters.iter().map(|own| own.bytes.start).chain([end]);
        for (begin, end) in begins.zip(ends) {
            add(begin..end, Some(start.name.clone()));
        }
    }
    all
}

pub(crate) fn parts(span: Span, cuts: Vec<usize>) -> impl Iterator<Item = Span> {
    let ends = Vec::from_iter(cuts.iter().copied().chain([span.end]));
    let starts = [span.start].into_iter().chain(cuts);
    starts.zip(ends).map(|(start, end)| start..end)
}

/// A run of dashes is no bullet.
fn unbulleted(text: &str) -> &str {
    let rest = text.trim_start_matches(BULLETS);
    let lead = &text[..text.len() - rest.len()];
    match lead.ends_with(['-', '–']) || lead.contains("---") {
        true => text.trim_start(),
        false => rest,
    }
}

/// Whether most of the lines, or of the blocks, have a date.
fn is_habit(tokens: &Tokens<'_>, unit: i32, place: &dyn Fn(usize) -> i32) -> bool {
    let starts = tokens.all().skip(1).filter(|&at| place(at) >= unit);
    let (mut dated, mut all) = (0, 0);
    for part in parts(tokens.all(), starts.collect()) {
        (dated, all) = (
            dated + usize::from(tokens.find(part, "YU").is_some()),
            all + 1,
        );
    }
    5 * dated >= 4 * all
}
