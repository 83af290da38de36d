//! What the fakes assume of a model provider.

use std::io::{Write, stderr};
use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use tokio::time::Instant;
use tribunal_core::refusal::Refusal;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::settings::Settings;
use tribunal_models::{Models, Signer, key_variable};
use tribunal_pipeline::Progress;
use tribunal_pipeline::trial::{RouteTrial, StageTrial, try_route};

use crate::finding::Finding;

const VALID: &str = "a valid reply, with its usage";
const STATING_LIMITS: [&str; 5] = ["openai", "anthropic", "groq", "cerebras", "mistral"];
const PROBE_TIME: Duration = Duration::from_secs(60);

/// Every route of the settings, and the default model of any other provider whose key is set.
pub async fn all(settings: &Settings) -> Result<Vec<Finding>, Refusal> {
    let listener = |progress: Progress<'_>| drop(writeln!(stderr(), "{progress}"));
    let mut findings = Vec::new();
    for route in routes(settings) {
        let alone = only(settings, &route);
        for used in models(&alone).await?.each_route() {
            let trial = try_route(&used, &alone, &listener).await?;
            findings.extend(of_trial(&trial));
        }
        findings.extend(of_errors(settings, &route).await?);
    }
    Ok(findings)
}

fn routes(settings: &Settings) -> Vec<String> {
    let is_route = |name: &&str| name.starts_with("TRIBUNAL_MODEL");
    let named = settings
        .names()
        .filter(is_route)
        .flat_map(|name| settings.list(name));
    let mut routes: Vec<String> = named.map(str::to_owned).collect();
    for provider in tribunal_models::hosted_providers() {
        let has_key = key_variable(provider).is_some_and(|name| settings.get(name).is_some());
        if has_key && routes.iter().all(|route| provider_of(route) != provider) {
            routes.push(provider.to_owned());
        }
    }
    routes.sort();
    routes.dedup();
    routes
}

fn of_trial(trial: &RouteTrial) -> Vec<Finding> {
    let route = &trial.probe.route;
    let seen = outcome(trial.probe.error.as_ref());
    let mut findings = vec![Finding::new(route, "a tiny call", "a valid reply", seen)];
    let of_stage = |tried: &StageTrial| {
        let seen = match &tried.record.error {
            Some(failure) => failure.to_string(),
            None if tried.is_schema_refused => "it refused the schema".to_owned(),
            None if tried.record.tokens == 0 => "no usage".to_owned(),
            None => VALID.to_owned(),
        };
        Finding::new(route, &format!("the {} stage", tried.stage), VALID, seen)
    };
    findings.extend(trial.stages.iter().map(of_stage));
    if trial.probe.error.is_none() {
        let said = |is_stated| {
            if is_stated {
                "stated in headers"
            } else {
                "not stated"
            }
        };
        let expected = said(STATING_LIMITS.contains(&provider_of(route)));
        findings.push(Finding::new(
            route,
            "its limits",
            expected,
            said(!trial.limits.is_empty()),
        ));
    }
    findings
}

async fn of_errors(settings: &Settings, route: &str) -> Result<Vec<Finding>, Refusal> {
    let provider = provider_of(route);
    let unknown = only(settings, &format!("{provider}/no-such-model"));
    let mut cases = vec![(
        "an unknown model",
        unknown,
        FailureCode::ProviderModelNotFound,
    )];
    if let Some(variable) = key_variable(provider) {
        let mut wrong = only(settings, route);
        wrong.set(variable, "not-a-key");
        cases.push(("a wrong key", wrong, FailureCode::ProviderAuthFailed));
    }
    let mut findings = Vec::new();
    for (trial, settings, code) in cases {
        for probe in models(&settings)
            .await?
            .probe(Instant::now() + PROBE_TIME)
            .await
        {
            findings.push(Finding::new(
                provider,
                trial,
                code,
                outcome(probe.error.as_ref()),
            ));
        }
    }
    Ok(findings)
}

fn outcome(error: Option<&Failure>) -> String {
    error.map_or("a valid reply".to_owned(), Failure::to_string)
}

/// The settings with this route for every stage.
fn only(settings: &Settings, route: &str) -> Settings {
    let mut alone = settings.clone();
    for name in settings
        .names()
        .filter(|name| name.starts_with("TRIBUNAL_MODEL"))
    {
        alone.unset(name);
    }
    alone.set("TRIBUNAL_MODEL", route);
    alone
}

async fn models(settings: &Settings) -> Result<Models, Refusal> {
    let is_bedrock = settings.get("TRIBUNAL_MODEL").map(provider_of) == Some("bedrock");
    let mut signer: Option<Arc<dyn Signer>> = None;
    if is_bedrock && settings.get("AWS_BEARER_TOKEN_BEDROCK").is_none() {
        signer = Some(tribunal_aws::signer().await);
    }
    Models::new(settings, Utc::now().date_naive(), signer)
}

fn provider_of(route: &str) -> &str {
    route.split('/').next().unwrap_or_default()
}
