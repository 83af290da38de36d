//! Starting, following, collecting and cancelling runs.

use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn every_run_tool_completes_at_every_detail() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    for detail in ["summary", "standard", "full"] {
        let detail = || json!({ "detail": detail });
        for (tool, arguments, field, expected) in [
            (
                "verify",
                claim(detail()),
                "/evidence/0/quote",
                json!(EVIDENCE),
            ),
            (
                "verify_document",
                document(detail()),
                "/counts/true",
                json!(2),
            ),
            (
                "run_full_trinity",
                concept(detail()),
                "/synthesis/overall_score",
                json!(8.0),
            ),
            (
                "consult_agent_x",
                concept(detail()),
                "/opportunities/0",
                json!("Noted."),
            ),
            (
                "consult_agent_z",
                concept(detail()),
                "/veto_triggered",
                json!(false),
            ),
            (
                "consult_agent_cs",
                concept(detail()),
                "/vulnerability_count",
                json!(1),
            ),
        ] {
            let result = client.ok(tool, arguments).await;
            assert_eq!(result["status"], "complete", "{result}");
            assert_eq!(result.pointer(field), Some(&expected), "{result}");
            let again = merged(detail(), json!({ "run_id": result["run_id"] }));
            assert_eq!(client.ok("get_result", again).await, result);
        }
    }
    let standard = client.ok("verify", claim(json!({}))).await;
    assert_eq!(standard.get("passages"), None);
    let full = json!({ "run_id": standard["run_id"], "detail": "full" });
    assert_eq!(
        client.ok("get_result", full).await["passages"][0]["sentences"][0],
        EVIDENCE
    );
}

#[tokio::test]
async fn a_failed_stage_is_a_result_and_not_an_error() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    deployment.model.fail("judge");
    deployment.model.fail("seat_z");
    for (tool, arguments, withheld) in [
        ("verify", claim(json!({})), "/verdict"),
        ("verify_document", document(json!({})), "/claims/0/verdict"),
        (
            "run_full_trinity",
            concept(json!({})),
            "/synthesis/recommendation",
        ),
        ("consult_agent_z", concept(json!({})), "/ethics_score"),
    ] {
        let result = client.ok(tool, arguments).await;
        assert_eq!(result["status"], "incomplete");
        assert_eq!(result.pointer(withheld), Some(&json!(null)));
        assert!(!result.to_string().contains(OPERATOR_KEY));
    }
}

#[tokio::test]
async fn a_slow_seat_gives_running_and_another_instance_collects_it() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    let default_wait = &client.tools().await[2]["inputSchema"]["properties"]["wait_seconds"];
    assert!(default_wait["default"].as_u64().unwrap() < 60);

    deployment.model.hold(&["seat_cs"]);
    let running = client
        .ok("run_full_trinity", concept(json!({ "wait_seconds": 1 })))
        .await;
    assert_eq!(
        (&running["status"], running.get("synthesis")),
        (&json!("running"), None)
    );
    assert_holds(running["next_step"].as_str().unwrap(), &["get_result"]);

    deployment.model.release();
    let other = deployment.another_instance().await;
    let result = other
        .ok("get_result", json!({ "run_id": running["run_id"] }))
        .await;
    assert_eq!(result["synthesis"]["recommendation"], "proceed");
    assert_eq!(deployment.model.take().len(), 3);
}

#[tokio::test]
async fn progress_arrives_as_stages_end_with_a_heartbeat_between() {
    let deployment = Deployment::start(&[]).await;
    deployment.model.hold(&["seat_z", "seat_cs"]);
    let arguments = concept(json!({ "wait_seconds": 280 }));
    let mut events = deployment
        .anonymous()
        .follow("run_full_trinity", arguments)
        .await;
    events.until("X finished").await;
    events.until("Still running").await;
    deployment.model.release();

    let (progress, result) = events.finish().await;
    assert_eq!(result["status"], "complete");
    assert_holds(&json!(progress).to_string(), &["Z finished", "CS finished"]);
    let steps: Vec<_> = progress
        .iter()
        .map(|event| event["progress"].as_f64())
        .collect();
    assert!(
        steps.is_sorted_by(|earlier, later| earlier < later),
        "{steps:?}"
    );
}

#[tokio::test]
async fn a_run_outlives_its_connection() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    deployment.model.hold(&["judge"]);
    let mut events = client.follow("verify", claim(json!({}))).await;
    let first = events.until("Waiting for run ").await;
    drop(events);
    deployment.model.release();
    let run_id = first.rsplit(' ').next().unwrap();
    assert_eq!(
        client.ok("get_result", json!({ "run_id": run_id })).await["verdict"],
        "true"
    );
}

