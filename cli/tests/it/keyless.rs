//! With no key, and with `OLLAMA_HOST` at a port that the test holds or has just closed.

use std::net::TcpListener;
use std::sync::Arc;

use serde_json::json;
use tribunal_builtin::Builtin;
use tribunal_core::settings::Settings;
use tribunal_models::builtin::DEFAULT_MODEL;

use crate::shell::{Ran, Shell};
use crate::world::*;

const DRAFT: &str = include_str!("../../../infra/sample/draft.md");
const SOURCE: &str = include_str!("../../../infra/sample/footbridge.md");
const CHECK: [&str; 7] = [
    "verify",
    "--document",
    "draft.md",
    "--evidence",
    "source.md",
    "--no-search",
    "--json",
];

/// Its hub cache is empty, and it is offline.
async fn keyless() -> Shell {
    let mut shell = Shell::new(World::well().await);
    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let mut settings = Settings::default();
    settings.set("OLLAMA_HOST", closed.to_string());
    for (name, value) in [
        ("TRIBUNAL_SOURCES", "none"),
        ("HF_HUB_OFFLINE", "1"),
        ("HF_HUB_CACHE", "hub"),
    ] {
        settings.set(name, value);
    }
    shell.world.settings = settings;
    shell.write("draft.md", DRAFT);
    shell.write("source.md", SOURCE);
    shell
}

async fn with_model() -> Shell {
    let mut shell = keyless().await;
    let builtin = Builtin::new(&Settings::from_pairs(std::env::vars_os())).unwrap();
    let folder = builtin.fetch(DEFAULT_MODEL, Arc::new(drop)).await.unwrap();
    shell
        .world
        .settings
        .set("TRIBUNAL_BUILTIN_DIR", folder.to_str().unwrap());
    shell
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn the_samples_planted_errors_are_found_by_default() {
    let shell = with_model().await;
    let result = shell.run(&CHECK).await.json();
    let claims = result["claims"].as_array().unwrap();
    let problems = claims
        .iter()
        .flat_map(|claim| claim["problems"].as_array().unwrap());
    let found: Vec<_> = problems
        .map(|p| json!([p["kind"], p["words"], p["correction"]]))
        .collect();
    let expected = json!([
        ["contradicted", "steel", "oak"],
        ["contradicted", "4.1 million", "1.4 million"],
        ["unconfirmed", "A brass band played at the ceremony.", null],
    ]);
    assert_eq!(
        (json!(found), &result["counts"]["true"]),
        (expected, &json!(4))
    );
    assert_eq!(
        (&claims[0]["provider"], &claims[0]["model"]),
        (&json!("builtin"), &json!(DEFAULT_MODEL))
    );
    let doctor = shell.run(&["doctor"]).await;
    assert!(
        doctor.code == 0 && doctor.out.contains("reviews cannot run"),
        "{doctor:?}"
    );
}

#[tokio::test]
async fn a_model_that_cannot_be_had_is_a_failure_that_says_what_to_do() {
    let ran = keyless().await.run(&CHECK).await;
    assert_eq!(
        (ran.code, &ran.json()["counts"]["incomplete"]),
        (2, &json!(7))
    );
    assert!(ran.out.contains("HF_HUB_OFFLINE") && ran.out.contains("TRIBUNAL_BUILTIN_DIR"));
}

#[tokio::test]
async fn a_running_ollama_comes_first() {
    let mut shell = keyless().await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    shell
        .world
        .settings
        .set("OLLAMA_HOST", listener.local_addr().unwrap().to_string());
    tokio::spawn(axum::serve(listener, axum::Router::new()).into_future());
    let result = shell.run(&CHECK).await.json();
    assert_eq!(result["claims"][0]["provider"], "local");
}

#[tokio::test]
async fn a_review_says_how_to_get_a_chat_model() {
    let shell = keyless().await;
    for route in [&[][..], &["--model", "builtin"]] {
        let ran = shell
            .run(&[&["review", "PetCam", "A camera for dogs."], route].concat())
            .await;
        assert!(
            ran.code == 2
                && ran.out.contains("needs a chat model")
                && ran.out.contains("ANTHROPIC_API_KEY"),
            "{ran:?}"
        );
    }
}

#[tokio::test]
async fn a_public_server_does_not_lend_it_to_strangers() {
    let mut shell = keyless().await;
    let settings = &mut shell.world.settings;
    settings.set("TRIBUNAL_PUBLIC_URL", "https://tribunal.example");
    settings.set("TRIBUNAL_ANONYMOUS", "hosted");
    settings.set("TRIBUNAL_MODEL", "builtin");
    let ran = Ran::of(shell.spawn(&["serve", "--listen", "127.0.0.1:0"])).await;
    assert!(ran.code == 1 && ran.err.contains("stranger"), "{ran:?}");
}
