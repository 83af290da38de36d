//! Closes up a table that was set out for print, as filings are: with columns that hold only signs,
//! or only space. Its cells' places are known.

use tribunal_text::document::{Builder, Cell, Prose};

use super::row::{GridRow, Setting};
use super::signs::{Piece, is_sign, joined};
use super::values::is_value;
use super::write::write;

/// A wider table, or one with a taller cell, is no printed one.
pub(super) const WIDEST: usize = 400;
const TALLEST: usize = 60;

pub(crate) fn is_spaced(rows: &[Vec<Cell>]) -> bool {
    let is_amount = |cell: &Cell| is_value(cell.prose.as_str());
    let has = |row: &Vec<Cell>, wanted: &dyn Fn(&Cell) -> bool| row.iter().any(wanted);
    let mut valued = rows.iter().filter(|row| has(row, &is_amount)).peekable();
    let has_spans = rows.iter().flatten().any(|cell| cell.across > 1);
    // Each amount but the first has an empty cell before it.
    let is_padded = |row: &Vec<Cell>| {
        let mut pairs = row.windows(2).filter(|pair| is_amount(&pair[1])).peekable();
        pairs.peek().is_some() && pairs.all(|pair| pair[0].prose.is_empty())
    };
    let is_signed = |row: &Vec<Cell>| has(row, &|cell| is_sign(cell.prose.as_str()));
    let reach = |row: &Vec<Cell>| row.iter().map(|own| own.across.min(WIDEST)).sum::<usize>();
    let is_tall = |cell: &Cell| cell.down > TALLEST;
    rows.iter()
        .all(|row| reach(row) < WIDEST && !has(row, &is_tall))
        && valued.peek().is_some()
        && (valued.clone().any(is_signed) || has_spans && valued.all(is_padded))
}

/// `rows` leave out the places that merged cells fill, as HTML does.
pub(crate) fn write_spaced(builder: &mut Builder<'_>, rows: Vec<Vec<Cell>>) {
    let mut rows = Vec::from_iter(placed(rows).into_iter().map(joined));
    widen_over_signs(&mut rows);
    let columns = columns(&rows);
    let position = builder.position();
    let laid_out = |row: Vec<Piece>| {
        let (mut cells, mut filled) = (Vec::new(), 0);
        for Piece { cell, own, .. } in row {
            let place = |at| columns.partition_point(|&column| column < at);
            let start = place(own.start).max(filled);
            cells.extend((filled..start).map(|_| Cell::new(Prose::default())));
            filled = place(own.end).max(start + 1);
            let across = filled - start;
            cells.push(Cell { across, ..cell });
        }
        GridRow {
            position,
            cells,
            follows_gap: false,
        }
    };
    write(
        builder,
        rows.into_iter().map(laid_out),
        columns.len(),
        Setting::InText,
    );
}

/// A cell that reaches down is said again in each of its rows.
fn placed(rows: Vec<Vec<Cell>>) -> Vec<Vec<Piece>> {
    let mut hanging: Vec<Piece> = Vec::new();
    let place = |cells: Vec<Cell>| {
        let (mut row, mut next) = (std::mem::take(&mut hanging), 0);
        let above = Vec::from_iter(row.iter().map(|piece| piece.own.clone()));
        let mut above = above.into_iter().peekable();
        for cell in cells {
            while let Some(taken) = above.next_if(|taken| taken.start <= next) {
                next = next.max(taken.end);
            }
            let piece = Piece::new(cell, next);
            next = piece.own.end;
            row.push(piece);
        }
        row.sort_by_key(|piece| piece.own.start);
        for piece in &mut row {
            let down = std::mem::replace(&mut piece.cell.down, 1) - 1;
            if down > 0 && piece.own.start < WIDEST {
                let prose = Prose::from(piece.words());
                let cell = Cell {
                    prose,
                    down,
                    ..piece.cell
                };
                hanging.push(Piece::new(cell, piece.own.start));
            }
        }
        row.retain(|piece| !piece.words().is_empty());
        row
    };
    rows.into_iter().map(place).collect()
}

/// An amount's column and its signs' are one, unless some row has two things to put there.
fn widen_over_signs(rows: &mut [Vec<Piece>]) {
    let signed = rows.iter().flatten().filter(|own| own.reach != own.own);
    let mut reaches = Vec::from_iter(signed.map(|piece| piece.reach.clone()));
    reaches.sort_by_key(|reach| reach.start);
    reaches.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        earlier.end = earlier.end.max(if overlaps { later.end } else { 0 });
        overlaps
    });
    for reach in reaches {
        let meets = |piece: &Piece| piece.own.start < reach.end && reach.start < piece.own.end;
        if rows
            .iter()
            .all(|row| row.iter().filter(|own| meets(own)).count() < 2)
        {
            for piece in rows.iter_mut().flatten().filter(|own| meets(own)) {
                piece.own = piece.own.start.min(reach.start)..piece.own.end.max(reach.end);
            }
        }
    }
}

/// The fewest places such that each cell covers one.
fn columns(rows: &[Vec<Piece>]) -> Vec<usize> {
    let mut all = Vec::from_iter(rows.iter().flatten().map(|piece| &piece.own));
    all.sort_by_key(|own| own.end);
    let mut columns = Vec::new();
    for own in all {
        if columns.last().is_none_or(|&last| last < own.start) {
            columns.push(own.end - 1);
        }
    }
    columns
}
