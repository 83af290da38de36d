//! Caching the opening that several prompts share, and what that costs.

use std::sync::Arc;

use serde_json::{Value, json};
use tribunal_core::run::failure::FailureCode;
use tribunal_models::{Change, LocalStates, Prompt, RouteStates, Usage};

use crate::fake::{self, Fake, Seen, http, say};
use crate::support::*;

const MARKS: [&str; 3] = ["cache_control", "prompt_cache_breakpoint", "cachePoint"];
const MARKING: [&str; 3] = ["anthropic", "openai", "bedrock"];

/// About `tokens` of evidence, and then the question.
fn sitting(tokens: usize, question: &str) -> Prompt {
    let evidence = format!("東京 {}\n\n", "the ".repeat(tokens));
    Prompt {
        user: format!("{evidence}{question}"),
        shared_bytes: evidence.len(),
        ..prompt()
    }
}

fn content(request: &Seen) -> &Value {
    let Some(turns) = request.body["messages"].as_array() else {
        return &request.body["contents"][0]["parts"];
    };
    &turns.iter().find(|turn| turn["role"] == "user").unwrap()["content"]
}

/// The first turn's text, and the part of it up to a mark.
fn read(request: &Seen) -> (String, Option<String>) {
    let content = content(request);
    let (mut text, mut marked) = (content.as_str().unwrap_or_default().to_owned(), None);
    for block in content.as_array().into_iter().flatten() {
        text.push_str(block["text"].as_str().unwrap_or_default());
        if MARKS.iter().any(|mark| block.get(mark).is_some()) {
            marked = Some(text.clone());
        }
    }
    (text, marked)
}

fn were_marked(fake: &Fake) -> Vec<bool> {
    fake.seen().iter().map(|r| read(r).1.is_some()).collect()
}

#[tokio::test]
async fn an_opening_is_marked_where_the_model_needs_that_and_could_cache_it() {
    // The least that is cached, and whether it takes a mark.
    let cases = [
        ("anthropic", "claude-haiku-5-5", Some(512), true),
        ("anthropic", "claude-sonnet-5", Some(1_024), true),
        ("anthropic", "claude-opus-4-7", Some(2_048), true),
        ("anthropic", "claude-haiku-4-5-20251001", Some(4_096), true),
        ("anthropic", "our-deployment", Some(4_096), true),
        ("bedrock", "eu.anthropic.claude-haiku-5-5", Some(512), true),
        (
            "bedrock",
            "us.anthropic.claude-3-7-sonnet-20250219-v1:0",
            Some(1_024),
            true,
        ),
        ("bedrock", "us.amazon.nova-2-lite-v1:0", Some(1_024), true),
        (
            "bedrock",
            "anthropic.claude-3-haiku-20240307-v1:0",
            None,
            false,
        ),
        ("bedrock", "openai.gpt-oss-120b-1:0", None, false),
        ("openai", "gpt-6-luna", Some(1_024), true),
        ("openai", "gpt-5.6-sol", Some(1_024), true),
        ("openai", "gpt-5.5", Some(1_024), false),
        ("openai", "gpt-4.1", Some(1_024), false),
        ("openai", "our-deployment", None, false),
        ("gemini", "gemini-3.8-flash", Some(4_096), false),
        ("gemini", "gemma-4-31b-it", None, false),
        ("openrouter", "anthropic/claude-sonnet-5.5", Some(512), true),
        ("openrouter", "openai/gpt-6-luna", Some(1_024), true),
        ("openrouter", "google/gemini-3.8-flash", Some(4_096), false),
        (
            "openrouter",
            "deepseek/deepseek-v4-flash",
            Some(1_024),
            false,
        ),
        ("openrouter", "some/model", None, false),
        ("qwen", "qwen3.8-flash", Some(1_024), false),
        ("groq", "openai/gpt-oss-120b", Some(1_024), false),
        ("groq", "qwen/qwen3.8-27b", None, false),
        ("cerebras", "gpt-oss-120b", None, false),
        ("local", "gpt-6-luna", None, false),
        ("local", "claude-haiku-5-5", None, false),
    ];
    for (provider, name, least, takes_mark) in cases {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        let model = named(&fake, name);
        let size = least.unwrap_or(2_000);
        let caches = [size - 1, size].map(|tokens| model.caches_prefix_of(tokens));
        assert_eq!(caches, [false, least.is_some()], "{provider}/{name}");

        let shared = sitting(size, "Rule on this.");
        let alone = Prompt {
            shared_bytes: 0,
            ..shared.clone()
        };
        let short = sitting(size / 2, &"rule".repeat(size * 2 / 3));
        for (prompt, is_marked) in [(shared, takes_mark), (alone, false), (short, false)] {
            assert_eq!(ask_with(&model, &prompt).await.value, Some(8), "{name}");
            let request = fake.seen().pop().unwrap();
            let opening = is_marked.then(|| prompt.user.split_at(prompt.shared_bytes).0.to_owned());
            assert!(
                read(&request) == (prompt.user, opening),
                "{provider}/{name}"
            );
            let is_blocks = is_marked || ["bedrock", "gemini"].contains(&provider);
            assert_eq!(content(&request).is_array(), is_blocks, "{provider}/{name}");
        }
    }
}

