//! Runs a job in this process.

use std::time::Duration;

use tribunal_core::result::RunResult;
use tribunal_core::settings::Settings;
use tribunal_pipeline::Progress as Event;
use tribunal_store::Owner;

use super::order::Order;
use crate::args::Route;
use crate::builtin::Audience;
use crate::error::CliError;
use crate::signals::told_to_stop;
use crate::terminal::Progress;
use crate::wiring::{self, Wired};

pub async fn run(
    order: Order,
    route: &Route,
    mut settings: Settings,
) -> Result<RunResult, CliError> {
    route.apply(&mut settings)?;
    let (doing, mut job) = (order.doing(), order.into_job()?);
    let audience = if job.needs_a_model() {
        Audience::Owner
    } else {
        Audience::Public
    };
    let wired = Wired::new(&settings, audience).await?;
    if let Some(options) = job.task().verify_options().filter(|_| job.needs_a_model()) {
        wired.prepare(&options.strategy, &settings).await;
    }
    let stores = job.save_to_history.then(|| wiring::stores(&settings));
    let stores = stores.transpose()?;
    let runs = wiring::runs(wired.services, stores.as_ref());
    let owner = Owner::local();
    job.owner = Some(owner.clone());
    let progress = Progress::start(&settings, doing);
    let listener = |event: Event<'_>| match event {
        Event::Waiting { .. } => progress.warn(&event.to_string()),
        Event::StageEnded(_) => progress.tell(&event.to_string()),
    };
    let id = runs.start(job).await?;
    Ok(tokio::select! {
        biased;
        () = told_to_stop() => runs.cancel(&id, Some(&owner)).await?,
        result = runs.watch(&id, Some(&owner), Duration::MAX, &listener) => result?,
    })
}
