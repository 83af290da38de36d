//! Finds a figure that the cited sentences lack, where they hold another of its kind.
//!
//! A figure that is merely absent is no conflict: sources say "third quarter" for "Q3", and leave
//! sums to their readers.

use std::collections::HashSet;
use std::ops::Range;

use tribunal_text::numbers::{self, Figure, Hedge, Kind};
use tribunal_text::words::{self, spaced};

/// The most that a round figure may be off, as a share of itself, and the most after "about".
const ROUNDING: f64 = 0.05;
const ABOUT: f64 = 0.15;
/// How many content words on each side say what a figure is about.
const NEIGHBOURS: usize = 3;
/// A claim of this many content words says one thing, so what is cited for it is about that thing.
const SHORT_CLAIM: usize = 7;
/// Each can stand for a date that only the source's own date would tell.
const RELATIVE_DATES: [&str; 8] = [
    " this year ",
    " last year ",
    " next year ",
    " this month ",
    " last month ",
    " next month ",
    " today ",
    " yesterday ",
];

#[derive(Debug, PartialEq)]
pub struct Conflict<'a> {
    pub claimed: &'a str,
    pub cited: &'a str,
}

/// The claim's figures that no sentence gives, even roughly.
pub fn absent_figures(claim: &str, sentences: &[&str]) -> Vec<Range<usize>> {
    let mut own = numbers::read(claim);
    own.retain(|figure| !is_idiom(&claim[figure.bytes.clone()]));
    strike(&mut own, sentences.iter().copied(), |_| true);
    own.into_iter().map(|figure| figure.bytes).collect()
}

/// Takes out of `own` each figure that `may_go` and that one of `sentences` gives.
pub(super) fn strike<'a>(
    own: &mut Vec<Figure>,
    mut sentences: impl Iterator<Item = &'a str>,
    may_go: fn(&Figure) -> bool,
) {
    while own.iter().any(may_go)
        && let Some(sentence) = sentences.next()
    {
        let given = numbers::read(sentence);
        own.retain(|figure| !may_go(figure) || !given.iter().any(|other| agrees(figure, other)));
    }
}

pub fn conflicts<'a>(claim: &'a str, sentences: &[&'a str]) -> Vec<Conflict<'a>> {
    let claim = Statement::new(claim);
    if claim.figures.is_empty() {
        return Vec::new();
    }
    let sentences: Vec<Statement> = sentences.iter().map(|text| Statement::new(text)).collect();
    let cited = || {
        sentences
            .iter()
            .flat_map(|s| s.figures.iter().map(move |figure| (s, figure)))
    };
    let conflict = |figure: &Figure| {
        let words = claim.words_of(figure);
        let is_stated = |(sentence, other): (&Statement, &Figure)| {
            agrees(figure, other) || has_other_marks(words, sentence.words_of(other))
        };
        if figure.kind == Kind::Other || is_idiom(words) || cited().any(is_stated) {
            return None;
        }
        let rivals = cited().filter(|(sentence, other)| {
            other.kind == figure.kind && !is_idiom(sentence.words_of(other)) && !claim.allows(other)
        });
        let alike = rivals.filter_map(|(sentence, other)| {
            let shared = likeness((&claim, figure), (sentence, other))?;
            Some((
                shared,
                (figure.value - other.value).abs(),
                sentence.words_of(other),
            ))
        });
        let (.., cited) = alike.min_by(|a, b| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1)))?;
        Some(Conflict {
            claimed: words,
            cited,
        })
    };
    claim.figures.iter().filter_map(conflict).collect()
}

/// How many neighbouring words two figures of one kind share, or `None` when they seem to be about
/// different things. "40 lamps" says what it counts, but a year or a sum could be anything's.
fn likeness(
    (claim, own): (&Statement, &Figure),
    (source, other): (&Statement, &Figure),
) -> Option<usize> {
    let shared = claim.near(own).intersection(&source.near(other)).count();
    let says_what_it_is = !matches!(
        own.kind,
        Kind::Year | Kind::Month | Kind::Weekday | Kind::Percent | Kind::Money(_)
    );
    let is_same_subject = (claim.terms.len() <= SHORT_CLAIM || source.holds_half_of(claim))
        && !claim.names_with(own)
        && !source.names_with(other);
    let is_dated_otherwise = own.is_date() && source.has_relative_date();
    (says_what_it_is || shared > 0 || is_same_subject && !is_dated_otherwise).then_some(shared)
}

