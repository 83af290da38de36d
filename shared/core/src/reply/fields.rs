//! Reads the fields of a reply. A value out of range is invalid, never clamped.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// From 0 to 10.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Score(f64);

impl Score {
    pub fn new(value: f64) -> Option<Self> {
        (0.0..=10.0).contains(&value).then_some(Self(value))
    }

    pub fn get(self) -> f64 {
        self.0
    }
}

/// From 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Confidence(f64);

impl Confidence {
    /// To two places, and never certain.
    pub fn rounded(probability: f64) -> Self {
        Self(((probability * 100.0).round() / 100.0).clamp(0.0, 0.99))
    }

    pub fn new(value: f64) -> Option<Self> {
        (0.0..=1.0).contains(&value).then_some(Self(value))
    }

    pub fn get(self) -> f64 {
        self.0
    }
}

pub(crate) struct Fields<'a>(&'a Map<String, Value>);

impl<'a> Fields<'a> {
    pub fn of(value: &'a Value) -> Result<Self, String> {
        let fields = value.as_object().map(Self);
        fields.ok_or_else(|| "expected a JSON object".to_owned())
    }

    pub fn text(&self, name: &str) -> Result<String, String> {
        self.read(name, "text that is not blank", |value| {
            let text = value.as_str()?.trim();
            (!text.is_empty()).then(|| text.to_owned())
        })
    }

    pub fn list(&self, name: &str) -> Result<&'a [Value], String> {
        self.read(name, "a list", |value| Some(value.as_array()?.as_slice()))
    }

    pub fn optional_list(&self, name: &str) -> Result<&'a [Value], String> {
        match self.0.get(name) {
            None | Some(Value::Null) => Ok(&[]),
            Some(_) => self.list(name),
        }
    }

    /// Sentence ids. An absent list cites nothing, which can only weaken a result.
    pub fn ids(&self, name: &str) -> Result<Vec<String>, String> {
        if self.0.get(name).is_none_or(Value::is_null) {
            return Ok(Vec::new());
        }
        self.read(name, "a list of sentence ids", |value| {
            Vec::deserialize(value).ok()
        })
    }

    pub fn flag(&self, name: &str) -> Result<bool, String> {
        self.read(name, "true or false", |value| match word(value)?.as_str() {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            _ => None,
        })
    }

    pub fn choice<T: DeserializeOwned>(&self, name: &str) -> Result<T, String> {
        self.read(name, "one of the values in the schema", |value| {
            T::deserialize(Value::from(word(value)?.replace([' ', '-'], "_"))).ok()
        })
    }

    pub fn score(&self, name: &str) -> Result<Score, String> {
        self.read(name, "a number from 0 to 10", |value| {
            Score::new(word(value)?.trim_end_matches("/10").parse().ok()?)
        })
    }

    pub fn confidence(&self, name: &str) -> Result<Confidence, String> {
        self.read(name, "a number from 0 to 1", |value| {
            let word = word(value)?;
            let number: f64 = word.trim_end_matches('%').trim_end().parse().ok()?;
            // A bare 7 could be 7% or 7 of 10, so it is left out of range.
            let is_percent = word.ends_with('%') || number > 10.0;
            Confidence::new(if is_percent { number / 100.0 } else { number })
        })
    }

    fn read<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T, String> {
        let value = self.0.get(name).and_then(read);
        value.ok_or_else(|| format!("`{name}` must be {expected}"))
    }
}

/// A scalar as lower-case text, so that `true` and `"True"` read alike.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_lowercase()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}
