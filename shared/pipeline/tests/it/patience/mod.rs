//! Runs behind a provider's rate limit, on a paused clock.

mod meter;

use std::sync::Mutex;
use std::time::Duration;

use chrono::Utc;
use serde_json::{Value, json};
use tokio::time::Instant;
use tribunal_core::task::{Task, VerifyOptions};
use tribunal_models::CallerKey;
use tribunal_pipeline::trial::try_route;
use tribunal_pipeline::{Job, Progress};

use self::meter::{Limit, Meter, Telling, tick};
use crate::world::*;

const TOLL: &str = "The toll on the Harlow footbridge pays for its upkeep.";

fn draft(sittings: usize, search: bool) -> Task {
    let claims = sittings * if search { 10 } else { 25 };
    let lamp = |number| format!("The Harlow footbridge has lamp {number}. ");
    Task::Document {
        text: (1..=claims).map(lamp).collect(),
        max_claims: claims,
        options: VerifyOptions {
            search,
            documents: vec![own(OPENED)],
            ..VerifyOptions::default()
        },
    }
}

/// With more evidence than any depth shows, and the one passage that matters near its end.
fn long_review() -> Task {
    let filler = |number| {
        format!(
            "A footbridge in parish {number} carries walkers over a stream beside the old mill road.\n\n"
        )
    };
    let text = format!(
        "{}{TOLL}\n\n{}",
        (0..600).map(filler).collect::<String>(),
        filler(600)
    );
    review("A toll on the Harlow footbridge.", |options| {
        options.documents = vec![own(&text)]
    })
}

fn with_key(task: Task, key: &str) -> Job {
    let mut job = Job::new(task).unwrap();
    job.keys.call = CallerKey::parse(None, Some(key), Utc::now().date_naive()).unwrap();
    job
}

async fn timed(work: impl Future<Output = Value>) -> (Value, Duration) {
    let began = Instant::now();
    (work.await, began.elapsed())
}

fn failures(result: &Value) -> Vec<&Value> {
    let stages = result["stages"].as_array().unwrap().iter();
    stages.filter_map(|stage| stage.get("error")).collect()
}

