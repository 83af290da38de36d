//! A decision as a file of decisions holds it.

use serde::{Deserialize, Serialize};

use super::decision::Decision;
use crate::review::Answerable;

/// One entry of a file of decisions. The id is a digest of the sentence, the finding and its
/// evidence, so an entry finds nothing to apply to once any of those has changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decided {
    pub id: String,
    #[serde(flatten)]
    pub decision: Decision,
    /// For whoever reads the file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// For an answer to a seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Answerable>,
}
