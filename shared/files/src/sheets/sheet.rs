//! One sheet's live cells, whichever format held them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use tribunal_documents::{GridRow, write_grid};
use tribunal_text::document::{Builder, Cell, Kind, Omission, Position, Prose, Unread};

use super::hidden::Lines;
use crate::apart::write_margins;

/// A merge can run down a whole column, far below the last value.
const LONGEST_MERGE: usize = 1_000;

/// Rows and columns count from 0.
#[derive(Default)]
pub(crate) struct Sheet {
    pub name: String,
    /// Row, column and text.
    cells: Vec<(u32, u32, String)>,
    veiled: Vec<(Veil, (u32, u32, String))>,
    pub merges: Vec<Merge>,
    pub rows: Lines,
    pub columns: Lines,
    /// The paragraphs that are drawn over its cells.
    pub boxes: Vec<String>,
    /// What is printed above and below each of its pages.
    pub margins: Vec<String>,
}

/// Why a reader does not take a cell for live.
#[derive(Clone, Copy)]
pub(crate) enum Veil {
    /// Its format shows nothing.
    Blank,
    Struck,
}

pub(crate) struct Merge {
    pub rows: Range<u32>,
    pub columns: Range<u32>,
}

impl Sheet {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, row: u32, column: u32, (text, veil): (String, Option<Veil>)) {
        match veil {
            _ if text.trim().is_empty() => {}
            Some(veil) => self.veiled.push((veil, (row, column, text))),
            None => self.cells.push((row, column, text)),
        }
    }

    pub fn count(&self) -> usize {
        self.cells.len() + self.veiled.len()
    }

    pub fn write(mut self, builder: &mut Builder<'_>) {
        for (veil, cell) in std::mem::take(&mut self.veiled) {
            match veil {
                // Whoever gets the draft sees the value on selecting its cell.
                Veil::Blank if builder.is_draft() => self.cells.push(cell),
                Veil::Blank => builder.leave_out(Omission::HiddenText),
                Veil::Struck => builder.leave_out(Omission::Deletions),
            }
        }
        self.cells.sort_by_key(|&(row, column, _)| (row, column));
        let ends = self.fill_merges();
        let before = self.cells.len();
        let hidden_rows = std::mem::take(&mut self.rows).hidden();
        let hidden_columns = std::mem::take(&mut self.columns).hidden();
        let is_unclear = |(row, column, _): &(u32, u32, String)| {
            hidden_rows.doubts(*row) || hidden_columns.doubts(*column)
        };
        if self.cells.iter().any(is_unclear) {
            builder.skip(Unread::HiddenCells(self.name.clone()));
        }
        self.cells
            .retain(|(row, column, _)| !hidden_rows.holds(*row) && !hidden_columns.holds(*column));
        if self.cells.len() < before {
            builder.leave_out(Omission::HiddenCells);
        }
        if builder.is_draft() {
            write_margins(builder, &self.margins);
        }
        if self.cells.is_empty() && self.boxes.is_empty() {
            return;
        }
        let first_row = self.cells.first().map_or(0, |cell| cell.0);
        // Columns that are empty throughout only space the others out.
        let columns = Vec::from_iter(
            self.cells
                .iter()
                .map(|cell| cell.1)
                .collect::<BTreeSet<u32>>(),
        );
        let sheet = builder.add_sheet(&self.name);
        builder.place(Some(Position::SheetRow(sheet, first_row + 1)));
        builder.block(Kind::Heading(1), Prose::from(&*self.name));
        let rows = || self.cells.chunk_by(|a, b| a.0 == b.0);
        let mut widths = BTreeMap::<usize, usize>::new();
        rows().for_each(|row| *widths.entry(row.len()).or_default() += 1);
        let width = widths
            .into_iter()
            .max_by_key(|&(width, rows)| width * rows)
            .map_or(1, |(width, _)| width);
        let mut last = first_row;
        let laid_out = |row: &[(u32, u32, String)]| {
            let (number, mut cells, mut filled) = (row[0].0, Vec::new(), 0);
            let place = |column: u32| columns.partition_point(|&used| used < column);
            for (_, column, text) in row {
                let own = place(*column);
                if own >= filled {
                    cells.extend(columns[filled..own].iter().map(|&column| Cell {
                        column: Some(column),
                        ..Cell::new(Prose::default())
                    }));
                    filled = ends
                        .get(&(number, *column))
                        .map_or(own + 1, |&end| place(end));
                    cells.push(Cell {
                        across: filled - own,
                        column: Some(*column),
                        ..Cell::new(Prose::from(&**text))
                    });
                }
            }
            let follows_gap =
                std::mem::replace(&mut last, number) + 1 < number && !hidden_rows.holds(number - 1);
            GridRow {
                position: Some(Position::SheetRow(sheet, number.saturating_add(1))),
                cells,
                follows_gap,
            }
        };
        write_grid(builder, rows().map(laid_out), width);
        builder.place(Some(Position::Sheet(sheet)));
        for words in &self.boxes {
            builder.block(Kind::Paragraph, Prose::from(&**words));
        }
        builder.place(None);
    }

    /// Repeats each merged cell down the rows that have other values, and gives the column at
    /// which each of those ends.
    fn fill_merges(&mut self) -> HashMap<(u32, u32), u32> {
        let (mut ends, mut copies) = (HashMap::new(), Vec::new());
        let mut used: Vec<u32> = self.cells.iter().map(|cell| cell.0).collect();
        used.dedup();
        for Merge { rows, columns } in self.merges.iter().filter(|merge| !merge.columns.is_empty())
        {
            let Ok(at) = self
                .cells
                .binary_search_by_key(&(rows.start, columns.start), |cell| (cell.0, cell.1))
            else {
                continue;
            };
            let own = used[used.partition_point(|&row| row < rows.start)..].iter();
            for &row in own.take_while(|row| rows.contains(row)).take(LONGEST_MERGE) {
                ends.insert((row, columns.start), columns.end);
                copies.extend(
                    (row > rows.start).then(|| (row, columns.start, self.cells[at].2.clone())),
                );
            }
        }
        // A value that a merge covers is not shown, so the copy must come first.
        copies.append(&mut self.cells);
        copies.sort_by_key(|&(row, column, _)| (row, column));
        self.cells = copies;
        ends
    }
}

impl From<calamine::Dimensions> for Merge {
    fn from(calamine::Dimensions { start, end }: calamine::Dimensions) -> Self {
        Self {
            rows: start.0..end.0.saturating_add(1),
            columns: start.1..end.1.saturating_add(1),
        }
    }
}
