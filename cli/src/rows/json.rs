//! Rows from JSON lines, where a broken one costs only itself, and from one JSON array.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;

use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use tribunal_documents::decode_text;

use super::record::{Fields, ROW_BYTES, Record, too_long};

type Take<'a> = &'a mut dyn FnMut(Record) -> ControlFlow<()>;

pub(super) fn lines(mut input: impl BufRead, take: Take) {
    let (mut row, mut line) = (Vec::new(), 0);
    loop {
        let first = line + 1;
        row.clear();
        // A row that `jq` has laid out runs from a lone brace to the next at a line's start.
        let read = loop {
            let (start, room) = (row.len(), (ROW_BYTES - row.len()) as u64);
            let read = (&mut input).take(room).read_until(b'\n', &mut row);
            line += 1;
            let is_open = row.starts_with(b"{\n") || row.starts_with(b"{\r\n");
            if !is_open || row[start..].starts_with(b"}") || !row[start..].ends_with(b"\n") {
                break read;
            }
        };
        let record = match read {
            Err(error) => Record::fatal(first, error),
            Ok(_) if row.is_empty() => return,
            Ok(_) if row.trim_ascii().is_empty() => continue,
            Ok(_) if row.len() == ROW_BYTES => match input.skip_until(b'\n') {
                Ok(_) => Record::new(first, Err(too_long())),
                Err(error) => Record::fatal(first, error),
            },
            Ok(_) => Record::new(
                first,
                decode_text(&row)
                    .map_err(|error| error.to_string())
                    .and_then(|text| fields(&text)),
            ),
        };
        let is_last = record.is_fatal;
        if take(record).is_break() || is_last {
            return;
        }
    }
}

pub(super) fn array(input: impl BufRead, take: Take) {
    let meter = Meter::default();
    let mut parser = serde_json::Deserializer::from_reader(Metered(input, &meter));
    let mut has_stopped = false;
    let mut each = |record| take(record).map_break(|()| has_stopped = true);
    let ended = (&mut parser)
        .deserialize_seq(Rows(&meter, &mut each))
        .and_then(|()| parser.end());
    if let Some(error) = ended.err().filter(|_| !has_stopped) {
        let _ = take(Record::fatal(meter.line_feeds.get() + 1, cause(&error)));
    }
}

fn fields(json: &str) -> Result<Fields, String> {
    match serde_json::from_str(json.trim_end()) {
        Ok(Value::Object(fields)) => Ok(Fields::new(fields)),
        Ok(_) => Err("the row is not a JSON object".to_owned()),
        Err(_) if json.contains("}\r{") => {
            Err("its lines end in a carriage return alone. Save it with line feeds".to_owned())
        }
        Err(error) => Err(format!("the row is not JSON: {}", cause(&error))),
    }
}

/// The parser counts lines from the row's start, and the caller names the file's own.
fn cause(error: &serde_json::Error) -> String {
    error
        .to_string()
        .replace(&format!("line {} ", error.line()), "")
}

#[derive(Default)]
struct Meter {
    line_feeds: Cell<usize>,
    /// Since the last row ended.
    bytes: Cell<usize>,
}

struct Metered<'a, R>(R, &'a Meter);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, Meter { line_feeds, bytes }) = (self.0.read(buffer)?, self.1);
        line_feeds.update(|own| {
            own + buffer[..count]
                .iter()
                .filter(|byte| **byte == b'\n')
                .count()
        });
        bytes.update(|own| own + count);
        match bytes.get() > ROW_BYTES {
            true => Err(io::Error::other(too_long())),
            false => Ok(count),
        }
    }
}

struct Rows<'a>(&'a Meter, Take<'a>);

impl<'de> Visitor<'de> for Rows<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut all: A) -> Result<(), A::Error> {
        while let Some(row) = all.next_element::<Box<RawValue>>()? {
            self.0.bytes.set(0);
            let line = self.0.line_feeds.get() + 1 - row.get().matches('\n').count();
            if (self.1)(Record::new(line, fields(row.get()))).is_break() {
                return Err(A::Error::custom("no more rows are wanted"));
            }
        }
        Ok(())
    }
}
