//! One row of a file, before anything is made of its fields.

use std::collections::HashMap;

use serde_json::Value;

/// Eight times what a row's documents may hold, since JSON's escapes can take six bytes a character.
pub(super) const ROW_BYTES: usize = 16 << 20;
/// The names that a row's text goes by.
pub(super) const TEXT: [&str; 4] = ["text", "response", "actual_output", "answer"];

pub struct Record {
    /// Where it begins, from 1.
    pub line: usize,
    /// The error says why the row could not be read.
    pub fields: Result<Fields, String>,
    /// Whether the rest of the file is lost with it.
    pub is_fatal: bool,
}

/// By names in lower case, with underscores between their words.
pub struct Fields(HashMap<String, Value>);

impl Record {
    pub(super) fn new(line: usize, fields: Result<Fields, String>) -> Self {
        Self {
            line,
            fields,
            is_fatal: false,
        }
    }

    pub(super) fn fatal(line: usize, cause: impl std::fmt::Display) -> Self {
        let fields = Err(format!("{cause}, so the rest of the file cannot be read"));
        Self {
            line,
            fields,
            is_fatal: true,
        }
    }
}

impl Fields {
    pub(super) fn new(all: impl IntoIterator<Item = (String, Value)>) -> Self {
        Self(
            all.into_iter()
                .map(|(name, value)| (column(&name), value))
                .collect(),
        )
    }

    /// Whether the row has such a field, even an empty one.
    pub fn names(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// `None` for one that is blank.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let is_blank = |value: &Value| {
            value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
        };
        self.0.get(name).filter(|value| !is_blank(value))
    }
}

/// The same for `actual_output`, `Actual Output` and `actualOutput`.
pub(super) fn column(name: &str) -> String {
    let (mut plain, mut last) = (String::new(), ' ');
    for own in name.trim().chars() {
        if own.is_uppercase() && last.is_lowercase() {
            plain.push('_');
        }
        last = if own.is_whitespace() || own == '-' {
            '_'
        } else {
            own
        };
        plain.extend(last.to_lowercase());
    }
    plain
}

pub(super) fn too_long() -> String {
    format!("the row has more than {} MB", ROW_BYTES >> 20)
}
