//! Works out each column's full name from header rows that have lost their spans and blank cells.

use tribunal_text::document::{Cell, Prose};
use tribunal_text::wording::among;

use super::values::{has_year, is_completed_by, is_note};

/// What heads the rows' names, and never their values.
const STUBS: &str = "description item name category year period segment region type particulars";

/// What the body of a table says of its header.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// With the stub.
    pub width: usize,
    /// Whether the first column names the rows, so that a header may have no cell for it.
    pub has_stub: bool,
}

/// One name for each column, and the lines that are about the whole table.
pub(super) struct Names {
    pub columns: Vec<Cell>,
    pub titles: Vec<Prose>,
}

/// `None` unless the rows fit the columns in only one way.
pub(super) fn names(head: &[Vec<Prose>], shape: Shape) -> Option<Names> {
    let is_lone = |row: &Vec<Prose>| row.len() == 1;
    let lowest = head.iter().rposition(|row| !is_lone(row));
    let lowest = lowest.or(head
        .iter()
        .rposition(|row| shape.width == 2 && has_year(row[0].as_str())))?;
    let (mut stub, mut columns) = split(&head[lowest], shape)?;
    let mut titles = Vec::from_iter(head[lowest + 1..].iter().flatten().cloned());
    for (at, row) in head[..lowest].iter().enumerate().rev() {
        let ends = |name: &Prose| is_completed_by(row[0].as_str(), name.as_str());
        if is_lone(row) && columns.iter().any(ends) {
            let dated = columns.iter_mut().filter(|name| ends(name));
            put_over(&row[0], dated);
        } else if is_lone(row) {
            // Between two rows of names, it is over only some of the columns.
            let is_title = is_note(row[0].as_str()) || head[..at].iter().all(is_lone);
            titles.insert(0, is_title.then(|| row[0].clone())?);
        } else {
            let fits = |groups: &[Prose]| repeats(&columns, groups.len());
            let has_stub = is_note(row[0].as_str()) && !is_note(row[1].as_str())
                || stub.is_empty() && !fits(row);
            let (own, groups) = row.split_at(usize::from(has_stub));
            // One word said again is part of some names, and no group of them.
            let differ = groups.iter().any(|own| own.as_str() != groups[0].as_str());
            let is_clear = fits(groups) && (differ || groups.len() == columns.len());
            let each = is_clear.then(|| columns.len() / groups.len())?;
            for (group, under) in groups.iter().zip(columns.chunks_mut(each)) {
                put_over(group, under.iter_mut());
            }
            own.iter()
                .for_each(|own| put_over(own, [&mut stub].into_iter()));
        }
    }
    // Two columns of one name were told apart by something that is lost.
    let mut all = Vec::from_iter(
        columns
            .iter()
            .map(Prose::as_str)
            .filter(|name| has_year(name)),
    );
    all.sort_unstable();
    if all.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let header = |prose| Cell {
        is_header: true,
        ..Cell::new(prose)
    };
    let columns = [stub].into_iter().chain(columns).map(header).collect();
    Some(Names { columns, titles })
}

/// The stub's name, which may be empty, and the others.
fn split(row: &[Prose], Shape { width, has_stub }: Shape) -> Option<(Prose, Vec<Prose>)> {
    let (first, second) = (row[0].as_str(), row.get(1).map_or("", Prose::as_str));
    if row.len() == width {
        // Over the rows' names, the first of several dates shows that each row lacks a value.
        let is_date = has_stub && has_year(first) && has_year(second) && !is_note(first);
        return (!is_date).then(|| (row[0].clone(), row[1..].to_vec()));
    }
    let is_stub = is_note(first) && !is_note(second)
        || among(STUBS, &first.to_lowercase())
        || first.ends_with([',', ':']);
    (has_stub && row.len() + 1 == width && !is_stub).then(|| (Prose::default(), row.to_vec()))
}

/// Whether `names` are one for each of so many groups, or the same few said again for each.
fn repeats(names: &[Prose], groups: usize) -> bool {
    let each = names.len() / groups.max(1);
    let is_same = |(one, other): (&Prose, &Prose)| one.as_str() == other.as_str();
    each > 0
        && each * groups == names.len()
        && (each == 1 || names.iter().zip(&names[each..]).all(is_same))
}

/// Only the first copy keeps its place in the file, and what it cites.
fn put_over<'a>(group: &Prose, names: impl Iterator<Item = &'a mut Prose>) {
    for (nth, name) in names.enumerate() {
        let mut full = if nth == 0 {
            group.clone()
        } else {
            Prose::from(group.as_str())
        };
        full.space();
        full.append(std::mem::take(name));
        *name = full;
    }
}
