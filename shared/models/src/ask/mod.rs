//! Asks one stage's routes in turn, until one gives a valid reply.

mod accept;
mod answer;
mod attempt;
mod lane;
mod trail;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tribunal_core::refusal::Refusal;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::run::throttle::Throttle;
use tribunal_core::settings::Settings;
use tribunal_core::stage::{FailedRoute, Stage, StageRecord};

pub use self::accept::Validate;
pub use self::answer::{Answer, Pause};
use self::attempt::Attempt;
use self::lane::{Known, Lane};
pub use self::trail::Trail;
use crate::caching;
use crate::caller::CallerKey;
use crate::cause::Cause;
use crate::explain::explain;
use crate::fault::Fault;
use crate::limits::Limits;
use crate::prompt::Prompt;
use crate::provider::JsonMode;
use crate::retry::Policy;
use crate::room::Room;
use crate::route::Route;
use crate::state::{LocalStates, RouteState, RouteStates, consult};
use crate::usage::Usage;

/// One stage's route and its fallbacks.
#[derive(Clone)]
pub struct Model {
    stage: Stage,
    routes: Vec<Route>,
    /// What a failure's message begins with.
    subject: String,
    /// The setting to change when the model is the trouble.
    variable: String,
    states: Arc<dyn RouteStates>,
    /// Of the first route.
    known: Known,
    /// In place of any route.
    builtin: Option<String>,
}

impl Model {
    /// The caller's route alone. It works whatever the state of the operator's routes and keys.
    pub fn for_caller(
        settings: &Settings,
        stage: Stage,
        caller: &CallerKey,
    ) -> Result<Self, Refusal> {
        let route = Route::for_caller(settings, caller)?;
        let place = "the call's provider value".to_owned();
        Ok(Self::new(stage, vec![route], place))
    }

    /// The same model, at the pace of all who share `states`, and knowing what they have learnt.
    pub async fn sharing(mut self, states: Arc<dyn RouteStates>) -> Self {
        if let Some(route) = self.routes.first() {
            let known = |state: &mut RouteState, now| Known::of(state, now);
            self.known = consult(&*states, &route.state_key, known).await;
        }
        Self { states, ..self }
    }

    /// Estimated tokens that system, user and schema may take on the first route, after leaving
    /// room for the reply, in the context and in the key's tokens a minute as far as they are known.
    pub fn prompt_room(&self) -> usize {
        self.room().map_or(0, Room::prompt)
    }

    /// As [`Model::prompt_room`], in the context alone.
    pub fn context_room(&self) -> usize {
        self.room().map_or(0, Room::in_context)
    }

    /// Whether the first route is a local server, where a new schema costs nothing to compile.
    pub fn is_local(&self) -> bool {
        self.routes.first().is_some_and(Route::is_local)
    }

    /// The built-in judge's model, when the stage has that and so no chat model.
    pub fn builtin(&self) -> Option<&str> {
        self.builtin.as_deref()
    }

    /// The first route, as `provider/model`.
    pub fn route(&self) -> Option<String> {
        Some(self.routes.first()?.target.to_string())
    }

    /// What a stage's record would be charged for `usage` on the first route, in US dollars.
    /// `None` when the price is unknown, as a local server's is.
    pub fn cost_of(&self, usage: &Usage) -> Option<f64> {
        trail::cost(self.routes.first()?, usage)
    }

    /// Whether the first route serves an opening of this many estimated tokens from its cache, at
    /// a lower price, once a prompt has shared it. The system prompt and the schema count too.
    pub fn caches_prefix_of(&self, tokens: usize) -> bool {
        let serves = |route| caching::serves(route, self.known.refused, tokens);
        self.routes.first().is_some_and(serves)
    }

    /// `value` as the first route's answer, for one that it gave in an earlier run.
    pub fn reusing<T>(&self, value: T) -> Option<Answer<T>> {
        let route = self.routes.first()?;
        let record = StageRecord {
            reused: true,
            ..StageRecord::new(self.stage)
        };
        Some(naming(
            route,
            Answer::new(Some(value), record, Some(route.provenance())),
        ))
    }

    /// Waits out any throttle that ends before the deadline.
    pub async fn ask<T: Send>(
        &self,
        prompt: &Prompt,
        deadline: Instant,
        validate: Validate<'_, T>,
    ) -> Answer<T> {
        let (started, mut trail) = (Instant::now(), Trail::default());
        loop {
            let mut answer = self.try_now(prompt, deadline, validate, &mut trail).await;
            answer.record.ms = millis(started.elapsed());
            match &answer.pause {
                Some(pause) if Instant::now() + pause.wait < deadline => sleep(pause.wait).await,
                _ => return answer,
            }
        }
    }

    /// Tries each route that `trail` has not given up. When all that are left are throttled, the
    /// answer has the shortest of their waits, after which the same trail leads on.
    pub async fn try_now<T: Send>(
        &self,
        prompt: &Prompt,
        deadline: Instant,
        validate: Validate<'_, T>,
        trail: &mut Trail,
    ) -> Answer<T> {
        let started = Instant::now();
        let (mut answers, mut failed) = (Vec::new(), Vec::new());
        for (index, route) in self.routes.iter().enumerate() {
            let mut answer = self
                .on_route(index, prompt, deadline, validate, trail)
                .await;
            answer.record.fell_back_from.clone_from(&failed);
            failed.extend(failed_route(&answer.record));
            // Falling back after a refusal would be shopping for a model that does not object.
            let is_last = trail
                .routes
                .get(&route.target.to_string())
                .is_some_and(|t| t.was_declined);
            if answer.value.is_some() || is_last {
                answers = vec![answer];
                break;
            }
            answers.push(answer);
            if Instant::now() >= deadline {
                break;
            }
        }
        let wait = |answer: &Answer<T>| answer.pause.as_ref().map_or(Duration::MAX, |p| p.wait);
        let chosen = answers.into_iter().rev().min_by_key(wait);
        let mut answer = chosen.unwrap_or_else(|| Answer::failed(self.stage, self.unroutable()));
        answer.record.attempts = trail.bill.requests;
        answer.record.tokens = trail.bill.tokens;
        answer.record.estimated_cost_usd = trail.bill.cost();
        answer.record.ms = millis(started.elapsed());
        answer
    }

