//! Reduces generated schemas to the plain subset that every client accepts.

use rmcp::model::JsonObject;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

/// The description of an argument that only the page or the command sends, and no model need read.
pub(super) const UNLISTED: &str = "unlisted";

pub(super) fn is_listed(field: &Value) -> bool {
    field["description"] != UNLISTED
}

/// An input schema as clients are shown it.
pub(super) fn listed(mut schema: JsonObject) -> JsonObject {
    if let Some(fields) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        fields.retain(|_, field| is_listed(field));
        fields
            .values_mut()
            .for_each(|field| *field = listed(object(field)).into());
    }
    if let Some(items) = schema.get_mut("items") {
        *items = listed(object(items)).into();
    }
    schema
}

/// No references, unions, formats or nulls. An option is simply not required.
pub(super) fn input<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().for_deserialize();
    let mut schema = portable(&generate::<T>(settings), Side::Input);
    // Some clients refuse an object schema without properties.
    schema.entry("properties").or_insert_with(|| json!({}));
    schema.shift_remove("description");
    schema
}

/// No references, unions or formats. Null stays, since it marks what was withheld.
pub(super) fn output<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    portable(&generate::<T>(settings), Side::Output)
}

/// A run's own fields, without what lies within them. Whole, the schemas of the run tools would be
/// three quarters of the listing, so `docs/result.schema.json` has the rest.
pub(super) fn outline(mut schema: JsonObject) -> JsonObject {
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
    for field in fields.into_iter().flat_map(|own| own.values_mut()) {
        let inner = if field.get("items").is_some() {
            &mut field["items"]
        } else {
            field
        };
        if let Some(inner) = inner.as_object_mut() {
            inner.retain(|keyword, _| ["type", "enum"].contains(&keyword.as_str()));
        }
    }
    schema
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let settings = settings.with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<T>();
    schema.to_value()
}

fn portable(schema: &Value, side: Side) -> JsonObject {
    let mut plain = JsonObject::new();
    let mut alternatives = None;
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let kept = match (keyword.as_str(), side) {
            ("oneOf" | "anyOf", _) => {
                let each = list(value).into_iter().map(|one| portable(&one, side));
                alternatives = each.reduce(either);
                continue;
            }
            ("const", _) => {
                plain.insert("enum".to_owned(), json!([value]));
                continue;
            }
            ("properties", _) => {
                let fields = value.as_object().into_iter().flatten();
                let each = fields.map(|(name, field)| (name.clone(), portable(field, side).into()));
                Value::Object(each.collect())
            }
            ("items", _) => portable(value, side).into(),
            ("additionalProperties", Side::Output) if value.is_object() => {
                portable(value, side).into()
            }
            ("type", Side::Input) => one_or_many(without_null(value)),
            ("enum", Side::Input) => without_null(value).into(),
            ("default", Side::Input) if value.is_null() || value == &json!([]) => continue,
            ("description", Side::Input) => json!(value.as_str().map(|s| s.replace('\n', " "))),
            ("default" | "minimum" | "maximum", Side::Input)
            | ("type" | "enum" | "required", _) => value.clone(),
            _ => continue,
        };
        plain.insert(keyword.clone(), kept);
    }
    match alternatives {
        Some(alternatives) => both(plain, alternatives),
        None => plain,
    }
}

/// One schema that admits whatever either alternative does.
fn either(mut first: JsonObject, mut second: JsonObject) -> JsonObject {
    for schema in [&mut first, &mut second] {
        if schema.get("type") == Some(&json!("null")) {
            schema.insert("enum".to_owned(), json!([null]));
        }
    }
    let is_open = !first.contains_key("enum") || !second.contains_key("enum");
    let are_objects = [&first, &second].map(|schema| schema.contains_key("properties"));
    let required = [&first, &second].map(|schema| schema.get("required").map(list));
    for (keyword, theirs) in second {
        let merged = match (keyword.as_str(), first.get(&keyword)) {
            ("type", Some(ours)) => one_or_many(union(ours, &theirs)),
            ("enum", Some(ours)) => union(ours, &theirs).into(),
            ("properties", Some(ours)) => merge_fields(ours, &theirs),
            ("items", Some(ours)) => either(object(ours), object(&theirs)).into(),
            _ => theirs,
        };
        first.insert(keyword, merged);
    }
    if is_open {
        first.shift_remove("enum");
    }
    if are_objects == [true, true] {
        let [mut ours, theirs] = required.map(Option::unwrap_or_default);
        ours.retain(|name| theirs.contains(name));
        first.insert("required".to_owned(), ours.into());
    }
    first
}

/// A struct's own fields with those of the enum that is flattened into it.
fn both(mut own: JsonObject, flattened: JsonObject) -> JsonObject {
    for (keyword, theirs) in flattened {
        let merged = match (keyword.as_str(), own.get(&keyword)) {
            ("properties", Some(ours)) => merge_fields(ours, &theirs),
            ("required", Some(ours)) => union(ours, &theirs).into(),
            (_, Some(_)) => continue,
            (_, None) => theirs,
        };
        own.insert(keyword, merged);
    }
    own
}

fn merge_fields(ours: &Value, theirs: &Value) -> Value {
    let mut fields = object(ours);
    for (name, field) in object(theirs) {
        let merged = match fields.get(&name) {
            Some(known) => either(object(known), object(&field)).into(),
            None => field,
        };
        fields.insert(name, merged);
    }
    fields.into()
}

fn union(ours: &Value, theirs: &Value) -> Vec<Value> {
    let (mut ours, mut theirs) = (list(ours), list(theirs));
    theirs.retain(|item| !ours.contains(item));
    ours.append(&mut theirs);
    ours
}

fn without_null(value: &Value) -> Vec<Value> {
    let mut items = list(value);
    items.retain(|item| !item.is_null() && item != "null");
    items
}

fn one_or_many(items: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(items).map_or_else(Value::Array, |[only]| only)
}

fn list(value: &Value) -> Vec<Value> {
    let items = value.as_array().cloned();
    items.unwrap_or_else(|| vec![value.clone()])
}

fn object(value: &Value) -> JsonObject {
    value.as_object().cloned().unwrap_or_default()
}
