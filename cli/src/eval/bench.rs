//! One route, and the trials that it has been put through.

use futures::{FutureExt, StreamExt, future, stream};
use tribunal_core::result::RunResult;
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;
use tribunal_core::task::VerifyOptions;

use super::journal::{Journal, Trial};
use crate::args::Eval;
use crate::desk::{Here, Order, Watch};
use crate::error::CliError;
use crate::terminal;

pub struct Bench {
    pub route: String,
    desk: Here,
    jobs: usize,
}

impl Bench {
    pub async fn new(
        arguments: &Eval,
        options: &VerifyOptions,
        settings: Settings,
    ) -> Result<Self, CliError> {
        let desk = Here::new(&arguments.route, true, &settings).await?;
        let lines = desk.routes().routes;
        let line = |strategy| {
            lines
                .iter()
                .find(|l| l.stage == Stage::Judge && l.strategy.as_deref() == strategy)
        };
        let judge = line(Some(&*options.strategy)).or_else(|| line(None));
        if judge.is_some_and(|line| !line.fallbacks.is_empty()) {
            return Err(CliError::invalid(
                "The judge has fallback routes, so the score would not be one model's. Name one with \
                 --model.",
            ));
        }
        desk.prepare(&options.strategy).await;
        Ok(Self {
            route: judge
                .and_then(|line| line.route.clone())
                .unwrap_or_default(),
            desk,
            jobs: arguments.jobs.into(),
        })
    }

    /// Changes with the prompts and the routes, as a batch's key does.
    pub fn digest(&self) -> String {
        tribunal_store::digest(self.desk.setup().as_bytes())
    }

    pub async fn run(&self, order: Order) -> Result<RunResult, CliError> {
        // Each trial is kept as it ends, so Ctrl-C may simply end the process.
        let stop = &future::pending().boxed().shared();
        let watch = Watch {
            stop,
            tell: &|_| {},
            warn: &|_| {},
            keep: None,
        };
        self.desk.run(order, watch).await
    }

    /// `pending` are those of `total` trials that the journal lacks.
    pub async fn complete(
        &self,
        journal: &mut Journal,
        pending: Vec<impl Future<Output = Result<Trial, CliError>>>,
        total: usize,
    ) -> Result<(), CliError> {
        let (route, mut done) = (&self.route, total - pending.len());
        terminal::note(&format!(
            "Scoring {route} on {total} rows, of which {done} are done already."
        ));
        let mut trials = stream::iter(pending).buffer_unordered(self.jobs);
        while let Some(trial) = trials.next().await {
            let trial = trial?;
            done += 1;
            terminal::note(&format!("[{done}/{total}] {trial}"));
            journal.add(trial)?;
        }
        Ok(())
    }
}
