//! Tries a route with a request of each stage's real size and schema, and says what its key allows.

mod samples;

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tribunal_core::limits::grouped;
use tribunal_core::refusal::Refusal;
use tribunal_core::run::throttle::RateLimit;
use tribunal_core::settings::Settings;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_core::task::Depth;
use tribunal_models::{LocalStates, Model, RouteProbe, RouteUse, Trail};
use tribunal_text::wording::listed;

use crate::progress::Progress;
use crate::stage_time::stage_time;

/// A local model may have to be loaded first.
const PROBE_TIME: Duration = Duration::from_secs(180);

#[derive(Debug, Clone)]
pub struct RouteTrial {
    /// One tiny call. When that fails, no stage is tried.
    pub probe: RouteProbe,
    pub stages: Vec<StageTrial>,
    /// As the provider stated them.
    pub limits: Vec<RateLimit>,
}

#[derive(Debug, Clone)]
pub struct StageTrial {
    pub stage: Stage,
    pub record: StageRecord,
    /// Estimated.
    pub prompt_tokens: usize,
    /// What the request counted against a limit on tokens.
    pub counted_tokens: usize,
    pub evidence_tokens: Option<usize>,
    pub is_schema_refused: bool,
}

/// Tries the stages that `used` lists, one at a time. `listener` hears of each wait for a limit.
pub async fn try_route(
    used: &RouteUse,
    settings: &Settings,
    listener: &(dyn Fn(Progress<'_>) + Send + Sync),
) -> Result<RouteTrial, Refusal> {
    let (time, states) = (stage_time(settings)?, Arc::new(LocalStates::default()));
    let current = || used.model.clone().sharing(states.clone());
    let first = RouteUse {
        model: current().await,
        ..used.clone()
    };
    let probe = first.probe(Instant::now() + PROBE_TIME.min(time)).await;
    let mut trial = RouteTrial {
        probe,
        stages: Vec::new(),
        limits: Vec::new(),
    };
    for &stage in used.stages.iter().filter(|_| trial.probe.error.is_none()) {
        let deadline = Instant::now() + time;
        let (tried, limits) = try_stage(stage, &current().await, deadline, listener).await;
        trial.stages.push(tried);
        if !limits.is_empty() {
            trial.limits = limits;
        }
    }
    Ok(trial)
}

async fn try_stage(
    stage: Stage,
    model: &Model,
    deadline: Instant,
    listener: &(dyn Fn(Progress<'_>) + Send + Sync),
) -> (StageTrial, Vec<RateLimit>) {
    let (sample, mut trail) = (samples::sample(stage, model), Trail::default());
    let validate = |reply: &_| samples::validate(stage, reply);
    let answer = loop {
        let answer = model
            .try_now(&sample.prompt, deadline, &validate, &mut trail)
            .await;
        let Some(pause) = answer
            .pause
            .as_ref()
            .filter(|p| Instant::now() + p.wait < deadline)
        else {
            break answer;
        };
        let (throttle, seconds) = (&pause.throttle, pause.wait.as_secs_f64().ceil() as i64);
        listener(Progress::Waiting { throttle, seconds });
        sleep(pause.wait).await;
    };
    let tried = StageTrial {
        stage,
        record: answer.record,
        prompt_tokens: sample.prompt.tokens(),
        counted_tokens: answer.counted_tokens,
        evidence_tokens: sample.evidence_tokens,
        is_schema_refused: answer.is_schema_refused,
    };
    (tried, answer.limits)
}

impl RouteTrial {
    /// What the key's limits come to, in sentences. `None` when no stage was answered.
    pub fn allowance(&self) -> Option<String> {
        let answered = self
            .stages
            .iter()
            .filter(|tried| tried.record.error.is_none());
        answered.clone().next()?;
        let mut said = if self.limits.is_empty() {
            "The provider states no limits, so a run learns them from its refusals.".to_owned()
        } else {
            let rates = [
                self.rate("claim", &[Stage::Search, Stage::Judge]),
                self.rate("review", &[Stage::X, Stage::Z, Stage::Cs]),
            ];
            let rates: Vec<String> = rates.into_iter().flatten().collect();
            let meaning = match rates.join(", or ") {
                none if none.is_empty() => none,
                rates => format!(": with full evidence, about {rates}"),
            };
            format!("The key allows {}{meaning}.", listed(&self.limits))
        };
        let usual = Depth::Standard.evidence_tokens();
        let least = answered.filter_map(|tried| tried.evidence_tokens).min();
        if let Some(tokens) = least.filter(|tokens| *tokens < usual) {
            let (tokens, usual) = (grouped(tokens), grouped(usual));
            said += &format!(
                " A prompt has room for {tokens} tokens of evidence, of the usual {usual}."
            );
        }
        Some(said)
    }

    /// How often this route can do its part of a job, which is those of `stages` that it serves.
    fn rate(&self, job: &str, stages: &[Stage]) -> Option<String> {
        let own = self
            .stages
            .iter()
            .filter(|tried| stages.contains(&tried.stage));
        let own: Vec<&StageTrial> = own.collect();
        if own.is_empty() || own.iter().any(|tried| tried.record.error.is_some()) {
            return None;
        }
        let tokens: usize = own.iter().map(|tried| tried.counted_tokens).sum();
        let by = |limit: &RateLimit| match *limit {
            RateLimit::Requests(count) => count as f64 / own.len() as f64,
            RateLimit::Tokens(count) => count as f64 / tokens as f64,
        };
        let a_minute = self.limits.iter().map(by).min_by(f64::total_cmp)?;
        Some(match a_minute as usize {
            0 => format!("one {job} in {:.0} seconds", 60.0 / a_minute),
            1 => format!("1 {job} a minute"),
            count => format!("{} {job}s a minute", grouped(count)),
        })
    }
}
