//! A review's description is checked before its seats sit.

use serde_json::{Value, json};
use tribunal_core::result::Detail;
use tribunal_core::task::Task;
use tribunal_pipeline::Job;

use crate::world::*;

const MARKET: &str = "The toll market is worth $4 billion.";
const PITCH: &str = "The toll market is worth $40 billion. We will charge $5 a crossing. We have signed 12 councils.";

fn pitch(text: &str) -> Task {
    review(text, |options| options.documents = vec![own(MARKET)])
}

/// A judge that agrees about the market whatever its size, and takes all else for no claim.
fn lax(call: &Call) -> Reply {
    match call.stage == "judge" && !call.claim().contains("market") {
        true => changed(
            call,
            json!({"supporting": [], "verdict": "inconclusive", "checkable": false}),
        ),
        false => usual(call),
    }
}

fn seats(world: &World) -> Vec<Call> {
    Vec::from_iter(
        world
            .calls()
            .into_iter()
            .filter(|own| own.stage.starts_with("seat")),
    )
}

#[tokio::test]
async fn a_wrong_figure_is_corrected_shown_to_each_seat_and_holds_the_recommendation() {
    let world = World::new(lax, finds_the_page).await;
    let result = world.run(pitch(PITCH)).await;
    let claims = &result["facts"]["claims"];
    assert_eq!(claims[0]["problems"][0]["correction"], "$4 billion");
    // The plan is no claim. The judge's word does not excuse what is said to have happened.
    assert_eq!(
        [&claims[1]["reason"], &claims[2]["reason"]],
        ["not_checkable", "no_evidence"]
    );
    assert_eq!(
        result["facts"]["coverage"],
        json!({"sentences": 3, "checked": 2, "no_claim": 1, "set_aside": 0, "unchecked": 0})
    );
    let synthesis = &result["synthesis"];
    assert_eq!(
        (&synthesis["overall_score"], &synthesis["recommendation"]),
        (&json!(8.0), &json!("proceed_with_caution"))
    );
    assert!(
        codes(&result).contains(&"fact_contradicted")
            && codes(&result).contains(&"facts_unconfirmed")
    );
    assert_eq!(result["human_review"]["required"], true);
    assert_eq!(synthesis["deciding"][0]["claim"], 0);
    assert!(
        synthesis["deciding"][0]["would_change"]
            .as_str()
            .unwrap()
            .starts_with("Correct “$40 billion” to “$4 billion”.")
    );
    assert_eq!(
        (world.stages()[0].as_str(), world.calls().len()),
        ("judge", 4)
    );
    for call in seats(&world) {
        let told = call.user.split("checked-facts-").nth(1).unwrap();
        assert!(
            told.contains(MARKET) && told.contains("12 councils") && !told.contains("$5"),
            "{told}"
        );
    }
}

#[tokio::test]
async fn the_corrected_pitch_proceeds_and_its_fact_counts_as_fixed() {
    let world = World::new(lax, finds_the_page).await;
    let first = finish(
        &world.runs(None),
        Job::new(pitch("Our toll market is worth $40 billion.")).unwrap(),
    )
    .await;
    let job = Job::new(pitch("Our toll market is worth $4 billion.")).unwrap();
    let job = job.since(tribunal_pipeline::Earlier::of(first)).unwrap();
    let second = json!(finish(&world.runs(None), job).await);
    assert_eq!(second["synthesis"]["recommendation"], "proceed");
    assert_eq!(second["fixed"][0]["words"], json!(["$40 billion"]));
}

#[tokio::test]
async fn a_contradiction_is_not_lost_with_its_sources() {
    let world = World::new(lax, finds_the_page).await;
    let first = finish(&world.runs(None), Job::new(pitch(PITCH)).unwrap()).await;
    let job = Job::new(review(PITCH, |_| {})).unwrap();
    let refusal = job.since(tribunal_pipeline::Earlier::of(first)).err();
    assert!(refusal.unwrap().to_string().contains("must be sent again"));
}

#[tokio::test]
async fn a_copy_of_the_description_confirms_nothing() {
    let world = World::well().await;
    let copy = format!("{PITCH} Draft one.");
    let result = world
        .run(review(PITCH, |options| {
            options.documents = vec![own(&copy)]
        }))
        .await;
    assert_eq!(result["facts"]["counts"]["true"], 0);
    assert!(warns(&result, "copy"));
}

#[tokio::test]
async fn a_target_is_not_corrected_to_the_present_figure() {
    let model = |call: &Call| match call.stage.as_str() {
        "judge" => changed(
            call,
            json!({"supporting": [], "verdict": "inconclusive", "checkable": false}),
        ),
        _ => usual(call),
    };
    let margins =
        own("| Metric | Q1 2026 | Q2 2026 |\n|---|---|---|\n| Gross margin | 58% | 61% |");
    let plan = "## Plan for 2027\n\n- Gross margin of 75% in Q2";
    let task = review(plan, |options| options.documents = vec![margins.clone()]);
    let result = World::new(model, finds_the_page).await.run(task).await;
    assert!(!codes(&result).contains(&"fact_contradicted"), "{result}");
}

