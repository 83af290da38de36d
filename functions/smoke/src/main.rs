//! Checks the stack through its public URL, on a schedule and after each release.
//!
//! An event may give the `commit` to expect and the `inference` to spend. It cannot give a URL,
//! since the stack's key would be sent there.

use std::process::ExitCode;
use std::time::Duration;

use lambda_runtime::{LambdaEvent, service_fn};
use serde_json::{Value, json};
use tokio::time::Instant;
use tribunal_aws::{Deployment, function};
use tribunal_client::Endpoint;
use tribunal_client::smoke::{self, Outcome, Plan, Report};
use tribunal_core::refusal::Refusal;
use tribunal_core::run::build;
use tribunal_core::settings::Settings;

/// Kept back for cancelling a run that has not ended, and reporting it.
const REPORTING_TIME: Duration = Duration::from_secs(30);
const SETTLING_TIME: Duration = Duration::from_secs(60 * 60);
const COORDINATION_TOOLS: [&str; 3] = [
    "coordination_handoff_create",
    "coordination_handoff_read",
    "coordination_team_status",
];

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    tribunal_build::identify();
    let deployment = &function::start();
    let handler = service_fn(|invocation: LambdaEvent<Value>| async move {
        let left = function::time_left(&invocation.context);
        let deadline = Instant::now() + left.saturating_sub(REPORTING_TIME);
        // Unboxed, the AWS SDK's future is nested too deeply for the compiler.
        let report = match Box::pin(plan(deployment, &invocation.payload, deadline)).await {
            Ok(plan) => smoke::run(&plan).await,
            Err(refusal) => Report::not_run(refusal.message),
        };
        log(&report);
        // An error would make Lambda retry, and pay for the models again.
        Ok::<_, lambda_runtime::Error>(json!(report))
    });
    function::ended(lambda_runtime::run(handler).await)
}

async fn plan(
    deployment: &Result<Deployment, Refusal>,
    event: &Value,
    deadline: Instant,
) -> Result<Plan, Refusal> {
    let deployment = deployment.as_ref().map_err(Clone::clone)?;
    let (settings, own) = (deployment.settings(), build::current());
    let commit = event["commit"].as_str().map(smoke::expected_commit);
    let inference = event["inference"].as_str();
    // A rate's schedule fires as the stack is created, when no key can be there yet. A model call
    // would then raise an alarm, or subscribe the account to Bedrock's default.
    let is_early = event["scheduled"] == true
        && deployment
            .age()
            .await
            .is_some_and(|age| age < SETTLING_TIME);
    let inference = inference.or(is_early.then_some("none"));
    let inference = inference.or(settings.get("TRIBUNAL_SMOKE_INFERENCE"));
    let mut contained = settings.list("TRIBUNAL_DISABLED_TOOLS");
    if settings.get("TRIBUNAL_COORDINATION") != Some("on") {
        contained.extend(COORDINATION_TOOLS);
    }
    let anonymous = settings.get("TRIBUNAL_ANONYMOUS").map(str::parse);
    Ok(Plan {
        endpoint: Endpoint::parse(url(settings)?)?,
        access_key: deployment.smoke_key().await?,
        commit: commit.transpose()?.or(own.dirty.map(|_| own.to_string())),
        anonymous: anonymous.transpose()?,
        contained: contained.into_iter().map(str::to_owned).collect(),
        inference: inference.unwrap_or("all").parse()?,
        deadline,
    })
}

fn url(settings: &Settings) -> Result<&str, Refusal> {
    // An emulator invents a function URL on AWS's real domain, which is not this stack.
    let emulators = ["AWS_ENDPOINT_URL", "AWS_SAM_LOCAL"];
    let is_emulated = emulators.iter().any(|name| settings.get(name).is_some());
    let public = settings.get("TRIBUNAL_PUBLIC_URL");
    let own = public.or(settings.get("TRIBUNAL_FUNCTION_URL"));
    let url = settings.get("TRIBUNAL_SMOKE_URL");
    url.or(own.filter(|_| !is_emulated)).ok_or_else(|| {
        Refusal::invalid(
            "Outside AWS the server's address is not known. Set the SmokeUrl parameter, or \
             TRIBUNAL_SMOKE_URL under sam local.",
        )
    })
}

fn log(report: &Report) {
    for found in &report.assertions {
        let (name, outcome, detail) = (found.name, found.outcome, &found.detail);
        if outcome != Outcome::Pass {
            tracing::error!(name, %outcome, detail, "a smoke assertion did not pass");
        }
    }
    tracing::info!(
        outcome = %report.outcome,
        serving = report.serving,
        stops = report.count(Outcome::Stop),
        instruments = report.count(Outcome::Instrument),
        "smoke ended"
    );
}
