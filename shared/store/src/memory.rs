//! Runs kept in the memory of one process.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use async_trait::async_trait;
use chrono::Utc;
use tokio::sync::watch;
use tribunal_core::limits::{RESULT_LIFETIME, RUN_TIME};
use tribunal_core::stage::StageRecord;

use crate::error::StoreError;
use crate::ids::RunKey;
use crate::runs::{NewRun, Phase, RunState, RunStore, Waiting, Write};

#[derive(Default)]
pub struct MemoryRuns(Arc<Mutex<Runs>>);

type Runs = HashMap<RunKey, Run>;

struct Run {
    state: watch::Sender<RunState>,
    work: Option<Box<Work>>,
    result: Option<Vec<u8>>,
}

/// What only an open run has.
struct Work {
    input: Vec<u8>,
    caller_keys: Option<Vec<u8>>,
    outcomes: BTreeMap<String, Vec<u8>>,
    drafts: BTreeMap<String, Vec<u8>>,
    progress: Vec<StageRecord>,
}

fn lock(runs: &Mutex<Runs>) -> MutexGuard<'_, Runs> {
    runs.lock().unwrap_or_else(PoisonError::into_inner)
}

impl MemoryRuns {
    fn read<T>(&self, run: &RunKey, read: impl FnOnce(&Work) -> Option<T>) -> Option<T> {
        read(lock(&self.0).get(run)?.work.as_ref()?)
    }

    fn close(&self, run: &RunKey, phase: Phase, result: Option<Vec<u8>>) -> Write {
        let mut runs = lock(&self.0);
        let Some(open) = runs.get_mut(run).filter(|run| run.work.is_some()) else {
            return Write::Closed;
        };
        open.work = None;
        // A copy of the exact size can take an expired result's place. One that grew by doubling
        // and was then shrunk cannot, and the heap would creep.
        open.result = result.as_deref().map(<[u8]>::to_vec);
        open.state.send_modify(|state| state.phase = phase);
        Write::Done
    }
}

/// Forgets a run when it expires, so that an idle server holds nobody's text. It ends early when
/// the store is dropped.
async fn expire(runs: Weak<Mutex<Runs>>, run: RunKey, mut state: watch::Receiver<RunState>) {
    let ended = async {
        let _ = state.wait_for(|state| state.phase != Phase::Open).await;
    };
    let _ = tokio::time::timeout(RUN_TIME, ended).await;
    let _ = tokio::time::timeout(RESULT_LIFETIME, async {
        drop(state.wait_for(|_| false).await)
    })
    .await;
    if let Some(runs) = runs.upgrade() {
        lock(&runs).remove(&run);
    }
}

#[async_trait]
impl RunStore for MemoryRuns {
    async fn open(&self, run: &RunKey, new: NewRun) -> Result<(), StoreError> {
        let (state, watcher) = watch::channel(RunState {
            phase: Phase::Open,
            owner: new.owner,
            started_at: Utc::now(),
            recorded: 0,
            spent: 0,
            waiting: None,
        });
        let work = Some(Box::new(Work {
            input: new.input,
            caller_keys: new.caller_keys,
            outcomes: BTreeMap::new(),
            drafts: BTreeMap::new(),
            progress: Vec::new(),
        }));
        let opened = Run {
            state,
            work,
            result: None,
        };
        lock(&self.0).insert(run.clone(), opened);
        tokio::spawn(expire(Arc::downgrade(&self.0), run.clone(), watcher));
        Ok(())
    }

    async fn state(&self, run: &RunKey) -> Result<Option<RunState>, StoreError> {
        Ok(lock(&self.0).get(run).map(|run| run.state.borrow().clone()))
    }

    async fn changed(&self, run: &RunKey, seen: &RunState, _waited: Duration) {
        let watcher = lock(&self.0).get(run).map(|run| run.state.subscribe());
        if let Some(mut watcher) = watcher {
            let _ = watcher.wait_for(|state| state != seen).await;
        }
    }

    async fn input(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.read(run, |work| Some(work.input.clone())))
    }

    async fn caller_keys(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.read(run, |work| work.caller_keys.clone()))
    }

    async fn outcome(&self, run: &RunKey, slot: &str) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.read(run, |work| work.outcomes.get(slot).cloned()))
    }

    async fn outcomes(&self, run: &RunKey) -> Result<BTreeMap<String, Vec<u8>>, StoreError> {
        let outcomes = self.read(run, |work| Some(work.outcomes.clone()));
        Ok(outcomes.unwrap_or_default())
    }

    async fn progress(&self, run: &RunKey) -> Result<Vec<StageRecord>, StoreError> {
        let progress = self.read(run, |work| Some(work.progress.clone()));
        Ok(progress.unwrap_or_default())
    }

    async fn record(
        &self,
        run: &RunKey,
        slot: &str,
        outcome: Vec<u8>,
        record: &StageRecord,
    ) -> Result<Write, StoreError> {
        let mut runs = lock(&self.0);
        let Some(Run {
            state,
            work: Some(work),
            ..
        }) = runs.get_mut(run)
        else {
            return Ok(Write::Closed);
        };
        if work.outcomes.contains_key(slot) {
            return Ok(Write::AlreadyRecorded);
        }
        work.outcomes.insert(slot.to_owned(), outcome);
        work.progress.push(record.clone());
        state.send_modify(|state| {
            state.recorded += 1;
            state.spent = state.spent.saturating_add(record.nanodollars());
        });
        Ok(Write::Done)
    }

    async fn pause(
        &self,
        run: &RunKey,
        slot: &str,
        draft: Vec<u8>,
        waiting: Waiting,
    ) -> Result<Write, StoreError> {
        let mut runs = lock(&self.0);
        let open = runs
            .get_mut(run)
            .and_then(|run| run.work.as_mut().zip(Some(&run.state)));
        let Some((work, state)) = open else {
            return Ok(Write::Closed);
        };
        work.drafts.insert(slot.to_owned(), draft);
        state.send_modify(|state| state.waiting = Some(waiting));
        Ok(Write::Done)
    }

    async fn draft(&self, run: &RunKey, slot: &str) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.read(run, |work| work.drafts.get(slot).cloned()))
    }

    async fn finish(&self, run: &RunKey, result: Vec<u8>) -> Result<Write, StoreError> {
        Ok(self.close(run, Phase::Finished, Some(result)))
    }

    async fn cancel(&self, run: &RunKey) -> Result<Write, StoreError> {
        Ok(self.close(run, Phase::Cancelled, None))
    }

    async fn erase_leftovers(&self, _run: &RunKey) -> Result<(), StoreError> {
        // Ending a run and erasing it are one step here, so nothing is ever left.
        Ok(())
    }

    async fn result(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(lock(&self.0).get(run).and_then(|run| run.result.clone()))
    }
}
