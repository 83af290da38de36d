//! Asking for little reasoning on a light task.

use tribunal_models::Prompt;

use crate::fake::{Fake, say};
use crate::support::*;

fn light() -> Prompt {
    Prompt {
        is_light: true,
        ..prompt()
    }
}

fn asked_low(fake: &Fake) -> Vec<bool> {
    let bodies = fake.seen().into_iter().map(|seen| seen.body.to_string());
    bodies
        .map(|body| body.to_lowercase().contains(r#""low""#))
        .collect()
}

#[tokio::test]
async fn a_light_task_asks_for_low_effort_where_that_is_taken_and_below_the_default() {
    let cases = [
        ("openai", "gpt-6-luna", true),
        ("openai", "gpt-5.5", true),
        ("openai", "o4-mini", true),
        ("openai", "gpt-5.5-pro", false),
        ("openai", "gpt-5.4-mini", false),
        ("openai", "gpt-4.1", false),
        ("openai", "our-deployment", false),
        ("anthropic", "claude-haiku-5-5", true),
        ("anthropic", "claude-sonnet-4-6", true),
        ("anthropic", "claude-haiku-4-5-20251001", false),
        ("bedrock", "global.anthropic.claude-fable-5", true),
        ("bedrock", "openai.gpt-oss-120b-1:0", true),
        (
            "bedrock",
            "us.anthropic.claude-sonnet-4-20250514-v1:0",
            false,
        ),
        ("bedrock", "us.amazon.nova-2-lite-v1:0", false),
        ("gemini", "gemini-3.8-flash", true),
        ("gemini", "gemini-4-neon", true),
        ("gemini", "gemini-3.5-flash-lite", false),
        ("gemini", "gemma-4-31b-it", false),
        ("groq", "openai/gpt-oss-120b", true),
        ("cerebras", "gpt-oss-120b", true),
        ("mistral", "mistral-large-latest", true),
        ("mistral", "mistral-small-latest", false),
        ("qwen", "qwen3.8-flash", false),
        ("openrouter", "anthropic/claude-sonnet-5.5", true),
        ("openrouter", "google/gemini-3.8-flash", true),
        ("openrouter", "anthropic/claude-sonnet-4.6", false),
        ("local", "gpt-oss:20b", true),
        ("local", "qwen2.5:7b", false),
    ];
    for (provider, name, is_asked) in cases {
        let fake = Fake::start(provider, [say(GOOD)]).await;
        let model = named(&fake, name);
        assert_eq!(ask_with(&model, &light()).await.value, Some(8), "{name}");
        ask(&model).await;
        assert_eq!(asked_low(&fake), [is_asked, false], "{provider}/{name}");
    }
}

#[tokio::test]
async fn a_refused_effort_is_left_out_from_then_on_and_the_schema_is_kept() {
    let cases = [
        (
            "openai",
            "gpt-6-luna",
            400,
            "Unsupported parameter: 'reasoning_effort'",
        ),
        (
            "anthropic",
            "claude-haiku-5-5",
            400,
            "output_config.effort: Extra inputs are not permitted",
        ),
        (
            "anthropic",
            "claude-haiku-5-5",
            400,
            "This model does not support the effort parameter.",
        ),
        (
            "bedrock",
            "us.anthropic.claude-haiku-5-5",
            400,
            "extraneous key [output_config] is not permitted",
        ),
        (
            "gemini",
            "gemini-4-neon",
            400,
            "Thinking level LOW is not supported for this model.",
        ),
        (
            "openrouter",
            "openai/gpt-6-luna",
            404,
            "No endpoints found that can handle the requested parameters.",
        ),
    ];
    for (provider, name, status, message) in cases {
        let word = if provider == "gemini" {
            "LOW"
        } else {
            "effort"
        };
        let fake = Fake::start(provider, [refusing(word, status, message)]).await;
        let model = named(&fake, name);
        for _ in 0..2 {
            let answer = ask_with(&model, &light()).await;
            assert_eq!((answer.value, answer.is_schema_refused), (Some(8), false));
        }
        assert_eq!(asked_low(&fake), [true, false, false], "{message}");
        assert_eq!(
            held(&fake, "prompt_cache_options"),
            [name.contains("gpt"); 3]
        );
    }
}
