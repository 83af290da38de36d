use std::sync::Arc;
use std::time::Duration;

use chrono::NaiveDate;
use serde_json::{Value, json};
use tokio::time::Instant;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;
use tribunal_models::{Answer, Model, Models, Prompt, Signer, SigningFailed};

use crate::fake::{Fake, Step, http, say};

pub const SERVICES: [&str; 8] = [
    "openai",
    "anthropic",
    "gemini",
    "groq",
    "mistral",
    "cerebras",
    "qwen",
    "openrouter",
];
pub const GOOD: &str = r#"{"why": ["sound"], "score": 8}"#;

pub fn everyone() -> impl Iterator<Item = &'static str> {
    SERVICES.into_iter().chain(["bedrock", "local"])
}

/// Fixed, so that the calendar never fails a test.
pub fn today() -> NaiveDate {
    "2026-12-25".parse().unwrap()
}

pub fn within(seconds: u64) -> Instant {
    Instant::now() + Duration::from_secs(seconds)
}

pub fn settings(pairs: &[(&str, &str)]) -> Settings {
    pairs.iter().copied().collect()
}

pub fn prompt() -> Prompt {
    Prompt {
        system: "Score the concept.".to_owned(),
        user: "MARKER-TEXT: a < b && c\n    \"indented\" 東京".to_owned(),
        schema_name: "review",
        schema: json!({
            "type": "object",
            "properties": {
                "why": {
                    "type": "array",
                    "minItems": 2,
                    "maxItems": 3,
                    "uniqueItems": true,
                    "items": {"type": "string", "maxLength": 80, "pattern": ".+"},
                },
                "score": {"type": "number", "minimum": 0, "maximum": 10},
            },
            "required": ["why", "score"],
            "additionalProperties": false,
        }),
        reply_tokens: 900,
        shared_bytes: 0,
        is_light: false,
    }
}

pub fn score(reply: &Value) -> Result<u64, String> {
    let score = reply["score"].as_u64().filter(|score| *score <= 10);
    score.ok_or_else(|| "MARKER-PROBLEM: score must be from 0 to 10".to_owned())
}

/// Settings whose route is the fakes in order, each with its provider's default model.
pub fn routed(fakes: &[&Fake]) -> Settings {
    let mut settings: Settings = fakes.iter().flat_map(|fake| fake.settings()).collect();
    let route: Vec<_> = fakes.iter().map(|fake| fake.provider).collect();
    settings.set("TRIBUNAL_MODEL", route.join(","));
    settings
}

pub fn seat_z(settings: &Settings) -> Model {
    let models = Models::new(settings, today(), None).unwrap();
    models.for_stage(Stage::Z, None)
}

pub fn named(fake: &Fake, model: &str) -> Model {
    let mut settings = routed(&[fake]);
    settings.set("TRIBUNAL_MODEL", format!("{}/{model}", fake.provider));
    seat_z(&settings)
}

/// Answers with this error while the request holds `word`.
pub fn refusing(word: &'static str, status: u16, message: &'static str) -> Step {
    Step::Play(Arc::new(move |request| {
        match request.body.to_string().contains(word) {
            true => http(status, json!({"error": {"message": message}})),
            false => say(GOOD),
        }
    }))
}

/// Whether each request so far held `word`.
pub fn held(fake: &Fake, word: &str) -> Vec<bool> {
    let bodies = fake.seen().into_iter().map(|seen| seen.body.to_string());
    bodies.map(|body| body.contains(word)).collect()
}

pub async fn ask(model: &Model) -> Answer<u64> {
    ask_with(model, &prompt()).await
}

pub async fn ask_with(model: &Model, prompt: &Prompt) -> Answer<u64> {
    let answer = model.ask(prompt, within(600), &score).await;
    assert_eq!(answer.value.is_none(), answer.record.error.is_some());
    assert_eq!(answer.value.is_some(), answer.provenance.is_some());
    answer
}

pub async fn ask_fakes(fakes: &[&Fake]) -> Answer<u64> {
    ask(&seat_z(&routed(fakes))).await
}

pub fn failure(answer: &Answer<u64>) -> &Failure {
    answer.record.error.as_ref().expect("the call should fail")
}

pub fn code(answer: &Answer<u64>) -> FailureCode {
    failure(answer).code
}

/// Puts what it was asked to sign into the signature, so that a fake can compare.
pub struct Role {
    pub has_credentials: bool,
}

impl Role {
    pub fn signer(has_credentials: bool) -> Option<Arc<dyn Signer>> {
        Some(Arc::new(Self { has_credentials }))
    }
}

#[async_trait::async_trait]
impl Signer for Role {
    async fn sign(&self, url: &str, body: &[u8]) -> Result<Vec<(String, String)>, SigningFailed> {
        let signature = format!("AWS4-HMAC-SHA256 {url} {}", body.len());
        let headers = vec![("authorization".to_owned(), signature)];
        self.has_credentials.then_some(headers).ok_or(SigningFailed)
    }
}
