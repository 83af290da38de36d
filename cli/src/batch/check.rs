//! Takes one row to its outcome.

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::result::{RunResult, Status};
use tribunal_core::task::VerifyOptions;
use tribunal_pipeline::Reusable;
use tribunal_report::Check;

use super::results::{Known, Results, RowKey};
use crate::args::Outside;
use crate::desk::{Desk, Order, Watch};
use crate::error::CliError;
use crate::rows::{Record, Row};
use crate::signals::{self, Stop};
use crate::terminal::Progress;

/// After so many rows without a result, the provider is down, and each further one would only wait.
const OUTAGES_IN_A_ROW: usize = 25;
const BETWEEN_WARNINGS: Duration = Duration::from_secs(20);

pub struct Checker<'a> {
    desk: Desk,
    options: VerifyOptions,
    outside: Outside,
    /// Those that have been given, of where the rows' words go.
    notices: Mutex<HashSet<String>>,
    /// A digest of the routes, the prompts and the options.
    setup: String,
    pub results: Results,
    places: Semaphore,
    outages: AtomicUsize,
    pub stop: Stop,
    progress: &'a Progress,
    last_warning: Mutex<Option<Instant>>,
}

pub struct Checked {
    /// The row's own, or else its number.
    id: Value,
    pub line: usize,
    pub outcome: Outcome,
}

pub enum Outcome {
    Ran {
        result: Box<RunResult>,
        is_resumed: bool,
    },
    /// The fault is the row's.
    Bad { refusal: Refusal, is_fatal: bool },
    /// The fault is not the row's, and no run gave a result.
    Failed(String),
}

impl<'a> Checker<'a> {
    pub fn new(
        desk: Desk,
        (options, outside): (VerifyOptions, Outside),
        results: Results,
        jobs: usize,
        progress: &'a Progress,
    ) -> Self {
        let setup = json!([desk.setup(), options, outside]).to_string();
        Self {
            setup: tribunal_store::digest(setup.as_bytes()),
            desk,
            options,
            outside,
            notices: Mutex::default(),
            results,
            places: Semaphore::new(jobs),
            outages: AtomicUsize::default(),
            stop: signals::stop(),
            progress,
            last_warning: Mutex::default(),
        }
    }

    /// `None` when the batch has stopped before this row's turn.
    pub async fn check(&self, record: Record, number: usize) -> Option<Checked> {
        let (line, fields) = (record.line, record.fields);
        let id = fields.as_ref().ok().and_then(|own| own.get("id").cloned());
        let id = id.unwrap_or(json!(number));
        let row = fields.and_then(|fields| Row::of(&fields));
        let outcome = self.outcome(row, &id, record.is_fatal).await?;
        Some(Checked { id, line, outcome })
    }

    /// As [`Self::check`], for a row that has been read.
    pub async fn outcome(
        &self,
        row: Result<Row, String>,
        id: &Value,
        is_fatal: bool,
    ) -> Option<Outcome> {
        let place = self.places.acquire().await.ok();
        let _place = place.filter(|_| self.stop.peek().is_none())?;
        let order = row.map_err(Refusal::invalid).and_then(|row| {
            Ok((
                RowKey::of(&self.setup, &row),
                row.order(self.options.clone(), self.outside)?,
            ))
        });
        let outcome = match order {
            Ok((key, order)) => self.run(key, order, id).await,
            Err(refusal) => Err(refusal.into()),
        };
        let outcome = outcome.unwrap_or_else(|error| match error {
            CliError::Refused(refusal)
                if matches!(
                    refusal.code,
                    RefusalCode::InvalidInput | RefusalCode::InputTooLarge
                ) =>
            {
                Outcome::Bad { refusal, is_fatal }
            }
            other => Outcome::Failed(other.to_string()),
        });
        match &outcome {
            Outcome::Bad { .. }
            | Outcome::Ran {
                is_resumed: true, ..
            } => {}
            Outcome::Ran { result, .. } if result.status == Status::Complete => {
                self.outages.store(0, Relaxed)
            }
            _ if self.outages.fetch_add(1, Relaxed) + 1 >= OUTAGES_IN_A_ROW => self.places.close(),
            _ => {}
        }
        Some(outcome)
    }

    async fn run(&self, key: RowKey, mut order: Order, id: &Value) -> Result<Outcome, CliError> {
        match self.results.of(key)? {
            Known::Done(result) => {
                return Ok(Outcome::Ran {
                    result,
                    is_resumed: true,
                });
            }
            Known::CutShort(result) => order.since = Some(result),
            Known::Begun(reusable) => order.begun = reusable,
        }
        if let Some(notice) = self.desk.notice(&order.request) {
            let mut given = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
            if given.insert(notice.clone()) {
                self.progress.warn(&notice);
            }
        }
        let kept = Mutex::new(HashSet::new());
        let keep = |mut all: Reusable| {
            let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
            all.retain(|name, _| kept.insert(name.clone()));
            self.results.keep(key, all);
        };
        let watch = Watch {
            stop: &self.stop,
            tell: &|_| {},
            warn: &|line| self.warn(line),
            keep: Some(&keep),
        };
        let mut result = self.desk.run(order, watch).await?;
        // Going on with a row is no second check of it.
        result.forget_earlier();
        if result.status == Status::Complete {
            result.reusable.clear();
        }
        self.results.add(key, id, &result)?;
        result.reusable.clear();
        Ok(Outcome::Ran {
            result: Box::new(result),
            is_resumed: false,
        })
    }

    /// Every row in hand waits for the same limit.
    fn warn(&self, line: &str) {
        let mut last = self
            .last_warning
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if last.is_none_or(|at| at.elapsed() > BETWEEN_WARNINGS) {
            *last = Some(Instant::now());
            self.progress.warn(line);
        }
    }
}

impl Checked {
    pub fn json(&self) -> Result<String, CliError> {
        #[derive(Serialize)]
        struct Line<'a, T> {
            id: &'a Value,
            line: usize,
            #[serde(flatten)]
            rest: T,
        }
        let (id, line) = (&self.id, self.line);
        let without_result = |status: &str, message: &str| {
            let rest = json!({"status": status, "passed": false, "error": format!("Line {line}: {message}")});
            serde_json::to_string(&Line { id, line, rest })
        };
        let json = match &self.outcome {
            Outcome::Ran { result, .. } => serde_json::to_string(&Line {
                id,
                line,
                rest: result,
            }),
            Outcome::Bad { refusal, .. } => without_result("invalid", &refusal.message),
            Outcome::Failed(cause) => without_result("incomplete", cause),
        };
        json.map_err(CliError::failed)
    }

    pub fn check(&self) -> Check {
        let id = self
            .id
            .as_str()
            .map_or_else(|| self.id.to_string(), str::to_owned);
        let (name, line) = (
            format!("Row {id} (line {})", self.line),
            u32::try_from(self.line).unwrap_or(u32::MAX),
        );
        match &self.outcome {
            Outcome::Ran { result, .. } => Check::of_row(name, line, result),
            Outcome::Bad { refusal, .. } => Check::of_bad_row(name, line, refusal.message.clone()),
            Outcome::Failed(cause) => Check::of_unchecked_row(name, line, cause.clone()),
        }
    }
}
