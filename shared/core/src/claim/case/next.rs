//! The steps of a run. They are the workflow's payloads, so they hold identifiers only.

use serde::{Deserialize, Serialize};

use crate::review::Seat;

/// From 0.
pub type Round = u8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "next", rename_all = "snake_case")]
pub enum Next {
    Extract,
    /// Looks references up for a few seconds. Turns count from 0.
    LookUp {
        turn: usize,
    },
    /// These sit side by side. Once they have ended the `later` ones do, and then any `seats`.
    Sittings {
        sittings: Vec<usize>,
        later: Vec<usize>,
        #[serde(default)]
        seats: Vec<Seat>,
    },
    Search {
        round: Round,
    },
    Judge {
        round: Round,
    },
    /// These sit side by side.
    Seats {
        seats: Vec<Seat>,
    },
    /// The provider's rate limit holds the stage back. The same step is due again after this.
    Wait {
        seconds: u64,
    },
    Done,
}

impl Next {
    /// What an empty case file gives.
    pub const FIRST: Self = Self::Search { round: 0 };

    /// The first `ahead` of `count` end before the rest begin.
    pub fn sittings(count: usize, ahead: usize) -> Self {
        let (sittings, later) = (0..count).partition(|&own| own < ahead);
        Self::Sittings {
            sittings,
            later,
            seats: Vec::new(),
        }
    }
}
