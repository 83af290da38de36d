//! What each real service takes by way of cache marks and reasoning effort.

use serde_json::{Value, json};

use super::Seen;
use super::strict::{Checked, need, only, takes_cache_options};

const MOST_MARKS: usize = 4;

/// Whatever this leaves in the request is judged as any other field, and so refused.
pub fn checked_and_removed(provider: &str, request: &Seen) -> Result<Seen, String> {
    let mut plain = request.clone();
    let body = &mut plain.body;
    let model = body["model"].as_str().unwrap_or(&request.path).to_owned();
    effort(provider, &model, body)?;
    let key_field = match provider {
        "openai" | "mistral" => "prompt_cache_key",
        "openrouter" => "session_id",
        _ => "",
    };
    if let Some(key) = take(body, "", key_field) {
        let is_short = key.as_str().is_some_and(|key| key.len() <= 64);
        need(is_short, "a short cache key")?;
    }
    if let Some(retention) = take(body, "", "prompt_cache_retention") {
        let is_early = is_among(&model, "gpt-4 gpt-5.1 gpt-5.2 gpt-5.4 o3 o4");
        let is_taken = retention == "24h" || retention == "in_memory" && is_early;
        need(
            provider == "openai" && is_taken,
            "a model with this retention",
        )?;
    }
    let has_breakpoints = takes_cache_options(provider, body);
    let mark = match provider {
        "anthropic" => Some("cache_control"),
        "openrouter" if has_breakpoints || model.contains("claude") => Some("cache_control"),
        "openai" if has_breakpoints => Some("prompt_cache_breakpoint"),
        "bedrock"
            if is_among(
                &model,
                "claude-3-7 claude-haiku claude-sonnet claude-opus claude-fable nova",
            ) =>
        {
            Some("cachePoint")
        }
        _ => None,
    };
    let turns = body.get_mut("messages").and_then(Value::as_array_mut);
    for turn in turns.into_iter().flatten() {
        if let Some(blocks) = turn["content"].as_array() {
            let text = joined(provider, mark, blocks)?;
            turn["content"] = match provider {
                "bedrock" => json!([{"text": text}]),
                _ => text.into(),
            };
        }
    }
    Ok(plain)
}

fn joined(provider: &str, mark: Option<&str>, blocks: &[Value]) -> Result<String, String> {
    need(
        mark.is_some() || provider == "bedrock",
        "a string as content",
    )?;
    let (mark, mut whole, mut marks) = (mark.unwrap_or_default(), String::new(), 0);
    for block in blocks {
        if let Some(value) = block.get(mark) {
            let expected = match mark {
                "cache_control" => json!({"type": "ephemeral"}),
                "cachePoint" => json!({"type": "default"}),
                _ => json!({"mode": "explicit"}),
            };
            need(*value == expected, "a mark with the shortest lifetime")?;
            marks += 1;
            if provider == "bedrock" {
                only(block, &[mark])?;
                need(!whole.is_empty(), "text before a cache point")?;
                continue;
            }
        }
        if provider == "bedrock" {
            only(block, &["text"])?;
        } else {
            only(block, &["type", "text", mark])?;
            need(block["type"] == "text", "a block's type")?;
        }
        let text = block["text"].as_str().unwrap_or_default();
        need(!text.trim().is_empty(), "text in every block")?;
        whole.push_str(text);
    }
    need(marks <= MOST_MARKS, "fewer marks")?;
    Ok(whole)
}

fn effort(provider: &str, model: &str, body: &mut Value) -> Checked {
    let claude = "-4-6 -4-7 -4-8 haiku-5 sonnet-5 opus-5 fable-5";
    let (parent, field, low, models) = match provider {
        "anthropic" => ("/output_config", "effort", json!("low"), claude),
        "gemini" => (
            "/generationConfig",
            "thinkingConfig",
            json!({"thinkingLevel": "LOW"}),
            "gemini-3 gemini-4",
        ),
        "bedrock" if model.contains("claude") => (
            "",
            "additionalModelRequestFields",
            json!({"output_config": {"effort": "low"}}),
            claude,
        ),
        "bedrock" => (
            "",
            "additionalModelRequestFields",
            json!({"reasoning_effort": "low"}),
            "gpt-oss",
        ),
        "openrouter" => (
            "",
            "reasoning",
            json!({"effort": "low"}),
            "gpt-5 gpt-6 gpt-oss claude gemini",
        ),
        _ => (
            "",
            "reasoning_effort",
            json!("low"),
            "gpt-5 gpt-6 gpt-oss o3 o4 mistral-large-latest",
        ),
    };
    let Some(effort) = take(body, parent, field) else {
        return Ok(());
    };
    let is_fixed = model.contains("gpt") && is_among(model, "-pro -chat");
    need(
        effort == low && is_among(model, models) && !is_fixed,
        "a model with this effort",
    )
}

fn take(body: &mut Value, parent: &str, field: &str) -> Option<Value> {
    body.pointer_mut(parent)?.as_object_mut()?.remove(field)
}

fn is_among(model: &str, names: &str) -> bool {
    names.split(' ').any(|name| model.contains(name))
}
