//! Plain text, in which rows that were pasted from a spreadsheet, or set between bars, may stand.

use std::ops::Range;

use tribunal_text::document::{Builder, Cell, Prose, TableWriter, write_plain};

use crate::pipes;

pub(crate) fn write(builder: &mut Builder<'_>, text: &str) {
    let mut written = 0;
    for rows in tables(text) {
        write_untabbed(builder, text, written..rows[0].start);
        let mut writer = TableWriter::default();
        for row in rows {
            let cell = |value| Cell::new(Prose::from(value).traced(row.clone()));
            writer.row(builder, text[row.clone()].split('\t').map(cell).collect());
            written = row.end;
        }
        writer.finish(builder);
    }
    write_untabbed(builder, text, written..text.len());
}

fn write_untabbed(builder: &mut Builder<'_>, text: &str, mut part: Range<usize>) {
    for rows in pipes::tables(text, part.clone()) {
        write_plain(builder, text, part.start..rows[0].start);
        part.start = rows[rows.len() - 1].end;
        pipes::write(builder, text, rows);
    }
    write_plain(builder, text, part);
}

/// The runs of lines that have tabs between their values, and not only before them.
fn tables(text: &str) -> Vec<Vec<Range<usize>>> {
    let mut runs: Vec<Vec<Range<usize>>> = Vec::new();
    let (mut start, mut is_open) = (0, false);
    for line in text.split('\n') {
        let values = line.trim_start();
        let is_marker =
            |first: &str| first.len() <= 4 && first.ends_with(['.', ')', '-', '*', '•']);
        let is_row = match values.split_once('\t') {
            _ if values.starts_with('|') => false,
            Some((first, rest)) => (is_open || !rest.trim().is_empty()) && !is_marker(first),
            None => is_open && line.starts_with('\t') && !values.is_empty(),
        };
        match runs.last_mut() {
            Some(run) if is_row && is_open => run.push(start..start + line.len()),
            _ if is_row => runs.push(std::iter::once(start..start + line.len()).collect()),
            _ => {}
        }
        is_open = is_row || is_open && values.is_empty();
        start += line.len() + 1;
    }
    runs.retain(|run| run.len() > 1);
    runs
}
