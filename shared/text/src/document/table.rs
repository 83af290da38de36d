//! Writes a table's rows so that every value stays in its column.

use super::block::Kind;
use super::builder::{Builder, RowFacts};
use super::captions::Kin;
use super::layout::LONGEST_ROW;
use super::locator::Position;
use super::prose::Prose;

const MOST_COLUMNS: usize = 1_000;
pub const MOST_HEADER_ROWS: usize = 6;

#[derive(Debug, Clone)]
pub struct Cell {
    pub prose: Prose,
    /// The columns and the rows that it fills, each at least 1.
    pub across: usize,
    pub down: usize,
    /// Whether the file marks it as a heading.
    pub is_header: bool,
    /// Where it begins in a sheet, from 0.
    pub column: Option<u32>,
}

#[derive(Default)]
pub struct TableWriter {
    table: Option<u32>,
    /// The table of the rows that fit no columns.
    loose: Option<u32>,
    /// The table with which the file's own began.
    opening: Option<u32>,
    /// For each column, a merged cell's words and the rows that it has still to fill.
    hanging: Vec<(String, usize)>,
    /// The first row waits for the next, which may go on naming the columns.
    first: Option<Row>,
    names: Option<Vec<String>>,
    /// The first row's.
    width: usize,
    rows: u32,
    /// Whether the file has a header row, and left it empty.
    is_nameless: bool,
}

struct Row {
    /// One for each column.
    slots: Vec<Slot>,
    is_marked: bool,
    /// Whether only its first cell is marked, as in a list of properties.
    is_labelled: bool,
    /// How many of the file's rows it stands for.
    depth: usize,
    number: u32,
    position: Option<Position>,
}

struct Slot {
    prose: Prose,
    /// Whether its cell fills several columns.
    is_wide: bool,
    column: Option<u32>,
}

impl Cell {
    pub fn new(prose: Prose) -> Self {
        Self {
            prose,
            across: 1,
            down: 1,
            is_header: false,
            column: None,
        }
    }
}

impl TableWriter {
    /// `cells` leaves out the places that merged cells fill, as HTML does.
    pub fn row(&mut self, builder: &mut Builder<'_>, mut cells: Vec<Cell>) {
        self.rows += 1;
        let is_alone = cells.len() == 1 && self.hanging.iter().all(|(_, rows)| *rows == 0);
        if is_alone && self.width == 0 {
            let title = cells.remove(0);
            let kind = if title.across > 1 {
                Kind::Caption
            } else {
                Kind::Paragraph
            };
            return builder.block(kind, title.prose);
        }
        // A label across the whole table is said once.
        if is_alone && cells[0].across >= self.width {
            cells[0].across = 1;
            let row = self.laid_out(cells, builder.position());
            self.finish(builder);
            return self.write(builder, row, false);
        }
        let is_header_row = !cells.is_empty() && cells.iter().all(|cell| cell.is_header);
        let mut row = self.laid_out(cells, builder.position());
        if row.slots.iter().all(|slot| slot.prose.is_empty()) {
            self.is_nameless |= self.width == 0 && is_header_row;
            return;
        }
        if self.width == 0 {
            (self.width, self.first) = (row.slots.len(), Some(row));
            return;
        }
        row.slots
            .resize_with(row.slots.len().max(self.width), Slot::empty);
        if let Some(first) = self
            .first
            .as_mut()
            .filter(|first| first.is_continued_by(&row))
        {
            return first.absorb(row);
        }
        self.finish(builder);
        // A long table repeats its header on each page.
        if self
            .names
            .as_ref()
            .is_none_or(|names| !row.words().eq(names))
        {
            self.write(builder, row, false);
        }
    }

    /// For a row of which it cannot be told in which columns its values stand. They get no names.
    pub fn loose_row(&mut self, builder: &mut Builder<'_>, cells: Vec<Cell>) {
        self.finish(builder);
        let mut apart = Self {
            table: self.loose,
            rows: self.rows + 1,
            ..Self::default()
        };
        let row = apart.laid_out(cells, builder.position());
        let kin = self.table.map(Kin::Part).or(self.opening.map(Kin::Sequel));
        apart.write_as(builder, row, false, kin);
        (self.loose, self.rows) = (apart.table, apart.rows);
    }

