//! The stages that call models and sources. Each gives the step that comes next.
//!
//! Each works only when its step is due, so a second delivery pays no provider twice. A provider's
//! failure is an outcome; only the store's failure is an error, and is worth a retry. A
//! throttle is neither: the stage keeps a draft, and asks to be called again.

mod ask;
mod context;
mod extract;
mod forecast;
mod judge;
mod look_up;
mod reading;
mod search;
mod seat;
mod weigh;

use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::time::Instant;
use tribunal_core::claim::case::Next;
use tribunal_core::review::Seat;
use tribunal_store::{Counters, Phase, RunKey, RunStore, StoreError};

use self::context::StageContext;
use crate::docket::Docket;
use crate::job::CallerKeys;
use crate::open_run::OpenRun;
use crate::runner::Step;
use crate::services::Services;
use crate::slot::{Slot, decode};

pub struct Stages {
    store: Arc<dyn RunStore>,
    services: Arc<dyn Services>,
    counters: Option<Arc<dyn Counters>>,
    /// The run that was worked on last, so that its evidence is read and indexed once and not once
    /// a sitting. It holds no key.
    latest: Mutex<Option<Arc<OpenRun>>>,
}

impl Stages {
    /// Only [`Stages::extract`] uses `counters`, for the daily cap.
    pub fn new(
        store: Arc<dyn RunStore>,
        services: Arc<dyn Services>,
        counters: Option<Arc<dyn Counters>>,
    ) -> Self {
        Self {
            store,
            services,
            counters,
            latest: Mutex::default(),
        }
    }

    pub async fn extract(&self, run: &RunKey, deadline: Instant) -> Result<Next, StoreError> {
        match self.context(run, Slot::Extract, deadline).await? {
            Some(context) => context.extract().await,
            None => Ok(Next::Done),
        }
    }

    pub async fn look_up(
        &self,
        run: &RunKey,
        turn: usize,
        deadline: Instant,
    ) -> Result<Next, StoreError> {
        match self.context(run, Slot::LookUp(turn), deadline).await? {
            Some(context) => context.look_up(turn).await,
            None => Ok(Next::Done),
        }
    }

    pub async fn search(&self, step: &Step, deadline: Instant) -> Result<Next, StoreError> {
        let slot = Slot::Search(step.sitting, step.round);
        match self.context(&step.run, slot, deadline).await? {
            Some(context) => context.conclude(context.search(step).await).await,
            None => Ok(Next::Done),
        }
    }

    pub async fn judge(&self, step: &Step, deadline: Instant) -> Result<Next, StoreError> {
        let slot = Slot::Judge(step.sitting, step.round);
        match self.context(&step.run, slot, deadline).await? {
            Some(context) => context.conclude(context.judge(step).await).await,
            None => Ok(Next::Done),
        }
    }

    /// Nothing follows a seat but a wait, or the end of the run.
    pub async fn seat(
        &self,
        run: &RunKey,
        seat: Seat,
        deadline: Instant,
    ) -> Result<Next, StoreError> {
        match self.context(run, Slot::Seat(seat), deadline).await? {
            Some(context) => context.conclude(context.seat(seat).await).await,
            None => Ok(Next::Done),
        }
    }

    /// The same stages, remembering no run.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(
            self.store.clone(),
            self.services.clone(),
            self.counters.clone(),
        )
    }

    /// `None` when the run has ended.
    async fn context(
        &self,
        key: &RunKey,
        slot: Slot,
        deadline: Instant,
    ) -> Result<Option<StageContext<'_>>, StoreError> {
        let started = Instant::now();
        let Some(run) = self.open_run(key).await? else {
            return Ok(None);
        };
        let keys = if run.input.has_caller_keys {
            match self.store.caller_keys(key).await? {
                Some(keys) => decode(&keys)?,
                None => return Ok(None),
            }
        } else {
            CallerKeys::default()
        };
        Ok(Some(StageContext {
            docket: Docket::new(&*self.store, run),
            services: &*self.services,
            counters: self.counters.as_deref(),
            keys,
            slot,
            draft: Mutex::default(),
            started,
            deadline,
        }))
    }

    /// The run's ending reads its input anew, and two copies of a large one would double the memory.
    pub(crate) async fn release(&self, key: &RunKey) {
        self.latest.lock().await.take_if(|run| run.key == *key);
    }

    async fn open_run(&self, key: &RunKey) -> Result<Option<Arc<OpenRun>>, StoreError> {
        let mut latest = self.latest.lock().await;
        latest.take_if(|run| run.key != *key);
        if latest.is_none() {
            *latest = OpenRun::read(&*self.store, key).await?;
        } else if self.store.state(key).await?.map(|s| s.phase) != Some(Phase::Open) {
            *latest = None;
        }
        Ok(latest.clone())
    }
}
