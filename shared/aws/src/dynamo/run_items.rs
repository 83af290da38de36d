//! The items of one run, in the partition `run#KEY`:
//!
//! - `state`: small and not sealed, since it is all that a poll reads;
//! - `input`, `keys`, `outcome#SLOT`, `progress#SLOT`, `draft#SLOT` and `result`: sealed values;
//! - `part#…`: the rest of any value that is too large for one item.

use chrono::DateTime;
use serde_json::json;
use tribunal_store::{Phase, RunKey, RunState, StoreError};

use super::item::{EXPIRES_AT, Expression, Item, damaged, now, number, text};
use super::packing::{Split, compress, decompress, join, parts_prefix, split};
use super::table::Table;
use super::transaction::{Action, Outcome};
use crate::sealing::{Sealed, Sealer};

pub const STATE: &str = "state";
pub const INPUT: &str = "input";
pub const KEYS: &str = "keys";
pub const OUTCOMES: &str = "outcome#";
pub const PROGRESS: &str = "progress#";
pub const DRAFTS: &str = "draft#";
pub const RESULT: &str = "result";
/// With the heads beside them, this many parts stay within the 4 MB of one transaction.
const PARTS_AT_ONCE: usize = 8;

pub struct RunItems<'a> {
    table: &'a Table,
    run: &'a RunKey,
    pk: String,
}

pub struct State {
    pub state: RunState,
    pub expires_at: i64,
    /// The write token of a finished run's result.
    result: Option<String>,
}

impl<'a> RunItems<'a> {
    pub fn new(table: &'a Table, run: &'a RunKey) -> Self {
        let pk = format!("run#{run}");
        Self { table, run, pk }
    }

    pub fn item(&self, sk: &str, expires_at: i64) -> Item {
        Item::new(&self.pk, sk, Some(expires_at))
    }

    pub async fn state(&self) -> Result<Option<State>, StoreError> {
        let Some(item) = self.table.get(&self.pk, STATE).await? else {
            return Ok(None);
        };
        let phase = [Phase::Open, Phase::Finished, Phase::Cancelled]
            .into_iter()
            .find(|phase| item.text("phase") == Ok(phase_name(*phase)));
        let owner = serde_json::from_value(json!(item.text("owner").ok()));
        let started_at = DateTime::from_timestamp_millis(item.number("started_at")?);
        Ok(Some(State {
            state: RunState {
                phase: phase.ok_or_else(damaged)?,
                owner: owner.map_err(|_| damaged())?,
                started_at: started_at.ok_or_else(damaged)?,
                recorded: item.number("recorded")?,
                spent: item.number("spent").unwrap_or_default(),
                waiting: item
                    .json("waiting")
                    .ok()
                    .and_then(|w| serde_json::from_value(w).ok()),
            },
            expires_at: item.number(EXPIRES_AT)?,
            result: item.text("result").ok().map(str::to_owned),
        }))
    }

    pub async fn expiry_while_open(&self) -> Result<Option<i64>, StoreError> {
        let open = self.state().await?.filter(|s| s.state.phase == Phase::Open);
        Ok(open.map(|open| open.expires_at))
    }

    pub async fn seal(
        &self,
        sealer: &Sealer,
        sk: &str,
        value: &[u8],
        expires_at: i64,
    ) -> Result<Split, StoreError> {
        let sealed = sealer.seal(self.run, sk, compress(value)?).await?;
        let mut items = split(&self.pk, sk, &sealed.bytes, Some(expires_at))?;
        items.head = items.head.with("key", text(sealed.key));
        Ok(items)
    }

    pub async fn get(&self, sk: &str) -> Result<Option<Item>, StoreError> {
        self.table.get(&self.pk, sk).await
    }

    pub async fn list(&self, prefix: &str) -> Result<Vec<Item>, StoreError> {
        self.table.list(&self.pk, prefix).await
    }

    pub async fn read(&self, sealer: &Sealer, sk: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let (head, ()) = tokio::join!(self.get(sk), sealer.prepare());
        match head? {
            Some(head) => self.unseal(sealer, &head).await,
            None => Ok(None),
        }
    }

    /// `None` when the value was erased while it was being read.
    pub async fn unseal(
        &self,
        sealer: &Sealer,
        head: &Item,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let sk = head.text("sk")?;
        let Some(bytes) = join(self.table, head).await? else {
            return match self.state().await?.map(|state| state.state.phase) {
                Some(Phase::Open) => Err(damaged()),
                Some(Phase::Finished) if sk == RESULT => Err(damaged()),
                _ => Ok(None),
            };
        };
        let key = head.text("key")?.to_owned();
        let compressed = sealer.open(self.run, sk, Sealed { key, bytes }).await?;
        decompress(&compressed).map(Some)
    }

    /// Writes `parts`, and with the last of them makes `commit`, whose heads are what make them
    /// readable. `guard` must hold for each earlier batch, and counts as the first action.
    pub async fn write(
        &self,
        commit: Vec<Action>,
        mut parts: Vec<Item>,
        guard: Option<Action>,
    ) -> Result<Outcome, StoreError> {
        let put = |part| Action::Put(part, None);
        while parts.len() > PARTS_AT_ONCE {
            let batch = parts.drain(..PARTS_AT_ONCE).map(put);
            let actions = guard.clone().into_iter().chain(batch).collect();
            if let refused @ Outcome::Refused(_) = self.table.transact(&self.pk, actions).await? {
                return Ok(refused);
            }
        }
        let actions = commit.into_iter().chain(parts.into_iter().map(put));
        self.table.transact(&self.pk, actions.collect()).await
    }

    /// Deletes all but the state and the result of a run that has ended. An open run is left alone.
    pub async fn erase(&self) -> Result<(), StoreError> {
        let result = match self.state().await? {
            Some(state) if state.state.phase == Phase::Open => return Ok(()),
            Some(state) => state.result,
            None => None,
        };
        let result_parts = result.as_deref().map(parts_prefix);
        let is_kept = |sk: &str| match &result_parts {
            Some(parts) => sk == STATE || sk == RESULT || sk.starts_with(parts),
            None => sk == STATE,
        };
        let items = self.table.outline((&self.pk, ""), &["sk"]).await?;
        let sort_keys = items.iter().filter_map(|item| item.text("sk").ok());
        let doomed: Vec<_> = sort_keys.filter(|sk| !is_kept(sk)).collect();
        self.table.delete_each(&self.pk, &doomed).await
    }
}

pub fn while_open() -> Expression {
    Expression::when("#phase = :open AND expires_at > :now")
        .with(":open", text(phase_name(Phase::Open)))
        .with(":now", number(now()))
}

pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Open => "open",
        Phase::Finished => "finished",
        Phase::Cancelled => "cancelled",
    }
}
