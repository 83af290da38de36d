//! `--endpoint`, against a real `tribunal serve`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Child;
use tribunal_client::{Client, Credentials, Endpoint};

use crate::shell::{Ran, Shell};
use crate::world::*;

const OWN_KEY: &str = "gsk_callers_own_key";

pub struct Hosted {
    pub server: Shell,
    pub url: String,
    pub key: String,
    _process: Child,
}

impl Hosted {
    pub async fn new(mut world: World, anonymous: &str) -> Self {
        world.settings.set("TRIBUNAL_ANONYMOUS", anonymous);
        world.settings.set("TRIBUNAL_LOG", "off");
        let server = Shell::new(world);
        let key = server.run(&["keys", "create", "--owner", "ada"]).await.out;
        let mut process = server.spawn(&["serve", "--listen", "127.0.0.1:0"]);
        let mut said = BufReader::new(process.stderr.as_mut().unwrap()).lines();
        let line = said.next_line().await.unwrap().unwrap();
        let url = line.split(' ').find(|word| word.starts_with("http"));
        Self {
            url: url.expect(&line).to_owned(),
            key: key.trim().to_owned(),
            server,
            _process: process,
        }
    }

    /// Another machine, whose own model must never be called.
    pub async fn stranger(&self) -> Shell {
        Shell::new(World::new(|_| panic!("the caller's own model was called"), |_| None).await)
    }

    pub async fn owner(&self) -> Shell {
        let mut shell = self.stranger().await;
        shell.world.settings.set("TRIBUNAL_ACCESS_KEY", &self.key);
        shell
    }

    /// A proxy in front of the server. `change` gets the request's path and body, and the answer.
    pub async fn behind(
        &self,
        change: impl Fn(&str, StatusCode, String) -> (StatusCode, String) + Send + Sync + 'static,
    ) -> String {
        let (origin, change) = (self.url.replace("/mcp", ""), Arc::new(change));
        let forward = async move |request: Request| -> Response {
            let (head, body) = request.into_parts();
            let body = to_bytes(body, usize::MAX).await.unwrap();
            let asked = format!("{} {}", head.uri, String::from_utf8_lossy(&body));
            let http = tribunal_net::client().unwrap();
            let onward = http.request(head.method, format!("{origin}{}", head.uri));
            let answer = onward
                .headers(head.headers)
                .body(body)
                .send()
                .await
                .unwrap();
            let media_type = answer.headers()["content-type"].clone();
            let (status, text) = change(&asked, answer.status(), answer.text().await.unwrap());
            (status, [("content-type", media_type)], Body::from(text)).into_response()
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(forward)).await });
        url
    }

    pub async fn client(&self) -> Client {
        let credentials = Credentials {
            access_key: Some(self.key.as_str().into()),
            model_key: None,
        };
        let endpoint = Endpoint::parse(&self.url).unwrap();
        Client::connect(&endpoint, &credentials).await.unwrap()
    }
}

#[tokio::test]
async fn a_hosted_result_is_whole_and_ends_as_a_local_one_does() {
    let hosted = Hosted::new(World::well().await, "byok").await;
    let (owner, url) = (hosted.owner().await, hosted.url.as_str());
    owner.write("notes.txt", OPENED);
    owner.write("draft.txt", CLAIM);
    let own = ["--endpoint", url, "--evidence", "notes.txt", "--no-search"];
    let flagged = ["verify", CLAIM, "--fail-on", "true"];
    let ran = owner.run(&[&flagged[..], &own].concat()).await;
    assert_eq!(ran.code, 3, "{ran:?}");
    assert!(ran.out.starts_with("✓ TRUE") && ran.out.contains(OPENED));

    let saved = ["verify", "--document", "draft.txt", "--save", "--json"];
    let result = owner.run(&[&saved[..], &own].concat()).await.json();
    assert_eq!(result["claims"][0]["verdict"], "true");
    assert_eq!(result["passages"][0]["sentences"][0], OPENED);
    assert_eq!(result["saved_to_history"], true);
    assert!(hosted.server.world.queries().is_empty());
}

#[tokio::test]
async fn a_model_key_is_sent_only_when_a_flag_names_its_provider() {
    let hosted = Hosted::new(World::well().await, "byok").await;
    let mut stranger = hosted.stranger().await;
    stranger.world.settings.set("GROQ_API_KEY", OWN_KEY);
    stranger.world.settings.set("TRIBUNAL_MODEL", "groq");
    let ask = ["verify", CLAIM, "--json", "--endpoint", &hosted.url];

    let ran = stranger.run(&ask).await;
    assert_eq!(ran.code, 1);
    assert!(
        (ran.err).contains("names them.\nAUTH_REQUIRED: This server's own models"),
        "{ran:?}"
    );
    assert!(ran.err.contains("TRIBUNAL_ACCESS_KEY"));
    for flags in [
        ["-m", "bare-name"],
        ["--provider", "local"],
        ["--provider", "gemini"],
    ] {
        assert_eq!(stranger.run(&[&ask[..], &flags].concat()).await.code, 1);
    }
    assert!(hosted.server.world.calls().is_empty());

    let ran = stranger
        .run(&[&ask[..], &["--provider", "groq"]].concat())
        .await;
    assert_eq!(ran.json()["stages"][0]["byok"], true, "{ran:?}");
    let calls = hosted.server.world.calls();
    assert!(!calls.is_empty() && calls.iter().all(|call| call.key == OWN_KEY));
}

