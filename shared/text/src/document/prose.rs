//! The words of one block or cell as a reader gathers them: in one spelling, whichever program
//! saved them, and with where each came from.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::label::Label;
use super::layout::{Citation, Cites};
use super::locator::Position;
use crate::sentences;

#[derive(Debug, Clone, Default)]
pub struct Prose {
    pub(super) text: String,
    /// What to write before the next word. Holding it back leaves no space at either end.
    gap: Gap,
    pub(super) spots: Vec<Spot>,
    pub(super) marks: Vec<(u32, Position)>,
    pub(super) citations: Vec<Citation>,
    pub(super) label: Option<Label>,
}

/// A stretch of text, and the bytes of the source that it was read from.
#[derive(Debug, Clone)]
pub(super) struct Spot {
    pub text: Range<usize>,
    pub source: Range<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Space,
    /// With the next line's indentation, which can carry meaning.
    Line(usize),
}

impl Prose {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_at_line_start(&self) -> bool {
        matches!(self.gap, Gap::Line(_))
    }

    /// Any run of blanks is one space.
    pub fn push(&mut self, text: &str) {
        for (position, word) in spelt(text).split(char::is_whitespace).enumerate() {
            if position > 0 {
                self.space();
            }
            self.word(word);
        }
    }

    /// As [`Prose::push`], for what `source[at]` says once its markup is undone.
    pub fn push_from(&mut self, text: &str, source: &str, at: Range<usize>) {
        let raw = source.get(at.clone()).unwrap_or_default();
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~');
        if raw == text && text.as_bytes().iter().all(is_plain) && !text.contains("  ") {
            let words = text.trim_start();
            let start = at.end - words.len();
            return self.spot(text, start..start + words.trim_end().len());
        }
        // Entities and escapes change a word's length, but hardly ever the number of words.
        let mut raws = pieces(raw).filter(|piece| !piece.trim_ascii().is_empty());
        for piece in pieces(text) {
            if piece.trim_ascii().is_empty() {
                self.space();
                continue;
            }
            let own = raws.next().map_or(at.end..at.end, |own| {
                let start = at.start + (own.as_ptr().addr() - raw.as_ptr().addr());
                start..start + own.trim_ascii_end().len()
            });
            self.spot(piece, own);
        }
    }

    /// As [`Prose::push`], for a text whose bytes are counted from `address` on.
    pub fn push_at(&mut self, text: &str, mut address: usize) {
        for piece in text.split_inclusive(char::is_whitespace) {
            self.spot(piece, address..address + piece.trim_end().len());
            address += piece.len();
        }
    }

    /// Keeps the lines of `source[at]`, and their indentation.
    pub fn push_lines(&mut self, text: &str, source: &str, at: Range<usize>) {
        let is_verbatim = source.get(at.clone()) == Some(text);
        let mut start = at.start;
        for line in text.split_inclusive(sentences::is_line_end) {
            let words = line.trim_end_matches(sentences::is_line_end);
            if self.is_at_line_start() && !words.trim().is_empty() {
                self.gap = Gap::Line(words.chars().take_while(|c| c.is_whitespace()).count());
            }
            let own = if is_verbatim {
                start..start + words.len()
            } else {
                at.clone()
            };
            self.push_from(words, source, own);
            if words.len() < line.len() {
                self.break_line();
            }
            start += line.len();
        }
    }

    pub fn space(&mut self) {
        self.gap = self.gap.max(Gap::Space);
    }

    pub fn break_line(&mut self) {
        self.gap = Gap::Line(0);
    }

    /// Ties all of its words to these bytes of the source.
    pub fn traced(mut self, source: Range<usize>) -> Self {
        let text = 0..self.text.len();
        self.spots = Vec::from_iter((!text.is_empty()).then_some(Spot { text, source }));
        self
    }

    /// What follows stands there.
    pub fn mark(&mut self, position: Position) {
        self.marks.push((self.text.len() as u32, position));
    }

