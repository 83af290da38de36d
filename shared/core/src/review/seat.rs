//! The three seats of a review.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub enum Seat {
    X,
    Z,
    #[serde(rename = "CS")]
    Cs,
}

impl Seat {
    pub const ALL: [Self; 3] = [Self::X, Self::Z, Self::Cs];

    /// Reads `X`, `Z` or `CS` in either case.
    pub fn named(name: &str) -> Option<Self> {
        let matches = |seat: &Self| seat.to_string().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(matches)
    }

    /// What the seat looks at, for readers who do not know the letters.
    pub fn subject(self) -> &'static str {
        match self {
            Self::X => "opportunity",
            Self::Z => "ethics",
            Self::Cs => "security",
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
