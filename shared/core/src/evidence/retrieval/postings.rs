//! Where each term occurs, so that a query reads only its own terms.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use tribunal_text::words;

/// Terms are kept as digests, in one sorted list: a map of strings would take ten times the memory
/// for text whose words are all different.
#[derive(Default)]
pub(super) struct Postings {
    hasher: RandomState,
    /// Each is a word's position in its low bits, and its term's digest in the rest. Even 100 MB
    /// leave the digest 38 bits, and a collision only ranks one more passage.
    list: Vec<u64>,
    position_bits: u32,
    /// By term, for the words that come again in a large text.
    common: HashMap<u64, Steps>,
    /// The position of each place's first word.
    starts: Vec<usize>,
}

/// Rising positions, each as its distance from the last in groups of seven bits.
#[derive(Default)]
struct Steps {
    bytes: Vec<u8>,
    last: usize,
}

#[derive(Default)]
pub(super) struct PostingsBuilder<'a> {
    postings: Postings,
    /// Stemming is the slow part, and most words come again.
    stemmed: HashMap<&'a str, Option<u64>>,
    /// How many words were added, stop words included.
    pub words: usize,
}

/// Past this many, the words that are new are mostly ones that never come again.
const REMEMBERED_WORDS: usize = 100_000;
/// Among fewer words, a term's own list costs more than it saves.
const MANY_WORDS: usize = 500_000;

impl Postings {
    /// Each occurrence's place, and its position among all the words.
    pub fn of(&self, term: &str) -> impl Iterator<Item = (usize, usize)> {
        let term = self.hasher.hash_one(term);
        let digest = self.digest(term);
        let first = self.list.partition_point(|&posting| posting < digest);
        let own = self.list[first..].iter();
        let own = own.take_while(move |&&posting| self.digest(posting) == digest);
        let early = own.map(move |posting| (posting - digest) as usize);
        let later = self
            .common
            .get(&term)
            .into_iter()
            .flat_map(Steps::positions);
        early.chain(later).map(|position| {
            let place = self.starts.partition_point(|&start| start <= position) - 1;
            (place, position)
        })
    }

    fn digest(&self, bits: u64) -> u64 {
        bits >> self.position_bits << self.position_bits
    }

    /// Positions come in order. Each doubling takes one more bit from every digest.
    fn push(&mut self, term: u64, position: usize) {
        while position >> self.position_bits > 0 {
            let taken = 1 << self.position_bits;
            self.list.iter_mut().for_each(|posting| *posting &= !taken);
            self.position_bits += 1;
        }
        self.list.push(self.digest(term) | position as u64);
    }
}

impl Steps {
    fn push(&mut self, position: usize) {
        let mut step = position - std::mem::replace(&mut self.last, position);
        while step >= 0x80 {
            self.bytes.push(step as u8 | 0x80);
            step >>= 7;
        }
        self.bytes.push(step as u8);
    }

    fn positions(&self) -> impl Iterator<Item = usize> {
        let steps = self.bytes.split_inclusive(|&byte| byte < 0x80);
        steps.scan(0, |position, step| {
            *position += step
                .iter()
                .rfold(0, |all, byte| all << 7 | usize::from(byte & 0x7f));
            Some(*position)
        })
    }
}

impl<'a> PostingsBuilder<'a> {
    /// Adds up to `most` words of `text`, which stands at `place`. Places come in order.
    pub fn add(&mut self, place: usize, text: &'a str, most: usize) {
        let postings = &mut self.postings;
        postings.starts.resize(place + 1, self.words);
        for span in words::spans(text).take(most) {
            let word = &text[span];
            let known = self.stemmed.get(word).copied();
            let term = known.unwrap_or_else(|| {
                let term = words::term(word).map(|term| postings.hasher.hash_one(term));
                if self.stemmed.len() < REMEMBERED_WORDS {
                    self.stemmed.insert(word, term);
                }
                term
            });
            match term {
                Some(term) if known.is_some() && self.words > MANY_WORDS => {
                    postings.common.entry(term).or_default().push(self.words)
                }
                Some(term) => postings.push(term, self.words),
                None => {}
            }
            self.words += 1;
        }
    }

    pub fn finish(mut self) -> Postings {
        self.postings.list.sort_unstable();
        self.postings.list.shrink_to_fit();
        self.postings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_keeps_its_places_however_many_words_there_are() {
        let mut builder = PostingsBuilder::default();
        builder.add(0, "osprey", usize::MAX);
        builder.add(1, "", usize::MAX);
        (0..300_000).for_each(|_| builder.add(2, "the heron", usize::MAX));
        builder.add(4, "an osprey", usize::MAX);
        let (postings, term) = (builder.finish(), |word| words::term(word).unwrap());
        assert_eq!(
            Vec::from_iter(postings.of(&term("osprey"))),
            [(0, 0), (4, 600_002)]
        );
        let herons = (1..=300_000).map(|nth| (2, 2 * nth));
        assert!(postings.of(&term("heron")).eq(herons));
    }
}
