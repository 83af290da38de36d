//! What a figure is said to be.

use std::ops::Range;

use tribunal_text::figures::{Period, Quantity};

use crate::lexicon::{Class, Cue, Way};
use crate::term::Term;

/// A set of them is the bits of a number.
pub(crate) const MOST_WORDS: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Word {
    pub term: Term,
    pub class: Class,
    /// It comes from another clause, or from around the sentence.
    pub is_borrowed: bool,
    pub is_capital: bool,
    pub is_extreme: bool,
    /// The glue before it sets it against the words before, as "of", "than" and "over" do.
    pub pivot: Option<Pivot>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pivot {
    /// What follows is what the rest is measured against.
    Base,
    /// It may be either way round.
    Loose,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Level,
    /// The levels before and after a change.
    From,
    To,
    Change,
    /// Between two things.
    Difference,
}

/// What a figure is said to be.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Subject {
    pub words: Vec<Word>,
    pub role: Role,
    pub periods: Vec<Period>,
    /// Whether the periods between the first and the last are meant too.
    pub is_range: bool,
    /// What a change is counted from.
    pub base: Option<Period>,
    /// It is for the period before `periods`, as "a year earlier" is.
    pub is_earlier: bool,
    /// How many times a year it falls due, as in "$15 a month".
    pub rate: Option<u32>,
    /// How many years a change is over, as in "over the past two years" and "year on year".
    pub years: Option<u32>,
    /// The words of the heading that it stands under.
    pub heading: Vec<Term>,
    /// The year that the text around it is about.
    pub likely: Option<Period>,
    /// The words are a question's, and the figure is its whole answer.
    pub is_answer: bool,
    /// The figure is a cell of a row that is spelt out, as in `Region: South; Staff: 31`.
    pub is_cell: bool,
    /// With the bytes of its word, where that is in the claim.
    pub way: Option<(Way, Option<Range<usize>>)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mention {
    pub quantity: Quantity,
    pub subject: Subject,
    /// Mentions that speak of one thing, as a change and its two levels do, share it.
    pub chain: usize,
}

/// "A month" against "a year". A figure that names no rate goes with any.
pub(crate) fn rates_differ(one: Option<u32>, other: Option<u32>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

impl Word {
    pub fn is_content(&self) -> bool {
        self.class == Class::Content && !self.is_borrowed
    }
}

impl Role {
    pub fn is_level(self) -> bool {
        matches!(self, Self::Level | Self::From | Self::To)
    }
}

impl Subject {
    pub fn has(&self, cue: Cue) -> bool {
        (self.words.iter()).any(|word| word.class == Class::Cue(cue) && !word.is_borrowed)
    }

    pub fn says(&self, word: &str) -> bool {
        let term = Term::of(word);
        self.words
            .iter()
            .any(|own| own.term == term && !own.is_borrowed)
    }

    pub fn content(&self) -> impl Iterator<Item = Term> + Clone {
        self.words
            .iter()
            .filter(|word| word.is_content())
            .map(|word| word.term)
    }

    pub fn is_outgoing(&self) -> bool {
        self.words.iter().any(|own| own.term.is_outgoing())
    }

    /// It says that it is not of the part that its heading names.
    pub fn is_of_the_whole(&self) -> bool {
        ["group", "company", "overall", "consolidated"]
            .iter()
            .any(|own| self.says(own))
    }

    /// The years that a change is said to be over.
    pub fn span(&self) -> Option<u32> {
        let years = self
            .periods
            .iter()
            .chain(&self.base)
            .filter_map(|own| own.year);
        let between = years
            .clone()
            .max()
            .zip(years.min())
            .map(|(last, first)| last - first);
        self.years.or(between).filter(|_| self.role == Role::Change)
    }

    /// Its only period, unless that is one that it is counted back from.
    pub fn period(&self) -> Option<Period> {
        match self.periods[..] {
            [own] if self.is_earlier => own.year.map(|year| Period {
                year: Some(year.saturating_sub(1)),
                day: None,
                ..own
            }),
            [own] => Some(own),
            _ => None,
        }
    }

    /// Takes `terms` as words that may tell two rows apart.
    pub fn borrow(&mut self, terms: impl Iterator<Item = Term>) {
        for term in terms {
            if self.words.len() < MOST_WORDS && self.words.iter().all(|own| own.term != term) {
                self.words.push(Word {
                    term,
                    class: Class::Content,
                    is_borrowed: true,
                    is_capital: false,
                    is_extreme: false,
                    pivot: None,
                });
            }
        }
    }
}
