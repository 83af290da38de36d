//! A function under `sam local`, where there is no stack.
//!
//! Runs live in memory and keys come from the environment. The stages, models and sources are the
//! real ones.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::time::Instant;
use tribunal_core::refusal::Refusal;
use tribunal_core::review::Seat;
use tribunal_core::stage::Stage;
use tribunal_core::task::Task;
use tribunal_pipeline::{Job, Launch, Runner, RunnerError, Runs, Step};
use tribunal_store::{
    AccessKeys, Allowance, Counters, KeyStore, Kind, MemoryLeases, NewRecord, Owner, Page, Records,
    RunKey, StoreError, Stores,
};

use super::Deployment;

/// A stage's event with no stack. It brings the task, since no table holds one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    task: Task,
    /// The stages to run first, whose outcomes this function needs.
    #[serde(default)]
    after: Vec<Stage>,
}

/// Opens the event's run, and brings it to where the workflow would call this function.
pub(crate) async fn prepare(
    deployment: &Deployment,
    event: Value,
    deadline: Instant,
) -> Result<RunKey, Refusal> {
    let sample: Sample = serde_json::from_value(event).map_err(|error| {
        Refusal::invalid(format!(
            "With no stack, an event holds a task, as those in tests/events do: {error}."
        ))
    })?;
    let runs = Runs::new(deployment.run_store()?, Arc::new(NoStack), None);
    let run = runs.start(Job::new(sample.task)?).await?.key();
    let (stages, step) = (deployment.stages()?, Step::first(&run, 0));
    for stage in sample.after {
        match stage {
            Stage::Extract => stages.extract(&run, deadline).await.map(drop),
            Stage::LookUp => stages.look_up(&run, 0, deadline).await.map(drop),
            Stage::Search => stages.search(&step, deadline).await.map(drop),
            Stage::Judge => stages.judge(&step, deadline).await.map(drop),
            Stage::X => stages.seat(&run, Seat::X, deadline).await.map(drop),
            Stage::Z => stages.seat(&run, Seat::Z, deadline).await.map(drop),
            Stage::Cs => stages.seat(&run, Seat::Cs, deadline).await.map(drop),
        }?;
    }
    Ok(run)
}

/// What the function gave the workflow, beside what it would have left in the table.
pub(crate) async fn show(
    deployment: &Deployment,
    run: &RunKey,
    output: Value,
) -> Result<Value, Refusal> {
    let store = deployment.run_store()?;
    let read = |bytes: &[u8]| {
        serde_json::from_slice::<Value>(bytes).map_err(|_| StoreError::damaged("an outcome"))
    };
    if let Some(result) = store.result(run).await? {
        return Ok(json!({ "output": output, "result": read(&result)? }));
    }
    let mut recorded = Map::new();
    for (slot, outcome) in store.outcomes(run).await? {
        recorded.insert(slot, read(&outcome)?);
    }
    Ok(json!({ "output": output, "recorded": recorded }))
}

pub(crate) fn stores() -> Stores {
    Stores {
        records: Arc::new(NoStack),
        handoffs: Arc::new(NoStack),
        keys: AccessKeys::new(Arc::new(NoStack)),
        counters: Arc::new(Tally::default()),
        leases: Arc::new(MemoryLeases::default()),
        name: "none",
    }
}

/// Stands where a table or the workflow would.
struct NoStack;

fn no_table<T>() -> Result<T, StoreError> {
    let cause = "under sam local there is no table".to_owned();
    Err(StoreError::Unavailable(cause))
}

/// The invocation itself drives the run.
#[async_trait]
impl Runner for NoStack {
    async fn launch(&self, _: &Launch) -> Result<(), RunnerError> {
        Ok(())
    }

    async fn has_ended(&self, _: &RunKey) -> Result<bool, RunnerError> {
        Ok(false)
    }

    async fn stop(&self, _: &RunKey) -> Result<(), RunnerError> {
        Ok(())
    }
}

#[async_trait]
impl Records for NoStack {
    async fn put(&self, _: &Owner, _: Kind, _: NewRecord, _: usize) -> Result<(), StoreError> {
        no_table()
    }

    async fn get(&self, _: &Owner, _: Kind, _: &str) -> Result<Option<Value>, StoreError> {
        no_table()
    }

    async fn page(
        &self,
        _: &Owner,
        _: Kind,
        _: usize,
        _: Option<&str>,
    ) -> Result<Page, StoreError> {
        no_table()
    }

    async fn delete(&self, _: &Owner, _: Kind, _: &str) -> Result<bool, StoreError> {
        no_table()
    }

    async fn delete_all(&self, _: &Owner, _: Kind) -> Result<usize, StoreError> {
        no_table()
    }
}

#[async_trait]
impl KeyStore for NoStack {
    async fn put(&self, _: &str, _: Value) -> Result<(), StoreError> {
        no_table()
    }

    async fn get(&self, _: &str) -> Result<Option<Value>, StoreError> {
        no_table()
    }

    async fn all(&self) -> Result<Vec<Value>, StoreError> {
        no_table()
    }
}

#[derive(Default)]
struct Tally(Mutex<HashMap<String, u64>>);

#[async_trait]
impl Counters for Tally {
    async fn take(&self, allowance: &Allowance, amount: u64) -> Result<bool, StoreError> {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = counts.entry(allowance.name.clone()).or_default();
        let fits = count.saturating_add(amount) <= allowance.limit;
        *count += if fits { amount } else { 0 };
        Ok(fits)
    }
}
