//! The run suite: what a run's record does in memory and on DynamoDB alike.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tribunal_aws::DynamoRuns;
use tribunal_core::run::throttle::{RateLimit, Throttle};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_store::{MemoryRuns, NewRun, Phase, RunId, RunKey, RunStore, Waiting, Write};

use crate::cloud::Cloud;
use crate::records::ada;

on_both!(memory:
    an_open_run_gives_back_what_it_was_given,
    a_missing_run_reads_as_absent_and_takes_no_write,
    a_slot_is_filled_once,
    parallel_stages_all_record_and_one_delivery_wins_a_slot,
    a_draft_is_replaced_and_goes_with_the_run,
    finishing_keeps_only_the_result,
    cancelling_leaves_a_tombstone,
    exactly_one_ending_stands,
    values_larger_than_a_transaction_come_back_whole,
);

pub struct Subject(Arc<dyn RunStore>);

impl Subject {
    fn memory() -> Self {
        Self(Arc::new(MemoryRuns::default()))
    }

    async fn dynamodb(cloud: &Cloud) -> Self {
        let sealer = cloud.sealer(&cloud.sealing_secret().await);
        let key_sealer = cloud.sealer(&cloud.sealing_secret().await);
        let table = cloud.table().await;
        Self(Arc::new(DynamoRuns::new(
            &cloud.aws,
            &table,
            sealer,
            Some(key_sealer),
        )))
    }
}

pub fn new_key() -> RunKey {
    RunId::generate().unwrap().key()
}

pub async fn open(store: &dyn RunStore, input: &[u8]) -> RunKey {
    let new = NewRun {
        owner: Some(ada()),
        input: input.to_vec(),
        caller_keys: Some(b"keys".to_vec()),
    };
    let run = new_key();
    store.open(&run, new).await.unwrap();
    run
}

pub async fn record(store: &dyn RunStore, run: &RunKey, slot: &str, outcome: &[u8]) -> Write {
    let mut record = StageRecord::new(Stage::Judge);
    record.model = Some(slot.to_owned());
    store
        .record(run, slot, outcome.to_vec(), &record)
        .await
        .unwrap()
}

/// Bytes that do not compress.
pub fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(length as u64).fill(&mut bytes);
    bytes
}

pub async fn assert_no_work(store: &dyn RunStore, run: &RunKey) {
    assert_eq!(store.input(run).await, Ok(None));
    assert_eq!(store.caller_keys(run).await, Ok(None));
    assert_eq!(store.outcome(run, "a").await, Ok(None));
    assert!(store.outcomes(run).await.unwrap().is_empty());
    assert_eq!(store.progress(run).await, Ok(Vec::new()));
    assert_eq!(record(store, run, "late", b"late").await, Write::Closed);
    assert_eq!(store.finish(run, b"late".to_vec()).await, Ok(Write::Closed));
    assert_eq!(store.cancel(run).await, Ok(Write::Closed));
}

async fn an_open_run_gives_back_what_it_was_given(Subject(store): Subject) {
    let run = open(&*store, b"input").await;
    store.erase_leftovers(&run).await.unwrap();
    let state = store.state(&run).await.unwrap().unwrap();
    assert_eq!(
        (state.phase, state.owner, state.recorded),
        (Phase::Open, Some(ada()), 0)
    );
    assert_eq!(store.input(&run).await, Ok(Some(b"input".to_vec())));
    assert_eq!(store.caller_keys(&run).await, Ok(Some(b"keys".to_vec())));
    assert_eq!(store.result(&run).await, Ok(None));

    let (bare, run) = (
        NewRun {
            owner: None,
            input: Vec::new(),
            caller_keys: None,
        },
        new_key(),
    );
    store.open(&run, bare).await.unwrap();
    assert_eq!(store.state(&run).await.unwrap().unwrap().owner, None);
    assert_eq!(store.input(&run).await, Ok(Some(Vec::new())));
    assert_eq!(store.caller_keys(&run).await, Ok(None));
}

async fn a_missing_run_reads_as_absent_and_takes_no_write(Subject(store): Subject) {
    let run = new_key();
    assert_no_work(&*store, &run).await;
    assert_eq!(store.state(&run).await, Ok(None));
    assert_eq!(store.result(&run).await, Ok(None));
}

