//! What a block is cited by.

use serde::{Deserialize, Serialize};

use super::work::Work;

/// A note's or an item's number, or an entry's key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// Where the file gives the entry's fields apart, as BibTeX and RIS do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<Box<Work>>,
}

impl Label {
    pub fn named(name: impl Into<String>) -> Self {
        let (name, work) = (name.into(), None);
        Self { name, work }
    }
}
