//! What a sentence says each of its figures is: of what, for when, and worked out how.

mod clauses;
mod question;
mod role;
mod tokens;

use std::ops::Range;

use tribunal_text::figures::{Period, Quantity};

pub(crate) use self::clauses::{Sentence, read};
pub(crate) use self::question::asked;
pub(crate) use self::tokens::{Kind, Token, tokens};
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

    /// Takes the words of `text` as ones that may tell two rows apart.
    pub fn borrow(&mut self, terms: impl Iterator<Item = Term>) {
        for term in terms {
            if self.words.len() < MOST_WORDS && self.words.iter().all(|own| own.term != term) {
                self.words.push(Word {
                    term,
                    class: Class::Content,
                    is_borrowed: true,
                    is_capital: false,
                    pivot: None,
                });
            }
        }
    }
}

/// The words among `tokens` that name something.
pub(crate) fn words_of(text: &str, tokens: &[Token]) -> Vec<Word> {
    let mut all = Vec::new();
    let mut pivot = None;
    for (at, token) in tokens.iter().enumerate() {
        let follows = |list| at > 0 && tokens[at - 1].is(list);
        let is_measure = at > 2
            && tokens[at - 1].class() == Class::Cue(Cue::Share)
            && tokens[at - 3..at - 1].iter().any(|own| own.is("as"));
        let is_hedge = |own: &Token| matches!(own.kind, Kind::Quantity(_));
        match &token.kind {
            _ if token.is("than over to against versus vs per")
                || token.is("with") && follows("compared") =>
            {
                pivot = Some(Pivot::Base)
            }
            _ if token.is("as") && tokens[..at].iter().any(|own| own.is("many much")) => {
                pivot = Some(Pivot::Base)
            }
            _ if token.is("of") && (is_measure || follows("out")) => pivot = Some(Pivot::Base),
            _ if token.is("of in among amongst and from was is were are by for") => {
                pivot = pivot.or(Some(Pivot::Loose))
            }
            // "More than 40" compares nothing.
            _ if tokens.get(at + 1).is_some_and(|own| own.is("than"))
                && tokens.get(at + 2).is_none_or(is_hedge) => {}
            _ if token.is("exceed exceeded exceeds exceeding topped above below")
                && tokens.get(at + 1).is_none_or(is_hedge) => {}
            Kind::Word(word, class) if *class != Class::Glue => all.push(Word {
                term: Term::of(word),
                class: *class,
                is_borrowed: false,
                is_capital: token.bytes.start > 0
                    && text[token.bytes.clone()].starts_with(char::is_uppercase),
                pivot: pivot.take(),
            }),
            _ => {}
        }
    }
    all.truncate(MOST_WORDS);
    all
}

/// The periods among `tokens`, each with whether something is counted from it, and whether they
/// are the ends of a range.
pub(crate) fn periods_of(tokens: &[Token]) -> (Vec<(Period, bool)>, bool) {
    let (mut all, mut is_range) = (Vec::<(Period, bool)>::new(), false);
    for (at, token) in tokens.iter().enumerate() {
        let Some(period) = token.period() else {
            continue;
        };
        let mut before = tokens[..at]
            .iter()
            .rev()
            .filter(|own| own.class() != Class::Light && !own.is("the"));
        let (last, earlier) = (before.next(), before.next());
        let is = |own: Option<&Token>, list| own.is_some_and(|own| own.is(list));
        let is_base = is(last, "from since than versus vs against over on")
            && !(is(last, "on") && period.day.is_some())
            || is(earlier, "compared than") && is(last, "to with in");
        is_range |= !all.is_empty()
            && (is(last, "to through - –") || tokens[..at].iter().any(|own| own.is("between")));
        all.push((period, is_base));
    }
    // In "at 1 April in 2019 and 2018" and "Q1 and Q2 of 2019", the parts belong together.
    let is_year = |own: &(Period, bool)| {
        own.0
            == Period {
                year: own.0.year,
                ..Period::default()
            }
    };
    let (years, parts): (Vec<_>, Vec<_>) = all.iter().copied().partition(is_year);
    if !years.is_empty() && !parts.is_empty() && parts.iter().all(|own| own.0.year.is_none()) {
        let joined = |year: &(Period, bool), part: &(Period, bool)| {
            (year.0.or(part.0), year.1 || part.1 && years.len() == 1)
        };
        all = match (&years[..], &parts[..]) {
            ([year], _) => parts.iter().map(|part| joined(year, part)).collect(),
            (_, [part]) => years.iter().map(|year| joined(year, part)).collect(),
            _ => all,
        };
    }
    all.dedup_by_key(|own| own.0);
    (all, is_range)
}
