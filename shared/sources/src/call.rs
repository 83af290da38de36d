//! Requests to one source: credentials, pacing, one retry, and what each status means.

use std::time::Duration;

use chrono::Utc;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderValue, LOCATION, USER_AGENT};
use reqwest::{RequestBuilder, Response};
use secrecy::ExposeSecret;
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};
use tribunal_net::{NetError, read_capped, retry_after, shortage_pause};
use url::Url;

use crate::cache::Cache;
use crate::error::{ELSEWHERE, SourceError, TIMEOUT};
use crate::identity::Identity;
use crate::options::SearchOptions;
use crate::pace::Limiter;
use crate::service::{Auth, Credential};
use crate::source::Connection;

const MAX_BODY: usize = 8 << 20;
const MAX_ERROR_BODY: usize = 64 << 10;
const MAX_REDIRECTS: usize = 3;
const RETRY_DELAY: Duration = Duration::from_millis(250);
const UNNAMED_PAUSE: Duration = Duration::from_secs(1);
const QUOTA_PAUSE: Duration = Duration::from_secs(60);

/// One caller's use of one source.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub identity: &'a Identity,
    pub cache: &'a Cache,
    pub source: &'a Connection,
    pub options: &'a SearchOptions,
    /// This source's share of the caller's time.
    pub deadline: Instant,
    pub is_look_up: bool,
    /// For a caller who can come back, and would rather do so than wait past this for a turn.
    pub last_start: Option<Instant>,
    pub accept: Option<&'static str>,
}

pub(crate) enum Reply {
    Body(Vec<u8>),
    Moved(Url),
    /// To a host that no key may go to.
    Elsewhere(Url),
    /// A page that lists several things which the address could mean.
    Choices(Vec<u8>),
}

