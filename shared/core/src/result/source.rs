//! The sources of a result, and what it shows of them.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::evidence::citation::Cited;
use crate::evidence::{Origin, Passage};
use crate::result::caveat::Doubt;
use tribunal_text::document::Locator;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub id: String,
    #[serde(flatten)]
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ShownPassage {
    /// In a document run: the position of the first claim that it was shown for, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<usize>,
    /// The first and the last position of each run of claims that it was shown for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shown_for: Vec<[usize; 2]>,
    /// The reference that it was read for, when a citation was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// The id in the prompt, such as `P1`.
    pub id: String,
    /// An id in `sources`.
    pub source: String,
    pub sentences: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quotation {
    /// A retrieved sentence, copied by code.
    pub quote: String,
    /// An id in `sources`.
    pub source: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locator: Option<Locator>,
    /// For a table's row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
}

/// Gives each source one id over a whole run, however many passages come from it.
#[derive(Debug, Default)]
pub struct SourceList {
    sources: Vec<Source>,
    /// By URL and title.
    positions: HashMap<(Option<String>, String), usize>,
    /// The passages that were last admitted, with their doubts.
    admitted: (Arc<[Passage]>, Vec<Doubt>),
}

impl SourceList {
    pub fn id_of(&mut self, origin: &Origin) -> String {
        let name = (origin.url.clone(), origin.title.clone());
        let position = *self.positions.entry(name).or_insert_with(|| {
            self.sources.push(Source {
                id: format!("S{}", self.sources.len() + 1),
                origin: origin.clone(),
            });
            self.sources.len() - 1
        });
        let source = &mut self.sources[position];
        source.origin.retracted |= origin.retracted;
        source.id.clone()
    }

    /// Lists the sources of `passages`, and gives a doubt for each that is retracted.
    pub(crate) fn admit(&mut self, passages: &Arc<[Passage]>) -> Vec<Doubt> {
        if !Arc::ptr_eq(passages, &self.admitted.0) {
            let doubt = |own: &[Passage]| {
                let id = self.id_of(&own[0].origin);
                own[0]
                    .origin
                    .retracted
                    .then_some(Doubt::SourceRetracted(id))
            };
            let documents = passages.chunk_by(|one, next| one.origin == next.origin);
            self.admitted = (passages.clone(), documents.filter_map(doubt).collect());
        }
        self.admitted.1.clone()
    }

    pub(crate) fn quote(&mut self, sentences: &[Cited]) -> Vec<Quotation> {
        let quotation = |cited: &Cited| Quotation {
            quote: cited.sentence().to_owned(),
            source: self.id_of(&cited.passage.origin),
            locator: cited.locator(),
            columns: cited.columns().map(str::to_owned),
        };
        let mut all = Vec::from_iter(sentences.iter().map(quotation));
        // Two cells of a row are one quotation, where the file has no names for them.
        all.dedup();
        all
    }

    pub(crate) fn title_of(&self, id: &str) -> Option<&str> {
        let source = self.sources.iter().find(|source| source.id == id)?;
        Some(&source.origin.title)
    }

    pub fn into_sources(self) -> Vec<Source> {
        self.sources
    }
}
