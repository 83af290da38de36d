//! Writes rows as tables, each under its own titles and names.

use tribunal_text::document::{Builder, Kind, MOST_HEADER_ROWS, TableWriter};

use super::breaks::Seen;
use super::row::{GridRow, Setting};
use super::{head, values};

const MOST_TITLES: usize = 4;
/// Enough to see the values under a table's titles and names.
const AHEAD: usize = MOST_HEADER_ROWS + 4;

/// For a sheet or a CSV file. `width` is that of the usual row.
pub fn write_grid(builder: &mut Builder<'_>, rows: impl Iterator<Item = GridRow>, width: usize) {
    write(builder, rows, width, Setting::Alone);
}

pub(super) fn write(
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
