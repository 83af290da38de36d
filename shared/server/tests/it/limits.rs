//! Rate limits and daily caps.

use chrono::{Timelike, Utc};
use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::*;

const HOSTED: (&str, &str) = ("TRIBUNAL_ANONYMOUS", "hosted");

fn unwaited() -> Value {
    claim(json!({ "wait_seconds": 0 }))
}

fn own_key() -> Value {
    json!({ "llm_provider": "openai", "api_key": CALLER_KEY })
}

/// Which calls were admitted. A burst that a loaded machine stretched past the window is repeated.
async fn burst(limit: &str, callers: impl AsyncFn(&Deployment) -> Vec<Vec<Client>>) -> Vec<usize> {
    loop {
        let deployment = Deployment::start(&[HOSTED, ("TRIBUNAL_RATE_LIMIT", limit)]).await;
        let (groups, mut admitted) = (callers(&deployment).await, Vec::new());
        let started = std::time::Instant::now();
        for group in groups {
            let replies =
                join_all(group.iter().map(|client| client.call("verify", unwaited()))).await;
            let refused = replies
                .iter()
                .filter(|reply| reply.result()["isError"] == true);
            let refused =
                refused.inspect(|reply| assert_holds(&reply.text, &["RATE_LIMITED: ", limit]));
            admitted.push(replies.len() - refused.count());
        }
        if started.elapsed().as_secs() < 30 {
            return admitted;
        }
    }
}

/// A day's cap starts again at midnight, which must not fall inside a test.
async fn clear_of_midnight() {
    let left = 86_400 - Utc::now().num_seconds_from_midnight();
    if left < 120 {
        tokio::time::sleep(std::time::Duration::from_secs(u64::from(left) + 1)).await;
    }
}

#[tokio::test]
async fn the_limit_holds_across_instances_whatever_a_header_claims() {
    let admitted = burst("10", async |deployment| {
        let instances = [deployment.anonymous(), deployment.another_instance().await];
        let forged = |n: usize| instances[n % 2].with("x-forwarded-for", &format!("192.0.2.{n}"));
        vec![(0..40).map(forged).collect()]
    });
    assert_eq!(admitted.await, [10]);
}

#[tokio::test]
async fn callers_are_told_apart_by_owner_or_by_network() {
    let admitted = burst("1", async |deployment| {
        let lambda = deployment.lambda().await;
        let from = |source| lambda.with("test-source", source);
        let keys = [deployment.key("ada").await, deployment.key("ada").await];
        vec![
            vec![from("192.0.2.1"), from("::ffff:192.0.2.1")],
            vec![from("192.0.2.2")],
            vec![from("2001:db8:0:1::1"), from("2001:db8:0:1:ffff::2")],
            vec![from("2001:db8:0:2::1")],
            vec![
                from("192.0.2.1").bearer(&keys[0]),
                from("192.0.2.9").bearer(&keys[1]),
            ],
        ]
    });
    assert_eq!(admitted.await, [1; 5]);
}

#[tokio::test]
async fn only_a_valid_run_is_charged() {
    clear_of_midnight().await;
    let limits = [("TRIBUNAL_RATE_LIMIT", "1"), ("TRIBUNAL_DAILY_RUNS", "1")];
    let deployment = Deployment::start(&limits).await;
    let client = deployment.anonymous();
    client
        .refused(
            "verify",
            claim(json!({ "claim_text": "" })),
            "INVALID_INPUT",
        )
        .await;
    client
        .refused(
            "verify",
            claim(json!({ "llm_provider": "groq" })),
            "INVALID_INPUT",
        )
        .await;
    client
        .refused(
            "consult_agent_x",
            concept(json!({ "template_id": "no" })),
            "NOT_FOUND",
        )
        .await;
    client
        .call("verify", claim(json!({ "strategy": "tarot" })))
        .await
        .error();
    let result = client.ok("verify", claim(json!({}))).await;
    assert_eq!(
        client
            .ok("get_result", json!({ "run_id": result["run_id"] }))
            .await,
        result
    );
}

#[tokio::test]
async fn the_daily_cap_counts_a_drafts_calls_and_spares_own_keys() {
    clear_of_midnight().await;
    let deployment = Deployment::start(&[("TRIBUNAL_DAILY_RUNS", "3")]).await;
    let two_calls = || document(json!({ "text": "The bridge is old. ".repeat(26) }));
    let (ada, bob) = (deployment.owner("ada").await, deployment.owner("bob").await);
    assert_eq!(
        ada.ok("verify_document", two_calls()).await["claims_not_checked"],
        0
    );
    assert_eq!(
        bob.ok("verify_document", two_calls()).await["claims_not_checked"],
        1
    );
    deployment.model.take();
    for client in [&ada, &deployment.anonymous()] {
        let refusal = client
            .refused("verify", claim(json!({})), "BUDGET_EXHAUSTED")
            .await;
        assert_holds(&refusal, &["3 runs a day", "key of your own"]);
    }
    assert!(deployment.model.take().is_empty());
    assert_eq!(ada.ok("verify", claim(own_key())).await["verdict"], "true");
}

#[tokio::test]
async fn anonymous_runs_on_own_keys_have_a_cap_of_their_own() {
    clear_of_midnight().await;
    let deployment = Deployment::start(&[("TRIBUNAL_DAILY_BYOK_RUNS", "1")]).await;
    let client = deployment.anonymous();
    client.ok("verify", claim(own_key())).await;
    client
        .refused("verify", claim(own_key()), "BUDGET_EXHAUSTED")
        .await;
    deployment
        .owner("ada")
        .await
        .ok("verify", claim(own_key()))
        .await;
}

#[tokio::test]
async fn no_key_of_the_operators_is_spent_uncounted() {
    let paid_search = [
        ("TRIBUNAL_SOURCES", "tavily"),
        ("TAVILY_API_KEY", "tvly-operator"),
    ];
    let broken = Deployment::start(&paid_search).await;
    broken.faults.counters.fail();
    let spent =
        Deployment::start(&[paid_search[0], paid_search[1], ("TRIBUNAL_DAILY_RUNS", "0")]).await;
    for (deployment, code) in [(broken, "STORAGE_UNAVAILABLE"), (spent, "BUDGET_EXHAUSTED")] {
        let owner = deployment.owner("ada").await;
        owner.refused("verify", claim(json!({})), code).await;
        let result = owner
            .ok(
                "verify",
                claim(merged(own_key(), json!({ "search": true }))),
            )
            .await;
        assert_eq!(result["verdict"], "true");
        assert_holds(&result["warnings"].to_string(), &["Only keyless sources"]);
        let run = json!({ "run_id": result["run_id"] });
        let later = owner.ok("get_result", run).await;
        assert_eq!(later["warnings"], result["warnings"]);
        assert!(
            deployment
                .model
                .take()
                .iter()
                .all(|request| request.key == CALLER_KEY)
        );
    }
}
