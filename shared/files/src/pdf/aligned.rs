//! Tells a region's lines of prose from its tables that have no rules, by how their values line up.

use std::ops::Range;

use super::items::{Entry, Fragment, Item, Line, Table, is_amount};

/// In ems. Rows further apart than this are not one table's.
const WIDEST_STEP: f64 = 3.6;
/// In ems. The lines of one cell are no further apart.
const WRAPPED_STEP: f64 = 1.5;
const MOST_COLUMNS: usize = 60;

struct Row {
    cells: Vec<Fragment>,
    is_item: bool,
}

pub(super) fn items(region: Vec<Vec<Fragment>>, page: u32, is_aside: bool) -> Vec<Item> {
    let all = || region.iter().flatten().filter(|own| own.table.is_none());
    let column = (
        all().map(|own| own.left).fold(f64::MAX, f64::min),
        all().map(|own| own.right).fold(f64::MIN, f64::max),
    );
    let rows: Vec<Row> = region.into_iter().map(Row::new).collect();
    let (mut items, mut next, mut prose_until) = (Vec::new(), 0, 0);
    while let Some(row) = rows.get(next) {
        let run = if next < prose_until {
            &[]
        } else {
            run_from(&rows[next..])
        };
        if let Some(table) = table(run) {
            items.push(Item::Table(table, page));
            next += run.len();
            continue;
        }
        prose_until = prose_until.max(next + run.len());
        let mut words = row.cells[0].clone();
        row.cells[1..]
            .iter()
            .for_each(|more| words.join(more.clone()));
        items.push(match words.table.take() {
            Some(table) => Item::Table(table, page),
            None => Item::Line(Line {
                words,
                page,
                is_item: row.is_item,
                is_first: next == 0,
                is_aside,
                calls: Vec::new(),
                note: None,
                column,
            }),
        });
        next += 1;
    }
    items
}

impl Row {
    /// A bullet, a tick box or a currency sign is no cell of its own.
    fn new(fragments: Vec<Fragment>) -> Self {
        let mut cells: Vec<Fragment> = Vec::new();
        for own in fragments {
            match cells
                .last_mut()
                .filter(|last| matches!(&*last.text, "$" | "€" | "£" | "[x]" | "[ ]"))
            {
                Some(sign) => sign.join(own),
                None => cells.push(own),
            }
        }
        let is_bullet =
            |c: char| "•◦▪‣●○■□▸►➢·\u{fffd}".contains(c) || ('\u{e000}'..='\u{f8ff}').contains(&c);
        let marker = cells[0]
            .text
            .split(' ')
            .next()
            .unwrap_or_default()
            .to_owned();
        let is_number = marker.len() <= 4
            && marker
                .strip_suffix(['.', ')'])
                .is_some_and(|own| own.parse::<u8>().is_ok());
        let is_alone = marker == cells[0].text;
        let is_marker = !marker.is_empty() && marker.chars().all(is_bullet)
            || is_alone && cells.len() == 2 && (is_number || matches!(&*marker, "-" | "–" | "o"));
        let is_item = is_marker && (!is_alone || cells.len() > 1);
        if is_item && is_alone {
            cells.remove(0);
        } else if is_item {
            cells[0].text.drain(..=marker.len());
        }
        Self { cells, is_item }
    }

    fn is_split(&self) -> bool {
        self.cells.len() > 1
    }

    fn step_from(&self, above: &Self) -> f64 {
        (self.cells[0].baseline - above.cells[0].baseline) / self.cells[0].size
    }

    /// How many of this row's cells lie under or over `other`.
    fn overlaps(&self, other: &Fragment) -> usize {
        self.cells
            .iter()
            .filter(|own| own.left < other.right && own.right > other.left)
            .count()
    }
}

/// The rows at the start that could be one table.
fn run_from(rows: &[Row]) -> &[Row] {
    if !rows[0].is_split() {
        return &[];
    }
    let (mut end, mut fullest, mut least_step) = (1, &rows[0], f64::MAX);
    for (position, row) in rows.iter().enumerate().skip(1) {
        let (step, first) = (row.step_from(&rows[position - 1]), &row.cells[0]);
        let spans = |one: &Row, two: &Row| one.cells.iter().any(|own| two.overlaps(own) > 1);
        let is_misaligned = spans(row, fullest) || position > 2 && spans(fullest, row);
        // A remark can run across the columns between two rows.
        let resumes = rows.get(position + 1).is_some_and(|next| {
            next.cells.len() > 2 && next.cells.len() == fullest.cells.len() && !spans(next, fullest)
        });
        let is_other = match row.is_split() {
            true => is_misaligned && step > 1.3 * least_step,
            false => row.is_item || is_misaligned && !resumes,
        };
        if first.table.is_some()
            || step > WIDEST_STEP
            || is_other
            || first.size > 1.15 * fullest.cells[0].size
            || position > end + 2
        {
            break;
        }
        // A cell's last line can end the table.
        let is_tail = end == position && step < WRAPPED_STEP && first.left > fullest.cells[0].right;
        if row.is_split()
            || is_tail
            || end == position && step < WRAPPED_STEP && first.text.starts_with(char::is_lowercase)
        {
            end = position + 1;
        }
        if row.cells.len() > fullest.cells.len() {
            fullest = row;
        }
        least_step = least_step.min(step.max(WRAPPED_STEP));
    }
    &rows[..end]
}

