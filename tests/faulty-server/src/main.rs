//! `tribunal serve`, except that a run whose text holds `crash-at-STAGE` or `hang-at-STAGE` has that
//! stage panic or hang just before it records its outcome. The one argument is the address.

use std::collections::BTreeMap;
use std::error::Error;
use std::future::pending;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::net::TcpListener;
use tribunal_core::settings::Settings;
use tribunal_core::stage::StageRecord;
use tribunal_pipeline::{FixedServices, Runs};
use tribunal_server::{Parts, Placement, Server};
use tribunal_store::{
    MemoryRuns, NewRun, RunKey, RunState, RunStore, StoreError, Stores, Waiting, Write,
};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let settings: Settings = std::env::vars().collect();
    let address = std::env::args().nth(1).ok_or("give an address")?;
    let data = settings.get("TRIBUNAL_DATA_DIR");
    let stores = Stores::sqlite(Path::new(data.ok_or("set TRIBUNAL_DATA_DIR")?));
    let services = Arc::new(FixedServices::new(settings.clone(), None)?);
    let parts = Parts {
        reader: Arc::new(tribunal_documents::TextOnly),
        disk: None,
        routes: services.operator_models().report(),
        runs: Runs::embedded(Arc::new(Faulty::default()), services, Some(&stores)),
        stores,
        settings,
        uploads: None,
    };
    let listener = TcpListener::bind(address).await?;
    let server = Server::new(parts, Placement::Listening(listener.local_addr()?))?;
    Ok(server.serve(listener, pending::<()>()).await?)
}

#[derive(Default)]
struct Faulty(MemoryRuns);

#[async_trait]
impl RunStore for Faulty {
    async fn record(
        &self,
        run: &RunKey,
        slot: &str,
        outcome: Vec<u8>,
        record: &StageRecord,
    ) -> Result<Write, StoreError> {
        let input = self.0.input(run).await?.unwrap_or_default();
        let input = String::from_utf8_lossy(&input);
        // The record of the loss itself has an error, and gets through.
        let asks_to = |fault| {
            record.error.is_none() && input.contains(&format!("{fault}-at-{}", record.stage))
        };
        assert!(!asks_to("crash"), "crashing, as the test asked");
        if asks_to("hang") {
            pending::<()>().await;
        }
        self.0.record(run, slot, outcome, record).await
    }

    async fn open(&self, run: &RunKey, new: NewRun) -> Result<(), StoreError> {
        self.0.open(run, new).await
    }

    async fn state(&self, run: &RunKey) -> Result<Option<RunState>, StoreError> {
        self.0.state(run).await
    }

    async fn changed(&self, run: &RunKey, seen: &RunState, waited: Duration) {
        self.0.changed(run, seen, waited).await;
    }

    async fn input(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        self.0.input(run).await
    }

    async fn caller_keys(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        self.0.caller_keys(run).await
    }

    async fn outcome(&self, run: &RunKey, slot: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.0.outcome(run, slot).await
    }

    async fn outcomes(&self, run: &RunKey) -> Result<BTreeMap<String, Vec<u8>>, StoreError> {
        self.0.outcomes(run).await
    }

    async fn progress(&self, run: &RunKey) -> Result<Vec<StageRecord>, StoreError> {
        self.0.progress(run).await
    }

    async fn pause(
        &self,
        run: &RunKey,
        slot: &str,
        draft: Vec<u8>,
        waiting: Waiting,
    ) -> Result<Write, StoreError> {
        self.0.pause(run, slot, draft, waiting).await
    }

    async fn draft(&self, run: &RunKey, slot: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.0.draft(run, slot).await
    }

    async fn finish(&self, run: &RunKey, result: Vec<u8>) -> Result<Write, StoreError> {
        self.0.finish(run, result).await
    }

    async fn cancel(&self, run: &RunKey) -> Result<Write, StoreError> {
        self.0.cancel(run).await
    }

    async fn erase_leftovers(&self, run: &RunKey) -> Result<(), StoreError> {
        self.0.erase_leftovers(run).await
    }

    async fn result(&self, run: &RunKey) -> Result<Option<Vec<u8>>, StoreError> {
        self.0.result(run).await
    }
}
