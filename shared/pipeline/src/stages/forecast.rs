//! What calls will cost, before they are made.

use tribunal_core::claim::Claim;
use tribunal_core::limits::grouped;
use tribunal_core::result::Estimate;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::run::spending::{Cap, TOKENS_A_DOLLAR, charge, dollars};
use tribunal_core::stage::Stage;
use tribunal_core::task::Depth;
use tribunal_models::{Model, Prompt, Usage};
use tribunal_text::tokens::likely;

use super::context::StageContext;
use crate::open_run::OpenRun;
use crate::prompts::{self, Evidence, Question, Schemas};
use crate::readers;
use crate::schedule::Showing;
use crate::slot::Slot;

/// No provider caches a shorter opening.
const LEAST_CACHED: usize = 1_024;
/// A reply takes about one part in this many of the room that it is given.
const REPLY_SHARE: u64 = 3;
/// Chosen passages come to about this share of their budget, which errs high.
const FILLED: f64 = 0.75;

impl StageContext<'_> {
    /// Sources are shown whole where the judge has room for them and the cap allows it.
    pub(super) async fn forecast(
        &self,
        judge: Model,
        calls: Vec<Vec<(usize, Claim)>>,
    ) -> Result<(Estimate, Showing), Failure> {
        let question = self
            .question(Vec::new())
            .map_err(|_| Failure::no_outcome(self.slot.stage()))?;
        let is_planned = self.task().searches() && self.task().depth() != Depth::Quick;
        let planner = match is_planned {
            true => self.model(Stage::Search).await.ok(),
            false => None,
        };
        let cap = self.cap();
        let work = move |run: &OpenRun| {
            let calls = calls
                .into_iter()
                .map(|claims| question.with(claims))
                .collect();
            Forecast {
                run,
                judge,
                planner,
                calls,
                cap,
            }
            .best()
        };
        Ok(self.off_thread(work).await)
    }

    /// `Err` when asking `model` would take the run past its cap, once `spent` dollars are gone.
    pub(super) fn within_cap(
        &self,
        model: &Model,
        prompt: &Prompt,
        spent: f64,
    ) -> Result<(), Failure> {
        let mut usage = usage_of(prompt);
        let shared = likely(&prompt.user[..prompt.shared_bytes]);
        if spent > 0.0 && model.caches_prefix_of(shared) {
            usage.cache_read = (shared as u64).min(usage.input);
            usage.input -= usage.cache_read;
        }
        // The seats are asked at the same moment.
        let at_once = match self.slot {
            Slot::Judge(..) => 1.0,
            _ => self.task().seats().len().max(1) as f64,
        };
        let (needed, cap) = (
            spent + at_once * charge(usage.total(), model.cost_of(&usage)),
            self.cap().usd(),
        );
        let (message, remedy) = match spent > 0.0 {
            _ if needed <= cap => return Ok(()),
            true => (
                format!("The run stopped at its cap on cost, {}.", dollars(cap)),
                "To go on, run it again with this result as --since, or with a higher --max-cost."
                    .to_owned(),
            ),
            false => (
                format!(
                    "This would cost about {}, and the cap is {}.",
                    dollars(needed),
                    dollars(cap)
                ),
                Cap::remedy(needed),
            ),
        };
        Err(Failure::new(FailureCode::CostCapReached, message, remedy))
    }
}

pub(super) fn past_cap(estimate: &Estimate) -> Failure {
    let mut message = format!("Nothing was asked. {estimate}");
    if estimate.cost_usd.is_none() {
        message += &format!(
            " With no price, a dollar stands for {} tokens.",
            grouped(TOKENS_A_DOLLAR as usize)
        );
    }
    let remedy = Cap::remedy(charge(estimate.tokens, estimate.cost_usd));
    Failure::new(FailureCode::CostCapReached, message, remedy)
}

struct Forecast<'a> {
    run: &'a OpenRun,
    judge: Model,
    planner: Option<Model>,
    calls: Vec<Question>,
    cap: Cap,
}

