use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::time::Instant;
use tribunal_core::refusal::RefusalCode;
use tribunal_core::result::Status;
use tribunal_core::review::Seat;
use tribunal_core::run::failure::Failure;
use tribunal_core::settings::Settings;
use tribunal_models::Models;
use tribunal_pipeline::{FixedServices, Job, Launch, Runner, RunnerError, Runs, Services, Stages};
use tribunal_sources::Sources;
use tribunal_store::{MemoryRuns, Owner, RunId, RunKey, RunStore, Stores};

use crate::world::*;

/// Leaves it to the test to deliver stages, as Step Functions would.
#[derive(Default)]
struct Idle {
    has_died: AtomicBool,
}

#[async_trait]
impl Runner for Idle {
    async fn launch(&self, _: &Launch) -> Result<(), RunnerError> {
        Ok(())
    }

    async fn has_ended(&self, _: &RunKey) -> Result<bool, RunnerError> {
        Ok(self.has_died.load(Ordering::SeqCst))
    }

    async fn stop(&self, _: &RunKey) -> Result<(), RunnerError> {
        Ok(())
    }
}

struct ByHand {
    store: Arc<MemoryRuns>,
    runner: Arc<Idle>,
    runs: Runs,
    stages: Stages,
    id: RunId,
}

impl ByHand {
    async fn review(services: Arc<dyn Services>) -> Self {
        let (store, runner) = (Arc::new(MemoryRuns::default()), Arc::new(Idle::default()));
        let runs = Runs::new(store.clone(), runner.clone(), None);
        let id = runs
            .start(Job::new(review("A toll.", |_| {})).unwrap())
            .await
            .unwrap();
        let stages = Stages::new(store.clone(), services, None);
        Self {
            store,
            runner,
            runs,
            stages,
            id,
        }
    }

    async fn deliver(&self, seat: Seat) {
        let deadline = Instant::now() + Duration::from_secs(120);
        self.stages
            .seat(&self.id.key(), seat, deadline)
            .await
            .unwrap();
    }

    async fn look(&self) -> serde_json::Value {
        json!(
            self.runs
                .wait(&self.id, None, Duration::ZERO, &|_| {})
                .await
                .unwrap()
        )
    }
}

#[tokio::test]
async fn a_repeated_delivery_pays_once_and_a_dead_execution_ends_incomplete() {
    let world = World::well().await;
    let run = ByHand::review(world.services()).await;
    run.deliver(Seat::X).await;
    run.deliver(Seat::X).await;
    assert_eq!(world.stages(), ["seat_x"]);
    let running = run.look().await;
    assert_eq!(running["status"], "running");
    assert_eq!(running["stages"][0]["stage"], "X");
    assert!(
        running.get("synthesis").is_none()
            && running["next_step"].to_string().contains("get_result")
    );

    run.runner.has_died.store(true, Ordering::SeqCst);
    let ended = run.look().await;
    assert_eq!(ended["status"], "incomplete");
    assert_eq!(ended["x_analysis"]["innovation_score"], 8.0);
    assert_eq!(ended["stages"][1]["error"]["code"], "STAGE_FAILED");
    run.deliver(Seat::Z).await;
    assert_eq!((world.calls().len(), run.look().await), (1, ended));
}

#[tokio::test]
async fn cancelling_erases_the_run_and_a_late_stage_does_nothing() {
    let world = World::well().await;
    let run = ByHand::review(world.services()).await;
    run.deliver(Seat::X).await;
    let cancelled = run.runs.cancel(&run.id, None).await.unwrap();
    assert_eq!(cancelled.status, Status::Cancelled);
    run.deliver(Seat::Z).await;
    assert_eq!(world.stages(), ["seat_x"]);
    assert_eq!(run.store.input(&run.id.key()).await, Ok(None));
    let (given, kept) = (json!(cancelled), run.look().await);
    assert_eq!(given["x_analysis"]["innovation_score"], 8.0);
    assert!(cancelled.tokens_used > 0 && given["next_step"].is_string());
    assert_eq!(given["synthesis"]["overall_score"], Value::Null);
    assert_eq!(
        (&kept["status"], &kept["kind"]),
        (&json!("cancelled"), &json!("unfinished"))
    );
    assert!(!kept.to_string().contains("Tolls"));
}

#[tokio::test]
async fn cancelling_also_removes_what_a_dying_synthesis_had_saved() {
    let (world, dir) = (World::well().await, tempfile::tempdir().unwrap());
    let (history, owner) = (Stores::sqlite(dir.path()).history(), Owner::local());
    let store = Arc::new(MemoryRuns::default());
    let runs = Runs::new(store, Arc::new(Idle::default()), Some(history.clone()));
    let job = || Job::new(claim(|_| {})).unwrap();
    let id = runs.start(job()).await.unwrap();
    let mut result = finish(&world.runs(None), job()).await;
    result.run_id = id.as_str().to_owned();
    history.save(&owner, &result).await.unwrap();
    runs.cancel(&id, Some(&owner)).await.unwrap();
    assert_eq!(history.get(&owner, &id).await, Ok(None));
}

