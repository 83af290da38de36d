//! Keeps a text from being used as evidence for itself.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::duplicates::{Overlap, Wording, pivots};
use tribunal_text::sentences;
use tribunal_text::words::spaced;

/// The share of one text that must be found in the other.
const MOST: f64 = 0.8;
/// As much of each in the other makes two texts versions of one.
const VERSION: f64 = 0.6;
/// Independent writers can agree on a sentence or two, but not on this many.
const MANY_SENTENCES: usize = 3;
/// Nor on this many words that run over more than one sentence.
const EXCERPT_WORDS: usize = 25;

/// A text prepared for comparison, so that each candidate costs only its own length.
pub struct Original {
    hasher: RandomState,
    wording: Wording,
    pivots: HashSet<String>,
    sentences: usize,
    neighbours: HashSet<u64>,
    spaced: String,
}

impl Original {
    pub fn new(text: &str) -> Self {
        let text = sentences::visible(text);
        let hasher = RandomState::new();
        let wording = Wording::new(&text, &hasher);
        Self {
            neighbours: neighbours(&text, &hasher),
            hasher,
            pivots: wording.pivots.iter().cloned().collect(),
            wording,
            sentences: sentences::split(&text).len(),
            spaced: spaced(&text),
        }
    }

    /// Whether `candidate` holds all of this text, whatever its case and punctuation.
    pub fn is_held_by(&self, candidate: &str) -> bool {
        spaced(&sentences::visible(candidate)).contains(&self.spaced)
    }

    /// Whether nearly all of `candidate` is this text's own wording.
    pub fn holds_most_of(&self, candidate: &str) -> bool {
        self.overlap(candidate).holding >= MOST
    }

    /// Whether most of `candidate`'s sentences follow each other as they do here.
    pub fn keeps_order_in(&self, candidate: &str) -> bool {
        let pairs = neighbours(&sentences::visible(candidate), &self.hasher);
        2 * pairs.intersection(&self.neighbours).count() >= pairs.len()
    }

    /// Whether each is mostly the other, whatever figures were changed between them.
    pub fn is_version_of(&self, candidate: &str) -> bool {
        let is_near = |one: usize, other: usize| one <= 2 * other;
        let (own, other) = (self.spaced.len(), candidate.len());
        self.sentences >= MANY_SENTENCES && is_near(own, other) && is_near(other, own) && {
            let Overlap { held, holding } = self.overlap(candidate);
            held.min(holding) >= VERSION
        }
    }

    /// Whether `candidate` says nothing but what this text says, word for word, as an excerpt does.
    pub fn holds_all_of(&self, candidate: &str) -> bool {
        let candidate = sentences::visible(candidate);
        let pieces = candidate.split('…').flat_map(|piece| piece.split("..."));
        let mut said = pieces.flat_map(|piece| {
            let ranges = sentences::split(piece).into_iter();
            ranges.map(|at| spaced(&piece[at]))
        });
        said.all(|sentence| self.spaced.contains(&sentence))
    }

    /// Whether `candidate` is essentially a copy, a page that holds the whole of a many-sentence
    /// original, or a long excerpt of one. A page that merely contains a short original is not.
    pub fn is_copied_by(&self, candidate: &str) -> bool {
        let text = sentences::visible(candidate);
        let Overlap { held, holding } = self.overlap(&text);
        let (holds_original, adds_little) = (held >= MOST, holding >= MOST);
        // It takes many times the text's size, so it is made only of one that adds little.
        let wording = || Wording::new(&text, &self.hasher);
        if self.sentences < MANY_SENTENCES {
            // The same sentence with another number is a refutation.
            return holds_original
                && adds_little
                && sentences::split(&text).len() <= self.sentences
                && wording().agrees_with(&self.wording);
        }
        // A page that lacks one of the original's figures may be the source that it misquotes.
        let has_every_pivot = || {
            let found = pivots(&text).filter(|pivot| self.pivots.contains(pivot));
            found.collect::<HashSet<_>>().len() == self.pivots.len()
        };
        // Search services return excerpts, so the original's own page often arrives as one.
        holds_original && has_every_pivot()
            || adds_little
                && wording().word_count() >= EXCERPT_WORDS
                && sentences::split(&text).len() > 1
                && pivots(&text).all(|pivot| self.pivots.contains(&pivot))
    }

    fn overlap(&self, candidate: &str) -> Overlap {
        self.wording
            .overlap(&sentences::visible(candidate), &self.hasher)
    }
}

/// A hash of each sentence with the next.
fn neighbours(text: &str, hasher: &RandomState) -> HashSet<u64> {
    let all = Vec::from_iter(sentences::split(text).into_iter().map(|at| &text[at]));
    all.windows(2).map(|pair| hasher.hash_one(pair)).collect()
}
