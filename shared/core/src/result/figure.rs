//! What code found of one figure in a claim.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::source::Quotation;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figure {
    pub words: String,
    pub status: FigureStatus,
    /// Code's own arithmetic.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub working: Option<String>,
    pub evidence: Vec<Quotation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FigureStatus {
    Stated,
    Derived,
    Differs,
    Untied,
}

impl FigureStatus {
    pub fn holds(self) -> bool {
        matches!(self, Self::Stated | Self::Derived)
    }
}