#[tokio::test(start_paused = true)]
async fn forty_sittings_are_all_checked_in_nearly_the_least_time_with_few_refusals() {
    for telling in [Telling::Nothing, Telling::RetryAfter, Telling::Headers] {
        for (limit, search) in [(15.0, true), (30.0, true), (15.0, false)] {
            let (meter, world) = Meter::world(Limit::Requests(limit), telling).await;
            let (result, time) = timed(world.run(draft(40, search))).await;
            let ratio = time.div_duration_f64(meter.least_time(limit));
            let (refused, requests) = (meter.refused_share(), meter.accepted().len());
            println!(
                "{limit} a minute, {telling:?}: {requests} requests in {ratio:.2} of the least time, {refused:.2} refused"
            );
            assert_eq!(
                (&result["status"], failures(&result).len()),
                (&json!("complete"), 0)
            );
            assert_eq!(requests, if search { 80 } else { 40 });
            assert!(ratio <= 1.2 && refused < 0.25);
            let attempts = result["stages"]
                .as_array()
                .unwrap()
                .iter()
                .map(|s| s["attempts"].as_u64().unwrap());
            assert_eq!(attempts.sum::<u64>(), world.calls().len() as u64);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_review_with_full_evidence_fits_a_free_groq_key_without_a_refusal() {
    let (meter, world) = Meter::world(Limit::Tokens(8_000.0), Telling::Headers).await;
    let job = with_key(long_review(), "gsk_free");
    let (result, time) = timed(async { json!(finish(&world.runs(None), job).await) }).await;
    let ratio = time.div_duration_f64(meter.least_time(8_000.0));
    println!(
        "8,000 tokens a minute: {ratio:.2} of the least time, {:.2} refused",
        meter.refused_share()
    );
    assert_eq!(result["status"], "complete", "{result}");
    assert!(ratio <= 1.2 && meter.refused_share() == 0.0);
    let seats = meter
        .accepted()
        .into_iter()
        .filter(|call| call.stage.starts_with("seat"));
    assert_eq!(seats.filter(|call| call.user.contains(TOLL)).count(), 3);
    assert!(warns(&result, "Z saw only the") && codes(&result).contains(&"shown_in_part"));
}

#[tokio::test(start_paused = true)]
async fn a_limit_that_only_a_refusal_reveals_is_fitted_then_and_known_to_the_next_run() {
    let (meter, world) = Meter::world(Limit::Tokens(8_000.0), Telling::RetryAfter).await;
    let runs = world.runs(None);
    let first = json!(finish(&runs, Job::new(long_review()).unwrap()).await);
    assert!(
        first["status"] == "complete" && warns(&first, "too few tokens a minute"),
        "{first}"
    );
    let refused = world.calls().len() - meter.accepted().len();
    let second = json!(finish(&runs, Job::new(long_review()).unwrap()).await);
    assert!(second["status"] == "complete" && !warns(&second, "too few tokens a minute"));
    assert_eq!(world.calls().len() - meter.accepted().len(), refused);
}

#[tokio::test(start_paused = true)]
async fn a_sentence_that_was_left_out_to_fit_cannot_be_cited() {
    tick();
    let model = |call: &Call| {
        if call.user.len() > 20_000 {
            let message = "Request too large on tokens per min (TPM): Limit 8000";
            return Reply::Http(429, Vec::new(), json!({"error": {"message": message}}));
        }
        let mut ids = (1..40).map(|passage| format!("P{passage}.1"));
        let unshown = ids.find(|id| !call.ids_of("").contains(&id.as_str()));
        changed(
            call,
            json!({"findings": [{"kind": answer(call)["findings"][0]["kind"], "severity": "low", "text": "So.", "sentences": [unshown]}]}),
        )
    };
    let result = World::new(model, finds_the_page)
        .await
        .run(long_review())
        .await;
    assert_eq!(result["findings"][0]["evidence"], json!([]), "{result}");
    assert!(codes(&result).contains(&"citation_dropped"));
}

#[tokio::test(start_paused = true)]
async fn a_concept_that_no_minute_could_hold_fails_at_once_with_the_limit() {
    let (meter, world) = Meter::world(Limit::Tokens(8_000.0), Telling::Headers).await;
    let job = with_key(
        review(&"A toll on a bridge. ".repeat(1_400), |_| {}),
        "gsk_free",
    );
    let (result, time) = timed(async { json!(finish(&world.runs(None), job).await) }).await;
    assert!(time.as_secs() < 5 && meter.refused_share() == 0.0);
    let failure = failures(&result)[0];
    assert_eq!(failure["code"], "PROVIDER_REQUEST_TOO_LARGE");
    assert!(
        failure["message"]
            .as_str()
            .unwrap()
            .contains("8,000 a minute"),
        "{failure}"
    );
}

#[tokio::test(start_paused = true)]
async fn progress_names_the_limit_and_another_key_is_not_held_up() {
    let (_meter, world) = Meter::world(Limit::Requests(15.0), Telling::Headers).await;
    let runs = world.runs(None);
    let slow = runs
        .start(with_key(draft(40, true), "sk-proj-one"))
        .await
        .unwrap();
    let told = Mutex::new(Vec::new());
    let listener = |progress: Progress<'_>| told.lock().unwrap().push(progress.to_string());
    let so_far = json!(
        runs.watch(&slow, None, Duration::from_secs(40), &listener)
            .await
            .unwrap()
    );
    let why = " s for openai's rate limit of 15 requests a minute";
    let waits = told
        .lock()
        .unwrap()
        .iter()
        .filter(|line| line.ends_with(why))
        .count();
    assert!((1..=2).contains(&waits), "{told:?}");
    assert!(
        so_far["next_step"].as_str().unwrap().contains(why),
        "{so_far}"
    );

    let other = with_key(draft(5, true), "sk-proj-two");
    let (result, time) = timed(async { json!(finish(&runs, other).await) }).await;
    assert!(
        result["status"] == "complete" && time.as_secs() < 3,
        "{time:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn no_sentence_is_judged_twice_and_a_wait_is_no_stages_time() {
    let (meter, mut world) = Meter::world(Limit::Requests(2.0), Telling::RetryAfter).await;
    world.settings.set("TRIBUNAL_STAGE_TIMEOUT", "20");
    let result = world.run(draft(6, false)).await;
    assert_eq!(result["status"], "complete", "{result}");
    assert_eq!(
        meter
            .accepted()
            .iter()
            .map(|call| call.claims().len())
            .sum::<usize>(),
        150
    );
    assert!(
        result["stages"]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own["ms"].as_u64() > Some(60_000))
    );
}

#[tokio::test(start_paused = true)]
async fn a_repair_goes_on_after_a_wait_with_the_reply_that_it_mends() {
    tick();
    let asked = Mutex::new(0..);
    let model = move |call: &Call| match asked.lock().unwrap().next() {
        Some(0) => Reply::Json(json!({"verdict": "marker"})),
        Some(1) => Reply::Http(429, vec![("retry-after", "1200".into())], json!({})),
        _ => usual(call),
    };
    let world = World::new(model, finds_the_page).await;
    let task = claim(|options| (options.search, options.documents) = (false, vec![own(OPENED)]));
    let (result, time) = timed(world.run(task)).await;
    assert!(
        result["verdict"] == "true" && time.as_secs() >= 1_200,
        "{result}"
    );
    assert!(
        world.calls()[2].body["messages"][2]
            .to_string()
            .contains("marker")
    );
    assert_eq!(result["stages"][1]["attempts"], 3);
}

#[tokio::test(start_paused = true)]
async fn a_fallback_is_taken_at_once_and_the_first_route_again_when_it_is_free() {
    tick();
    let began = Instant::now();
    let model = move |call: &Call| match (call.provider.as_str(), began.elapsed().as_secs()) {
        ("openai", ..3) => Reply::Http(429, vec![("retry-after", "3".into())], json!({})),
        ("groq", 3..) => Reply::Status(401),
        _ => usual(call),
    };
    let mut world = World::new(model, finds_the_page).await;
    world.settings.set("GROQ_API_KEY", "gsk_operator");
    world.settings.set("TRIBUNAL_MODEL", "openai,groq");
    let runs = world.runs(None);
    let run = async || json!(finish(&runs, Job::new(claim(|_| {})).unwrap()).await);
    let (result, time) = timed(run()).await;
    assert!(
        result["provider"] == "groq" && time.as_secs() < 2,
        "{result}"
    );
    assert_eq!(
        result["stages"][1]["fell_back_from"][0]["code"],
        "PROVIDER_RATE_LIMITED"
    );
    assert_eq!(
        world.calls().len(),
        3,
        "the judge knows that the first route is closed"
    );
    tokio::time::sleep(Duration::from_secs(5)).await;
    assert_eq!(run().await["provider"], "openai");
}

#[tokio::test(start_paused = true)]
async fn a_throttled_route_is_waited_for_when_its_fallback_is_broken() {
    tick();
    let began = Instant::now();
    let model = move |call: &Call| match (call.provider.as_str(), began.elapsed().as_secs()) {
        ("openai", ..30) => Reply::Http(429, vec![("retry-after", "30".into())], json!({})),
        ("openai", _) => usual(call),
        _ => Reply::Status(401),
    };
    let mut world = World::new(model, finds_the_page).await;
    world.settings.set("GROQ_API_KEY", "gsk_operator");
    world.settings.set("TRIBUNAL_MODEL", "openai,groq");
    let result = world.run(claim(|_| {})).await;
    assert!(
        failures(&result).is_empty() && result["verdict"] == "true",
        "{result}"
    );
    assert_eq!(world.calls().len(), 4);
}

#[tokio::test(start_paused = true)]
async fn a_provider_that_never_relents_is_given_up_after_a_stages_time_for_all_claims_at_once() {
    tick();
    let model = |call: &Call| match call.stage.as_str() {
        "judge" => Reply::Status(429),
        _ => usual(call),
    };
    let mut world = World::new(model, finds_the_page).await;
    world.settings.set("TRIBUNAL_STAGE_TIMEOUT", "200");
    let (result, time) = timed(world.run(draft(40, false))).await;
    assert!(
        (195..240).contains(&time.as_secs()) && world.calls().len() < 50,
        "{time:?}"
    );
    let failures = failures(&result);
    assert!(
        failures.len() == 40
            && failures
                .iter()
                .all(|f| f["code"] == "PROVIDER_RATE_LIMITED")
    );
    assert!(
        failures[39]["message"]
            .as_str()
            .unwrap()
            .contains("every request for")
    );
}

#[tokio::test(start_paused = true)]
async fn a_trial_sends_each_stages_real_size_and_says_what_the_key_allows() {
    let allowance = async |limit, route| {
        let (meter, mut world) = Meter::world(limit, Telling::Headers).await;
        world.settings.set("GROQ_API_KEY", "gsk_operator");
        world.settings.set("TRIBUNAL_MODEL", route);
        let used = world.services().operator_models().each_route().remove(0);
        let trial = try_route(&used, &world.settings, &|_| {}).await.unwrap();
        assert!(
            trial
                .stages
                .iter()
                .all(|tried| tried.record.error.is_none()),
            "{trial:?}"
        );
        let judge = meter
            .accepted()
            .into_iter()
            .find(|call| call.stage == "judge")
            .unwrap();
        assert_eq!((world.calls().len(), meter.refused_share()), (6, 0.0));
        (trial.allowance().unwrap(), judge.user.len())
    };
    let (said, size) = allowance(Limit::Requests(24.0), "openai").await;
    assert_eq!(
        said,
        "The key allows 24 requests a minute: with full evidence, about 12 claims a minute, or 8 reviews a minute."
    );
    assert!(size > 35_000);
    let (said, size) = allowance(Limit::Tokens(8_000.0), "groq").await;
    assert!(
        said.contains("8,000 tokens a minute: with full evidence, about one claim in "),
        "{said}"
    );
    assert!(
        said.ends_with("of the usual 12,000.") && size < 15_000,
        "{said}"
    );
}
