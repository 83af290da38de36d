//! What became of a text's references, and of each claim's citations.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change::Change;
use super::decision::Decision;
use super::edit::Edit;
use crate::evidence::search::ReferenceStatus;
use tribunal_text::document::{Locator, Work};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReferenceAudit {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// They stay whole when `references` is cut to fit.
    pub counts: ReferenceCounts,
    pub references: Vec<Reference>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReferenceCounts {
    pub found: usize,
    pub differs: usize,
    pub retracted: usize,
    pub not_found: usize,
    pub not_checked: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reference {
    /// Its own key or number, where it has one.
    pub id: String,
    /// For one that is at fault: as a problem's `id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding_id: Option<String>,
    pub text: String,
    pub status: ReferenceStatus,
    /// The fields that both it and its record have. No other was checked.
    #[serde(default)]
    pub compared: Vec<Field>,
    pub differences: Vec<Difference>,
    /// For a real work with a wrong detail: the entry as the index has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corrected: Option<String>,
    /// What accepting that does to the draft, where its place is sure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edit: Option<Edit>,
    /// Whether indexes that should hold it have no such work.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_invented: bool,
    /// The work, as the index has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<Work>,
    /// Who was asked, and no more than they said.
    pub note: String,
    /// Of the record or the page that was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locator: Option<Locator>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub field: Field,
    pub cited: String,
    pub found: String,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Title,
    Authors,
    Year,
    Venue,
    Volume,
    Issue,
    Pages,
    Doi,
    Arxiv,
    Pmid,
    Isbn,
    CaseName,
    Citation,
    Url,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cite {
    /// An id in `references`.
    pub reference: String,
    pub finding: Support,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    Supports,
    DoesNotSupport,
    NotRead,
}

impl ReferenceAudit {
    pub fn new(document_name: Option<String>, references: Vec<Reference>) -> Self {
        let count = |status| references.iter().filter(|one| one.status == status).count();
        let counts = ReferenceCounts {
            found: count(ReferenceStatus::Found),
            differs: count(ReferenceStatus::Differs),
            retracted: count(ReferenceStatus::Retracted),
            not_found: count(ReferenceStatus::NotFound),
            not_checked: count(ReferenceStatus::NotChecked),
        };
        Self {
            document_name,
            sha256: None,
            counts,
            references,
        }
    }
}

impl ReferenceCounts {
    pub fn of(self, status: ReferenceStatus) -> usize {
        match status {
            ReferenceStatus::Found => self.found,
            ReferenceStatus::Differs => self.differs,
            ReferenceStatus::Retracted => self.retracted,
            ReferenceStatus::NotFound => self.not_found,
            ReferenceStatus::NotChecked => self.not_checked,
        }
    }

    pub fn total(self) -> usize {
        let all = ReferenceStatus::WORST_FIRST.into_iter();
        all.map(|status| self.of(status))
            .fold(0, usize::saturating_add)
    }
}

impl Reference {
    /// Its note, as it is said of a sentence that cites it.
    pub fn named_note(&self) -> String {
        match self.note.contains(&self.id) && self.id.len() > 4 {
            true => self.note.clone(),
            false => format!("{}: {}", self.name(), self.note),
        }
    }

    /// As a sentence names it, such as `[3]`.
    pub fn name(&self) -> String {
        format!("[{}]", tribunal_text::wording::brief(&self.id))
    }
}
