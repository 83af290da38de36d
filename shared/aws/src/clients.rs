//! The SDK's clients, each built once, on first use.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use aws_config::environment::EnvironmentVariableRegionProvider;
use aws_config::meta::region::RegionProviderChain;
use aws_config::profile::ProfileFileRegionProvider;
use aws_config::provider_config::ProviderConfig;
use aws_config::retry::RetryConfig;
use aws_config::timeout::TimeoutConfig;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_credential_types::Credentials;
use aws_credential_types::provider::SharedCredentialsProvider;
use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::SdkError;
use aws_smithy_types::error::metadata::ProvideErrorMetadata;
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;

use crate::environment::required;
use crate::http;

const ATTEMPTS: u32 = 4;
const ATTEMPT_TIME: Duration = Duration::from_secs(10);
const CALL_TIME: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Aws(Arc<Clients>);

struct Clients {
    config: SdkConfig,
    dynamodb: OnceLock<aws_sdk_dynamodb::Client>,
    secrets: OnceLock<aws_sdk_secretsmanager::Client>,
    states: OnceLock<aws_sdk_sfn::Client>,
}

impl Aws {
    /// Of a service that is called without its SDK.
    pub(crate) fn host(&self, service: &str) -> String {
        let region = self.region().unwrap_or_default();
        let country = if region.starts_with("cn-") { ".cn" } else { "" };
        format!("{service}.{region}.amazonaws.com{country}")
    }

    /// Uses the region and credentials that Lambda gives a function, and `AWS_ENDPOINT_URL` if set.
    pub fn from_settings(settings: &Settings) -> Result<Self, Refusal> {
        let credentials = Credentials::new(
            required(settings, "AWS_ACCESS_KEY_ID")?,
            required(settings, "AWS_SECRET_ACCESS_KEY")?,
            settings.get("AWS_SESSION_TOKEN").map(str::to_owned),
            None,
            "settings",
        );
        let mut config = SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new(required(settings, "AWS_REGION")?.to_owned()))
            .credentials_provider(SharedCredentialsProvider::new(credentials))
            .http_client(http::client())
            .retry_config(RetryConfig::standard().with_max_attempts(ATTEMPTS))
            .timeout_config(timeouts());
        config.set_endpoint_url(settings.get("AWS_ENDPOINT_URL").map(str::to_owned));
        Ok(Self::with(config.build()))
    }

    /// Finds the region and credentials as the AWS command line does, profiles and SSO included.
    pub async fn from_profile() -> Self {
        // The SDK's own chain ends at the instance metadata service, and waits for it on a laptop.
        let providers = ProviderConfig::without_region().with_http_client(http::client());
        let profile = ProfileFileRegionProvider::builder().configure(&providers);
        let region = RegionProviderChain::first_try(EnvironmentVariableRegionProvider::new());
        let loader = aws_config::defaults(BehaviorVersion::latest())
            .region(region.or_else(profile.build()))
            .http_client(http::client())
            .timeout_config(timeouts());
        Self::with(loader.load().await)
    }

    pub fn dynamodb(&self) -> &aws_sdk_dynamodb::Client {
        let build = || aws_sdk_dynamodb::Client::new(&self.0.config);
        self.0.dynamodb.get_or_init(build)
    }

    pub fn secrets(&self) -> &aws_sdk_secretsmanager::Client {
        let build = || aws_sdk_secretsmanager::Client::new(&self.0.config);
        self.0.secrets.get_or_init(build)
    }

    pub fn states(&self) -> &aws_sdk_sfn::Client {
        let build = || aws_sdk_sfn::Client::new(&self.0.config);
        self.0.states.get_or_init(build)
    }

    pub(crate) fn region(&self) -> Option<&str> {
        self.0.config.region().map(AsRef::as_ref)
    }

    pub(crate) fn credentials(&self) -> Option<SharedCredentialsProvider> {
        self.0.config.credentials_provider()
    }

    fn with(config: SdkConfig) -> Self {
        Self(Arc::new(Clients {
            config,
            dynamodb: OnceLock::new(),
            secrets: OnceLock::new(),
            states: OnceLock::new(),
        }))
    }
}

/// Why a call failed, in words that are safe to log and to show.
pub(crate) fn cause<E: ProvideErrorMetadata>(
    service: &str,
    error: &SdkError<E, HttpResponse>,
) -> String {
    let what = match error {
        SdkError::ServiceError(_) => error.code().unwrap_or("an error without a code"),
        SdkError::TimeoutError(_) => "no answer in time",
        SdkError::DispatchFailure(failure) if failure.is_io() || failure.is_timeout() => {
            "no connection"
        }
        SdkError::DispatchFailure(_) => "no usable AWS credentials or endpoint",
        _ => "the call failed",
    };
    format!("{service}: {what}")
}

fn timeouts() -> TimeoutConfig {
    TimeoutConfig::builder()
        .operation_attempt_timeout(ATTEMPT_TIME)
        .operation_timeout(CALL_TIME)
        .build()
}
