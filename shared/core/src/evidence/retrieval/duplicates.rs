//! Passages that say the same thing in nearly the same words.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use tribunal_text::words;
use tribunal_text::words::lexicon::{has_opposite, is_negation, is_number_word};

const SHINGLE_WORDS: usize = 3;
/// The share of a passage's shingles that another must hold to make it redundant.
const REDUNDANT: f64 = 0.8;

/// The wording of a text. Two can be compared only if they were made with one hasher.
pub(super) struct Wording {
    words: Vec<String>,
    shingles: HashSet<u64>,
    /// The numbers, negations and opposites, in order.
    pub(super) pivots: Vec<String>,
}

impl Wording {
    pub(super) fn new(text: &str, hasher: &RandomState) -> Self {
        let words: Vec<_> = words::spans(text)
            .map(|at| words::fold(&text[at]))
            .collect();
        let hashes: Vec<_> = words.iter().map(|word| hasher.hash_one(word)).collect();
        let shingles = hashes.windows(hashes.len().clamp(1, SHINGLE_WORDS));
        // The words' hashes are keyed already, so mixing them is enough.
        let combine = |shingle: &[u64]| {
            shingle
                .iter()
                .fold(0, |all: u64, word| all.rotate_left(21) ^ word)
        };
        let mut pivots: Vec<_> = numbers(text).collect();
        for (position, word) in words.iter().enumerate() {
            if is_negation(word) {
                // With the next word, since it matters what is denied.
                let next = words.get(position + 1).map_or("", String::as_str);
                pivots.push(format!("{word} {next}"));
            } else if is_number_word(word) || has_opposite(word) {
                pivots.push(word.clone());
            }
        }
        Self {
            shingles: shingles.map(combine).collect(),
            words,
            pivots,
        }
    }

    pub(super) fn word_count(&self) -> usize {
        self.words.len()
    }

    /// Whether this adds nothing to `other`.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        self.pivots == other.pivots && self.share_in(other) >= REDUNDANT && self.agrees_with(other)
    }

    /// False when the two differ in a number or a negation, for then they may be the conflict.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self.pivots == other.pivots && !self.differs_by_prefix(other)
    }

    /// How much of this text is also in `other`, from 0 to 1.
    pub(super) fn share_in(&self, other: &Self) -> f64 {
        let shared = self.shingles.intersection(&other.shingles).count();
        shared as f64 / self.shingles.len().max(1) as f64
    }

    /// Whether one has "unsafe" where the other has "safe".
    fn differs_by_prefix(&self, other: &Self) -> bool {
        let prefixes = ["un", "in", "im", "il", "ir", "non", "dis", "anti"];
        // Near-duplicates mostly begin alike, and what they share cannot tell them apart.
        let pairs = self.words.iter().zip(&other.words);
        let shared = pairs.take_while(|(one, other)| one == other).count();
        let mut surplus = HashMap::<&str, isize>::new();
        for (words, step) in [(&self.words, 1), (&other.words, -1)] {
            for word in &words[shared..] {
                *surplus.entry(word).or_default() += step;
            }
        }
        surplus.iter().any(|(word, count)| {
            let bases = prefixes
                .iter()
                .filter_map(|prefix| word.strip_prefix(prefix));
            bases
                .filter_map(|base| surplus.get(base))
                .any(|base| base * count < 0)
        })
    }
}

/// Each number as written, with its sign, currency or attached unit.
fn numbers(text: &str) -> impl Iterator<Item = String> {
    let tokens = text
        .split_whitespace()
        .filter(|token| token.contains(char::is_numeric));
    tokens.map(|token| {
        let token = token.trim_end_matches(|c| ".,;:!?)]\"'”’".contains(c));
        token
            .trim_start_matches(|c| "([\"'“‘".contains(c))
            .to_lowercase()
    })
}
