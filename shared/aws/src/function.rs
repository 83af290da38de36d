//! What the Lambda functions have in common.

use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use chrono::Utc;
use futures::FutureExt;
use lambda_runtime::{Context, Diagnostic, LambdaEvent, service_fn};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::Instant;
use tracing::Instrument;
use tribunal_core::claim::case::Next;
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;
use tribunal_pipeline::{Errand, Step};
use tribunal_store::{RunKey, StoreError};
use tribunal_text::date::timestamp;

use crate::deployment::{Deployment, standalone};
use crate::logging;

/// The most that is kept back from a stage's time, for recording its outcome.
const RECORDING_TIME: Duration = Duration::from_secs(5);
const LONGEST_INVOCATION: Duration = Duration::from_secs(15 * 60);

/// The event of a function that works on one run.
pub trait RunEvent: DeserializeOwned {
    fn run(&self) -> &RunKey;
}

impl RunEvent for Step {
    fn run(&self) -> &RunKey {
        &self.run
    }
}

impl RunEvent for Errand {
    fn run(&self) -> &RunKey {
        &self.step.run
    }
}

/// Starts logging, and reads the function's environment.
pub fn start() -> Result<Deployment, Refusal> {
    let environment = Settings::from_pairs(std::env::vars_os());
    let deployment = Deployment::new(&environment);
    let settings = deployment
        .as_ref()
        .map_or(&environment, Deployment::settings);
    logging::start(settings.get("TRIBUNAL_LOG"), settings.get("TRIBUNAL_STACK"));
    // Lambda gives a function more processor time while it starts than in an invocation. Every
    // call to AWS needs the certificates, unless it goes to an emulator.
    if settings.get("AWS_ENDPOINT_URL").is_none() && tribunal_net::prepare().is_err() {
        tracing::error!("the root certificates could not be read");
    }
    deployment
}

/// The whole `main` of a stage. `work` gets what `build` made, the event, and the time by which it
/// must have an outcome to record.
pub async fn serve<Parts, Event: RunEvent>(
    build: impl FnOnce(&Deployment) -> Result<Parts, Refusal>,
    work: impl AsyncFn(&Parts, &Event, Instant) -> Result<Value, StoreError>,
) -> ExitCode {
    let parts = start().and_then(|deployment| Ok((build(&deployment)?, deployment)));
    let (parts, work) = (&parts, &work);
    let handler = service_fn(|invocation: LambdaEvent<Value>| async move {
        let (parts, deployment) = parts
            .as_ref()
            .map_err(|why| fail("Tribunal.BadSettings", why))?;
        let left = time_left(&invocation.context);
        let deadline = Instant::now() + left - (left / 5).min(RECORDING_TIME);
        let mut payload = invocation.payload;
        if deployment.is_standalone() {
            let run = standalone::prepare(deployment, payload, deadline).await;
            payload = json!({ "run": run.map_err(|why| fail("Tribunal.BadEvent", why))? });
        }
        let event = Event::deserialize(&payload).map_err(|_| {
            fail(
                "Tribunal.BadEvent",
                "The event does not name a run by its key.",
            )
        })?;
        let request = &invocation.context.request_id;
        let span = tracing::error_span!("run", run = %event.run(), request);
        let output = guarded(work(parts, &event, deadline)).instrument(span);
        if !deployment.is_standalone() {
            return Ok(with_return(output.await?, payload));
        }
        let shown = standalone::show(deployment, event.run(), output.await?).await;
        shown.map_err(|why| fail("Tribunal.BadRecord", why))
    });
    ended(lambda_runtime::run(handler).await)
}

/// How long until Lambda stops this invocation.
pub fn time_left(context: &Context) -> Duration {
    // `cargo lambda watch` sends the time allowed in place of the deadline, which reads as 1970.
    let allowed = Duration::from_millis(context.deadline);
    if allowed <= LONGEST_INVOCATION {
        return allowed;
    }
    let left = context.deadline().duration_since(SystemTime::now());
    left.unwrap_or_default()
}

/// The exit code after the Lambda runtime's loop has ended.
pub fn ended(runtime: Result<(), lambda_runtime::Error>) -> ExitCode {
    if runtime.is_ok() {
        return ExitCode::SUCCESS;
    }
    tracing::error!("the Lambda runtime API could not be used");
    ExitCode::FAILURE
}

/// A Wait state needs the time to wait `until`, and the event to send `again`.
fn with_return(mut output: Value, event: Value) -> Value {
    if let Ok(Next::Wait { seconds }) = Next::deserialize(&output) {
        // The form that a Wait state documents has whole seconds, so this rounds up.
        let until = Utc::now() + Duration::from_millis(seconds * 1_000 + 999);
        output["until"] = json!(timestamp(until));
        output["again"] = event;
    }
    output
}

/// The state machine matches these error types, and keeps their messages for 90 days.
async fn guarded(
    work: impl Future<Output = Result<Value, StoreError>>,
) -> Result<Value, Diagnostic> {
    match AssertUnwindSafe(work).catch_unwind().await {
        Ok(Ok(output)) => Ok(output),
        Ok(Err(why @ StoreError::Unavailable(_))) => Err(fail("Tribunal.StorageUnavailable", why)),
        Ok(Err(why)) => Err(fail("Tribunal.BadRecord", why)),
        Err(_) => Err(fail("Tribunal.Crashed", "The function panicked.")),
    }
}

fn fail(error_type: &str, cause: impl ToString) -> Diagnostic {
    let cause = cause.to_string();
    tracing::error!(error_type, cause, "the function failed");
    Diagnostic {
        error_type: error_type.to_owned(),
        error_message: cause,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_is_read_as_lambda_and_as_cargo_lambda_send_it() {
        let seconds_left = |deadline| {
            let mut context = Context::default();
            context.deadline = deadline;
            time_left(&context).as_secs()
        };
        let now = chrono::Utc::now().timestamp_millis().unsigned_abs();
        assert!((1..=300).contains(&seconds_left(now + 300_000)));
        assert_eq!(seconds_left(now - 1_000), 0);
        assert_eq!(seconds_left(600_000), 600);
    }

    #[tokio::test]
    async fn a_panic_has_a_fixed_type_and_none_of_its_text() {
        let error = guarded(async { panic!("the caller's text") }).await;
        let error = error.unwrap_err();
        assert_eq!(error.error_type, "Tribunal.Crashed");
        assert_eq!(error.error_message, "The function panicked.");
    }

    #[tokio::test]
    async fn only_an_unavailable_store_has_the_type_that_the_workflow_retries() {
        let down = guarded(async { Err(StoreError::Unavailable("down".into())) }).await;
        let damaged = guarded(async { Err(StoreError::damaged("an item")) }).await;
        let workflow = include_str!("../../../infra/workflow.asl.json");
        assert!(workflow.contains(&format!("\"{}\"", down.unwrap_err().error_type)));
        assert!(!workflow.contains(&damaged.unwrap_err().error_type));
    }
}
