//! Finds the tables in rows of cells, which have titles, notes and empty rows among them.

mod breaks;
mod head;
mod ragged;
mod signs;
mod spaced;
mod stack;
mod values;

use tribunal_text::document::{
    Builder, Cell, Kind, MOST_HEADER_ROWS, Position, Prose, TableWriter, states_units,
};

use self::breaks::Seen;
pub(crate) use self::ragged::write_ragged;
pub(crate) use self::spaced::{is_spaced, write_spaced};

const MOST_TITLES: usize = 4;
/// Enough to see the values under a table's titles and names.
const AHEAD: usize = MOST_HEADER_ROWS + 4;

pub struct GridRow {
    pub position: Option<Position>,
    pub cells: Vec<Cell>,
    /// Whether an empty row comes before it.
    pub follows_gap: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    /// The rows are all that a file or a sheet has, so its titles are headings.
    Alone,
    /// They are one table of a text.
    InText,
}

/// For a sheet or a CSV file. `width` is that of the usual row.
pub fn write_grid(builder: &mut Builder<'_>, rows: impl Iterator<Item = GridRow>, width: usize) {
    write(builder, rows, width, Setting::Alone);
}

fn write(
    builder: &mut Builder<'_>,
    rows: impl Iterator<Item = GridRow>,
    width: usize,
    setting: Setting,
) {
    let (mut rows, outside) = (rows.map(GridRow::trimmed).fuse(), builder.position());
    let (mut writer, mut ahead) = (TableWriter::default(), Vec::new());
    // `None` until the table's first row.
    let (mut seen, mut titles) = (None::<Seen>, 0);
    while !builder.is_full() {
        ahead.extend(rows.by_ref().take(AHEAD - ahead.len()));
        let Some(first) = ahead.first() else { break };
        if first.cells.is_empty() {
            ahead.remove(0);
            writer.pass_row();
            continue;
        }
        let coming = count_titles(&ahead, width);
        if seen
            .take_if(|seen| seen.ends_before(&ahead, coming))
            .is_some()
        {
            writer.begin_anew(builder);
            if setting == Setting::Alone {
                (writer, titles) = (TableWriter::default(), 0);
            }
        }
        match &mut seen {
            Some(seen) => {
                let row = ahead.remove(0);
                seen.add(&row);
                row.write(builder, &mut writer, setting);
            }
            None if coming > 0 => {
                let is_heading = titles == 0 && setting == Setting::Alone;
                let kind = if is_heading {
                    Kind::Heading(2)
                } else {
                    Kind::Caption
                };
                ahead.remove(0).write_title(builder, &mut writer, kind);
                titles += 1;
            }
            None => seen = Some(write_head(builder, &mut writer, &mut ahead, setting)),
        }
    }
    writer.finish(builder);
    builder.place(outside);
}

fn count_titles(rows: &[GridRow], width: usize) -> usize {
    let is_title = |&at: &usize| {
        let spans = |next| head::spans_years(&rows[at], next);
        rows[at].is_title(width) && !rows.get(at + 1).is_some_and(spans)
    };
    (0..rows.len().min(MOST_TITLES))
        .take_while(is_title)
        .count()
}

/// Takes the rows that name the columns, and a line of units under them.
fn write_head(
    builder: &mut Builder<'_>,
    writer: &mut TableWriter,
    rows: &mut Vec<GridRow>,
    setting: Setting,
) -> Seen {
    let (mut seen, mut depth) = (Seen::default(), head::depth(rows));
    let width = rows[0].words().count();
    let mut near = 1..rows.len().min(depth + 1);
    let is_head = !rows[0].words().any(values::is_value);
    if let Some(at) = near.find(|&at| is_head && rows[at].gives_units_of(width)) {
        depth -= usize::from(at < depth);
        let units = rows.remove(at);
        builder.place(units.position);
        builder.block(Kind::Caption, units.into_prose());
        // The row stays, empty, to be counted.
        rows.insert(depth, GridRow::empty());
    }
    let mut head = Vec::from_iter(rows.drain(..depth));
    head.iter().for_each(|row| seen.add_names(row));
    if depth > 1 {
        head::join(&mut head);
    }
    for row in head {
        row.write(builder, writer, setting);
    }
    seen
}

impl GridRow {
    fn empty() -> Self {
        Self {
            position: None,
            cells: Vec::new(),
            follows_gap: false,
        }
    }

    fn trimmed(mut self) -> Self {
        while self.cells.pop_if(|cell| cell.prose.is_empty()).is_some() {}
        self
    }

    /// One for each column.
    fn words(&self) -> impl Iterator<Item = &str> {
        let repeated = self
            .cells
            .iter()
            .map(|cell| std::iter::repeat_n(cell.prose.as_str(), cell.across));
        repeated.flatten()
    }

    fn filled(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| !cell.prose.is_empty())
            .count()
    }

    /// One cell alone, or a label and its value above a much wider table.
    fn is_title(&self, width: usize) -> bool {
        let is_group = |cell: &Cell| cell.across > 1 && self.cells.len() > 1 && cell.across < width;
        match self.filled() {
            1 => (self.cells.len() == 1 || width > 2) && !self.cells.iter().any(is_group),
            filled => filled == 2 && self.words().count() == 2 && width > 3,
        }
    }

    /// Whether it is a note of units for all of so many columns.
    fn gives_units_of(&self, width: usize) -> bool {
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

    fn into_prose(self) -> Prose {
        let mut all = Prose::default();
        for cell in self.cells {
            all.space();
            all.append(cell.prose);
        }
        all
    }

    fn write_title(self, builder: &mut Builder<'_>, writer: &mut TableWriter, kind: Kind) {
        builder.place(self.position);
        builder.block(kind, self.into_prose());
        writer.pass_row();
    }

    fn write(mut self, builder: &mut Builder<'_>, writer: &mut TableWriter, setting: Setting) {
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
