//! What came of one question.

use std::time::Duration;

use tribunal_core::run::failure::Failure;
use tribunal_core::run::throttle::{RateLimit, Throttle};
use tribunal_core::stage::{Provenance, Stage, StageRecord};

#[derive(Debug, Clone)]
pub struct Answer<T> {
    /// `None` exactly when the record holds an error.
    pub value: Option<T>,
    pub record: StageRecord,
    /// Who gave the value.
    pub provenance: Option<Provenance>,
    /// Present when the error is only a throttle, and the question can go on after a wait.
    pub pause: Option<Pause>,
    /// What the last route's provider said of the key.
    pub limits: Vec<RateLimit>,
    /// What its last request counted against a limit on tokens, by estimate.
    pub counted_tokens: usize,
    /// Whether the last route took no schema, although it should have.
    pub is_schema_refused: bool,
}

#[derive(Debug, Clone)]
pub struct Pause {
    pub wait: Duration,
    pub throttle: Throttle,
}

impl<T> Answer<T> {
    pub fn new(value: Option<T>, record: StageRecord, provenance: Option<Provenance>) -> Self {
        Self {
            value,
            record,
            provenance,
            pause: None,
            limits: Vec::new(),
            counted_tokens: 0,
            is_schema_refused: false,
        }
    }

    pub fn failed(stage: Stage, failure: Failure) -> Self {
        Self::new(None, StageRecord::failed(stage, failure), None)
    }
}
