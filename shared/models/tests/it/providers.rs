//! What every provider does when all goes well.

use serde_json::{Value, json};
use tribunal_core::run::failure::FailureCode;
use tribunal_core::stage::Stage;
use tribunal_models::Models;

use crate::fake::{self, Fake, Seen, http, say};
use crate::support::*;

/// Where the schema is in a request, and the schema with Bedrock's string opened.
fn schema_sent(provider: &str, request: &Seen) -> (&'static str, Value) {
    let pointer = match provider {
        "anthropic" => "/output_config/format/schema",
        "gemini" => "/generationConfig/responseJsonSchema",
        "bedrock" => "/outputConfig/textFormat/structure/jsonSchema/schema",
        _ => "/response_format/json_schema/schema",
    };
    match request.body.pointer(pointer) {
        Some(Value::String(text)) => (pointer, serde_json::from_str(text).unwrap()),
        other => (pointer, other.cloned().unwrap_or_default()),
    }
}

#[tokio::test]
async fn every_provider_answers_in_one_request_under_its_native_schema() {
    for provider in everyone() {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        let answer = ask_fakes(&[&fake]).await;
        let request = &fake.seen()[0];
        let record = &answer.record;
        assert_eq!(answer.value, Some(8), "{record:?}");
        assert_eq!(
            (record.attempts, record.tokens, record.byok),
            (1, 1200, false)
        );
        assert_eq!(record.provider.as_deref(), Some(provider));

        let (_, schema) = schema_sent(provider, request);
        let order: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        assert_eq!(order, ["why", "score"], "{provider}");

        let body = request.body.to_string();
        let fixed = body.find(&json!(prompt().system).to_string()).unwrap();
        let unchanged = body.find(&json!(prompt().user).to_string()).unwrap();
        assert!(fixed < unchanged, "{provider}");
        let keys_sent = request.everything().matches("MARKER-KEY").count();
        assert_eq!(keys_sent, usize::from(provider != "local"), "{provider}");
        assert!(!body.contains("MARKER-KEY") && !request.path.contains("MARKER-KEY"));
    }
}

#[tokio::test]
async fn the_fakes_reject_what_the_services_reject() {
    for provider in everyone().filter(|provider| *provider != "local") {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        ask_fakes(&[&fake]).await;
        let request = fake.seen().remove(0);

        let mut sampled = request.clone();
        sampled.body["temperature"] = json!(0.2);
        assert_eq!(
            fake::check(provider, &sampled).unwrap_err(),
            "bad field temperature"
        );

        let mut unreduced = request.clone();
        let (pointer, _) = schema_sent(provider, &request);
        *unreduced.body.pointer_mut(pointer).unwrap() = match provider {
            "bedrock" => prompt().schema.to_string().into(),
            _ => prompt().schema,
        };
        let why = fake::check(provider, &unreduced).unwrap_err();
        assert!(why.starts_with("bad keyword"), "{provider}: {why}");
    }
}

#[tokio::test]
async fn cost_comes_from_the_catalogue_or_the_provider_and_is_otherwise_absent() {
    let cases = [
        // 600 × 1 + 400 × 0.05 + 200 × 5 millionths.
        ("openai", "gpt-6.1-terra", Some(0.00162)),
        // 500 × 2 + 400 × 0.1 + 100 × 2.5 + 200 × 10.
        ("anthropic", "claude-sonnet-5-5", Some(0.00329)),
        // 600 × 3 + 400 × 0.15 + (150 + 50) × 15.
        ("gemini", "gemini-4-neon", Some(0.00486)),
        (
            "bedrock",
            "global.anthropic.claude-sonnet-5-5",
            Some(0.00324),
        ),
        ("openrouter", "some/model", Some(0.0042)),
        ("openai", "gpt-9", None),
        ("local", "anything", None),
    ];
    for (provider, model, cost) in cases {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        let mut settings = routed(&[&fake]);
        settings.set("TRIBUNAL_MODEL", format!("{provider}/{model}"));
        let record = ask(&seat_z(&settings)).await.record;
        assert_eq!(record.estimated_cost_usd, cost, "{model}");
        assert_eq!(record.model.as_deref(), Some(model));
    }
    let uncounted = json!({"choices": [{"message": {"content": GOOD}, "finish_reason": "stop"}]});
    let fake = Fake::start("openai", [http(200, uncounted)]).await;
    let answer = ask_fakes(&[&fake]).await;
    assert_eq!(
        (answer.value, answer.record.estimated_cost_usd),
        (Some(8), None)
    );
}

