//! Which of a draft's sentences a run takes up, and in which calls.

use serde::{Deserialize, Serialize};
use tribunal_core::claim::case::Next;

use crate::precedent::Kept;

/// With every round, their steps stay well inside an execution's 25,000 events. A longer draft puts
/// several calls in a sitting.
const MOST_SITTINGS: usize = 300;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// The result's claims. A position is one among these.
    pub taken: Vec<Taken>,
    /// The positions that each call rules on.
    pub calls: Vec<Vec<usize>>,
    pub showing: Showing,
    /// A digest of the ledger, which each function makes again.
    pub shape: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Taken {
    /// In the ledger.
    pub line: usize,
    /// Under which a later run finds its ruling.
    pub key: String,
    /// The earlier result's, where that still stands.
    pub precedent: Option<Kept>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Showing {
    /// Each call gets the best passages for its claims.
    #[default]
    Chosen,
    Whole,
    /// Whole, to several calls, and long enough for a provider to cache.
    Cached,
}

impl Schedule {
    pub fn sittings(&self) -> std::slice::Chunks<'_, Vec<usize>> {
        self.calls
            .chunks(self.calls.len().div_ceil(MOST_SITTINGS).max(1))
    }

    /// The first sitting fills the provider's cache, so the others wait for it.
    pub fn start(&self) -> Next {
        match (self.sittings().len(), self.showing) {
            (0, _) => Next::Done,
            (count, Showing::Cached) => Next::sittings(count, 1),
            (count, _) => Next::sittings(count, count),
        }
    }
}
