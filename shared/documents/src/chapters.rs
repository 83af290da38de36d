//! The files that a LaTeX draft takes in. Whoever has the disk finds them, and the reader is told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chapters {
    /// Each file's path from the draft's folder, and its text.
    pub(crate) files: Vec<(String, String)>,
    /// The file for each name that was sought, if it has one.
    pub(crate) names: BTreeMap<String, Option<usize>>,
}

impl Chapters {
    /// Whether `name`, as the reader gave it among what is unread, has been sought.
    pub fn was_sought(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    /// Records the path and the text that `name` leads to, or that it leads to none.
    pub fn add(&mut self, name: String, found: Option<(String, String)>) {
        let position = found.map(|file| {
            let known = self.files.iter().position(|own| own.0 == file.0);
            known.unwrap_or_else(|| {
                self.files.push(file);
                self.files.len() - 1
            })
        });
        self.names.insert(name, position);
    }

    pub fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.1.len()).sum()
    }
}
