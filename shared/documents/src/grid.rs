//! Finds the tables in a sheet or a CSV file, which has titles, notes and empty rows among them.

use tribunal_text::document::{
    Builder, Cell, Kind, Position, Prose, TableWriter, could_name_columns,
};

/// One that is not empty.
pub struct GridRow {
    pub position: Position,
    pub cells: Vec<Cell>,
    /// Whether an empty row comes before it.
    pub follows_gap: bool,
}

/// `width` is that of the usual row.
pub fn write_grid(builder: &mut Builder<'_>, rows: impl Iterator<Item = GridRow>, width: usize) {
    let mut rows = rows.peekable();
    let (mut writer, mut titles) = (TableWriter::default(), 0);
    // The columns in which the open table has had amounts.
    let mut amounts: Vec<bool> = Vec::new();
    while let Some(mut row) = rows.next().filter(|_| !builder.is_full()) {
        while row.cells.last().is_some_and(|cell| cell.prose.is_empty()) {
            row.cells.pop();
        }
        let opener = if row.is_title(width) {
            rows.peek()
        } else {
            Some(&row)
        };
        if row.follows_gap && opener.is_some_and(|opener| opener.names_anew(&amounts)) {
            writer.finish(builder);
            (writer, titles, amounts) = (TableWriter::default(), 0, Vec::new());
        }
        builder.place(Some(row.position));
        if row.is_title(width) && !writer.has_columns() {
            let mut title = Prose::default();
            for cell in row.cells {
                title.space();
                title.append(cell.prose);
            }
            builder.block(
                if titles == 0 {
                    Kind::Heading(2)
                } else {
                    Kind::Caption
                },
                title,
            );
            titles += 1;
            continue;
        }
        amounts.resize(amounts.len().max(row.cells.len()), false);
        for (seen, words) in amounts.iter_mut().zip(row.words()) {
            *seen |= !could_name_columns([words].into_iter());
        }
        row.cells
            .resize_with(row.cells.len().max(2), || Cell::new(Prose::default()));
        writer.row(builder, row.cells);
    }
    writer.finish(builder);
    builder.place(None);
}

impl GridRow {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.prose.as_str())
    }

    fn filled(&self) -> usize {
        self.words().filter(|words| !words.is_empty()).count()
    }

    /// One cell alone, or a label and its value above a much wider table.
    fn is_title(&self, width: usize) -> bool {
        let reach: usize = self.cells.iter().map(|cell| cell.across).sum();
        let is_group = |cell: &Cell| cell.across > 1 && self.cells.len() > 1 && cell.across < width;
        match self.filled() {
            1 => (self.cells.len() == 1 || width > 2) && !self.cells.iter().any(is_group),
            filled => filled == 2 && reach == 2 && width > 3,
        }
    }

    /// Whether it has words where the table so far has had amounts.
    fn names_anew(&self, amounts: &[bool]) -> bool {
        let mut under_amounts = self
            .words()
            .zip(amounts)
            .filter(|(words, is_amount)| **is_amount && !words.is_empty())
            .peekable();
        self.filled() > 1
            && could_name_columns(self.words())
            && under_amounts.peek().is_some()
            && under_amounts.all(|(words, _)| {
                words.chars().filter(|c| c.is_alphanumeric()).count() > 1 && !is_absence(words)
            })
    }
}

fn is_absence(words: &str) -> bool {
    ["n/a", "na", "null", "none", "nan", "unknown", "tbd"]
        .iter()
        .any(|mark| words.eq_ignore_ascii_case(mark))
}
