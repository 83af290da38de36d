//! A sentence as its words, its quantities, its periods and the marks between them.

use std::ops::Range;

use tribunal_text::figures::{Dated, Figures, Period};
use tribunal_text::wording::among;
use tribunal_text::words;

use crate::lexicon::{self, Class};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Token {
    pub bytes: Range<usize>,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Kind {
    /// Folded. A mark of punctuation is one too, as glue.
    Word(String, Class),
    /// Its position among the sentence's quantities.
    Quantity(usize),
    Period(Period),
}

impl Token {
    pub fn word(&self) -> &str {
        match &self.kind {
            Kind::Word(word, _) => word,
            _ => "",
        }
    }

    pub fn class(&self) -> Class {
        match self.kind {
            Kind::Word(_, class) => class,
            _ => Class::Glue,
        }
    }

    pub fn is(&self, list: &str) -> bool {
        among(list, self.word())
    }

    pub fn period(&self) -> Option<Period> {
        match self.kind {
            Kind::Period(period) => Some(period),
            _ => None,
        }
    }
}

/// `figures` are those of `text`. A quantity that is not among them is read as words.
pub(crate) fn tokens(text: &str, figures: &Figures) -> Vec<Token> {
    let token = |bytes: &Range<usize>, kind| Token {
        bytes: bytes.clone(),
        kind,
    };
    let quantities = figures.quantities.iter().enumerate();
    let mut whole =
        Vec::from_iter(quantities.map(|(at, own)| token(&own.bytes, Kind::Quantity(at))));
    let periods = completed(text, figures.periods(text));
    whole.extend(
        periods
            .iter()
            .map(|own| token(&own.bytes, Kind::Period(own.period))),
    );
    whole.sort_by_key(|own| own.bytes.start);
    let (mut all, mut end, mut whole) = (Vec::new(), 0, whole.into_iter().peekable());
    for at in words::spans(text) {
        if at.start < end {
            continue;
        }
        let own = whole
            .next_if(|own| own.bytes.start < at.end)
            .unwrap_or_else(|| {
                let word = words::fold(&text[at.clone()]);
                let class = class(text, &at, &word);
                token(&at, Kind::Word(word, class))
            });
        for (byte, mark) in text.get(end..own.bytes.start).unwrap_or("").char_indices() {
            let (word, class) = match mark {
                ',' | ';' | ':' | '(' | ')' | '–' | '—' | '-' | '.' | '?' => {
                    (mark.to_string(), Class::Glue)
                }
                '%' => ("percentage".to_owned(), lexicon::class("percentage")),
                _ => continue,
            };
            all.push(token(
                &(end + byte..end + byte + mark.len_utf8()),
                Kind::Word(word, class),
            ));
        }
        end = own.bytes.end.max(at.end);
        all.push(own);
    }
    all
}

/// Some words are of another class in some company.
fn class(text: &str, at: &Range<usize>, word: &str) -> Class {
    let last = text[..at.start]
        .split_whitespace()
        .next_back()
        .unwrap_or(".");
    let next = text[at.end..].split_whitespace().next().unwrap_or("was");
    match word {
        // "Class A" and "Class B" differ by a letter.
        "a" if &text[at.clone()] == "A" && !last.ends_with('.') => Class::Content,
        // "Share options" and "per share" ask for no share.
        "share" if !among("of was is in", next) || last == "per" => Class::Content,
        "month" | "quarter"
            if among("a per every", last)
                && !among("earlier ago", next.trim_end_matches(['.', ','])) =>
        {
            Class::Content
        }
        "up" if among("make makes made making add adds added set", last) => Class::Glue,
        _ => lexicon::class(word),
    }
}

/// In "December 31, 2019 and 2018" and "June and July 2019", each date takes from the other.
fn completed(text: &str, mut all: Vec<Dated>) -> Vec<Dated> {
    let is_listed = |one: &Dated, next: &Dated| {
        let between = text.get(one.bytes.end..next.bytes.start);
        between.is_some_and(|own| matches!(own.trim_matches([' ', ',']), "" | "and" | "to" | "or"))
    };
    for at in 1..all.len() {
        let (earlier, own) = (all[at - 1].period, all[at].period);
        if is_listed(&all[at - 1], &all[at]) && earlier.year.is_some() {
            let is_bare = own
                == Period {
                    year: own.year,
                    ..Period::default()
                };
            all[at].period = if is_bare {
                own.or(earlier)
            } else {
                Period {
                    months: own.months.or(earlier.months),
                    ..own
                }
            };
        }
    }
    for at in (1..all.len()).rev() {
        if is_listed(&all[at - 1], &all[at]) {
            all[at - 1].period.year = all[at - 1].period.year.or(all[at].period.year);
        }
    }
    all
}
