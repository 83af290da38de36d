//! A result as a list of checks that passed or failed, which is how other tools take one.

mod junit;
mod list;
mod sarif;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tribunal_core::result::{Body, Change, Coverage, Edit, RunResult, Status};

pub use self::junit::junit;
pub use self::list::checks;
pub use self::sarif::{Artifact, Sarif, sarif};

/// A claim, a reference, a finding, or a row of a batch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub(crate) name: String,
    /// The file that `line` counts in, from the draft's folder, unless that is the draft's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) chapter: Option<String>,
    pub(crate) line: Option<u32>,
    pub(crate) standing: Standing,
    pub(crate) notes: Vec<Note>,
    /// Of a row that is a draft.
    pub(crate) coverage: Option<Coverage>,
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
    /// Its finding's.
    pub id: Option<String>,
    /// A problem's kind, a caveat's code or the like, as results spell it.
    pub rule: String,
    pub level: Level,
    pub message: String,
    pub change: Option<Change>,
    /// In the characters of the draft.
    pub span: Option<Range<usize>>,
    pub edit: Option<Edit>,
    /// Who dismissed it, and why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dismissal: Option<String>,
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
    pub(crate) const BAD_ROW: &str = "bad_row";

    /// A whole result as one check.
    pub fn of_row(name: String, line: u32, result: &RunResult) -> Self {
        let standing = match (result.status, result.passed) {
            (Status::Complete, Some(true)) => Standing::Passed,
            (Status::Complete, _) => Standing::Failed,
            _ => Standing::Unchecked,
        };
        let notes = checks(result).into_iter().flat_map(|own| own.notes);
        // These are of the row's own text, and not of the file that holds the rows.
        let notes = notes.map(|note| Note {
            id: None,
            span: None,
            edit: None,
            ..note
        });
        let coverage = match &result.body {
            Body::Document(draft) => draft.coverage,
            _ => None,
        };
        Self {
            coverage,
            ..Self::new(name, Some(line), standing, notes.collect())
        }
    }

    pub fn of_unchecked_row(name: String, line: u32, cause: String) -> Self {
        let notes = vec![Note::new(Self::UNCHECKED.to_owned(), Level::Error, cause)];
        Self::new(name, Some(line), Standing::Unchecked, notes)
    }

    pub fn of_bad_row(name: String, line: u32, cause: String) -> Self {
        let notes = vec![Note::new(Self::BAD_ROW.to_owned(), Level::Error, cause)];
        Self::new(name, Some(line), Standing::Failed, notes)
    }

    fn new(name: String, line: Option<u32>, standing: Standing, notes: Vec<Note>) -> Self {
        Self {
            name,
            line,
            standing,
            notes,
            chapter: None,
            coverage: None,
        }
    }

    /// The file that it stands in, for the draft at this path.
    fn path(&self, draft: &str) -> String {
        let folder = &draft[..draft.rfind('/').map_or(0, |at| at + 1)];
        let chapter = self.chapter.as_ref().map(|own| format!("{folder}{own}"));
        chapter.unwrap_or_else(|| draft.to_owned())
    }
}

impl Note {
    fn new(rule: String, level: Level, message: String) -> Self {
        Self {
            id: None,
            rule,
            level,
            message,
            change: None,
            span: None,
            edit: None,
            dismissal: None,
        }
    }
}
