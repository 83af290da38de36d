//! What each real service rejects, written down apart from the product's own tables.
//! A field that a service silently ignores is rejected too, since it would not have had its effect.

use serde_json::{Value, json};

use super::{Seen, options};

pub type Checked = Result<(), String>;

pub fn root(provider: &str) -> &'static str {
    match provider {
        "gemini" => "/v1beta",
        "bedrock" => "",
        "groq" => "/openai/v1",
        "qwen" => "/compatible-mode/v1",
        "openrouter" => "/api/v1",
        _ => "/v1",
    }
}

pub fn output_cap(provider: &str, body: &Value) -> Option<u64> {
    let pointer = match provider {
        "openai" | "groq" | "cerebras" => "/max_completion_tokens",
        "gemini" => "/generationConfig/maxOutputTokens",
        "bedrock" => "/inferenceConfig/maxTokens",
        _ => "/max_tokens",
    };
    body.pointer(pointer)?.as_u64()
}

/// Whether the service writes this request's whole prompt to its cache, at a price.
pub fn is_cached(provider: &str, body: &Value) -> bool {
    takes_cache_options(provider, body) && body["prompt_cache_options"]["mode"] != "explicit"
}

/// OpenAI's models from GPT-5.6 on, and those that it has yet to name. A local server can be a
/// gateway to them.
pub fn takes_cache_options(provider: &str, body: &Value) -> bool {
    let model = body["model"].as_str().unwrap_or_default();
    let is_among = |names: &str| names.split(' ').any(|name| model.contains(name));
    match provider {
        "openai" => !is_among("gpt-3 gpt-4 gpt-5.1 gpt-5.2 gpt-5.4 gpt-5.5 gpt-oss o1 o3 o4"),
        "openrouter" | "local" => is_among("gpt-5.6 gpt-6"),
        _ => false,
    }
}

pub fn check(provider: &str, request: &Seen) -> Checked {
    let path = request
        .path
        .strip_prefix(root(provider))
        .ok_or("wrong root")?;
    need(request.header("content-type") == "application/json", "JSON")?;
    need(
        output_cap(provider, &request.body) > Some(0),
        "an output cap",
    )?;
    let request = &options::checked_and_removed(provider, request)?;
    match provider {
        "anthropic" => anthropic(path, request),
        "gemini" => gemini(path, request),
        "bedrock" => bedrock(path, request),
        _ => compatible(provider, path, request),
    }
}

fn compatible(provider: &str, path: &str, request: &Seen) -> Checked {
    let body = &request.body;
    need(path == "/chat/completions", "the completions path")?;
    let bearer = request.header("authorization").starts_with("Bearer ");
    need(bearer || provider == "local", "a bearer key")?;
    let own: &[&str] = match provider {
        "openai" => &["max_completion_tokens", "store"],
        "groq" | "cerebras" => &["max_completion_tokens"],
        "qwen" => &["max_tokens", "enable_thinking"],
        "openrouter" => &["max_tokens", "provider"],
        "local" => &["max_tokens", "temperature"],
        _ => &["max_tokens"],
    };
    let usual = [
        "model",
        "messages",
        "response_format",
        "prompt_cache_options",
    ];
    only(body, &[&usual, own].concat())?;
    if let Some(options) = body.get("prompt_cache_options") {
        let is_taken = takes_cache_options(provider, body);
        need(is_taken, "a model with cache options")?;
        only(options, &["mode", "ttl"])?;
        let modes = [json!("implicit"), json!("explicit")];
        need(modes.contains(&options["mode"]), "a cache mode")?;
    }
    match provider {
        "openai" => need(body["store"] == false, "store off")?,
        "qwen" => need(body["enable_thinking"] == false, "thinking off")?,
        "openrouter" => need(body["provider"]["require_parameters"] == true, "parameters")?,
        _ => {}
    }
    let messages = body["messages"].as_array().ok_or("no messages")?;
    need(messages[0]["role"] == "system", "the system prompt first")?;
    alternating(&messages[1..], "assistant", "/content")?;
    let format = &body["response_format"];
    match format["type"].as_str() {
        None => Ok(()),
        Some("json_object") => {
            let says_json = body["messages"].to_string().to_lowercase().contains("json");
            need(says_json, "the word JSON in the prompt")
        }
        Some("json_schema") => {
            let model = body["model"].as_str().ok_or("no model")?;
            let strict_model = model.contains("gpt-oss") || model.contains("qwen3.8");
            need(
                provider != "groq" || strict_model,
                "a model with strict mode",
            )?;
            need(format["json_schema"]["name"].is_string(), "a schema name")?;
            need(format["json_schema"]["strict"] == true, "strict mode")?;
            schema(provider, &format["json_schema"]["schema"])
        }
        Some(other) => Err(format!("unknown format {other}")),
    }
}

