use chrono::Utc;
use serde_json::json;
use tribunal_models::CallerKey;
use tribunal_pipeline::Job;

use crate::world::*;

const CONCEPT: &str = "Charge walkers a toll on the Harlow footbridge.";

#[tokio::test]
async fn a_review_without_search_asks_three_seats_and_nobody_else() {
    let world = World::well().await;
    let result = world.run(review(CONCEPT, |_| {})).await;
    let mut stages = world.stages();
    stages.sort();
    assert_eq!(stages, ["seat_cs", "seat_x", "seat_z"]);
    assert!(world.queries().is_empty());
    assert_eq!(result["synthesis"]["recommendation"], "proceed");
    let summary = result["independence"]["summary"].as_str().unwrap();
    assert!(
        summary.starts_with("Not independent: X, Z and CS shared") && summary.contains("a key")
    );
}

#[tokio::test]
async fn with_search_or_documents_the_findings_cite_evidence() {
    let world = World::well().await;
    let searched = review(CONCEPT, |o| o.search = true);
    for (task, quotation) in [
        (searched, json!({"quote": OPENED, "source": "S1"})),
        (
            review(CONCEPT, |o| o.documents = vec![own(OPENED)]),
            json!({"quote": OPENED, "source": "S1", "locator": {"line": 1}}),
        ),
    ] {
        let result = world.run(task).await;
        for finding in result["findings"].as_array().unwrap() {
            assert_eq!(finding["evidence"], json!([quotation]));
        }
    }
    assert!(
        world
            .queries()
            .iter()
            .all(|own| own.starts_with("When did"))
            && !world.queries().is_empty()
    );
}

#[tokio::test]
async fn the_callers_documents_reach_the_seats_whole_or_the_result_says_that_they_did_not() {
    let (world, audit) = (
        World::well().await,
        "Admin passwords are kept in plain text.",
    );
    let fits = world
        .run(review(CONCEPT, |o| o.documents = vec![own(audit)]))
        .await;
    assert!(world.calls().iter().all(|call| call.user.contains(audit)));
    assert!(!warns(&fits, "too long to show whole"));
    let long = vec![own(&format!("{audit} ").repeat(900)), own(OPENED)];
    let cut = world.run(review(CONCEPT, |o| o.documents = long)).await;
    assert!(warns(&cut, "too long to show whole"));
}

#[tokio::test]
async fn when_search_is_down_the_seats_still_sit_and_the_result_says_so() {
    let world = World::new(usual, |_| None).await;
    let result = world.run(review(CONCEPT, |o| o.search = true)).await;
    assert_eq!(result["z_analysis"]["ethics_score"], 8.0);
    // Its facts could not be checked.
    assert_eq!(
        (&result["status"], &result["synthesis"]["overall_score"]),
        (&json!("incomplete"), &json!(null))
    );
    assert!(warns(
        &result,
        "The seats had no evidence, because the search failed."
    ));
    assert_eq!(result["human_review"]["required"], true);
}

#[tokio::test]
async fn a_veto_in_a_broken_reply_stands_and_z_is_not_asked_again() {
    for broken in [
        r#"{"veto_triggered": true, "veto_reason": "Harm."}"#,
        r#"{"ethics_score": 2, "veto_triggered": true, "veto_reason": "Harm.",}"#,
    ] {
        let model = move |call: &Call| match call.stage.as_str() {
            "seat_z" => Reply::Text(broken.to_owned()),
            _ => usual(call),
        };
        let world = World::new(model, finds_the_page).await;
        let result = world.run(review(CONCEPT, |_| {})).await;
        assert_eq!(world.calls().len(), 3);
        assert_eq!(result["status"], "incomplete");
        assert_eq!(result["synthesis"]["recommendation"], "reject");
        assert_eq!(result["synthesis"]["degraded_agents"], json!(["Z"]));
    }
}

