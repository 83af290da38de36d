//! `tribunal doctor`: the resolved settings, and real calls on each route and source.

use std::time::Duration;

use futures::future::try_join_all;
use serde::Serialize;
use serde_json::json;
use tokio::time::Instant;
use tribunal_builtin::Builtin;
use tribunal_core::evidence::search::{SearchOutcome, SearchRecord};
use tribunal_core::limits::grouped;
use tribunal_core::settings::Settings;
use tribunal_models::builtin::{Offer, PROVIDER};
use tribunal_models::{RoutesReport, StageRoutes};
use tribunal_pipeline::Progress as Event;
use tribunal_pipeline::trial::{RouteTrial, StageTrial, try_route};
use tribunal_store::Owner;

use crate::args::Doctor;
use crate::builtin::{self, Audience};
use crate::error::{CliError, Exit};
use crate::terminal::{self, Progress};
use crate::wiring::{self, Wired};

const SOURCE_TIME: Duration = Duration::from_secs(60);

const NO_CHAT_MODEL: &str = "There is no key and no running Ollama, so claims go to the built-in \
    judge, and reviews cannot run. For those, set a key such as ANTHROPIC_API_KEY, or start Ollama.";

#[derive(Serialize)]
struct Check {
    kind: &'static str,
    name: String,
    ok: bool,
    detail: String,
}

pub async fn run(arguments: Doctor, mut settings: Settings) -> Result<Exit, CliError> {
    arguments.route.apply(&mut settings)?;
    let Wired {
        services,
        builtin,
        offer,
    } = Wired::new(&settings, Audience::Owner).await?;
    crate::serve::check(&settings).await?;
    let mut checks = Vec::new();
    for model in services.operator_models().builtin_judges() {
        checks.push(builtin_judge(&builtin, model, &settings).await);
    }
    let progress = Progress::start(&settings, "Trying each route and source");
    let mut routes = services.operator_models().each_route();
    let mut report = services.operator_models().report();
    if offer == Offer::AsDefault {
        report.warnings.push(NO_CHAT_MODEL.to_owned());
    }
    if arguments.quick {
        routes.iter_mut().for_each(|route| route.stages.clear());
    }
    let listener = |event: Event<'_>| progress.warn(&event.to_string());
    let (routes, sources, storage, issuer) = tokio::join!(
        try_join_all(
            routes
                .iter()
                .map(|route| try_route(route, &settings, &listener))
        ),
        services
            .operator_sources()
            .probe(Instant::now() + SOURCE_TIME),
        storage(&settings),
        issuer(&settings),
    );
    drop(progress);
    checks.extend(routes?.iter().flat_map(route));
    checks.extend(sources.into_iter().map(source));
    checks.push(storage?);
    checks.extend(issuer);
    let keys: Vec<&str> = settings
        .names()
        .filter(|name| is_key(name, &services) && settings.get(name).is_some())
        .collect();
    if arguments.json {
        terminal::print_json(&json!({"models": report, "keys": keys, "checks": checks}))?;
    } else {
        print(&report, &keys, &checks)?;
    }
    let is_healthy = checks.iter().all(|check| check.ok);
    Ok(if is_healthy { Exit::Done } else { Exit::Failed })
}

async fn builtin_judge(builtin: &Builtin, model: &str, settings: &Settings) -> Check {
    let loaded = builtin::prepare(builtin, model, settings).await;
    Check {
        kind: "model",
        name: format!("{PROVIDER}/{model}"),
        ok: loaded.is_ok(),
        detail: loaded.map_or_else(|failure| failure.to_string(), |()| "was loaded".to_owned()),
    }
}

fn is_key(name: &str, services: &tribunal_pipeline::FixedServices) -> bool {
    let sources = services.operator_sources().enabled();
    let mut of_sources = sources.iter().map(|s| format!("{}_API_KEY", s.name));
    tribunal_models::key_variables().any(|variable| variable == name)
        || of_sources.any(|variable| variable.eq_ignore_ascii_case(name))
}

