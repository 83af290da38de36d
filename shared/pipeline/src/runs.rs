//! Starts a run, waits for it and cancels it. Any instance can do so for any run.

use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use tokio::time::{Instant, sleep, timeout_at};
use tribunal_core::limits::{RESULT_LIFETIME, RUN_TIME};
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::result::{Body, RunResult, Status};
use tribunal_core::stage::StageRecord;
use tribunal_store::{
    History, NewRun, Owner, Phase, RunId, RunKey, RunState, RunStore, StoreError, Stores,
};

use crate::embedded::EmbeddedRunner;
use crate::finish::so_far;
use crate::progress::{Progress, Teller};
use crate::reuse::{self, Reusable};
use crate::slot::{Refused, decode, encode};
use crate::stage_time::{DEFAULT_STAGE_TIME, stage_time};
use crate::{Job, Launch, Runner, Services, Stages, finish_run};

/// How often a waiting caller asks whether the execution has died.
const LIVENESS_EVERY: Duration = Duration::from_secs(10);
/// A wait outlasts this many failures of the store in a row.
const STORE_FAILURES: u32 = 3;
const STORE_PAUSE: Duration = Duration::from_millis(200);
/// Synthesis normally ends a run that is out of time. After this much longer, a waiter does.
const OVERTIME: Duration = Duration::from_secs(60);
const GO_ON: &str = "The run was cancelled, and its text and keys were erased. To go on, start a new one with this result, at detail full, as since.";

#[derive(Clone)]
pub struct Runs {
    store: Arc<dyn RunStore>,
    runner: Arc<dyn Runner>,
    history: Option<History>,
}

impl Runs {
    pub fn new(
        store: Arc<dyn RunStore>,
        runner: Arc<dyn Runner>,
        history: Option<History>,
    ) -> Self {
        Self {
            store,
            runner,
            history,
        }
    }

    /// Runs the stages in this process. Without `stores`, nothing outlives a run.
    pub fn embedded(
        store: Arc<dyn RunStore>,
        services: Arc<dyn Services>,
        stores: Option<&Stores>,
    ) -> Self {
        let history = stores.map(|stores| History::new(stores.records.clone()));
        let counters = stores.map(|stores| stores.counters.clone());
        let stage_time = stage_time(services.settings()).unwrap_or(DEFAULT_STAGE_TIME);
        let stages = Stages::new(store.clone(), services, counters);
        let runner = EmbeddedRunner::new(stages, store.clone(), history.clone(), stage_time);
        Self::new(store, Arc::new(runner), history)
    }

    pub async fn start(&self, job: Job) -> Result<RunId, Refusal> {
        let id = RunId::generate()?;
        let (input, keys) = job.into_parts(id.clone());
        let (run, launch) = (id.key(), Launch::of(id.key(), &input));
        let new = NewRun {
            input: encode(&input)?,
            caller_keys: keys.as_ref().map(encode).transpose()?,
            owner: input.owner,
        };
        drop((input.request, input.earlier));
        if let Err(error) = self.store.open(&run, new).await {
            // The write may have happened after all, and no execution would ever erase it.
            let _ = self.store.cancel(&run).await;
            return Err(error.into());
        }
        if let Err(error) = self.runner.launch(&launch).await {
            tracing::error!(%run, %error, "a run could not be launched");
            // It may have started after all. The tombstone stops it, and erases its text and keys.
            let _ = self.store.cancel(&run).await;
            return Err(Refusal::new(
                RefusalCode::ToolUnavailable,
                "The workflow could not be started, so nothing was checked. Try again shortly.",
            ));
        }
        tracing::info!(%run, first = ?launch.first.next, "run started");
        Ok(id)
    }

