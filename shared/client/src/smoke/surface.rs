//! The assertions that call no model.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tribunal_core::refusal::RefusalCode::{
    AuthRequired, CoordinationTemporarilyDisabled, ToolUnavailable,
};
use tribunal_core::run::build::Build;

use super::health::{Availability, Facts, Health};
use super::plan::Policy;
use super::report::{Checked, Fault, require};
use super::subject::Subject;
use crate::client::{Client, Credentials};
use crate::endpoint::Endpoint;
use crate::error::ClientError;

/// How the description of a contained tool begins.
const MARK: &str = "Temporarily unavailable";
const NOBODYS_KEY: &str = "trb_smoke_check_of_a_wrong_key";

#[derive(Deserialize)]
struct Setup {
    #[serde(flatten)]
    facts: Facts,
    tools: BTreeSet<Tool>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Tool {
    name: String,
    available: bool,
}

pub(super) async fn health(endpoint: &Endpoint) -> Result<Health, ClientError> {
    page(endpoint, "health").await
}

pub(super) fn is_healthy(subject: &Subject) -> Checked {
    let health = subject.health.as_ref().map_err(|e| subject.fault(e))?;
    let Health { status, facts } = health;
    require(status == "ok", || format!("Its status is {status}."))?;
    Ok(format!("Version {} is up.", facts.version))
}

pub(super) fn commit(subject: &Subject, expected: Build) -> Checked {
    let serving = subject.health()?.build();
    require(serving.is(expected), || {
        format!("It serves {serving}, and {expected} was expected.")
    })?;
    Ok(format!("It serves {serving}."))
}

pub(super) async fn catalogue(subject: &Subject<'_>) -> Checked {
    let facts = &subject.health()?.facts;
    let setup = page::<Setup>(&subject.plan.endpoint, "setup").await;
    let setup = setup.map_err(|error| subject.fault(&error))?;
    require(setup.facts == *facts, || {
        "/health and /setup differ on the build, the policy or the tools.".to_owned()
    })?;
    let listed = subject.client()?.tools().await;
    let listed = listed.map_err(|error| subject.fault(&error))?;
    let count = listed.len();
    let tools = listed.into_iter().map(|(name, description)| Tool {
        name,
        available: !description.starts_with(MARK),
    });
    let tools = BTreeSet::from_iter(tools);
    if let Some(odd) = tools.symmetric_difference(&setup.tools).next() {
        let name = &odd.name;
        return Err(Fault::stop(format!(
            "/setup and tools/list differ on {name}."
        )));
    }
    let contained = tools.iter().filter(|tool| !tool.available);
    let unavailable_tools = BTreeSet::from_iter(contained.map(|tool| tool.name.clone()));
    let active = count - unavailable_tools.len();
    let seen = Availability {
        defined: count,
        active,
        temporarily_unavailable: unavailable_tools.len(),
        unavailable_tools,
    };
    require(count > 0 && seen == facts.tool_availability, || {
        format!("tools/list has {count} tools, {active} active, and /health says otherwise.")
    })?;
    Ok(format!(
        "/health, /setup and tools/list agree: {active} of {count} tools are active."
    ))
}

pub(super) async fn containment(subject: &Subject<'_>) -> Checked {
    let health = subject.health()?;
    if let Some(open) = subject.plan.contained.iter().find(|t| !health.contains(t)) {
        return Err(Fault::stop(format!(
            "{open} should be contained, and is not."
        )));
    }
    let contained = &health.facts.tool_availability.unavailable_tools;
    for tool in contained {
        // With no arguments, a tool that did answer would start nothing and store nothing.
        let answer = subject.client()?.call(tool, json!({})).await;
        match answer.map_err(|error| (error.code(), error)) {
            Err((Some(ToolUnavailable | CoordinationTemporarilyDisabled), _)) => {}
            Err((None, error)) => return Err(subject.fault(&error)),
            _ => {
                let cause = format!("{tool} is listed as unavailable, but does not say so.");
                return Err(Fault::stop(cause));
            }
        }
    }
    Ok(match contained.len() {
        0 => "No tool is contained.".to_owned(),
        count => format!("Each contained tool refuses ({count})."),
    })
}

pub(super) async fn anonymous(subject: &Subject<'_>) -> Checked {
    let health = subject.health()?;
    let policy = health.facts.anonymous;
    let name = format!("{policy:?}").to_lowercase();
    require(subject.plan.anonymous.is_none_or(|p| p == policy), || {
        format!("The policy is {name}, which is not the expected one.")
    })?;
    let endpoint = &subject.plan.endpoint;
    let expect = |what: &str, may: bool, answer: Result<(), ClientError>| match answer {
        Err(error) if error.code() != Some(AuthRequired) => Err(subject.fault(&error)),
        answer => require(answer.is_ok() == may, || {
            let can = if may { "cannot" } else { "can" };
            format!("The policy is {name}, but a stranger {can} {what}.")
        }),
    };
    if endpoint.require_privacy().is_ok() {
        let wrong = Credentials {
            access_key: Some(NOBODYS_KEY.into()),
            model_key: None,
        };
        let answer = Client::connect(endpoint, &wrong).await;
        expect("use a wrong key", false, answer.map(drop))?;
    }
    let stranger = Client::connect(endpoint, &Credentials::default()).await;
    let connected = stranger.as_ref().map(drop).map_err(Clone::clone);
    expect("connect", policy != Policy::None, connected)?;
    let Ok(stranger) = stranger else {
        return Ok("It is none: a stranger gets 401.".to_owned());
    };
    let ask = async |tool: &str, arguments: Value| {
        if health.contains(tool) {
            return Err(Fault::instrument(format!("It needs {tool}, which is off.")));
        }
        Ok(stranger.call(tool, arguments).await.map(drop))
    };
    expect("read history", false, ask("list_history", json!({})).await?)?;
    // With nothing to search and nothing to judge, this run calls no model.
    let run = json!({ "claim_text": "This is a smoke check.", "search": false, "depth": "quick" });
    let may_run = policy == Policy::Hosted;
    let answer = ask("verify", run).await?;
    expect("run on the operator's models", may_run, answer)?;
    let can = if may_run { "can" } else { "cannot" };
    Ok(format!(
        "It is {name}: a stranger {can} run on the operator's models, and gets 401 for history."
    ))
}

async fn page<T: DeserializeOwned>(endpoint: &Endpoint, name: &str) -> Result<T, ClientError> {
    let page = serde_json::from_value(endpoint.page(name).await?);
    page.map_err(|_| ClientError::Foreign("a page lacks a field"))
}
