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

/// How much two texts share, each from 0 to 1.
pub(super) struct Overlap {
    /// Of the wording, what the other text holds.
    pub held: f64,
    /// Of the other text, what the wording holds. Below a half, this is only an upper bound.
    pub holding: f64,
}

impl Wording {
    pub(super) fn new(text: &str, hasher: &RandomState) -> Self {
        let words: Vec<_> = folded(text).collect();
        Self {
            shingles: shingles(words.iter(), hasher).collect(),
            pivots: numbers(text).chain(turning_words(words.iter())).collect(),
            words,
        }
    }

    /// Takes memory for this wording alone, however long `text` is.
    pub(super) fn overlap(&self, text: &str, hasher: &RandomState) -> Overlap {
        let (mut shared, mut others) = (HashSet::new(), HashSet::new());
        for shingle in shingles(folded(text), hasher) {
            if self.shingles.contains(&shingle) {
                shared.insert(shingle);
            } else if others.len() <= self.shingles.len() {
                others.insert(shingle);
            }
        }
        let share_of = |all: usize| shared.len() as f64 / all.max(1) as f64;
        Overlap {
            held: share_of(self.shingles.len()),
            holding: share_of(shared.len() + others.len()),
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
    fn share_in(&self, other: &Self) -> f64 {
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

/// Those of [`Wording::pivots`], one at a time.
pub(super) fn pivots(text: &str) -> impl Iterator<Item = String> {
    numbers(text).chain(turning_words(folded(text)))
}

fn folded(text: &str) -> impl Iterator<Item = String> {
    words::spans(text).map(|at| words::fold(&text[at]))
}

/// A text of fewer words than a shingle has is one.
fn shingles(
    words: impl Iterator<Item = impl AsRef<str>>,
    hasher: &RandomState,
) -> impl Iterator<Item = u64> {
    let mut hashes = words
        .map(|word| hasher.hash_one(word.as_ref()))
        .enumerate()
        .peekable();
    let mut window = [0; SHINGLE_WORDS];
    std::iter::from_fn(move || {
        loop {
            let (position, hash) = hashes.next()?;
            window.rotate_left(1);
            window[SHINGLE_WORDS - 1] = hash;
            if position + 1 >= SHINGLE_WORDS || hashes.peek().is_none() {
                // The words' hashes are keyed already, so mixing them is enough.
                return Some(
                    window
                        .iter()
                        .fold(0, |all: u64, word| all.rotate_left(21) ^ word),
                );
            }
        }
    })
}

/// Negations, opposites and numbers in words.
fn turning_words(words: impl Iterator<Item = impl AsRef<str>>) -> impl Iterator<Item = String> {
    let mut words = words.peekable();
    std::iter::from_fn(move || {
        loop {
            let own = words.next()?;
            let word = own.as_ref();
            if is_negation(word) {
                // With the next word, since it matters what is denied.
                return Some(format!("{word} {}", words.peek().map_or("", AsRef::as_ref)));
            } else if is_number_word(word) || has_opposite(word) {
                return Some(word.to_owned());
            }
        }
    })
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
