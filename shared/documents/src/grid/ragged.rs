//! Lines up a table between bars. Copied from a filing, it has lost its spans and most of its blank
//! cells, so that only counting says where a value stands.

use tribunal_text::document::{Builder, Cell, Kind, MOST_HEADER_ROWS, Prose, TableWriter, is_year};

use super::signs::{Piece, joined};
use super::spaced::{WIDEST, write_spaced};
use super::stack::{self, Names, Shape};
use super::values::{CURRENCY_SIGNS, LONGEST_NAME, has_year, is_absence, is_note, is_value};

struct Row {
    /// Never empty.
    pieces: Vec<Piece>,
    /// How many cells it was written with.
    length: usize,
}

pub(crate) fn write_ragged(builder: &mut Builder<'_>, rows: Vec<Vec<Prose>>) {
    let cells = |row: Vec<Prose>| Vec::from_iter(row.into_iter().map(Cell::new));
    if is_rectangular(&rows) {
        return write_spaced(builder, rows.into_iter().map(cells).collect());
    }
    let read = |row: Vec<Prose>| Row {
        length: row.len(),
        pieces: joined(Piece::all(cells(row))),
    };
    let mut rows = Vec::from_iter(
        rows.into_iter()
            .map(read)
            .filter(|row| !row.pieces.is_empty()),
    );
    let (mut writer, mut tables) = (TableWriter::default(), Vec::new());
    for (start, is_sure) in starts(&rows).into_iter().rev() {
        tables.push((rows.split_off(start), is_sure));
    }
    for (rows, is_sure) in tables.into_iter().rev() {
        match Some(head_depth(&rows))
            .filter(|_| is_sure)
            .and_then(|depth| fit(&rows, depth))
        {
            Some(fit) => write_named(builder, &mut writer, rows, fit),
            None => rows
                .into_iter()
                .for_each(|row| writer.loose_row(builder, row.into_cells())),
        }
        writer.begin_anew(builder);
    }
}

/// Whether it was written with every blank cell, so that a cell's place is its column.
fn is_rectangular(rows: &[Vec<Prose>]) -> bool {
    let (Some(first), Some(last)) = (rows.first(), rows.last()) else {
        return false;
    };
    let opens_with_word = |row: &[Prose]| {
        row.iter()
            .any(|own| own.as_str().contains(char::is_alphabetic))
            || row.iter().any(|own| is_year(own.as_str()))
    };
    let dates = first
        .iter()
        .take(2)
        .filter(|own| has_year(own.as_str()))
        .count();
    let lacks_stub = dates == 2 && last.first().is_some_and(|own| !is_value(own.as_str()));
    rows.len() > 1
        && (2..WIDEST).contains(&first.len())
        && rows
            .iter()
            .all(|row| row.len() == first.len() || row.len() == 1)
        && opens_with_word(first)
        && !lacks_stub
        && !is_listed(first.iter().map(Prose::as_str))
}

/// Lists and footnotes are often set as tables, with a mark beside each statement.
fn is_listed<'a>(mut row: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_mark = |words: &str| {
        let is_short = words.chars().count() <= 4 && words.ends_with([')', '.']);
        !words.is_empty()
            && words != "#"
            && (is_short && words != "No." || !words.contains(char::is_alphanumeric))
    };
    let first = row.clone().next().unwrap_or_default();
    is_mark(first) && !is_note(first) && !first.starts_with(CURRENCY_SIGNS)
        || row.any(|words| words.len() > LONGEST_NAME)
}

/// Where each table begins, and whether its first rows surely are names.
fn starts(rows: &[Row]) -> Vec<(usize, bool)> {
    // That of the last row, if it held nothing but amounts.
    let (mut starts, mut width) = (vec![(0, true)], None);
    for (at, row) in rows.iter().enumerate().filter(|own| own.1.len() > 1) {
        if row.has_values() {
            width = row.words().skip(1).any(is_value).then_some(row.len());
            continue;
        }
        let is_figure = |words: &str| {
            is_absence(words) || words.starts_with(char::is_numeric) && !has_year(words)
        };
        let Some(width) = width.take_if(|_| !row.words().skip(1).all(is_figure)) else {
            continue;
        };
        let labels = rows[..at]
            .iter()
            .rev()
            .take_while(|row| row.len() == 1)
            .count();
        let is_repeat = |first: &Row| first.words().skip(1).eq(row.words().skip(1));
        let is_sure = row.len() != width
            || is_note(row.first())
            || row.words().skip(1).all(is_year)
            || rows.iter().take(at.min(MOST_HEADER_ROWS)).any(is_repeat);
        if rows[at..]
            .iter()
            .take(2 * MOST_HEADER_ROWS)
            .any(Row::has_values)
        {
            starts.push((at - labels, is_sure));
        }
    }
    starts
}