    /// The rows that follow have other columns, within what the file has as one table.
    pub fn begin_anew(&mut self, builder: &mut Builder<'_>) {
        self.finish(builder);
        *self = Self {
            opening: self.opening.or(self.table).or(self.loose),
            rows: self.rows,
            ..Self::default()
        };
    }

    /// Counts a row of the file that is not written as one.
    pub fn pass_row(&mut self) {
        self.rows += 1;
    }

    /// Writes what is held back. More rows may follow.
    pub fn finish(&mut self, builder: &mut Builder<'_>) {
        if let Some(row) = self.first.take() {
            // Two columns are as often names and their values, and a draft's first pair needs checking.
            let is_data =
                self.is_nameless || row.is_labelled || builder.is_draft() && self.width == 2;
            let is_header = row.is_marked || !is_data && could_name_columns(row.words());
            let names = row.words().map(str::to_owned).collect();
            self.write(builder, row, is_header);
            self.names = is_header.then_some(names);
        }
    }

    pub fn has_columns(&self) -> bool {
        self.first.is_some() || self.names.is_some()
    }

    fn laid_out(&mut self, cells: Vec<Cell>, position: Option<Position>) -> Row {
        let filled = || cells.iter().filter(|cell| !cell.prose.is_empty());
        let is_marked = filled().all(|cell| cell.is_header);
        let is_labelled = !is_marked && filled().any(|cell| cell.is_header);
        let (mut slots, mut cells) = (Vec::<Slot>::new(), cells.into_iter());
        loop {
            let ahead = self.hanging.get_mut(slots.len()..).unwrap_or_default();
            if let Some((words, rows @ 1..)) = ahead.first_mut() {
                *rows -= 1;
                slots.push(Slot {
                    prose: Prose::from(&**words),
                    ..Slot::empty()
                });
            } else if let Some(cell) = cells.next() {
                self.fill(&mut slots, cell);
            } else if ahead.iter().any(|(_, rows)| *rows > 0) {
                slots.push(Slot::empty());
            } else {
                break;
            }
        }
        Row {
            slots,
            is_marked,
            is_labelled,
            depth: 1,
            number: self.rows,
            position,
        }
    }

    fn fill(&mut self, slots: &mut Vec<Slot>, mut cell: Cell) {
        if cell.prose.as_str().contains(['\n', '|']) {
            let on_one_line =
                |_: &str, all: &str| crate::wording::single_spaced(all).replace('|', "\\|");
            cell.prose.rewrite(0, on_one_line);
        }
        let start = slots.len();
        // Pages often give a cell more columns than the table has.
        let room = if self.width > 0 {
            self.width
        } else {
            MOST_COLUMNS
        };
        let across = cell.across.min(room.saturating_sub(start)).max(1);
        let is_merged = across > 1 || cell.down > 1;
        // A long text would swamp the rows that only repeat it.
        let words =
            Some(cell.prose.as_str()).filter(|words| is_merged && words.len() <= LONGEST_ROW / 8);
        let words = words.unwrap_or("〃").to_owned();
        let slot = |prose| Slot {
            prose,
            is_wide: across > 1,
            column: cell.column,
        };
        slots.push(slot(cell.prose));
        slots.extend((1..across).map(|_| slot(Prose::from(&*words))));
        if cell.down > 1 && slots.len() <= MOST_COLUMNS {
            self.hanging
                .resize(self.hanging.len().max(slots.len()), Default::default());
            self.hanging[start..slots.len()].fill((words, cell.down - 1));
        }
    }

    fn write(&mut self, builder: &mut Builder<'_>, row: Row, is_header: bool) {
        self.write_as(builder, row, is_header, self.opening.map(Kin::Sequel));
    }

