use futures::future::join_all;
use tribunal_core::refusal::RefusalCode;
use tribunal_core::run::failure::FailureCode::*;
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;
use tribunal_models::{CallerKey, Model, Models};

use crate::fake::{Fake, http, say};
use crate::support::*;

fn caller(provider: &str, key: &str) -> CallerKey {
    let parsed = CallerKey::parse(Some(provider), Some(key), today());
    parsed.unwrap().unwrap()
}

#[test]
fn a_key_alone_is_matched_by_a_prefix_that_one_provider_uses() {
    let cases = [
        ("sk-ant-x", "anthropic"),
        ("sk-or-v1-x", "openrouter"),
        ("sk-proj-x", "openai"),
        ("gsk_x", "groq"),
        ("csk-x", "cerebras"),
        ("AQ.x", "gemini"),
        (" \u{feff}AIzax\r\n", "gemini"),
    ];
    for (key, provider) in cases {
        assert_eq!(caller("", key).provider(), provider);
    }
    assert!(CallerKey::parse(None, None, today()).unwrap().is_none());
    assert!(
        CallerKey::parse(Some(""), Some(" "), today())
            .unwrap()
            .is_none()
    );
    let named = caller(" Groq/openai/gpt-oss-20b ", "a-new-kind-of-key");
    assert_eq!(
        (named.provider(), named.model()),
        ("groq", "openai/gpt-oss-20b")
    );
}

#[test]
fn bad_byok_input_is_refused_with_its_cause_and_without_the_key() {
    let cases = [
        ("", "sk-MARKER", "openai or qwen"),
        (
            "",
            "MARKER",
            "anthropic, openai, gemini, mistral, groq, qwen, cerebras, openrouter.",
        ),
        ("openai", "", "named without a key"),
        ("opnai", "sk-MARKER", "Unknown provider \"opnai\""),
        ("sk-ant-MARKER", "", "Unknown provider in"),
        ("http://127.0.0.1/MARKER", "k", "Unknown provider"),
        ("bedrock", "MARKER", "operator's own resource"),
        ("ollama/llama3", "", "operator's own resource"),
        ("", "ABSKMARKER", "operator's own resource"),
        ("openai", "sk-ant-MARKER", "prefix of anthropic keys"),
        ("openai", "MARKER\r\nx-other: 1", "not a provider key"),
        ("openai", "MARKER…", "not a provider key"),
        (
            "openai/sk-MARKER-0123456789",
            "sk-MARKER-0123456789",
            "holds the key",
        ),
        (
            "openai/gpt-5-mini",
            "MARKER",
            "retired on 2026-12-11. Use openai/gpt-6-luna",
        ),
        ("gemini/x?key=MARKER", "k", "not a model id"),
        ("gemini/x#MARKER", "k", "not a model id"),
        ("gemini/%2e%2e", "k", "not a model id"),
        ("gemini/..", "k", "not a model id"),
        ("openai/a,groq/b", "k", "not a model id"),
    ];
    for (provider, key, cause) in cases {
        let refusal = CallerKey::parse(Some(provider), Some(key), today()).unwrap_err();
        assert_eq!(refusal.code, RefusalCode::InvalidInput);
        assert!(refusal.message.contains(cause), "{provider}: {refusal}");
        assert!(!refusal.message.contains("MARKER"), "{refusal}");
    }
}

#[test]
fn a_seat_may_change_a_keys_model_but_not_its_provider() {
    let key = caller("openai/gpt-6.2-sol", "sk-MARKER");
    let seat = |provider| key.with_provider(provider, today());
    assert_eq!(seat("openai/gpt-6-luna").unwrap().model(), "gpt-6-luna");
    assert_eq!(seat("OpenAI").unwrap().model(), "gpt-6.2-sol");
    assert!(
        seat("qwen")
            .unwrap_err()
            .message
            .contains("key is for openai")
    );
    assert!(seat("openai/o3").unwrap_err().message.contains("retired"));
    assert!(seat("local").is_err());
}

