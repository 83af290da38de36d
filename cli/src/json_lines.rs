//! Reads JSON lines, or one JSON array, and names the line of what is wrong.

use std::path::Path;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use tribunal_text::document::SourceText;

use crate::error::CliError;

/// Ids and labels come as text, numbers or booleans.
pub fn word<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(text.trim().to_owned()),
        scalar @ (Value::Number(_) | Value::Bool(_)) => Ok(scalar.to_string()),
        _ => Err(D::Error::custom("expected text or a number")),
    }
}

/// Each row with its line number, from JSON lines or one JSON array.
pub fn lines<T: DeserializeOwned>(path: &Path, text: &str) -> Result<Vec<(usize, T)>, CliError> {
    let source = SourceText::new(text);
    let text = source.text();
    let values: Result<Vec<&RawValue>, _> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text)
            .into_iter()
            .collect(),
    };
    let cause = |error: &serde_json::Error| {
        error
            .to_string()
            .replace(&format!("line {} ", error.line()), "")
    };
    let values = values.map_err(|error| bad_line(path, error.line(), cause(&error)))?;
    let parse = |value: &RawValue| {
        let line = source.line_at(value.get().as_ptr().addr() - text.as_ptr().addr()) as usize;
        let row = serde_json::from_str(value.get());
        Ok((
            line,
            row.map_err(|error| bad_line(path, line + error.line().max(1) - 1, cause(&error)))?,
        ))
    };
    let rows: Vec<(usize, T)> = values
        .into_iter()
        .map(parse)
        .collect::<Result<_, CliError>>()?;
    if rows.is_empty() {
        return Err(bad_line(path, 1, "the file is empty"));
    }
    Ok(rows)
}

pub fn bad_line(path: &Path, line: usize, cause: impl std::fmt::Display) -> CliError {
    CliError::invalid(format!(
        "{}, line {line}: {cause}. `tribunal eval --help` gives the format.",
        path.display()
    ))
}
