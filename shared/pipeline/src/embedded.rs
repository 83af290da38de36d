//! Runs the stages in this process. Like the state machine, it only does what each says is next.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use futures::future::{BoxFuture, join_all};
use futures::{FutureExt, StreamExt, stream};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tracing::Instrument;
use tribunal_core::claim::case::Next;
use tribunal_core::limits::{EVIDENCE_BYTES, RUN_TIME};
use tribunal_store::{History, RunKey, RunStore, StoreError};

use crate::finish::finish_run;
use crate::loss::record_loss;
use crate::runner::{Launch, Order, Runner, RunnerError, SITTINGS_AT_ONCE, Step};
use crate::stages::Stages;

/// The pauses before a stage is tried again, after the store failed.
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(400)];

/// Runs with large documents wait for a share of this, since working on them takes several times
/// their size in memory.
const EVIDENCE_AT_ONCE: usize = 8 * EVIDENCE_BYTES;

pub(crate) struct EmbeddedRunner(Arc<Driver>);

struct Driver {
    stages: Stages,
    store: Arc<dyn RunStore>,
    history: Option<History>,
    stage_time: Duration,
    evidence: Semaphore,
    live: Mutex<HashMap<RunKey, AbortHandle>>,
}

impl EmbeddedRunner {
    pub fn new(
        stages: Stages,
        store: Arc<dyn RunStore>,
        history: Option<History>,
        stage_time: Duration,
    ) -> Self {
        Self(Arc::new(Driver {
            stages,
            store,
            history,
            stage_time,
            evidence: Semaphore::new(EVIDENCE_AT_ONCE),
            live: Mutex::default(),
        }))
    }
}

#[async_trait]
impl Runner for EmbeddedRunner {
    async fn launch(&self, launch: &Launch) -> Result<(), RunnerError> {
        let (driver, own) = (self.0.clone(), launch.clone());
        let drive = async move {
            let _ = timeout(RUN_TIME, driver.work(&own)).await;
            let run = &own.first.run;
            driver.stages.release(run).await;
            let end = |_| finish_run(&*driver.store, driver.history.as_ref(), run);
            driver.attempt(end).await;
            driver.live().remove(run);
        };
        let run = &launch.first.run;
        let span = tracing::info_span!("run", %run);
        // The lock is held over the spawn, so that the task cannot end before it is listed.
        let mut live = self.0.live();
        let task = tokio::spawn(drive.instrument(span));
        live.insert(run.clone(), task.abort_handle());
        Ok(())
    }

    async fn has_ended(&self, run: &RunKey) -> Result<bool, RunnerError> {
        Ok(self.0.live().get(run).is_none_or(AbortHandle::is_finished))
    }

    async fn stop(&self, run: &RunKey) -> Result<(), RunnerError> {
        if let Some(task) = self.0.live().remove(run) {
            task.abort();
        }
        Ok(())
    }
}

/// One run in progress.
struct LiveRun<'a> {
    /// The run's own, so that what they keep of it goes when it ends.
    stages: Stages,
    share: Mutex<Option<SemaphorePermit<'a>>>,
}

impl Driver {
    async fn work(&self, launch: &Launch) {
        let bytes = launch.evidence_bytes.min(EVIDENCE_AT_ONCE);
        let share = match bytes {
            ..Launch::SMALL_EVIDENCE => None,
            _ => self.evidence.acquire_many(bytes as u32).await.ok(),
        };
        let (stages, share) = (self.stages.fresh(), Mutex::new(share));
        self.obey(&LiveRun { stages, share }, launch.first.clone())
            .await;
    }

    fn obey<'a>(&'a self, live: &'a LiveRun<'_>, mut order: Order) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            while let Some(next) = self.carry_out(live, &order).await {
                order.next = next;
            }
        })
    }

    /// `None` when nothing follows but the end of the sitting or the run.
    async fn carry_out(&self, live: &LiveRun<'_>, order: &Order) -> Option<Next> {
        let (Order { run, sitting, next }, stages) = (order, &live.stages);
        let step = |round| Step {
            round,
            ..Step::first(run, *sitting)
        };
        let done = match next {
            Next::Extract => return self.patiently(live, |by| stages.extract(run, by)).await,
            &Next::LookUp { turn } => {
                self.patiently(live, |by| stages.look_up(run, turn, by))
                    .await
            }
            &Next::Search { round } => {
                let step = step(round);
                self.patiently(live, |by| stages.search(&step, by)).await
            }
            &Next::Judge { round } => {
                let step = step(round);
                self.patiently(live, |by| stages.judge(&step, by)).await
            }
            Next::Sittings {
                sittings,
                later,
                seats,
            } => {
                let sit = |own| self.obey(live, Step::first(run, own).then(Next::FIRST));
                for wave in [sittings, later] {
                    stream::iter(wave.clone())
                        .for_each_concurrent(SITTINGS_AT_ONCE, sit)
                        .await;
                }
                let seats = seats.clone();
                return (!seats.is_empty()).then_some(Next::Seats { seats });
            }
            Next::Seats { seats } => {
                let sit = |seat| self.patiently(live, move |by| stages.seat(run, seat, by));
                join_all(seats.iter().copied().map(sit)).await;
                return None;
            }
            Next::Wait { .. } | Next::Done => return None,
        };
        match done {
            Some(next) => Some(next),
            None => self.attempt(|_| record_loss(&*self.store, order)).await,
        }
    }

    /// Calls a stage again after each wait that it asks for.
    async fn patiently<F>(&self, live: &LiveRun<'_>, stage: impl Fn(Instant) -> F) -> Option<Next>
    where
        F: Future<Output = Result<Next, StoreError>>,
    {
        loop {
            let next = self.attempt(&stage).await?;
            let Next::Wait { seconds } = next else {
                return Some(next);
            };
            // One caller's throttled key must not keep others' runs from starting.
            live.share
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .take();
            sleep(Duration::from_secs(seconds)).await;
        }
    }

    /// Runs one stage as Lambda would: under a time limit, and with a crash kept to itself.
    /// `None` means that it left no outcome.
    async fn attempt<T, F>(&self, stage: impl Fn(Instant) -> F) -> Option<T>
    where
        F: Future<Output = Result<T, StoreError>>,
    {
        let limit = Instant::now() + self.stage_time;
        // The stage's own deadline comes earlier, so that it can record a provider's time-out.
        let deadline = limit - (self.stage_time / 5).min(Duration::from_secs(5));
        let mut pauses = RETRY_PAUSES.into_iter();
        let cause = loop {
            let guarded = AssertUnwindSafe(Box::pin(stage(deadline))).catch_unwind();
            let error = match timeout_at(limit, guarded).await {
                Ok(Ok(Ok(value))) => return Some(value),
                Ok(Ok(Err(error))) => error,
                Ok(Err(_)) => break "it crashed".to_owned(),
                Err(_) => break "it timed out".to_owned(),
            };
            match pauses.next() {
                Some(pause) => sleep(pause).await,
                None => break error.to_string(),
            }
        };
        tracing::error!(cause, "a stage left no outcome");
        None
    }

    fn live(&self) -> MutexGuard<'_, HashMap<RunKey, AbortHandle>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
