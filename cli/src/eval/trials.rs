//! Runs labelled rows as a batch, and keeps of each result only what is scored.

use futures::{FutureExt, StreamExt, stream};
use serde_json::json;
use tribunal_core::result::{RunResult, Verdict};
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;
use tribunal_core::task::VerifyOptions;

use crate::args::{Eval, Outside};
use crate::batch::{Checker, Outcome, Results};
use crate::desk::{Desk, Here};
use crate::error::CliError;
use crate::rows::Row;
use crate::terminal::{self, Progress};

pub struct Case<L> {
    pub id: String,
    pub row: Row,
    pub label: L,
}

pub struct Trial {
    /// `None` when the run was incomplete.
    pub verdict: Option<Verdict>,
    pub confidence: Option<f64>,
    /// `None` when the claim has no gold passage.
    pub gold_shown: Option<bool>,
    pub tokens: u64,
    pub cost_usd: Option<f64>,
}

impl Trial {
    pub fn of(result: &RunResult) -> Self {
        let verdict = result.body.verdicts().next();
        Self {
            verdict: verdict.and_then(|verdict| verdict.verdict),
            confidence: verdict.and_then(|verdict| verdict.confidence),
            gold_shown: None,
            tokens: result.tokens_used,
            cost_usd: result.estimated_cost_usd,
        }
    }
}

/// Gives the judge's route, and each case's label and trial in the cases' order.
pub async fn run<L>(
    arguments: &Eval,
    options: VerifyOptions,
    settings: &Settings,
    cases: Vec<Case<L>>,
    score: impl Fn(&L, &RunResult) -> Trial,
) -> Result<(String, Vec<(L, Trial)>), CliError> {
    let here = Here::new(&arguments.route, true, settings).await?;
    let route = judge(&here, &options.strategy)?;
    let results = Results::open(arguments.results.as_deref(), &arguments.claims)?;
    here.prepare(&options.strategy).await;
    let (desk, jobs, total) = (
        Desk::Here(Box::new(here)),
        arguments.jobs.into(),
        cases.len(),
    );
    let (asked, progress) = ((options, Outside::NO_SEARCH), Progress::Silent);
    let checker = &Checker::new(desk, asked, results, jobs, &progress);
    terminal::note(&format!("Scoring {route} on {total} rows."));
    let check = |(at, Case { id, row, label })| async move {
        let outcome = checker.outcome(Ok(row), &json!(id), false).await;
        (at, id, label, outcome)
    };
    let checks = stream::iter(cases.into_iter().enumerate()).map(check);
    let (mut checks, mut trials) = (checks.buffer_unordered(jobs), Vec::new());
    while let Some((at, id, label, outcome)) = checks.next().await {
        let result = match outcome {
            Some(Outcome::Ran { result, .. }) => result,
            Some(Outcome::Bad { refusal, .. }) => return Err(refusal.into()),
            Some(Outcome::Failed(cause)) => return Err(CliError::failed(cause)),
            // The rows that are under way still end, and are kept.
            None => continue,
        };
        let trial = score(&label, &result);
        let failure = result.stages.iter().find_map(|stage| stage.error.as_ref());
        let said = match (trial.verdict, failure) {
            (Some(verdict), _) => json!(verdict).to_string().replace('"', ""),
            (None, Some(failure)) => format!("not checked. {failure}"),
            (None, None) => "not checked".to_owned(),
        };
        terminal::note(&format!("[{}/{total}] {id}: {said}", trials.len() + 1));
        trials.push((at, (label, trial)));
    }
    if trials.len() < total || checker.stop.clone().now_or_never().is_some() {
        return Err(CliError::failed(
            "There is no score, since it was stopped, or one row after another could not be \
             checked. With --results FILE, it goes on from where it stopped.",
        ));
    }
    trials.sort_by_key(|(at, _)| *at);
    let trials: Vec<_> = trials.into_iter().map(|(_, own)| own).collect();
    (checker.results).close(trials.iter().all(|(_, own)| own.verdict.is_some()));
    Ok((route, trials))
}

fn judge(here: &Here, strategy: &str) -> Result<String, CliError> {
    let lines = here.routes().routes;
    let line = |strategy| {
        let mut judges = lines.iter().filter(|line| line.stage == Stage::Judge);
        judges.find(|line| line.strategy.as_deref() == strategy)
    };
    match line(Some(strategy)).or_else(|| line(None)) {
        Some(line) if !line.fallbacks.is_empty() => Err(CliError::invalid(
            "The judge has fallback routes, so the score would not be one model's. Name one with \
             --model.",
        )),
        line => Ok(line.and_then(|line| line.route.clone()).unwrap_or_default()),
    }
}
