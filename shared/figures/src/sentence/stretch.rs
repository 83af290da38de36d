//! What a stretch of tokens says: its words, its rate and its periods.

use tribunal_text::figures::Period;

use super::subject::{MOST_WORDS, Pivot, Word};
use super::tokens::{Kind, Token};
use crate::lexicon::{self, Class, Cue};
use crate::term::Term;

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
            _ if token.is("than over to against versus vs")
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
        if token.is("per") {
            pivot = Some(Pivot::Base);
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
