//! The results that owners asked to keep.

use std::sync::Arc;

use chrono::{DateTime, Days, SubsecRound, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tribunal_core::limits::{HISTORY_DAYS, HISTORY_RUNS};
use tribunal_core::result::{Body, DocumentVerdicts, RunResult, Status};
use tribunal_text::wording::single_spaced;

use crate::error::StoreError;
use crate::format::read_versioned;
use crate::ids::{Owner, RunId};
use crate::records::{Kind, NewRecord, Records};

const FORMAT: u64 = 1;
const WHAT: &str = "a saved run";
const TITLE_CHARS: usize = 120;

#[derive(Clone)]
pub struct History(Arc<dyn Records>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HistoryPage {
    /// How many entries this page holds.
    pub count: usize,
    /// Newest first.
    pub entries: Vec<HistoryEntry>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HistoryEntry {
    pub run_id: String,
    pub kind: RunKind,
    /// The claim, the concept's name or a document's first claim, shortened where it ends in `…`.
    pub title: String,
    /// The verdict, the recommendation, a document's counts or the seat that was consulted.
    pub outcome: String,
    #[schemars(with = "String")]
    pub saved_at: DateTime<Utc>,
    #[schemars(with = "String")]
    pub expires_at: DateTime<Utc>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    Claim,
    Document,
    Review,
    Consult,
    References,
}

impl RunKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Claim => "claim",
            Self::Document => "document",
            Self::Review => "review",
            Self::Consult => "consult",
            Self::References => "references",
        }
    }
}

impl std::fmt::Display for RunKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

impl History {
    pub fn new(records: Arc<dyn Records>) -> Self {
        Self(records)
    }

    /// Saves a complete result, once however often it is called. The stored copy says that it is saved.
    pub async fn save(&self, owner: &Owner, result: &RunResult) -> Result<(), StoreError> {
        let entry = entry(result).ok_or(StoreError::NotComplete)?;
        let mut body = json!({ "format": FORMAT, "result": result });
        body["result"]["saved_to_history"] = Value::Bool(true);
        let mut summary = json!(entry);
        summary["format"] = json!(FORMAT);
        let record = NewRecord {
            id: entry.run_id,
            summary,
            body,
            expires_at: Some(entry.expires_at),
        };
        self.0.put(owner, Kind::History, record, HISTORY_RUNS).await
    }

    pub async fn get(&self, owner: &Owner, id: &RunId) -> Result<Option<RunResult>, StoreError> {
        #[derive(Deserialize)]
        struct Saved {
            result: RunResult,
        }
        let body = self.0.get(owner, Kind::History, id.as_str()).await?;
        let read =
            |body| read_versioned(WHAT, FORMAT, body).map(|saved: Saved| saved.result.upgraded());
        body.map(read).transpose()
    }

    pub async fn page(
        &self,
        owner: &Owner,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<HistoryPage, StoreError> {
        let limit = limit.min(HISTORY_RUNS);
        let page = self.0.page(owner, Kind::History, limit, cursor).await?;
        let summaries = page.entries.into_iter().map(|entry| entry.summary);
        let entries = summaries.map(|summary| read_versioned(WHAT, FORMAT, summary));
        let entries: Vec<_> = entries.collect::<Result<_, _>>()?;
        Ok(HistoryPage {
            count: entries.len(),
            entries,
            next_cursor: page.next_cursor,
        })
    }

    pub async fn delete(&self, owner: &Owner, id: &RunId) -> Result<bool, StoreError> {
        self.0.delete(owner, Kind::History, id.as_str()).await
    }

    pub async fn delete_all(&self, owner: &Owner) -> Result<usize, StoreError> {
        self.0.delete_all(owner, Kind::History).await
    }
}

/// `None` unless the result is complete.
fn entry(result: &RunResult) -> Option<HistoryEntry> {
    if result.status != Status::Complete {
        return None;
    }
    let name = |value: Value| value.as_str().unwrap_or("none").to_owned();
    let (kind, title, outcome) = match &result.body {
        Body::Claim(claim) => (RunKind::Claim, &*claim.claim, name(json!(claim.verdict))),
        Body::Document(document) => {
            let first = document.claims.first();
            let title = first.map_or("A document", |first| &first.verdict.claim);
            (RunKind::Document, title, tally(document))
        }
        Body::References(audit) => {
            let first = audit.references.first().map(|first| &*first.text);
            let title = audit
                .document_name
                .as_deref()
                .or(first)
                .unwrap_or("References");
            let outcome = format!("{} of {} found", audit.counts.found, audit.counts.total());
            (RunKind::References, title, outcome)
        }
        Body::Review(review) => {
            let outcome = name(json!(review.synthesis.recommendation));
            (RunKind::Review, &*review.concept_name, outcome)
        }
        Body::Consult(consult) => {
            let outcome = format!("seat {}", consult.analysis.seat());
            (RunKind::Consult, &*consult.concept, outcome)
        }
        Body::Estimate(_) | Body::Unfinished { .. } => return None,
    };
    let saved_at = Utc::now().trunc_subsecs(0);
    Some(HistoryEntry {
        run_id: result.run_id.clone(),
        kind,
        title: shortened(title),
        outcome,
        saved_at,
        expires_at: saved_at + Days::new(HISTORY_DAYS),
    })
}

fn tally(document: &DocumentVerdicts) -> String {
    let (counts, unjudged) = document.judged_counts();
    let all = [
        (counts.r#true, "true"),
        (counts.r#false, "false"),
        (counts.partially_true, "partially_true"),
        (counts.inconclusive, "inconclusive"),
        (counts.incomplete, "incomplete"),
        (document.claims_not_checked, "not checked"),
        (unjudged, "not checked for lack of evidence"),
    ];
    let present = all.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = present.map(|(n, name)| format!("{n} {name}")).collect();
    if parts.is_empty() {
        return "no claims identified".to_owned();
    }
    parts.join(", ")
}

fn shortened(title: &str) -> String {
    let line = single_spaced(title);
    match line.char_indices().nth(TITLE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
