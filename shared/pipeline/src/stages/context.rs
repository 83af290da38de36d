//! What one stage has while it works on an open run.

use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::thread::available_parallelism;
use std::time::Duration;

use chrono::Utc;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard, Semaphore};
use tokio::time::Instant;
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::Next;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::run::spending::Cap;
use tribunal_core::stage::StageRecord;
use tribunal_core::task::Task;
use tribunal_store::{Counters, RunKey, StoreError, Waiting, Write};

use crate::docket::Docket;
use crate::job::CallerKeys;
use crate::open_run::OpenRun;
use crate::prompts::Question;
use crate::reuse::Earlier;
use crate::runner::Launch;
use crate::services::Services;
use crate::slot::{Recorded, Slot};
use crate::strategy;
use crate::unfinished::{Halt, Unfinished};

/// More threads than cores would index large evidence no sooner, and each would hold its memory.
static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(available_parallelism().map_or(1, usize::from)));

pub(super) struct StageContext<'a> {
    pub docket: Docket<'a>,
    pub services: &'a dyn Services,
    pub counters: Option<&'a dyn Counters>,
    pub keys: CallerKeys,
    /// Where its outcome goes.
    pub slot: Slot,
    /// Read from the store at the first question.
    pub draft: Mutex<Option<Unfinished>>,
    pub started: Instant,
    pub deadline: Instant,
}

impl StageContext<'_> {
    pub fn task(&self) -> &Task {
        &self.docket.run.input.request.task
    }

    pub fn earlier(&self) -> &Earlier {
        &self.docket.run.input.earlier
    }

    /// A setting that cannot be read was refused when the server or the command started.
    pub fn cap(&self) -> Cap {
        let asked = self.docket.run.input.request.max_cost;
        asked
            .or_else(|| Cap::of(self.services.settings()).ok())
            .unwrap_or_default()
    }

    /// Hands `value` on to later runs.
    pub async fn keep(&self, key: String, value: Value) -> Result<(), StoreError> {
        self.draft().await?.reusable.insert(key, value);
        Ok(())
    }

    /// As [`Docket::write`].
    pub async fn record<T: Serialize + DeserializeOwned + Send>(
        &self,
        mut record: StageRecord,
        value: Option<T>,
        doubt: Option<Doubt>,
    ) -> Result<Option<Recorded<T>>, StoreError> {
        let left = |draft: &mut Unfinished| (draft.spent, std::mem::take(&mut draft.reusable));
        let (earlier, reusable) = self
            .draft
            .lock()
            .await
            .as_mut()
            .map(left)
            .unwrap_or_default();
        let spent = earlier + self.started.elapsed();
        record.ms = u64::try_from(spent.as_millis()).unwrap_or(u64::MAX);
        log(&self.docket.run.key, &record);
        let mut recorded = Recorded::new(record, value);
        (recorded.doubt, recorded.reusable) = (doubt, reusable);
        self.docket.write(self.slot, recorded).await
    }

    pub async fn draft(&self) -> Result<MappedMutexGuard<'_, Unfinished>, StoreError> {
        let mut draft = self.draft.lock().await;
        if draft.is_none() {
            *draft = self.docket.draft(self.slot).await?;
        }
        Ok(MutexGuard::map(draft, Option::get_or_insert_default))
    }

    /// What the runner is to do after the stage's work came to `end`.
    pub async fn conclude(&self, end: Result<Next, Halt>) -> Result<Next, StoreError> {
        match end {
            Ok(next) => Ok(next),
            Err(Halt::Store(error)) => Err(error),
            Err(Halt::Throttled) => self.pause().await,
        }
    }

    async fn pause(&self) -> Result<Next, StoreError> {
        let mut draft = self.draft().await?;
        let resumption = draft.resumption.take();
        let (until, throttle) = resumption.ok_or_else(|| StoreError::damaged("a stage's draft"))?;
        let seconds = until
            .saturating_duration_since(Instant::now())
            .as_secs_f64()
            .ceil() as u64;
        let wait = Duration::from_secs(seconds);
        draft.spent += self.started.elapsed() + wait;
        let (run, stage) = (&self.docket.run.key, self.slot.stage());
        tracing::info!(%run, %stage, provider = throttle.provider, seconds, "stage waits");
        let until = Utc::now() + wait;
        Ok(
            match self
                .docket
                .pause(self.slot, &*draft, Waiting { throttle, until })
                .await?
            {
                Write::Closed => Next::Done,
                _ => Next::Wait { seconds },
            },
        )
    }

    /// For work that would hold up the other tasks. A panic there crashes this stage, as it would
    /// have in place.
    pub async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&OpenRun) -> T + Send + 'static,
    ) -> T {
        let run = self.docket.run.clone();
        let core = match self.docket.run.input.request.evidence_bytes() {
            ..Launch::SMALL_EVIDENCE => None,
            _ => CORES.acquire().await.ok(),
        };
        let done = tokio::task::spawn_blocking(move || (work(&run), core).0).await;
        done.unwrap_or_else(|error| {
            resume_unwind(error.try_into_panic().unwrap_or_else(|e| Box::new(e)))
        })
    }

    pub fn question(&self, claims: Vec<(usize, Claim)>) -> Result<Question, StoreError> {
        let options = self.task().verify_options();
        let strategy = options.map_or(Some(&strategy::CONCEPT), |own| {
            strategy::named(&own.strategy).ok()
        });
        Ok(Question {
            claims,
            strategy: strategy.ok_or_else(|| StoreError::damaged("a run's strategy"))?,
            as_of: options.and_then(|options| options.as_of),
        })
    }
}

/// The model's name is left out, since a caller can choose it.
fn log(run: &RunKey, record: &StageRecord) {
    tracing::info!(
        %run,
        stage = %record.stage,
        provider = record.provider,
        byok = record.byok,
        attempts = record.attempts,
        ms = record.ms,
        tokens = record.tokens,
        code = record.error.as_ref().map(|error| error.code.to_string()),
        "stage ended"
    );
}
