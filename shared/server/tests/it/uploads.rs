//! Files that are sent ahead of their request.

use reqwest::Method;
use serde_json::{Value, json};
use tribunal_core::files::sha256;
use tribunal_core::limits::UPLOAD_BYTES;

use crate::support::*;

const SOURCE: &str = "The harbour bridge opened in 1932.";
const SHARED: (&str, &str) = ("TRIBUNAL_ALLOWED_HOSTS", "tribunal.example");

async fn open(client: &Client, bytes: usize) -> Reply {
    Reply::to(
        client
            .request(Method::POST, "/uploads")
            .json(&json!({"bytes": bytes})),
    )
    .await
}

async fn put(client: &Client, opened: &Value, text: &'static str) -> u16 {
    let path = format!("/{}", opened["url"].as_str().unwrap());
    Reply::to(client.request(Method::PUT, &path).body(text))
        .await
        .status
}

#[tokio::test]
async fn an_upload_has_its_announced_size_and_is_gone_once_it_is_read() {
    let client = Deployment::start(&[]).await;
    let client = client.anonymous();
    let opened = open(&client, SOURCE.len()).await.json();
    assert_eq!(
        put(&client, &json!({"url": "uploads/abc"}), SOURCE).await,
        404
    );
    assert_eq!(put(&client, &opened, "Too short.").await, 400);
    assert_eq!(put(&client, &opened, SOURCE).await, 204);
    let arguments = claim(json!({"documents": [{"name": "a.txt", "upload": opened["upload"]}]}));
    let result = client.ok("verify", arguments.clone()).await;
    assert_eq!(result["sources"][0]["sha256"], sha256(SOURCE));
    assert_holds(
        &client.refused("verify", arguments, "INVALID_INPUT").await,
        &["upload is gone"],
    );
}

#[tokio::test]
async fn a_shared_server_limits_their_size_their_rate_and_their_number() {
    let limits = [
        ("TRIBUNAL_DAILY_RUNS", "1"),
        ("TRIBUNAL_DAILY_BYOK_RUNS", "1"),
    ];
    let deployment =
        Deployment::start(&[SHARED, limits[0], limits[1], ("TRIBUNAL_RATE_LIMIT", "2")]).await;
    let client = deployment.anonymous();
    assert_holds(
        &open(&client, UPLOAD_BYTES + 1).await.text,
        &["larger than 25 MB"],
    );
    assert_eq!(open(&client, UPLOAD_BYTES).await.status, 200);
    assert_holds(&open(&client, 1).await.text, &["1 large files a day"]);
    assert_holds(&open(&client, 1).await.text, &["2 uploads a minute"]);
    assert_eq!(open(&deployment.owner("ana").await, 1).await.status, 200);
}
