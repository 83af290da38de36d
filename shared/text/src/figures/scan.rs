//! A text as words and the gaps between them, which is how figures are found.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::amount::Hedge;
use super::numeral::{self, Marks};
use super::placing::{MONTHS, WEEKDAYS};
use super::quantity;
use crate::wording::among;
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

    /// Most words cannot, and are passed over at the cost of one look-up.
    pub fn can_begin_a_figure(&self, at: usize) -> bool {
        static OPENERS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
            let lists = numeral::WORDS
                .into_iter()
                .chain(quantity::WORDS.map(|own| own.0))
                .chain([WEEKDAYS]);
            let months = MONTHS
                .split(' ')
                .flat_map(|own| [own, &own[..3], &own[..own.len().min(4)]]);
            lists.flat_map(|own| own.split(' ')).chain(months).collect()
        });
        let word = self.word(at);
        word.contains(char::is_numeric)
            || OPENERS.contains(word)
            || word.starts_with("of")
            || word.starts_with("ended")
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

    /// What the words before `at` make of a figure there.
    pub fn hedge(&self, at: usize) -> Hedge {
        let gap = self.gap(at);
        let signs = [
            ("~≈", Hedge::About),
            ("≥", Hedge::AtLeast),
            ("≤", Hedge::AtMost),
            (">", Hedge::Over),
            ("<", Hedge::Under),
        ];
        if let Some((_, hedge)) = signs.iter().find(|own| gap.contains(|c| own.0.contains(c))) {
            return *hedge;
        }
        if gap.contains([',', ';', ':', '|']) {
            return Hedge::None;
        }
        let is_more = |word| among("more greater higher longer older larger better", word);
        let is_less = |word| among("less fewer lower shorter younger smaller", word);
        let is_denied = among("no not", self.before(at, 3));
        match (self.before(at, 2), self.before(at, 1)) {
            (word, "than") if is_more(word) && is_denied => Hedge::AtMost,
            (word, "than") if is_less(word) && is_denied => Hedge::AtLeast,
            (word, "than") if is_more(word) => Hedge::Over,
            (word, "than") if is_less(word) => Hedge::Under,
            ("just" | "slightly" | "little", "over" | "above") => Hedge::JustOver,
            ("just" | "slightly" | "little", "under" | "below") | (_, "nearly" | "almost") => {
                Hedge::Nearly
            }
            ("at", "least") | ("minimum", "of") => Hedge::AtLeast,
            ("at", "most") | ("maximum", "of") | (_, "within") => Hedge::AtMost,
            // "Rose 5%, up to 40" sets no limit.
            ("up", "to") if !among("went was were is are", self.before(at, 3)) => Hedge::AtMost,
            ("excess" | "upwards", "of") => Hedge::Over,
            (_, word) if among("over above exceeding exceeded exceeds exceed topped", word) => {
                Hedge::Over
            }
            (_, "under" | "below") => Hedge::Under,
            ("close", "to") => Hedge::About,
            (_, word)
                if among(
                    "about around roughly approximately approx some estimated circa",
                    word,
                ) =>
            {
                Hedge::About
            }
            _ => Hedge::None,
        }
    }
}
