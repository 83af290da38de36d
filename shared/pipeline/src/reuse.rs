//! What one run hands to the next, so that nothing is paid for twice.
//!
//! Each entry is filed under a digest of all that it depended on, and so is never found once any of
//! that has changed. A model's reply goes through the verdict gate again, and a sentence's ruling is
//! taken over only by the build that gated it.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tribunal_core::result::{RunResult, Status};
use tribunal_store::digest_of;

pub type Reusable = BTreeMap<String, Value>;

/// Begins the key of a search.
pub(crate) const SEARCH: &str = "search-";
/// How long what outside services said is reused.
const LIFETIME: TimeDelta = TimeDelta::days(1);
const KEY_DIGITS: usize = 24;

/// What is known from an earlier run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Earlier {
    /// To compare with.
    pub(crate) result: Option<RunResult>,
    pub(crate) reusable: Reusable,
}

pub(crate) fn key(parts: &impl Serialize) -> String {
    let mut key = digest_of(parts);
    key.truncate(KEY_DIGITS);
    key
}

impl Earlier {
    /// Reads a result's JSON, of this release or of any before it.
    pub fn parse(json: &str) -> Result<RunResult, String> {
        let result = serde_json::from_str::<RunResult>(json).map(RunResult::upgraded);
        // The parser's own message can quote the text.
        result.map_err(|error| match error.is_data() {
            true => "it is JSON, but no result of Tribunal's".to_owned(),
            false => format!("it is not one whole JSON value (line {})", error.line()),
        })
    }

    pub fn of(mut result: RunResult) -> Self {
        let reusable = std::mem::take(&mut result.reusable);
        (result.stages, result.passages, result.searches) = Default::default();
        Self {
            result: Some(result),
            reusable,
        }
    }

    /// For going on with a run that left no result, with nothing to compare.
    pub fn resuming(reusable: Reusable) -> Self {
        Self {
            result: None,
            reusable,
        }
    }

    pub fn into_reusable(self) -> Reusable {
        self.reusable
    }

    pub(crate) fn had_documents(&self) -> bool {
        (self.result.as_ref()).is_some_and(|result| result.had_documents == Some(true))
    }

    /// An entry in another form is no loss, since its work is simply done again.
    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.reusable.get(key)?).ok()
    }

    pub(crate) fn was_complete(&self) -> bool {
        self.result
            .as_ref()
            .is_some_and(|result| result.status == Status::Complete)
    }
}

/// What the stages that wrote `outcomes` left for a later run.
pub(crate) fn gathered<'a>(outcomes: impl Iterator<Item = &'a Vec<u8>>) -> Reusable {
    #[derive(Deserialize)]
    struct Left {
        reusable: Reusable,
    }
    let left = outcomes.filter_map(|bytes| serde_json::from_slice::<Left>(bytes).ok());
    left.flat_map(|own| own.reusable).collect()
}

pub(crate) fn is_fresh(asked_at: DateTime<Utc>) -> bool {
    (TimeDelta::zero()..LIFETIME).contains(&(Utc::now() - asked_at))
}

/// No more of `result` than a later run reads, for sending it to a server. Without `with_searches`
/// it is far smaller, and its searches are made again.
pub fn slimmed(mut result: RunResult, with_searches: bool) -> RunResult {
    result
        .reusable
        .retain(|key, _| with_searches || !key.starts_with(SEARCH));
    (result.stages, result.passages, result.searches) = Default::default();
    result
}
