//! Fetches one file from the Hugging Face hub over plain HTTP.
//!
//! The hub's own crate cannot be built without Xet, which took longer to compile than any other.

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{ACCEPT_ENCODING, LOCATION};
use reqwest::{Response, StatusCode, Url};
use tokio::io::AsyncWriteExt;
use tribunal_core::settings::Settings;

use crate::BuiltinError;

const ENDPOINT: &str = "https://huggingface.co";
/// The seconds for which a download may stall, unless `HF_HUB_DOWNLOAD_TIMEOUT` gives others.
const PATIENCE: u64 = 60;
const MOST_REDIRECTS: usize = 5;
const TRIES: usize = 3;

/// How far a file has come, in bytes.
#[derive(Debug, Clone, Copy)]
pub struct Download {
    pub file: &'static str,
    pub done: u64,
    pub total: u64,
}

pub type Listener = Arc<dyn Fn(Download) + Send + Sync>;

pub(crate) struct Downloader {
    endpoint: String,
    token: Option<String>,
    patience: Duration,
    listener: Listener,
}

#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub model: &'a str,
    pub revision: &'a str,
    pub file: &'static str,
}

/// What the hub said of a file.
#[derive(Default)]
pub(crate) struct Got {
    pub commit: Option<String>,
    /// SHA-256, which it gives for large files.
    pub digest: Option<String>,
}

impl Downloader {
    pub fn new(settings: &Settings, token: Option<String>, listener: Listener) -> Self {
        let seconds = settings.number("HF_HUB_DOWNLOAD_TIMEOUT").ok().flatten();
        let endpoint = settings.get("HF_ENDPOINT").unwrap_or(ENDPOINT);
        Self {
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token,
            patience: Duration::from_secs(seconds.map_or(PATIENCE, NonZeroU64::get)),
            listener,
        }
    }

    pub async fn fetch(&self, wanted: Wanted<'_>, to: &Path) -> Result<Got, BuiltinError> {
        let mut outcome = self.try_once(wanted, to).await;
        for _ in 1..TRIES {
            match &outcome {
                Err(BuiltinError::Download { cause, .. }) if cause == BROKEN => {
                    outcome = self.try_once(wanted, to).await
                }
                _ => break,
            }
        }
        outcome
    }

    async fn try_once(&self, wanted: Wanted<'_>, to: &Path) -> Result<Got, BuiltinError> {
        let (mut response, got) = self.open(wanted).await?;
        let unwritable = |error: std::io::Error| wanted.failed(&error.kind().to_string());
        let mut out = tokio::fs::File::create(to).await.map_err(unwritable)?;
        let (file, total, mut done) = (wanted.file, response.content_length().unwrap_or(0), 0);
        while let Some(chunk) = response.chunk().await.map_err(|own| wanted.lost(&own))? {
            out.write_all(&chunk).await.map_err(unwritable)?;
            done += chunk.len() as u64;
            (self.listener)(Download {
                file,
                done,
                total: total.max(done),
            });
        }
        out.flush().await.map_err(unwritable)?;
        Ok(got)
    }

    /// Follows redirects by hand, since what the hub says of a file stands in its redirect.
    async fn open(&self, wanted: Wanted<'_>) -> Result<(Response, Got), BuiltinError> {
        let Wanted {
            model,
            revision,
            file,
        } = wanted;
        let address = format!("{}/{model}/resolve/{revision}/{file}", self.endpoint);
        let mut url =
            Url::parse(&address).map_err(|_| wanted.failed("HF_ENDPOINT is not an address"))?;
        let builder = tribunal_net::builder().map_err(|own| wanted.failed(&own.to_string()))?;
        let client = builder
            .read_timeout(self.patience)
            .build()
            .map_err(|own| wanted.lost(&own))?;
        let (hub, mut got) = (url.origin(), Got::default());
        for _ in 0..=MOST_REDIRECTS {
            let mut request = client.get(url.clone()).header(ACCEPT_ENCODING, "identity");
            let is_hub = url.origin() == hub;
            if let Some(token) = self.token.as_ref().filter(|_| is_hub) {
                request = request.bearer_auth(token.trim());
            }
            let response = request.send().await.map_err(|own| wanted.lost(&own))?;
            let header = |name: &str| response.headers().get(name)?.to_str().ok();
            let hex = |name, digits| {
                let value = header(name).filter(|_| is_hub)?.trim_matches('"');
                let is_hex =
                    value.len() == digits && value.bytes().all(|own| own.is_ascii_hexdigit());
                is_hex.then(|| value.to_owned())
            };
            got.commit = got.commit.or_else(|| hex("x-repo-commit", 40));
            got.digest = got
                .digest
                .or_else(|| hex("x-linked-etag", 64).or_else(|| hex("etag", 64)));
            let next = header(LOCATION.as_str()).and_then(|own| url.join(own).ok());
            match (response.status(), next) {
                (StatusCode::OK, _) => return Ok((response, got)),
                (status, Some(next)) if status.is_redirection() => url = next,
                (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND, _) => {
                    let model = model.to_owned();
                    return Err(BuiltinError::NotOnHub { model, file });
                }
                (StatusCode::TOO_MANY_REQUESTS, _) => {
                    return Err(wanted.failed("the hub asks for fewer requests"));
                }
                _ => break,
            }
        }
        Err(wanted.failed("the hub did not send it"))
    }
}

const BROKEN: &str = "the hub cannot be reached, or the connection broke";

impl Wanted<'_> {
    pub fn failed(self, cause: &str) -> BuiltinError {
        BuiltinError::Download {
            model: self.model.to_owned(),
            file: self.file,
            cause: cause.to_owned(),
        }
    }

    /// The library's own messages hold addresses, which can hold a password.
    fn lost(self, error: &reqwest::Error) -> BuiltinError {
        self.failed(if error.is_timeout() {
            "timed out"
        } else {
            BROKEN
        })
    }
}
