//! The tables that lack a rule under their names, which the parser takes for running text.

use std::collections::VecDeque;
use std::ops::Range;

use tribunal_text::document::{Kind, Prose};

use crate::flow::Flow;
use crate::grid::write_ragged;
use crate::pipes;

pub(super) struct Unruled {
    /// The lines of each table that is still to come.
    tables: VecDeque<Vec<Range<usize>>>,
    open: Option<Table>,
}

struct Table {
    /// The cells that are still to end, each with its row.
    cells: VecDeque<(usize, Range<usize>)>,
    rows: Vec<Vec<Prose>>,
    end: usize,
}

impl Unruled {
    pub fn of(source: &str, part: Range<usize>) -> Self {
        Self {
            tables: pipes::tables(source, part).into(),
            open: None,
        }
    }

    /// Running text goes on at this byte. What was written before it is given to its cell.
    pub fn reach(&mut self, flow: &mut Flow<'_>, source: &str, byte: usize) {
        if self.open.as_ref().is_some_and(|table| table.end <= byte) {
            self.close(flow);
        }
        let is_past = |rows: &mut Vec<Range<usize>>| rows.last().is_none_or(|row| row.end <= byte);
        while self.tables.pop_front_if(is_past).is_some() {}
        if let Some(mut rows) = self.tables.pop_front_if(|rows| rows[0].start <= byte) {
            flow.begin(Kind::Paragraph);
            rows.retain(|row| byte < row.end);
            // A list's or a quotation's mark may stand before the first word.
            rows[0].start = rows[0].start.max(byte);
            let cells = rows.iter().enumerate().flat_map(|(nth, row)| {
                pipes::cells(source, row.clone())
                    .into_iter()
                    .map(move |cell| (nth, cell))
            });
            self.open = Some(Table {
                cells: cells.collect(),
                rows: vec![Vec::new(); rows.len()],
                end: rows[rows.len() - 1].end,
            });
        }
        if let Some(table) = &mut self.open {
            table.end_cells(flow, byte);
        }
    }

    /// Writes what `source[at]` says, without the bars between cells.
    pub fn text(&mut self, flow: &mut Flow<'_>, text: &str, source: &str, at: Range<usize>) {
        let Some(table) = self.open.as_mut().filter(|_| source[at.clone()] == *text) else {
            return flow.prose().push_from(text, source, at);
        };
        while let Some((_, cell)) = table.cells.front().filter(|own| own.1.start <= at.end) {
            let (own, end) = (cell.start.max(at.start)..cell.end.min(at.end), cell.end);
            flow.prose()
                .push_from(source.get(own.clone()).unwrap_or_default(), source, own);
            if end >= at.end {
                break;
            }
            table.end_cells(flow, end + 1);
        }
    }

    pub fn close(&mut self, flow: &mut Flow<'_>) {
        if let Some(mut table) = self.open.take() {
            table.end_cells(flow, usize::MAX);
            write_ragged(flow.builder(), table.rows);
        }
    }
}

impl Table {
    fn end_cells(&mut self, flow: &mut Flow<'_>, byte: usize) {
        while let Some((row, _)) = self.cells.pop_front_if(|own| own.1.end < byte) {
            self.rows[row].push(std::mem::take(flow.prose()));
        }
    }
}