    async fn on_route<T: Send>(
        &self,
        index: usize,
        prompt: &Prompt,
        deadline: Instant,
        validate: Validate<'_, T>,
        trail: &mut Trail,
    ) -> Answer<T> {
        let route = &self.routes[index];
        let is_open = |route: &Route| {
            let tries = trail.routes.get(&route.target.to_string());
            tries.is_none_or(|tries| tries.failure.is_none())
        };
        let policy = Policy {
            is_local: route.is_local(),
            has_fallback: self.routes[index + 1..].iter().any(is_open),
        };
        let tries = trail.routes.entry(route.target.to_string()).or_default();
        if let Some(failure) = &tries.failure {
            return naming(route, Answer::failed(self.stage, failure.clone()));
        }
        let left = deadline.saturating_duration_since(Instant::now());
        let mut attempt = Attempt {
            lane: Lane {
                route,
                states: &*self.states,
                waiter: (!policy.has_fallback).then_some(trail.waiter),
                patience: left,
                known: if index == 0 {
                    self.known
                } else {
                    Known::default()
                },
                limits: Limits::default(),
                counted_tokens: 0,
            },
            prompt,
            policy,
            deadline: Instant::now() + policy.route_time(left),
            tries,
            bill: &mut trail.bill,
        };
        let outcome = attempt.run(validate).await;
        let Lane {
            known,
            limits,
            counted_tokens,
            ..
        } = attempt.lane;
        let mut answer = match outcome {
            Ok(value) => Answer::new(
                Some(value),
                StageRecord::new(self.stage),
                Some(route.provenance()),
            ),
            Err(mut fault) => {
                if matches!(
                    fault.cause,
                    Cause::RateLimited(_) | Cause::RefusedThroughout { .. }
                ) {
                    fault.status = fault.status.or(tries.throttled_with);
                }
                let answer = self.failed(route, &fault);
                tries.failure = answer
                    .record
                    .error
                    .clone()
                    .filter(|_| answer.pause.is_none());
                answer
            }
        };
        (answer.limits, answer.counted_tokens) = (limits.listed(), counted_tokens);
        answer.is_schema_refused = known.refuses_schema && route.json != JsonMode::Prompt;
        naming(route, answer)
    }

    fn failed<T>(&self, route: &Route, fault: &Fault) -> Answer<T> {
        let failure = explain(&self.subject, &self.variable, route, fault);
        let provider = route.target.provider.name;
        let pause = match (fault.cause, fault.retry_after) {
            (Cause::RateLimited(limit), Some(wait)) if fault.can_be_waited_out() => {
                let provider = provider.to_owned();
                let throttle = Throttle { provider, limit };
                Some(Pause { wait, throttle })
            }
            _ => None,
        };
        if pause.is_none() {
            tracing::warn!(
                stage = %self.stage,
                provider,
                byok = route.is_byok(),
                code = %failure.code,
                status = fault.status,
                "a model route failed"
            );
        }
        Answer {
            pause,
            ..Answer::failed(self.stage, failure)
        }
    }

    fn room(&self) -> Option<Room<'_>> {
        Some(Room::new(self.routes.first()?, self.known.ceiling))
    }

    pub(crate) fn new(stage: Stage, routes: Vec<Route>, variable: String) -> Self {
        let subject = match stage {
            Stage::X | Stage::Z | Stage::Cs => format!("Seat {stage}"),
            _ => format!("The {stage} stage"),
        };
        Self {
            stage,
            routes,
            subject,
            variable,
            states: Arc::new(LocalStates::default()),
            known: Known::default(),
            builtin: None,
        }
    }

    pub(crate) fn or_builtin(self, model: Option<&str>) -> Self {
        let builtin = model.map(str::to_owned);
        Self { builtin, ..self }
    }

    /// A probe stands for every stage that shares its route, so its failure names none of them.
    pub(crate) fn probing(self) -> Self {
        let subject = "The test call".to_owned();
        Self { subject, ..self }
    }

    fn unroutable(&self) -> Failure {
        if self.builtin.is_some() {
            return crate::builtin::cannot_chat(&self.subject);
        }
        Failure::new(
            FailureCode::StageFailed,
            format!(
                "{} failed: the call's provider is not one that this server offers.",
                self.subject
            ),
            "Start the run again.",
        )
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let routes = self.routes.iter().map(|route| route.target.to_string());
        f.debug_list().entries(routes).finish()
    }
}

fn failed_route(record: &StageRecord) -> Option<FailedRoute> {
    Some(FailedRoute {
        provider: record.provider.clone()?,
        model: record.model.clone()?,
        code: record.error.as_ref()?.code,
    })
}

fn naming<T>(route: &Route, mut answer: Answer<T>) -> Answer<T> {
    answer.record.provider = Some(route.target.provider.name.to_owned());
    answer.record.model = Some(route.target.model.clone());
    answer.record.byok = route.is_byok();
    answer
}

fn millis(time: Duration) -> u64 {
    u64::try_from(time.as_millis()).unwrap_or(u64::MAX)
}