#[tokio::test]
async fn a_cancelled_run_keeps_nothing_and_a_finished_one_keeps_its_result() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    let finished = client.ok("verify", claim(json!({}))).await;
    assert_eq!(
        client
            .ok("cancel_run", json!({ "run_id": finished["run_id"] }))
            .await,
        finished
    );

    deployment.model.hold(&["judge"]);
    let running = client
        .ok("verify", claim(json!({ "wait_seconds": 0 })))
        .await;
    let named = json!({ "run_id": running["run_id"] });
    assert_eq!(
        client.ok("cancel_run", named.clone()).await["status"],
        "cancelled"
    );
    deployment.model.release();
    let later = client.ok("get_result", named).await;
    assert_eq!(later["status"], "cancelled");
    assert!(!later.to_string().contains("harbour"));

    for run_id in ["0".repeat(32), "not an id".to_owned()] {
        for tool in ["get_result", "cancel_run"] {
            client
                .refused(tool, json!({ "run_id": run_id }), "NOT_FOUND")
                .await;
        }
    }
}

#[tokio::test]
async fn past_the_cap_on_waits_any_instance_answers_running_at_once() {
    let deployment = Deployment::start(&[("TRIBUNAL_MAX_WAITS", "1")]).await;
    let (client, other) = (deployment.anonymous(), deployment.another_instance().await);
    let patient = || claim(json!({ "wait_seconds": 280 }));
    deployment.model.hold(&["judge"]);
    let mut waiting = client.follow("verify", patient()).await;
    waiting.until("Waiting").await;

    let turned_away = other.ok("verify", patient()).await;
    assert_eq!(turned_away["status"], "running");
    assert_holds(&turned_away["warnings"].to_string(), &["answered at once"]);
    let named = json!({ "run_id": turned_away["run_id"], "wait_seconds": 280 });
    assert_eq!(
        other.ok("get_result", named.clone()).await["status"],
        "running"
    );

    deployment.model.release();
    assert_eq!(waiting.finish().await.1["status"], "complete");
    assert_eq!(other.ok("get_result", named).await["status"], "complete");
    assert_eq!(other.ok("verify", patient()).await["status"], "complete");
}

#[tokio::test]
async fn a_caller_who_leaves_gives_up_its_place() {
    let deployment = Deployment::start(&[("TRIBUNAL_MAX_WAITS", "1")]).await;
    let client = deployment.anonymous();
    deployment.model.hold(&["judge"]);
    let mut waiting = client
        .follow("verify", claim(json!({ "wait_seconds": 280 })))
        .await;
    let first = waiting.until("Waiting").await;
    drop(waiting);
    let brief = json!({ "run_id": first.rsplit(' ').next(), "wait_seconds": 1 });
    for _ in 0..400 {
        let result = client.ok("get_result", brief.clone()).await;
        assert_eq!(result["status"], "running");
        if result["warnings"] == json!([]) {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    panic!("the place stayed taken");
}

#[tokio::test]
async fn no_call_waits_without_a_lease_or_past_the_platforms_deadline() {
    let deployment = Deployment::start(&[("TRIBUNAL_ANONYMOUS", "hosted")]).await;
    let patient = || claim(json!({ "wait_seconds": 280 }));
    deployment.model.hold(&["judge"]);
    let hurried = deployment.lambda().await.with("test-seconds-left", "4");
    assert_eq!(hurried.ok("verify", patient()).await["status"], "running");
    deployment.faults.leases.fail();
    let result = deployment.anonymous().ok("verify", patient()).await;
    assert_holds(&result["warnings"].to_string(), &["answered at once"]);
}

#[tokio::test]
async fn on_lambda_a_stranger_may_wait_in_only_half_of_the_places() {
    let limits = [
        ("TRIBUNAL_MAX_WAITS", "2"),
        ("TRIBUNAL_ANONYMOUS", "hosted"),
    ];
    let deployment = Deployment::start(&limits).await;
    let stranger = deployment.lambda().await.with("test-seconds-left", "300");
    deployment.model.hold(&["judge"]);
    let mut first = stranger.follow("verify", claim(json!({}))).await;
    first.until("Waiting").await;
    let second = stranger.ok("verify", claim(json!({}))).await;
    assert_holds(&second["warnings"].to_string(), &["answered at once"]);

    let mut other = stranger
        .with("test-source", "192.0.2.9")
        .follow("verify", claim(json!({})))
        .await;
    other.until("Waiting").await;
    deployment.model.release();
    assert_eq!(other.finish().await.1["status"], "complete");
    assert_eq!(first.finish().await.1["status"], "complete");
}

#[tokio::test]
async fn decisions_come_as_a_list_or_as_their_files_text() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    let asked = |decisions: Value| {
        claim(
            json!({"claim_text": "The harbour bridge opened in 1932 and cost $5 million", "decisions": decisions}),
        )
    };
    let open = client.ok("verify", asked(Value::Null)).await;
    assert_eq!(open["cleared"], false);
    let list = json!([{"id": open["problems"][0]["id"], "choice": "dismissed", "by": "Ana"}]);
    for given in [list.to_string().into(), list] {
        let result = client.ok("verify", asked(given)).await;
        assert_eq!([&result["passed"], &result["cleared"]], [false, true]);
        assert_ne!(result["problems"][0]["decision"]["at"], "");
    }
    let nameless = json!([{"id": "a", "choice": "dismissed", "by": " "}]);
    assert_holds(
        &client
            .refused("verify", asked(nameless), "INVALID_INPUT")
            .await,
        &["name"],
    );
}
