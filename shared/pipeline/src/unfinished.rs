//! What a stage has done when a rate limit stops it, so that nothing is paid for twice.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::Instant;
use tribunal_core::run::throttle::Throttle;
use tribunal_core::stage::{Provenance, StageRecord};
use tribunal_models::Trail;
use tribunal_store::StoreError;

use crate::reuse::Reusable;

/// Why a stage stopped short of an outcome.
pub(crate) enum Halt {
    Store(StoreError),
    /// [`Unfinished::resumption`] says until when.
    Throttled,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Unfinished {
    /// By a name that the stage gives each of its questions.
    pub questions: BTreeMap<String, Asked>,
    /// The stage's earlier turns, with the waits between them.
    pub spent: Duration,
    /// What a later run can take from it.
    pub reusable: Reusable,
    /// The soonest at which one of this turn's questions can go on.
    #[serde(skip)]
    pub resumption: Option<(Instant, Throttle)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Asked {
    Paused(Trail),
    Answered {
        reply: Option<Value>,
        record: Box<StageRecord>,
        provenance: Option<Provenance>,
    },
}

impl Unfinished {
    /// Adds what its answered questions cost to `total`.
    pub fn charge(&self, total: &mut StageRecord) {
        for asked in self.questions.values() {
            if let Asked::Answered { record, .. } = asked {
                add_spending(total, record);
            }
        }
    }

    pub fn pause(&mut self, name: &str, trail: Trail, until: Instant, throttle: Throttle) {
        self.questions.insert(name.to_owned(), Asked::Paused(trail));
        if self
            .resumption
            .as_ref()
            .is_none_or(|(soonest, _)| until < *soonest)
        {
            self.resumption = Some((until, throttle));
        }
    }
}

impl From<StoreError> for Halt {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

/// A stage that makes several calls has one record: their spending, and the first failure among them.
pub(crate) fn absorb(total: &mut StageRecord, mut part: StageRecord) {
    let tells_more = part.error.is_some() || !part.fell_back_from.is_empty();
    if total.error.is_none() && (tells_more || total.provider.is_none()) {
        std::mem::swap(total, &mut part);
    }
    add_spending(total, &part);
}

fn add_spending(total: &mut StageRecord, part: &StageRecord) {
    let cost = |record: &StageRecord| match record.tokens {
        0 => Some(0.0),
        _ => record.estimated_cost_usd,
    };
    if part.tokens > 0 {
        total.estimated_cost_usd = cost(total).zip(cost(part)).map(|(a, b)| a + b);
    }
    total.tokens += part.tokens;
    total.attempts += part.attempts;
    total.reused = (total.reused || part.reused) && total.attempts == 0;
}
