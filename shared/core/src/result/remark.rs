//! A finding as it is written into the draft's own file.

use serde::{Deserialize, Serialize};

use super::edit::Edit;

/// Whose comments and tracked changes they are.
pub const AUTHOR: &str = "Tribunal";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    /// Its finding's.
    pub id: String,
    pub lines: Vec<String>,
    /// The sentence or entry that it is about. Empty for a remark on the whole draft.
    pub passage: String,
    /// The character of the draft's text at which that begins, if known.
    pub start: Option<usize>,
    /// The bytes of `passage` that do not hold, unless all of it is meant.
    pub words: Option<(usize, usize)>,
    pub page: Option<u32>,
    /// How many equal passages stand before it on its page.
    pub copy: usize,
    pub edit: Option<Edit>,
    /// Whether the words are wrong, and not merely in doubt.
    pub is_error: bool,
}
