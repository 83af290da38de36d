//! Why one request gave no usable reply. Several causes share a code but differ in their remedy.

use tribunal_core::run::failure::FailureCode;
use tribunal_core::run::throttle::RateLimit;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    BadKey,
    /// The credential is known, but may not use the model.
    Forbidden,
    /// An Anthropic key that is bound to no workspace came without one, or with a wrong one.
    NeedsWorkspace,
    /// Bedrock wants Anthropic's use-case form first.
    NeedsUseCaseForm,
    /// Bedrock could not subscribe the account to the model in AWS Marketplace.
    NotSubscribed,
    /// The AWS organisation denies a region that the model's profile can send the request to.
    RegionDenied,
    Unsigned,
    /// With the limit that is holding requests back, where that is known.
    RateLimited(Option<RateLimit>),
    /// Every wait was kept, and still nothing got through, so it is no limit by the minute.
    RefusedThroughout {
        seconds: u64,
    },
    QuotaGone,
    /// The key's plan has a limit of zero for this model.
    NoAllowance,
    Overloaded,
    Unreachable,
    Disconnected,
    Timeout,
    UnknownModel,
    /// By Tribunal's estimate, so the prompt was never sent.
    DoesNotFit {
        tokens: usize,
        room: usize,
    },
    ContextExceeded,
    /// One request is larger than the account's tokens a minute, so waiting cannot help.
    OverMinuteLimit,
    /// The same by Tribunal's estimate, so the prompt was never sent.
    DoesNotFitMinute {
        tokens: usize,
        limit: usize,
    },
    /// A local server read only this many tokens of the prompt.
    PromptCut {
        read: u64,
    },
    Refused,
    Truncated,
    /// The model answered, but not with what the schema asks for.
    Invalid,
    /// The body is not a reply of this wire format, or ends for an unfamiliar reason.
    Garbled,
    /// The model takes no schema in the request, so it has to go in the prompt.
    SchemaUnsupported,
    /// The server does not take the option that declines caching.
    CacheOptionUnsupported,
    /// The server does not take a mark, key or lifetime for what is to be cached.
    SharingUnsupported,
    /// The model cannot be asked to reason little.
    EffortUnsupported,
    /// One of the request's parameters is not taken, and the server does not say which.
    ParameterUnsupported,
    Redirected,
    Rejected,
    ClientSetup,
    /// This machine could not open a connection.
    Shortage,
}

impl Cause {
    pub fn code(self, byok: bool) -> FailureCode {
        match self {
            Self::BadKey | Self::Forbidden | Self::NeedsWorkspace if byok => {
                FailureCode::ByokAuthFailed
            }
            Self::BadKey
            | Self::Forbidden
            | Self::NeedsWorkspace
            | Self::NeedsUseCaseForm
            | Self::NotSubscribed
            | Self::RegionDenied
            | Self::Unsigned => FailureCode::ProviderAuthFailed,
            Self::RateLimited(_) | Self::RefusedThroughout { .. } => {
                FailureCode::ProviderRateLimited
            }
            Self::Shortage => FailureCode::StageFailed,
            Self::QuotaGone | Self::NoAllowance => FailureCode::ProviderQuotaExhausted,
            Self::Overloaded | Self::Unreachable | Self::Disconnected => {
                FailureCode::ProviderUnavailable
            }
            Self::Timeout => FailureCode::ProviderTimeout,
            Self::UnknownModel => FailureCode::ProviderModelNotFound,
            Self::DoesNotFit { .. }
            | Self::ContextExceeded
            | Self::OverMinuteLimit
            | Self::DoesNotFitMinute { .. }
            | Self::PromptCut { .. } => FailureCode::ProviderRequestTooLarge,
            Self::Refused => FailureCode::ProviderRefused,
            Self::Truncated => FailureCode::ProviderOutputTruncated,
            Self::Invalid | Self::Garbled => FailureCode::IncompleteProviderResponse,
            Self::SchemaUnsupported
            | Self::CacheOptionUnsupported
            | Self::SharingUnsupported
            | Self::EffortUnsupported
            | Self::ParameterUnsupported
            | Self::Redirected
            | Self::Rejected
            | Self::ClientSetup => FailureCode::ProviderError,
        }
    }

    /// Whether the very same request is worth sending again after a pause. A throttle has its pace.
    pub fn is_transient(self) -> bool {
        matches!(
            self,
            Self::Shortage
                | Self::Overloaded
                | Self::Unreachable
                | Self::Disconnected
                | Self::Timeout
        )
    }
}
