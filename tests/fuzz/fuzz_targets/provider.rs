//! Whatever a provider answers, the call ends with a value or a typed failure, never both.

#![no_main]

use std::sync::Arc;

use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;
use tribunal_fuzz::{ORIGIN, answering, deadline, headed, today};
use tribunal_models::{Models, Prompt, Signer, SigningFailed, key_variables};

const KEY: &str = "key-of-the-operator";

struct Unsigned;

#[async_trait::async_trait]
impl Signer for Unsigned {
    async fn sign(&self, _: &str, _: &[u8]) -> Result<Vec<(String, String)>, SigningFailed> {
        Ok(Vec::new())
    }
}

fuzz_target!(|input: &[u8]| {
    let known = "openai anthropic gemini bedrock groq mistral cerebras qwen openrouter local";
    let Some((provider, answers)) = headed(input) else {
        return;
    };
    if !known.split(' ').any(|name| name == provider) {
        return;
    }
    let mut settings: Settings = key_variables().map(|name| (name, KEY)).collect();
    settings.set("TRIBUNAL_MODEL", format!("{provider}/model"));
    settings.set("AWS_REGION", "us-east-1");
    for name in known.to_uppercase().split(' ') {
        settings.set(format!("TRIBUNAL_{name}_URL"), &*ORIGIN);
    }
    let models = Models::new(&settings, today(), Some(Arc::new(Unsigned))).unwrap();
    let prompt = Prompt {
        system: "Score it.".to_owned(),
        user: "A concept.".to_owned(),
        schema_name: "score",
        schema: json!({"type": "object", "properties": {"score": {"type": "number"}}}),
        reply_tokens: 100,
        shared_bytes: 0,
        is_light: false,
    };
    let score = |reply: &Value| reply["score"].as_u64().ok_or("no score".to_owned());
    let model = models.for_stage(Stage::Z, None);
    let answer = answering(answers, async {
        model.ask(&prompt, deadline(), &score).await
    });
    assert_eq!(answer.value.is_none(), answer.record.error.is_some());
    assert!(!json!(answer.record).to_string().contains(KEY));
});
