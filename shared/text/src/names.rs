//! The names in a sentence, as far as capitals show them.

use std::collections::HashSet;

use crate::words;

pub struct Name {
    pub folded: String,
    /// A sentence's first word has a capital whatever it is.
    pub is_first: bool,
}

pub fn of(text: &str) -> impl Iterator<Item = Name> {
    words::spans(text).filter_map(|at| {
        let (before, word) = (&text[..at.start], &text[at]);
        let is_name = word.starts_with(char::is_alphabetic)
            && word.contains(|c: char| c.is_uppercase() || c.is_numeric())
            && words::term(word).is_some();
        let before = before.trim_end_matches(|c: char| !c.is_alphanumeric() && !".!?:".contains(c));
        let is_plain = !word
            .chars()
            .skip(1)
            .any(|c| c.is_uppercase() || c.is_numeric());
        is_name.then(|| Name {
            folded: words::fold(word),
            is_first: is_plain && !before.ends_with(char::is_alphanumeric),
        })
    })
}

/// Every word of `text`, folded.
pub fn vocabulary(text: &str) -> HashSet<String> {
    words::spans(text)
        .map(|at| words::fold(&text[at]))
        .collect()
}
