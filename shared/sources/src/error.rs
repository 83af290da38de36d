//! Why a source gave no answer, in Tribunal's own words.

use std::time::Duration;

use tribunal_net::NetError;

/// `Copy`, so that it cannot carry a URL, a key or a query.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SourceError {
    #[error(transparent)]
    Net(#[from] NetError),
    /// With the wait that the service asked for, if it named one.
    #[error("the service is limiting requests")]
    Throttled(Option<Duration>),
    #[error("its rate limit left no turn before the deadline")]
    NoTurn,
    #[error("the service's allowance is used up")]
    QuotaSpent,
    /// With how long the day has left.
    #[error("the service's allowance for today is used up")]
    DaySpent(Duration),
    #[error("the service refused the key")]
    KeyRefused,
    #[error("the service answered with HTTP status {0}")]
    Status(u16),
    #[error("the service reported an error")]
    Reported,
    #[error("the answer was not in the service's format")]
    Malformed,
    #[error("{0}")]
    Other(&'static str),
}

pub(crate) const TIMEOUT: SourceError = SourceError::Net(NetError::Timeout);
pub(crate) const MISSING: SourceError = SourceError::Status(404);
pub(crate) const ELSEWHERE: SourceError =
    SourceError::Other("the service redirected to another host");