#[tokio::test]
async fn refusals_keep_their_exit_codes() {
    let hosted = Hosted::new(
        World::new(|_| Reply::Status(401), finds_the_page).await,
        "none",
    )
    .await;
    let (mut owner, url) = (hosted.owner().await, hosted.url.as_str());
    let ask = ["verify", CLAIM, "--endpoint", url];
    let ran = owner
        .run(&[&ask[..], &["--strategy", "tea"]].concat())
        .await;
    assert!(
        ran.code == 1 && ran.err.contains("Unknown strategy: tea"),
        "{ran:?}"
    );
    let ran = owner.run(&[&ask[..], &["--json"]].concat()).await;
    assert_eq!((ran.code, &ran.json()["status"]), (2, &json!("incomplete")));

    let elsewhere = hosted
        .behind(|_, _, _| (StatusCode::OK, "<html>".into()))
        .await;
    let ran = owner
        .run(&["verify", CLAIM, "--endpoint", &elsewhere])
        .await;
    assert!(
        ran.code == 2 && ran.err.contains("not a Tribunal server's"),
        "{ran:?}"
    );

    owner.world.settings.set("TRIBUNAL_ACCESS_KEY", "trb_wrong");
    let ran = owner.run(&ask).await;
    assert!(
        ran.code == 1 && ran.err.contains("The access key is not valid."),
        "{ran:?}"
    );
}

#[tokio::test]
async fn a_custom_template_guides_a_hosted_review() {
    let hosted = Hosted::new(World::well().await, "none").await;
    let template = json!({"name": "Mine", "agent_id": "Z", "content": "Think of the otters."});
    let client = hosted.client().await;
    let made = client
        .call("register_custom_template", template)
        .await
        .unwrap();
    let id = made["template_id"].as_str().unwrap();
    let ask = [
        "review",
        "Tolls",
        "A toll.",
        "--template",
        id,
        "--endpoint",
        &hosted.url,
    ];
    let ran = hosted.owner().await.run(&ask).await;
    assert_eq!(ran.code, 0, "{ran:?}");
    let calls = hosted.server.world.calls();
    let guided = calls
        .iter()
        .filter(|call| call.body.to_string().contains("otters"));
    assert_eq!(Vec::from_iter(guided.map(|call| &call.stage)), ["seat_z"]);
}

#[tokio::test]
async fn a_wait_that_fails_is_repeated_and_the_run_is_not() {
    let hosted = Hosted::new(World::well().await, "hosted").await;
    let waits = AtomicUsize::new(0);
    let flaky = hosted.behind(move |asked, status, text| {
        if !asked.contains("get_result") {
            // However fast the run was, the client must come back for it.
            return (
                status,
                text.replace("\"complete\",\"kind", "\"running\",\"kind"),
            );
        }
        match waits.fetch_add(1, Ordering::SeqCst) {
            0 => (StatusCode::BAD_GATEWAY, String::new()),
            1 => (StatusCode::TOO_MANY_REQUESTS, String::new()),
            _ => (status, text),
        }
    });
    let ask = [
        "verify",
        CLAIM,
        "--depth",
        "quick",
        "--endpoint",
        &flaky.await,
    ];
    let ran = hosted.stranger().await.run(&ask).await;
    assert_eq!(ran.code, 0, "{ran:?}");
    assert_eq!(hosted.server.world.stages(), ["judge"]);
}

#[tokio::test]
async fn progress_names_a_stage_before_the_run_ends() {
    let stall = |call: &Call| {
        if call.stage == "judge" {
            Reply::Never
        } else {
            usual(call)
        }
    };
    let hosted = Hosted::new(World::new(stall, finds_the_page).await, "none").await;
    let client = hosted.client().await;
    let started = client.start("verify", json!({"claim_text": CLAIM})).await;
    let heard = tokio::sync::Notify::new();
    let tell = |line: &str| {
        if line.starts_with("search") {
            heard.notify_one();
        }
    };
    tokio::select! {
        () = heard.notified() => {}
        ended = client.follow(started.unwrap(), &tell) => panic!("{ended:?}"),
    }
}

#[tokio::test]
async fn ctrl_c_cancels_the_run_on_the_server() {
    let hosted = Hosted::new(World::new(|_| Reply::Never, finds_the_page).await, "none").await;
    let owner = hosted.owner().await;
    let child = owner.spawn(&["verify", CLAIM, "--json", "--endpoint", &hosted.url]);
    while hosted.server.world.calls().is_empty() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let interrupt = format!("kill -INT {}", child.id().unwrap());
    let sent = std::process::Command::new("sh")
        .args(["-c", &interrupt])
        .status();
    assert!(sent.unwrap().success());
    let ran = Ran::of(child).await;
    assert_eq!((ran.code, &ran.json()["status"]), (2, &json!("cancelled")));
    let named = json!({"run_id": ran.json()["run_id"]});
    let held = hosted
        .client()
        .await
        .call("get_result", named)
        .await
        .unwrap();
    assert_eq!(held["status"], "cancelled");
}
