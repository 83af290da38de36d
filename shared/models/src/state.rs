//! What has been learnt of one route and key, and where that is kept.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use tribunal_core::limits::RUN_TIME;

use crate::extras::Refused;
use crate::pace::{Pace, REMEMBERED, Seconds};

/// How long other requests wait for the first one to bring back the key's limits.
const SCOUTING_TIME: Seconds = 5.0;

/// It holds figures only: no key, and nothing that a caller or a provider wrote.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RouteState {
    pub(crate) pace: Pace,
    schema_refused_at: Option<Seconds>,
    cache_option_refused_at: Option<Seconds>,
    sharing_refused_at: Option<Seconds>,
    effort_refused_at: Option<Seconds>,
    scout_left_at: Option<Seconds>,
    scout_returned_at: Option<Seconds>,
}

/// Sees the state and the time. It may be called again, when another's change came first.
pub type Change<'a> = &'a mut (dyn FnMut(&mut RouteState, Seconds) + Send);

/// Shares each route's state among all who call it.
#[async_trait]
pub trait RouteStates: Send + Sync {
    /// Where the state is out of reach, `change` may not be called, and calls go on unpaced.
    async fn update(&self, route: &str, change: Change<'_>);
}

/// For one process.
pub struct LocalStates {
    began: Instant,
    /// Each with the time of its last change.
    states: Mutex<HashMap<String, (RouteState, Seconds)>>,
}

pub(crate) enum Scouting {
    Done,
    /// Another request is finding out.
    Underway,
    /// This request is to find out.
    Yours,
}

impl RouteState {
    /// After this long without a change, nothing in a state matters any more.
    pub const LIFETIME: Seconds = RUN_TIME.as_secs_f64() + REMEMBERED;

    pub(crate) fn refuses_schema(&self, now: Seconds) -> bool {
        within(self.schema_refused_at, Self::LIFETIME, now)
    }

    pub(crate) fn schema_refused(&mut self, now: Seconds) {
        self.schema_refused_at = Some(now);
    }

    pub(crate) fn refused(&self, now: Seconds) -> Refused {
        let holds = |since| within(since, Self::LIFETIME, now);
        Refused {
            cache_option: holds(self.cache_option_refused_at),
            sharing: holds(self.sharing_refused_at),
            effort: holds(self.effort_refused_at),
        }
    }

    pub(crate) fn options_refused(&mut self, refused: Refused, now: Seconds) {
        let since = |is_refused: bool, earlier| is_refused.then_some(now).or(earlier);
        self.cache_option_refused_at = since(refused.cache_option, self.cache_option_refused_at);
        self.sharing_refused_at = since(refused.sharing, self.sharing_refused_at);
        self.effort_refused_at = since(refused.effort, self.effort_refused_at);
    }

    /// Where a free key may take only one request at a time, the first goes alone.
    pub(crate) fn scouting(&mut self, now: Seconds) -> Scouting {
        if within(self.scout_returned_at, REMEMBERED, now) || self.pace.ceiling(now).is_some() {
            Scouting::Done
        } else if within(self.scout_left_at, SCOUTING_TIME, now) {
            Scouting::Underway
        } else {
            self.scout_left_at = Some(now);
            Scouting::Yours
        }
    }

    pub(crate) fn scout_returned(&mut self, now: Seconds) {
        (self.scout_left_at, self.scout_returned_at) = (None, Some(now));
    }
}

fn within(since: Option<Seconds>, time: Seconds, now: Seconds) -> bool {
    since.is_some_and(|since| now < since + time)
}

impl Default for LocalStates {
    fn default() -> Self {
        Self {
            began: Instant::now(),
            states: Mutex::default(),
        }
    }
}

#[async_trait]
impl RouteStates for LocalStates {
    async fn update(&self, route: &str, change: Change<'_>) {
        let now = self.began.elapsed().as_secs_f64();
        let mut states = self.states.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = states.remove(route).unwrap_or_default().0;
        change(&mut state, now);
        // Callers bring keys without end, so the old ones go whenever the map would have to grow.
        if states.len() == states.capacity() {
            states.retain(|_, (_, changed)| now < *changed + RouteState::LIFETIME);
        }
        if state != RouteState::default() {
            states.insert(route.to_owned(), (state, now));
        }
    }
}

/// [`RouteStates::update`], for a change that has an answer.
pub(crate) async fn consult<T: Send>(
    states: &dyn RouteStates,
    route: &str,
    change: impl Fn(&mut RouteState, Seconds) -> T + Send + Sync,
) -> T {
    let mut answer = None;
    let mut keep = |state: &mut RouteState, now| answer = Some(change(state, now));
    states.update(route, &mut keep).await;
    answer.unwrap_or_else(|| change(&mut RouteState::default(), 0.0))
}
