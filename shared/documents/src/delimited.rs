//! CSV and TSV, with whichever separator the program that saved them used.

use std::cell::Cell as Shared;

use csv::{ReaderBuilder, StringRecord};
use tribunal_text::document::{Builder, Cell, Position, Prose, SourceText};

use crate::error::ReadError;
use crate::grid::{GridRow, write_grid};

/// Of two that fit equally well the earlier wins, since commas also stand in numbers and prose.
const SEPARATORS: [u8; 4] = *b"\t;|,";
const SAMPLE_BYTES: usize = 64 * 1024;
const SAMPLE_ROWS: usize = 100;

#[derive(Clone, Copy)]
struct Dialect {
    separator: u8,
    /// The usual row's.
    width: usize,
    /// How many rows of the sample have that width, and how many there are.
    fitting: usize,
    rows: usize,
}

/// For a text whose name does not say so. Prose has commas too, so this asks for much.
pub(crate) fn is_delimited(text: &str) -> bool {
    let Dialect {
        separator,
        width,
        fitting,
        rows,
    } = dialect(text);
    let header = text
        .lines()
        .find(|line| line.contains(char::from(separator)))
        .unwrap_or_default();
    let mut names = header.split(char::from(separator));
    let is_name =
        |name: &str| !name.starts_with([' ', '0']) && !name.ends_with('.') && name.len() < 60;
    text.starts_with("sep=")
        || matches!(separator, b',' | b';')
            && width > 1
            && fitting > 2
            && fitting * 10 >= rows * 8
            && names.all(is_name)
}

pub(crate) fn write(builder: &mut Builder<'_>, source: &SourceText<'_>) -> Result<(), ReadError> {
    let whole = source.text();
    let Dialect {
        separator, width, ..
    } = dialect(whole);
    let text = without_declaration(whole).1;
    let (skipped, open_quote) = (whole.len() - text.len(), Shared::new(None));
    let (mut reader, mut record) = (reader(text, separator), StringRecord::new());
    let (mut number, mut last_filled, mut end) = (0, 0, 0);
    let rows = std::iter::from_fn(|| {
        while reader.read_record(&mut record).unwrap_or(false) {
            let from = std::mem::replace(&mut end, reader.position().byte() as usize);
            let raw = text.get(from..end)?.trim_start_matches('\n');
            // The library passes over empty lines, which a spreadsheet counts as rows.
            number += (end - from - raw.len()) as u32 + 1;
            let start = skipped + end - raw.len();
            let line = source.line_at(start);
            if raw.trim_end().contains('\n') && raw.matches('"').count() % 2 == 1 {
                open_quote.set(Some(line));
                return None;
            }
            let traced = |value| Prose::from(value).traced(start..start + raw.trim_end().len());
            let cells: Vec<Cell> = record
                .iter()
                .map(literal)
                .map(traced)
                .zip(0..)
                .map(|(prose, column)| Cell {
                    column: Some(column),
                    ..Cell::new(prose)
                })
                .collect();
            if cells.iter().any(|cell| !cell.prose.is_empty()) {
                let follows_gap = std::mem::replace(&mut last_filled, number) + 1 < number;
                return Some(GridRow {
                    position: Some(Position::Record(number, line)),
                    cells,
                    follows_gap,
                });
            }
        }
        None
    });
    write_grid(builder, rows, width);
    open_quote
        .get()
        .map_or(Ok(()), |line| Err(ReadError::OpenQuote { line }))
}

/// A sheet shows `="007"` as 007. A quoted value after a space keeps its marks in the library.
fn literal(value: &str) -> &str {
    let opened = value.strip_prefix("=\"").or(value.strip_prefix(" \""));
    opened
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(value)
}

fn dialect(text: &str) -> Dialect {
    let (declared, text) = without_declaration(text);
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let tried = |separator: u8| {
        let records = reader(sample, separator)
            .into_records()
            .flatten()
            .take(SAMPLE_ROWS);
        let filled = records.filter(|record| record.iter().any(|value| !value.trim().is_empty()));
        let mut widths: Vec<usize> = filled.map(|record| record.len()).collect();
        widths.sort_unstable();
        let usual = widths
            .chunk_by(usize::eq)
            .filter(|same| same[0] > 1)
            .max_by_key(|same| same.len());
        let (width, fitting) = usual.map_or((1, 0), |same| (same[0], same.len()));
        Dialect {
            separator,
            width,
            fitting,
            rows: widths.len(),
        }
    };
    let better = |best: Dialect, other: Dialect| {
        if other.fitting > best.fitting {
            other
        } else {
            best
        }
    };
    match declared {
        Some(separator) => tried(separator),
        None => SEPARATORS[1..]
            .iter()
            .copied()
            .map(tried)
            .fold(tried(SEPARATORS[0]), better),
    }
}

/// Excel reads a first line such as `sep=;`, and does not show it.
fn without_declaration(text: &str) -> (Option<u8>, &str) {
    match text.strip_prefix("sep=").map(str::as_bytes) {
        Some(&[separator, b'\n', ..]) => (Some(separator), &text[6..]),
        _ => (None, text),
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut options = ReaderBuilder::new();
    options
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}
