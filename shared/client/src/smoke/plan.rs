//! What the suite is asked to check.

use std::str::FromStr;

use secrecy::SecretString;
use serde::Deserialize;
use tokio::time::Instant;
use tribunal_core::refusal::Refusal;
use tribunal_core::run::build::Build;

use crate::endpoint::Endpoint;

/// What to check, and what the deployment is meant to be.
pub struct Plan {
    pub endpoint: Endpoint,
    pub access_key: Option<SecretString>,
    /// `COMMIT` or `COMMIT-dirty`. Without one the commit is reported as not checked.
    pub commit: Option<String>,
    /// Without one, the server is held to the policy that it advertises.
    pub anonymous: Option<Policy>,
    /// Tools that must refuse, beside those that the server says are unavailable.
    pub contained: Vec<String>,
    pub inference: Inference,
    /// When a run that has not ended is cancelled.
    pub deadline: Instant,
}

/// What a caller without a credential may run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    None,
    Byok,
    Hosted,
}

/// How much is spent on models.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Inference {
    /// One claim and one review: four model calls.
    All,
    /// One model call.
    Claim,
    None,
}

/// Reads the commit that a person expects, which may be abbreviated.
pub fn expected_commit(text: &str) -> Result<String, Refusal> {
    let label = text.trim().to_ascii_lowercase();
    let sha = Build::labelled(&label).sha;
    if (7..=64).contains(&sha.len()) && sha.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(label);
    }
    Err(Refusal::invalid(
        "The expected commit must be 7 or more hexadecimal digits, as `git rev-parse HEAD` prints.",
    ))
}

impl FromStr for Policy {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let unknown = |_| Refusal::invalid("The anonymous policy is none, byok or hosted.");
        serde_json::from_value(text.into()).map_err(unknown)
    }
}

impl FromStr for Inference {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        match text {
            "all" => Ok(Self::All),
            "claim" => Ok(Self::Claim),
            "none" => Ok(Self::None),
            _ => Err(Refusal::invalid(
                "The inference to check is all, claim or none.",
            )),
        }
    }
}