#[tokio::test]
async fn a_run_whose_launch_failed_is_erased() {
    #[derive(Default)]
    struct Refusing(Mutex<Option<RunKey>>);

    #[async_trait]
    impl Runner for Refusing {
        async fn launch(&self, launch: &Launch) -> Result<(), RunnerError> {
            *self.0.lock().unwrap() = Some(launch.first.run.clone());
            Err(RunnerError("throttled".to_owned()))
        }

        async fn has_ended(&self, _: &RunKey) -> Result<bool, RunnerError> {
            Ok(false)
        }

        async fn stop(&self, _: &RunKey) -> Result<(), RunnerError> {
            Ok(())
        }
    }

    let (store, runner) = (
        Arc::new(MemoryRuns::default()),
        Arc::new(Refusing::default()),
    );
    let runs = Runs::new(store.clone(), runner.clone(), None);
    let refusal = runs
        .start(Job::new(claim(|_| {})).unwrap())
        .await
        .unwrap_err();
    assert_eq!(refusal.code, RefusalCode::ToolUnavailable);
    let run = runner.0.lock().unwrap().clone().unwrap();
    assert_eq!(store.input(&run).await, Ok(None));
}

/// Holds an old key until it is told to look again.
struct Rotating {
    keys: [Arc<FixedServices>; 2],
    has_reloaded: AtomicBool,
}

#[async_trait]
impl Services for Rotating {
    fn settings(&self) -> &Settings {
        self.keys[0].settings()
    }

    async fn models(&self) -> Result<Arc<Models>, Failure> {
        self.keys[usize::from(self.has_reloaded.load(Ordering::SeqCst))]
            .models()
            .await
    }

    fn route_states(&self) -> Arc<dyn tribunal_models::RouteStates> {
        self.keys[0].route_states()
    }

    async fn sources(&self) -> Result<Arc<Sources>, Failure> {
        self.keys[0].sources().await
    }

    async fn reload_keys(&self) -> bool {
        !self.has_reloaded.swap(true, Ordering::SeqCst)
    }
}

#[tokio::test]
async fn a_rejected_key_that_has_been_rotated_costs_the_run_nothing() {
    let model = |call: &Call| match call.key.as_str() {
        OPERATOR_KEY => Reply::Status(401),
        _ => usual(call),
    };
    let mut world = World::new(model, finds_the_page).await;
    let old = world.services();
    world.settings.set("OPENAI_API_KEY", "sk-proj-new");
    let keys = [old, world.services()];
    let run = ByHand::review(Arc::new(Rotating {
        keys,
        has_reloaded: false.into(),
    }))
    .await;
    run.deliver(Seat::X).await;
    let stage = &run.look().await["stages"][0];
    assert_eq!((&stage["attempts"], stage.get("error")), (&json!(2), None));
}

#[tokio::test]
async fn each_stage_is_announced_once() {
    let world = World::well().await;
    let runs = world.runs(None);
    let id = runs.start(Job::new(claim(|_| {})).unwrap()).await.unwrap();
    let heard = Mutex::new(Vec::new());
    let listen = |stage: &_| heard.lock().unwrap().push(Clone::clone(stage));
    let result = runs.wait(&id, None, Duration::MAX, &listen).await.unwrap();
    assert_eq!(*heard.lock().unwrap(), result.stages);
}

#[tokio::test]
async fn history_takes_only_an_owners_complete_run_and_says_why_not() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("file"), "").unwrap();
    let [stores, broken] = ["data", "file"].map(|name| Stores::sqlite(&dir.path().join(name)));
    let (well, down) = (World::well().await, World::new(usual, |_| None).await);
    let owner = Some(Owner::local());
    for (world, stores, owner, why_not) in [
        (&down, &stores, owner.clone(), Some("only complete runs")),
        (&well, &stores, None, Some("belongs to an owner")),
        (
            &well,
            &broken,
            owner.clone(),
            Some("storage is unavailable"),
        ),
        (&well, &stores, owner.clone(), None),
    ] {
        let mut job = Job::new(claim(|_| {})).unwrap();
        (job.owner, job.save_to_history) = (owner, true);
        let result = finish(&world.runs(Some(stores)), job).await;
        assert_eq!(result.saved_to_history, why_not.is_none());
        assert!(why_not.is_none_or(|words| warns(&json!(result), words)));
    }
    let page = stores
        .history()
        .page(&Owner::local(), 10, None)
        .await
        .unwrap();
    assert_eq!(page.count, 1);
}

#[tokio::test]
async fn another_owners_run_and_a_deleted_one_look_like_a_missing_one() {
    let (world, dir) = (World::well().await, tempfile::tempdir().unwrap());
    let stores = Stores::sqlite(dir.path());
    let (runs, owner) = (world.runs(Some(&stores)), Owner::local());
    let mut job = Job::new(claim(|_| {})).unwrap();
    (job.owner, job.save_to_history) = (Some(owner.clone()), true);
    let result = finish(&runs, job).await;
    let id = RunId::parse(&result.run_id).unwrap();
    let read = async |runs: &Runs, id, caller| runs.wait(id, caller, Duration::ZERO, &|_| {}).await;

    let (unknown, other) = (RunId::generate().unwrap(), Owner::named("other").unwrap());
    let missing = read(&runs, &unknown, Some(&owner)).await;
    assert_eq!(missing.as_ref().unwrap_err().code, RefusalCode::NotFound);
    assert_eq!(read(&runs, &id, Some(&other)).await, missing);
    assert_eq!(read(&runs, &id, None).await, missing);
    assert_eq!(runs.cancel(&id, Some(&other)).await, missing);
    let restarted = world.runs(Some(&stores));
    assert_eq!(
        read(&restarted, &id, Some(&owner)).await.unwrap().body,
        result.body
    );
    stores.history().delete(&owner, &id).await.unwrap();
    assert_eq!(read(&runs, &id, Some(&owner)).await, missing);
}
