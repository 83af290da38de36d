//! Runs orders in this process, where they share each route's pace.

use std::pin::pin;
use std::time::Duration;

use serde_json::json;
use tokio::sync::Notify;
use tribunal_core::result::RunResult;
use tribunal_core::settings::Settings;
use tribunal_models::RoutesReport;
use tribunal_pipeline::{Progress as Event, prompts};
use tribunal_sources::Destinations;
use tribunal_store::Owner;

use super::order::{Order, Watch};
use crate::args::Route;
use crate::builtin::Audience;
use crate::error::CliError;
use crate::wiring::{self, Wired};

pub struct Here {
    pub(super) destinations: Destinations,
    wired: Wired,
    settings: Settings,
}

impl Here {
    pub async fn new(
        route: &Route,
        needs_a_model: bool,
        settings: &Settings,
    ) -> Result<Self, CliError> {
        let mut settings = settings.clone();
        route.apply(&mut settings)?;
        let audience = if needs_a_model {
            Audience::Owner
        } else {
            Audience::Public
        };
        let wired = Wired::new(&settings, audience).await?;
        Ok(Self {
            destinations: Destinations::with_hosts(&settings),
            wired,
            settings,
        })
    }

    pub async fn prepare(&self, strategy: &str) {
        self.wired.prepare(strategy, &self.settings).await;
    }

    pub fn routes(&self) -> RoutesReport {
        self.wired.services.operator_models().report()
    }

    pub fn setup(&self) -> String {
        let routes = self
            .routes()
            .routes
            .into_iter()
            .map(|own| (own.stage, own.strategy, own.route));
        json!([
            Vec::from_iter(routes),
            prompts::live(),
            self.settings.get("TRIBUNAL_BUILTIN_DIR")
        ])
        .to_string()
    }

    pub async fn run(&self, order: Order, watch: Watch<'_>) -> Result<RunResult, CliError> {
        let (mut job, owner) = (order.into_job()?, Owner::local());
        job.owner = Some(owner.clone());
        let stores = job
            .save_to_history
            .then(|| wiring::stores(&self.settings))
            .transpose()?;
        // A store of its own, so that its result is not held for the rest of a long batch.
        let runs = wiring::runs(self.wired.services.clone(), stores.as_ref());
        let paid = Notify::new();
        let listener = |event: Event<'_>| match event {
            Event::Waiting { .. } => (watch.warn)(&event.to_string()),
            Event::StageEnded(record) => {
                (watch.tell)(&event.to_string());
                if record.attempts > 0 {
                    paid.notify_one();
                }
            }
        };
        let id = runs.start(job).await?;
        let mut result = pin!(runs.watch(&id, Some(&owner), Duration::MAX, &listener));
        loop {
            tokio::select! {
                biased;
                () = watch.stop.clone() => return Ok(runs.cancel(&id, Some(&owner)).await?),
                result = &mut result => return Ok(result?),
                () = paid.notified() => if let Some(keep) = watch.keep {
                    keep(runs.reusable(&id).await?);
                },
            }
        }
    }
}
