//! Reuses what a search found, for a day.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::json;
use tribunal_core::claim::case::Found;
use tribunal_core::evidence::search::{ReferenceStatus, SearchOutcome};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_store::StoreError;

use super::brief::Brief;
use crate::reuse::{self, SEARCH};
use crate::slot::Stored;
use crate::stages::context::StageContext;

#[derive(Deserialize)]
struct Recent {
    at: DateTime<Utc>,
    stored: Stored,
}

impl StageContext<'_> {
    /// `None` when no service would be asked, so that choosing the passages again costs nothing.
    pub(super) async fn search_key(&self, brief: &Brief) -> Option<String> {
        let input = &self.docket.run.input;
        if !input.request.task.searches() {
            return None;
        }
        let sources = self.services.sources().await.ok()?.enabled();
        sources.first()?;
        let planner = self
            .model(Stage::Search)
            .await
            .ok()
            .and_then(|model| model.route());
        let plan = brief
            .queries
            .planner
            .as_ref()
            .map(|plan| plan(brief.queries.tools).system);
        let options = input.request.task.verify_options();
        let scope = options.map(|own| (&own.strategy, own.depth, own.as_of, &own.exclude_domains));
        let cited = Vec::from_iter(brief.cited.iter().map(|own| own.text()));
        let shown = Vec::from_iter(
            brief
                .earlier
                .shown
                .iter()
                .map(|own| (own.number, &own.sentences)),
        );
        let supplied = self.off_thread(|run| run.evidence_key().to_owned()).await;
        let asked = (
            &brief.topics,
            &brief.queries.given,
            &brief.own_sentences,
            brief.is_whole,
            scope,
            planner,
            plan,
        );
        let reach = (input.keyless_sources_only, input.request.looks_up());
        let known = (sources, reach, cited, shown, supplied);
        Some(format!("{SEARCH}{}", reuse::key(&(asked, known))))
    }

    pub(super) async fn recent(
        &self,
        key: &str,
        brief: &Brief,
    ) -> Result<Option<(StageRecord, Stored)>, StoreError> {
        let is_usable = |Recent { at, stored }: &Recent| {
            let found = stored.clone().restored(|| self.docket.run.whole());
            let references = [&brief.references[..], &found.references].concat();
            reuse::is_fresh(*at)
                && brief
                    .readers
                    .iter()
                    .all(|own| own.has_room(found.passages(), &references))
        };
        let Some(Recent { at, stored }) = self.earlier().get(key).filter(is_usable) else {
            return Ok(None);
        };
        // With its first time, so that checking every hour does not keep it for ever.
        self.keep(key.to_owned(), json!({"at": at, "stored": stored}))
            .await?;
        let record = StageRecord {
            reused: true,
            ..StageRecord::new(Stage::Search)
        };
        Ok(Some((record, stored)))
    }

    /// A search in which anything failed is worth making again.
    pub(super) async fn keep_search(
        &self,
        key: String,
        record: &StageRecord,
        stored: &Stored,
    ) -> Result<(), StoreError> {
        let findings = &stored.gathered;
        let is_whole = record.error.is_none()
            && !(findings.doubts.iter()).any(|own| matches!(own, Doubt::RetractionNotChecked(_)))
            && !matches!(findings.found, Found::SourcesFailed(_))
            && findings
                .searches
                .iter()
                .all(|own| own.outcome != SearchOutcome::Failed)
            && findings
                .references
                .iter()
                .all(|own| own.status != ReferenceStatus::NotChecked);
        match is_whole {
            true => {
                self.keep(key, json!({"at": Utc::now(), "stored": stored}))
                    .await
            }
            false => Ok(()),
        }
    }
}