    pub fn cite(&mut self, cites: Cites) {
        let at = self.text.len() as u32;
        self.citations.push(Citation { at, cites });
    }

    /// Says what the block is cited by.
    pub fn label(&mut self, label: Label) {
        self.label = Some(label);
    }

    pub fn take_label(&mut self) -> Option<Label> {
        self.label.take()
    }

    /// Whether a digit that came next would run into one that is here.
    pub fn ends_in_digit(&self) -> bool {
        self.gap == Gap::None && self.text.ends_with(|c: char| c.is_ascii_digit())
    }

    /// Replaces the text from this byte on. `change` gets what comes before it, too.
    pub fn rewrite(&mut self, from: usize, change: impl FnOnce(&str, &str) -> String) {
        let Some(tail) = self
            .text
            .get(from..)
            .map(str::trim_start)
            .filter(|t| !t.is_empty())
        else {
            return;
        };
        let from = self.text.len() - tail.len();
        let changed = change(&self.text[..from], tail);
        // A line break that became a blank has moved no word.
        let has_moved = changed != tail.replace('\n', " ");
        self.text.replace_range(from.., &changed);
        let end = self.text.len();
        let kept = self
            .spots
            .partition_point(|spot| spot.text.start < from || !has_moved);
        let replaced: Vec<Spot> = self.spots.drain(kept..).collect();
        if let Some((first, last)) = replaced.first().zip(replaced.last()) {
            let (text, source) = (from..end, first.source.start..last.source.end);
            self.spots.push(Spot { text, source });
        }
        let later = self.citations.iter_mut().rev();
        later
            .take_while(|c| c.at as usize > from)
            .for_each(|c| c.at = end as u32);
    }

    /// Adds `other` where a word would go next.
    pub fn append(&mut self, other: Self) {
        self.word(&other.text);
        let shift = self.text.len() - other.text.len();
        self.spots.extend(other.spots.into_iter().map(|spot| Spot {
            text: spot.text.start + shift..spot.text.end + shift,
            ..spot
        }));
        let marks = other.marks.into_iter();
        self.marks
            .extend(marks.map(|(at, position)| (at + shift as u32, position)));
        self.citations
            .extend(other.citations.into_iter().map(|citation| Citation {
                at: citation.at + shift as u32,
                ..citation
            }));
    }

    fn spot(&mut self, text: &str, source: Range<usize>) {
        let before = self.text.len();
        self.push(text);
        let start = self.text.len() - self.text[before..].trim_start().len();
        if start < self.text.len() {
            let text = start..self.text.len();
            self.spots.push(Spot { text, source });
        }
    }

    fn word(&mut self, word: &str) {
        if word.is_empty() {
            return;
        }
        match std::mem::take(&mut self.gap) {
            _ if self.text.is_empty() => {}
            Gap::None => {}
            Gap::Space => self.text.push(' '),
            Gap::Line(indent) => self.text += &format!("\n{:1$}", "", indent.min(64)),
        }
        self.text += word;
    }
}

impl From<&str> for Prose {
    fn from(text: &str) -> Self {
        let mut prose = Self::default();
        prose.push(text);
        prose
    }
}

/// Words, each with the blank after it. Scripts without spaces are cut after their stops.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|c: char| c.is_ascii_whitespace() || matches!(c, '。' | '！' | '？'))
}

/// Composed accents, no ligatures, and nothing that a reader cannot see.
fn spelt(text: &str) -> Cow<'_, str> {
    if text
        .bytes()
        .all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t' | b'\r'))
    {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    for character in sentences::visible(text).nfc() {
        match character {
            // Latin ligatures, and the shapes that Hebrew and Arabic letters take in print.
            '\u{fb00}'..='\u{fdef}' | '\u{fe70}'..='\u{fefc}' => {
                plain.extend(std::iter::once(character).nfkc());
            }
            _ => plain.push(character),
        }
    }
    Cow::Owned(plain)
}
