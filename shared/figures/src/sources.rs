//! The passages that a claim is held against, as one list of figures.

use std::collections::HashMap;

use tribunal_text::document::TableHead;
use tribunal_text::figures::{Amount, Declared, Unit};

use crate::facts::{Fact, Facts, Scaling};
use crate::term::{Term, terms};

/// A passage. Those of one document stand together, in its order.
#[derive(Debug, Clone, Copy)]
pub struct Excerpt<'a> {
    pub facts: &'a Facts,
    pub sentences: &'a [String],
    pub head: Option<&'a TableHead>,
    pub title: &'a str,
    /// The same for the excerpts of one document.
    pub document: usize,
    pub is_supplied: bool,
    /// Whether nothing was left out before it, and whether its document ends with it.
    pub follows: bool,
    pub is_last: bool,
}

/// Positions, from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub excerpt: usize,
    pub sentence: usize,
    pub cell: Option<usize>,
}

/// A fact in its place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Held<'a> {
    pub fact: &'a Fact,
    pub excerpt: usize,
    /// Its table's first excerpt, or its own.
    pub table: usize,
    /// With the scale that the text above its table gives.
    pub amount: Amount,
    pub is_scale_known: bool,
}

pub(crate) struct Sources<'a> {
    pub excerpts: &'a [Excerpt<'a>],
    pub all: Vec<Held<'a>>,
    /// The tables of which every row is here.
    whole: Vec<usize>,
}

impl Held<'_> {
    pub fn spot(&self) -> Spot {
        Spot {
            excerpt: self.excerpt,
            sentence: self.fact.sentence,
            cell: self.fact.cell,
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.excerpt == other.excerpt && std::ptr::eq(self.fact, other.fact)
    }

    pub fn is_cell(&self) -> bool {
        self.fact.cell.is_some()
    }

    pub fn shares_sentence_with(&self, other: &Self) -> bool {
        (self.excerpt, self.fact.sentence) == (other.excerpt, other.fact.sentence)
    }

    pub fn is_in(&self, cited: &[Spot]) -> bool {
        (cited.iter()).any(|own| (own.excerpt, own.sentence) == (self.excerpt, self.fact.sentence))
    }
}

impl<'a> Sources<'a> {
    pub fn new(excerpts: &'a [Excerpt<'a>]) -> Self {
        let (mut all, mut whole) = (Vec::new(), Vec::new());
        let mut firsts = HashMap::new();
        let (mut above, mut table, mut is_unbroken) = (None::<(Declared, bool)>, 0, false);
        for (at, own) in excerpts.iter().enumerate() {
            let last = at
                .checked_sub(1)
                .map(|at| &excerpts[at])
                .filter(|last| last.document == own.document);
            let columns = own.head.and_then(|head| head.columns.as_ref());
            let opens = columns.is_some() && columns == own.sentences.first();
            let goes_on =
                own.head.is_some() && !opens && last.is_some_and(|last| last.head == own.head);
            // What was said of one table is not said of the next, nor of one further off.
            let is_spent =
                !goes_on && (!own.follows || last.is_some_and(|last| last.head.is_some()));
            above = above.filter(|(_, is_of_all)| last.is_some() && (*is_of_all || !is_spent));
            above = own.facts.declares.or(above);
            is_unbroken = if goes_on {
                is_unbroken && own.follows
            } else {
                opens || own.follows
            };
            table = match own.head {
                Some(_) if goes_on => table,
                Some(head) if !opens && columns.is_some() => {
                    *firsts.entry((own.document, head)).or_insert(at)
                }
                Some(head) => *firsts.entry((own.document, head)).insert_entry(at).get(),
                None => at,
            };
            let next = excerpts
                .get(at + 1)
                .filter(|next| next.document == own.document && next.follows);
            let ends = own.is_last
                || next
                    .is_some_and(|next| next.head != own.head || columns == next.sentences.first());
            whole.extend((own.head.is_some() && is_unbroken && ends).then_some(table));
            let given = above
                .filter(|_| !own.facts.has_scale)
                .map(|own| own.0)
                .unwrap_or_default();
            all.extend(own.facts.all.iter().map(|fact| {
                let mut amount = fact.amount;
                if fact.scaling != Scaling::Own {
                    amount.scale = given.scale.unwrap_or(amount.scale);
                }
                if fact.scaling == Scaling::Table && amount.unit == Unit::None {
                    amount.unit = given.unit;
                }
                Held {
                    fact,
                    excerpt: at,
                    table,
                    amount,
                    is_scale_known: fact.scaling == Scaling::Own
                        || own.facts.has_scale
                        || given.scale.is_some(),
                }
            }));
        }
        Self {
            excerpts,
            all,
            whole,
        }
    }

    pub fn is_whole(&self, table: usize) -> bool {
        self.whole.contains(&table)
    }

    pub fn topic(&self, held: &Held) -> &'a [Term] {
        &self.excerpts[held.excerpt].facts.topic
    }

    pub fn sentence(&self, spot: Spot) -> &'a str {
        &self.excerpts[spot.excerpt].sentences[spot.sentence]
    }

    fn around(&self, held: &Held) -> impl Iterator<Item = &'a Excerpt<'a>> {
        let document = self.excerpts[held.excerpt].document;
        self.excerpts
            .iter()
            .filter(move |own| own.document == document)
    }

    /// Whether what is shown of its document has the word anywhere.
    pub fn knows(&self, held: &Held, term: Term) -> bool {
        self.around(held)
            .any(|own| own.facts.vocabulary.binary_search(&term).is_ok())
            || terms(self.excerpts[held.excerpt].title).any(|own| own == term)
    }

    /// Whether its document's title or opening has the word, and so is about that throughout.
    pub fn is_about(&self, held: &Held, term: Term) -> bool {
        let opening = self.around(held).next().filter(|own| own.head.is_none());
        let first = opening
            .and_then(|own| own.sentences.first())
            .map_or("", String::as_str);
        terms(self.excerpts[held.excerpt].title)
            .chain(terms(first))
            .any(|own| own == term)
    }
}
