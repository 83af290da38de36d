//! The stages of a run, and the record that each leaves in the result.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::review::Seat;
use crate::run::failure::{Failure, FailureCode};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Stage {
    // Lists a draft's sentences, and shares them out among sittings.
    #[serde(rename = "extract")]
    Extract,
    #[serde(rename = "look_up")]
    LookUp,
    #[serde(rename = "search")]
    Search,
    #[serde(rename = "judge")]
    Judge,
    X,
    Z,
    #[serde(rename = "CS")]
    Cs,
}

impl Stage {
    /// Those that can call a model.
    pub const ROUTED: [Self; 5] = [Self::Search, Self::Judge, Self::X, Self::Z, Self::Cs];
}

impl From<Seat> for Stage {
    fn from(seat: Seat) -> Self {
        match seat {
            Seat::X => Self::X,
            Seat::Z => Self::Z,
            Seat::Cs => Self::Cs,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What one stage did and what it cost. It holds none of the caller's text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StageRecord {
    pub stage: Stage,
    /// In a document run: the position of the first claim that it worked on, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<usize>,
    /// And of the last, where that is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_claim: Option<usize>,
    /// Null when the stage called no model.
    pub provider: Option<String>,
    pub model: Option<String>,
    pub byok: bool,
    /// Requests sent, over every route.
    pub attempts: u32,
    pub ms: u64,
    pub tokens: u64,
    /// Absent when the price of a model that was used is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimated_cost_usd: Option<f64>,
    /// The routes that failed before the one named here was tried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fell_back_from: Vec<FailedRoute>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    /// Whether its outcome was taken from an earlier result, so that no model was asked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// How many references were settled when this turn of look-ups ended, and of how many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looked_up: Option<[usize; 2]>,
    /// The commit that ran the stage, where it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FailedRoute {
    pub provider: String,
    pub model: String,
    pub code: FailureCode,
}

impl StageRecord {
    /// The record of a stage that has called no model.
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            claim: None,
            last_claim: None,
            provider: None,
            model: None,
            byok: false,
            attempts: 0,
            ms: 0,
            tokens: 0,
            estimated_cost_usd: None,
            fell_back_from: Vec::new(),
            error: None,
            reused: false,
            looked_up: None,
            build: None,
        }
    }

    pub fn failed(stage: Stage, failure: Failure) -> Self {
        Self {
            error: Some(failure),
            ..Self::new(stage)
        }
    }
}

/// One line of progress, such as `Claim 2: judge finished`.
impl fmt::Display for StageRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.claim, self.last_claim) {
            (Some(first), Some(last)) => write!(f, "Claims {} to {}: ", first + 1, last + 1)?,
            (Some(only), None) => write!(f, "Claim {}: ", only + 1)?,
            (None, _) => {}
        }
        let stage = self.stage;
        match (&self.error, self.looked_up) {
            (None, Some([done, all])) => write!(f, "Looked up {done} of {all} references"),
            (None, None) => write!(f, "{stage} finished"),
            (Some(error), _) => write!(f, "{stage} failed ({})", error.code),
        }
    }
}

/// Who answered, for telling whether seats were independent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    pub provider: String,
    pub model: String,
    /// The lineage of the weights, whoever hosts them, such as `claude` or `gpt-oss`.
    pub family: String,
    /// Equal for equal credentials, and absent where none was used. It never reaches a result.
    pub key_fingerprint: Option<String>,
}
