//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{Finish, Reply, Request, count, joined};
use crate::cause::Cause;
use crate::target::Target;
use crate::usage::Usage;

pub(super) const VERSION: &str = "2026-10-21";

pub(super) fn body(target: &Target, request: &Request<'_>) -> Value {
    let turns = request.turns("assistant");
    let messages = turns.map(|(role, content)| json!({"role": role, "content": content}));
    let mut system = json!([{"type": "text", "text": request.system()}]);
    if request.options.marks_instructions {
        // Anthropic caches only up to a marked block. This mark stops short of the caller's text.
        system[0]["cache_control"] = json!({"type": "ephemeral"});
    }
    let mut body = json!({
        "model": target.model,
        "max_tokens": request.max_output,
        "system": system,
        "messages": messages.collect::<Value>(),
    });
    if let Some(schema) = request.native_schema(target) {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    if let Some(content) = request.marked_content() {
        body["messages"][0]["content"] = content;
    }
    if request.options.asks_low_effort {
        body["output_config"]["effort"] = "low".into();
    }
    body
}

pub(super) fn read(body: &Value) -> Option<Reply> {
    let finish = match body["stop_reason"].as_str()? {
        "end_turn" | "stop_sequence" | "tool_use" | "pause_turn" => Finish::Complete,
        "max_tokens" | "model_context_window_exceeded" => Finish::Failed(Cause::Truncated),
        "refusal" => Finish::Failed(Cause::Refused),
        "schema_enforcement_failed" => Finish::Failed(Cause::Invalid),
        _ => Finish::Failed(Cause::Garbled),
    };
    let usage = &body["usage"];
    Some(Reply {
        text: joined(&body["content"], |block| block["type"] == "text"),
        finish,
        usage: Usage {
            input: count(&usage["input_tokens"]),
            cache_read: count(&usage["cache_read_input_tokens"]),
            cache_write: count(&usage["cache_creation_input_tokens"]),
            output: count(&usage["output_tokens"]),
            charged: None,
        },
    })
}
