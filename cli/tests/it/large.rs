//! Results that are larger than one request or one reply, through a real `tribunal serve`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tribunal_client::{Client, Credentials, Endpoint};
use tribunal_core::limits::{REQUEST_BYTES, RESULT_BYTES};
use tribunal_core::result::{Body, Detail, RunResult, Status};
use tribunal_store::{Owner, RunId, StoreError, Stores, random_hex};

use crate::hosted::Hosted;
use crate::shell::{Ran, Shell};
use crate::world::*;

const CLAIMS: usize = 3_500;

async fn verify(shell: &Shell, more: &[&str]) -> Ran {
    shell.write("notes.txt", OPENED);
    shell.write("draft.txt", CLAIM);
    let own = [
        "verify",
        "--document",
        "draft.txt",
        "--evidence",
        "notes.txt",
        "--json",
    ];
    shell.run(&[&own, more].concat()).await
}

/// A real result, with more claims that have `summary`.
async fn grown(claims: usize, summary: impl Fn() -> String) -> RunResult {
    let small = verify(&Shell::new(World::well().await), &[]).await.json();
    let mut result: RunResult = serde_json::from_value(small).unwrap();
    let Body::Document(found) = &mut result.body else {
        panic!("no document");
    };
    for number in 1..claims {
        let mut claim = found.claims[0].clone();
        claim.verdict.claim = format!("Otter {number} swims.");
        claim.place.passage.clone_from(&claim.verdict.claim);
        claim.verdict.summary = summary();
        found.claims.push(claim);
    }
    result
}

fn prose() -> String {
    "The record says \"so\". ".repeat(45)
}

#[tokio::test]
async fn a_large_saved_result_comes_whole_or_in_pages_that_lambda_could_buffer() {
    let hosted = Hosted::new(World::well().await, "byok").await;
    let mut whole = grown(CLAIMS, prose).await;
    whole.saved_to_history = true;
    let history = Stores::sqlite(&hosted.server.dir.path().join("data")).history();
    let ada = Owner::named("ada").unwrap();
    history.save(&ada, &whole).await.unwrap();

    let largest = Arc::new(AtomicUsize::new(0));
    let seen = largest.clone();
    let measure = move |_: &str, status, answer: String| {
        seen.fetch_max(answer.len(), Ordering::SeqCst);
        (status, answer)
    };
    let endpoint = Endpoint::parse(&format!("{}/mcp", hosted.behind(measure).await)).unwrap();
    let credentials = Credentials {
        access_key: Some(hosted.key.as_str().into()),
        model_key: None,
    };
    let client = Client::connect(&endpoint, &credentials).await.unwrap();
    let running = RunResult {
        status: Status::Running,
        ..whole.clone()
    };
    assert!(client.follow(running, &|_| {}).await.unwrap() == whole);
    assert!(largest.load(Ordering::SeqCst) < REQUEST_BYTES);

    let get = async |mut arguments: Value| {
        arguments["run_id"] = json!(whole.run_id);
        client.call("get_result", arguments).await
    };
    assert!(get(json!({"detail": "full"})).await.unwrap() == json!(whole));
    assert!(largest.load(Ordering::SeqCst) > REQUEST_BYTES);
    let second = get(json!({"page": 2})).await.unwrap();
    assert!(second.to_string().len() <= RESULT_BYTES);
    assert_eq!(second["page"]["number"], 2);
    let past = get(json!({"page": 9_999})).await.unwrap_err();
    assert!(past.to_string().contains("the last is"), "{past}");

    whole.run_id = RunId::generate().unwrap().as_str().to_owned();
    whole.cuts.push("x".repeat(tribunal_store::RECORD_BYTES));
    let refused = history.save(&ada, &whole).await;
    assert!(matches!(refused, Err(StoreError::TooLarge { .. })));
}

#[tokio::test]
async fn a_large_earlier_result_is_sent_compressed_or_refused_with_the_cause() {
    let hosted = Hosted::new(World::well().await, "byok").await;
    let owner = hosted.owner().await;
    let again = ["--since", "earlier.json", "--endpoint", &hosted.url];
    let earlier = json!(grown(CLAIMS, prose).await).to_string();
    assert!(earlier.len() > REQUEST_BYTES);
    owner.write("earlier.json", earlier);
    let result = verify(&owner, &again).await.json();
    assert_eq!(result["claims"][0]["change"], "unchanged");

    let noise = || random_hex(500_000).unwrap();
    owner.write("earlier.json", json!(grown(10, noise).await).to_string());
    let ran = verify(&owner, &again).await;
    assert!(
        ran.code == 1 && ran.err.contains("earlier result do not fit"),
        "{ran:?}"
    );
}

#[tokio::test]
async fn a_page_is_refused_as_an_earlier_result() {
    let hosted = Hosted::new(World::well().await, "byok").await;
    let page = grown(100, prose).await.at_detail(Detail::Standard);
    let owner = hosted.owner().await;
    owner.write("page.json", page.to_string());
    let ran = verify(&owner, &["--since", "page.json"]).await;
    assert!(
        ran.code == 1 && ran.err.contains("only page 1 of"),
        "{ran:?}"
    );

    let arguments =
        json!({"text": CLAIM, "documents": [{"text": OPENED}], "since": page.to_string()});
    let refused = hosted
        .client()
        .await
        .call("verify_document", arguments)
        .await;
    assert!(refused.unwrap_err().to_string().contains("only page 1 of"));
    assert!(hosted.server.world.calls().is_empty());
}