fn route(trial: &RouteTrial) -> Vec<Check> {
    let probe = &trial.probe;
    let check = |kind, ok, detail| Check {
        kind,
        name: probe.route.clone(),
        ok,
        detail,
    };
    let mut checks = vec![match &probe.error {
        Some(failure) => check("model", false, failure.to_string()),
        None => check(
            "model",
            true,
            format!("gave a valid reply in {} ms", probe.ms),
        ),
    }];
    let stage = |tried: &StageTrial| check("stage", tried.record.error.is_none(), outcome(tried));
    checks.extend(trial.stages.iter().map(stage));
    checks.extend(trial.allowance().map(|said| check("limits", true, said)));
    checks
}

fn outcome(tried: &StageTrial) -> String {
    let (stage, size) = (tried.stage, grouped(tried.prompt_tokens));
    let ending = match &tried.record.error {
        Some(failure) => failure.to_string(),
        None if tried.is_schema_refused => {
            "gave a valid reply, with the schema in the prompt".into()
        }
        None => "gave a valid reply".to_owned(),
    };
    format!("{stage}, about {size} tokens: {ending}")
}

fn source(search: SearchRecord) -> Check {
    Check {
        kind: "source",
        name: search.source,
        ok: search.outcome != SearchOutcome::Failed,
        detail: match search.outcome {
            SearchOutcome::Found => "answered".to_owned(),
            SearchOutcome::Empty => "answered, but found nothing".to_owned(),
            SearchOutcome::Failed => search.cause.unwrap_or_default(),
        },
    }
}

async fn storage(settings: &Settings) -> Result<Check, CliError> {
    let history = wiring::stores(settings)?.history();
    let page = history.page(&Owner::local(), 1, None).await;
    Ok(Check {
        kind: "storage",
        name: wiring::data_dir(settings)?.display().to_string(),
        ok: page.is_ok(),
        detail: page.map_or_else(|error| error.to_string(), |_| "can be read".to_owned()),
    })
}

async fn issuer(settings: &Settings) -> Option<Check> {
    let issuer = settings.get("TRIBUNAL_OAUTH_ISSUER")?;
    let problems = match tribunal_server::check_issuer(issuer).await {
        Ok(report) => report.problems,
        Err(error) => vec![error.to_string()],
    };
    Some(Check {
        kind: "issuer",
        name: issuer.to_owned(),
        ok: problems.is_empty(),
        detail: problems.join(" "),
    })
}

fn print(report: &RoutesReport, keys: &[&str], checks: &[Check]) -> Result<(), CliError> {
    let header = ["STAGE", "ROUTE", "CHOSEN BY"].map(String::from).into();
    let routes = [header].into_iter().chain(report.routes.iter().map(stage));
    terminal::print_table(&routes.collect::<Vec<_>>())?;
    let keys = if keys.is_empty() { &["none"] } else { keys };
    terminal::print(&format!("\nKeys present: {}", keys.join(", ")))?;
    let checked = report.catalogue.checked;
    terminal::print(&format!("Model catalogue last checked: {checked}"))?;
    for warning in &report.warnings {
        terminal::print(&tribunal_report::plain(&format!("Warning: {warning}")))?;
    }
    terminal::print("")?;
    let row = |check: &Check| {
        let state = if check.ok { "ok" } else { "FAILED" };
        let cells = [state, check.kind, &check.name, &check.detail];
        cells.map(String::from).into()
    };
    terminal::print_table(&checks.iter().map(row).collect::<Vec<_>>())
}

fn stage(line: &StageRoutes) -> Vec<String> {
    let name = match &line.strategy {
        Some(strategy) => format!("{} ({strategy})", line.stage),
        None => line.stage.to_string(),
    };
    let routes: Vec<&str> = line
        .route
        .iter()
        .chain(&line.fallbacks)
        .map(String::as_str)
        .collect();
    vec![name, routes.join(", then "), line.chosen_by.clone()]
}
