//! Tells JSON lines, a JSON array and CSV apart by their content, and reads one row at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use tribunal_core::refusal::Refusal;

use super::record::{ROW_BYTES, Record};
use super::{json, table};

/// How far down a file its header or its first row may stand.
const OPENING_LINES: usize = 30;

/// Hands each row to `take`, until the file ends or `take` breaks.
pub fn read(path: &Path, take: &mut dyn FnMut(Record) -> ControlFlow<()>) -> Result<(), Refusal> {
    let unreadable =
        |cause: String| Refusal::invalid(format!("{} cannot be read: {cause}.", path.display()));
    let failed = |error: io::Error| unreadable(error.to_string());
    let input: Box<dyn Read> = match path == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(failed)?),
    };
    let mut input = BufReader::new(
        DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input),
    );
    let mut opening = Vec::new();
    for line in 1..=OPENING_LINES {
        let start = opening.len();
        if (&mut input)
            .take(ROW_BYTES as u64)
            .read_until(b'\n', &mut opening)
            .map_err(failed)?
            == 0
        {
            break;
        }
        let is_first = opening[..start].trim_ascii().is_empty();
        match opening[start..].trim_ascii_start() {
            [b'[', ..] if is_first => json::array(Cursor::new(opening).chain(input), take),
            [b'{', ..] => json::lines(Cursor::new(opening).chain(input), take),
            own => match table::dialect(own) {
                Some(dialect) => table::rows(
                    Cursor::new(opening.split_off(start)).chain(input),
                    line,
                    dialect,
                    take,
                ),
                None => continue,
            },
        }
        return Ok(());
    }
    Err(unreadable(match opening.trim_ascii() {
        [] => "it is empty".to_owned(),
        [b'P', b'K', 3, 4, ..] => "it is a workbook or an archive. Save it as CSV".to_owned(),
        _ => "it is not JSON, and no header names a column claim, text, response, actual_output or answer".to_owned(),
    }))
}
