//! Signature Version 4 for the services that are called without their SDK.

use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use aws_credential_types::Credentials;
use aws_credential_types::provider::ProvideCredentials;
use aws_sigv4::http_request::{
    SignableBody, SignableRequest, SignatureLocation, SigningInstructions, SigningSettings, sign,
};
use aws_sigv4::sign::v4::SigningParams;
use tokio::sync::Mutex;
use tribunal_models::{Signer, SigningFailed};

use crate::clients::Aws;

/// Credentials that end sooner than this are fetched again.
const LEAST_LIFE: Duration = Duration::from_secs(5 * 60);

pub struct SigV4 {
    aws: Aws,
    credentials: Mutex<Option<Credentials>>,
}

impl SigV4 {
    pub fn new(aws: &Aws) -> Self {
        Self {
            aws: aws.clone(),
            credentials: Mutex::default(),
        }
    }

    async fn credentials(&self) -> Option<Credentials> {
        let mut kept = self.credentials.lock().await;
        let soon = SystemTime::now() + LEAST_LIFE;
        let is_fresh = |kept: &Credentials| kept.expiry().is_none_or(|end| end > soon);
        if !kept.as_ref().is_some_and(is_fresh) {
            *kept = self.aws.credentials()?.provide_credentials().await.ok();
        }
        kept.clone()
    }

    pub(crate) async fn headers(
        &self,
        service: &str,
        url: &str,
        body: &[u8],
    ) -> Option<Vec<(String, String)>> {
        let headers = [("content-type", "application/json")].into_iter();
        let request = SignableRequest::new("POST", url, headers, SignableBody::Bytes(body)).ok()?;
        let signed = self
            .signed(service, url, request, SigningSettings::default())
            .await?;
        Some(
            signed
                .headers()
                .map(|(n, v)| (n.to_owned(), v.to_owned()))
                .collect(),
        )
    }

    /// An address in S3 with which anybody can make this one request, with just so many `bytes`.
    pub(crate) async fn presigned(
        &self,
        method: &str,
        url: &str,
        bytes: Option<usize>,
        life: Duration,
    ) -> Option<String> {
        let mut settings = SigningSettings::default();
        settings.signature_location = SignatureLocation::QueryParams;
        settings.expires_in = Some(life);
        let length = bytes.map(|own| own.to_string());
        let headers = length.iter().map(|own| ("content-length", own.as_str()));
        let request =
            SignableRequest::new(method, url, headers, SignableBody::UnsignedPayload).ok()?;
        let signed = self.signed("s3", url, request, settings).await?;
        Some(
            reqwest::Url::parse_with_params(url, signed.params())
                .ok()?
                .into(),
        )
    }

    async fn signed(
        &self,
        service: &str,
        url: &str,
        request: SignableRequest<'_>,
        settings: SigningSettings,
    ) -> Option<SigningInstructions> {
        let identity = self.credentials().await?.into();
        let parameters = SigningParams::builder()
            .identity(&identity)
            .region(region_in(url).or(self.aws.region())?)
            .name(service)
            .time(SystemTime::now())
            .settings(settings);
        Some(
            sign(request, &parameters.build().ok()?.into())
                .ok()?
                .into_parts()
                .0,
        )
    }
}

#[async_trait]
impl Signer for SigV4 {
    async fn sign(&self, url: &str, body: &[u8]) -> Result<Vec<(String, String)>, SigningFailed> {
        self.headers("bedrock", url, body)
            .await
            .ok_or(SigningFailed)
    }
}

/// `TRIBUNAL_BEDROCK_URL` may name another region than the stack's own.
fn region_in(url: &str) -> Option<&str> {
    let host = url.split('/').nth(2)?;
    let mut labels = host.split('.');
    labels.find(|label| label.starts_with("bedrock-runtime"))?;
    labels.next().filter(|_| host.contains(".amazonaws.com"))
}
