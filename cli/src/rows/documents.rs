//! A row's documents, however its writer has put a list into one cell.

use std::str::Chars;

use serde_json::Value;
use tribunal_core::task::CallerDocument;

pub(super) fn of(column: &str, value: &Value) -> Result<Vec<CallerDocument>, String> {
    let all = match value {
        Value::Array(all) => all.clone(),
        Value::String(cell) => listed(cell, column),
        one => vec![one.clone()],
    };
    let document = |value: Value| match value {
        Value::String(text) => Ok(CallerDocument {
            text,
            ..CallerDocument::default()
        }),
        other => serde_json::from_value(other)
            .map_err(|_| format!("each of {column} must be text, or an object with text")),
    };
    let is_blank = |value: &Value| {
        value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
    };
    all.into_iter()
        .filter(|value| !is_blank(value))
        .map(document)
        .collect()
}

fn listed(cell: &str, column: &str) -> Vec<Value> {
    let is_document = |own: &Value| own.is_string() || own["text"].is_string();
    let as_json = serde_json::from_str::<Vec<Value>>(cell).ok();
    if let Some(all) = as_json.filter(|all| all.iter().all(is_document)) {
        return all;
    }
    let texts = python_list(cell).unwrap_or_else(|| match column {
        "retrieval_context" | "context" => between_bars(cell),
        _ => vec![cell.to_owned()],
    });
    texts.into_iter().map(Value::from).collect()
}

/// DeepEval joins a list with bars, and escapes none. Those of a Markdown table are left alone.
fn between_bars(cell: &str) -> Vec<String> {
    let mut all = vec![String::new()];
    for line in cell.split_inclusive('\n') {
        let is_table = line.trim_start().starts_with('|') || line.contains(" | ");
        for (position, part) in line.split(|c| c == '|' && !is_table).enumerate() {
            match all.last_mut().filter(|_| position == 0) {
                Some(last) => last.push_str(part),
                None => all.push(part.to_owned()),
            }
        }
    }
    all
}

/// As Python prints a list of strings, and as NumPy does, without commas.
fn python_list(cell: &str) -> Option<Vec<String>> {
    let mut rest = cell.trim().strip_prefix('[')?.strip_suffix(']')?.chars();
    let mut all = Vec::new();
    while let Some(quote) = rest.find(|c| *c != ',' && !c.is_whitespace()) {
        if !matches!(quote, '\'' | '"') {
            return None;
        }
        let mut text = String::new();
        loop {
            match rest.next()? {
                '\\' => text.push(escaped(&mut rest)?),
                own if own == quote => break,
                own => text.push(own),
            }
        }
        all.push(text);
    }
    Some(all)
}

fn escaped(rest: &mut Chars) -> Option<char> {
    let digits = match rest.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        own => return Some(own),
    };
    char::from_u32(u32::from_str_radix(&String::from_iter(rest.take(digits)), 16).ok()?)
}
