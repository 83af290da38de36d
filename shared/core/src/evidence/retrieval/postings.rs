//! Where each term occurs, so that a query reads only its own terms.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use tribunal_text::words;

/// Terms are kept as digests, in one sorted list: a map of strings would take ten times the memory
/// for text whose words are all different.
pub(super) struct Postings {
    hasher: RandomState,
    list: Vec<Posting>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Posting {
    term: u64,
    place: u32,
    position: u32,
}

#[derive(Default)]
pub(super) struct PostingsBuilder<'a> {
    hasher: RandomState,
    list: Vec<Posting>,
    /// Stemming is the slow part, and most words come again.
    stemmed: HashMap<&'a str, Option<u64>>,
    /// How many words were added, stop words included.
    pub words: usize,
}

/// Past this many, the words that are new are mostly ones that never come again.
const REMEMBERED_WORDS: usize = 100_000;

impl Postings {
    /// Each occurrence's place, and its position among all the words.
    pub fn of(&self, term: &str) -> impl Iterator<Item = (usize, usize)> {
        let term = self.hasher.hash_one(term);
        let first = self.list.partition_point(|posting| posting.term < term);
        let own = self.list[first..]
            .iter()
            .take_while(move |p| p.term == term);
        own.map(|posting| (posting.place as usize, posting.position as usize))
    }
}

impl<'a> PostingsBuilder<'a> {
    /// Adds up to `most` words of `text`, which stands at `place`.
    pub fn add(&mut self, place: usize, text: &'a str, most: usize) {
        for span in words::spans(text).take(most) {
            let word = &text[span];
            let term = self.stemmed.get(word).copied().unwrap_or_else(|| {
                let term = words::term(word).map(|term| self.hasher.hash_one(term));
                if self.stemmed.len() < REMEMBERED_WORDS {
                    self.stemmed.insert(word, term);
                }
                term
            });
            let (place, position) = (place as u32, self.words as u32);
            self.list.extend(term.map(|term| Posting {
                term,
                place,
                position,
            }));
            self.words += 1;
        }
    }

    pub fn finish(mut self) -> Postings {
        self.list.sort_unstable();
        self.list.shrink_to_fit();
        Postings {
            hasher: self.hasher,
            list: self.list,
        }
    }
}
