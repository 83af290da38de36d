//! The enabled sources together, and what they give back.

use std::sync::Arc;

use serde::Serialize;
use tribunal_core::evidence::Exhibit;
use tribunal_core::evidence::search::{ReferenceCheck, SearchRecord, SearchTool};
use tribunal_core::evidence::search_limit::SearchLimit;
use tribunal_core::refusal::Refusal;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::settings::Settings;
use tribunal_documents::{Reader, TextOnly};

use crate::cache::Cache;
use crate::enabled;
use crate::fetch::Fetcher;
use crate::identity::Identity;
use crate::source::Connection;

/// The enabled sources. Keep one for the process, since it holds the pacing and the cache.
pub struct Sources {
    /// In the order in which they are tried.
    pub(crate) enabled: Vec<Connection>,
    pub(crate) identity: Identity,
    pub(crate) cache: Cache,
    pub(crate) fetcher: Fetcher,
    pub(crate) reader: Arc<dyn Reader>,
}

#[derive(Debug, Default)]
pub struct Retrieved {
    /// Bounded in size, and one for each URL.
    pub documents: Vec<Exhibit>,
    /// One for each source tried for each query. Reference look-ups add none.
    pub searches: Vec<SearchRecord>,
    pub references: Vec<ReferenceCheck>,
    /// What `searches` and `references` do not already say.
    pub warnings: Vec<SearchLimit>,
    /// About `references` that were found.
    pub doubts: Vec<Doubt>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct SourceInfo {
    pub name: &'static str,
    pub tools: Vec<SearchTool>,
    pub uses_key: bool,
}

impl Sources {
    /// Reads the settings, and does no I/O.
    pub fn new(settings: &Settings) -> Result<Self, Refusal> {
        let identity = Identity::new(settings)?;
        Ok(Self {
            enabled: enabled::sources(settings, &identity)?,
            identity,
            cache: Cache::default(),
            fetcher: Fetcher::new(),
            reader: Arc::new(TextOnly),
        })
    }

    /// Without one, a fetched page is read only when it is text.
    pub fn with_reader(self, reader: Arc<dyn Reader>) -> Self {
        Self { reader, ..self }
    }

    /// Whether any enabled source can serve the tool.
    pub fn serves(&self, tool: SearchTool, keyless_only: bool) -> bool {
        self.serving(tool, keyless_only).next().is_some()
    }

    pub fn enabled(&self) -> Vec<SourceInfo> {
        let describe = |source: &Connection| SourceInfo {
            name: source.service.name,
            tools: source.service.tools.to_vec(),
            uses_key: source.key.is_some(),
        };
        self.enabled.iter().map(describe).collect()
    }

    pub(crate) fn serving(
        &self,
        tool: SearchTool,
        keyless_only: bool,
    ) -> impl Iterator<Item = &Connection> {
        self.enabled.iter().filter(move |source| {
            source.service.tools.contains(&tool) && !(keyless_only && source.needs_key())
        })
    }
}

impl std::fmt::Debug for Sources {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.enabled()).finish()
    }
}

impl Retrieved {
    pub(crate) fn warn(&mut self, warning: SearchLimit) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
