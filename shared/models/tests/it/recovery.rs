//! Pauses, more room, repair and the size of the context, on one route.

use std::sync::Arc;

use serde_json::json;
use tokio::time::Instant;
use tribunal_core::run::failure::FailureCode::*;
use tribunal_models::Prompt;

use crate::fake::{self, Fake, Seen, Step, http, output_cap, say};
use crate::support::*;

fn prompt_of(tokens: usize) -> Prompt {
    let mut prompt = prompt();
    prompt.user.clear();
    prompt.user = "word".repeat(tokens - prompt.tokens());
    assert_eq!(prompt.tokens(), tokens);
    prompt
}

fn cut_off(provider: &str) -> Step {
    let reason = match provider {
        "anthropic" | "bedrock" => "max_tokens",
        "gemini" => "MAX_TOKENS",
        _ => "length",
    };
    Step::Stop(r#"{"score": 1}"#.to_owned(), reason)
}

#[tokio::test]
async fn every_provider_recovers_from_a_throttle_a_cut_and_an_invalid_reply() {
    let recovers = async |provider| {
        let script = [
            http(429, ""),
            cut_off(provider),
            say(r#"{"score": 140}"#),
            say(GOOD),
        ];
        let fake = Fake::start(provider, script).await;
        let answer = ask_fakes(&[&fake]).await;
        assert_eq!(answer.value, Some(8), "{answer:?}");
        assert_eq!((answer.record.attempts, answer.record.tokens), (4, 3600));
        let [first, again, roomier, repair] = &fake.seen()[..] else {
            panic!("{provider} should get four requests");
        };
        assert_eq!(first.body, again.body);
        assert!(output_cap(provider, &first.body) > Some(900));
        assert!(output_cap(provider, &roomier.body) > output_cap(provider, &first.body));
        let repair = repair.body.to_string();
        assert!(repair.contains("MARKER-PROBLEM") && repair.contains(r#"{\"score\": 140}"#));
        assert!(repair.contains(&json!(prompt().user).to_string()));
    };
    futures::future::join_all(everyone().map(recovers)).await;
}

#[tokio::test]
async fn retries_do_not_multiply_across_kinds() {
    let (busy, invalid, cut) = (http(503, ""), say("no"), cut_off("openai"));
    let script = [&busy, &invalid, &busy, &cut, &busy, &say(GOOD)].map(Step::clone);
    let fake = Fake::start("openai", script).await;
    let answer = ask_fakes(&[&fake]).await;
    assert_eq!(
        (code(&answer), answer.record.attempts),
        (ProviderUnavailable, 5)
    );
}

#[tokio::test]
async fn a_wait_past_the_deadline_is_not_begun() {
    let in_body = json!({"error": {"details": [{"retryDelay": "50s"}]}});
    let cases = [
        ("anthropic", http(429, "").header("retry-after", "50")),
        ("openai", http(429, "").header("retry-after-ms", "50000")),
        ("gemini", http(429, in_body)),
    ];
    for (provider, throttle) in cases {
        let fake = Fake::start(provider, [throttle, say(GOOD)]).await;
        let model = seat_z(&routed(&[&fake]));
        let answer = model.ask(&prompt(), within(45), &score).await;
        assert_eq!(
            (code(&answer), answer.record.attempts),
            (ProviderRateLimited, 1)
        );
        assert!(failure(&answer).recovery_hint.contains("in 50 seconds"));
    }
}

#[tokio::test]
async fn a_wait_that_fits_is_kept_and_a_providers_no_is_final() {
    let throttle = http(429, "").header("retry-after", "1");
    let fake = Fake::start("groq", [throttle, say(GOOD)]).await;
    let answer = ask_fakes(&[&fake]).await;
    assert!(answer.value == Some(8) && answer.record.ms >= 1_000);

    let last = http(500, "").header("x-should-retry", "false");
    let fake = Fake::start("openai", [last, say(GOOD)]).await;
    assert_eq!(code(&ask_fakes(&[&fake]).await), ProviderUnavailable);
}

#[tokio::test]
async fn the_deadline_ends_a_silent_call_and_nothing_is_sent_after_it() {
    for provider in ["openai", "local"] {
        let fake = Fake::start(provider, [Step::Hang]).await;
        let model = seat_z(&routed(&[&fake]));
        let late = model.ask(&prompt(), Instant::now(), &score).await;
        assert_eq!((code(&late), late.record.attempts), (ProviderTimeout, 0));
        let silent = model.ask(&prompt(), within(1), &score).await;
        assert_eq!(code(&silent), ProviderTimeout);
    }
}

#[tokio::test]
async fn a_model_that_turns_down_the_schema_is_asked_again_with_it_in_the_prompt() {
    let cases = [
        (
            "bedrock",
            400,
            "This model doesn't support the outputConfig field.",
        ),
        (
            "openai",
            400,
            "'response_format' of type 'json_schema' is not supported with this model.",
        ),
        (
            "openrouter",
            404,
            "No endpoints found that can handle the requested parameters.",
        ),
    ];
    for (provider, status, message) in cases {
        let rejection = http(status, json!({"error": {"message": message}}));
        let fake = Fake::start(provider, [rejection.clone(), say(GOOD)]).await;
        assert_eq!(ask_fakes(&[&fake]).await.value, Some(8), "{provider}");
        let second = fake.seen()[1].body.to_string();
        assert!(second.contains("follows this schema") && !second.contains("json_schema"));

        let fake = Fake::start(provider, [rejection.clone(), say(GOOD)]).await;
        let model = seat_z(&routed(&[&fake]));
        let attempts = [ask(&model).await, ask(&model).await].map(|a| a.record.attempts);
        assert_eq!(
            (attempts, &fake.seen()[2].body.to_string()),
            ([2, 1], &second),
            "it is remembered"
        );

        let stubborn = Fake::start(provider, [rejection]).await;
        let answer = ask_fakes(&[&stubborn]).await;
        assert_eq!((code(&answer), answer.record.attempts), (ProviderError, 2));
    }
}

#[tokio::test]
async fn a_repair_shows_the_schema_once_since_a_server_may_have_ignored_it() {
    fn shown(request: &Seen) -> usize {
        let schema = json!(prompt().schema.to_string()).to_string();
        let messages = request.body["messages"].to_string();
        messages.matches(schema.trim_matches('"')).count()
    }
    let cases = [
        ("local", "ignoring", r#"{"rating": 8}"#, "json_schema", 0),
        ("local", "ignoring", "", "json_schema", 0),
        ("mistral", "ignoring", r#"{"rating": 8}"#, "json_schema", 0),
        ("qwen", "qwen-plus", r#"{"rating": 8}"#, "json_object", 1),
    ];
    for (provider, model, guess, format, shown_at_first) in cases {
        let reads_only_the_messages = move |request: &Seen| match shown(request) {
            0 => say(guess),
            _ => say(GOOD),
        };
        let script = [say(guess), Step::Play(Arc::new(reads_only_the_messages))];
        let fake = Fake::start(provider, script).await;
        let mut settings = routed(&[&fake]);
        settings.set("TRIBUNAL_MODEL", format!("{provider}/{model}"));
        assert_eq!(ask(&seat_z(&settings)).await.value, Some(8), "{provider}");
        let seen = fake.seen();
        assert_eq!(Vec::from_iter(seen.iter().map(shown)), [shown_at_first, 1]);
        assert_eq!(seen[1].body["response_format"]["type"], format);
    }
}

#[tokio::test]
async fn a_long_schema_in_a_repair_leaves_a_local_model_room_to_reply() {
    let fake = Fake::start("local", [say("no"), say(GOOD)]).await;
    let model = seat_z(&routed(&[&fake]));
    let mut prompt = prompt_of(model.prompt_room() - 1_000);
    prompt.schema["description"] = "word".repeat(990).into();
    assert_eq!(model.ask(&prompt, within(600), &score).await.value, Some(8));
    let repair = &fake.seen()[1].body;
    assert!(repair["messages"].to_string().contains("description"));
    assert!(output_cap("local", repair) >= Some(900));
}

#[tokio::test]
async fn a_prompt_is_sent_exactly_when_it_fits_and_never_outgrows_the_context() {
    let fake = Fake::start("local", [say(&"no ".repeat(900)), say(GOOD)]).await;
    let model = seat_z(&routed(&[&fake]));
    let room = model.prompt_room();
    assert!((2_400..4_096 - 900).contains(&room));

    let over = model.ask(&prompt_of(room + 1), within(600), &score).await;
    assert_eq!(
        (code(&over), fake.seen().len()),
        (ProviderRequestTooLarge, 0)
    );
    assert!(
        failure(&over)
            .recovery_hint
            .contains("TRIBUNAL_LOCAL_CONTEXT")
    );

    let full = model.ask(&prompt_of(room), within(600), &score).await;
    assert_eq!((full.value, fake.seen().len()), (Some(8), 2));
    for request in fake.seen() {
        let cap = output_cap("local", &request.body).unwrap() as usize;
        assert!(cap >= 900 && room + cap <= 4_096);
        assert!(!request.body.to_string().contains("no no"));
        assert_eq!(request.body["temperature"], 0.1);
    }
}

#[tokio::test]
async fn a_prompt_that_a_local_server_cut_silently_is_a_failure() {
    for (read, value) in [(4_096, None), (7_000, Some(8))] {
        let mut reply = fake::reply("local", GOOD, None);
        reply["usage"]["prompt_tokens"] = json!(read);
        let fake = Fake::start("local", [http(200, reply)]).await;
        let mut settings = routed(&[&fake]);
        settings.set("TRIBUNAL_LOCAL_CONTEXT", "32768");
        let answer = seat_z(&settings)
            .ask(&prompt_of(9_000), within(600), &score)
            .await;
        assert_eq!(answer.value, value);
        assert!(value.is_some() || code(&answer) == ProviderRequestTooLarge);
    }
}

#[tokio::test]
async fn among_several_objects_only_an_unambiguous_answer_is_taken() {
    let cases = [
        (
            r#"For {"concept": "x"}: {"score": 8} (see {"note": 1})"#,
            Some(8),
        ),
        (r#"{"score": 8} Again: {"score": 8}"#, Some(8)),
        (r#"{"score": 1} or perhaps {"score": 8}"#, None),
        (r#"{"score": 1} Correction: {"score": 140}"#, None),
    ];
    for (text, value) in cases {
        let fake = Fake::start("local", [say(text)]).await;
        assert_eq!(ask_fakes(&[&fake]).await.value, value, "{text}");
    }
}
