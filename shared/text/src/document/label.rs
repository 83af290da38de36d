//! What a block is cited by, and what an entry of a bibliography says of its work.

use serde::{Deserialize, Serialize};

/// A note's or an item's number, or an entry's key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// Where the file gives the entry's fields apart, as BibTeX and RIS do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<Box<Work>>,
}

/// A work as a reference describes it. What the reference leaves out is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub title: String,
    /// Each as `Family, Given` or as `Given Family`.
    pub authors: Vec<String>,
    /// Whether the list says "et al.".
    pub has_more_authors: bool,
    pub year: Option<u16>,
    pub venue: String,
}

impl Label {
    pub fn named(name: impl Into<String>) -> Self {
        let (name, work) = (name.into(), None);
        Self { name, work }
    }
}
