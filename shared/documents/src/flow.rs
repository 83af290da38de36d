//! Running text with blocks, tables and formulas in it, written as its markup is met.

use tribunal_text::document::{Builder, Cell, Kind, Prose, TableWriter, reads_as_prose};

use crate::grid::{is_spaced, write_spaced};
use crate::scripts::{grouped, lowered, raised};

/// A row with more text than this, in a table without column names, lays out a page.
const LONGEST_BARE_ROW: usize = 1_500;
/// A longer table was not set out for print, and is written as it comes.
const MOST_HELD_ROWS: usize = 500;

pub struct Flow<'a> {
    builder: Builder<'a>,
    prose: Prose,
    kind: Kind,
    /// Innermost last.
    tables: Vec<Table>,
    is_sifting: bool,
}

#[derive(Default)]
struct Table {
    writer: TableWriter,
    /// The rows that wait until it is known whether the table was set out for print.
    held: Option<Vec<Vec<Cell>>>,
    /// The open row's cells, each with its blocks.
    cells: Vec<(Cell, Vec<(Kind, Prose)>)>,
    is_in_cell: bool,
    /// Whether the open row only places blocks on the page.
    is_layout: bool,
    is_all_layout: bool,
}

impl<'a> Flow<'a> {
    pub fn new(builder: Builder<'a>) -> Self {
        Self {
            builder,
            prose: Prose::default(),
            kind: Kind::Paragraph,
            tables: Vec::new(),
            is_sifting: false,
        }
    }

    pub fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }

    /// The open block's words.
    pub fn prose(&mut self) -> &mut Prose {
        &mut self.prose
    }

    /// Ends the open block. What follows is of this kind.
    pub fn begin(&mut self, kind: Kind) {
        let mut ended = (
            std::mem::replace(&mut self.kind, kind),
            std::mem::take(&mut self.prose),
        );
        // An item's words often begin with a paragraph inside it.
        if let Some(label) = ended.1.take_label() {
            match ended.1.is_empty() {
                true if ended.0 == Kind::Note => {
                    self.kind = Kind::Note;
                    self.prose.label(label);
                }
                true if kind == Kind::Item => self.prose.label(label),
                _ => ended.1.label(label),
            }
        }
        let table = self
            .tables
            .last_mut()
            .filter(|table| table.is_in_cell && !table.is_layout);
        match table.and_then(|table| table.cells.last_mut()) {
            _ if ended.1.is_empty() => {}
            Some((_, blocks)) => blocks.push(ended),
            None if self.is_sifting && !reads_as_prose(ended.1.as_str()) => {}
            None => self.builder.block(ended.0, ended.1),
        }
    }

    /// Ends the open block. While this is on, a block that is no prose is dropped.
    pub(crate) fn sift(&mut self, is_on: bool) {
        self.begin(self.kind);
        self.is_sifting = is_on;
    }

    /// A second break in a row ends the block.
    pub fn break_line(&mut self) {
        if self.prose.is_at_line_start() {
            self.begin(self.kind);
        } else {
            self.prose.break_line();
        }
    }

    /// A row that holds a table is no row of data.
    pub fn open_table(&mut self, is_layout: bool) {
        self.begin(Kind::Paragraph);
        if let Some(outer) = self.tables.last_mut() {
            outer.finish(&mut self.builder);
            outer.is_layout = true;
            outer.spill(&mut self.builder);
        }
        self.tables.push(Table {
            is_layout,
            is_all_layout: is_layout,
            held: Some(Vec::new()),
            ..Table::default()
        });
    }

    /// For a table whose author has said which row names its columns. Its cells stay as they are.
    pub(crate) fn open_ruled_table(&mut self) {
        self.open_table(false);
        if let Some(table) = self.tables.last_mut() {
            table.held = None;
        }
    }

    pub fn open_cell(&mut self, across: usize, down: usize, is_header: bool) {
        self.begin(Kind::Paragraph);
        if let Some(table) = self.tables.last_mut() {
            let cell = Cell {
                across: across.max(1),
                down: down.max(1),
                is_header,
                ..Cell::new(Prose::default())
            };
            table.cells.push((cell, Vec::new()));
            table.is_in_cell = true;
        }
    }

    pub fn close_row(&mut self) {
        self.begin(Kind::Paragraph);
        if let Some(table) = self.tables.last_mut() {
            table.close_row(&mut self.builder);
        }
    }

    pub fn close_table(&mut self) {
        self.close_row();
        if let Some(mut table) = self.tables.pop() {
            table.finish(&mut self.builder);
        }
    }

    pub fn is_in_table(&self) -> bool {
        !self.tables.is_empty()
    }

    /// Where the open block's text ends now, for the methods below.
    pub fn here(&self) -> usize {
        self.prose.as_str().len()
    }

    /// Makes what was written since `from` an exponent or a note's mark.
    pub fn raise(&mut self, from: usize, is_formula: bool) {
        self.prose
            .rewrite(from, |before, tail| raised(before, tail, is_formula));
    }

    pub fn lower(&mut self, from: usize, is_formula: bool) {
        self.prose
            .rewrite(from, |before, tail| lowered(before, tail, is_formula));
    }

    /// Brackets what was written since `from`, unless it is one term.
    pub fn group(&mut self, from: usize) {
        self.prose.rewrite(from, |_, tail| grouped(tail));
    }

    /// Keeps the next term of a formula from running into a number.
    pub fn set_apart(&mut self) {
        if self.prose.ends_in_digit() {
            self.prose.space();
        }
    }

    pub fn finish(mut self) -> Builder<'a> {
        while self.is_in_table() {
            self.close_table();
        }
        self.begin(Kind::Paragraph);
        self.builder
    }
}