#[tokio::test]
async fn the_deciding_things_give_an_action_and_a_weak_score_once() {
    let finding =
        |kind, text| json!({"kind": kind, "severity": "high", "text": text, "sentences": []});
    let findings = json!([
        finding("risk", "Councils will not pay tolls."),
        finding("risk", "Councils pay late."),
        finding("next_step", "Ask whether councils pay."),
    ]);
    let model = move |call: &Call| match call.stage.as_str() {
        "seat_x" => changed(
            call,
            json!({"innovation_score": 2, "strategic_value": 2, "findings": findings}),
        ),
        _ => usual(call),
    };
    let result = World::new(model, finds_the_page)
        .await
        .run(review(PITCH, |_| {}))
        .await;
    let deciding = result["synthesis"]["deciding"].to_string();
    let counts = ["Councils pay late", "Ask whether", "While opportunity"]
        .map(|own| deciding.matches(own).count());
    assert_eq!(counts, [1, 1, 1], "{deciding}");
}

#[tokio::test]
async fn a_failed_check_leaves_no_score_and_a_veto_still_stands() {
    for (is_vetoed, advice) in [(false, Value::Null), (true, json!("reject"))] {
        let model = move |call: &Call| match call.stage.as_str() {
            "judge" => Reply::Status(400),
            _ => changed(call, json!({"veto_triggered": is_vetoed})),
        };
        let result = World::new(model, finds_the_page)
            .await
            .run(pitch(PITCH))
            .await;
        let synthesis = &result["synthesis"];
        assert_eq!(
            (&result["status"], &synthesis["analysis_incomplete"]),
            (&json!("incomplete"), &json!(true))
        );
        assert_eq!(
            (&synthesis["overall_score"], &synthesis["recommendation"]),
            (&Value::Null, &advice)
        );
        assert_eq!(result["facts"]["coverage"]["unchecked"], 3);
    }
}

#[tokio::test]
async fn nothing_about_the_concept_itself_reaches_a_search() {
    let general = "How large is the toll market?";
    let plans = [
        json!([
            general,
            "What is Tolls?",
            "Who has 12 councils?",
            "Who will charge $5 a crossing"
        ]),
        json!([]),
        json!("no list"),
    ];
    for (plan, (expected, status)) in plans.into_iter().zip([
        (vec![general], "complete"),
        (vec![], "complete"),
        (vec![], "incomplete"),
    ]) {
        let model = move |call: &Call| match call.stage.as_str() {
            "search" => {
                let query = |own: &Value| json!({"tool": "search_web", "query": own});
                Reply::Json(
                    json!({"queries": plan.as_array().map(|all| Value::from_iter(all.iter().map(query)))}),
                )
            }
            "judge" => changed(
                call,
                json!({"verdict": "inconclusive", "follow_up": [{"tool": "search_web", "query": call.claim()}]}),
            ),
            _ => usual(call),
        };
        let world = World::new(model, |_| Some(vec![MARKET.to_owned()])).await;
        let result = world.run(review(PITCH, |own| own.search = true)).await;
        let mut queries = world.queries();
        queries.dedup();
        assert_eq!(
            (queries, &result["status"]),
            (
                Vec::from_iter(expected.into_iter().map(String::from)),
                &json!(status)
            )
        );
    }
}

#[tokio::test]
async fn with_nothing_found_a_proposal_is_still_no_claim_and_a_statement_is_unchecked() {
    let world = World::new(lax, |_| Some(Vec::new())).await;
    let result = world.run(review(PITCH, |own| own.search = true)).await;
    let coverage = &result["facts"]["coverage"];
    assert_eq!(
        [
            &coverage["no_claim"],
            &coverage["unchecked"],
            &coverage["checked"]
        ],
        [1, 2, 0]
    );
    assert!(warns(&result, "no source confirms: 2"));
}

#[tokio::test]
async fn a_long_description_is_checked_whole_and_its_result_still_fits_a_model() {
    let world = World::new(lax, finds_the_page).await;
    let text =
        String::from_iter((100..400).map(|n| format!("The toll market is worth ${n} billion. ")));
    let result = finish(&world.runs(None), Job::new(pitch(&text)).unwrap()).await;
    assert_eq!(json!(result)["facts"]["coverage"]["checked"], 300);
    let standard = result.at_detail(Detail::Standard);
    assert!(standard.to_string().len() <= tribunal_core::limits::RESULT_BYTES);
    assert_eq!(standard["facts"]["coverage"]["checked"], 300);
    assert!(standard["facts"]["claims"][0]["problems"][0]["correction"].is_string());
}