#[tokio::test]
async fn nova_is_not_asked_to_cache_more_than_it_can() {
    let fake = Fake::start("bedrock", [say(GOOD)]).await;
    let model = named(&fake, "us.amazon.nova-2-lite-v1:0");
    assert!(model.caches_prefix_of(20_000) && !model.caches_prefix_of(20_001));
    ask_with(&model, &sitting(21_000, "Rule.")).await;
    assert_eq!(were_marked(&fake), [false]);
}

#[tokio::test]
async fn any_count_of_shared_bytes_leaves_the_text_whole() {
    for provider in MARKING {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        let model = seat_z(&routed(&[&fake]));
        // What follows the evidence, how much of it is shared, and how much is then marked.
        for (rest, shared, marked) in [
            ("", 0, ""),
            (" \n", 0, " \n"),
            ("東京", 4, "東"),
            ("end", 99, "end"),
        ] {
            let mut prompt = sitting(1_500, rest);
            prompt.shared_bytes += shared;
            assert_eq!(ask_with(&model, &prompt).await.value, Some(8), "{provider}");
            let expected = (prompt.user, Some(sitting(1_500, marked).user));
            assert!(
                read(&fake.seen().pop().unwrap()) == expected,
                "{provider}: {rest:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_repair_reads_the_same_opening_from_the_cache() {
    for provider in MARKING {
        for faulty in ["", r#"{"score": 99}"#] {
            let fake = Fake::start(provider, [say(faulty), say(GOOD)]).await;
            let answer = ask_with(&seat_z(&routed(&[&fake])), &sitting(1_500, "Rule.")).await;
            assert_eq!(answer.value, Some(8));
            let marked: Vec<_> = fake.seen().iter().map(|r| read(r).1).collect();
            assert!(
                marked == vec![Some(sitting(1_500, "").user); 2],
                "{provider}"
            );
        }
    }
}

#[tokio::test]
async fn equal_openings_carry_one_key_and_ask_for_the_shortest_retention() {
    let cases = [
        ("openai", "gpt-6-luna", "prompt_cache_key", false),
        ("openai", "gpt-5.5", "prompt_cache_key", false),
        ("openai", "gpt-5.4-mini", "prompt_cache_key", true),
        ("mistral", "mistral-small-latest", "prompt_cache_key", false),
        ("openrouter", "openai/gpt-5.4", "session_id", false),
    ];
    for (provider, name, field, is_brief) in cases {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        let model = named(&fake, name);
        for prompt in [
            sitting(1_500, "One."),
            sitting(1_500, "Two."),
            sitting(1_501, "One."),
            prompt(),
        ] {
            ask_with(&model, &prompt).await;
        }
        let keys: Vec<_> = fake.seen().iter().map(|r| r.body[field].clone()).collect();
        assert!(
            keys[0] == keys[1] && keys[0] != keys[2] && keys[3].is_null(),
            "{name}: {keys:?}"
        );
        assert_eq!(
            held(&fake, "in_memory"),
            [is_brief, is_brief, is_brief, false],
            "{name}"
        );
        assert_eq!(
            held(&fake, "prompt_cache_options"),
            [name == "gpt-6-luna"; 4],
            "{name}"
        );
    }
}

#[tokio::test]
async fn a_refused_mark_is_left_out_from_then_on_and_other_caching_stays_declined() {
    let denied = "You invoked an unsupported model or your request did not allow prompt caching.";
    let cases = [
        (
            "anthropic",
            "cache_control",
            400,
            "system.0.cache_control: Extra inputs are not permitted",
        ),
        (
            "openai",
            "prompt_cache_breakpoint",
            400,
            "Unknown parameter: 'messages[1].content[0].prompt_cache_breakpoint'.",
        ),
        (
            "openai",
            "prompt_cache_key",
            400,
            "Unrecognized request argument supplied: prompt_cache_key",
        ),
        (
            "bedrock",
            "cachePoint",
            400,
            "extraneous key [cachePoint] is not permitted",
        ),
        ("bedrock", "cachePoint", 403, denied),
    ];
    for (provider, word, status, message) in cases {
        let fake = Fake::start(provider, [refusing(word, status, message)]).await;
        let states = Arc::new(LocalStates::default());
        for is_first in [true, false] {
            let model = seat_z(&routed(&[&fake])).sharing(states.clone()).await;
            assert_eq!(model.caches_prefix_of(1_500), is_first, "{message}");
            assert_eq!(
                ask_with(&model, &sitting(1_500, "Rule.")).await.value,
                Some(8)
            );
        }
        assert_eq!(were_marked(&fake), [true, false, false], "{message}");
        assert_eq!(
            held(&fake, "prompt_cache_options"),
            [provider == "openai"; 3]
        );
    }
}

#[tokio::test]
async fn a_rejection_that_names_nothing_costs_only_its_own_prompt_the_mark() {
    let vague = http(
        400,
        json!({"error": {"message": "Provider returned error"}}),
    );
    let prompt = sitting(1_500, "Rule.");
    let fake = Fake::start("openai", [vague.clone(), say(GOOD)]).await;
    let model = seat_z(&routed(&[&fake]));
    for _ in 0..2 {
        assert_eq!(ask_with(&model, &prompt).await.value, Some(8));
    }
    assert_eq!(were_marked(&fake), [true, false, true]);

    let stubborn = Fake::start("openai", [vague]).await;
    let answer = ask_with(&seat_z(&routed(&[&stubborn])), &prompt).await;
    assert_eq!(
        (code(&answer), answer.record.attempts),
        (FailureCode::ProviderError, 2)
    );
}

struct OutOfReach;

#[async_trait::async_trait]
impl RouteStates for OutOfReach {
    async fn update(&self, _: &str, _: Change<'_>) {}
}

#[tokio::test]
async fn refusals_add_up_even_when_the_shared_state_is_out_of_reach() {
    let fields = [
        "reasoning_effort",
        "prompt_cache_key",
        "prompt_cache_options",
    ];
    let mut script = Vec::from(fields.map(|field| refusing(field, 400, field)));
    script.push(say(GOOD));
    let fake = Fake::start("openai", script).await;
    let model = seat_z(&routed(&[&fake]))
        .sharing(Arc::new(OutOfReach))
        .await;
    let prompt = Prompt {
        is_light: true,
        ..sitting(1_500, "Rule.")
    };
    assert_eq!(ask_with(&model, &prompt).await.value, Some(8));
    let sent = fields.map(|field| held(&fake, field));
    assert_eq!(
        sent,
        [
            [true, false, false, false],
            [true, true, false, false],
            [true, true, true, false]
        ]
    );
}

#[tokio::test]
async fn each_cached_token_is_charged_once_and_as_cost_of_foretells() {
    let openai = json!({
        "prompt_tokens": 1_000,
        "completion_tokens": 200,
        "total_tokens": 1_200,
        "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300},
    });
    let anthropic = json!({
        "input_tokens": 100,
        "cache_read_input_tokens": 600,
        "cache_creation_input_tokens": 300,
        "output_tokens": 200,
    });
    let bedrock = json!({
        "inputTokens": 100,
        "cacheReadInputTokens": 600,
        "cacheWriteInputTokens": 300,
        "outputTokens": 200,
        "totalTokens": 1_200,
    });
    let gemini = json!({
        "promptTokenCount": 1_000,
        "cachedContentTokenCount": 600,
        "candidatesTokenCount": 200,
    });
    let mut router = openai.clone();
    router["cost"] = json!(0.0042);
    let cases = [
        // 100 × 0.1 + 600 × 0.01 + 300 × 0.125 + 200 × 0.5 millionths.
        ("openai", openai.clone(), Some(0.0001535)),
        ("anthropic", anthropic, Some(0.0001535)),
        ("bedrock", bedrock, Some(0.0001535)),
        // 400 × 0.3 + 600 × 0.03 + 200 × 2.5.
        ("gemini", gemini, Some(0.000638)),
        ("openrouter", router, Some(0.0042)),
        ("local", openai, None),
    ];
    for (provider, counts, cost) in cases {
        let usage = Usage {
            input: 100,
            cache_read: 600,
            cache_write: 300,
            output: 200,
            charged: counts["cost"].as_f64(),
        };
        let mut reply = fake::reply(provider, GOOD, None);
        reply[if provider == "gemini" {
            "usageMetadata"
        } else {
            "usage"
        }] = counts;
        let fake = Fake::start(provider, [http(200, reply)]).await;
        let model = seat_z(&routed(&[&fake]));
        let record = ask(&model).await.record;
        assert_eq!(
            (record.tokens, record.estimated_cost_usd),
            (1_200, cost),
            "{provider}"
        );
        assert_eq!(model.cost_of(&usage), cost, "{provider}");
    }
}
