//! What a sentence says each of its figures is: of what, for when, and worked out how.

mod clauses;
mod question;
mod role;
mod tokens;

use std::ops::Range;

use tribunal_text::figures::{Period, Quantity};

pub(crate) use self::clauses::{Sentence, read};
pub(crate) use self::question::asked;
pub(crate) use self::role::PLANS;
pub(crate) use self::tokens::{Kind, Token, tokens};
use crate::facts::Fact;
use crate::lexicon::{self, Class, Cue, Way};
use crate::term::{Term, contrast};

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

    /// Whether the figure is named as something that this is set against, as a mean is against a median.
    pub fn contrasts_with(&self, fact: &Fact) -> bool {
        let own = Vec::from_iter(
            self.words
                .iter()
                .filter(|own| !own.is_borrowed)
                .map(|own| own.term),
        );
        let other = Vec::from_iter(fact.row.all().chain(fact.column.all()));
        let plans = Vec::from_iter(PLANS.split(' ').map(Term::of));
        let is_planned = |terms: &[Term]| terms.iter().any(|own| own.is_among(&plans));
        // A profit below zero is a loss.
        is_planned(&fact.column.needed) && !is_planned(&own) && !is_planned(&self.heading)
            || contrast(&own, &other) && !fact.amount.number.is_sign_negative()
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

    /// Takes the words of `text` as ones that may tell two rows apart.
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
                is_extreme: lexicon::extreme(word).is_some(),
                pivot: pivot.take(),
            }),
            _ => {}
        }
    }
    all.truncate(MOST_WORDS);
    all
}

/// As [`Subject::rate`].
pub(crate) fn rate_of(tokens: &[Token]) -> Option<u32> {
    const RATES: [(&str, &str, u32); 6] = [
        ("year annum", "annual annually yearly", 1),
        ("quarter", "quarterly", 4),
        ("month", "monthly", 12),
        ("week", "weekly", 52),
        ("day", "daily", 365),
        ("hour", "hourly", 8_760),
    ];
    let is = |at: Option<usize>, list| {
        at.and_then(|at| tokens.get(at))
            .is_some_and(|own| own.is(list))
    };
    (0..tokens.len()).find_map(|at| {
        let is_each = is(at.checked_sub(1), "a an per every each")
            && !is(Some(at + 1), "earlier ago before later");
        RATES
            .iter()
            .find(|own| is_each && tokens[at].is(own.0) || tokens[at].is(own.1))
            .map(|own| own.2)
    })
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
