//! How the command ends.

use std::fmt::Display;
use std::process::ExitCode;

use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_store::StoreError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    BadInput = 1,
    /// Any other failure, an incomplete result included.
    Failed = 2,
    /// A complete result that `--fail-on` names, or that `--strict` does not pass.
    Flagged = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Failed(String),
}

impl CliError {
    pub fn invalid(message: impl Into<String>) -> Self {
        Refusal::invalid(message).into()
    }

    pub fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    pub fn exit(&self) -> Exit {
        use RefusalCode::{
            AuthRequired, CostCapExceeded, InputTooLarge, InvalidInput, NotFound, UnknownStrategy,
        };
        match self {
            Self::Refused(Refusal {
                code:
                    InvalidInput | InputTooLarge | UnknownStrategy | AuthRequired | NotFound
                    | CostCapExceeded,
                ..
            }) => Exit::BadInput,
            _ => Exit::Failed,
        }
    }
}

impl From<StoreError> for CliError {
    fn from(error: StoreError) -> Self {
        Self::Refused(error.into())
    }
}
