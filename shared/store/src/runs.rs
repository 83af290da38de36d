//! The short-lived record through which a run's stages talk to each other.

use std::collections::BTreeMap;
use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tribunal_core::run::throttle::Throttle;
use tribunal_core::stage::StageRecord;

use crate::error::StoreError;
use crate::ids::{Owner, RunKey};

pub struct NewRun {
    pub owner: Option<Owner>,
    pub input: Vec<u8>,
    /// Apart from the input, so that a function that calls no model cannot read them.
    pub caller_keys: Option<Vec<u8>>,
}

/// All that a poll reads.
#[derive(Debug, Clone, PartialEq)]
pub struct RunState {
    pub phase: Phase,
    pub owner: Option<Owner>,
    pub started_at: DateTime<Utc>,
    /// How many outcomes have been recorded.
    pub recorded: usize,
    /// The sum of their [`StageRecord::nanodollars`].
    pub spent: u64,
    /// The latest wait of any stage. It may be over.
    pub waiting: Option<Waiting>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    pub throttle: Throttle,
    pub until: DateTime<Utc>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Open,
    Finished,
    /// A tombstone: stopping an execution does not stop its functions, and they must not write.
    Cancelled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Write {
    Done,
    /// An earlier delivery filled this slot, and its outcome stands.
    AlreadyRecorded,
    /// The run has ended, has expired or never existed. Nothing was written.
    Closed,
}

/// Every read sees every earlier write, and an expired run reads as absent.
///
/// A run expires `RESULT_LIFETIME` after it ends, or after `RUN_TIME` and that long if it never does.
#[async_trait]
pub trait RunStore: Send + Sync {
    async fn open(&self, run: &RunKey, new: NewRun) -> Result<(), StoreError>;

    async fn state(&self, run: &RunKey) -> Result<Option<RunState>, StoreError>;

    /// Returns when the state may differ from `seen`: at once on a change where the store can tell,
    /// and otherwise after a pause that grows with how long the caller has `waited`.
    async fn changed(&self, run: &RunKey, seen: &RunState, waited: Duration);

    /// `None` once the run has ended.
    async fn input(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError>;

    /// `None` when there were none, and once the run has ended.
    async fn caller_keys(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError>;

    async fn outcome(&self, run: &RunKey, slot: &str) -> Result<Option<Vec<u8>>, StoreError>;

    /// Every recorded outcome, by slot.
    async fn outcomes(&self, run: &RunKey) -> Result<BTreeMap<String, Vec<u8>>, StoreError>;

    /// The records of an open run's outcomes, oldest first, without reading the outcomes.
    async fn progress(&self, run: &RunKey) -> Result<Vec<StageRecord>, StoreError>;

    /// Fills a slot once, whole or not at all, and only while the run is open.
    async fn record(
        &self,
        run: &RunKey,
        slot: &str,
        outcome: Vec<u8>,
        record: &StageRecord,
    ) -> Result<Write, StoreError>;

    /// Keeps what a stage has done so far for its `slot`, in place of any earlier draft, and says
    /// why it stopped. Only while the run is open.
    async fn pause(
        &self,
        run: &RunKey,
        slot: &str,
        draft: Vec<u8>,
        waiting: Waiting,
    ) -> Result<Write, StoreError>;

    async fn draft(&self, run: &RunKey, slot: &str) -> Result<Option<Vec<u8>>, StoreError>;

    /// Ends an open run with its result, and erases its input, keys, drafts and outcomes. On a run
    /// that has ended it only completes any erasure that was interrupted.
    async fn finish(&self, run: &RunKey, result: Vec<u8>) -> Result<Write, StoreError>;

    /// Like [`RunStore::finish`], but leaves a tombstone in place of a result.
    async fn cancel(&self, run: &RunKey) -> Result<Write, StoreError>;

    /// Completes any interrupted erasure of a run that has ended. An open run is left alone.
    async fn erase_leftovers(&self, run: &RunKey) -> Result<(), StoreError>;

    async fn result(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError>;
}
