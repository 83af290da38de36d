//! Finds a date or a rank that the cited sentences lack, where they hold another of its kind.
//!
//! One that is merely absent is no conflict: sources date a passage once.

use std::collections::HashSet;
use std::ops::Range;

use tribunal_text::figures::{self, Figures, Period, Place, Placing};
use tribunal_text::words::{self, spaced};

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

/// The claim's dates and ranks that no sentence gives, even roughly.
pub fn absent_placings(claim: &str, sentences: &[&str]) -> Vec<Range<usize>> {
    let mut own = figures::read(claim).placings;
    strike(&mut own, sentences.iter().copied(), |_| true);
    own.into_iter().map(|placing| placing.bytes).collect()
}

/// Takes out of `own` each that `may_go` and that one of `sentences` gives.
pub(super) fn strike<'a>(
    own: &mut Vec<Placing>,
    mut sentences: impl Iterator<Item = &'a str>,
    may_go: fn(&Placing) -> bool,
) {
    while own.iter().any(may_go)
        && let Some(sentence) = sentences.next()
    {
        let given = figures::read(sentence);
        own.retain(|placing| !may_go(placing) || !gives(&given, placing));
    }
}

/// Whether it is a quarter or a half, of which `sentences` give a month or a quarter.
pub(super) fn has_parts_in(placing: &Placing, sentences: &[String]) -> bool {
    let mut whole = Period::default();
    match placing.place {
        Place::Quarter => whole.quarter = Some(placing.value),
        Place::Half => whole.half = Some(placing.value),
        _ => return false,
    }
    let mut parts = (sentences.iter()).flat_map(|own| figures::read(own).periods(own));
    parts.any(|part| whole.contains(part.period))
}

/// One text's rank, day or name is another's plain number, as in "number 5" and "5/14".
fn gives(source: &Figures, placing: &Placing) -> bool {
    let number = match &placing.place {
        Place::Name(name) => name.parse().ok(),
        Place::Rank(_) | Place::Year => Some(placing.value.into()),
        _ => None,
    };
    source.placings.iter().any(|other| placing.agrees(other))
        || (source.quantities.iter()).any(|own| Some(own.amount.value()) == number && !own.is_idiom)
}

pub fn conflicts<'a>(claim: &'a str, sentences: &[&'a str]) -> Vec<Conflict<'a>> {
    let claim = Statement::new(claim);
    if claim.figures.placings.is_empty() {
        return Vec::new();
    }
    let sentences: Vec<Statement> = sentences.iter().map(|text| Statement::new(text)).collect();
    let conflict = |placing: &Placing| {
        let is_vague = matches!(
            placing.place,
            Place::Decade | Place::Rank(None) | Place::Months
        );
        if is_vague || sentences.iter().any(|own| gives(&own.figures, placing)) {
            return None;
        }
        let cited = (sentences.iter())
            .flat_map(|own| own.figures.placings.iter().map(move |other| (own, other)));
        let rivals =
            cited.filter(|(_, other)| other.place == placing.place && !claim.allows(other));
        let alike = rivals.filter_map(|(sentence, other)| {
            let shared = likeness((&claim, placing), (sentence, other))?;
            let distance = placing.value.abs_diff(other.value);
            Some((
                std::cmp::Reverse(shared),
                distance,
                sentence.words_of(other),
            ))
        });
        let (.., cited) = alike.min_by_key(|own| (own.0, own.1))?;
        Some(Conflict {
            claimed: claim.words_of(placing),
            cited,
        })
    };
    let mut all = Vec::from_iter(claim.figures.placings.iter().filter_map(conflict));
    all.dedup_by_key(|own| own.claimed);
    all
}

/// How many neighbouring words two figures of one kind share, or `None` when they seem to be about
/// different things. "Third album" says what it ranks, but a year could be anything's.
fn likeness(
    (claim, own): (&Statement, &Placing),
    (source, other): (&Statement, &Placing),
) -> Option<usize> {
    let shared = claim.near(own).intersection(&source.near(other)).count();
    let month = |statement: &Statement| {
        let mut months = statement.figures.placings.iter();
        months
            .find(|own| own.place == Place::Month)
            .map(|own| own.value)
    };
    let says_what_it_is = match own.place {
        Place::Day if month(claim) != month(source) => return None,
        Place::Year | Place::Month | Place::Weekday => false,
        _ => true,
    };
    let is_same_subject = (claim.terms.len() <= SHORT_CLAIM || source.holds_half_of(claim))
        && !claim.names_with(own)
        && !source.names_with(other);
    let is_dated_otherwise = own.is_date() && source.has_relative_date();
    (says_what_it_is || shared > 0 || is_same_subject && !is_dated_otherwise).then_some(shared)
}

struct Statement<'a> {
    text: &'a str,
    figures: Figures,
    /// The stems of its content words, figures aside.
    terms: Vec<(Range<usize>, String)>,
}

impl<'a> Statement<'a> {
    fn new(text: &'a str) -> Self {
        let figures = figures::read(text);
        let taken = figures.placings.iter().map(|own| &own.bytes);
        let taken = Vec::from_iter(taken.chain(figures.quantities.iter().map(|own| &own.bytes)));
        let is_prose = |at: &Range<usize>| !taken.iter().any(|own| own.contains(&at.start));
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

    fn words_of(&self, figure: &Placing) -> &'a str {
        &self.text[figure.bytes.clone()]
    }

    /// Whether `other` is one of its own figures, or lies within one of its ranges.
    fn allows(&self, other: &Placing) -> bool {
        let is_range_around = |pair: &[Placing]| {
            let between = self.text.get(pair[0].bytes.end..pair[1].bytes.start);
            between.is_some_and(|between| matches!(between.trim(), "–" | "-"))
                && (pair[0].value..pair[1].value).contains(&other.value)
        };
        let all = &self.figures.placings;
        all.iter().any(|own| own.agrees(other)) || all.windows(2).any(is_range_around)
    }

    fn near(&self, figure: &Placing) -> HashSet<&str> {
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
    fn names_with(&self, figure: &Placing) -> bool {
        let follows =
            |(at, _): &(Range<usize>, _)| self.text.get(figure.bytes.end..at.start) == Some(" ");
        let before = self.text[..figure.bytes.start]
            .split_whitespace()
            .next_back();
        let is_dating = before.is_some_and(|word| word.eq_ignore_ascii_case("in"));
        figure.place == Place::Year && !is_dating && self.terms.iter().any(follows)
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