fn anthropic(path: &str, request: &Seen) -> Checked {
    let body = &request.body;
    need(path == "/messages", "the messages path")?;
    need(!request.header("x-api-key").is_empty(), "a key")?;
    need(
        request.header("anthropic-version") == "2026-10-21",
        "a version",
    )?;
    only(
        body,
        &["model", "max_tokens", "system", "messages", "output_config"],
    )?;
    let messages = body["messages"].as_array().ok_or("no messages")?;
    alternating(messages, "assistant", "/content")?;
    let Some(format) = body.pointer("/output_config/format") else {
        return Ok(());
    };
    only(format, &["type", "schema"])?;
    need(format["type"] == "json_schema", "the format's type")?;
    schema("anthropic", &format["schema"])
}

fn gemini(path: &str, request: &Seen) -> Checked {
    let body = &request.body;
    model_segment(path, "/models/", ":generateContent")?;
    need(!request.header("x-goog-api-key").is_empty(), "a key")?;
    need(request.header("authorization").is_empty(), "no bearer")?;
    only(body, &["systemInstruction", "contents", "generationConfig"])?;
    let contents = body["contents"].as_array().ok_or("no contents")?;
    alternating(contents, "model", "/parts/0/text")?;
    let config = &body["generationConfig"];
    only(
        config,
        &["maxOutputTokens", "responseMimeType", "responseJsonSchema"],
    )?;
    let Some(reply_schema) = config.get("responseJsonSchema") else {
        return Ok(());
    };
    need(
        config["responseMimeType"] == "application/json",
        "a media type",
    )?;
    schema("gemini", reply_schema)
}

fn bedrock(path: &str, request: &Seen) -> Checked {
    let body = &request.body;
    let model = model_segment(path, "/model/", "/converse")?;
    let authorization = request.header("authorization");
    let (host, length) = (request.header("host"), request.header("content-length"));
    let signed = authorization == format!("AWS4-HMAC-SHA256 http://{host}{path} {length}");
    need(
        signed || authorization.starts_with("Bearer "),
        "a credential",
    )?;
    only(
        body,
        &["system", "messages", "inferenceConfig", "outputConfig"],
    )?;
    only(&body["inferenceConfig"], &["maxTokens"])?;
    let messages = body["messages"].as_array().ok_or("no messages")?;
    alternating(messages, "assistant", "/content/0/text")?;
    let Some(format) = body.pointer("/outputConfig/textFormat") else {
        return Ok(());
    };
    need(!model.contains("fable-5"), "a model with structured output")?;
    need(format["type"] == "json_schema", "the format's type")?;
    let text = format["structure"]["jsonSchema"]["schema"].as_str();
    let parsed = serde_json::from_str(text.ok_or("the schema must be a string")?);
    schema("bedrock", &parsed.map_err(|_| "the schema must hold JSON")?)
}

fn schema(provider: &str, node: &Value) -> Checked {
    let rejected = match provider {
        "openai" => "minLength maxLength uniqueItems patternProperties format",
        "gemini" => "const pattern minLength maxLength uniqueItems",
        "local" => "",
        // The rest reject bounds, or pass the schema to an upstream that does, or are unconfirmed.
        _ => "minimum maximum minItems maxItems minLength maxLength uniqueItems $ref",
    };
    if let Some(keyword) = rejected.split(' ').find(|k| node.get(k).is_some()) {
        return Err(format!("bad keyword {keyword}"));
    }
    need(node["type"].is_string(), "a type")?;
    if let Some(properties) = node["properties"].as_object() {
        need(node["additionalProperties"] == false, "a closed object")?;
        let required = node["required"].as_array().ok_or("no required list")?;
        for (name, property) in properties {
            need(
                required.iter().any(|r| r == name),
                "every property required",
            )?;
            schema(provider, property)?;
        }
    }
    node.get("items").map_or(Ok(()), |i| schema(provider, i))
}

/// No empty turn, and no prefill: the user speaks first and last.
fn alternating(turns: &[Value], model: &str, text: &str) -> Checked {
    need(turns.len() % 2 == 1, "the user's turn last")?;
    for (turn, role) in turns.iter().zip(["user", model].into_iter().cycle()) {
        let text = turn
            .pointer(text)
            .and_then(Value::as_str)
            .unwrap_or_default();
        need(turn["role"] == role, "alternating roles")?;
        need(!text.trim().is_empty(), "text in every turn")?;
    }
    Ok(())
}

fn model_segment<'a>(path: &'a str, before: &str, after: &str) -> Result<&'a str, String> {
    let model = path
        .strip_prefix(before)
        .and_then(|p| p.strip_suffix(after));
    let model = model.filter(|model| !model.contains(['/', '?']));
    model.ok_or_else(|| format!("no such path {path}"))
}

pub fn only(object: &Value, fields: &[&str]) -> Checked {
    let mut names = object.as_object().ok_or("not an object")?.keys();
    let unknown = names.find(|name| !fields.contains(&name.as_str()));
    unknown.map_or(Ok(()), |name| Err(format!("bad field {name}")))
}

pub fn need(holds: bool, what: &str) -> Checked {
    holds.then_some(()).ok_or_else(|| format!("needs {what}"))
}
