//! Why a call gave no result.

use std::error::Error;

use rmcp::model::ErrorData;
use rmcp::service::{ClientInitializeError, ServiceError};
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_net::NetError;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ClientError {
    /// Turned down with one of the contract's codes. Every HTTP 401 is `AUTH_REQUIRED`.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("The server answered with JSON-RPC error {code}: {message}")]
    Rpc { code: i32, message: String },
    #[error("The server answered with HTTP {0}. Check its address, and its /health.")]
    Http(u16),
    #[error("The server could not be asked: {0}. Check its address and your network.")]
    Net(#[from] NetError),
    #[error("The answer is not a Tribunal server's: {0}. Check the address.")]
    Foreign(&'static str),
}

impl ClientError {
    pub fn code(&self) -> Option<RefusalCode> {
        match self {
            Self::Refused(refusal) => Some(refusal.code),
            _ => None,
        }
    }

    /// Whether asking again could help. Only a call that changes nothing may be repeated.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self, Self::Net(_) | Self::Http(429 | 500..))
            || self.code() == Some(RefusalCode::StorageUnavailable)
    }
}

/// Reads `CODE: cause and remedy`.
pub(crate) fn refusal(text: &str) -> Option<Refusal> {
    use RefusalCode::*;
    let (name, message) = text.split_once(": ")?;
    let codes = [
        InvalidInput,
        InputTooLarge,
        AuthRequired,
        RateLimited,
        BudgetExhausted,
        CostCapExceeded,
        NotFound,
        StorageUnavailable,
        ToolUnavailable,
        CoordinationTemporarilyDisabled,
    ];
    let code = codes.into_iter().find(|code| code.as_str() == name)?;
    Some(Refusal::new(code, message))
}

impl From<ErrorData> for ClientError {
    fn from(error: ErrorData) -> Self {
        let message = error.message.into_owned();
        if message.starts_with("Unknown strategy: ") {
            return Refusal::new(RefusalCode::UnknownStrategy, message).into();
        }
        let code = error.code.0;
        refusal(&message).map_or(Self::Rpc { code, message }, Self::Refused)
    }
}

impl From<ServiceError> for ClientError {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => error.into(),
            ServiceError::TransportSend(error) => error.into(),
            ServiceError::TransportClosed | ServiceError::Cancelled { .. } => {
                NetError::Broken.into()
            }
            ServiceError::Timeout { .. } => NetError::Timeout.into(),
            _ => Self::Foreign("it does not fit the request"),
        }
    }
}

impl From<ClientInitializeError> for ClientError {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::JsonRpcError(error) => error.into(),
            ClientInitializeError::TransportError { error, .. } => error.into(),
            ClientInitializeError::ConnectionClosed(_) => NetError::Broken.into(),
            _ => Self::Foreign("it does not open an MCP conversation"),
        }
    }
}

impl From<DynamicTransportError> for ClientError {
    fn from(wrapped: DynamicTransportError) -> Self {
        let error: &(dyn Error + 'static) = &*wrapped.error;
        match error.downcast_ref::<StreamableHttpError<Self>>() {
            Some(StreamableHttpError::Client(own)) => own.clone(),
            _ => NetError::Broken.into(),
        }
    }
}
