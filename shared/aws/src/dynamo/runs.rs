//! Sealed, short-lived run records. [`RunItems`] describes their layout.

use std::collections::BTreeMap;
use std::time::Duration;

use async_trait::async_trait;
use chrono::Utc;
use serde_json::json;
use tribunal_core::limits::{RESULT_LIFETIME, RUN_TIME};
use tribunal_core::stage::StageRecord;
use tribunal_store::{NewRun, Phase, RunKey, RunState, RunStore, StoreError, Waiting, Write};

use super::item::{Expression, damaged, number, text};
use super::run_items::{
    DRAFTS, INPUT, KEYS, OUTCOMES, PROGRESS, RESULT, RunItems, STATE, phase_name, while_open,
};
use super::table::{Table, pause};
use super::transaction::{Action, Outcome};
use crate::clients::Aws;
use crate::sealing::Sealer;

const RESULT_TRIES: u32 = 3;

pub struct DynamoRuns {
    table: Table,
    sealer: Sealer,
    key_sealer: Option<Sealer>,
}

impl DynamoRuns {
    /// Callers' keys go under `key_sealer`. A function without it can erase them but not read them.
    pub fn new(aws: &Aws, table: &str, sealer: Sealer, key_sealer: Option<Sealer>) -> Self {
        Self {
            table: Table::new(aws, table),
            sealer,
            key_sealer,
        }
    }

    fn items<'a>(&'a self, run: &'a RunKey) -> RunItems<'a> {
        RunItems::new(&self.table, run)
    }

    fn key_sealer(&self) -> Result<&Sealer, StoreError> {
        let missing = || StoreError::Unreadable("this function may not use callers' keys".into());
        self.key_sealer.as_ref().ok_or_else(missing)
    }

    /// The input and the keys go in the same transaction that ends the run.
    async fn close(&self, run: &RunKey, result: Option<Vec<u8>>) -> Result<Write, StoreError> {
        let items = self.items(run);
        let expires_at = (Utc::now() + RESULT_LIFETIME).timestamp();
        let end = while_open().with(":expires_at", number(expires_at));
        let (end, head, parts) = match result {
            Some(result) => {
                let result = items
                    .seal(&self.sealer, RESULT, &result, expires_at)
                    .await?;
                let end = end
                    .then("SET #phase = :phase, expires_at = :expires_at, #result = :result")
                    .with(":phase", text(phase_name(Phase::Finished)))
                    .with(":result", text(result.write));
                (end, Some(result.head), result.rest)
            }
            None => {
                let end = end
                    .then("SET #phase = :phase, expires_at = :expires_at")
                    .with(":phase", text(phase_name(Phase::Cancelled)));
                (end, None, Vec::new())
            }
        };
        let mut commit = vec![
            Action::Update(STATE.to_owned(), end),
            Action::Delete(INPUT.to_owned(), None),
            Action::Delete(KEYS.to_owned(), None),
        ];
        commit.extend(head.map(|head| Action::Put(head, None)));
        let outcome = items.write(commit, parts, still_open()).await?;
        items.erase().await?;
        Ok(match outcome {
            Outcome::Done => Write::Done,
            Outcome::Refused(_) => Write::Closed,
        })
    }
}

#[async_trait]
impl RunStore for DynamoRuns {
    async fn open(&self, run: &RunKey, new: NewRun) -> Result<(), StoreError> {
        let (items, now) = (self.items(run), Utc::now());
        let expires_at = (now + RUN_TIME + RESULT_LIFETIME).timestamp();
        let state = items
            .item(STATE, expires_at)
            .with("phase", text(phase_name(Phase::Open)))
            .with_some("owner", new.owner.map(|owner| text(owner.as_str())))
            .with("started_at", number(now.timestamp_millis()))
            .with("recorded", number(0))
            .with("spent", number(0));
        let input = items.seal(&self.sealer, INPUT, &new.input, expires_at);
        let keys = async {
            let Some(keys) = &new.caller_keys else {
                return Ok(None);
            };
            let sealed = items.seal(self.key_sealer()?, KEYS, keys, expires_at);
            sealed.await.map(Some)
        };
        let (input, keys) = tokio::try_join!(input, keys)?;
        let (mut commit, mut parts) = (vec![Action::Put(state, None)], Vec::new());
        for value in [input].into_iter().chain(keys) {
            commit.push(Action::Put(value.head, None));
            parts.extend(value.rest);
        }
        items.write(commit, parts, None).await.map(drop)
    }

    async fn state(&self, run: &RunKey) -> Result<Option<RunState>, StoreError> {
        Ok(self.items(run).state().await?.map(|state| state.state))
    }

    async fn changed(&self, _run: &RunKey, _seen: &RunState, waited: Duration) {
        tokio::time::sleep(poll_pause(waited)).await;
    }

    async fn input(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        self.items(run).read(&self.sealer, INPUT).await
    }

    async fn caller_keys(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        self.items(run).read(self.key_sealer()?, KEYS).await
    }

    async fn outcome(&self, run: &RunKey, slot: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let sk = format!("{OUTCOMES}{slot}");
        self.items(run).read(&self.sealer, &sk).await
    }

