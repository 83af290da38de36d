//! Rows from CSV, with any usual separator.

use std::io::Read;
use std::ops::ControlFlow;

use csv::{ByteRecord, ReaderBuilder};
use serde_json::Value;
use tribunal_documents::decode_text;

use super::record::{Fields, ROW_BYTES, Record, TEXT, column, too_long};

pub(super) struct Dialect {
    separator: u8,
    has_returns: bool,
}

/// `Some` when `line` is a header.
pub(super) fn dialect(line: &[u8]) -> Option<Dialect> {
    let is_subject = |cell: &[u8]| {
        let name = column(String::from_utf8_lossy(cell).trim().trim_matches('"'));
        name == "claim" || TEXT.contains(&&*name)
    };
    let cuts_out_subject = |separator: &u8| {
        line.split(|byte| byte == separator || *byte == b'\r')
            .any(is_subject)
    };
    let separator = b",;\t|".iter().copied().find(cuts_out_subject)?;
    let has_returns = line.contains(&b'\r');
    Some(Dialect {
        separator,
        has_returns,
    })
}

/// `input` begins with the header, which is on `first_line` of its file.
pub(super) fn rows(
    input: impl Read,
    first_line: usize,
    Dialect {
        separator,
        has_returns,
    }: Dialect,
    take: &mut dyn FnMut(Record) -> ControlFlow<()>,
) {
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(
            input
                .chain(if has_returns { &b"\r\n"[..] } else { b"\n" })
                .take(0),
        );
    let (mut cells, mut names) = (ByteRecord::new(), Vec::<String>::new());
    loop {
        // A quotation mark that is never closed would take the whole file for one cell.
        reader.get_mut().set_limit(ROW_BYTES as u64);
        let read = reader.read_byte_record(&mut cells);
        // The reader's own position for a row is that of any blank lines above it, so this counts
        // back from its end. It stops after a line feed, or before one that follows a return.
        let inside = cells
            .as_slice()
            .iter()
            .filter(|byte| **byte == b'\n')
            .count();
        let below = (reader.position().line() as usize)
            .saturating_sub(inside + 1 + usize::from(!has_returns));
        let line = first_line + below;
        let record = match read {
            Err(error) => Record::fatal(line, error),
            Ok(_) if reader.get_ref().limit() == 0 => Record::fatal(line, too_long()),
            Ok(false) => return,
            Ok(true) if cells.as_slice().trim_ascii().is_empty() => continue,
            Ok(true) if names.is_empty() => {
                names = cells
                    .iter()
                    .map(|name| String::from_utf8_lossy(name).into())
                    .collect();
                continue;
            }
            Ok(true) => Record::new(line, fields(&names, &cells)),
        };
        let is_last = record.is_fatal;
        if take(record).is_break() || is_last {
            return;
        }
    }
}

fn fields(names: &[String], cells: &ByteRecord) -> Result<Fields, String> {
    if cells
        .iter()
        .skip(names.len())
        .any(|cell| !cell.trim_ascii().is_empty())
    {
        return Err(format!(
            "the row has {} cells, and the header {}. A cell with a separator in it needs quotation marks",
            cells.len(),
            names.len()
        ));
    }
    let padded = cells.iter().chain(std::iter::repeat(&[][..]));
    let field = |(name, cell): (&String, &[u8])| {
        Ok((
            name.clone(),
            Value::from(decode_text(cell).map_err(|error| error.to_string())?),
        ))
    };
    names
        .iter()
        .zip(padded)
        .map(field)
        .collect::<Result<Vec<_>, String>>()
        .map(Fields::new)
}
