//! What one run hands to the next, so that nothing is paid for twice.
//!
//! Each entry is filed under a digest of all that it depended on, and so is never found once any of
//! that has changed. A reply that is reused goes through the verdict gate again.

use std::collections::{BTreeMap, HashMap};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tribunal_core::result::{RunResult, ShownPassage, Status};
use tribunal_core::review::Seat;
use tribunal_core::review::SeatFinding;
use tribunal_store::digest;

pub type Reusable = BTreeMap<String, Value>;

/// Begins the key of a search, whose findings are its stage's outcome and are not stored twice.
pub(crate) const SEARCH: &str = "search-";
const KEY_DIGITS: usize = 24;
const PASSAGES: &str = "/findings/found/Passages";

/// What is known from an earlier run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Earlier {
    /// To compare with.
    pub(crate) result: Option<RunResult>,
    pub(crate) reusable: Reusable,
}

pub(crate) fn key(parts: &impl Serialize) -> String {
    let mut key = digest(&serde_json::to_vec(parts).unwrap_or_default());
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
        let mut reusable = std::mem::take(&mut result.reusable);
        let shown = std::mem::take(&mut result.passages);
        for sentences in sentence_lists(&mut reusable) {
            let position = sentences.as_u64().and_then(|at| usize::try_from(at).ok());
            if let Some(passage) = position.and_then(|at| shown.get(at)) {
                *sentences = json!(passage.sentences);
            }
        }
        (result.stages, result.sources, result.searches) = Default::default();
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

    pub(crate) fn findings_of(&self, seat: Seat) -> Vec<SeatFinding> {
        let all = self.result.iter().flat_map(|result| result.body.findings());
        all.filter(|finding| finding.seat == seat)
            .cloned()
            .collect()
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
    let mut all = Reusable::new();
    for bytes in outcomes {
        let left = serde_json::from_slice::<Left>(bytes).map(|left| left.reusable);
        for (key, mut value) in left.unwrap_or_default() {
            if key.starts_with(SEARCH) {
                let mut whole = serde_json::from_slice::<Value>(bytes).unwrap_or_default();
                value = json!({"at": value, "findings": whole.pointer_mut("/outcome/Ok").map(Value::take)});
            }
            all.insert(key, value);
        }
    }
    all
}

/// A result lists its passages already, so a search's entry only points to them.
pub(crate) fn packed(mut reusable: Reusable, shown: &[ShownPassage]) -> Reusable {
    let positions: HashMap<&Vec<String>, usize> = shown
        .iter()
        .map(|passage| &passage.sentences)
        .zip(0..)
        .collect();
    for sentences in sentence_lists(&mut reusable) {
        let own = Vec::<String>::deserialize(&*sentences).unwrap_or_default();
        if let Some(position) = positions.get(&own) {
            *sentences = json!(position);
        }
    }
    reusable
}

/// No more of `result` than a later run reads, for sending it to a server. Without `with_searches`
/// it is far smaller, and its searches are made again.
pub fn slimmed(mut result: RunResult, with_searches: bool) -> RunResult {
    result
        .reusable
        .retain(|key, _| with_searches || !key.starts_with(SEARCH));
    if !result.reusable.keys().any(|key| key.starts_with(SEARCH)) {
        result.passages.clear();
    }
    (result.stages, result.sources, result.searches) = Default::default();
    result
}

fn sentence_lists(reusable: &mut Reusable) -> impl Iterator<Item = &mut Value> {
    let searches = reusable
        .iter_mut()
        .filter(|(key, _)| key.starts_with(SEARCH));
    let lists = searches.filter_map(|(_, value)| value.pointer_mut(PASSAGES)?.as_array_mut());
    lists
        .flatten()
        .filter_map(|passage| passage.get_mut("sentences"))
}
