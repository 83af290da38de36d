//! A template, and its two uses: as a prompt of its own, and as guidance for a seat.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tribunal_core::limits::{REQUEST_BYTES, grouped};
use tribunal_core::refusal::Refusal;
use tribunal_core::review::Seat;
use tribunal_core::task::Guidance;

use crate::slots::{self, Piece};

/// Made by [`Template::custom`] or [`import`](crate::import()), which check it. Deserialising
/// checks nothing, so that a stored template always opens.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Template {
    pub template_id: String,
    pub name: String,
    pub agent_id: Agent,
    pub category: String,
    pub version: String,
    pub tags: Vec<String>,
    pub description: String,
    /// One for each `{slot}` in the content.
    pub variables: Vec<Variable>,
    pub content: String,
}

/// A template as a list shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub template_id: String,
    pub name: String,
    pub agent_id: Agent,
    pub category: String,
    pub version: String,
    pub tags: Vec<String>,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Variable {
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default = "required_by_default")]
    pub required: bool,
}

/// The seat it is for.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Agent {
    X,
    Z,
    #[serde(rename = "CS")]
    Cs,
    #[serde(rename = "all")]
    All,
}

impl Template {
    pub fn summary(&self) -> Summary {
        Summary {
            template_id: self.template_id.clone(),
            name: self.name.clone(),
            agent_id: self.agent_id,
            category: self.category.clone(),
            version: self.version.clone(),
            tags: self.tags.clone(),
            description: self.description.clone(),
        }
    }

    /// The content with its slots filled, in one pass: a slot inside a value stays as it is.
    /// A blank argument counts as absent.
    pub fn render(&self, arguments: &BTreeMap<String, String>) -> Result<String, Refusal> {
        let given = |name: &str| arguments.get(name).filter(|v| !v.trim().is_empty());
        let required = self.variables.iter().filter(|v| v.required);
        let missing = names(required.filter(|v| given(&v.name).is_none()));
        if !missing.is_empty() {
            return Err(Refusal::invalid(format!(
                "A required argument is missing or blank: {missing}. Give some text for each."
            )));
        }
        // A misspelt optional argument would otherwise be lost in silence.
        let is_known = |name: &str| self.variables.iter().any(|v| v.name == name);
        if let Some(unknown) = arguments.keys().find(|name| !is_known(name)) {
            return Err(Refusal::invalid(format!(
                "This template has no argument {}. Leave it out, or use one of: [{}].",
                quoted(unknown),
                names(self.variables.iter())
            )));
        }
        let parts = slots::pieces(&self.content).into_iter().map(|p| match p {
            Piece::Text(text) => text,
            Piece::Slot(name) => given(name).map_or("(not given)", String::as_str),
        });
        let parts: Vec<&str> = parts.collect();
        // Measured before it is built, since a repeated slot multiplies its value.
        if parts.iter().map(|part| part.len()).sum::<usize>() > REQUEST_BYTES {
            return Err(Refusal::too_large(format!(
                "The filled template would pass the limit of {} bytes. Shorten the arguments.",
                grouped(REQUEST_BYTES)
            )));
        }
        Ok(parts.concat())
    }

    /// The template as advice to a seat. The seat already has the concept, delimited as data, so
    /// each slot points there: copying it in would lift a caller's text out of its delimiters.
    pub fn guidance(&self) -> Guidance {
        let parts = slots::pieces(&self.content).into_iter().map(|p| match p {
            Piece::Text(text) => text.to_owned(),
            Piece::Slot(name) => pointer(name),
        });
        Guidance {
            template_id: self.template_id.clone(),
            seat: self.agent_id.seat(),
            text: parts.collect(),
        }
    }
}

impl Agent {
    pub const ALL: [Self; 4] = [Self::X, Self::Z, Self::Cs, Self::All];

    /// Reads `X`, `Z`, `CS` or `all` in either case.
    pub fn named(name: &str) -> Result<Self, Refusal> {
        let matches = |agent: &Self| agent.to_string().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(matches).ok_or_else(|| {
            Refusal::invalid(format!(
                "agent_id is {}. Give X, Z, CS or all.",
                quoted(name)
            ))
        })
    }

    /// `None` is every seat.
    pub fn seat(self) -> Option<Seat> {
        match self {
            Self::X => Some(Seat::X),
            Self::Z => Some(Seat::Z),
            Self::Cs => Some(Seat::Cs),
            Self::All => None,
        }
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A caller's value as a message may show it: short, and with control characters escaped.
pub(crate) fn quoted(value: &str) -> String {
    let start: String = value.chars().take(64).collect();
    let more = if start.len() < value.len() { "…" } else { "" };
    format!("{start:?}{more}")
}

fn pointer(slot: &str) -> String {
    match slot.to_ascii_lowercase().as_str() {
        "concept" | "concept_name" => "[the concept under review]".to_owned(),
        "concept_description" | "description" => "[the description you were given]".to_owned(),
        "context" => "[the context you were given, if any]".to_owned(),
        other => format!(
            "[{}: as the description or context states, otherwise unknown]",
            other.replace('_', " ")
        ),
    }
}

fn names<'a>(variables: impl Iterator<Item = &'a Variable>) -> String {
    let names: Vec<&str> = variables.map(|v| v.name.as_str()).collect();
    names.join(", ")
}

fn required_by_default() -> bool {
    true
}
