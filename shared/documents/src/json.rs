//! JSON and JSON lines. A list of records is a table, and any other value stands after its keys.

use std::collections::HashMap;
use std::ops::Range;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use tribunal_text::document::{Builder, Cell, Kind, Prose, SourceText, TableWriter};

use crate::error::ReadError;

/// Each level parses its part of the text again. Below this, values stay as they are written.
const DEEPEST: usize = 12;
const MOST_COLUMNS: usize = 40;

struct Writer<'a, 'b> {
    builder: &'a mut Builder<'b>,
    text: &'a str,
}

/// A value that has no parts, or a list of records, under the keys that lead to it.
type Field<'a> = (String, Part<'a>);

enum Part<'a> {
    Words(Prose),
    Records(Vec<&'a RawValue>),
}

pub(crate) fn is_json(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    text.starts_with(['{', '[']) && text.contains('"') && values.all(|value| value.is_ok())
}

pub(crate) fn write(builder: &mut Builder<'_>, source: &SourceText<'_>) -> Result<(), ReadError> {
    let text = source.text();
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let values: Vec<&RawValue> = values
        .collect::<Result<_, _>>()
        .map_err(|error| ReadError::Json { line: error.line() })?;
    let mut writer = Writer { builder, text };
    match values[..] {
        [only] => writer.whole(only),
        _ => writer.records(&values, 1),
    }
    Ok(())
}

impl<'a> Writer<'a, '_> {
    fn whole(&mut self, value: &'a RawValue) {
        let (lists, words): (Vec<_>, Vec<_>) = self.fields(value, 0).into_iter().partition(is_list);
        for field in words {
            self.builder.block(Kind::Paragraph, line([field]));
        }
        self.lists(lists, "", 1);
    }

    /// A table when the records are alike and flat, and otherwise a paragraph for each.
    fn records(&mut self, records: &[&'a RawValue], depth: usize) {
        let mut columns: Vec<String> = Vec::new();
        let is_table = records.iter().all(|record| {
            self.fields(record, depth).into_iter().all(|field| {
                let is_flat = !is_list(&field);
                if !columns.contains(&field.0) {
                    columns.push(field.0);
                }
                is_flat && columns.len() <= MOST_COLUMNS
            })
        });
        let mut table = TableWriter::default();
        let is_table = is_table && columns.len() > 1 && records.len() > 1;
        if is_table {
            let name = |name: &String| Prose::from(&**name).traced(self.range(records[0]));
            let header = columns.iter().map(|own| Cell {
                is_header: true,
                ..Cell::new(name(own))
            });
            table.row(self.builder, header.collect());
        }
        for record in records {
            if self.builder.is_full() {
                break;
            }
            let (lists, words): (Vec<_>, Vec<_>) =
                self.fields(record, depth).into_iter().partition(is_list);
            if is_table {
                let mut values: HashMap<_, _> = words.into_iter().collect();
                let cell = |column: &String| match values.remove(column) {
                    Some(Part::Words(prose)) => Cell::new(prose),
                    _ => Cell::new(Prose::default()),
                };
                table.row(self.builder, columns.iter().map(cell).collect());
                continue;
            }
            let own = line(words);
            let name = own
                .as_str()
                .split("; ")
                .next()
                .unwrap_or_default()
                .to_owned();
            // A heading keeps the record apart from the lists of the one before.
            let kind = if lists.is_empty() {
                Kind::Paragraph
            } else {
                Kind::Heading(depth as u8 * 2)
            };
            self.builder.block(kind, own);
            self.lists(lists, &name, depth + 1);
        }
        table.finish(self.builder);
    }

    fn lists(&mut self, lists: Vec<Field<'a>>, owner: &str, depth: usize) {
        for (key, part) in lists {
            if let Part::Records(records) = part {
                let at = records.first().map_or(0..0, |first| self.range(first));
                let heading = Prose::from(if key.is_empty() { owner } else { &key })
                    .traced(at.start..at.start + 1);
                self.builder
                    .block(Kind::Heading(depth as u8 * 2 - 1), heading);
                self.records(&records, depth);
            }
        }
    }

    fn fields(&self, value: &'a RawValue, depth: usize) -> Vec<Field<'a>> {
        let mut fields = Vec::new();
        self.flatten(String::new(), value, depth, &mut fields);
        fields
    }

    fn flatten(
        &self,
        path: String,
        value: &'a RawValue,
        depth: usize,
        fields: &mut Vec<Field<'a>>,
    ) {
        let raw = value.get();
        let is_open = |mark| depth < DEEPEST && raw.starts_with(mark);
        if is_open('{')
            && let Ok(entries) = serde_json::from_str::<HashMap<String, &RawValue>>(raw)
        {
            let mut entries = Vec::from_iter(entries);
            entries.sort_by_key(|(_, value)| value.get().as_ptr());
            for (key, value) in entries {
                let joint = if path.is_empty() { "" } else { "." };
                let path = format!("{}{joint}{key}", &path[..path.floor_char_boundary(200)]);
                self.flatten(path, value, depth + 1, fields);
            }
        } else if is_open('[')
            && let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(raw)
        {
            let is_short =
                |item: &&RawValue| !item.get().starts_with(['{', '[']) && item.get().len() < 80;
            if !items.iter().all(is_short) {
                return fields.push((path, Part::Records(items)));
            }
            let mut list = Prose::default();
            for item in items {
                list.push(if list.is_empty() { "" } else { ", " });
                list.append(self.words(item));
            }
            fields.push((path, Part::Words(list)));
        } else {
            fields.push((path, Part::Words(self.words(value))));
        }
    }

    /// A number keeps its own spelling.
    fn words(&self, value: &RawValue) -> Prose {
        let (mut prose, at) = (Prose::default(), self.range(value));
        match serde_json::from_str::<String>(value.get()) {
            Ok(text) => prose.push_from(&text, self.text, at.start + 1..at.end - 1),
            Err(_) => prose.push_from(value.get(), self.text, at),
        }
        prose
    }

    fn range(&self, value: &RawValue) -> Range<usize> {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + value.get().len()
    }
}

fn is_list(field: &Field<'_>) -> bool {
    matches!(field.1, Part::Records(_))
}

fn line<'a>(fields: impl IntoIterator<Item = Field<'a>>) -> Prose {
    let mut line = Prose::default();
    for (key, part) in fields {
        if let Part::Words(words) = part
            && !words.is_empty()
        {
            line.push(if line.is_empty() { "" } else { "; " });
            line.push(&if key.is_empty() { key } else { key + ": " });
            line.append(words);
        }
    }
    line
}
