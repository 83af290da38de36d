//! Tells how many of a table's first rows name its columns, and how far each name reaches.

use tribunal_text::document::{Cell, MOST_HEADER_ROWS, Prose, is_year, states_units};

use super::row::GridRow;
use super::values::{LONGEST_NAME, is_completed_by, is_name, is_note, is_value};

/// Of `rows`, which begin a table. One means only that no second row joins the first.
pub(super) fn depth(rows: &[GridRow]) -> usize {
    let joins =
        |at: &usize| !rows[*at].follows_gap && goes_on(&rows[..*at], &rows[*at], &rows[at + 1..]);
    let mut later = 1..rows.len().min(MOST_HEADER_ROWS);
    let may_name = rows.first().is_some_and(|row| !row.words().any(is_value));
    1 + later
        .by_ref()
        .take_while(|at| may_name && joins(at))
        .count()
}

fn goes_on(head: &[GridRow], row: &GridRow, body: &[GridRow]) -> bool {
    let above = Vec::from_iter(head.last().into_iter().flat_map(GridRow::words));
    let own = Vec::from_iter(row.words());
    let over = |column: usize| above.get(column).copied().unwrap_or_default();
    let names = || {
        own.iter()
            .copied()
            .enumerate()
            .skip(1)
            .filter(|own| !own.1.is_empty())
    };
    if names().next().is_none() || is_value(own[0]) || !names().all(|own| is_name(own.1)) {
        return false;
    }
    let is_over_amounts = body.iter().any(|row| {
        let below = Vec::from_iter(row.words());
        names().any(|(column, _)| below.get(column).is_some_and(|own| is_value(own)))
    });
    let is_shared =
        |column: usize| over(column).is_empty() || column > 1 && over(column) == over(column - 1);
    let divides = names().any(|(column, _)| is_shared(column));
    let lacks_stub = own[0].is_empty() || is_note(own[0]) || own[0] == over(0);
    let completes =
        |(column, name)| states_units(name) || is_note(name) || is_completed_by(over(column), name);
    match is_over_amounts {
        true => {
            divides
                || lacks_stub && own[0] != over(0)
                || own[0].is_empty()
                || names().all(completes)
        }
        false => divides && (lacks_stub || over(0).is_empty()) && !body.is_empty(),
    }
}

/// Whether `row` is one name, for the years that `next` has.
pub(super) fn spans_years(row: &GridRow, next: &GridRow) -> bool {
    let mut filled = row.words().enumerate().filter(|own| !own.1.is_empty());
    filled.next().is_some_and(|(column, words)| {
        let below = next.words().nth(column).unwrap_or_default();
        column > 0 && !next.words().any(is_value) && is_completed_by(words, below)
    })
}

/// Marks the rows as one header, in which a group's name is carried right over blank cells.
pub(super) fn join(head: &mut [GridRow]) {
    let width = head
        .iter()
        .map(|row| row.words().count())
        .max()
        .unwrap_or(0);
    // The columns at which a higher row's group begins.
    let mut starts = vec![false; width];
    for at in 0..head.len() {
        let (upper, lower) = head.split_at_mut(at + 1);
        let row = &mut upper[at];
        let blanks = width - row.words().count();
        row.cells
            .extend((0..blanks).map(|_| Cell::new(Prose::default())));
        // Where the file merges cells, it says itself how far a name reaches.
        if let Some(last) = lower.last().filter(|_| row.cells.len() == width) {
            carry_right(&mut row.cells, &Vec::from_iter(last.words()), &mut starts);
        }
        row.cells.iter_mut().for_each(|cell| cell.is_header = true);
    }
}

fn carry_right(cells: &mut [Cell], names: &[&str], starts: &mut [bool]) {
    let name = |column: usize| names.get(column).copied().unwrap_or_default();
    let mut filled = Vec::from_iter((0..cells.len()).filter(|&at| !cells[at].prose.is_empty()));
    // The first column names the rows, unless the next group begins with the same name.
    if filled.first() == Some(&0) && filled.get(1).is_none_or(|&next| name(next) != name(0)) {
        filled.remove(0);
    }
    let mut earlier = 0..0;
    for &start in &filled {
        let words = cells[start].prose.as_str().to_owned();
        let is_dated = is_completed_by(&words, name(start));
        let is_under = |&at: &usize| {
            cells[at].prose.is_empty()
                && words.len() <= LONGEST_NAME
                && !starts[at]
                && !name(at).is_empty()
                && !name(start).is_empty()
                && (filled.len() > 1
                    || !is_dated
                    || is_year(name(at))
                    || is_completed_by(&words, name(at)))
        };
        let mut own = start..start + 1 + (start + 1..cells.len()).take_while(is_under).count();
        // A total after the last of several like groups belongs to none.
        let repeats = earlier.len() > 1
            && earlier
                .clone()
                .map(name)
                .eq(own.clone().take(earlier.len()).map(name));
        if repeats {
            own.end = start + earlier.len();
        }
        for cell in &mut cells[start + 1..own.end] {
            cell.prose = Prose::from(&*words);
        }
        earlier = own;
    }
    filled.into_iter().for_each(|at| starts[at] = true);
}