    /// The run's result, or a `running` one when `wait` is over. `on_stage` hears of each stage once.
    ///
    /// Another owner's run and a missing one get the same refusal.
    pub async fn wait(
        &self,
        id: &RunId,
        caller: Option<&Owner>,
        wait: Duration,
        on_stage: &(dyn Fn(&StageRecord) + Send + Sync),
    ) -> Result<RunResult, Refusal> {
        let stages_only = |progress: Progress<'_>| {
            if let Progress::StageEnded(record) = progress {
                on_stage(record);
            }
        };
        self.watch(id, caller, wait, &stages_only).await
    }

    /// As [`Runs::wait`], and `listener` also hears when the run waits for a rate limit.
    pub async fn watch(
        &self,
        id: &RunId,
        caller: Option<&Owner>,
        wait: Duration,
        listener: &(dyn Fn(Progress<'_>) + Send + Sync),
    ) -> Result<RunResult, Refusal> {
        let started = Instant::now();
        let mut watch = Watch {
            id,
            run: id.key(),
            caller,
            started,
            end: started + wait.min(RUN_TIME + RESULT_LIFETIME),
            next_liveness: started + LIVENESS_EVERY,
            failures: 0,
            refusal: None,
            teller: Teller::new(listener),
        };
        loop {
            match self.follow(&mut watch).await {
                Ok(Some(result)) => return Ok(result),
                Ok(None) => return Err(watch.refusal.unwrap_or_else(not_found)),
                Err(StoreError::Unavailable(_)) if watch.failures < STORE_FAILURES => {
                    watch.failures += 1;
                    sleep(STORE_PAUSE).await;
                }
                Err(error) => {
                    let mut refusal = Refusal::from(error);
                    let id = id.as_str();
                    refusal.message += &format!(" To collect the run, call get_result with {id}.");
                    return Err(refusal);
                }
            }
        }
    }

    /// What a later run could reuse of an open run's work so far.
    pub async fn reusable(&self, id: &RunId) -> Result<Reusable, StoreError> {
        Ok(reuse::gathered(
            self.store.outcomes(&id.key()).await?.values(),
        ))
    }

    /// Stops a run, erases its text and keys, and gives what it had finished, which is kept nowhere.
    /// One that has ended gives its result instead.
    pub async fn cancel(&self, id: &RunId, caller: Option<&Owner>) -> Result<RunResult, Refusal> {
        let (run, mut partial) = (id.key(), None);
        if self.state(&run, caller).await?.is_some() {
            // Erasing matters more, so it goes ahead even when the work cannot be read.
            partial = so_far(&*self.store, &run).await.unwrap_or_else(|error| {
                tracing::warn!(%run, %error, "a cancelled run's work could not be read");
                None
            });
            self.store.cancel(&run).await?;
            // The tombstone has already made the execution harmless.
            if let Err(error) = self.runner.stop(&run).await {
                tracing::warn!(%run, %error, "a cancelled run's execution could not be stopped");
            }
        }
        let result = self.wait(id, caller, Duration::ZERO, &|_| {}).await?;
        // Synthesis saves just before it ends a run, so it may have saved this one and then died.
        if let Some((history, owner)) = self.history.as_ref().zip(caller)
            && result.status == Status::Cancelled
            && let Err(error) = history.delete(owner, id).await
        {
            tracing::warn!(%run, %error, "history was not checked for a cancelled run");
        }
        Ok(
            match partial.filter(|_| result.status == Status::Cancelled) {
                Some(partial) => RunResult {
                    next_step: Some(GO_ON.to_owned()),
                    ..partial
                },
                None => result,
            },
        )
    }

    /// `None` when the caller has no such run.
    async fn follow(&self, watch: &mut Watch<'_>) -> Result<Option<RunResult>, StoreError> {
        loop {
            let Some(state) = self.state(&watch.run, watch.caller).await? else {
                return self.saved(watch).await;
            };
            match state.phase {
                Phase::Open => {}
                Phase::Cancelled => return Ok(Some(cancelled(watch.id))),
                Phase::Finished => return self.finished(watch).await,
            }
            if state.recorded > watch.teller.told.len() {
                watch.teller.stages(&self.store.progress(&watch.run).await?);
            }
            state
                .waiting
                .iter()
                .for_each(|waiting| watch.teller.wait(waiting));
            let now = Instant::now();
            let is_over = now >= watch.end;
            if is_over || now >= watch.next_liveness {
                watch.next_liveness = now + LIVENESS_EVERY;
                if self.is_dead(&watch.run, &state).await {
                    finish_run(&*self.store, self.history.as_ref(), &watch.run).await?;
                    let state = self.store.state(&watch.run).await?;
                    if state.is_none_or(|state| state.phase != Phase::Open) {
                        continue;
                    }
                }
            }
            if is_over {
                return Ok(Some(running(watch.id, &state, watch.teller.told.clone())));
            }
            watch.failures = 0;
            let changed = self.store.changed(&watch.run, &state, now - watch.started);
            let _ = timeout_at(watch.end.min(watch.next_liveness), changed).await;
        }
    }

    /// An anonymous run belongs to whoever holds its id.
    async fn state(
        &self,
        run: &RunKey,
        caller: Option<&Owner>,
    ) -> Result<Option<RunState>, StoreError> {
        let state = self.store.state(run).await?;
        Ok(state.filter(|state| state.owner.is_none() || state.owner.as_ref() == caller))
    }

    async fn finished(&self, watch: &mut Watch<'_>) -> Result<Option<RunResult>, StoreError> {
        let Some(bytes) = self.store.result(&watch.run).await? else {
            return self.saved(watch).await;
        };
        if let Ok(Refused { refusal }) = decode(&bytes) {
            watch.refusal = Some(refusal);
            return Ok(None);
        }
        let result = decode::<RunResult>(&bytes)?;
        // Deleting a saved run must not leave its short-lived copy readable.
        if result.saved_to_history && matches!(self.saved(watch).await, Ok(None)) {
            return Ok(None);
        }
        watch.teller.stages(&result.stages);
        Ok(Some(result))
    }

    async fn saved(&self, watch: &Watch<'_>) -> Result<Option<RunResult>, StoreError> {
        match self.history.as_ref().zip(watch.caller) {
            Some((history, owner)) => history.get(owner, watch.id).await,
            None => Ok(None),
        }
    }

    async fn is_dead(&self, run: &RunKey, state: &RunState) -> bool {
        let age = (Utc::now() - state.started_at).to_std().unwrap_or_default();
        age > RUN_TIME + OVERTIME || self.runner.has_ended(run).await.unwrap_or(false)
    }
}

/// One caller's wait for one run.
struct Watch<'a> {
    id: &'a RunId,
    run: RunKey,
    caller: Option<&'a Owner>,
    started: Instant,
    end: Instant,
    next_liveness: Instant,
    failures: u32,
    /// Why the run has no result, if it was refused once it had been read.
    refusal: Option<Refusal>,
    teller: Teller<'a>,
}

fn running(id: &RunId, state: &RunState, stages: Vec<StageRecord>) -> RunResult {
    let id = id.as_str().to_owned();
    let waiting = state.waiting.as_ref().and_then(Progress::of);
    let why = waiting
        .map(|waiting| format!(" {waiting}."))
        .unwrap_or_default();
    let next_step =
        format!("The run has not ended.{why} Call get_result with run_id {id} to wait on.");
    RunResult::new(id, Status::Running, Body::Unfinished { next_step }, stages)
}

fn cancelled(id: &RunId) -> RunResult {
    let next_step = "The run was cancelled, and its text and keys were erased. Start a new one.";
    let body = Body::Unfinished {
        next_step: next_step.to_owned(),
    };
    RunResult::new(id.as_str().to_owned(), Status::Cancelled, body, Vec::new())
}

fn not_found() -> Refusal {
    Refusal::new(
        RefusalCode::NotFound,
        format!(
            "You have no run with this id. A result is kept for {} minutes unless it was saved \
             to history. Check the id and your credential, or start a new run.",
            RESULT_LIFETIME.as_secs() / 60
        ),
    )
}
