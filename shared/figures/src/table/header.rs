//! What a table's header rows say of each column.

use std::sync::Arc;

use tribunal_text::figures::{self, Declared, Period, Unit, declared};
use tribunal_text::wording::among;
use tribunal_text::words::spaced;

use super::cell::Cell;
use crate::lexicon::{self, Class, Cue};
use crate::term::Label;

/// A column of one of these holds names, though they are written in digits.
const NAMES: &str = "year years fy id no code ref note notes date period quarter month week rank";

/// What the words of a header, or of a row's label, say.
#[derive(Debug, Clone, Default)]
pub(super) struct Heading {
    pub label: Label,
    pub period: Period,
    pub declared: Declared,
    /// Folded, with a blank on each side of each.
    pub words: String,
    /// It holds differences between other columns.
    pub is_change: bool,
    /// Its amounts are each of one share or the like, and have no scale of the table's.
    pub is_per_unit: bool,
    /// They are rates or ratios, or they are counts, which that scale may not be meant for.
    pub is_rate: bool,
    pub is_count: bool,
}

#[derive(Default)]
pub(super) struct Header {
    /// The first is the corner, which speaks for the whole table.
    columns: Vec<(Heading, Arc<Label>)>,
    rows: Vec<Vec<Option<Heading>>>,
    /// What the title said, and the header before this one.
    given: Declared,
    earlier: Vec<(Heading, Arc<Label>)>,
    blank: (Heading, Arc<Label>),
    /// The columns that hold names.
    naming: Vec<usize>,
}

impl Heading {
    pub fn of(text: &str) -> Self {
        let figures = figures::read(text);
        let periods = Vec::from_iter(figures.periods(text).into_iter().map(|own| own.period));
        let words = spaced(text);
        let is_cue =
            |word| matches!(lexicon::class(word), Class::Cue(Cue::Change)) || word == "difference";
        let has_two_years = periods.iter().filter(|own| own.year.is_some()).count() > 1;
        let mut own = Self {
            label: Label::of(text, &figures),
            period: periods
                .iter()
                .fold(Period::default(), |all, own| all.or(*own)),
            declared: declared(text),
            is_change: words.split(' ').any(is_cue)
                || has_two_years
                    && words
                        .split(' ')
                        .any(|word| among("vs v versus over compared", word)),
            words,
            ..Self::default()
        };
        // "2021–2022" is a span of years, and none of them.
        if has_two_years && !own.is_change {
            own.period = periods.iter().copied().max().unwrap_or_default();
            own.period.months = own.period.day.is_none().then_some(24);
        }
        if own.declared.scale.is_some() {
            // "In thousands, except per share amounts" names nothing.
            let name = text
                .split('(')
                .next()
                .filter(|name| declared(name).scale.is_none() || !name.contains("except"));
            let name = name.unwrap_or("");
            (own.label, own.words) = (Label::of(name, &figures::read(name)), spaced(name));
        }
        let says = |list: &str| own.words.split(' ').any(|word| among(list, word));
        (own.is_per_unit, own.is_rate, own.is_count) = (
            says("per eps price") && !own.words.contains(" per diem "),
            says("ratio margin rate life term days"),
            says("number shares share employees staff headcount units stores customers options"),
        );
        own
    }

    /// What it says itself stands.
    pub fn absorb(&mut self, other: &Self) {
        self.label.extend(&other.label);
        self.period = self.period.or(other.period);
        self.declared = or(self.declared, other.declared);
        self.words += &other.words;
        self.is_change |= other.is_change;
        self.is_per_unit |= other.is_per_unit;
        self.is_rate |= other.is_rate;
        self.is_count |= other.is_count;
    }

    /// Alone in its row, it is a label for the rows under it, and no column's name.
    pub fn names_rows_below(&self, is_among_rows: bool) -> bool {
        let is_lead = self.words.split_whitespace().count() > 2 && !self.is_change;
        !self.label.needed.is_empty() && self.declared.scale.is_none() && (is_among_rows || is_lead)
    }

    /// It says only how long the columns' periods are, when they end, or what their scale is.
    fn is_general(&self) -> bool {
        self.label.needed.is_empty()
            && !self.label.has("total")
            && self.declared.unit != Unit::Percent
    }
}

fn or(own: Declared, wider: Declared) -> Declared {
    Declared {
        scale: own.scale.or(wider.scale),
        unit: if own.unit == Unit::None {
            wider.unit
        } else {
            own.unit
        },
    }
}

impl Header {
    pub fn width(&self) -> usize {
        self.columns.len().max(2)
    }

    pub fn corner(&self) -> &Heading {
        &self.columns.first().unwrap_or(&self.blank).0
    }

