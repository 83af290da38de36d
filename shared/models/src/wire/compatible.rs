//! OpenAI's chat completions, and the services that copy them.

use serde_json::{Map, Value, json};

use super::{Finish, Reply, Request, count, joined};
use crate::cause::Cause;
use crate::provider::{JsonMode, OPENROUTER};
use crate::target::Target;
use crate::usage::Usage;

pub(super) fn body(target: &Target, request: &Request<'_>) -> Value {
    let provider = target.provider;
    let system = request.system();
    let turns = [("system", system.as_str())].into_iter();
    let messages = turns
        .chain(request.turns("assistant"))
        .map(|(role, content)| json!({"role": role, "content": content}));
    let mut body = json!({"model": target.model, "messages": messages.collect::<Value>()});
    body[provider.cap_field] = request.max_output.into();
    if let Some(schema) = request.native_schema(target) {
        let name = request.prompt.schema_name;
        body["response_format"] = json!({
            "type": "json_schema",
            "json_schema": {"name": name, "strict": true, "schema": schema},
        });
    } else if request.json == JsonMode::Object {
        body["response_format"] = json!({"type": "json_object"});
    }
    let options = request.options;
    if options.declines_caching {
        // In this mode only what is marked is cached.
        body["prompt_cache_options"] = json!({"mode": "explicit"});
    }
    if let Some(content) = request.marked_content() {
        body["messages"][1]["content"] = content;
    }
    if let Some(sharing) = &options.sharing {
        if let Some((field, key)) = &sharing.key {
            body[field] = key.as_str().into();
        }
        if sharing.asks_brief_retention {
            body["prompt_cache_retention"] = "in_memory".into();
        }
    }
    if options.asks_low_effort && *provider == OPENROUTER {
        body["reasoning"] = json!({"effort": "low"});
    } else if options.asks_low_effort {
        body["reasoning_effort"] = "low".into();
    }
    let extra: Map<_, _> = serde_json::from_str(provider.extra_fields).unwrap_or_default();
    for (name, value) in extra {
        body[name] = value;
    }
    body
}

pub(super) fn read(body: &Value) -> Option<Reply> {
    let choice = body["choices"].get(0)?;
    let message = &choice["message"];
    let text = match &message["content"] {
        Value::String(text) => text.clone(),
        // Mistral's reasoning models send chunks, with their thinking among them.
        chunks => joined(chunks, |chunk| chunk["type"] == "text"),
    };
    let refused = message["refusal"].as_str().is_some_and(|r| !r.is_empty());
    let finish = match choice["finish_reason"].as_str() {
        _ if refused => Finish::Failed(Cause::Refused),
        // Some local servers give no reason, or name the token that ended the reply.
        None | Some("stop" | "tool_calls" | "eos" | "eos_token") => Finish::Complete,
        Some("length" | "model_length") => Finish::Failed(Cause::Truncated),
        Some("content_filter" | "refusal") => Finish::Failed(Cause::Refused),
        Some("error") => Finish::Failed(Cause::Overloaded),
        Some(_) => Finish::Failed(Cause::Garbled),
    };
    Some(Reply {
        text,
        finish,
        usage: usage(&body["usage"]),
    })
}

fn usage(usage: &Value) -> Usage {
    let prompt = count(&usage["prompt_tokens"]);
    let cache_read = count(&usage["prompt_tokens_details"]["cached_tokens"]).min(prompt);
    let written = count(&usage["prompt_tokens_details"]["cache_write_tokens"]);
    let cache_write = written.min(prompt - cache_read);
    // Some services count reasoning only in the total.
    let beyond_prompt = count(&usage["total_tokens"]).saturating_sub(prompt);
    Usage {
        input: prompt - cache_read - cache_write,
        cache_read,
        cache_write,
        output: count(&usage["completion_tokens"]).max(beyond_prompt),
        charged: usage["cost"].as_f64().filter(|c| (0.0..1e6).contains(c)),
    }
}