#[tokio::test]
async fn each_callers_key_reaches_only_its_own_provider() {
    let fakes = join_all(SERVICES.map(|provider| Fake::start(provider, [say(GOOD)]))).await;
    let settings = routed(&fakes.iter().collect::<Vec<_>>());
    let models = Models::new(&settings, today(), None).unwrap();
    let answers = join_all(SERVICES.map(async |provider| {
        let key = caller(provider, &format!("\tMARKER-CALLER-{provider}\n"));
        let stored: CallerKey = serde_json::from_value(serde_json::json!(key)).unwrap();
        let model = Model::for_caller(&settings, Stage::X, &stored).unwrap();
        assert!(!format!("{key:?} {model:?} {models:?}").contains("MARKER"));
        ask(&model).await
    }));
    for (fake, answer) in fakes.iter().zip(answers.await) {
        assert!(answer.value == Some(8) && answer.record.byok);
        let [request] = &fake.seen()[..] else {
            panic!("{} should get one request", fake.provider);
        };
        let sent = request.everything();
        assert!(sent.contains(&format!("MARKER-CALLER-{}\"", fake.provider)));
        assert_eq!(sent.matches("MARKER-CALLER").count(), 1);
        assert!(!sent.contains("MARKER-KEY"));
    }
    ask(&models.for_stage(Stage::X, None)).await;
    assert!(!fakes[0].seen()[1].everything().contains("MARKER-CALLER"));
}

#[tokio::test]
async fn a_failed_callers_key_never_falls_back_to_the_operators() {
    for provider in SERVICES {
        let own = Fake::start(provider, [http(401, ""), say(GOOD)]).await;
        let fallback = Fake::start("local", [say(GOOD)]).await;
        let (settings, key) = (routed(&[&own, &fallback]), caller(provider, "k"));
        let answer = ask(&Model::for_caller(&settings, Stage::Cs, &key).unwrap()).await;
        assert_eq!(code(&answer), ByokAuthFailed);
        assert!(
            failure(&answer)
                .recovery_hint
                .contains(&format!("your {provider} key"))
        );
        assert_eq!((own.seen().len(), fallback.seen().len()), (1, 0));
    }
}

#[tokio::test]
async fn a_key_follows_no_redirect() {
    let elsewhere = Fake::start("anthropic", [say(GOOD)]).await;
    let moved = http(307, "").header("location", &format!("{}/v1/messages", elsewhere.origin));
    let fake = Fake::start("anthropic", [moved]).await;
    let model = Model::for_caller(&routed(&[&fake]), Stage::Z, &caller("anthropic", "k"));
    assert_eq!(code(&ask(&model.unwrap()).await), ProviderError);
    assert!(elsewhere.seen().is_empty());
}

#[tokio::test]
async fn a_callers_model_stays_one_path_segment_whatever_the_operator_misconfigured() {
    let fake = Fake::start("gemini", [say(GOOD)]).await;
    let mut settings = Settings::from_iter([fake.url_setting()]);
    settings.set("TRIBUNAL_MODEL", "nonsense");
    settings.set("TRIBUNAL_OPENAI_URL", "nonsense");
    let key = caller("gemini/../files/x:delete", "k");
    let answer = ask(&Model::for_caller(&settings, Stage::Judge, &key).unwrap()).await;
    assert_eq!(answer.value, Some(8));
    let path = "/v1beta/models/..%2Ffiles%2Fx%3Adelete:generateContent";
    assert_eq!(fake.seen()[0].path, path);
}

#[tokio::test]
async fn a_fingerprint_is_equal_exactly_for_equal_keys() {
    let fake = Fake::start("openai", [say(GOOD)]).await;
    let settings = routed(&[&fake]);
    let fingerprint = async |model: Model| ask(&model).await.provenance.unwrap().key_fingerprint;
    let brought = |key: &str| Model::for_caller(&settings, Stage::Z, &caller("openai", key));
    let operators = fingerprint(seat_z(&settings)).await;
    assert!(operators.is_some());
    assert_eq!(fingerprint(brought(&fake.key()).unwrap()).await, operators);
    assert_ne!(fingerprint(brought("another").unwrap()).await, operators);
}

#[tokio::test]
async fn a_stored_key_cannot_be_pointed_at_the_operators_resources() {
    let local = Fake::start("local", [say(GOOD)]).await;
    let stored = serde_json::json!({"provider": "local", "model": "m", "key": "k"});
    let key = serde_json::from_value(stored).unwrap();
    let refusal = Model::for_caller(&routed(&[&local]), Stage::Z, &key).unwrap_err();
    assert!(refusal.message.contains("local"), "{refusal}");
}
