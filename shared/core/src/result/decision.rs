//! What a person decided about a finding.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{CLAIM_CHARS, CONCEPT_NAME_CHARS, grouped};
use crate::refusal::Refusal;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub choice: Choice,
    pub by: String,
    #[serde(default)]
    pub note: String,
    #[serde(default)]
    pub at: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Accepted,
    Dismissed,
}

impl Decision {
    pub fn dismisses(&self) -> bool {
        self.choice == Choice::Dismissed
    }

    /// A record has to say who decided.
    pub fn check(&self) -> Result<(), Refusal> {
        let is_over = |text: &str, most: usize| text.chars().count() > most;
        if self.by.trim().is_empty() {
            return Err(Refusal::invalid(
                "A decision needs the name of whoever made it.",
            ));
        }
        if is_over(&self.by, CONCEPT_NAME_CHARS)
            || is_over(&self.at, CONCEPT_NAME_CHARS)
            || is_over(&self.note, CLAIM_CHARS)
        {
            return Err(Refusal::too_large(format!(
                "A decision's name and date may have {CONCEPT_NAME_CHARS} characters each, and its note {}. Shorten it.",
                grouped(CLAIM_CHARS)
            )));
        }
        Ok(())
    }
}