    async fn outcomes(&self, run: &RunKey) -> Result<BTreeMap<String, Vec<u8>>, StoreError> {
        let items = self.items(run);
        let (heads, ()) = tokio::join!(items.list(OUTCOMES), self.sealer.prepare());
        let mut outcomes = BTreeMap::new();
        for head in heads? {
            let slot = head.text("sk")?.strip_prefix(OUTCOMES).unwrap_or_default();
            let outcome = items.unseal(&self.sealer, &head).await?;
            outcomes.extend(outcome.map(|outcome| (slot.to_owned(), outcome)));
        }
        Ok(outcomes)
    }

    async fn progress(&self, run: &RunKey) -> Result<Vec<StageRecord>, StoreError> {
        let items = self.items(run);
        let mut heads = items.list(PROGRESS).await?;
        heads.sort_by_cached_key(|head| head.number::<i64>("at").ok());
        let mut records = Vec::new();
        for head in heads {
            if let Some(record) = items.unseal(&self.sealer, &head).await? {
                records.push(serde_json::from_slice(&record).map_err(|_| damaged())?);
            }
        }
        Ok(records)
    }

    async fn record(
        &self,
        run: &RunKey,
        slot: &str,
        outcome: Vec<u8>,
        record: &StageRecord,
    ) -> Result<Write, StoreError> {
        let items = self.items(run);
        let (sealer, Some(expires_at)) = (&self.sealer, items.expiry_while_open().await?) else {
            return Ok(Write::Closed);
        };
        let sk = format!("{OUTCOMES}{slot}");
        let mut outcome = items.seal(sealer, &sk, &outcome, expires_at).await?;
        let spent = number(record.nanodollars());
        // The record is sealed too, since a caller can choose its model's name.
        let (sk, record) = (format!("{PROGRESS}{slot}"), json!(record).to_string());
        let progress = items
            .seal(sealer, &sk, record.as_bytes(), expires_at)
            .await?;
        outcome.rest.extend(progress.rest);

        let count = while_open()
            .then("ADD #recorded :one, #spent :spent")
            .with(":spent", spent);
        let is_empty = Expression::when("attribute_not_exists(pk)");
        let at = number(Utc::now().timestamp_micros());
        let commit = vec![
            Action::Update(STATE.to_owned(), count.with(":one", number(1))),
            Action::Put(outcome.head, Some(is_empty)),
            Action::Put(progress.head.with("at", at), None),
        ];
        Ok(
            match items.write(commit, outcome.rest, still_open()).await? {
                Outcome::Done => Write::Done,
                Outcome::Refused(0) => Write::Closed,
                Outcome::Refused(_) => Write::AlreadyRecorded,
            },
        )
    }

    async fn pause(
        &self,
        run: &RunKey,
        slot: &str,
        draft: Vec<u8>,
        waiting: Waiting,
    ) -> Result<Write, StoreError> {
        let (items, sk) = (self.items(run), format!("{DRAFTS}{slot}"));
        let Some(expires_at) = items.expiry_while_open().await? else {
            return Ok(Write::Closed);
        };
        let draft = items.seal(&self.sealer, &sk, &draft, expires_at).await?;
        let note = while_open().then("SET #waiting = :waiting");
        let note = note.with(":waiting", text(json!(waiting).to_string()));
        let commit = vec![
            Action::Update(STATE.to_owned(), note),
            Action::Put(draft.head, None),
        ];
        Ok(match items.write(commit, draft.rest, still_open()).await? {
            Outcome::Done => Write::Done,
            Outcome::Refused(_) => Write::Closed,
        })
    }

    async fn draft(&self, run: &RunKey, slot: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.items(run)
            .read(&self.sealer, &format!("{DRAFTS}{slot}"))
            .await
    }

    async fn finish(&self, run: &RunKey, result: Vec<u8>) -> Result<Write, StoreError> {
        self.close(run, Some(result)).await
    }

    async fn cancel(&self, run: &RunKey) -> Result<Write, StoreError> {
        self.close(run, None).await
    }

    async fn erase_leftovers(&self, run: &RunKey) -> Result<(), StoreError> {
        self.items(run).erase().await
    }

    async fn result(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        let items = self.items(run);
        // A transaction's items become visible one by one, so a poll can see the end before the result.
        for attempt in 0..RESULT_TRIES {
            if let found @ Ok(Some(_)) = items.read(&self.sealer, RESULT).await {
                return found;
            }
            if self.state(run).await?.map(|state| state.phase) != Some(Phase::Finished) {
                return Ok(None);
            }
            pause(attempt).await;
        }
        items
            .read(&self.sealer, RESULT)
            .await?
            .ok_or_else(damaged)
            .map(Some)
    }
}

fn still_open() -> Option<Action> {
    Some(Action::Check(STATE.to_owned(), while_open()))
}

/// A short run's result is late by one pause at most, which leaves half of 150 ms for two reads.
/// After that the pause stays under 3% of the time waited.
fn poll_pause(waited: Duration) -> Duration {
    match waited.as_secs() {
        0..10 => Duration::from_millis(70),
        _ => (waited / 40).min(Duration::from_secs(1)),
    }
}