impl Forecast<'_> {
    fn best(&self) -> (Estimate, Showing) {
        let (size, depth) = (
            self.run.supplied().tokens(),
            self.run.input.request.task.depth(),
        );
        let fits_anyway = self.calls.iter().all(|call| size <= self.budget(call));
        let has_room = depth != Depth::Quick && size <= readers::whole_room(&self.judge);
        if self.judge.builtin().is_some() {
            return (self.estimate(None), Showing::Chosen);
        }
        if let Some(first) = self
            .calls
            .first()
            .filter(|_| size > 0 && (fits_anyway || has_room))
        {
            let passages = &self.run.whole();
            let with = Evidence {
                passages,
                ..Evidence::default()
            };
            let tokens =
                self.usage(first, with).input - self.usage(first, Evidence::default()).input;
            let estimate = self.estimate(Some(tokens));
            // A review keeps half of its cap for the seats.
            let share = if self.run.input.request.checks_facts() {
                0.5
            } else {
                1.0
            };
            let is_dear = charge(estimate.tokens, estimate.cost_usd) > share * self.cap.usd();
            match self.calls.len() > 1 && tokens as usize >= LEAST_CACHED {
                _ if is_dear && !fits_anyway => {}
                true => return (estimate, Showing::Cached),
                false => return (estimate, Showing::Whole),
            }
        }
        (self.estimate(None), Showing::Chosen)
    }

    /// `whole` is the tokens of the caller's sources, when they are shown whole.
    fn estimate(&self, whole: Option<u64>) -> Estimate {
        let mut estimate = Estimate {
            cost_usd: Some(0.0),
            max_cost_usd: self.cap.usd(),
            shows_sources_whole: whole.is_some(),
            ..Estimate::default()
        };
        let is_cached = self.calls.len() > 1
            && whole.is_some_and(|own| self.judge.caches_prefix_of(own as usize));
        for (at, call) in self.calls.iter().enumerate() {
            let chosen = match (self.run.input.request.task.searches(), whole) {
                (true, _) => self.budget(call),
                (false, None) => self.budget(call).min(self.run.supplied().tokens()),
                (false, Some(_)) => 0,
            };
            let mut usage = self.usage(call, Evidence::default());
            usage.input += (chosen as f64 * FILLED) as u64;
            *match (is_cached, at) {
                (true, 0) => &mut usage.cache_write,
                (true, _) => &mut usage.cache_read,
                (false, _) => &mut usage.input,
            } += whole.unwrap_or(0);
            add(&mut estimate, &self.judge, usage);
            if let Some(planner) = &self.planner {
                add(
                    &mut estimate,
                    planner,
                    usage_of(&prompts::claim_plan(call, call.strategy.tools)),
                );
            }
        }
        estimate.is_within_cap = charge(estimate.tokens, estimate.cost_usd) <= self.cap.usd();
        estimate
    }

    fn usage(&self, call: &Question, evidence: Evidence) -> Usage {
        usage_of(&prompts::judge(
            call,
            evidence,
            Schemas::suiting(&self.judge),
        ))
    }

    fn budget(&self, call: &Question) -> usize {
        let depth = self.run.input.request.task.depth();
        readers::chosen_tokens(depth, call.claims.len()).min(self.judge.context_room() / 3)
    }
}

/// The built-in judge has no route, and costs nothing.
fn add(estimate: &mut Estimate, model: &Model, usage: Usage) {
    let Some(route) = model.route() else { return };
    estimate.calls += 1;
    estimate.tokens += usage.total();
    estimate.input_tokens += usage.prompt();
    estimate.cached_tokens += usage.cache_read;
    estimate.cost_usd = estimate
        .cost_usd
        .zip(model.cost_of(&usage))
        .map(|(sum, own)| sum + own);
    if !estimate.destinations.contains(&route) {
        estimate.destinations.push(route);
    }
}

fn usage_of(prompt: &Prompt) -> Usage {
    let parts = [&prompt.system, &prompt.user, &prompt.schema.to_string()];
    Usage {
        input: parts.into_iter().map(|part| likely(part) as u64).sum(),
        output: u64::from(prompt.reply_tokens) / REPLY_SHARE,
        ..Usage::default()
    }
}
