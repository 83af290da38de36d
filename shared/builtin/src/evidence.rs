//! The sentences that a call's claims are weighed against, indexed by their words.

use std::collections::HashMap;

use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::sentence_id;
use tribunal_text::sentences;
use tribunal_text::words::{Word, content_words};

/// Words that open alike are taken for one, as "Australia" and "Australian" are.
const KINDRED_LETTERS: usize = 5;

const LONGEST_HEADING: usize = 6;

/// A citable sentence, or a part of a long row.
pub(crate) struct Unit<'a> {
    pub id: String,
    pub text: String,
    pub passage: &'a Passage,
    pub keys: Vec<String>,
    /// The nearest heading at or above it, or nothing.
    pub section: &'a str,
    pub is_heading: bool,
    /// Whether it comes straight after the unit before it.
    pub follows: bool,
}

/// In the order of the documents.
pub(crate) struct Evidence<'a> {
    pub passages: &'a [Passage],
    pub units: Vec<Unit<'a>>,
    postings: HashMap<String, Vec<usize>>,
}

impl<'a> Evidence<'a> {
    pub fn new(passages: &'a [Passage]) -> Self {
        let (mut units, mut section) = (Vec::new(), "");
        let usable: Vec<&Passage> = passages.iter().filter(|p| !p.origin.retracted).collect();
        for (at, &passage) in usable.iter().enumerate() {
            let mut follows = at > 0 && passage.follows(usable[at - 1]);
            if !follows {
                section = passage.setting.headings.last().map_or("", String::as_str);
            }
            for (position, sentence) in passage.sentences.iter().enumerate() {
                let is_heading = passage.setting.table.is_none() && is_heading(sentence);
                if is_heading {
                    section = sentence;
                }
                let stated = passage.stated(position);
                let parts = match stated.len() > 2 * sentences::MAX_CHARS {
                    true => sentences::split(&stated),
                    false => Vec::from_iter(Some(0..stated.len())),
                };
                units.extend(parts.into_iter().map(|part| Unit {
                    id: sentence_id(passage.number, position),
                    keys: keys(&stated[part.clone()]).map(|own| own.term).collect(),
                    text: stated[part].to_owned(),
                    passage,
                    section,
                    is_heading,
                    follows,
                }));
                follows = true;
            }
        }
        let mut postings = HashMap::<String, Vec<usize>>::new();
        for (at, unit) in units.iter().enumerate() {
            for key in &unit.keys {
                let holding = postings.entry(key.clone()).or_default();
                holding.extend(Some(at).filter(|at| holding.last() != Some(at)));
            }
        }
        Self {
            passages,
            units,
            postings,
        }
    }

    /// The units that have it, in order.
    pub fn holding(&self, key: &str) -> &[usize] {
        self.postings.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn holds(&self, chosen: &[usize], key: &str) -> bool {
        let holding = self.holding(key);
        chosen.iter().any(|at| holding.binary_search(at).is_ok())
    }

    pub fn before(&self, at: usize) -> Option<usize> {
        self.units[at].follows.then(|| at - 1)
    }

    pub fn after(&self, at: usize) -> Option<usize> {
        self.units.get(at + 1)?.follows.then_some(at + 1)
    }

    pub fn texts(&self, chosen: &[usize]) -> Vec<&str> {
        chosen.iter().map(|&at| &*self.units[at].text).collect()
    }

    pub fn ids(&self, chosen: &[usize]) -> Vec<String> {
        chosen.iter().map(|&at| self.units[at].id.clone()).collect()
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.units.iter().position(|own| own.id == id)
    }

    /// In the order of the documents.
    pub fn premise(&self, chosen: &[usize]) -> String {
        let mut ordered = chosen.to_vec();
        ordered.sort_unstable();
        let sentence = |text: &str| match text.ends_with(char::is_alphanumeric) {
            true => format!("{text}."),
            false => text.to_owned(),
        };
        Vec::from_iter(self.texts(&ordered).into_iter().map(sentence)).join(" ")
    }
}

/// One passage may hold several short sections, and plain text marks none.
fn is_heading(sentence: &str) -> bool {
    sentence.ends_with(char::is_alphanumeric)
        && sentence.split_whitespace().count() <= LONGEST_HEADING
}

/// The content words, each with the term under which the index holds it.
pub(crate) fn keys(text: &str) -> impl Iterator<Item = Word> {
    content_words(text).map(|mut word| {
        let root = word.term.get(..KINDRED_LETTERS);
        if root.is_some_and(|own| own.chars().all(char::is_alphabetic)) {
            word.term.truncate(KINDRED_LETTERS);
        }
        word
    })
}