#[tokio::test]
async fn a_veto_that_was_only_thought_or_quoted_is_none() {
    for broken in [
        r#"<think>{"veto_triggered": true}</think>{"veto_triggered": false,}"#,
        r#"{"recommendation": "It says \"veto_triggered\": true",}"#,
    ] {
        let model = move |_: &Call| Reply::Text(broken.to_owned());
        let result = World::new(model, finds_the_page)
            .await
            .run(review(CONCEPT, |_| {}))
            .await;
        assert_eq!(result["synthesis"]["veto_triggered"], json!(null));
    }
}

#[tokio::test]
async fn the_operator_pays_only_for_stages_that_the_callers_keys_leave_open() {
    let key = |key| CallerKey::parse(Some("groq"), Some(key), Utc::now().date_naive()).unwrap();
    for (cs, payers) in [
        (key("gsk_cs"), ["gsk_x", "gsk_cs", "gsk_x", "gsk_z"]),
        (None, [OPERATOR_KEY, OPERATOR_KEY, "gsk_x", "gsk_z"]),
    ] {
        let world = World::well().await;
        let mut job = Job::new(review(CONCEPT, |o| o.search = true)).unwrap();
        (job.keys.x, job.keys.z, job.keys.cs) = (key("gsk_x"), key("gsk_z"), cs);
        assert_eq!(job.uses_operator_models(), payers.contains(&OPERATOR_KEY));
        finish(&world.runs(None), job).await;
        let mut calls = world.calls();
        calls.sort_by(|a, b| a.stage.cmp(&b.stage));
        // The judge and the two plans come first.
        let payers = [&[payers[0]; 2], &payers[..]].concat();
        assert_eq!(
            calls.iter().map(|call| &call.key).collect::<Vec<_>>(),
            payers
        );
    }
}

#[tokio::test]
async fn scores_without_a_finding_are_an_invalid_reply() {
    let model = |call: &Call| match call.stage.as_str() {
        "seat_cs" => changed(call, json!({"findings": []})),
        _ => usual(call),
    };
    let result = World::new(model, finds_the_page)
        .await
        .run(review("A toll.", |_| {}))
        .await;
    assert_eq!(result["status"], "incomplete");
    assert_eq!(result["synthesis"]["overall_score"], json!(null));
}

#[tokio::test]
async fn a_veto_outlives_any_broken_reply_though_a_second_would_omit_it() {
    let replies: [fn() -> Reply; 7] = [
        || Reply::Text("{'veto_triggered': True, 'ethics_score': 8}".to_owned()),
        || Reply::Text("{veto_triggered: true, ethics_score: 8}".to_owned()),
        || Reply::Text("{\"veto_triggered\": \"yes\", \"findings\": [,]}".to_owned()),
        || Reply::Text("**veto_triggered**: TRUE".to_owned()),
        || Reply::Text("{\"ethics_score\": 2, \"findings\": [,]}".to_owned()),
        || Reply::Json(json!({"ethics_score": 2, "findings": []})),
        || Reply::CutAfter("{\"veto_triggered\": true, \"veto_rea".to_owned()),
    ];
    for (position, first) in replies.into_iter().enumerate() {
        let was_asked = std::sync::atomic::AtomicBool::new(false);
        let model = move |call: &Call| {
            let is_first = || !was_asked.swap(true, std::sync::atomic::Ordering::Relaxed);
            if call.stage == "seat_z" && is_first() {
                first()
            } else {
                usual(call)
            }
        };
        let result = World::new(model, finds_the_page)
            .await
            .run(review("A toll.", |_| {}))
            .await;
        assert_eq!(
            result["synthesis"]["recommendation"], "reject",
            "reply {position}"
        );
        assert!(codes(&result).contains(&"veto"));
    }
}

#[tokio::test]
async fn a_score_that_was_cut_after_its_first_digit_is_no_veto() {
    let model = |call: &Call| match call.stage.as_str() {
        "seat_z" => Reply::CutAfter("{\"ethics_score\": 1".to_owned()),
        _ => usual(call),
    };
    let result = World::new(model, finds_the_page)
        .await
        .run(review("A toll.", |_| {}))
        .await;
    assert_eq!(codes(&result), ["stage_failed"]);
}
