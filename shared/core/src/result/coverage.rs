//! What became of each of a draft's sentences.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The last four add up to the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub sentences: usize,
    pub checked: usize,
    pub no_claim: usize,
    pub set_aside: usize,
    pub unchecked: usize,
}

/// A sentence that no judge reads. Offsets are as in a claim.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SetAside {
    pub start: usize,
    pub end: usize,
    pub standing: Aside,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aside {
    Label,
    Reference,
}
