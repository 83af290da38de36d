//! Why a stage gave no outcome.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum FailureCode {
    ProviderRateLimited,
    ProviderTimeout,
    ProviderUnavailable,
    ProviderOutputTruncated,
    IncompleteProviderResponse,
    SearchUnavailable,
    StageFailed,
    ProviderAuthFailed,
    ByokAuthFailed,
    ProviderQuotaExhausted,
    ProviderModelNotFound,
    ProviderRequestTooLarge,
    ProviderRefused,
    ProviderError,
    CostCapReached,
    InputTooLarge,
}

impl FailureCode {
    /// Whether the same call could succeed later with nothing changed.
    pub fn is_retryable(self) -> bool {
        matches!(
            self,
            Self::ProviderRateLimited
                | Self::ProviderTimeout
                | Self::ProviderUnavailable
                | Self::ProviderOutputTruncated
                | Self::IncompleteProviderResponse
                | Self::SearchUnavailable
                | Self::StageFailed
        )
    }
}

/// Shows the code as results spell it, such as `PROVIDER_TIMEOUT`.
impl std::fmt::Display for FailureCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The text is always Tribunal's own: some providers echo the key in their error bodies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{code}: {message} {recovery_hint}")]
pub struct Failure {
    pub code: FailureCode,
    pub message: String,
    pub recovery_hint: String,
    retryable: bool,
}

impl Failure {
    pub fn new(code: FailureCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            recovery_hint: hint.into(),
            retryable: code.is_retryable(),
        }
    }

    pub fn cancelled() -> Self {
        Self::new(
            FailureCode::StageFailed,
            "The run was cancelled before this was done.",
            "A check that is given this result as the earlier one goes on from here.",
        )
    }

    /// For a stage that was due and left nothing.
    pub fn no_outcome(stage: impl std::fmt::Display) -> Self {
        Self::new(
            FailureCode::StageFailed,
            format!("The {stage} stage left no outcome: it crashed, timed out or never ran."),
            "Try again. If it keeps happening, the operator's logs have the cause.",
        )
    }
}
