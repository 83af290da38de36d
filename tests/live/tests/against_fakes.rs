//! The suite, aimed at the fakes that the other tests use. It has no setting but theirs.
#![cfg(test)]

#[expect(
    dead_code,
    unused_imports,
    reason = "the models' own tests use the rest"
)]
#[path = "../../../shared/models/tests/it/fake/mod.rs"]
mod provider;

#[expect(dead_code, reason = "the sources' own tests use the rest")]
#[path = "../../../shared/sources/tests/it/fake.rs"]
mod fake;
#[expect(dead_code, reason = "the sources' own tests use the rest")]
#[path = "../../../shared/sources/tests/it/replies.rs"]
mod replies;

use std::process::Command;
use std::sync::Arc;

use serde_json::json;

use crate::fake::{Asked, Reply, ok, status};
use crate::provider::{Seen, Step, http, say};

const PROVIDERS: [&str; 9] = [
    "openai",
    "anthropic",
    "gemini",
    "groq",
    "mistral",
    "cerebras",
    "qwen",
    "openrouter",
    "bedrock",
];

fn model(request: &Seen) -> Step {
    let (all, body) = (request.everything(), request.body.to_string());
    if all.contains("not-a-key") {
        return http(401, "");
    }
    if all.contains("no-such-model") {
        return http(404, "");
    }
    let kinds = [
        ("innovation_score", "risk"),
        ("ethics_score", "concern"),
        ("", "vulnerability"),
    ];
    let (_, kind) = kinds
        .into_iter()
        .find(|(field, _)| body.contains(field))
        .unwrap();
    let reply = json!({
        "ok": true, "claims": [], "queries": [{"tool": "search_web", "query": "footbridge"}],
        "supporting": ["P1.1"], "refuting": [], "summary": "It says so.", "verdict": "true",
        "findings": [{"kind": kind, "severity": "low", "text": "Noted.", "sentences": []}],
        "innovation_score": 8, "strategic_value": 8, "ethics_score": 8, "security_score": 8,
        "z_protocol_compliance": true, "veto_triggered": false, "veto_reason": "",
        "recommendation": "Go on.", "confidence": 0.8, "follow_up": [],
    });
    say(&reply.to_string())
}

/// The fakes' invented records, under the real names that the suite asks for.
fn source(asked: &Asked) -> Reply {
    let (path, is_retracted) = (asked.path.as_str(), asked.holds("11096"));
    match asked.source.as_str() {
        "doi" => replies::handle(!asked.holds("no-such")),
        _ if asked.holds("no-such") => status(404, ""),
        "openalex" if path.contains("doi:") => {
            let mut work = replies::openalex_work();
            work["is_retracted"] = json!(is_retracted);
            ok(work)
        }
        "crossref" if path != "/works" => {
            let mut work = replies::crossref_work();
            work["updated-by"] = json!(Vec::from_iter(
                is_retracted.then(|| json!({"type": "retraction"}))
            ));
            ok(json!({"message": work}))
        }
        "courtlistener" if path.contains("lookup") => replies::looked_up(asked, "384 U.S. 436"),
        "legislation" if path == "/id" => {
            status(301, "").header("location", "/legislation/id/ukpga/2021/7")
        }
        "legislation" if path.contains("introduction") => {
            ok(replies::introduction("Companies Act 2006"))
        }
        _ => replies::found(asked),
    }
}

async fn run(providers: &[provider::Fake], sources: &fake::Fake, names: &str) -> (i32, String) {
    let settings = sources.settings(names);
    let mut command = Command::new(env!("CARGO_BIN_EXE_tribunal-live"));
    command.env_clear().env("AWS_EC2_METADATA_DISABLED", "true");
    command.envs(
        settings
            .names()
            .map(|name| (name, settings.get(name).unwrap())),
    );
    command.envs(providers.iter().flat_map(provider::Fake::settings));
    command.env("TRIBUNAL_MODEL", providers.last().unwrap().provider);
    let ended = tokio::task::spawn_blocking(move || command.output())
        .await
        .unwrap()
        .unwrap();
    let printed = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
    (ended.status.code().unwrap(), printed)
}

#[tokio::test]
async fn nothing_that_the_suite_expects_differs_from_the_fakes() {
    let mut providers = Vec::new();
    for name in PROVIDERS {
        providers.push(provider::Fake::start(name, [Step::Play(Arc::new(model))]).await);
    }
    let (code, printed) = run(
        &providers,
        &fake::Fake::start(source).await,
        replies::ALL_AND_DOI,
    )
    .await;
    assert!(
        code == 0 && printed.contains("\n0 of 122 differ"),
        "{printed}"
    );
    assert!(providers.iter().all(|provider| provider.seen().len() >= 7));
}

#[tokio::test]
async fn what_differs_is_printed_with_both_sides_and_no_key() {
    let lax = |request: &Seen| match request.everything().contains("no-such-model") {
        true => http(400, ""),
        false => model(request),
    };
    let providers = [provider::Fake::start("openai", [Step::Play(Arc::new(lax))]).await];
    let sources = fake::Fake::always(status(500, "")).await;
    let (code, printed) = run(&providers, &sources, "tavily").await;
    assert_eq!(
        (code, printed.matches("DIFFERS").count()),
        (2, 3),
        "{printed}"
    );
    let model = "openai, an unknown model\n         the fake: PROVIDER_MODEL_NOT_FOUND\n         the service: PROVIDER_ERROR";
    assert!(
        printed.contains(model)
            && printed.contains("failed: the service answered with HTTP status 500")
    );
    assert!(!printed.contains(fake::KEY) && !printed.contains(&providers[0].key()));
}