fn table(run: &[Row]) -> Option<Table> {
    let split = || run.iter().filter(|row| row.is_split());
    let runs_on = |row: &&Row| {
        row.cells.iter().any(|own| {
            own.text.starts_with(char::is_lowercase) && own.text.matches(' ').count() > 2
        })
    };
    let is_tight = |row: &&Row| {
        row.cells
            .windows(2)
            .all(|pair| pair[1].left - pair[0].right < 1.5 * pair[0].size)
    };
    let (count, tight) = (split().count(), split().filter(is_tight).count());
    let cells = || run.iter().flat_map(|row| &row.cells);
    let signs = cells()
        .filter(|own| {
            own.text.contains(['=', '→', '∈', '∑', '∫', '\u{fffd}'])
                || matches!(&*own.text, "(" | ")")
        })
        .count();
    // The stretched spaces of justified text can line up by chance, as can the parts of a formula.
    if count < 2
        || 4 * signs > cells().count()
        || tight == count && (count == 2 || 2 * split().filter(runs_on).count() >= count)
    {
        return None;
    }
    let columns = columns(run);
    let misfits = split()
        .filter(|row| row.cells.iter().any(|own| covered(&columns, own).len() > 1))
        .count();
    let is_sparse = 3 * split().map(|row| row.cells.len()).sum::<usize>() < count * columns.len();
    if !(2..=MOST_COLUMNS).contains(&columns.len()) || 2 * misfits > count || is_sparse {
        return None;
    }
    let mut steps: Vec<f64> = run
        .windows(2)
        .map(|pair| pair[1].step_from(&pair[0]))
        .collect();
    steps.sort_by(f64::total_cmp);
    let pitch = if count > 2 {
        steps[steps.len() * 3 / 4]
    } else {
        0.0
    };
    let mut table = Table::new();
    for (position, row) in run.iter().enumerate() {
        if let [remark] = &row.cells[..]
            && covered(&columns, remark).len() > 1
        {
            table.push(vec![Entry {
                text: remark.text.clone(),
                further_across: columns.len() - 1,
                ..Entry::default()
            }]);
            continue;
        }
        let mut entries = vec![Entry::default(); columns.len()];
        for own in &row.cells {
            let places = covered(&columns, own);
            entries[places.start].add(own);
            // Only a heading is taken to span columns. A value may merely overflow.
            entries[places.start].further_across = if position == 0 {
                places.len().max(1) - 1
            } else {
                0
            };
        }
        let step = run[..position]
            .last()
            .map_or(f64::MAX, |above| row.step_from(above));
        match table
            .last_mut()
            .filter(|above| wraps(above, &entries, step, pitch))
        {
            Some(above) => row
                .cells
                .iter()
                .for_each(|own| above[covered(&columns, own).start].add(own)),
            None => table.push(entries),
        }
    }
    let mut spanned = 0;
    table[0].retain(|entry| {
        let is_spanned = spanned > 0 && entry.text.is_empty();
        spanned = if is_spanned {
            spanned - 1
        } else {
            entry.further_across
        };
        !is_spanned
    });
    Some(table)
}

/// Whether a line goes on with the cells above it, and is no row of its own.
fn wraps(above: &[Entry], line: &[Entry], step: f64, pitch: f64) -> bool {
    let filled = || {
        above
            .iter()
            .zip(line)
            .filter(|(_, own)| !own.text.is_empty())
    };
    let runs_on =
        filled().all(|(_, own)| own.text.starts_with(|c: char| c.is_lowercase() || c == '('));
    let is_full = line.iter().all(|own| !own.text.is_empty());
    let clashes = |(above, own): (&Entry, &Entry)| {
        above.further_across > 0
            || above.text.ends_with(':')
            || is_amount(&above.text) && is_amount(&own.text)
    };
    // The cells beside one of two lines may be centred between those.
    let is_centred = step < 0.8;
    let hangs = step < WRAPPED_STEP
        && filled().all(|(above, _)| !above.text.is_empty())
        && (step < 0.85 * pitch || runs_on && !is_full);
    above.len() == line.len() && !filled().any(clashes) && (is_centred || hangs)
}

/// From the left. The fullest rows decide, since a heading may span several.
fn columns(run: &[Row]) -> Vec<Range<f64>> {
    let mut rows: Vec<&Row> = run.iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.cells.len()));
    let mut columns: Vec<Range<f64>> = Vec::new();
    for own in rows.iter().flat_map(|row| &row.cells) {
        let places = covered(&columns, own);
        match &mut columns[places.clone()] {
            [] => columns.insert(places.start, own.left..own.right),
            [only] => *only = only.start.min(own.left)..only.end.max(own.right),
            _ => {}
        }
    }
    // A heading at the left of a wide column need not touch the figures at its right.
    let is_used = |rows: &[Row], column: &Range<f64>| {
        rows.iter()
            .flat_map(|row| &row.cells)
            .any(|own| own.left < column.end && own.right > column.start)
    };
    let (head, body) = run.split_at(1);
    columns.dedup_by(|later, earlier| {
        let are_one = !is_used(body, earlier) && !is_used(head, later);
        earlier.end = if are_one { later.end } else { earlier.end };
        are_one
    });
    columns
}

fn covered(columns: &[Range<f64>], own: &Fragment) -> Range<usize> {
    let start = columns.partition_point(|column| column.end < own.left);
    start
        ..columns
            .partition_point(|column| column.start <= own.right)
            .max(start)
}
