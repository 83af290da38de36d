//! Reads arguments against the published schema: lenient about form, strict about meaning.
//!
//! A refusal names the field but never repeats its value, which could be a misplaced key.

use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::{Number, Value};
use tribunal_core::refusal::Refusal;

use crate::call::echo;
use crate::json_size;

/// Earlier servers took these. They never identify an owner.
const IGNORED: [&str; 2] = ["user_uuid", "pioneer_key"];

/// The arguments with every value in the type that `schema` gives it, and blank options left out.
pub(super) fn conform(mut given: JsonObject, schema: &JsonObject) -> Result<JsonObject, Refusal> {
    given.retain(|name, _| !IGNORED.contains(&name.as_str()));
    fields(given, schema, "")
}

pub(super) fn typed<T: DeserializeOwned>(conforming: JsonObject) -> Result<T, Refusal> {
    serde_json::from_value(conforming.into()).map_err(|_| {
        Refusal::invalid("The arguments do not fit the tool's input schema. Check each against it.")
    })
}

fn fields(mut given: JsonObject, schema: &JsonObject, path: &str) -> Result<JsonObject, Refusal> {
    let none = JsonObject::new();
    let known = schema.get("properties").and_then(Value::as_object);
    let known = known.unwrap_or(&none);
    if let Some(unknown) = given.keys().find(|name| !known.contains_key(*name)) {
        let listed = known.iter().filter(|own| super::schema::is_listed(own.1));
        let names: Vec<_> = listed.map(|own| own.0.as_str()).collect();
        let remedy = match names.as_slice() {
            [] => "This tool takes none.".to_owned(),
            _ => format!("The valid names are: {}.", names.join(", ")),
        };
        let unknown = echo(unknown);
        return Err(Refusal::invalid(format!(
            "{path}{unknown} is not an argument. {remedy}"
        )));
    }
    let required = schema.get("required").and_then(Value::as_array);
    let mut conforming = JsonObject::new();
    for (name, field) in known {
        let is_required = required.is_some_and(|names| names.iter().any(|item| item == name));
        match given.remove(name) {
            Some(value) if !is_blank(&value) => {
                let value = value_of(value, field, &format!("{path}{name}"))?;
                conforming.insert(name.clone(), value);
            }
            absent if is_required => {
                let state = absent.map_or("missing", |_| "blank");
                return Err(Refusal::invalid(format!(
                    "{path}{name} is {state}. It is required: give {}.",
                    expected(field)
                )));
            }
            _ => {}
        }
    }
    Ok(conforming)
}

fn value_of(value: Value, schema: &Value, path: &str) -> Result<Value, Refusal> {
    let wrong = || Refusal::invalid(format!("{path} must be {}.", expected(schema)));
    match (schema["type"].as_str(), schema.as_object()) {
        (Some("integer"), _) => integer(&value, schema, path),
        (Some("number"), _) => number(&value)
            .and_then(Number::from_f64)
            .map(Value::Number)
            .ok_or_else(wrong),
        (Some("boolean"), _) => boolean(&value).ok_or_else(wrong),
        (Some("array"), _) => {
            let items = items(value, &schema["items"])?.ok_or_else(wrong)?;
            let given = items.into_iter().enumerate();
            let each = given.filter(|(_, item)| !is_blank(item));
            each.map(|(index, item)| value_of(item, &schema["items"], &format!("{path}[{index}]")))
                .collect()
        }
        (Some("object"), Some(schema)) => match value {
            Value::Object(given) => fields(given, schema, &format!("{path}.")).map(Value::Object),
            _ => Err(wrong()),
        },
        // These take JSON, which a client may well send as it got it.
        _ if path == "since" && value.is_object() || path == "decisions" && value.is_array() => {
            Ok(value.to_string().into())
        }
        _ => text(value, schema).ok_or_else(wrong),
    }
}

fn text(value: Value, schema: &Value) -> Option<Value> {
    let text = match value {
        Value::String(text) => text,
        // Some clients turn what a person typed, such as 42, into JSON.
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return None,
    };
    let Some(choices) = schema["enum"].as_array() else {
        return Some(text.into());
    };
    let mut choices = choices.iter().filter_map(Value::as_str);
    let chosen = choices.find(|choice| choice.eq_ignore_ascii_case(text.trim()));
    chosen.map(Value::from)
}

fn boolean(value: &Value) -> Option<Value> {
    let written = || value.as_str()?.trim().to_ascii_lowercase().parse().ok();
    value.as_bool().or_else(written).map(Value::Bool)
}

fn number(value: &Value) -> Option<f64> {
    let written = || value.as_str()?.trim().parse().ok();
    value.as_f64().or_else(written)
}

fn integer(value: &Value, schema: &Value, path: &str) -> Result<Value, Refusal> {
    let message = format!("{path} must be {}.", expected(schema));
    let least = schema["minimum"].as_f64().unwrap_or(0.0);
    let most = schema["maximum"].as_f64().unwrap_or(u32::MAX.into());
    match number(value) {
        Some(number) if number > most => Err(Refusal::too_large(message)),
        Some(number) if number >= least && number.fract() == 0.0 => Ok((number as u64).into()),
        _ => Err(Refusal::invalid(message)),
    }
}

/// A list, a list written as JSON, or its only item.
fn items(value: Value, item: &Value) -> Result<Option<Vec<Value>>, Refusal> {
    let decoded = match value {
        Value::String(text) if item["type"] == "object" || is_list_of_text(&text) => {
            json_size::check(text.as_bytes())?;
            serde_json::from_str(&text).ok()
        }
        other => Some(other),
    };
    Ok(decoded.map(|value| match value {
        Value::Array(items) => items,
        only => vec![only],
    }))
}

/// `[x] shipped` is an item, while `["a", "b"` is a broken list.
fn is_list_of_text(text: &str) -> bool {
    let rest = text.trim_start().strip_prefix('[').map(str::trim);
    rest.is_some_and(|rest| rest == "]" || rest.starts_with(['"', '\'']))
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

fn expected(schema: &Value) -> String {
    let joined = |names: Vec<&str>| names.join(", ");
    if let Some(choices) = schema["enum"].as_array() {
        let choices = choices.iter().filter_map(Value::as_str).collect();
        return format!("one of: {}", joined(choices));
    }
    match schema["type"].as_str() {
        Some("integer") => format!(
            "a whole number from {} to {}",
            schema["minimum"], schema["maximum"]
        ),
        Some("number") => "a number".to_owned(),
        Some("boolean") => "true or false".to_owned(),
        Some("array") => format!("a JSON list, each item {}", expected(&schema["items"])),
        Some("object") => {
            let fields = schema["properties"].as_object().into_iter().flatten();
            let names = fields.map(|(name, _)| name.as_str()).collect();
            format!("an object with the fields {}", joined(names))
        }
        _ => "some text".to_owned(),
    }
}

/// The items of a list in which any item may itself be a comma list.
pub(super) fn comma_separated(items: &[String]) -> Vec<String> {
    let parts = items.iter().flat_map(|item| item.split(',')).map(str::trim);
    let parts = parts.filter(|part| !part.is_empty());
    parts.map(str::to_owned).collect()
}

pub(super) fn yes() -> bool {
    true
}