async fn a_slot_is_filled_once(Subject(store): Subject) {
    let run = open(&*store, b"input").await;
    let before = store.state(&run).await.unwrap().unwrap();
    assert_eq!(record(&*store, &run, "z", b"first").await, Write::Done);
    assert_eq!(
        record(&*store, &run, "z", b"second").await,
        Write::AlreadyRecorded
    );
    assert_eq!(record(&*store, &run, "a", b"other").await, Write::Done);
    store.changed(&run, &before, Duration::ZERO).await;

    assert_eq!(store.state(&run).await.unwrap().unwrap().recorded, 2);
    assert_eq!(store.outcome(&run, "z").await, Ok(Some(b"first".to_vec())));
    let both = [
        ("a".into(), b"other".to_vec()),
        ("z".into(), b"first".to_vec()),
    ];
    assert_eq!(store.outcomes(&run).await, Ok(both.into()));
    let progress = store.progress(&run).await.unwrap().into_iter();
    assert_eq!(
        progress
            .filter_map(|record| record.model)
            .collect::<String>(),
        "za"
    );
}

async fn parallel_stages_all_record_and_one_delivery_wins_a_slot(Subject(store): Subject) {
    let run = open(&*store, b"input").await;
    let deliveries: Vec<_> = (0..12_u8)
        .map(|n| (format!("slot-{}", n % 4), [n]))
        .collect();
    let writes = deliveries
        .iter()
        .map(|(slot, outcome)| record(&*store, &run, slot, outcome));
    let writes = join_all(writes).await;
    let outcomes = store.outcomes(&run).await.unwrap();
    for ((slot, outcome), write) in deliveries.iter().zip(writes) {
        assert_eq!(write == Write::Done, outcomes[slot] == outcome);
    }
    assert_eq!(store.state(&run).await.unwrap().unwrap().recorded, 4);
}

async fn finishing_keeps_only_the_result(Subject(store): Subject) {
    let run = open(&*store, b"input").await;
    record(&*store, &run, "a", b"outcome").await;
    assert_eq!(
        store.finish(&run, b"result".to_vec()).await,
        Ok(Write::Done)
    );
    assert_no_work(&*store, &run).await;
    let state = store.state(&run).await.unwrap().unwrap();
    assert_eq!((state.phase, state.owner), (Phase::Finished, Some(ada())));
    assert_eq!(store.result(&run).await, Ok(Some(b"result".to_vec())));
}

async fn cancelling_leaves_a_tombstone(Subject(store): Subject) {
    let run = open(&*store, b"input").await;
    record(&*store, &run, "a", b"outcome").await;
    assert_eq!(store.cancel(&run).await, Ok(Write::Done));
    assert_no_work(&*store, &run).await;
    assert_eq!(
        store.state(&run).await.unwrap().unwrap().phase,
        Phase::Cancelled
    );
    assert_eq!(store.result(&run).await, Ok(None));
}

async fn exactly_one_ending_stands(Subject(store): Subject) {
    let run = open(&*store, b"input").await;
    let endings = [
        store.finish(&run, vec![0]),
        store.finish(&run, vec![1]),
        store.cancel(&run),
    ];
    let writes = join_all(endings).await;
    let results = [Some(vec![0]), Some(vec![1]), None].into_iter().zip(writes);
    let won = results.filter(|(_, write)| *write == Ok(Write::Done));
    let won: Vec<_> = won.map(|(result, _)| result).collect();
    assert_eq!(won, [store.result(&run).await.unwrap()]);
}

async fn values_larger_than_a_transaction_come_back_whole(Subject(store): Subject) {
    let (input, outcome, result) = (noise(800_000), noise(500_000), noise(4_300_000));
    let run = open(&*store, &input).await;
    assert!(store.input(&run).await == Ok(Some(input)));
    record(&*store, &run, "a", &outcome).await;
    assert!(store.outcomes(&run).await.unwrap()["a"] == outcome);
    assert_eq!(store.finish(&run, result.clone()).await, Ok(Write::Done));
    assert_no_work(&*store, &run).await;
    assert!(store.result(&run).await == Ok(Some(result)));
}

async fn a_draft_is_replaced_and_goes_with_the_run(Subject(store): Subject) {
    let run = open(&*store, b"input").await;
    let (provider, limit) = ("groq".to_owned(), Some(RateLimit::Tokens(8_000)));
    let waiting = Waiting {
        throttle: Throttle { provider, limit },
        until: chrono::Utc::now(),
    };
    let pause = |draft| store.pause(&run, "extract", draft, waiting.clone());
    for draft in [noise(900_000), b"later".to_vec()] {
        assert_eq!(pause(draft.clone()).await, Ok(Write::Done));
        assert!(store.draft(&run, "extract").await == Ok(Some(draft)));
    }
    let state = store.state(&run).await.unwrap().unwrap();
    assert_eq!(
        (state.recorded, state.waiting.as_ref()),
        (0, Some(&waiting))
    );
    assert!(store.outcomes(&run).await.unwrap().is_empty());
    store.cancel(&run).await.unwrap();
    assert_eq!(pause(b"late".to_vec()).await, Ok(Write::Closed));
    assert_eq!(store.draft(&run, "extract").await, Ok(None));
}
