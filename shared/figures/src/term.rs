//! The words that name a thing, in the form in which labels and sentences are matched.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use tribunal_text::figures::{Declared, Figures, declared};
use tribunal_text::words;

use crate::lexicon::{self, CONTRASTS, Class, Cue, KIN, OUTGOINGS};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term {
    stem: u64,
    /// The same for words that stand for each other.
    kin: u64,
}

/// What a row or a column is called.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Label {
    /// A sentence that lacks one of these may mean something else.
    pub needed: Vec<Term>,
    /// Those in brackets, and light ones.
    pub optional: Vec<Term>,
}

fn hashed(folded: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    // British and American spellings are one word.
    let word = folded.replace("isation", "ization").replace("ised", "ized");
    words::term(&word).unwrap_or(word).hash(&mut hasher);
    hasher.finish()
}

static KIN_OF: LazyLock<HashMap<u64, u64>> = LazyLock::new(|| {
    let members = |list: &'static str| list.split(' ').map(move |own| (hashed(own), hashed(list)));
    KIN.into_iter().flat_map(members).collect()
});
static CONTRASTING: LazyLock<Vec<[Vec<Term>; 2]>> = LazyLock::new(|| {
    Vec::from(CONTRASTS.map(|pair| pair.map(|own| own.split(' ').map(Term::of).collect())))
});
static OUTGOING: LazyLock<Vec<Term>> =
    LazyLock::new(|| OUTGOINGS.split(' ').map(Term::of).collect());

impl Term {
    pub fn of(folded: &str) -> Self {
        let stem = hashed(folded);
        let kin = KIN_OF.get(&stem).copied().unwrap_or(stem);
        Self { stem, kin }
    }

    /// The same for words that stand for each other.
    pub fn kin(self) -> u64 {
        self.kin
    }

    pub fn is_like(self, other: Self) -> bool {
        self.kin == other.kin
    }

    pub fn is_among(self, others: &[Self]) -> bool {
        others.iter().any(|other| self.is_like(*other))
    }

    pub fn is_outgoing(self) -> bool {
        OUTGOING.contains(&self)
    }
}

/// Whether one says "mean" where the other says "median", or the like.
pub(crate) fn contrast(one: &[Term], other: &[Term]) -> bool {
    let side = |terms: &[Term], pair: &[Vec<Term>; 2]| {
        pair.each_ref()
            .map(|side| terms.iter().any(|own| own.is_among(side)))
    };
    CONTRASTING.iter().any(|pair| {
        matches!(
            (side(one, pair), side(other, pair)),
            ([true, false], [false, true]) | ([false, true], [true, false])
        )
    })
}

/// Of every word that names anything.
pub(crate) fn terms(text: &str) -> impl Iterator<Item = Term> {
    let folded = words::spans(text).map(|at| words::fold(&text[at]));
    folded
        .filter(|word| lexicon::class(word) != Class::Glue)
        .map(|word| Term::of(&word))
}

/// As the ends of "revenue_eur_m" and "weight kg" are.
fn is_unit(word: &str) -> bool {
    word.len() <= 3 && word != "day" && declared(&format!("({word})")) != Declared::default()
}

impl Label {
    /// `figures` are those of `text`. Its dates are a period, and no part of a name.
    pub fn of(text: &str, figures: &Figures) -> Self {
        let mut label = Self::default();
        for at in words::spans(text) {
            let word = words::fold(&text[at.clone()]);
            let is_date =
                (figures.placings.iter()).any(|own| own.is_date() && own.bytes.contains(&at.start));
            let before = &text[..at.start];
            let is_aside = before.matches(['(', '[']).count() > before.matches([')', ']']).count();
            let is_mark = word.len() <= 2 && (is_aside || word == "m") || word.starts_with("000");
            // A footnote's number is often written on to the last word.
            let bare = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == ',');
            let term = Term::of(if bare.len() > 3 && word.len() - bare.len() <= 3 {
                bare
            } else {
                &word
            });
            match lexicon::class(&word) {
                // "Class A" and "Class B" differ by a letter.
                Class::Glue if &text[at.clone()] != "A" || at.start == 0 => {}
                _ if is_date || is_mark => {}
                Class::Light if word == "per" && !is_aside && !text.contains("er cent") => {
                    label.needed.push(term)
                }
                Class::Light | Class::Cue(Cue::Sum) => label.optional.push(term),
                _ if is_aside || is_unit(&word) => label.optional.push(term),
                _ => label.needed.push(term),
            }
        }
        // In "Net income (loss)", either word will do.
        if label.is_two_sided() {
            let sides = ["loss", "income", "gain"].map(Term::of);
            let moved = Vec::from_iter(label.needed.extract_if(.., |own| own.is_among(&sides)));
            label.optional.extend(moved);
        }
        if text.contains('%') && !label.needed.is_empty() {
            label.optional.push(Term::of("percentage"));
        }
        label
    }

    pub fn extend(&mut self, more: &Self) {
        self.needed.extend(&more.needed);
        self.optional.extend(&more.optional);
    }

    pub fn all(&self) -> impl Iterator<Item = Term> + Clone {
        self.needed.iter().chain(&self.optional).copied()
    }

    pub fn is_two_sided(&self) -> bool {
        self.has("loss")
            && ["income", "profit", "earnings", "gain"]
                .iter()
                .any(|word| self.has(word))
    }

    pub fn has(&self, word: &str) -> bool {
        let term = Term::of(word);
        self.all().any(|own| own == term)
    }
}