/// How many rows stand above the body, with the notes under the names.
fn head_depth(rows: &[Row]) -> usize {
    let width = rows.iter().map(Row::len).max().unwrap_or(0);
    let (mut depth, mut full) = (0, None::<&Row>);
    for (at, row) in rows.iter().enumerate().take(2 * MOST_HEADER_ROWS) {
        let is_named = row.len() == width && !is_note(row.first());
        // Once each column has a name, a row that has one of its own is data.
        let is_whole = |above: &Row| above.len() == width || above.words().all(has_year);
        if row.has_values() || is_listed(row.words()) || is_named && full.is_some_and(is_whole) {
            break;
        }
        if row.len() > 1 && full.is_some() && !rows[at..].iter().any(Row::has_values) {
            break;
        }
        if row.len() > 1
            || is_note(row.first()) && depth == at
            || full.is_none() && depth == at && width == 2
        {
            depth = at + 1;
        }
        full = Some(row)
            .filter(|row| row.len() > 1 && row.len() + 1 >= width)
            .or(full);
    }
    depth
}

/// A table's names, and for each row of its body the columns of its cells, where those can be told.
struct Fit {
    names: Names,
    places: Vec<Option<Vec<usize>>>,
}

fn fit(rows: &[Row], depth: usize) -> Option<Fit> {
    let (head, body) = rows.split_at(depth);
    let width = body
        .iter()
        .map(Row::len)
        .max()
        .filter(|width| (2..WIDEST).contains(width))?;
    let full = || body.iter().filter(|row| row.len() == width);
    let has_stub = full().all(|row| !is_value(row.first()));
    let keeps_blanks = full().all(|row| row.length == width);
    let place = |row: &Row| match row.len() {
        1 if !row.has_values() => Some(vec![0]),
        own if own == width => Some(Vec::from_iter(0..width)),
        _ if keeps_blanks
            && row.length == width
            && row.pieces.iter().all(|own| own.reach == own.own) =>
        {
            Some(row.pieces.iter().map(|piece| piece.own.start).collect())
        }
        // A total often has no name.
        own if own + 1 == width && has_stub && row.words().all(is_value) => {
            Some(Vec::from_iter(1..width))
        }
        _ => None,
    };
    let places = Vec::from_iter(body.iter().map(place));
    let words = |row: &Row| Vec::from_iter(row.pieces.iter().map(|own| own.cell.prose.clone()));
    // A date alone names a column, unless it is the first of several that each head some rows.
    if head.iter().all(|row| row.len() == 1) && body.iter().any(Row::is_period) {
        return None;
    }
    let names = stack::names(
        &Vec::from_iter(head.iter().map(words)),
        Shape { width, has_stub },
    )?;
    let is_misfit = |(name, value): (&Cell, &str)| {
        name.prose.as_str().starts_with('%') && value.starts_with(CURRENCY_SIGNS)
    };
    // Where most rows are short, the widest may be the one that is out of line.
    let is_sound = full().count() > places.iter().filter(|own| own.is_none()).count()
        && !full().any(|row| names.columns.iter().zip(row.words()).any(is_misfit));
    is_sound.then_some(Fit { names, places })
}

fn write_named(builder: &mut Builder<'_>, writer: &mut TableWriter, mut rows: Vec<Row>, fit: Fit) {
    let body = rows.split_off(rows.len() - fit.places.len());
    // A date above the names is only that of the first rows, if other dates follow.
    let has_periods = body.iter().any(Row::is_period);
    let is_period = |title: &Prose| has_periods && has_year(title.as_str());
    let (periods, titles): (Vec<_>, Vec<_>) = fit.names.titles.into_iter().partition(is_period);
    titles
        .into_iter()
        .for_each(|title| builder.block(Kind::Caption, title));
    writer.row(builder, fit.names.columns);
    periods
        .into_iter()
        .for_each(|period| writer.row(builder, vec![Cell::new(period)]));
    for (row, places) in body.into_iter().zip(fit.places) {
        let Some(places) = places else {
            writer.loose_row(builder, row.into_cells());
            continue;
        };
        let mut cells = Vec::new();
        for (cell, place) in row.into_cells().into_iter().zip(places) {
            cells.resize_with(place, || Cell::new(Prose::default()));
            cells.push(cell);
        }
        writer.row(builder, cells);
    }
}

impl Row {
    fn len(&self) -> usize {
        self.pieces.len()
    }

    fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.pieces.iter().map(Piece::words)
    }

    fn first(&self) -> &str {
        self.pieces[0].words()
    }

    fn is_period(&self) -> bool {
        self.len() == 1 && has_year(self.first())
    }

    fn has_values(&self) -> bool {
        self.words().any(is_value)
    }

    fn into_cells(self) -> Vec<Cell> {
        self.pieces.into_iter().map(|piece| piece.cell).collect()
    }
}
