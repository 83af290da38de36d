//! Looks a document's references up, in turns that are short enough for any function.

use std::collections::HashSet;
use std::time::Duration;

use chrono::Utc;
use tokio::time::Instant;
use tribunal_core::claim::case::Next;
use tribunal_core::limits::{CITATIONS_A_CLAIM, RUN_TIME};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_sources::{LookUps, Patience, SearchOptions, Sources, Turn};
use tribunal_store::StoreError;

use super::context::StageContext;
use crate::look_up_log::{LookUpLog, LookedUp};
use crate::slot::Extracted;

/// Each turn's end is a line of progress, and costs one reply's time.
const TURN_TIME: Duration = Duration::from_secs(10);
/// When no service had a turn to give.
const IDLE_SECONDS: u64 = 5;

impl StageContext<'_> {
    pub(super) async fn look_up(&self, turn: usize) -> Result<Next, StoreError> {
        let due = self.docket.next_for_document().await?;
        let Some(drawn) = self
            .docket
            .run
            .drawn()
            .filter(|_| due == Next::LookUp { turn })
        else {
            return Ok(due);
        };
        let look_up_log = self.docket.look_up_log().await?;
        let pause = look_up_log
            .pause
            .and_then(|until| (until - Utc::now()).to_std().ok());
        if let Some(pause) = pause {
            return Ok(Next::Wait {
                seconds: pause.as_secs_f64().ceil() as u64,
            });
        }
        let mut record = StageRecord::new(Stage::LookUp);
        let turn = match self.services.sources().await {
            Ok(sources) => self.ask_indexes(&sources, drawn, &look_up_log).await,
            Err(failure) => {
                record.error = Some(failure);
                return self.end_turn(record, None).await;
            }
        };
        let (done, all) = (
            look_up_log.findings.len() + turn.findings.len(),
            drawn.bibliography.references.len(),
        );
        let is_last = done == all || self.is_out_of_time().await?;
        if turn.answers.is_empty() && turn.wait.is_zero() && !is_last {
            return Ok(Next::Wait {
                seconds: IDLE_SECONDS,
            });
        }
        record.looked_up = Some([done, all]);
        let looked_up = LookedUp {
            answers: turn.answers,
            findings: turn.findings,
            strain: turn.strain,
            pause: Some(Utc::now() + turn.wait).filter(|_| !turn.wait.is_zero()),
            is_last,
        };
        // The ledger is copied if it is still held when the turn is added.
        drop(look_up_log);
        self.end_turn(record, Some(looked_up)).await
    }

    async fn ask_indexes(
        &self,
        sources: &Sources,
        drawn: &Extracted,
        look_up_log: &LookUpLog,
    ) -> Turn {
        let positions = drawn.schedule.calls.iter().flatten();
        let cites = positions.map(|&own| self.docket.run.cites(own).0);
        let judged: HashSet<usize> = cites
            .flat_map(|own| own.into_iter().take(CITATIONS_A_CLAIM))
            .collect();
        let all = drawn.bibliography.references.iter().enumerate();
        let open = all.filter(|(position, _)| !look_up_log.findings.contains_key(position));
        let left = self.deadline.saturating_duration_since(Instant::now());
        let look_ups = LookUps {
            wanted: open
                .map(|(at, cited)| (at, cited, judged.contains(&at)))
                .collect(),
            known: &look_up_log.answers,
            keeps_abstracts: !drawn.schedule.calls.is_empty(),
            patience: Some(Patience {
                last_start: Instant::now() + TURN_TIME.min(left / 2),
                strain: look_up_log.strain.clone(),
            }),
        };
        let options = SearchOptions {
            deadline: self.deadline,
            ..self.search_options(&[])
        };
        sources.look_up(look_ups, &options).await
    }

    /// A document's claims must be left time too.
    async fn is_out_of_time(&self) -> Result<bool, StoreError> {
        let allowed = if self.docket.run.input.request.only_references {
            RUN_TIME * 11 / 12
        } else {
            RUN_TIME / 2
        };
        Ok(self
            .docket
            .state()
            .await?
            .is_none_or(|own| own.started_at + allowed < Utc::now()))
    }

    async fn end_turn(
        &self,
        record: StageRecord,
        turn: Option<LookedUp>,
    ) -> Result<Next, StoreError> {
        match self.record(record, turn, None).await? {
            Some(_) => self.docket.next_for_document().await,
            None => Ok(Next::Done),
        }
    }
}
