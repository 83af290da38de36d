//! Why a call was turned down before it ran. A run that starts and then fails is a result instead.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RefusalCode {
    InvalidInput,
    InputTooLarge,
    /// `INVALID_INPUT` to a person, but a JSON-RPC error to an MCP client.
    UnknownStrategy,
    AuthRequired,
    RateLimited,
    BudgetExhausted,
    CostCapExceeded,
    NotFound,
    StorageUnavailable,
    ToolUnavailable,
    CoordinationTemporarilyDisabled,
}

impl RefusalCode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidInput | Self::UnknownStrategy => "INVALID_INPUT",
            Self::InputTooLarge => "INPUT_TOO_LARGE",
            Self::AuthRequired => "AUTH_REQUIRED",
            Self::RateLimited => "RATE_LIMITED",
            Self::BudgetExhausted => "BUDGET_EXHAUSTED",
            Self::CostCapExceeded => "COST_CAP_EXCEEDED",
            Self::NotFound => "NOT_FOUND",
            Self::StorageUnavailable => "STORAGE_UNAVAILABLE",
            Self::ToolUnavailable => "TOOL_UNAVAILABLE",
            Self::CoordinationTemporarilyDisabled => "COORDINATION_TEMPORARILY_DISABLED",
        }
    }
}

impl fmt::Display for RefusalCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The message names the cause and the remedy. It may quote the caller, so logs take only the code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Refusal {
    pub code: RefusalCode,
    pub message: String,
}

impl Refusal {
    pub fn new(code: RefusalCode, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(RefusalCode::InvalidInput, message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(RefusalCode::InputTooLarge, message)
    }
}