    fn write_as(&mut self, builder: &mut Builder<'_>, row: Row, is_header: bool, kin: Option<Kin>) {
        if row.slots.iter().all(|slot| slot.prose.is_empty()) {
            return;
        }
        let later = builder.position();
        builder.place(row.position);
        let bytes: usize = row.words().map(|words| words.len() + 3).sum();
        let mut line = Prose::default();
        if bytes < LONGEST_ROW {
            // Names that were joined from several rows stand in no one cell.
            let known = row.slots.iter().filter(|_| row.depth == 1);
            let columns = &Vec::from_iter(known.map_while(|slot| slot.column));
            for slot in row.slots {
                line.push(" | ");
                line.append(slot.prose);
            }
            line.push(" |");
            let about = RowFacts {
                is_header,
                number: row.number,
                kin,
                columns,
            };
            builder.row(&mut self.table, line, about);
        } else {
            let names = self.names.as_deref().unwrap_or_default();
            let filled = row
                .slots
                .into_iter()
                .enumerate()
                .filter(|(_, slot)| !slot.prose.is_empty());
            for (column, slot) in filled {
                line.push(if line.is_empty() { "" } else { "; " });
                if let Some(name) = names.get(column).filter(|name| !name.is_empty()) {
                    line.push(&format!("{name}: "));
                }
                line.append(slot.prose);
            }
            builder.block(Kind::Paragraph, line);
        }
        builder.place(later);
    }
}

impl Slot {
    fn empty() -> Self {
        Self {
            prose: Prose::default(),
            is_wide: false,
            column: None,
        }
    }

    fn adds_nothing_to(&self, above: &Self) -> bool {
        above.prose.as_str().ends_with(self.prose.as_str())
    }
}

impl Row {
    fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.slots.iter().map(|slot| slot.prose.as_str())
    }

    /// As "2023" over "Q1" and "Q2" is.
    fn is_continued_by(&self, next: &Self) -> bool {
        let mut pairs = self.slots.iter().zip(&next.slots);
        let divides = self.slots.iter().any(|slot| slot.is_wide)
            && could_name_columns(next.words())
            && pairs.all(|(above, below)| {
                above.is_wide || above.prose.is_empty() || below.adds_nothing_to(above)
            });
        self.depth < MOST_HEADER_ROWS
            && self.slots.len() == next.slots.len()
            && (divides || self.is_marked && next.is_marked)
    }

    fn absorb(&mut self, next: Self) {
        self.depth += 1;
        for (above, below) in self.slots.iter_mut().zip(next.slots) {
            above.is_wide = below.is_wide;
            if !below.adds_nothing_to(above) {
                above.prose.space();
                above.prose.append(below.prose);
            }
        }
        self.is_marked = true;
    }
}

/// Whether a row holds no amount. Years, and figures among words, can name columns.
pub fn could_name_columns<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let is_date =
        |cell: &str| cell.matches(['-', '/']).count() > 0 && cell.starts_with(char::is_numeric);
    cells.all(|cell| {
        !cell.contains(char::is_numeric)
            || cell.contains(char::is_alphabetic)
            || is_year(cell)
            || is_date(cell)
    })
}

pub fn is_year(cell: &str) -> bool {
    cell.parse()
        .is_ok_and(|year: u16| (1800..2200).contains(&year))
}

/// Of a row as a document's text has it.
pub fn cells(row: &str) -> Vec<&str> {
    let inner = row.strip_prefix('|').and_then(|row| row.strip_suffix(" |"));
    inner.unwrap_or(row).split(" |").map(str::trim).collect()
}

/// A row with each value after its column's name, as `Lake: Tarn; Depth: 12`.
pub fn spelt_out(columns: &str, row: &str) -> String {
    let (names, values) = (cells(columns), cells(row));
    let named = |(column, value): (usize, &&str)| match names.get(column) {
        Some(name) if !name.is_empty() && name != value && values.len() > 1 => {
            format!("{name}: {value}")
        }
        _ => (*value).to_owned(),
    };
    let filled = values
        .iter()
        .enumerate()
        .filter(|(_, value)| !value.is_empty());
    filled.map(named).collect::<Vec<_>>().join("; ")
}
