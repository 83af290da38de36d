//! Finds the tables between bars in a text, with or without a rule under their names.

use std::ops::Range;

use tribunal_text::document::{Builder, Cell, Prose, TableWriter};

use crate::grid::write_ragged;

/// Without bars at their ends, fewer lines may be commands or formulas.
const LEAST_OPEN_ROWS: usize = 3;

/// The lines of each table in `text[part]`, without the space around them.
pub(crate) fn tables(text: &str, part: Range<usize>) -> Vec<Vec<Range<usize>>> {
    let (mut all, mut start) = (Vec::<(usize, Vec<Range<usize>>)>::new(), part.start);
    let mut last = None;
    for line in text[part].split('\n') {
        let words = line.trim();
        let from = start + line.len() - line.trim_start().len();
        // The rows of an open table have equally many bars, which 0 stands for in a closed one.
        let bars = match words.starts_with('|') && words[1..].contains('|') {
            true => Some(0),
            false if is_rule(words) => last.or(words.starts_with('+').then_some(0)),
            false => Some(words.matches(" | ").count()).filter(|&bars| bars > 0),
        };
        match (bars, all.last_mut()) {
            (Some(_), Some((_, rows))) if bars == last => rows.push(from..from + words.len()),
            (Some(bars), _) => all.push((bars, vec![from..from + words.len(); 1])),
            _ => {}
        }
        (last, start) = (bars, start + line.len() + 1);
    }
    let is_table = |(bars, rows): &(usize, Vec<Range<usize>>)| {
        let mut lines = rows.iter().map(|row| &text[row.clone()]);
        match bars {
            0 => rows.len() > 1 || lines.all(|own| own.starts_with("| ") && own.ends_with(" |")),
            _ => rows.len() >= LEAST_OPEN_ROWS && !lines.all(|own| own.ends_with('.')),
        }
    };
    all.into_iter().filter(is_table).map(|own| own.1).collect()
}

/// The bytes of each cell of `text[row]`.
pub(crate) fn cells(text: &str, row: Range<usize>) -> Vec<Range<usize>> {
    let line = &text[row.clone()];
    let (has_code, mut is_code) = (line.matches('`').count().is_multiple_of(2), false);
    let bars = line.match_indices(['|', '`']).filter(|&(at, mark)| {
        is_code ^= has_code && mark == "`";
        mark == "|" && !is_code && !line[..at].ends_with('\\')
    });
    let (mut cells, mut start) = (Vec::new(), row.start);
    for bar in bars.map(|(at, _)| row.start + at) {
        cells.extend((bar > row.start).then_some(start..bar));
        start = bar + 1;
    }
    cells.extend((start < row.end).then_some(start..row.end));
    cells
}

/// For a text without markup.
pub(crate) fn write(builder: &mut Builder<'_>, text: &str, mut rows: Vec<Range<usize>>) {
    let is_ruled = |row: &Range<usize>| is_rule(&text[row.clone()]);
    let has_header = rows
        .iter()
        .skip_while(|row| is_ruled(row))
        .nth(1)
        .is_some_and(is_ruled);
    rows.retain(|row| !is_ruled(row));
    let prose = |at: Range<usize>| {
        let mut prose = Prose::default();
        prose.push_from(&text[at.clone()].replace("\\|", "|"), text, at);
        prose
    };
    let rows = rows
        .into_iter()
        .map(|row| Vec::from_iter(cells(text, row).into_iter().map(prose)));
    if !has_header {
        return write_ragged(builder, rows.collect());
    }
    let mut writer = TableWriter::default();
    for (nth, row) in rows.enumerate() {
        let cell = |prose| Cell {
            is_header: nth == 0,
            ..Cell::new(prose)
        };
        writer.row(builder, row.into_iter().map(cell).collect());
    }
    writer.finish(builder);
}

fn is_rule(line: &str) -> bool {
    let is_drawn = line.bytes().all(|byte| b"|+-=: ".contains(&byte));
    is_drawn
        && line.contains(['|', '+'])
        && (line.contains("---") || line.contains("===") || line.contains("|-"))
}
