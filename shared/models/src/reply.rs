//! Finds the JSON in a model's reply, among code fences, prose and reasoning.

use serde_json::{Deserializer, Value, json};
use tribunal_core::review::SALVAGED;

/// What the model is told when [`objects`] finds nothing.
pub const NO_OBJECT: &str = "it holds no complete JSON object";

const REASONING_TAGS: [(&str, &str); 4] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("[think]", "[/think]"),
];

const DECLINING: [&str; 8] = [
    "i can't",
    "i cannot",
    "i won't",
    "i will not",
    "i must decline",
    "i'm unable",
    "i am unable",
    "i'm not able",
];

/// The outermost JSON objects in the text, in order, without any that is a draft.
///
/// A draft is an object inside reasoning tags, ahead of a closing tag whose opener the chat
/// template swallowed, or ahead of a broken object. A tag inside a JSON string is only text.
pub fn objects(text: &str) -> Vec<Value> {
    let mut found = Vec::new();
    let mut reasoning = false;
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        let mut step = 1;
        if let Some(length) = closer(rest) {
            if !reasoning {
                found.clear();
            }
            (reasoning, step) = (false, length);
        } else if let Some(length) = opener(rest) {
            (reasoning, step) = (true, length);
        } else if begins_object(rest) {
            let mut stream = Deserializer::from_slice(rest).into_iter();
            let object = stream.next().and_then(Result::ok);
            step = match object {
                Some(_) => stream.byte_offset(),
                None => broken_length(rest),
            };
            match object {
                _ if reasoning => {}
                Some(object) => found.push(object),
                None => found.clear(),
            }
        }
        rest = rest.get(step..).unwrap_or_default();
    }
    found
}

/// The flags that a reply raises and the numbers that it gives, outside its reasoning, however
/// broken its JSON is and however it quotes. Of two numbers under one name, the last counts.
///
/// They stand under [`SALVAGED`], so that only a stage that asks for them takes them for a reply.
pub fn salvage(text: &str) -> Value {
    let bytes = text.as_bytes();
    let after_closer = |at| Some(at + closer(&bytes[at..])?);
    let start = (0..bytes.len()).rev().find_map(after_closer).unwrap_or(0);
    let end = (start..bytes.len()).find(|&at| opener(&bytes[at..]).is_some());
    let answer = &text[start..end.unwrap_or(text.len())];
    let marks = |c: char| c.is_whitespace() || "\"'`*“”‘’".contains(c);
    let field = |(at, _): (usize, &str)| {
        let is_other = |c: char| !c.is_ascii_alphabetic() && c != '_';
        let name = answer[..at]
            .trim_end_matches(marks)
            .rsplit(is_other)
            .next()?;
        let after = answer[at + 1..].trim_start_matches(marks);
        let end = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '.');
        let word = after[..end.unwrap_or(after.len())]
            .trim_end_matches('.')
            .to_ascii_lowercase();
        let value = match &*word {
            "true" | "yes" => Value::Bool(true),
            // A number at the very end may be the start of a longer one.
            _ => end.and(word.parse().ok()).map(Value::Number)?,
        };
        Some((name.to_ascii_lowercase(), value))
    };
    let fields: Value = answer.match_indices([':', '=']).filter_map(field).collect();
    json!({SALVAGED: fields})
}

/// Whether the reply is a refusal in prose, from a provider that did not mark it as one.
pub fn declines(text: &str) -> bool {
    let opening: String = text.trim_start().chars().take(200).collect();
    let opening = opening.to_lowercase().replace('’', "'");
    let prose = opening.split('{').next().unwrap_or_default();
    DECLINING.iter().any(|phrase| prose.contains(phrase))
}

fn opener(text: &[u8]) -> Option<usize> {
    REASONING_TAGS.iter().find_map(|(open, _)| tag(text, open))
}

fn closer(text: &[u8]) -> Option<usize> {
    REASONING_TAGS
        .iter()
        .find_map(|(_, close)| tag(text, close))
}

fn tag(text: &[u8], tag: &str) -> Option<usize> {
    let start = text.get(..tag.len())?;
    start
        .eq_ignore_ascii_case(tag.as_bytes())
        .then_some(tag.len())
}

/// Tells an object from a brace in prose, as in `{name}`.
fn begins_object(text: &[u8]) -> bool {
    let inside = text.strip_prefix(b"{").map(<[u8]>::trim_ascii_start);
    matches!(inside, Some([b'"' | b'}', ..]))
}

/// How far a broken object reaches, so that the objects inside it are not taken for the answer.
/// Its quotes cannot be trusted, so a closing tag ends it even within one.
fn broken_length(text: &[u8]) -> usize {
    let (mut depth, mut quoted, mut escaped) = (0_usize, false, false);
    for (at, byte) in text.iter().enumerate() {
        if closer(&text[at..]).is_some() {
            return at;
        }
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            b'{' if !quoted => depth += 1,
            b'}' if !quoted && depth == 1 => return at + 1,
            b'}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    text.len()
}
