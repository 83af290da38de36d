//! The operator's settings, checked once at start.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;

use crate::placement::Placement;

const RATE_LIMIT: u64 = 20;
const DAILY_RUNS: u64 = 500;
const DAILY_BYOK_RUNS: u64 = 2_000;
/// A new AWS account may run only ten functions at once, and the stages need most of them.
const LAMBDA_WAITS: usize = 4;
/// In one process a waiting call costs only a socket.
const PROCESS_WAITS: usize = 1_000;
const IMPORT_HOSTS: [&str; 2] = ["raw.githubusercontent.com", "gist.githubusercontent.com"];

#[derive(Debug)]
pub(crate) struct Config {
    pub anonymous: Anonymous,
    /// Runs a minute for one caller.
    pub rate_limit: u64,
    /// Whether only the programs of this machine can reach it.
    pub is_private: bool,
    pub daily_runs: u64,
    pub daily_byok_runs: u64,
    /// Calls that may wait for a run at the same time, over all instances.
    pub max_waits: usize,
    pub coordination: bool,
    pub disabled_tools: Vec<&'static str>,
    /// Those whose tools are listed. Empty is all.
    pub groups: Vec<Group>,
    pub import_hosts: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Group {
    Verify,
    Review,
    History,
    Templates,
    Coordination,
}

/// What a caller without a credential may run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Anonymous {
    None,
    Byok,
    Hosted,
}

impl Config {
    /// `tools` names every tool that there is.
    pub fn read(
        settings: &Settings,
        placement: Option<Placement>,
        tools: &[&'static str],
    ) -> Result<Self, Refusal> {
        let number = |name, default| settings.number(name).map(|set| set.unwrap_or(default));
        let max_waits = match placement {
            Some(Placement::Lambda) => LAMBDA_WAITS,
            _ => PROCESS_WAITS,
        };
        let is_private =
            matches!(placement, Some(Placement::Listening(at)) if is_private(settings, at));
        Ok(Self {
            anonymous: anonymous(settings, is_private)?,
            is_private,
            rate_limit: number("TRIBUNAL_RATE_LIMIT", RATE_LIMIT)?,
            daily_runs: number("TRIBUNAL_DAILY_RUNS", DAILY_RUNS)?,
            daily_byok_runs: number("TRIBUNAL_DAILY_BYOK_RUNS", DAILY_BYOK_RUNS)?,
            max_waits: settings.number("TRIBUNAL_MAX_WAITS")?.unwrap_or(max_waits),
            coordination: coordination(settings)?,
            disabled_tools: disabled_tools(settings, tools)?,
            groups: groups(settings)?,
            import_hosts: import_hosts(settings)?,
        })
    }
}

impl Anonymous {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::None => "Every request needs an access key or a sign-in.",
            Self::Byok => {
                "Without an access key or a sign-in you can list the tools, read the built-in \
                 templates, and run on a model key of your own."
            }
            Self::Hosted => {
                "Anyone who can reach this server can run on its models. Saving anything needs an \
                 access key or a sign-in."
            }
        }
    }
}

/// Whether only the programs of this machine can reach a server that listens at `address`.
pub fn is_private(settings: &Settings, address: SocketAddr) -> bool {
    // A public name on a loopback address means that a proxy lets strangers in.
    let has_public_name = ["TRIBUNAL_PUBLIC_URL", "TRIBUNAL_ALLOWED_HOSTS"]
        .iter()
        .any(|name| settings.get(name).is_some());
    address.ip().is_loopback() && !has_public_name
}

fn anonymous(settings: &Settings, is_private: bool) -> Result<Anonymous, Refusal> {
    match word(settings, "TRIBUNAL_ANONYMOUS").as_deref() {
        None if is_private => Ok(Anonymous::Hosted),
        None | Some("byok") => Ok(Anonymous::Byok),
        Some("none") => Ok(Anonymous::None),
        Some("hosted") => Ok(Anonymous::Hosted),
        Some(_) => Err(Refusal::invalid(
            "TRIBUNAL_ANONYMOUS must be none, byok or hosted. Correct it or unset it.",
        )),
    }
}

fn coordination(settings: &Settings) -> Result<bool, Refusal> {
    match word(settings, "TRIBUNAL_COORDINATION").as_deref() {
        Some("on" | "true") => Ok(true),
        None | Some("off" | "false") => Ok(false),
        Some(_) => Err(Refusal::invalid(
            "TRIBUNAL_COORDINATION must be on or off. Correct it or unset it.",
        )),
    }
}

/// A misspelt name is refused, since the operator would believe that the tool was off.
fn disabled_tools(
    settings: &Settings,
    tools: &[&'static str],
) -> Result<Vec<&'static str>, Refusal> {
    let known =
        |name: &str| {
            tools.iter().copied().find(|tool| *tool == name).ok_or_else(|| {
            Refusal::invalid(format!(
                "TRIBUNAL_DISABLED_TOOLS names {name}, which is not a tool. The tools are: {}.",
                tools.join(", ")
            ))
        })
        };
    let names = settings.list("TRIBUNAL_DISABLED_TOOLS");
    names.into_iter().map(known).collect()
}

fn groups(settings: &Settings) -> Result<Vec<Group>, Refusal> {
    let known = |name: &str| {
        Group::deserialize(serde_json::json!(name.to_ascii_lowercase())).map_err(|_| {
            Refusal::invalid(format!(
                "TRIBUNAL_TOOLS names {name}, which is not a group. The groups are: verify, review, history, templates, coordination."
            ))
        })
    };
    settings
        .list("TRIBUNAL_TOOLS")
        .into_iter()
        .map(known)
        .collect()
}

fn import_hosts(settings: &Settings) -> Result<Vec<String>, Refusal> {
    let host = |entry: &str| match url::Host::parse(entry) {
        Ok(host) if !entry.contains('*') => Ok(host.to_string()),
        _ => Err(Refusal::invalid(format!(
            "TRIBUNAL_IMPORT_HOSTS holds {entry}, which is not a host. Write names such as {}.",
            IMPORT_HOSTS[0]
        ))),
    };
    match settings.list("TRIBUNAL_IMPORT_HOSTS") {
        listed if listed.is_empty() => IMPORT_HOSTS.into_iter().map(host).collect(),
        listed => listed.into_iter().map(host).collect(),
    }
}

fn word(settings: &Settings, name: &str) -> Option<String> {
    settings.get(name).map(str::to_ascii_lowercase)
}
