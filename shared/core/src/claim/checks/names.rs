//! Finds a name that is nearly one of the cited sentences', which a reader and a model both skim.

use std::collections::HashSet;
use std::ops::Range;

use tribunal_text::figures::{self, Place};
use tribunal_text::wording::among;
use tribunal_text::words::{self, fold};

/// With these, a place's name becomes its people's.
const ENDINGS: [&str; 7] = ["an", "ans", "ese", "ish", "ic", "i", "s"];
const SHORTENED: &str = "jan feb mar apr jun jul aug sep sept oct nov dec";
/// From this many letters, two may differ.
const LONG_NAME: usize = 7;

#[derive(Debug, PartialEq)]
pub(crate) struct Misnomer<'a> {
    /// As the claim has it.
    pub words: &'a str,
    /// The position of the sentence that has it otherwise.
    pub sentence: usize,
    /// That sentence's, where the words beside it show that the same one is meant.
    pub real: Option<&'a str>,
}

/// `is_elsewhere` says whether any other sentence that was shown has a folded word.
pub(crate) fn misnomers<'a>(
    claim: &'a str,
    cited: &[&'a str],
    is_elsewhere: impl Fn(&str) -> bool,
) -> Vec<Misnomer<'a>> {
    let (own, sources) = (
        Words::of(claim),
        Vec::from_iter(cited.iter().map(|own| Words::of(own))),
    );
    let given =
        HashSet::<&str>::from_iter(sources.iter().flat_map(|own| &own.folded).map(|own| &**own));
    let places = || {
        let numbered = sources.iter().enumerate();
        numbered.flat_map(|(sentence, source)| {
            (0..source.folded.len()).map(move |at| (sentence, source, at))
        })
    };
    let misspelt = |at: usize| {
        let name = &own.folded[at];
        if !own.is_capitalised(at) || given.contains(&**name) {
            return None;
        }
        let near = places().filter(|&(_, source, other)| {
            // A sentence's first word has a capital whatever it is.
            let goes_on_alike = own.folded.get(1) == source.folded.get(other + 1);
            (at > 0
                || own.is_capitalised(1)
                || other > 0 && (goes_on_alike && own.folded.len() > 1))
                && source.is_capitalised(other)
                && is_nearly(name, &source.folded[other])
                && !is_longer_acronym(own.written(at), source.written(other))
                && !own.folded.contains(&source.folded[other])
        });
        let placed = near.map(|(sentence, source, other)| Misnomer {
            words: own.written(at),
            sentence,
            real: own
                .stands_as(at, source, other)
                .then(|| source.written(other)),
        });
        let found = placed.min_by_key(|own| own.real.is_none())?;
        (found.real.is_some() || !is_elsewhere(name)).then_some(found)
    };
    // In "Warehouse 7 holds 121 pallets", 121 is no warehouse's number.
    let misnumbered = |at: usize| {
        let (name, number) = (&own.folded[at.checked_sub(1)?], &own.folded[at]);
        if !own.is_numbered(at) || !given.contains(&**number) {
            return None;
        }
        let alike = places().filter(|&(_, source, other)| {
            other > 0 && source.folded[other - 1] == *name && source.is_numbered(other)
        });
        let (sentence, source, other) =
            alike.min_by_key(|&(_, source, other)| source.folded[other] != *number)?;
        (source.folded[other] != *number).then(|| Misnomer {
            words: &claim[own.spans[at - 1].start..own.spans[at].end],
            sentence,
            real: None,
        })
    };
    (0..own.folded.len())
        .filter_map(|at| misspelt(at).or_else(|| misnumbered(at)))
        .collect()
}

/// Both are folded. Another form of one word is not another name.
fn is_nearly(one: &str, other: &str) -> bool {
    let (short, long) = if one.chars().count() <= other.chars().count() {
        (one, other)
    } else {
        (other, one)
    };
    let length = short.chars().count();
    let most = if length >= LONG_NAME { 2 } else { 1 };
    let is_form = |ending: &&str| {
        let stem = long
            .strip_suffix(ending)
            .map(|own| own.trim_end_matches('i'));
        short.len() < long.len() && stem.is_some_and(|stem| short.starts_with(stem))
    };
    length >= 3
        && long.chars().count() - length <= most
        && strsim::osa_distance(one, other) <= most
        && !ENDINGS.iter().any(is_form)
        && !(short.ends_with("an") && long.strip_suffix('y') == Some(short))
        && !(long.starts_with(short) && among(SHORTENED, short))
        && words::term(one) != words::term(other)
}

/// As "LGBTQ" is of "LGBT".
fn is_longer_acronym(one: &str, other: &str) -> bool {
    ![one, other].concat().contains(char::is_lowercase)
        && (one.starts_with(other) || other.starts_with(one))
}

struct Words<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
    folded: Vec<String>,
}

impl<'a> Words<'a> {
    fn of(text: &'a str) -> Self {
        let spans = Vec::from_iter(words::spans(text));
        let folded = spans.iter().map(|at| fold(&text[at.clone()])).collect();
        Self {
            text,
            spans,
            folded,
        }
    }

    /// Without a possessive.
    fn written(&self, at: usize) -> &'a str {
        let word = &self.text[self.spans[at].clone()];
        ["'s", "’s"]
            .iter()
            .find_map(|own| word.strip_suffix(own))
            .unwrap_or(word)
    }

    fn is_capitalised(&self, at: usize) -> bool {
        at < self.spans.len()
            && self.written(at).starts_with(char::is_uppercase)
            && self.written(at).chars().all(char::is_alphabetic)
            && !words::is_function_word(self.written(at))
    }

    /// Whether it is the number of a name, and no part of a date.
    fn is_numbered(&self, at: usize) -> bool {
        let bytes = self.spans[at - 1].start..self.spans[at].end;
        self.folded[at].bytes().all(|own| own.is_ascii_digit())
            && self.is_capitalised(at - 1)
            && self.spans[at - 1].end + 1 == self.spans[at].start
            && (figures::read(&self.text[bytes]).placings.iter())
                .all(|own| matches!(own.place, Place::Name(_)))
    }

    /// Whether it has the same name beside it in both, or the same words on each side.
    fn stands_as(&self, at: usize, source: &Self, other: usize) -> bool {
        let sides = [-1, 1].map(|step| {
            let beside = at
                .checked_add_signed(step)
                .filter(|own| *own < self.folded.len());
            let theirs = other
                .checked_add_signed(step)
                .and_then(|own| source.folded.get(own));
            let is_same = beside.map(|own| &self.folded[own]) == theirs;
            (
                is_same,
                is_same && beside.is_some_and(|own| self.is_capitalised(own)),
            )
        });
        sides.iter().all(|own| own.0) || sides.iter().any(|own| own.1)
    }
}
