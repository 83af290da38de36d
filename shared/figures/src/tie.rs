//! What the tie-out finds of a figure.

use std::ops::Range;

use crate::sources::Spot;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Stated,
    Derived,
    Differs,
    Untied,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tie {
    /// Bytes of the claim.
    pub words: Range<usize>,
    pub status: Status,
    pub working: Option<String>,
    /// For one that is untied, what came nearest.
    pub evidence: Vec<Spot>,
    /// For one that differs: its own words, or the word for its direction, or both.
    pub faults: Vec<Fault>,
    /// Where another supplied source gives another value.
    pub rivals: Vec<Spot>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub words: Range<usize>,
    pub correction: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TieOut {
    /// In the order of the claim.
    pub ties: Vec<Tie>,
    /// The claim says nothing but these figures, and each holds. No judge need be asked.
    pub is_proof: bool,
    /// Where it goes on to say more, such as a cause: the opening that is proved in that way.
    pub proved: Option<Range<usize>>,
}

impl Status {
    pub fn holds(self) -> bool {
        matches!(self, Self::Stated | Self::Derived)
    }
}

impl Tie {
    pub(crate) fn new(words: Range<usize>, status: Status) -> Self {
        Self {
            words,
            status,
            working: None,
            evidence: Vec::new(),
            faults: Vec::new(),
            rivals: Vec::new(),
        }
    }
}

impl Fault {
    pub(crate) fn for_word(text: &str, words: Range<usize>, other: &str) -> Self {
        let mut correction = other.to_owned();
        if text[words.clone()].starts_with(char::is_uppercase) {
            correction[..1].make_ascii_uppercase();
        }
        Self {
            words,
            correction: Some(correction),
        }
    }
}
