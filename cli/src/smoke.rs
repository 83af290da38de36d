//! `tribunal smoke`.

use std::time::Duration;

use clap::Args;
use tokio::time::Instant;
use tribunal_client::Endpoint;
use tribunal_client::smoke::{self, Inference, Outcome, Plan, Policy, Report};
use tribunal_core::run::build;
use tribunal_core::settings::Settings;

use crate::error::{CliError, Exit};
use crate::terminal::{self, Progress};
use crate::variables::ACCESS_KEY;

pub const EXAMPLES: &str = "\
Examples:
  tribunal smoke http://127.0.0.1:8080
  tribunal smoke https://tribunal.example.com/mcp --commit \"$(git rev-parse HEAD)\" --anonymous byok

The access key comes from TRIBUNAL_ACCESS_KEY.

Exit codes: 0 all PASS, 1 INSTRUMENT (a check could not run) or bad input, 2 STOP (the server is wrong).";

#[derive(Args)]
pub struct Smoke {
    /// The server's address, with or without /mcp
    url: String,
    /// The commit that it must serve, or `any` [default: this command's own]
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,
    /// The policy that it must have: none, byok or hosted [default: the one that it advertises]
    #[arg(long, value_name = "POLICY")]
    anonymous: Option<Policy>,
    /// A tool that must refuse, beside those that it lists as unavailable (repeatable)
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    contained: Vec<String>,
    /// What to spend on models: all (four calls), claim (one) or none
    #[arg(long, value_name = "WHAT", default_value = "all")]
    inference: Inference,
    /// How long the runs may take in all
    #[arg(long, value_name = "SECONDS", default_value_t = 900)]
    timeout: u32,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(arguments: Smoke, settings: &Settings) -> Result<Exit, CliError> {
    let own = build::current();
    let plan = Plan {
        endpoint: Endpoint::parse(&arguments.url)?,
        access_key: settings.get(ACCESS_KEY).map(Into::into),
        commit: match arguments.commit.as_deref() {
            Some("any") => None,
            Some(commit) => Some(smoke::expected_commit(commit)?),
            None => own.dirty.map(|_| own.to_string()),
        },
        anonymous: arguments.anonymous,
        contained: arguments.contained,
        inference: arguments.inference,
        deadline: Instant::now() + Duration::from_secs(arguments.timeout.into()),
    };
    let progress = Progress::start(settings, "Checking the server");
    let report = smoke::run(&plan).await;
    drop(progress);
    if arguments.json {
        terminal::print_json(&report)?;
    } else {
        print(&report)?;
    }
    let mut stops = report
        .assertions
        .iter()
        .filter(|a| a.outcome == Outcome::Stop);
    if arguments.commit.is_none() && stops.any(|assertion| assertion.name == "commit") {
        terminal::note("The expected commit was this command's own. Name another with --commit.");
    }
    Ok(match report.outcome {
        Outcome::Pass => Exit::Done,
        Outcome::Instrument => Exit::BadInput,
        Outcome::Stop => Exit::Failed,
    })
}

fn print(report: &Report) -> Result<(), CliError> {
    let rows = report.assertions.iter().map(|assertion| {
        let (name, detail) = (assertion.name.to_owned(), assertion.detail.clone());
        vec![assertion.outcome.to_string(), name, detail]
    });
    terminal::print_table(&rows.collect::<Vec<_>>())?;
    if !report.not_checked.is_empty() {
        terminal::print(&format!("Not checked: {}.", report.not_checked.join(", ")))?;
    }
    Ok(())
}
