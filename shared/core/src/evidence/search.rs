//! Search tools, queries, and the record of what each source answered.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum SearchTool {
    #[serde(rename = "search_web")]
    Web,
    #[serde(rename = "search_news")]
    News,
    #[serde(rename = "search_statutes")]
    Statutes,
    #[serde(rename = "search_case_law")]
    CaseLaw,
    #[serde(rename = "search_papers")]
    Papers,
    #[serde(rename = "search_arxiv")]
    Arxiv,
}

impl SearchTool {
    pub const ALL: [Self; 6] = [
        Self::Web,
        Self::News,
        Self::Statutes,
        Self::CaseLaw,
        Self::Papers,
        Self::Arxiv,
    ];
}

impl fmt::Display for SearchTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Query {
    pub tool: SearchTool,
    pub query: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SearchOutcome {
    Found,
    /// The source answered, and had nothing usable.
    Empty,
    /// The source gave no answer, so nothing is known about what it holds.
    Failed,
}

/// One query put to one source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SearchRecord {
    pub tool: SearchTool,
    pub source: String,
    pub query: String,
    pub outcome: SearchOutcome,
    /// Why it failed, in Tribunal's own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

/// What code found when it looked up an identifier that a claim names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReferenceCheck {
    pub kind: ReferenceKind,
    /// The DOI, arXiv id, PMID or case citation.
    pub reference: String,
    pub status: ReferenceStatus,
    /// One sentence that says no more than is known, such as "… was not found in CourtListener."
    pub note: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReferenceKind {
    Doi,
    Arxiv,
    CaseCitation,
    Pmid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReferenceStatus {
    Found,
    Differs,
    Retracted,
    NotFound,
    /// The look-up failed, or no source for it is enabled.
    NotChecked,
}

impl ReferenceStatus {
    pub const WORST_FIRST: [Self; 5] = [
        Self::Retracted,
        Self::NotFound,
        Self::Differs,
        Self::NotChecked,
        Self::Found,
    ];

    pub fn is_faulty(self) -> bool {
        !matches!(self, Self::Found | Self::NotChecked)
    }

    /// Its place in [`ReferenceStatus::WORST_FIRST`].
    pub fn rank(self) -> usize {
        Self::WORST_FIRST.iter().take_while(|s| **s != self).count()
    }
}
