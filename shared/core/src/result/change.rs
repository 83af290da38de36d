//! How a result stands to an earlier one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// The earlier result did not have it, or came to another end.
    New,
    /// A problem that the earlier result had too.
    Open,
    /// No problem, then or now.
    Unchanged,
}

/// A problem of the earlier result that this one does not have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fixed {
    /// The claim, the reference or the finding, as it was.
    pub text: String,
    /// A finding's or a reference's, as it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The words that did not hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    pub how: Remedy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    /// It was checked again, and holds. Of a finding, its seat says so.
    Corrected,
    /// It is no longer in the text.
    Removed,
    /// Its seat read the author's answer, and let it go.
    Withdrawn,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Since {
    /// When the earlier result was made, where it says.
    pub created_at: Option<String>,
    /// An earlier review's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scores: Option<ReviewScores>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReviewScores {
    pub overall: Option<f64>,
    pub opportunity: Option<f64>,
    pub ethics: Option<f64>,
    pub security: Option<f64>,
}
