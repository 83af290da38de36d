//! What a server says of itself at `/health`.

use std::collections::BTreeSet;

use serde::Deserialize;
use tribunal_core::run::build::Build;

use super::plan::Policy;

#[derive(Deserialize)]
pub(super) struct Health {
    pub status: String,
    #[serde(flatten)]
    pub facts: Facts,
}

/// What `/health` and `/setup` both state.
#[derive(PartialEq, Deserialize)]
pub(super) struct Facts {
    pub version: String,
    pub source_sha: String,
    pub source_dirty: Option<bool>,
    pub anonymous: Policy,
    pub tool_availability: Availability,
}

#[derive(PartialEq, Deserialize)]
pub(super) struct Availability {
    pub defined: usize,
    pub active: usize,
    pub temporarily_unavailable: usize,
    pub unavailable_tools: BTreeSet<String>,
}

impl Health {
    pub fn build(&self) -> Build<'_> {
        Build {
            sha: &self.facts.source_sha,
            dirty: self.facts.source_dirty,
        }
    }

    pub fn contains(&self, tool: &str) -> bool {
        let contained = &self.facts.tool_availability.unavailable_tools;
        contained.contains(tool)
    }
}