#[tokio::test]
async fn a_model_without_native_schemas_gets_the_schema_in_its_prompt() {
    let cases = [
        ("groq", "moonshotai/kimi-k3", json!("json_object")),
        ("qwen", "qwen-plus", json!("json_object")),
        ("bedrock", "global.anthropic.claude-fable-5", Value::Null),
    ];
    for (provider, model, format) in cases {
        let fake = Fake::start(provider, [say(&format!("```json\n{GOOD}\n```"))]).await;
        let mut settings = routed(&[&fake]);
        settings.set("TRIBUNAL_MODEL", format!("{provider}/{model}"));
        assert_eq!(ask(&seat_z(&settings)).await.value, Some(8));
        let body = &fake.seen()[0].body;
        assert_eq!(body["response_format"]["type"], format);
        assert!(body.to_string().contains(r#"\"maximum\":10"#), "{model}");
    }
}

#[tokio::test]
async fn bedrock_is_signed_over_the_exact_url_and_body() {
    let fake = Fake::start("bedrock", [say(GOOD)]).await;
    let mut settings = routed(&[&fake]);
    let profile = "arn:aws:bedrock:us-east-1:1:application-inference-profile/abc";
    settings.set("TRIBUNAL_MODEL", format!("bedrock/{profile}"));
    let signed = |has_credentials| {
        let models = Models::new(&settings, today(), Role::signer(has_credentials));
        models.unwrap().for_stage(Stage::Judge, None)
    };
    assert_eq!(ask(&signed(true)).await.value, Some(8));
    let request = &fake.seen()[0];
    assert!(request.header("authorization").starts_with("AWS4"));
    assert!(
        request
            .path
            .ends_with("%3Aapplication-inference-profile%2Fabc/converse")
    );

    let unsigned = ask(&signed(false)).await;
    assert_eq!(code(&unsigned), FailureCode::ProviderAuthFailed);
    assert_eq!(fake.seen().len(), 1);
}

#[tokio::test]
async fn a_base_url_is_understood_in_the_forms_that_people_write() {
    let cases = [
        ("local", ""),
        ("local", "/v1/"),
        ("openai", "/v1/chat/completions"),
        ("anthropic", "/"),
        ("anthropic", "/v1/messages"),
        ("gemini", ""),
    ];
    for (provider, path) in cases {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        let mut settings = routed(&[&fake]);
        settings.set(fake.url_setting().0, format!("{}{path}", fake.origin));
        assert_eq!(
            ask(&seat_z(&settings)).await.value,
            Some(8),
            "{provider}{path}"
        );
    }
}

#[tokio::test]
async fn a_probe_calls_each_distinct_route_once_and_reports_each_outcome() {
    let working = Fake::start("openai", [say(r#"{"ok": true}"#)]).await;
    let broken = Fake::start("groq", [http(401, "")]).await;
    let mut settings = routed(&[&working, &broken]);
    settings.set("TRIBUNAL_MODEL_Z", "openai");
    let models = Models::new(&settings, today(), None).unwrap();
    let [first, second] = models.probe(within(600)).await.try_into().unwrap();
    assert_eq!(
        (first.route.as_str(), first.error),
        ("openai/gpt-6-luna", None)
    );
    assert_eq!(first.stages, Stage::ROUTED);
    assert_eq!(second.error.unwrap().code, FailureCode::ProviderAuthFailed);
    assert!(!second.stages.contains(&Stage::Z));
    assert_eq!((working.seen().len(), broken.seen().len()), (1, 1));
}
