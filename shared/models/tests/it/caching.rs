//! Keeping the caller's text out of OpenAI's prompt cache.

use std::sync::Arc;

use serde_json::{Value, json};
use tribunal_core::run::failure::FailureCode;
use tribunal_core::stage::Stage;
use tribunal_models::{CallerKey, Model};

use crate::fake::{Fake, Seen, Step, http, say};
use crate::support::*;

fn declines(request: &Seen) -> bool {
    request.body["prompt_cache_options"] == json!({"mode": "explicit"})
}

fn refusing_the_option(status: u16, body: Value) -> Step {
    Step::Play(Arc::new(move |request| match declines(request) {
        true => http(status, &body),
        false => say(GOOD),
    }))
}

fn unsupported() -> Value {
    json!({"error": {
        "message": "prompt_cache_options is not supported on this model",
        "type": "invalid_request_error",
        "param": "prompt_cache_options",
        "code": "invalid_parameter",
    }})
}

#[tokio::test]
async fn caching_is_declined_for_the_models_that_charge_for_it_and_no_others() {
    let cases = [
        ("openai", "gpt-5.6-sol", true),
        ("openai", "gpt-6-luna", true),
        ("openai", "gpt-6.1-terra-2026-11-02", true),
        ("openai", "gpt-10", true),
        ("openai", "ft:gpt-6-luna:acme::a1b2", true),
        ("openai", "chat-latest", true),
        ("openai", "our-deployment", true),
        ("openrouter", "openai/gpt-6-luna:nitro", true),
        ("local", "gpt-6-luna", true),
        ("openai", "gpt-5.5-2026-04-23", false),
        ("openai", "gpt-5.4-mini", false),
        ("openai", "gpt-4o-mini", false),
        ("openai", "gpt-35-turbo", false),
        ("openai", "ft:gpt-4.1-nano:acme::a1b2", false),
        ("openai", "o4-mini", false),
        ("openai", "gpt-oss-120b", false),
        ("openrouter", "openai/gpt-5.5", false),
        ("openrouter", "openrouter/auto", false),
        ("groq", "openai/gpt-oss-120b", false),
        ("local", "cerebras-gpt-13b", false),
        ("local", "gpt-oss:20b", false),
    ];
    for (provider, model, is_declined) in cases {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        assert_eq!(ask(&named(&fake, model)).await.value, Some(8), "{model}");
        let sent: Vec<_> = fake.seen().iter().map(declines).collect();
        assert_eq!(sent, [is_declined], "{provider}/{model}");
    }
}

#[tokio::test]
async fn a_callers_own_key_pays_for_no_cache_write() {
    let fake = Fake::start("openai", [say(GOOD)]).await;
    let key = CallerKey::parse(Some("openai/gpt-6.1-terra"), Some("sk-proj-own"), today());
    let model = Model::for_caller(&routed(&[&fake]), Stage::Z, &key.unwrap().unwrap());
    let record = ask(&model.unwrap()).await.record;
    // 600 × 1 + 400 × 0.05 + 200 × 5 millionths.
    assert_eq!(
        (record.byok, record.estimated_cost_usd),
        (true, Some(0.00162))
    );
}

#[tokio::test]
async fn a_server_that_refuses_the_option_is_asked_without_it_from_then_on() {
    let unknown = "Unrecognized request argument supplied: prompt_cache_options";
    let unroutable = "No endpoints found that can handle the requested parameters.";
    let extra = json!([{"type": "extra_forbidden", "loc": ["body", "prompt_cache_options"]}]);
    let cases = [
        ("openai", 400, unsupported()),
        ("openai", 400, json!({"error": {"message": unknown}})),
        ("local", 422, json!({"detail": extra})),
        ("openrouter", 404, json!({"error": {"message": unroutable}})),
    ];
    for (provider, status, body) in cases {
        let fake = Fake::start(provider, [refusing_the_option(status, body)]).await;
        let model = named(&fake, "gpt-6-luna");
        let answers = [ask(&model).await, ask(&model).await];
        assert_eq!(
            answers.map(|answer| answer.value),
            [Some(8); 2],
            "{provider}"
        );
        let seen = fake.seen();
        assert_eq!(
            Vec::from_iter(seen.iter().map(declines)),
            [true, false, false]
        );
        assert_eq!(seen[2].body["response_format"]["type"], "json_schema");
    }

    let stubborn = Fake::start("openai", [http(400, unsupported())]).await;
    let answer = ask_fakes(&[&stubborn]).await;
    assert_eq!(
        (code(&answer), answer.record.attempts),
        (FailureCode::ProviderError, 2)
    );
}
