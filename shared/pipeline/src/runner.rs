//! What drives a run's stages: Step Functions, or a task in this process.
//!
//! These types are the workflow's payloads. They hold identifiers only, because AWS keeps an
//! execution's history for 90 days.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tribunal_core::claim::case::{Next, Round};
use tribunal_core::limits::EVIDENCE_BYTES;
use tribunal_core::task::Task;
use tribunal_store::RunKey;

use crate::job::Input;

pub const SITTINGS_AT_ONCE: usize = 6;

#[async_trait]
pub trait Runner: Send + Sync {
    async fn launch(&self, launch: &Launch) -> Result<(), RunnerError>;

    /// True only when nothing is driving the run any more, and false while that is unknown.
    async fn has_ended(&self, run: &RunKey) -> Result<bool, RunnerError>;

    async fn stop(&self, run: &RunKey) -> Result<(), RunnerError>;
}

/// The text is safe to log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RunnerError(pub String);

/// The start of a run.
#[derive(Debug, Clone, PartialEq)]
pub struct Launch {
    pub first: Order,
    /// The size of the caller's documents, for a runner that has to share its memory.
    pub evidence_bytes: usize,
}

/// What a runner is to do next. Each stage's function reads it as a [`Step`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub run: RunKey,
    pub sitting: usize,
    #[serde(flatten)]
    pub next: Next,
}

/// One round of a sitting. A review's own search is the sitting after those of its facts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub run: RunKey,
    #[serde(default)]
    pub sitting: usize,
    #[serde(default)]
    pub round: Round,
}

/// What the search function is sent: a round of search, or a turn of look-ups.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Errand {
    #[serde(flatten)]
    pub step: Step,
    pub turn: Option<usize>,
}

impl Launch {
    /// A run with less evidence than this waits for no other.
    pub(crate) const SMALL_EVIDENCE: usize = EVIDENCE_BYTES / 16;

    pub(crate) fn of(run: RunKey, input: &Input) -> Self {
        let next = match input.request.task {
            Task::Claim { .. } if !input.request.is_dry_run() => Next::sittings(1, 1),
            Task::Claim { .. } | Task::Document { .. } => Next::Extract,
            Task::Review { .. } if input.request.checks_facts() => Next::Extract,
            Task::Review { .. } => input.request.review_file().next_step(),
        };
        Self {
            first: Step::first(&run, 0).then(next),
            evidence_bytes: input.request.evidence_bytes(),
        }
    }
}

impl Step {
    pub fn first(run: &RunKey, sitting: usize) -> Self {
        Self {
            run: run.clone(),
            sitting,
            round: 0,
        }
    }

    pub fn then(&self, next: Next) -> Order {
        Order {
            run: self.run.clone(),
            sitting: self.sitting,
            next,
        }
    }
}
