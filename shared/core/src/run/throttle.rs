//! Why a stage is waiting for its provider.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits::grouped;

/// It holds nothing that a caller wrote, so it can be stored unsealed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Throttle {
    pub provider: String,
    /// Absent when the provider did not say which limit was reached.
    pub limit: Option<RateLimit>,
}

/// What a key may use in a minute.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RateLimit {
    Requests(usize),
    Tokens(usize),
}

impl fmt::Display for Throttle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit {
            Some(limit) => write!(f, "{}'s rate limit of {limit}", self.provider),
            None => write!(f, "{}'s rate limit", self.provider),
        }
    }
}

impl fmt::Display for RateLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Requests(count) => write!(f, "{} requests a minute", grouped(count)),
            Self::Tokens(count) => write!(f, "{} tokens a minute", grouped(count)),
        }
    }
}
