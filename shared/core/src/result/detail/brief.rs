//! Takes from a summary the fields that are empty, that say a thing twice, or that only a record needs.

use serde_json::{Value, json};

const OF_A_RECORD: [&str; 6] = [
    "sha256",
    "created_at",
    "had_documents",
    "question_sha256",
    "document_name",
    "set_aside",
];
const WHEN_EMPTY: [&str; 4] = [
    "claims_not_checked",
    "unchecked_claims",
    "unread_parts",
    "references",
];
const OF_A_CLAIM: [&str; 4] = ["model", "provider", "confidence", "passage"];

pub(super) fn of(mut result: Value) -> Value {
    let is_draft = result["kind"] == "document";
    drop_fields(&mut result, |name, value| {
        OF_A_RECORD.contains(&name) || is_draft && WHEN_EMPTY.contains(&name) && is_empty(value)
    });
    entries(&mut result, "claims").for_each(claim);
    if let Some(facts) = result.get_mut("facts") {
        entries(facts, "claims").for_each(claim);
    }
    for source in entries(&mut result, "sources") {
        drop_fields(source, |name, value| name == "sha256" || is_empty(value));
    }
    // Each is kept if `warnings` was cut, and has lost its words.
    let warnings = result["warnings"].clone();
    let is_warned = |words: &Value| {
        let mut lines = (warnings.as_array().into_iter().flatten()).filter_map(Value::as_str);
        (words.as_str()).is_some_and(|words| lines.any(|line| line.contains(words)))
    };
    for caveat in entries(&mut result, "caveats") {
        drop_fields(caveat, |name, value| name == "message" && is_warned(value));
    }
    if let Some(review) = result.get_mut("human_review") {
        let are_warned = |all: &Value| all.as_array().into_iter().flatten().all(is_warned);
        drop_fields(review, |name, value| name == "reasons" && are_warned(value));
    }
    result
}

fn claim(claim: &mut Value) {
    let problems = claim["problems"].as_array().cloned().unwrap_or_default();
    let is_corrected = |own: &Value| own.get("correction").is_some();
    let are_all_corrected = !problems.is_empty() && problems.iter().all(is_corrected);
    let quoted = (problems.iter()).flat_map(|own| own["evidence"].as_array().into_iter().flatten());
    let quoted = Vec::from_iter(quoted.map(|own| &own["quote"]));
    if let Some(Value::Array(evidence)) = claim.get_mut("evidence") {
        evidence.retain(|own| !quoted.contains(&&own["quote"]));
    }
    drop_fields(claim, |name, value| match name {
        // A null verdict is one that was withheld.
        "verdict" | "problems" | "position" | "start" => false,
        "summary" => are_all_corrected,
        // One that does not hold is among the problems.
        "figures" => true,
        "locator" => problems.iter().any(|own| own.get("start").is_some()),
        _ => OF_A_CLAIM.contains(&name) || is_empty(value),
    });
}

fn entries<'a>(result: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> {
    let list = result.get_mut(list).and_then(Value::as_array_mut);
    list.into_iter().flatten()
}

fn drop_fields(object: &mut Value, goes: impl Fn(&str, &Value) -> bool) {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|name, value| !goes(name, value));
    }
}

fn is_empty(value: &Value) -> bool {
    [json!(null), json!([]), json!(0), json!(false)].contains(value)
}
