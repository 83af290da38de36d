//! What each stage leaves in the run's record, and where. A slot is written once.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tribunal_core::claim::Context;
use tribunal_core::claim::case::Round;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{FoundClaim, UnreadPart};
use tribunal_core::review::Seat;
use tribunal_core::review::SeatReply;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Provenance, Stage, StageRecord};
use tribunal_references::Bibliography;
use tribunal_store::StoreError;

use crate::reuse::Reusable;

/// Raised whenever an outcome's meaning changes, so that a run in flight is never misread.
const FORMAT: u8 = 3;

/// With a claim's position, where there is one.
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
    pub claims: Vec<DrawnClaim>,
    pub unchecked: Vec<FoundClaim>,
    pub unread: Vec<UnreadPart>,
    pub doubts: Vec<Doubt>,
    pub bibliography: Bibliography,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct DrawnClaim {
    pub found: FoundClaim,
    pub context: Context,
    /// Whether the sentence stands in place of what the model made of it.
    pub is_own_words: bool,
    /// Positions among the references. Those that may be read come first.
    pub cites: Vec<usize>,
    pub readable: usize,
    /// Whether each of them is cited for this very claim, and not for another part of its sentence.
    pub each_is_meant: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SeatRecord {
    pub reply: SeatReply,
    pub provenance: Option<Provenance>,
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

    pub fn claim(self) -> Option<usize> {
        match self {
            Self::Search(claim, _) | Self::Judge(claim, _) => Some(claim),
            Self::Extract | Self::LookUp(_) | Self::Seat(_) => None,
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Extract => f.write_str("extract"),
            Self::LookUp(turn) => write!(f, "references.{turn}"),
            Self::Search(claim, round) => write!(f, "search.{claim}.{round}"),
            Self::Judge(claim, round) => write!(f, "judge.{claim}.{round}"),
            Self::Seat(seat) => write!(f, "seat.{seat}"),
        }
    }
}

impl<T: DeserializeOwned> Recorded<T> {
    /// Without a value, the record's error is the outcome.
    pub fn new(record: StageRecord, value: Option<T>) -> Self {
        let failure = || {
            record
                .error
                .clone()
                .unwrap_or_else(|| Failure::no_outcome(record.stage))
        };
        Self {
            format: FORMAT,
            outcome: value.ok_or_else(failure),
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
