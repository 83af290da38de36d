//! Finds where a statement has some words in the very place of a source's others.

use tribunal_text::words::{Word, content_words, spaced};

const LONGEST: usize = 4;
const COPIED: f64 = 0.7;

#[derive(Debug, PartialEq)]
pub(crate) struct Swap<'a> {
    pub words: &'a str,
    pub other: &'a str,
    /// Whether the words on both sides agree, and not only on one.
    pub is_framed: bool,
}

/// One for each stretch of `own` that `source` lacks, and has a counterpart of.
pub(crate) fn of<'a>(own: &'a str, source: &'a str) -> Vec<Swap<'a>> {
    let (ours, theirs) = (
        Vec::from_iter(content_words(own)),
        Vec::from_iter(content_words(source)),
    );
    let others = stretches(source, &theirs, &ours);
    let swap = |stretch: Stretch<'a, '_>| {
        let agreeing = |other: &Stretch| {
            (stretch.sides.iter().zip(other.sides))
                .filter(|(one, two)| **one == *two)
                .count()
        };
        let alike = others.iter().filter(|other| stretch.is_shaped_like(other));
        let other = alike.rev().max_by_key(|other| agreeing(other))?;
        (agreeing(other) > 0).then_some(Swap {
            words: stretch.words,
            other: other.words,
            is_framed: agreeing(other) == 2,
        })
    };
    stretches(own, &ours, &theirs)
        .into_iter()
        .filter_map(swap)
        .collect()
}

/// Whether `own` is mostly in the words of `source`, and does more than leave some out.
pub(crate) fn is_altered_copy(own: &str, source: &str) -> bool {
    let mut rest = content_words(source);
    copied_share(own, source) >= COPIED
        && !content_words(own).all(|word| rest.any(|own| own.term == word.term))
}

/// The share of the words of `own` that have one of their neighbours in `source` too.
fn copied_share(own: &str, source: &str) -> f64 {
    let (own, source) = (spaced(own), spaced(source));
    let words = Vec::from_iter(own.split_whitespace());
    let is_pair = |at: usize| {
        words
            .get(at..at + 2)
            .is_some_and(|pair| source.contains(&format!(" {} ", pair.join(" "))))
    };
    let copied = (0..words.len()).filter(|&at| is_pair(at) || at > 0 && is_pair(at - 1));
    copied.count() as f64 / words.len().max(1) as f64
}

struct Stretch<'a, 'b> {
    words: &'a str,
    /// The terms before it and after it.
    sides: [Option<&'b str>; 2],
}

/// The short runs of `words` that `others` lack.
fn stretches<'a, 'b>(text: &'a str, words: &'b [Word], others: &[Word]) -> Vec<Stretch<'a, 'b>> {
    let (mut all, mut start) = (Vec::new(), 0_usize);
    for run in words.split(|word| others.iter().any(|own| own.term == word.term)) {
        let term = |at: Option<usize>| Some(&*words.get(at?)?.term);
        if let Some((first, last)) = run.first().zip(run.last()).filter(|_| run.len() <= LONGEST) {
            all.push(Stretch {
                words: &text[first.bytes.start..last.bytes.end],
                sides: [term(start.checked_sub(1)), term(Some(start + run.len()))],
            });
        }
        start += run.len() + 1;
    }
    all
}

impl Stretch<'_, '_> {
    /// Almost any words of the source would make a statement that it entails.
    fn is_shaped_like(&self, other: &Self) -> bool {
        let shape = |words: &str| {
            let first = words.chars().next().unwrap_or(' ');
            (
                (first.is_uppercase(), first.is_numeric()),
                words.split(' ').count(),
            )
        };
        let (own, other) = (shape(self.words), shape(other.words));
        own.0 == other.0 && own.1.abs_diff(other.1) <= 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_in_the_same_place_are_found() {
        let source = "In May, Ada Lind laid a new oak deck in Millbrook.";
        let found = |own| Vec::from_iter(of(own, source).iter().map(|own| (own.words, own.other)));
        assert_eq!(found("Lind laid a new steel deck."), [("steel", "oak")]);
        assert_eq!(found("Lind laid a deck in Oslo."), [("Oslo", "Millbrook")]);
        assert_eq!(found("Herons nest there."), []);
    }
}
