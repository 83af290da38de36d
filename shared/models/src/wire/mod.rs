//! The four wire formats, behind one request and one reply.

mod anthropic;
mod bedrock;
mod compatible;
mod gemini;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use url::Url;

use crate::cause::Cause;
use crate::extras::{Mark, Options};
use crate::prompt::Prompt;
use crate::provider::{JsonMode, Wire};
use crate::target::Target;
use crate::usage::Usage;

/// Everything but the unreserved characters, so that a model id stays one path segment.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(crate) struct Request<'a> {
    pub prompt: &'a Prompt,
    pub turns: &'a [(Role, String)],
    pub json: JsonMode,
    pub max_output: usize,
    pub options: &'a Options,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Role {
    User,
    Model,
}

pub(crate) struct Reply {
    /// The answer, without any reasoning that the provider set apart.
    pub text: String,
    pub finish: Finish,
    pub usage: Usage,
}

/// An unfamiliar stop reason is never `Complete`, since it may be a new way of stopping early.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Finish {
    Complete,
    Failed(Cause),
}

/// The address to post to. A base that already ends in the wire's path is taken as it is.
pub(crate) fn endpoint(mut base: Url, target: &Target) -> Url {
    let model = utf8_percent_encode(&target.model, RESERVED);
    let suffix = match target.provider.wire {
        Wire::Compatible => "/chat/completions".to_owned(),
        Wire::Anthropic => "/messages".to_owned(),
        Wire::Gemini => format!("/models/{model}:generateContent"),
        Wire::Bedrock => format!("/model/{model}/converse"),
    };
    let root = base.path().trim_end_matches('/');
    let path = format!("{}{suffix}", root.strip_suffix(&suffix).unwrap_or(root));
    base.set_path(&path);
    base
}

pub(crate) fn key_headers(wire: Wire, key: &str) -> Vec<(String, String)> {
    let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    match wire {
        Wire::Compatible | Wire::Bedrock => vec![pair("authorization", &format!("Bearer {key}"))],
        Wire::Gemini => vec![pair("x-goog-api-key", key)],
        Wire::Anthropic => vec![
            pair("x-api-key", key),
            pair("anthropic-version", anthropic::VERSION),
        ],
    }
}

/// Hosted models get no sampling parameter, because reasoning models reject them.
pub(crate) fn body(target: &Target, request: &Request<'_>) -> Value {
    match target.provider.wire {
        Wire::Compatible => compatible::body(target, request),
        Wire::Anthropic => anthropic::body(target, request),
        Wire::Gemini => gemini::body(target, request),
        Wire::Bedrock => bedrock::body(target, request),
    }
}

/// `None` when the body is not a reply in this format.
pub(crate) fn read(wire: Wire, body: &Value) -> Option<Reply> {
    match wire {
        Wire::Compatible => compatible::read(body),
        Wire::Anthropic => anthropic::read(body),
        Wire::Gemini => gemini::read(body),
        Wire::Bedrock => bedrock::read(body),
    }
}

impl Request<'_> {
    fn system(&self) -> String {
        let system = &self.prompt.system;
        match self.json {
            JsonMode::Schema => system.clone(),
            JsonMode::Object | JsonMode::Prompt => {
                format!("{system}\n\n{}", self.prompt.schema_in_words())
            }
        }
    }

    /// The schema for the provider to enforce, if it takes one.
    fn native_schema(&self, target: &Target) -> Option<Value> {
        let dialect = target.provider.dialect;
        (self.json == JsonMode::Schema).then(|| dialect.reduce(&self.prompt.schema))
    }

    /// The first turn's content as blocks, with a mark after its shared opening.
    fn marked_content(&self) -> Option<Value> {
        let sharing = self.options.sharing.as_ref()?;
        let (mark, (_, text)) = (sharing.mark?, self.turns.first()?);
        let (opening, rest) = match text.split_at_checked(sharing.bytes)? {
            // A blank block is refused.
            (_, rest) if rest.trim().is_empty() => (text.as_str(), None),
            (opening, rest) => (opening, Some(rest)),
        };
        let block = |text: &str| match mark {
            Mark::CachePoint => json!({"text": text}),
            Mark::CacheControl | Mark::Breakpoint => json!({"type": "text", "text": text}),
        };
        let mut blocks = vec![block(opening)];
        match mark {
            Mark::CacheControl => blocks[0]["cache_control"] = json!({"type": "ephemeral"}),
            Mark::Breakpoint => blocks[0]["prompt_cache_breakpoint"] = json!({"mode": "explicit"}),
            Mark::CachePoint => blocks.push(json!({"cachePoint": {"type": "default"}})),
        }
        Some(blocks.into_iter().chain(rest.map(block)).collect())
    }

    /// The turns, with the model's own under the name that the wire gives it.
    fn turns(&self, model: &'static str) -> impl Iterator<Item = (&'static str, &str)> {
        self.turns.iter().map(move |(role, text)| match role {
            Role::User => ("user", text.as_str()),
            Role::Model => (model, text.as_str()),
        })
    }
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

/// Joins the `text` of the blocks that are part of the answer.
fn joined(blocks: &Value, is_answer: fn(&Value) -> bool) -> String {
    let blocks = blocks.as_array().into_iter().flatten();
    let answers = blocks.filter(|block| is_answer(block));
    answers.filter_map(|block| block["text"].as_str()).collect()
}
