//! What is known of a service before it is configured.

use std::time::Duration;

use serde_json::Value;
use tribunal_core::evidence::search::SearchTool;
use tribunal_core::evidence::search_limit::SearchLimit;

use crate::error::SourceError;
use crate::identity::Identity;
use crate::pace::Pace;

pub(crate) const USUAL_REQUEST_TIME: Duration = Duration::from_secs(20);

pub(crate) struct Service {
    /// Its name in settings and in `searches`.
    pub name: &'static str,
    /// Its name in prose.
    pub label: &'static str,
    /// None for a service that the operator hosts.
    pub origin: Option<&'static str>,
    /// The domain whose hosts the allowance in `pace` applies to.
    pub domain: &'static str,
    pub tools: &'static [SearchTool],
    pub auth: Auth,
    /// Sent in place of a key.
    pub keyless_header: Option<(&'static str, &'static str)>,
    pub pace: fn(&Identity) -> Pace,
    /// Where look-ups of references have an allowance apart from that of searches.
    pub look_up_pace: Option<fn(&Identity) -> Pace>,
    /// The longest that one reply is waited for.
    pub request_time: Duration,
    /// Its allowance is small enough for answers to be cached.
    pub is_scarce: bool,
    /// No other source covers the same ground, so it is always asked and is no one's fallback.
    pub stands_alone: bool,
    /// A warning that goes with everything it finds.
    pub caveat: Option<SearchLimit>,
    /// A query that is sure to find something.
    pub sample_query: &'static str,
    /// The meaning of an error status and its JSON body, where that is not the usual one.
    pub diagnose: fn(u16, &Value) -> Option<SourceError>,
}

#[derive(Clone, Copy)]
pub(crate) enum Auth {
    None,
    Optional(Credential),
    Required(Credential),
}

#[derive(Clone, Copy)]
pub(crate) enum Credential {
    /// A header's name in lower case, and what comes before the key in its value.
    Header(&'static str, &'static str),
    Parameter(&'static str),
}

impl Service {
    pub fn setting(&self, suffix: &str) -> String {
        format!("TRIBUNAL_{}_{suffix}", self.name.to_uppercase())
    }

    pub fn key_setting(&self) -> String {
        format!("{}_API_KEY", self.name.to_uppercase())
    }
}

impl Auth {
    pub fn credential(self) -> Option<Credential> {
        match self {
            Self::None => None,
            Self::Optional(credential) | Self::Required(credential) => Some(credential),
        }
    }
}
