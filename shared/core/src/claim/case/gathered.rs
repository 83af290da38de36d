//! What one round of search brought.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::evidence::Passage;
use crate::evidence::retraction::Retractions;
use crate::evidence::search::{ReferenceCheck, ReferenceStatus, SearchOutcome, SearchRecord};
use crate::result::caveat::Doubt;
use crate::run::failure::Failure;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gathered {
    pub found: Found,
    pub searches: Vec<SearchRecord>,
    pub references: Vec<ReferenceCheck>,
    /// Also those of papers that were not shown, since an earlier round may have shown a copy.
    pub retractions: Retractions,
    pub doubts: Vec<Doubt>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Found {
    Passages(Shown),
    /// This many documents were at hand, and none had a passage that matches and is new.
    Nothing {
        documents: usize,
    },
    /// There were no documents, and no source that could be asked.
    NowhereToLook,
    /// There is no passage, and no source answered, so nothing is known.
    SourcesFailed(Failure),
}

/// Exactly what the next model reads, which is never nothing. The claims of a sitting share it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shown(Arc<[Passage]>);

impl Shown {
    pub fn new(passages: impl Into<Arc<[Passage]>>) -> Option<Self> {
        Some(Self(passages.into())).filter(|own| !own.0.is_empty())
    }
}

impl Gathered {
    pub fn new(found: Found) -> Self {
        Self {
            found,
            searches: Vec::new(),
            references: Vec::new(),
            retractions: Retractions::default(),
            doubts: Vec::new(),
        }
    }

    pub fn passages(&self) -> &[Passage] {
        match &self.found {
            Found::Passages(Shown(passages)) => passages,
            _ => &[],
        }
    }

    pub(super) fn shared(&self) -> Option<&Arc<[Passage]>> {
        match &self.found {
            Found::Passages(Shown(passages)) => Some(passages),
            _ => None,
        }
    }

    /// Its own doubts, and those that follow from its records.
    pub(crate) fn all_doubts(&self) -> impl Iterator<Item = Doubt> {
        let failed = self
            .searches
            .iter()
            .filter(|s| s.outcome == SearchOutcome::Failed);
        let references = self.references.iter().filter_map(|check| {
            let note = check.note.clone();
            match check.status {
                ReferenceStatus::Found => None,
                ReferenceStatus::Differs => Some(Doubt::ReferenceDiffers(note)),
                ReferenceStatus::Retracted => Some(Doubt::ReferenceRetracted(note)),
                ReferenceStatus::NotFound => Some(Doubt::ReferenceNotFound(note)),
                ReferenceStatus::NotChecked => Some(Doubt::ReferenceNotChecked(note)),
            }
        });
        let failed = failed.map(|search| Doubt::SourceFailed(search.source.clone()));
        failed.chain(self.doubts.iter().cloned()).chain(references)
    }
}
