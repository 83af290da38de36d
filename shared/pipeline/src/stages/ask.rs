//! Puts a stage's prompt to the right model, on the right key.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use chrono::Utc;
use serde_json::Value;
use tokio::time::{Instant, sleep};
use tribunal_core::limits::RUN_TIME;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_models::{Answer, Model, Prompt, Trail, Validate};

use super::context::StageContext;
use crate::prompts;
use crate::slot::Slot;
use crate::unfinished::{Asked, Halt};

/// The most that one question sleeps in its stage. A longer wait is the runner's.
const SHORT_WAIT: Duration = Duration::from_secs(1);
/// Kept back from a run's time, for the last stages and the result.
const ENDING_TIME: Duration = Duration::from_secs(120);

/// One of a stage's questions, ready to be put.
pub(super) struct Asking<'a, T> {
    /// Tells it from the stage's others, in every turn of the stage.
    pub name: &'a str,
    pub deadline: Instant,
    pub prompt: &'a (dyn Fn(&Model) -> Prompt + Send + Sync),
    pub validate: Validate<'a, T>,
}

impl StageContext<'_> {
    pub(super) async fn model(&self, stage: Stage) -> Result<Model, Failure> {
        let (services, task) = (self.services, self.task());
        let model = match self.keys.for_stage(stage, task) {
            Some(key) => Model::for_caller(services.settings(), stage, key).map_err(|refusal| {
                let message = format!("The {stage} stage has no usable route.");
                Failure::new(FailureCode::ProviderError, message, refusal.message)
            })?,
            None => {
                let strategy = task.verify_options().map(|o| o.strategy.as_str());
                services.models().await?.for_stage(stage, strategy)
            }
        };
        Ok(model.sharing(services.route_states()).await)
    }

    /// The built-in judge's model, when `stage` has that in place of a chat model.
    pub(super) async fn builtin_for(&self, stage: Stage) -> Option<String> {
        self.services.builtin()?;
        Some(self.model(stage).await.ok()?.builtin()?.to_owned())
    }

    /// A question that an earlier run put to the same route, in the same words, is not asked again.
    pub(super) async fn ask<T: Send>(&self, question: Asking<'_, T>) -> Result<Answer<T>, Halt> {
        let stage = self.slot.stage();
        // A seat's reply is reused only when its review was cut short.
        if !matches!(stage, Stage::Search | Stage::Judge) {
            return self.ask_afresh(question).await;
        }
        if !self.earlier().reusable.is_empty()
            && let Ok(model) = self.model(stage).await
            && let key = prompts::key(&model, &(question.prompt)(&model))
            && let Some(reply) = self.earlier().get::<Value>(&key)
            && let Some(answer) = (question.validate)(&reply)
                .ok()
                .and_then(|own| model.reusing(own))
        {
            self.keep(key, reply).await?;
            return Ok(answer);
        }
        let asked = Mutex::new(None);
        let prompt = |model: &Model| {
            let prompt = (question.prompt)(model);
            *asked.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(prompts::key(model, &prompt));
            prompt
        };
        let answer = self
            .ask_afresh(Asking {
                prompt: &prompt,
                ..question
            })
            .await?;
        let mut draft = self.draft().await?;
        if let Some(key) = asked.into_inner().unwrap_or_else(PoisonError::into_inner)
            && answer.record.fell_back_from.is_empty()
            && let Some(Asked::Answered {
                reply: Some(reply), ..
            }) = draft.questions.get(question.name).cloned()
        {
            draft.reusable.insert(key, reply);
        }
        Ok(answer)
    }

    /// A question that an earlier turn of the stage finished is not asked again.
    async fn ask_afresh<T: Send>(&self, question: Asking<'_, T>) -> Result<Answer<T>, Halt> {
        let (name, validate) = (question.name, question.validate);
        let mut trail = {
            let draft = self.draft().await?;
            match draft.questions.get(name).cloned() {
                Some(Asked::Answered {
                    reply,
                    record,
                    provenance,
                }) => {
                    let value = reply.and_then(|reply| validate(&reply).ok());
                    return Ok(Answer::new(value, *record, provenance));
                }
                // It could only take a place in line behind the one that is waiting.
                None if draft.resumption.is_some() => return Err(Halt::Throttled),
                None => Trail::default(),
                Some(Asked::Paused(trail)) => trail,
            }
        };
        let spent = self.spent().await?;
        let with_reply = |reply: &Value| Ok((validate(reply)?, reply.clone()));
        let question = Asking {
            name,
            deadline: question.deadline,
            prompt: question.prompt,
            validate: &with_reply,
        };
        let Answer {
            value,
            record,
            provenance,
            pause,
            ..
        } = self.on_current_keys(&question, spent, &mut trail).await;
        if let Some(pause) = pause
            && pause.wait < self.time_left_in_run().await?
        {
            let until = Instant::now() + pause.wait;
            self.draft()
                .await?
                .pause(name, trail, until, pause.throttle);
            return Err(Halt::Throttled);
        }
        let (value, reply) = value.unzip();
        let answered = Asked::Answered {
            reply,
            record: Box::new(record.clone()),
            provenance: provenance.clone(),
        };
        self.draft()
            .await?
            .questions
            .insert(name.to_owned(), answered);
        Ok(Answer::new(value, record, provenance))
    }

    /// When the operator's key is rejected and has since been rotated, asks once more.
    async fn on_current_keys<T: Send>(
        &self,
        question: &Asking<'_, T>,
        spent: f64,
        trail: &mut Trail,
    ) -> Answer<T> {
        let first = self.fitted(question, spent, trail).await;
        if !key_was_rejected(&first.record) || !self.services.reload_keys().await {
            return first;
        }
        // A fallback has answered, and only later runs need the new key.
        if first.value.is_some() || failed_with(&first.record, FailureCode::ProviderRefused) {
            return first;
        }
        trail.reopen(FailureCode::ProviderAuthFailed);
        self.fitted(question, spent, trail).await
    }

    /// When a refusal shows that the key allows less than was known, asks with a smaller prompt.
    async fn fitted<T: Send>(
        &self,
        question: &Asking<'_, T>,
        spent: f64,
        trail: &mut Trail,
    ) -> Answer<T> {
        let (stage, too_large) = (self.slot.stage(), FailureCode::ProviderRequestTooLarge);
        let mut refused: Option<(usize, Answer<T>)> = None;
        loop {
            let model = match self.model(stage).await {
                Ok(model) => model,
                Err(failure) => return Answer::failed(stage, failure),
            };
            let prompt = (question.prompt)(&model);
            match refused {
                Some((tokens, answer)) if prompt.tokens() >= tokens => return answer,
                Some(_) => trail.reopen(too_large),
                None => {
                    if let Err(failure) = self.within_cap(&model, &prompt, spent) {
                        return Answer::failed(stage, failure);
                    }
                }
            }
            let answer = through_short_waits(&model, &prompt, question, trail).await;
            if !failed_with(&answer.record, too_large) {
                return answer;
            }
            refused = Some((prompt.tokens(), answer));
        }
    }

    /// In dollars, by the stages that have ended and by this one.
    async fn spent(&self) -> Result<f64, Halt> {
        let mut own = StageRecord::new(self.slot.stage());
        self.draft().await?.charge(&mut own);
        // Without facts nothing but a plan comes before a seat, which is not kept waiting to read that.
        let state = match self.slot {
            Slot::Seat(_) if !self.docket.run.input.request.checks_facts() => None,
            _ => self.docket.state().await?,
        };
        Ok(state
            .map_or(0, |state| state.spent)
            .saturating_add(own.nanodollars()) as f64
            / 1e9)
    }

    async fn time_left_in_run(&self) -> Result<Duration, Halt> {
        let age = self
            .docket
            .state()
            .await?
            .map(|own| Utc::now() - own.started_at);
        let age = age.map_or(RUN_TIME, |age| age.to_std().unwrap_or_default());
        Ok((RUN_TIME - ENDING_TIME).saturating_sub(age))
    }
}

async fn through_short_waits<T: Send>(
    model: &Model,
    prompt: &Prompt,
    question: &Asking<'_, T>,
    trail: &mut Trail,
) -> Answer<T> {
    let (deadline, mut slept) = (question.deadline, Duration::ZERO);
    loop {
        let answer = model
            .try_now(prompt, deadline, question.validate, trail)
            .await;
        match &answer.pause {
            Some(pause) if slept + pause.wait <= SHORT_WAIT => {
                slept += pause.wait;
                sleep(pause.wait).await;
            }
            _ => return answer,
        }
    }
}

fn key_was_rejected(record: &StageRecord) -> bool {
    let code = FailureCode::ProviderAuthFailed;
    failed_with(record, code) || record.fell_back_from.iter().any(|route| route.code == code)
}

fn failed_with(record: &StageRecord, code: FailureCode) -> bool {
    record.error.as_ref().is_some_and(|e| e.code == code)
}
