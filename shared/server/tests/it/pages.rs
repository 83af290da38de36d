//! Health, set-up, terms, privacy and the server card.

use serde_json::{Value, json};
use tribunal_core::limits::{self, grouped};

use crate::support::*;

async fn page(client: &Client, path: &str) -> String {
    let reply = client.with("accept", "text/html,*/*;q=0.8").get(path).await;
    assert_eq!(
        (reply.status, reply.header("content-type")),
        (200, "text/html; charset=utf-8")
    );
    assert_holds(
        reply.header("content-security-policy"),
        &["default-src 'none'"],
    );
    // The one script copies a block of configuration, and the policy allows it alone.
    assert!(reply.text.matches("<script").count() <= 1 && !reply.text.contains("<script "));
    reply.text.replace("&#x2f;", "/")
}

#[tokio::test]
async fn health_describes_the_deployment_and_says_that_it_proves_no_inference() {
    let deployment = Deployment::start(&[("TRIBUNAL_MODEL_Z", "openai/first,openai/second")]).await;
    let reply = deployment.anonymous().get("/health").await;
    let health = reply.json();
    assert_eq!(
        [&health["status"], &health["source_sha"], &health["storage"]],
        ["ok", "unknown", "sqlite"]
    );
    assert_eq!(health["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(health["failover"], true);
    assert_holds(
        &reply.text,
        &["proves no inference", "openai/second", "2026-07-28"],
    );
    assert!(!reply.text.contains(OPERATOR_KEY) && !reply.text.contains(&deployment.model.url));
    assert!(deployment.model.take().is_empty());
}

#[tokio::test]
async fn setup_gives_every_client_this_deployments_own_url() {
    let deployment = Deployment::start(&[]).await;
    let behind_a_domain = [
        ("TRIBUNAL_PUBLIC_URL", "https://public.test/mcp"),
        ("TRIBUNAL_ANONYMOUS", "none"),
    ];
    for (client, base, ways) in [
        (
            deployment.anonymous(),
            deployment.url.clone(),
            &["open", "access_key", "byok"][..],
        ),
        (
            deployment.lambda().await,
            format!("https://{FUNCTION_HOST}"),
            &["access_key", "byok"],
        ),
        (
            deployment.lambda_with(&behind_a_domain).await,
            "https://public.test".to_owned(),
            &["access_key"],
        ),
    ] {
        let (url, setup) = (format!("{base}/mcp"), client.get("/setup").await.json());
        assert_eq!(
            setup,
            client
                .with("accept", "text/html")
                .get("/setup.json")
                .await
                .json()
        );
        assert_eq!(setup["mcp_url"], url);
        assert_eq!(column(&setup["ways"], "id"), ways);
        let names = [
            "Claude Code",
            "Claude Desktop",
            "Cursor",
            "VS Code",
            "Codex",
            "Continue",
        ];
        for way in setup["ways"].as_array().unwrap() {
            assert_eq!(column(&way["clients"], "name"), names);
            for config in column(&way["clients"], "config") {
                assert_holds(config, &[&url]);
                assert_eq!(config.contains("YOUR_"), way["id"] != "open");
                assert!(!config.starts_with('{') || serde_json::from_str::<Value>(config).is_ok());
            }
        }
        let html = page(&client, "/setup").await;
        assert_holds(
            &html,
            &[
                &names[..],
                &[
                    &url,
                    "prefers-color-scheme: dark",
                    "Temporarily unavailable",
                ],
            ]
            .concat(),
        );

        let card = client.get("/mcp/server-card").await;
        assert_eq!(
            card.header("content-type"),
            "application/mcp-server-card+json"
        );
        assert_eq!(card.json()["remotes"][0]["url"], url);
        assert!(card.json()["description"].as_str().unwrap().len() <= 100);
        let catalog = client.get("/.well-known/ai-catalog.json").await.json();
        assert_eq!(
            catalog["entries"][0]["url"],
            json!(format!("{url}/server-card"))
        );
    }
}

#[tokio::test]
async fn terms_and_privacy_state_the_enforced_figures() {
    let mut deployment = Deployment::start(&[
        ("TRIBUNAL_RATE_LIMIT", "7"),
        ("TRIBUNAL_DAILY_RUNS", "12345"),
    ])
    .await;
    let terms = page(&deployment.anonymous(), "/terms").await;
    assert_holds(
        &terms,
        &[
            "7 a minute",
            "12,345 a day",
            &grouped(limits::DOCUMENT_CHARS),
        ],
    );

    let privacy = page(&deployment.anonymous(), "/privacy").await;
    let kept = format!(
        "{} days, up to {} runs",
        limits::HISTORY_DAYS,
        grouped(limits::HISTORY_RUNS)
    );
    let collected = format!("{} minutes after", limits::RESULT_LIFETIME.as_secs() / 60);
    assert_holds(&privacy, &[&kept, &collected, "SQLite"]);
    assert!(!privacy.contains("point-in-time"));
    deployment.stores.name = "dynamodb";
    assert_holds(
        &page(&deployment.lambda().await, "/privacy").await,
        &["point-in-time recovery"],
    );
}
