//! The figures that a stretch of a source gives, each with what it is of and for when.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use tribunal_text::figures::{Amount, Declared, Period};

use crate::lexicon::{Class, Direction};
use crate::sentence::{Mention, PLANS, Role, Subject};
use crate::term::{Label, Term, contrast};

static PLANNED: LazyLock<Vec<Term>> = LazyLock::new(|| PLANS.split(' ').map(Term::of).collect());

/// Reading is the slow part, so the caller keeps one for each passage.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub(crate) all: Vec<Fact>,
    /// The words of its headings, and of a table's caption and corner.
    pub(crate) topic: Vec<Term>,
    /// Every word of it, in order and once.
    pub(crate) vocabulary: Vec<Term>,
    /// What its last such sentence says of the tables that follow, and whether of them all.
    pub(crate) declares: Option<(Declared, bool)>,
    /// Whether a table says what scale its amounts have.
    pub(crate) has_scale: bool,
    /// Whether its rows are things of one sort, as under "Region", and not lines of an account.
    pub(crate) lists_things: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Fact {
    pub sentence: usize,
    /// Its position in its row.
    pub cell: Option<usize>,
    /// In its sentence, if that is no row.
    pub bytes: Range<usize>,
    pub amount: Amount,
    pub scaling: Scaling,
    pub period: Period,
    pub role: Role,
    pub direction: Option<Direction>,
    /// For a sentence's figure, the words of its clause.
    pub row: Arc<Label>,
    pub column: Arc<Label>,
    /// The label that the row stands under, or the other words of the sentence.
    pub group: Arc<Label>,
    pub noun: Option<Term>,
    /// How many times a year it falls due, and whether it is a change over more than one.
    pub rate: Option<u32>,
    pub is_over_years: bool,
    pub is_idiom: bool,
    /// Its row opens with "of which" or "including".
    pub is_within_another: bool,
    /// Figures of one sentence that speak of one thing share it.
    pub chain: usize,
}

/// Where an amount's scale comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Scaling {
    /// Its own words, its row or its column, or it is of a kind that has none.
    #[default]
    Own,
    /// It takes the table's.
    Table,
    /// The table's may be meant for its money only.
    Perhaps,
}

impl Fact {
    pub fn of(
        Mention {
            quantity,
            subject,
            chain,
        }: &Mention,
    ) -> Self {
        let optional = subject
            .words
            .iter()
            .filter(|own| own.class != Class::Content && !own.is_borrowed);
        Self {
            bytes: quantity.bytes.clone(),
            amount: quantity.amount,
            period: subject.period().unwrap_or_default(),
            role: subject.role,
            direction: subject.way.as_ref().map(|own| own.0.0),
            row: Arc::new(Label {
                needed: subject.content().collect(),
                optional: optional.map(|own| own.term).collect(),
            }),
            noun: quantity.noun.as_deref().map(Term::of),
            is_idiom: quantity.is_idiom,
            chain: *chain,
            rate: subject.rate,
            is_over_years: subject.span().is_some_and(|own| own > 1),
            ..Self::default()
        }
    }

    /// The words of its row, its column and its group.
    pub fn labels(&self) -> impl Iterator<Item = Term> {
        self.row
            .all()
            .chain(self.column.all())
            .chain(self.group.all())
    }

    /// Whether it is named as something that `subject` is set against, as a mean is against a median.
    pub fn contrasts_with(&self, subject: &Subject) -> bool {
        let own = Vec::from_iter(
            subject
                .words
                .iter()
                .filter(|own| !own.is_borrowed)
                .map(|own| own.term),
        );
        let other = Vec::from_iter(self.row.all().chain(self.column.all()));
        let is_planned = |terms: &[Term]| terms.iter().any(|own| own.is_among(&PLANNED));
        // A profit below zero is a loss.
        is_planned(&self.column.needed) && !is_planned(&own) && !is_planned(&subject.heading)
            || contrast(&own, &other) && !self.amount.number.is_sign_negative()
    }

    pub fn is_total(&self) -> bool {
        let is_total = |label: &Label| {
            ["total", "totals", "subtotal", "sum"]
                .iter()
                .any(|word| label.has(word))
        };
        self.cell.is_some()
            && (is_total(&self.row) || self.row.all().next().is_none() && self.period.is_empty())
    }
}
