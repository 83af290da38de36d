//! Amazon Bedrock's Converse API.

use serde_json::{Value, json};

use super::{Finish, Reply, Request, count, joined};
use crate::cause::Cause;
use crate::lineage::{self, Lineage};
use crate::target::Target;
use crate::usage::Usage;

pub(super) fn body(target: &Target, request: &Request<'_>) -> Value {
    let turns = request.turns("assistant");
    let messages = turns.map(|(role, text)| json!({"role": role, "content": [{"text": text}]}));
    let mut body = json!({
        "system": [{"text": request.system()}],
        "messages": messages.collect::<Value>(),
        "inferenceConfig": {"maxTokens": request.max_output},
    });
    if let Some(schema) = request.native_schema(target) {
        // Bedrock takes the schema as a string that holds JSON.
        let schema = json!({"name": request.prompt.schema_name, "schema": schema.to_string()});
        let format = json!({"type": "json_schema", "structure": {"jsonSchema": schema}});
        body["outputConfig"] = json!({"textFormat": format});
    }
    if let Some(content) = request.marked_content() {
        body["messages"][0]["content"] = content;
    }
    if request.options.asks_low_effort {
        body["additionalModelRequestFields"] = match Lineage::of(&lineage::name(target)) {
            Lineage::Claude(_) => json!({"output_config": {"effort": "low"}}),
            _ => json!({"reasoning_effort": "low"}),
        };
    }
    body
}

pub(super) fn read(body: &Value) -> Option<Reply> {
    let finish = match body["stopReason"].as_str()? {
        "end_turn" | "stop_sequence" | "tool_use" => Finish::Complete,
        "max_tokens" | "model_context_window_exceeded" => Finish::Failed(Cause::Truncated),
        "guardrail_intervened" | "content_filtered" | "refusal" => Finish::Failed(Cause::Refused),
        "malformed_model_output" | "malformed_tool_use" => Finish::Failed(Cause::Invalid),
        _ => Finish::Failed(Cause::Garbled),
    };
    let usage = &body["usage"];
    Some(Reply {
        // Reasoning blocks keep their text a level down, under `reasoningContent`.
        text: joined(&body["output"]["message"]["content"], |_| true),
        finish,
        usage: Usage {
            input: count(&usage["inputTokens"]),
            cache_read: count(&usage["cacheReadInputTokens"]),
            cache_write: count(&usage["cacheWriteInputTokens"]),
            output: count(&usage["outputTokens"]),
            charged: None,
        },
    })
}
