//! A text as words and the gaps between them, which is how figures are found.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::marks::Marks;
use crate::words;

pub(super) struct Scan<'a> {
    pub text: &'a str,
    pub marks: Marks,
    spans: Vec<Range<usize>>,
    lower: Vec<String>,
}

impl<'a> Scan<'a> {
    pub fn new(text: &'a str, marks: Marks) -> Self {
        let spans = Vec::from_iter(words::spans(text));
        let lower = |at: &Range<usize>| match &text[at.clone()] {
            word if word.contains(|c| ('０'..='９').contains(&c)) => word.nfkc().collect(),
            word => word.to_lowercase(),
        };
        Self {
            text,
            marks,
            lower: spans.iter().map(lower).collect(),
            spans,
        }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn span(&self, at: usize) -> Range<usize> {
        let end = self.text.len();
        self.spans.get(at).cloned().unwrap_or(end..end)
    }

    pub fn written(&self, at: usize) -> &'a str {
        &self.text[self.span(at)]
    }

    /// In lower case.
    pub fn word(&self, at: usize) -> &str {
        self.lower.get(at).map_or("", String::as_str)
    }

    pub fn before(&self, at: usize, back: usize) -> &str {
        at.checked_sub(back).map_or("", |at| self.word(at))
    }

    /// What stands between the word at `at` and the one before it.
    pub fn gap(&self, at: usize) -> &'a str {
        let start = at.checked_sub(1).map_or(0, |at| self.span(at).end);
        // Words in a script without spaces overlap.
        self.text.get(start..self.span(at).start).unwrap_or("")
    }

    /// The word at `at`, unless punctuation parts it from the one before.
    pub fn joined(&self, at: usize) -> &str {
        let gap = self.gap(at);
        match gap == "-" || gap.chars().all(char::is_whitespace) {
            true => self.word(at),
            false => "",
        }
    }
}
