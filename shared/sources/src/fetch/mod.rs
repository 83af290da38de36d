//! The one fetcher for URLs that others choose. No setting turns its guard off.

mod guard;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::sync::{Arc, OnceLock};

use reqwest::Client;
use reqwest::dns::Resolve;
use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use tokio::time::{Instant, timeout_at};
use tribunal_documents::Hint;
use tribunal_net::{NetError, read_capped};
use url::Url;

use self::guard::{PublicOnly, SystemResolver};

const MAX_REDIRECTS: usize = 5;

/// Connects only to public addresses, and sends no credential, cookie or referrer.
pub struct Fetcher {
    resolver: Arc<dyn Resolve>,
    client: OnceLock<Result<Client, NetError>>,
}

/// Every rule holds for the first URL and for each redirect.
#[derive(Debug, Clone)]
pub struct FetchRules {
    /// Counted after decompression.
    pub max_bytes: usize,
    pub deadline: Instant,
    pub https_only: bool,
    /// The only hosts to ask. A subdomain is another host.
    pub allowed_hosts: Option<Vec<String>>,
    /// Hosts never to ask, with their subdomains.
    pub excluded_domains: Vec<String>,
    pub accept: Option<&'static str>,
}

#[derive(Debug, Clone)]
pub struct Fetched {
    /// Where the body came from, after redirects.
    pub url: Url,
    pub content_type: Option<String>,
    pub body: Vec<u8>,
}

/// Carries no part of the URL, so it is safe to log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum FetchError {
    #[error("this machine has run out of open files or sockets")]
    Shortage,
    #[error("the address is not an http or https URL")]
    InvalidUrl,
    #[error("the address holds a user name or password")]
    HasCredentials,
    #[error("the address, or one that it redirects to, does not use https")]
    NotHttps,
    #[error("the host, or one that it redirects to, is not on the allowed list")]
    HostNotAllowed,
    #[error("the host, or one that it redirects to, is excluded")]
    Excluded,
    #[error("the host, or one that it redirects to, is not a public address")]
    NotPublic,
    #[error("the page redirects too often")]
    TooManyRedirects,
    #[error("the server answered with HTTP status {0}")]
    Status(u16),
    #[error("the page is larger than {0} bytes")]
    TooLarge(usize),
    #[error("no answer came in time")]
    Timeout,
    #[error("its host has no address")]
    NoSuchHost,
    #[error("its host's name is reserved, and cannot exist")]
    ReservedName,
    #[error("the server could not be reached")]
    Unreachable,
}

impl Fetched {
    pub fn hint(&self) -> Hint {
        Hint::for_page(self.content_type.as_deref(), self.url.path())
    }
}

impl FetchRules {
    /// Any public host, over HTTP or HTTPS.
    pub fn new(max_bytes: usize, deadline: Instant) -> Self {
        Self {
            max_bytes,
            deadline,
            https_only: false,
            allowed_hosts: None,
            excluded_domains: Vec::new(),
            accept: None,
        }
    }
}

impl Fetcher {
    pub fn new() -> Self {
        Self {
            resolver: Arc::new(PublicOnly(SystemResolver)),
            client: OnceLock::new(),
        }
    }

    pub async fn fetch(&self, url: &str, rules: &FetchRules) -> Result<Fetched, FetchError> {
        let url = Url::parse(url).map_err(|_| FetchError::InvalidUrl)?;
        let fetched = timeout_at(rules.deadline, self.follow(url, rules)).await;
        fetched.unwrap_or(Err(FetchError::Timeout))
    }

    async fn follow(&self, mut url: Url, rules: &FetchRules) -> Result<Fetched, FetchError> {
        for _ in 0..=MAX_REDIRECTS {
            guard::check_url(&url, rules)?;
            let mut request = self.client()?.get(url.clone());
            if let Some(kind) = rules.accept {
                request = request.header(ACCEPT, kind);
            }
            let response = request.send().await?;
            let header = |name| response.headers().get(name).map(|value| value.as_bytes());
            let header = |name| header(name).map(String::from_utf8_lossy);
            match (response.status().as_u16(), header(LOCATION)) {
                (200 | 203, _) => {
                    return Ok(Fetched {
                        url,
                        content_type: header(CONTENT_TYPE).map(String::from),
                        body: read_capped(response, rules.max_bytes).await?,
                    });
                }
                (301..=303 | 307 | 308, Some(location)) => {
                    url = url.join(&location).map_err(|_| FetchError::InvalidUrl)?;
                }
                (status, _) => return Err(FetchError::Status(status)),
            }
        }
        Err(FetchError::TooManyRedirects)
    }

    fn client(&self) -> Result<&Client, NetError> {
        let built = self.client.get_or_init(|| {
            // A proxy would resolve names itself, out of the guard's sight.
            let builder = tribunal_net::builder()?.no_proxy();
            Ok(builder.dns_resolver(Arc::clone(&self.resolver)).build()?)
        });
        built.as_ref().map_err(|error| *error)
    }
}

impl Default for Fetcher {
    fn default() -> Self {
        Self::new()
    }
}

impl From<NetError> for FetchError {
    fn from(error: NetError) -> Self {
        match error {
            NetError::Timeout => Self::Timeout,
            NetError::TooLarge(limit) => Self::TooLarge(limit),
            NetError::Shortage => Self::Shortage,
            _ => Self::Unreachable,
        }
    }
}

impl From<reqwest::Error> for FetchError {
    fn from(error: reqwest::Error) -> Self {
        // The resolver's refusal comes back wrapped in connection errors.
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        let refusal = causes.find_map(|cause| cause.downcast_ref::<Self>().copied());
        refusal.unwrap_or_else(|| NetError::from(error).into())
    }
}