struct Statement<'a> {
    text: &'a str,
    figures: Vec<Figure>,
    /// The stems of its content words, figures aside.
    terms: Vec<(Range<usize>, String)>,
}

impl<'a> Statement<'a> {
    fn new(text: &'a str) -> Self {
        let figures = numbers::read(text);
        let is_prose = |at: &Range<usize>| !figures.iter().any(|f| f.bytes.contains(&at.start));
        let prose = words::spans(text).filter(is_prose);
        let terms = prose
            .filter_map(|at| Some((at.clone(), words::term(&text[at])?)))
            .collect();
        Self {
            text,
            figures,
            terms,
        }
    }

    fn words_of(&self, figure: &Figure) -> &'a str {
        &self.text[figure.bytes.clone()]
    }

    /// Whether `other` is one of its own figures, or lies within one of its ranges.
    fn allows(&self, other: &Figure) -> bool {
        let is_range_around = |pair: &[Figure]| {
            let between = self.text.get(pair[0].bytes.end..pair[1].bytes.start);
            between.is_some_and(|between| matches!(between.trim(), "–" | "-"))
                && (pair[0].value..pair[1].value).contains(&other.value)
        };
        self.figures.iter().any(|own| agrees(own, other))
            || self.figures.windows(2).any(is_range_around)
    }

    fn near(&self, figure: &Figure) -> HashSet<&str> {
        let after = self
            .terms
            .partition_point(|(at, _)| at.start < figure.bytes.start);
        let near = self
            .terms
            .iter()
            .take(after + NEIGHBOURS)
            .skip(after.saturating_sub(NEIGHBOURS));
        near.map(|(_, term)| term.as_str()).collect()
    }

    /// "The 2016 report" names a thing, and dates nothing that it says.
    fn names_with(&self, figure: &Figure) -> bool {
        let follows =
            |(at, _): &(Range<usize>, _)| self.text.get(figure.bytes.end..at.start) == Some(" ");
        let before = self.text[..figure.bytes.start]
            .split_whitespace()
            .next_back();
        let is_dating = before.is_some_and(|word| word.eq_ignore_ascii_case("in"));
        figure.kind == Kind::Year && !is_dating && self.terms.iter().any(follows)
    }

    fn holds_half_of(&self, claim: &Self) -> bool {
        let own: HashSet<&String> = self.terms.iter().map(|(_, term)| term).collect();
        claim
            .terms
            .iter()
            .filter(|(_, term)| own.contains(term))
            .count()
            * 2
            >= claim.terms.len()
    }

    fn has_relative_date(&self) -> bool {
        let text = spaced(self.text);
        RELATIVE_DATES.iter().any(|date| text.contains(date))
    }
}

/// These are words as often as they are figures.
pub(super) fn is_idiom(words: &str) -> bool {
    words.eq_ignore_ascii_case("one")
}

fn agrees(claimed: &Figure, cited: &Figure) -> bool {
    let allows = |one: &Figure, other: &Figure| {
        let slack = match one.hedge {
            Hedge::AtLeast => return other.value >= one.value,
            Hedge::AtMost => return other.value <= one.value,
            Hedge::About if one.kind == Kind::Year => 5.0,
            _ if one.is_date() => 0.0,
            Hedge::About => one.value.abs() * ABOUT,
            Hedge::None if one.step > 1.0 => (one.step / 2.0).min(one.value.abs() * ROUNDING),
            Hedge::None => one.step / 2.0,
        };
        (one.value - other.value).abs() <= slack * (1.0 + 1e-9)
    };
    let source_is_vaguer = cited.hedge != Hedge::None && claimed.hedge != cited.hedge;
    claimed.equals(cited)
        || claimed.kind == cited.kind
            && (allows(claimed, cited) || source_is_vaguer && allows(cited, claimed))
}

/// "1,200" and "1.200" are one number in two languages.
fn has_other_marks(one: &str, other: &str) -> bool {
    let digits = |text: &str| -> String {
        let kept = text
            .chars()
            .filter(|c| c.is_ascii_digit() || ",.".contains(*c));
        kept.collect()
    };
    let (one, other) = (digits(one), digits(other));
    one != other && one.replace(',', ".") == other.replace(',', ".")
}
