use std::time::Duration;

use serde_json::json;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::result::{Body, Estimate, RunResult, Status};
use tribunal_core::run::spending::Cap;
use tribunal_core::task::Task;
use tribunal_pipeline::{Earlier, Job, Request};
use tribunal_sources::Destinations;

use crate::world::*;

async fn capped(
    world: &World,
    task: Task,
    usd: f64,
    earlier: Earlier,
) -> Result<RunResult, Refusal> {
    let (runs, mut request) = (world.runs(None), Request::new(task).unwrap());
    request.max_cost = Some(Cap::new(usd).unwrap());
    let id = runs
        .start(Job::from(request).since(earlier).unwrap())
        .await?;
    runs.wait(&id, None, Duration::MAX, &|_| {}).await
}

async fn estimate(world: &World, task: Task) -> Estimate {
    let request = Request::new(task)
        .unwrap()
        .dry(&Destinations::public(&world.settings));
    let result = finish(&world.runs(None), request.into()).await;
    assert_eq!(
        (result.passed, world.calls().len(), world.queries().len()),
        (None, 0, 0)
    );
    let Body::Estimate(estimate) = result.body else {
        panic!("{result:?}")
    };
    *estimate
}

#[tokio::test]
async fn a_dry_run_asks_nobody_and_tells_what_the_real_one_sends() {
    let (world, task) = (
        World::new(by_lamp, finds_the_page).await,
        against(&lamps(60), &register(900)),
    );
    let lone = estimate(&world, claim(|_| {})).await;
    assert_eq!(
        (lone.sentences, lone.calls, lone.destinations.len() > 1),
        (1, 2, true)
    );
    let expected = estimate(&world, task.clone()).await;
    assert_eq!(
        (expected.sentences, expected.calls, &*expected.destinations),
        (60, 3, &["openai/gpt-6-luna".to_owned()][..])
    );
    assert!(expected.cached_tokens * 2 > expected.input_tokens && expected.cost_usd > Some(0.0));
    world.run(task).await;
    let bytes = |call: &Call| {
        call.system.len() + call.user.len() + call.body["response_format"].to_string().len()
    };
    let sent = world.calls().iter().map(bytes).sum::<usize>() as f64 / 4.0;
    assert!(
        (expected.input_tokens as f64 / sent - 1.0).abs() < 0.25,
        "{expected:?} {sent}"
    );
}

#[tokio::test]
async fn what_would_pass_the_cap_is_refused_before_any_call_with_a_cap_that_would_do() {
    for task in [
        against(&lamps(60), &register(60)),
        claim(|_| {}),
        review("A toll on the footbridge.", |_| {}),
    ] {
        let world = World::well().await;
        let refusal = capped(&world, task.clone(), 0.0001, Earlier::default())
            .await
            .unwrap_err();
        assert_eq!(
            (refusal.code, world.calls().len()),
            (RefusalCode::CostCapExceeded, 0)
        );
        let enough = refusal
            .message
            .split_once("--max-cost ")
            .unwrap()
            .1
            .split(',')
            .next()
            .unwrap();
        let result = capped(&world, task, enough.parse().unwrap(), Earlier::default()).await;
        assert_eq!(result.unwrap().status, Status::Complete);
    }
}

#[tokio::test]
async fn a_model_with_no_price_is_capped_by_its_tokens() {
    let mut world = World::well().await;
    world.settings.set("TRIBUNAL_MODEL", "openai/unlisted");
    let refusal = capped(
        &world,
        against(&lamps(60), &register(60)),
        0.001,
        Earlier::default(),
    )
    .await;
    assert!(refusal.unwrap_err().message.contains("2,500,000 tokens"));
}

#[tokio::test]
async fn a_run_that_reaches_its_cap_stops_keeps_its_work_and_goes_on_later() {
    let costly = |call: &Call| {
        let Reply::Json(mut ruling) = by_lamp(call) else {
            panic!()
        };
        ruling["sentence"] = json!("D1");
        let message = json!({"content": json!({"rulings": [ruling]}).to_string()});
        let usage = json!({"prompt_tokens": 100, "completion_tokens": 1_000_000});
        match call.claims()[0].0 {
            "D1" => Reply::Http(
                200,
                Vec::new(),
                json!({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}),
            ),
            _ => by_lamp(call),
        }
    };
    let (world, task) = (
        World::new(costly, finds_the_page).await,
        against(&lamps(60), &register(200)),
    );
    let first = capped(&world, task.clone(), 0.4, Earlier::default())
        .await
        .unwrap();
    assert_eq!(
        (first.status, first.passed, world.calls().len()),
        (Status::Incomplete, Some(false), 1)
    );
    assert_eq!(json!(first)["coverage"]["unchecked"], 59);
    assert_eq!(
        json!(first.stages.last())["error"]["code"],
        "COST_CAP_REACHED"
    );
    let second = capped(&world, task, 0.4, Earlier::of(first)).await.unwrap();
    assert_eq!(
        (second.passed, world.calls()[1].claims()[0].0),
        (Some(true), "D2")
    );
}

#[tokio::test]
async fn sources_are_shown_whole_to_a_lone_claim_unless_it_is_quick_or_the_cap_forbids_it() {
    use tribunal_core::task::Depth::{Quick, Standard};
    for (depth, usd, is_whole) in [
        (Standard, 2.0, true),
        (Quick, 2.0, false),
        (Standard, 0.003, false),
    ] {
        let world = World::well().await;
        let task = claim(|own| {
            (own.search, own.depth, own.documents) =
                (false, depth, vec![crate::world::own(&register(3_000))])
        });
        capped(&world, task, usd, Earlier::default()).await.unwrap();
        assert_eq!(
            world.calls().last().unwrap().sentences().len() == 3_000,
            is_whole,
            "{depth:?} {usd}"
        );
    }
}

#[tokio::test]
async fn a_draft_of_too_many_sentences_is_refused() {
    let (world, task) = (
        World::well().await,
        against(&"It is so. ".repeat(20_001), OPENED),
    );
    let refusal = capped(&world, task, 2.0, Earlier::default())
        .await
        .unwrap_err();
    assert_eq!(
        (refusal.code, world.calls().len()),
        (RefusalCode::InputTooLarge, 0)
    );
}

#[test]
fn a_cap_is_read_as_people_type_it() {
    assert!(
        ["0.5", " $0.50 ", "0,5"]
            .iter()
            .all(|text| Cap::parse(text) == Cap::new(0.5))
    );
    assert!(
        ["0", "-1", "1,000", "inf", "two"]
            .iter()
            .all(|text| Cap::parse(text).is_err())
    );
}
