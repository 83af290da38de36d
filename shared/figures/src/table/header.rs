//! What a table's header rows say of each column.

use std::sync::Arc;

use tribunal_text::figures::{Declared, Unit};
use tribunal_text::wording::among;

use super::cell::Cell;
use super::heading::{Heading, or};
use crate::term::Label;

/// A column of one of these holds names, though they are written in digits.
const NAMES: &str = "year years fy id no code ref note notes date period quarter month week rank";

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
