//! A result as a list of checks that passed or failed, which is how other tools take one.

mod junit;
mod list;
mod sarif;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tribunal_core::result::{Change, RunResult, Status};

pub use self::junit::junit;
pub use self::list::checks;
pub use self::sarif::{Artifact, sarif};

/// A claim, a reference, a finding, or a row of a batch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub(crate) name: String,
    pub(crate) line: Option<u32>,
    pub(crate) standing: Standing,
    pub(crate) notes: Vec<Note>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Standing {
    Passed,
    Failed,
    Unchecked,
    /// Such as an opinion, which is neither true nor false.
    Skipped,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Note {
    /// A problem's kind, a caveat's code or the like, as results spell it.
    pub rule: String,
    pub level: Level,
    pub message: String,
    pub change: Option<Change>,
    /// In the characters of the draft.
    pub span: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Note,
    Warning,
    Error,
}

impl Check {
    pub(crate) const UNCHECKED: &str = "not_checked";

    /// A whole result as one check.
    pub fn of_row(name: String, line: u32, result: &RunResult) -> Self {
        let standing = match (result.status, result.passed) {
            (Status::Complete, Some(true)) => Standing::Passed,
            (Status::Complete, _) => Standing::Failed,
            _ => Standing::Unchecked,
        };
        let notes = checks(result).into_iter().flat_map(|own| own.notes);
        let notes = notes.map(|note| Note { span: None, ..note }).collect();
        Self {
            name,
            line: Some(line),
            standing,
            notes,
        }
    }

    pub fn of_unchecked_row(name: String, line: u32, cause: String) -> Self {
        let notes = vec![Note::new(Self::UNCHECKED, Level::Error, cause)];
        Self {
            name,
            line: Some(line),
            standing: Standing::Unchecked,
            notes,
        }
    }

    pub fn of_bad_row(name: String, line: u32, cause: String) -> Self {
        let notes = vec![Note::new("bad_row", Level::Error, cause)];
        Self {
            name,
            line: Some(line),
            standing: Standing::Failed,
            notes,
        }
    }
}

impl Note {
    fn new(rule: impl Serialize, level: Level, message: String) -> Self {
        let rule = serde_json::json!(rule)
            .as_str()
            .unwrap_or_default()
            .to_owned();
        Self {
            rule,
            level,
            message,
            change: None,
            span: None,
        }
    }
}