impl Table {
    fn close_row(&mut self, builder: &mut Builder<'_>) {
        let blocks = || self.cells.iter().flat_map(|(_, blocks)| blocks);
        let is_article = |blocks: &[(Kind, Prose)]| {
            blocks.len() > 1
                && (self.cells.len() == 1 || blocks.iter().any(|b| matches!(b.0, Kind::Heading(_))))
        };
        let bytes: usize = blocks().map(|(_, prose)| prose.as_str().len()).sum();
        let is_page =
            bytes > LONGEST_BARE_ROW || self.cells.iter().any(|(_, blocks)| is_article(blocks));
        if self.is_layout
            || is_page
            || self
                .held
                .as_ref()
                .is_some_and(|rows| rows.len() >= MOST_HELD_ROWS)
        {
            self.release(builder);
        }
        if self.is_layout || is_page && !self.writer.has_columns() {
            self.spill(builder);
        } else if !self.cells.is_empty() {
            let joined = |(mut cell, blocks): (Cell, Vec<(Kind, Prose)>)| {
                for (_, prose) in blocks {
                    cell.prose.space();
                    cell.prose.append(prose);
                }
                cell
            };
            let row = self.cells.drain(..).map(joined).collect();
            match &mut self.held {
                Some(rows) => rows.push(row),
                None => self.writer.row(builder, row),
            }
        }
        (self.is_in_cell, self.is_layout) = (false, self.is_all_layout);
    }

    fn release(&mut self, builder: &mut Builder<'_>) {
        for row in self.held.take().into_iter().flatten() {
            self.writer.row(builder, row);
        }
    }

    fn finish(&mut self, builder: &mut Builder<'_>) {
        match self.held.take_if(|rows| is_spaced(rows)) {
            Some(rows) => write_spaced(builder, rows),
            None => self.release(builder),
        }
        self.writer.finish(builder);
    }

    fn spill(&mut self, builder: &mut Builder<'_>) {
        for (kind, prose) in self.cells.drain(..).flat_map(|(_, blocks)| blocks) {
            builder.block(kind, prose);
        }
    }
}
