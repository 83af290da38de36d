//! A seeded simulation: models, search, the store and the workflow all misbehave, and no result
//! may lie. `TRIBUNAL_FAULT_SEEDS=FROM..TO` runs other seeds than the usual few.

mod rules;
mod services;
mod store;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::Utc;
use futures::{StreamExt, stream};
use serde_json::json;
use tokio::time::Instant;
use tribunal_core::result::{RunResult, Status};
use tribunal_core::review::Seat;
use tribunal_models::CallerKey;
use tribunal_pipeline::{Job, Stages, Step, finish_run};
use tribunal_store::{MemoryRuns, Owner, RunStore, Stores};

use self::rules::{Lie, check, require};
use self::store::{Dice, Flaky};
use crate::world::*;

const CONCEPT: &str = "The Harlow footbridge, which opened in 1932, gets a toll.";
const CALLER_KEY: &str = "gsk_caller";

/// Runs one seed, checks every invariant, and gives its result.
async fn simulate(seed: u64, stores: &Stores) -> Result<RunResult, Lie> {
    let dice = Dice(Arc::new(Mutex::new(fastrand::Rng::with_seed(seed))));
    let (for_model, for_search) = (dice.clone(), dice.clone());
    let search = move |query: &str| services::search(&for_search, query);
    let mut world = World::new(move |call| services::model(&for_model, call), search).await;
    world.settings.set("TRIBUNAL_STAGE_TIMEOUT", "2");
    let inner = Arc::new(MemoryRuns::default());
    let flaky = Arc::new(Flaky {
        inner: inner.clone(),
        dice: dice.clone(),
        written: Mutex::default(),
    });
    let runs = world.runs_on(flaky.clone(), Some(stores));
    let mut job = Job::new(match dice.below(9) {
        0 | 5.. => claim(|_| {}),
        1 => document(
            "The footbridge opened in 1932. It had 4 lamps. Harlow has 2 of them.",
            2,
        ),
        kind => review(CONCEPT, |o| {
            o.search = kind == 2;
            o.documents.extend((kind == 3).then(|| own(OPENED)));
        }),
    })
    .unwrap();
    let (owner, is_byok) = (
        Owner::named(&format!("seed-{seed}")).unwrap(),
        dice.below(2) == 0,
    );
    (job.owner, job.save_to_history) = (Some(owner.clone()), true);
    if is_byok {
        job.keys.call = CallerKey::parse(None, Some(CALLER_KEY), Utc::now().date_naive()).unwrap();
    }
    let id = runs.start(job).await.unwrap();

    let (run, history) = (id.key(), stores.history());
    let stages = Stages::new(flaky.clone(), world.services(), None);
    let deliver_again = async || {
        let (step, by) = (
            Step::first(&run, 0),
            Instant::now() + Duration::from_secs(1),
        );
        let _ = stages.extract(&run, by).await;
        let _ = stages.search(&step, by).await;
        let _ = stages.judge(&step, by).await;
        let _ = stages.search(&Step::first(&run, 1), by).await;
        let _ = stages
            .seat(&run, Seat::ALL[dice.below(3) as usize], by)
            .await;
    };
    tokio::time::sleep(Duration::from_millis(dice.below(8).into())).await;
    match dice.below(8) {
        0 => drop(runs.cancel(&id, Some(&owner)).await),
        1 => drop(finish_run(&*flaky, Some(&history), &run).await),
        2 | 3 => deliver_again().await,
        _ => {}
    }
    let collect = async || loop {
        let result = runs
            .wait(&id, Some(&owner), Duration::from_secs(1), &|_| {})
            .await;
        match result {
            Ok(result) if result.status != Status::Running => break result,
            _ => {}
        }
    };
    let ended = tokio::time::timeout(Duration::from_secs(120), collect()).await;
    let result = ended.map_err(|_| "a run that never ends")?;
    deliver_again().await;
    require(collect().await == result, "a result that changes")?;
    require(
        inner.input(&run).await == Ok(None),
        "text that is left behind",
    )?;

    let saved = history.get(&owner, &id).await.unwrap();
    require(
        saved
            .as_ref()
            .is_none_or(|saved| saved.status == Status::Complete),
        "a saved gap",
    )?;
    require(
        saved.is_some() || !result.saved_to_history,
        "a false claim to be saved",
    )?;
    let payer = if is_byok {
        ("groq", CALLER_KEY)
    } else {
        ("openai", OPERATOR_KEY)
    };
    let is_paid_rightly = |call: &Call| (call.provider.as_str(), call.key.as_str()) == payer;
    require(world.calls().iter().all(is_paid_rightly), "the wrong payer")?;
    let written = flaky.written.lock().unwrap();
    check(&result, &written).inspect_err(|_| println!("seed {seed}: {}", json!(result)))?;
    Ok(result)
}

#[tokio::test(flavor = "multi_thread")]
async fn no_fault_makes_a_result_lie() {
    let seeds = std::env::var("TRIBUNAL_FAULT_SEEDS").unwrap_or_else(|_| "0..500".to_owned());
    let (from, to) = seeds.split_once("..").unwrap();
    let dir = tempfile::tempdir().unwrap();
    let stores = Stores::sqlite(dir.path());
    let seeds = stream::iter(from.parse::<u64>().unwrap()..to.parse().unwrap());
    let spawn = |seed| {
        let stores = stores.clone();
        tokio::spawn(async move { (seed, simulate(seed, &stores).await) })
    };
    let ended: Vec<_> = seeds
        .map(spawn)
        .buffer_unordered(48)
        .map(Result::unwrap)
        .collect()
        .await;
    let lie = |(seed, ended): &(u64, Result<_, Lie>)| {
        Some(format!("seed {seed}: {}", ended.as_ref().err()?))
    };
    let lies: Vec<String> = ended.iter().filter_map(lie).collect();
    assert!(lies.is_empty(), "{lies:#?}");

    let results: Vec<String> = ended
        .iter()
        .map(|(_, result)| json!(result).to_string())
        .collect();
    for outcome in [
        "complete",
        "incomplete",
        "cancelled",
        "false",
        "partially_true",
        "contradicted",
        "link_removed",
        "follow_up_failed",
        "refutation_dropped",
        "source_retracted",
        "veto",
        "fact_contradicted",
    ] {
        let count = results
            .iter()
            .filter(|result| result.contains(&format!("\"{outcome}\",")))
            .count();
        println!("{outcome}: {count}");
        assert!(
            count > 0,
            "no run shows {outcome}, so the simulation shows little"
        );
    }
}
