//! A file that is text, made ready for a parser, with the way back to its lines and characters.

use std::borrow::Cow;
use std::ops::Range;

use super::locator::Position;
use crate::sentences::is_invisible;

/// Keeps a comment or a backslash at the end of one file from reaching into the next.
const BETWEEN_FILES: &str = "\n\n";

pub struct SourceText<'a> {
    pub(super) given: Cow<'a, str>,
    text: Cow<'a, str>,
    /// Each byte of `text` from which it is out of step with `given`, and that byte there.
    shifts: Vec<(u32, u32)>,
    line_starts: Vec<u32>,
    /// The files that follow the first in `text`, each with its name and its first byte.
    pub(super) chapters: Vec<(String, usize)>,
}

impl<'a> SourceText<'a> {
    /// A no-break space, a colour code or another line end would hide markup from a parser.
    pub fn new(given: &'a str) -> Self {
        let (mut text, mut shifts, mut copied) = (String::new(), Vec::new(), 0);
        for (at, character) in given.char_indices() {
            if matches!(character, ' '..='~' | '\n' | '\t') || at < copied {
                continue;
            }
            let Some((length, plain)) = stand_in(character, &given[at..]) else {
                continue;
            };
            text.extend([&given[copied..at], plain]);
            copied = at + length;
            if length != plain.len() {
                shifts.push((text.len() as u32, copied as u32));
            }
        }
        let text = match copied {
            0 => Cow::Borrowed(given),
            _ => Cow::Owned(text + &given[copied..]),
        };
        let line_starts = text
            .match_indices('\n')
            .map(|(at, _)| at as u32 + 1)
            .collect();
        Self {
            given: Cow::Borrowed(given),
            text,
            shifts,
            line_starts,
            chapters: Vec::new(),
        }
    }

    /// Adds a file that this one takes in.
    pub fn add_chapter(&mut self, name: &str, given: &str) {
        let (own, end) = (SourceText::new(given), self.text.len() as u32);
        self.line_starts
            .extend((1..=BETWEEN_FILES.len() as u32).map(|at| end + at));
        self.text.to_mut().push_str(BETWEEN_FILES);
        self.given.to_mut().push_str(BETWEEN_FILES);
        let (start, given_start) = (self.text.len() as u32, self.given.len() as u32);
        self.chapters.push((name.to_owned(), start as usize));
        self.shifts.extend(
            own.shifts
                .iter()
                .map(|at| (start + at.0, given_start + at.1)),
        );
        self.line_starts
            .extend(own.line_starts.iter().map(|at| start + at));
        self.text.to_mut().push_str(&own.text);
        self.given.to_mut().push_str(given);
    }

    /// The bytes of the text that a chapter takes, or with `None` the file itself.
    pub fn bytes_of(&self, chapter: Option<usize>) -> Range<usize> {
        let start_of = |at: usize| self.chapters.get(at).map(|own| own.1);
        let next = start_of(chapter.map_or(0, |at| at + 1));
        let end = next.map_or(self.text.len(), |start| start - BETWEEN_FILES.len());
        chapter.map_or(0, |at| start_of(at).unwrap_or(end))..end
    }

    pub(super) fn chapter_at(&self, byte: usize) -> Option<usize> {
        self.chapters
            .partition_point(|own| own.1 <= byte)
            .checked_sub(1)
    }

    pub(super) fn position_at(&self, byte: usize) -> Position {
        let line = self.line_at(byte);
        match self.chapter_at(byte) {
            Some(at) => Position::Chapter(at as u32, line + 1 - self.line_at(self.chapters[at].1)),
            None => Position::Line(line),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_at(&self, byte: usize) -> u32 {
        self.line_starts
            .partition_point(|&start| start as usize <= byte) as u32
            + 1
    }

    /// The same stretch of what was given, without what was removed at its ends.
    pub(super) fn as_given(&self, bytes: Range<usize>) -> Range<usize> {
        let moved = |byte: usize, from: usize| {
            let earlier = self
                .shifts
                .partition_point(|shift| (shift.0 as usize) < from);
            let (own, given) = self.shifts[..earlier].last().copied().unwrap_or_default();
            self.given
                .floor_char_boundary(given as usize + byte - own as usize)
        };
        let start = moved(bytes.start, bytes.start + 1);
        start..moved(bytes.end, bytes.end).max(start)
    }
}

/// How many bytes of `rest`, which begins with `first`, give way to what.
fn stand_in(first: char, rest: &str) -> Option<(usize, &'static str)> {
    Some(match first {
        // A file that was converted to Windows line ends twice has two carriage returns.
        '\r' if rest.starts_with("\r\n") || rest.starts_with("\r\r\n") => (1, ""),
        '\r' => (1, "\n"),
        // Text copied from a terminal carries sequences such as `ESC [ 1 ; 31 m`.
        '\u{1b}' if rest[1..].starts_with('[') => {
            let command = rest[2..].trim_start_matches(|c| matches!(c, '0'..='?'));
            let after = command.strip_prefix(|c: char| c.is_ascii_alphabetic());
            (after.map_or(2, |after| rest.len() - after.len()), "")
        }
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => (first.len_utf8(), " "),
        _ if is_invisible(first) => (first.len_utf8(), ""),
        _ => return None,
    })
}
