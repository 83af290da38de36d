//! Storage traits, with in-memory and SQLite implementations.

mod counters;
mod cursor;
mod error;
mod format;
mod history;
mod ids;
mod keys;
mod leases;
mod memory;
mod records;
mod runs;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::sync::Arc;

pub use counters::{Allowance, Counters};
pub use cursor::Cursors;
pub use error::StoreError;
pub use format::{check_format, read_versioned};
pub use history::{History, HistoryEntry, HistoryPage, RunKind};
pub use ids::{Owner, RunId, RunKey, digest, digest_of, random_hex};
pub use keys::{AccessKeys, KeyInfo, KeyStore, NewKey};
pub use leases::{Lease, Leases, MemoryLeases};
pub use memory::MemoryRuns;
pub use records::{Entry, Kind, NewRecord, Page, RECORD_BYTES, Records, SUMMARY_BYTES};
pub use runs::{NewRun, Phase, RunState, RunStore, Waiting, Write};

/// Everything that outlives a run.
#[derive(Clone)]
pub struct Stores {
    pub records: Arc<dyn Records>,
    /// Coordination is a separate trust domain, so its records have a store of their own.
    pub handoffs: Arc<dyn Records>,
    pub keys: AccessKeys,
    pub counters: Arc<dyn Counters>,
    pub leases: Arc<dyn Leases>,
    /// `sqlite` or `dynamodb`.
    pub name: &'static str,
}

impl Stores {
    pub fn history(&self) -> History {
        History::new(self.records.clone())
    }
}
