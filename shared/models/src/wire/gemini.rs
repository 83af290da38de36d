//! Gemini's `generateContent`.

use serde_json::{Value, json};

use super::{Finish, Reply, Request, count, joined};
use crate::cause::Cause;
use crate::target::Target;
use crate::usage::Usage;

pub(super) fn body(target: &Target, request: &Request<'_>) -> Value {
    let turns = request.turns("model");
    let contents = turns.map(|(role, text)| json!({"role": role, "parts": [{"text": text}]}));
    let mut config = json!({"maxOutputTokens": request.max_output});
    if let Some(schema) = request.native_schema(target) {
        config["responseMimeType"] = "application/json".into();
        config["responseJsonSchema"] = schema;
    }
    if request.options.asks_low_effort {
        config["thinkingConfig"] = json!({"thinkingLevel": "LOW"});
    }
    json!({
        "systemInstruction": {"parts": [{"text": request.system()}]},
        "contents": contents.collect::<Value>(),
        "generationConfig": config,
    })
}

pub(super) fn read(body: &Value) -> Option<Reply> {
    let candidate = &body["candidates"][0];
    let finish = if body["promptFeedback"]["blockReason"].is_string() {
        Finish::Failed(Cause::Refused)
    } else {
        finish(candidate["finishReason"].as_str()?)
    };
    let usage = &body["usageMetadata"];
    let prompt = count(&usage["promptTokenCount"]);
    let cache_read = count(&usage["cachedContentTokenCount"]).min(prompt);
    let thoughts = count(&usage["thoughtsTokenCount"]);
    Some(Reply {
        text: joined(&candidate["content"]["parts"], |p| p["thought"] != true),
        finish,
        usage: Usage {
            input: prompt - cache_read,
            cache_read,
            output: count(&usage["candidatesTokenCount"]).saturating_add(thoughts),
            ..Usage::default()
        },
    })
}

fn finish(reason: &str) -> Finish {
    Finish::Failed(match reason {
        "STOP" => return Finish::Complete,
        "MAX_TOKENS" => Cause::Truncated,
        "SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" => Cause::Refused,
        "MALFORMED_FUNCTION_CALL" | "MALFORMED_RESPONSE" => Cause::Invalid,
        _ => Cause::Garbled,
    })
}
