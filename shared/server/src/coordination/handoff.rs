//! One handoff: its stored form and its Markdown.

use chrono::{DateTime, SubsecRound, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tribunal_core::refusal::Refusal;
use tribunal_store::{StoreError, read_versioned};

const FORMAT: u64 = 1;
const LABEL_CHARS: usize = 100;

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Handoff {
    pub handoff_id: String,
    #[schemars(with = "String")]
    pub created_at: DateTime<Utc>,
    #[serde(flatten)]
    pub notes: Notes,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Notes {
    /// The writer's name.
    pub agent_id: String,
    /// Such as development or review.
    pub session_type: String,
    pub completed: Vec<String>,
    pub decisions: Vec<String>,
    pub artifacts: Vec<String>,
    pub pending: Vec<String>,
    pub blockers: Vec<String>,
    pub next_agent: Option<String>,
}

impl Handoff {
    pub fn new(id: String, now: DateTime<Utc>, mut notes: Notes) -> Result<Self, Refusal> {
        label("agent_id", &mut notes.agent_id)?;
        label("session_type", &mut notes.session_type)?;
        if let Some(next_agent) = &mut notes.next_agent {
            label("next_agent", next_agent)?;
        }
        Ok(Self {
            handoff_id: id,
            created_at: now.trunc_subsecs(0),
            notes,
        })
    }

    pub fn from_stored(stored: Value) -> Result<Self, StoreError> {
        read_versioned("a handoff", FORMAT, stored)
    }

    pub fn to_stored(&self) -> Value {
        let mut stored = json!(self);
        stored["format"] = json!(FORMAT);
        stored
    }

    pub fn is_by(&self, agent: &str) -> bool {
        self.notes.agent_id.to_lowercase() == agent.to_lowercase()
    }

    pub fn markdown(&self) -> String {
        let notes = &self.notes;
        let mut page = format!(
            "# Handoff from {}\n\n- Session: {}\n- Written: {}\n",
            inert(&notes.agent_id),
            inert(&notes.session_type),
            self.created_at.format("%Y-%m-%d %H:%M UTC"),
        );
        if let Some(next_agent) = &notes.next_agent {
            page.push_str(&format!("- Next agent: {}\n", inert(next_agent)));
        }
        for (heading, items) in [
            ("Completed", &notes.completed),
            ("Decisions", &notes.decisions),
            ("Artifacts", &notes.artifacts),
            ("Pending", &notes.pending),
            ("Blockers", &notes.blockers),
        ] {
            page.push_str(&format!("\n## {heading}\n\n"));
            if items.is_empty() {
                page.push_str("None listed.\n");
            }
            page.extend(items.iter().map(|item| format!("- {}\n", inert(item))));
        }
        page
    }
}

fn label(field: &str, text: &mut String) -> Result<(), Refusal> {
    *text = text.trim().to_owned();
    let remedy = format!("{field} must be one line of at most {LABEL_CHARS} characters.");
    if text.chars().count() > LABEL_CHARS {
        return Err(Refusal::too_large(remedy));
    }
    if text.contains(char::is_control) {
        return Err(Refusal::invalid(remedy));
    }
    Ok(())
}

/// One line that cannot open a section, a link, an image or a tag. The fields keep the exact text.
fn inert(text: &str) -> String {
    let mut line = String::new();
    for character in text.trim().chars() {
        let opens_block = line.is_empty() && "#>~".contains(character);
        if opens_block || "\\<[`".contains(character) {
            line.push('\\');
        }
        line.push(if character.is_control() {
            ' '
        } else {
            character
        });
    }
    line
}
