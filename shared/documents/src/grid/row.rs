//! One row of a sheet, a CSV file or a table in a text.

use tribunal_text::document::{Builder, Cell, Kind, Position, Prose, TableWriter, states_units};

use super::values;

pub struct GridRow {
    pub position: Option<Position>,
    pub cells: Vec<Cell>,
    /// Whether an empty row comes before it.
    pub follows_gap: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// The rows are all that a file or a sheet has, so its titles are headings.
    Alone,
    /// They are one table of a text.
    InText,
}

impl GridRow {
    pub(super) fn empty() -> Self {
        Self {
            position: None,
            cells: Vec::new(),
            follows_gap: false,
        }
    }

    pub(super) fn trimmed(mut self) -> Self {
        while self.cells.pop_if(|cell| cell.prose.is_empty()).is_some() {}
        self
    }

    /// One for each column.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        let repeated = self
            .cells
            .iter()
            .map(|cell| std::iter::repeat_n(cell.prose.as_str(), cell.across));
        repeated.flatten()
    }

    pub(super) fn filled(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| !cell.prose.is_empty())
            .count()
    }

    /// One cell alone, or a label and its value above a much wider table.
    pub(super) fn is_title(&self, width: usize) -> bool {
        let is_group = |cell: &Cell| cell.across > 1 && self.cells.len() > 1 && cell.across < width;
        match self.filled() {
            1 => (self.cells.len() == 1 || width > 2) && !self.cells.iter().any(is_group),
            filled => filled == 2 && self.words().count() == 2 && width > 3,
        }
    }

    /// Whether it is a note of units for all of so many columns.
    pub(super) fn gives_units_of(&self, width: usize) -> bool {
        let is_units = |words| values::is_note(words) && states_units(words);
        match &self.cells[..] {
            [own] => is_units(own.prose.as_str()),
            [stub, own] => {
                stub.prose.is_empty()
                    && own.across + 1 >= width.max(3)
                    && is_units(own.prose.as_str())
            }
            _ => false,
        }
    }

    pub(super) fn into_prose(self) -> Prose {
        let mut all = Prose::default();
        for cell in self.cells {
            all.space();
            all.append(cell.prose);
        }
        all
    }

    pub(super) fn write_title(
        self,
        builder: &mut Builder<'_>,
        writer: &mut TableWriter,
        kind: Kind,
    ) {
        builder.place(self.position);
        builder.block(kind, self.into_prose());
        writer.pass_row();
    }

    pub(super) fn write(
        mut self,
        builder: &mut Builder<'_>,
        writer: &mut TableWriter,
        setting: Setting,
    ) {
        builder.place(self.position);
        // In a sheet, one cell alone is a value as often as a label.
        if setting == Setting::Alone || !writer.has_columns() {
            let least = self.cells.len().max(2);
            self.cells
                .resize_with(least, || Cell::new(Prose::default()));
        }
        writer.row(builder, self.cells);
    }
}
