//! What each stage leaves in the run's record, and where. A slot is written once.

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tribunal_core::claim::case::Round;
use tribunal_core::claim::case::{Found, Gathered, Shown};
use tribunal_core::evidence::Passage;
use tribunal_core::refusal::Refusal;
use tribunal_core::reply::Judgement;
use tribunal_core::result::Estimate;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::review::Seat;
use tribunal_core::review::SeatReply;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Provenance, Stage, StageRecord};
use tribunal_references::Bibliography;
use tribunal_store::StoreError;

use crate::reuse::Reusable;
use crate::schedule::Schedule;

/// Raised whenever an outcome's meaning changes, so that a run in flight is never misread.
const FORMAT: u8 = 5;

/// With a sitting's number, where there is one.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Slot {
    Extract,
    /// With its turn.
    LookUp(usize),
    Search(usize, Round),
    Judge(usize, Round),
    Seat(Seat),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recorded<T> {
    format: u8,
    pub record: StageRecord,
    pub outcome: Result<T, Failure>,
    /// About how the stage worked, as distinct from what it found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    #[serde(default, skip_serializing_if = "Reusable::is_empty")]
    pub reusable: Reusable,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Extracted {
    pub schedule: Schedule,
    pub doubts: Vec<Doubt>,
    pub bibliography: Bibliography,
    /// Of a dry run.
    pub estimate: Option<Estimate>,
}

/// What one search found for the claims that share a call.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub gathered: Gathered,
    /// Whether all of the caller's sources come first. They are in the run's input, and not here.
    pub follows_whole: bool,
}

/// What a judge made of one claim.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Heard {
    pub outcome: Result<Judgement, Failure>,
    pub doubt: Option<Doubt>,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub is_fallback: bool,
}

/// Stands in place of a run's result.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Refused {
    pub refusal: Refusal,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SeatRecord {
    pub reply: SeatReply,
    pub provenance: Option<Provenance>,
}

impl Stored {
    pub fn new(mut gathered: Gathered, whole: Option<&[Passage]>) -> Self {
        let whole = whole.filter(|whole| !whole.is_empty());
        let rest = whole.and_then(|whole| gathered.passages().strip_prefix(whole));
        let (follows_whole, rest) = (rest.is_some(), rest.map(Shown::new));
        if let Some(rest) = rest {
            gathered.found = rest.map_or(Found::NowhereToLook, Found::Passages);
        }
        Self {
            gathered,
            follows_whole,
        }
    }

    pub fn restored(mut self, whole: impl FnOnce() -> Arc<[Passage]>) -> Gathered {
        if self.follows_whole {
            let all = match self.gathered.passages() {
                [] => whole(),
                rest => [&whole(), rest].concat().into(),
            };
            self.gathered.found = Shown::new(all).map_or(Found::NowhereToLook, Found::Passages);
        }
        self.gathered
    }
}

impl Heard {
    /// Without a judgement, the record's error is the outcome.
    pub fn new(judgement: Option<Judgement>, record: &StageRecord, doubt: Option<Doubt>) -> Self {
        Self {
            outcome: judgement.ok_or_else(|| failure_of(record)),
            doubt,
            provider: record.provider.clone(),
            model: record.model.clone(),
            is_fallback: !record.fell_back_from.is_empty(),
        }
    }
}

fn failure_of(record: &StageRecord) -> Failure {
    (record.error.clone()).unwrap_or_else(|| Failure::no_outcome(record.stage))
}

impl Slot {
    pub fn stage(self) -> Stage {
        match self {
            Self::Extract => Stage::Extract,
            Self::LookUp(_) => Stage::LookUp,
            Self::Search(..) => Stage::Search,
            Self::Judge(..) => Stage::Judge,
            Self::Seat(seat) => seat.into(),
        }
    }

    pub fn sitting(self) -> Option<usize> {
        match self {
            Self::Search(sitting, _) | Self::Judge(sitting, _) => Some(sitting),
            Self::Extract | Self::LookUp(_) | Self::Seat(_) => None,
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Extract => f.write_str("extract"),
            Self::LookUp(turn) => write!(f, "references.{turn}"),
            Self::Search(sitting, round) => write!(f, "search.{sitting}.{round}"),
            Self::Judge(sitting, round) => write!(f, "judge.{sitting}.{round}"),
            Self::Seat(seat) => write!(f, "seat.{seat}"),
        }
    }
}

impl<T: DeserializeOwned> Recorded<T> {
    /// Without a value, the record's error is the outcome.
    pub fn new(record: StageRecord, value: Option<T>) -> Self {
        Self {
            format: FORMAT,
            outcome: value.ok_or_else(|| failure_of(&record)),
            record,
            doubt: None,
            reusable: Reusable::new(),
        }
    }

    pub fn lost(stage: Stage) -> Self {
        Self::new(StageRecord::failed(stage, Failure::no_outcome(stage)), None)
    }

    /// What another version wrote is a failure of that stage.
    pub fn read(stage: Stage, bytes: &[u8]) -> Self {
        if let Some(recorded) = decode::<Self>(bytes).ok().filter(|r| r.format == FORMAT) {
            return recorded;
        }
        let failure = Failure::new(
            FailureCode::StageFailed,
            format!("The {stage} stage ran on another version: the server was updated in mid-run."),
            "Start the run again.",
        );
        Self::new(StageRecord::failed(stage, failure), None)
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, StoreError> {
    let mut bytes = serde_json::to_vec(value).map_err(unreadable)?;
    // It may be held for as long as the run, and grew by doubling.
    bytes.shrink_to_fit();
    Ok(bytes)
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, StoreError> {
    serde_json::from_slice(bytes).map_err(unreadable)
}

/// The parser's own message can quote the record, so it is dropped.
fn unreadable(_: serde_json::Error) -> StoreError {
    StoreError::Unreadable("a run's record has an unknown form".to_owned())
}
