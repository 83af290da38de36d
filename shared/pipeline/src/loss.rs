//! What follows a stage that crashed or timed out.

use tribunal_core::claim::case::Next;
use tribunal_store::{RunStore, StoreError};

use crate::docket::Docket;
use crate::open_run::OpenRun;
use crate::runner::Order;
use crate::slot::{Recorded, Slot};

/// Fills the slot of the stage that `lost` asked for with its failure, so that a late write from
/// that stage loses, and says what to do next. If the stage did leave an outcome, that stands.
pub async fn record_loss(store: &dyn RunStore, lost: &Order) -> Result<Next, StoreError> {
    let slot = match lost.next {
        Next::LookUp { turn } => Slot::LookUp(turn),
        Next::Search { round } => Slot::Search(lost.sitting, round),
        Next::Judge { round } => Slot::Judge(lost.sitting, round),
        _ => return Ok(Next::Done),
    };
    let Some(run) = OpenRun::read(store, &lost.run).await? else {
        return Ok(Next::Done);
    };
    let docket = Docket::new(store, run);
    if docket.run.input.request.lists_sentences() {
        docket.extracted().await?;
    }
    match docket
        .write(slot, Recorded::<()>::lost(slot.stage()))
        .await?
    {
        Some(_) if matches!(slot, Slot::LookUp(_)) => docket.next_for_document().await,
        Some(_) => docket.next(lost.sitting).await,
        None => Ok(Next::Done),
    }
}