impl Call<'_> {
    /// The same call, counted against the service's allowance for look-ups, if it has one.
    pub fn looking_up(&self) -> Self {
        Self {
            is_look_up: true,
            ..*self
        }
    }

    /// The only way to the key, so that `keyless_only` holds for every request.
    pub fn key(&self) -> Option<&str> {
        let key = self.source.key.as_ref()?;
        (!self.options.keyless_only).then(|| key.expose_secret())
    }

    pub fn url(&self, path: &str, parameters: &[(&str, &str)]) -> Url {
        let mut url = self.source.base.clone();
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/')));
        if !parameters.is_empty() {
            url.query_pairs_mut().extend_pairs(parameters);
        }
        url
    }

    pub async fn get_json(&self, url: Url) -> Result<Value, SourceError> {
        parse(&self.send(url, None).await?.0)
    }

    pub async fn post_json(&self, url: Url, body: &Value) -> Result<Value, SourceError> {
        parse(&self.send(url, Some(body)).await?.0)
    }

    pub async fn get_text(&self, url: Url) -> Result<String, SourceError> {
        Ok(self.get_text_and_url(url).await?.0)
    }

    pub async fn get_bytes(&self, url: Url) -> Result<Vec<u8>, SourceError> {
        Ok(self.send(url, None).await?.0)
    }

    /// With the address that it came from, after redirects.
    pub async fn get_text_and_url(&self, url: Url) -> Result<(String, Url), SourceError> {
        let (body, url) = self.send(url, None).await?;
        Ok((String::from_utf8_lossy(&body).into_owned(), url))
    }

    /// Follows no redirect, for a service whose redirect is the answer.
    pub async fn get_once(&self, url: &Url) -> Result<Reply, SourceError> {
        self.send_with_retry(url, None).await
    }

    /// Holds back later requests if the error asks for that, and returns it.
    pub fn heed(&self, error: SourceError) -> SourceError {
        let limiter = self.limiter();
        match error {
            SourceError::Throttled(wait) => {
                limiter.pause(wait.unwrap_or(UNNAMED_PAUSE), error);
                limiter.slow_down();
            }
            SourceError::DaySpent(left) => limiter.pause(left, error),
            SourceError::QuotaSpent => limiter.pause(QUOTA_PAUSE, error),
            _ => {}
        }
        error
    }

    /// The error, with the setting that would cure it where there is one.
    pub fn cause(&self, error: SourceError) -> String {
        use SourceError::{KeyRefused, NoTurn, QuotaSpent, Throttled};
        let service = self.source.service;
        let key = service.key_setting();
        let could_have_key = matches!(service.auth, Auth::Optional(_)) && self.source.key.is_none();
        let wants_contact = service.name == "wikipedia" && self.identity.contact.is_none();
        match error {
            SourceError::Net(NetError::Shortage) => {
                format!("{error}, which is no fault of the service; raise `ulimit -n`")
            }
            KeyRefused => format!("{error}; check {key}"),
            NoTurn | Throttled(_) if wants_contact => {
                format!("{error}; setting TRIBUNAL_CONTACT raises the limit")
            }
            Throttled(_)
            | QuotaSpent
            | SourceError::DaySpent(_)
            | SourceError::Status(401 | 403)
                if could_have_key =>
            {
                format!("{error}; setting {key} may help")
            }
            _ => error.to_string(),
        }
    }

    async fn send(
        &self,
        mut url: Url,
        body: Option<&Value>,
    ) -> Result<(Vec<u8>, Url), SourceError> {
        for _ in 0..=MAX_REDIRECTS {
            match self.send_with_retry(&url, body).await? {
                Reply::Body(bytes) => return Ok((bytes, url)),
                Reply::Choices(_) => return Err(SourceError::Status(300)),
                Reply::Moved(target) => url = target,
                Reply::Elsewhere(_) => return Err(ELSEWHERE),
            }
        }
        Err(SourceError::Other("the service redirected too often"))
    }

    async fn send_with_retry(&self, url: &Url, body: Option<&Value>) -> Result<Reply, SourceError> {
        let first = match self.send_once(url, body).await {
            Ok(reply) => return Ok(reply),
            Err(error) => error,
        };
        match first {
            // The limiter now holds the pause: it waits, or fails at once if that takes too long.
            SourceError::Throttled(_) => {}
            SourceError::Status(502..=504) | SourceError::Net(NetError::Broken)
                if Instant::now() + RETRY_DELAY < self.deadline =>
            {
                sleep(RETRY_DELAY).await;
            }
            _ => return Err(first),
        }
        match self.send_once(url, body).await {
            Err(SourceError::NoTurn) => Err(first),
            second => second,
        }
    }

    async fn send_once(&self, url: &Url, body: Option<&Value>) -> Result<Reply, SourceError> {
        if Instant::now() >= self.deadline {
            return Err(TIMEOUT);
        }
        let _turn = self
            .limiter()
            .turn(self.last_start.unwrap_or(self.deadline))
            .await?;
        let exchange = async || {
            let response = self.request(url.clone(), body)?.send().await;
            self.read(url, response.map_err(NetError::from)?).await
        };
        loop {
            let limit = self
                .deadline
                .min(Instant::now() + self.source.service.request_time);
            let reply = timeout_at(limit, exchange()).await.unwrap_or(Err(TIMEOUT));
            // Nothing was sent, so the turn is still good when a socket comes free.
            let again = Instant::now() + shortage_pause();
            match reply {
                Err(SourceError::Net(NetError::Shortage)) if again < self.deadline => {
                    sleep_until(again).await
                }
                reply => return reply.map_err(|error| self.heed(error)),
            }
        }
    }

    fn request(&self, mut url: Url, body: Option<&Value>) -> Result<RequestBuilder, NetError> {
        let service = self.source.service;
        let mut headers = HeaderMap::new();
        headers.extend(
            self.accept
                .map(|kind| (ACCEPT, HeaderValue::from_static(kind))),
        );
        match (service.auth.credential(), self.key()) {
            (Some(Credential::Header(name, prefix)), Some(key)) => {
                let value = HeaderValue::from_str(&format!("{prefix}{key}"));
                let mut value = value.map_err(|_| NetError::Setup)?;
                value.set_sensitive(true);
                headers.insert(name, value);
            }
            (Some(Credential::Parameter(name)), Some(key)) => {
                url.query_pairs_mut().append_pair(name, key);
            }
            _ => {
                if let Some((name, value)) = service.keyless_header {
                    headers.insert(name, HeaderValue::from_static(value));
                }
            }
        }
        let client = tribunal_net::client()?;
        let request = match body {
            Some(body) => {
                let request = client.post(url).body(body.to_string());
                request.header(CONTENT_TYPE, "application/json")
            }
            None => client.get(url),
        };
        let user_agent = &self.identity.user_agent;
        Ok(request.headers(headers).header(USER_AGENT, user_agent))
    }

    async fn read(&self, url: &Url, response: Response) -> Result<Reply, SourceError> {
        let status = response.status().as_u16();
        let header = |name| response.headers().get(name)?.to_str().ok();
        if status == 200 {
            return Ok(Reply::Body(read_capped(response, MAX_BODY).await?));
        }
        if status == 300 {
            return Ok(Reply::Choices(read_capped(response, MAX_BODY).await?));
        }
        if matches!(status, 301..=303 | 307 | 308) {
            let target = header(LOCATION).and_then(|location| url.join(location).ok());
            let target = target.ok_or(ELSEWHERE)?;
            return Ok(self
                .own_url(&target)
                .map_or(Reply::Elsewhere(target), Reply::Moved));
        }
        let wait = retry_after(response.headers(), Utc::now());
        let body = read_capped(response, MAX_ERROR_BODY).await;
        let body = parse(&body.unwrap_or_default()).unwrap_or_default();
        Err(match (self.source.service.diagnose)(status, &body) {
            Some(SourceError::Throttled(named)) => SourceError::Throttled(wait.or(named)),
            Some(error) => error,
            None => match status {
                429 => SourceError::Throttled(wait),
                503 if wait.is_some() => SourceError::Throttled(wait),
                402 => SourceError::QuotaSpent,
                401 | 403 if self.key().is_some() => SourceError::KeyRefused,
                _ => SourceError::Status(status),
            },
        })
    }

    /// A redirect's target on the configured origin. A key is never carried anywhere else.
    fn own_url(&self, target: &Url) -> Option<Url> {
        if target.origin() == self.source.base.origin() {
            return Some(target.clone());
        }
        // A service may name itself over plain HTTP, or from behind a proxy.
        let home = Url::parse(self.source.service.origin?).ok()?;
        let mut own = self.url(target.path(), &[]);
        own.set_query(target.query());
        (target.host() == home.host()).then_some(own)
    }

    pub fn limiter(&self) -> &Limiter {
        let own = self.source.look_ups.as_ref().filter(|_| self.is_look_up);
        let limiters = own.unwrap_or(&self.source.searches);
        match self.key() {
            Some(_) => &limiters.with_key,
            None => &limiters.without_key,
        }
    }
}

fn parse(body: &[u8]) -> Result<Value, SourceError> {
    let body = body.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(body);
    serde_json::from_slice(body).map_err(|_| SourceError::Malformed)
}