    pub fn column(&self, position: usize) -> (&Heading, Arc<Label>) {
        let (heading, label) = self.columns.get(position).unwrap_or(&self.blank);
        (heading, label.clone())
    }

    pub fn names_rows(&self, position: usize) -> bool {
        self.naming.contains(&position)
    }

    /// Whether every column has a name of its own, as in a list of records.
    pub fn is_complete(&self) -> bool {
        let is_named =
            |own: &Option<Heading>| own.as_ref().is_some_and(|own| !own.label.needed.is_empty());
        self.rows.last().is_some_and(|row| row.iter().all(is_named))
    }

    pub fn is_dated(&self) -> bool {
        self.columns
            .iter()
            .skip(1)
            .any(|own| own.0.period.year.is_some())
    }

    pub fn declare(&mut self, declared: Declared) {
        self.given = or(self.given, declared);
        self.lay_out();
    }

    pub fn begin_again(&mut self) {
        self.given = self.corner().declared;
        self.earlier = std::mem::take(&mut self.columns);
        self.rows.clear();
    }

    pub fn add(&mut self, cells: &[Cell]) {
        let heading = |cell: &Cell| (!cell.text.is_empty()).then(|| cell.heading());
        self.rows.push(cells.iter().map(heading).collect());
        self.lay_out();
    }

    fn lay_out(&mut self) {
        let width = self.rows.iter().map(Vec::len).max().unwrap_or(1);
        let mut columns = vec![Heading::default(); width];
        for (depth, row) in self.rows.iter().rev().enumerate() {
            let is_named_below = columns[1..]
                .iter()
                .any(|own| !own.label.needed.is_empty() || !own.period.is_empty());
            let spread = spread(row, width, depth > 0 && is_named_below);
            for (column, heading) in columns.iter_mut().zip(spread) {
                if let Some(heading) = heading {
                    column.absorb(heading);
                }
            }
            // A scale that is said once, above any column, is the whole table's.
            let mut scales = row
                .iter()
                .flatten()
                .filter(|own| own.declared.scale.is_some() && own.is_general());
            if let (Some(own), None) = (scales.next(), scales.next())
                && own.period.is_empty()
            {
                columns[0].declared = or(columns[0].declared, own.declared);
            }
        }
        // A header further down may give new years and keep the columns' names, or the reverse.
        let is_named = columns[1..].iter().any(|own| !own.label.needed.is_empty());
        let is_dated = columns.iter().any(|own| own.period.year.is_some());
        for (column, (earlier, _)) in columns.iter_mut().zip(&self.earlier).skip(1) {
            if !is_named {
                column.label.extend(&earlier.label);
                column.declared = or(column.declared, earlier.declared);
            }
            if !is_dated {
                column.period = column.period.or(earlier.period);
            }
        }
        columns[0].declared = or(columns[0].declared, self.given);
        let names = |at: &usize| {
            among(
                NAMES,
                columns[*at].words.trim().trim_start_matches("fiscal "),
            )
        };
        self.naming = (0..width).filter(names).collect();
        let with_label = |own: Heading| {
            let label = Arc::new(own.label.clone());
            (own, label)
        };
        self.columns = columns.into_iter().map(with_label).collect();
    }
}

/// The heading over each column. One that spans several is written over the first or the middle.
fn spread(row: &[Option<Heading>], width: usize, can_span: bool) -> Vec<Option<&Heading>> {
    let mut all = Vec::from_iter((0..width).map(|at| row.get(at)?.as_ref()));
    let filled = Vec::from_iter((1..width).filter(|at| all[*at].is_some()));
    let is_general =
        |at: &usize| all[*at].is_some_and(|own| own.is_general() && own.period.year.is_none());
    if filled.is_empty() || !(can_span || filled.len() == 1 && filled.iter().all(is_general)) {
        return all;
    }
    let block = (width - 1) / filled.len();
    let is_even = (width - 1).is_multiple_of(filled.len())
        && filled
            .iter()
            .enumerate()
            .all(|(place, at)| (at - 1) / block == place)
        && !filled.iter().any(|at| {
            all[*at].is_some_and(|own| own.is_change || own.declared.unit == Unit::Percent)
        });
    let own = all.clone();
    for (at, heading) in all.iter_mut().enumerate().skip(1) {
        let before = filled.iter().rev().find(|filled| **filled <= at);
        let over = if is_even {
            filled.get((at - 1) / block)
        } else {
            before.or(filled
                .first()
                .filter(|at| own[**at].is_some_and(|own| own.is_general())))
        };
        *heading = over.and_then(|at| own[*at]);
    }
    all
}
