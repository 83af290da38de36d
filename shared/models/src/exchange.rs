//! One request to a provider, and what came of it.

use std::time::Duration;

use chrono::Utc;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use tribunal_net::NetError;

use crate::cause::Cause;
use crate::classify::classify;
use crate::fault::Fault;
use crate::limits::Limits;
use crate::route::{Credential, Route};
use crate::wire::{self, Reply, Request};

const MAX_REPLY_BYTES: usize = 2 << 20;
const MAX_ERROR_BYTES: usize = 64 << 10;

/// The caller bounds the time, by dropping the future.
pub(crate) async fn exchange(
    route: &Route,
    request: &Request<'_>,
) -> (Limits, Result<Reply, Fault>) {
    let mut limits = Limits::default();
    let reply = send(route, request, &mut limits).await;
    (limits, reply.map_err(|fault| blamed(fault, request)))
}

/// Of the parameters that a router may have meant, the schema is the last to be given up.
fn blamed(fault: Fault, request: &Request<'_>) -> Fault {
    let options = request.options;
    let cause = match fault.cause {
        Cause::ParameterUnsupported if options.asks_low_effort => Cause::EffortUnsupported,
        Cause::ParameterUnsupported if options.declines_caching => Cause::CacheOptionUnsupported,
        Cause::ParameterUnsupported => Cause::SchemaUnsupported,
        cause => cause,
    };
    Fault { cause, ..fault }
}

async fn send(route: &Route, request: &Request<'_>, limits: &mut Limits) -> Result<Reply, Fault> {
    let provider = route.target.provider;
    let mut body = wire::body(&route.target, request).to_string().into_bytes();
    // It is held until the model answers.
    body.shrink_to_fit();
    let headers = headers(route, &body).await?;
    let post = tribunal_net::client()?.post(route.url.clone());
    let sent = post.headers(headers).body(body).send().await;
    let response = sent.map_err(NetError::from)?;
    *limits = Limits::in_headers(provider.limit_headers, response.headers());
    let (status, headers) = (response.status(), response.headers().clone());
    if !status.is_success() {
        // An error page that is too large or unreadable still has its status.
        let body = tribunal_net::read_capped(response, MAX_ERROR_BYTES).await;
        let body = serde_json::from_slice(&body.unwrap_or_default()).unwrap_or_default();
        *limits = limits.with_refusal(&body);
        let mut fault = fault(route, status.as_u16(), &headers, &body);
        if matches!(fault.cause, Cause::RateLimited(_)) && limits.are_zero() {
            fault.cause = Cause::NoAllowance;
        }
        return Err(fault);
    }
    let body = tribunal_net::read_capped(response, MAX_REPLY_BYTES).await?;
    let body: Value = serde_json::from_slice(&body).map_err(|_| Cause::Garbled)?;
    // OpenRouter has already sent 200 when its upstream fails, and gives the real status inside.
    let mut holders = [&body, &body["choices"][0]].into_iter();
    if let Some(holder) = holders.find(|holder| !holder["error"].is_null()) {
        let code = holder["error"]["code"].as_u64();
        let status = code.and_then(|code| u16::try_from(code).ok());
        let status = status.filter(|status| (400..600).contains(status));
        let inner = fault(route, status.unwrap_or(502), &headers, holder);
        return Err(Fault { status, ..inner });
    }
    wire::read(provider.wire, &body).ok_or(Cause::Garbled.into())
}

/// Built for each request, so that no credential outlives it or reaches another.
async fn headers(route: &Route, body: &[u8]) -> Result<HeaderMap, Cause> {
    let (pairs, unusable) = match &route.credential {
        Credential::None => (Vec::new(), Cause::BadKey),
        Credential::Operator(key) | Credential::Caller(key) => {
            let pairs = wire::key_headers(route.target.provider.wire, key.expose());
            (pairs, Cause::BadKey)
        }
        Credential::Role(signer) => {
            let signed = signer.sign(route.url.as_str(), body).await;
            (signed.map_err(|_| Cause::Unsigned)?, Cause::Unsigned)
        }
    };
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    let workspace = route.workspace.iter();
    let workspace = workspace.map(|w| ("anthropic-workspace-id".to_owned(), w.id().to_owned()));
    for (name, value) in pairs.into_iter().chain(workspace) {
        let mut value = HeaderValue::try_from(value).map_err(|_| unusable)?;
        value.set_sensitive(true);
        headers.insert(HeaderName::try_from(name).map_err(|_| unusable)?, value);
    }
    Ok(headers)
}

fn fault(route: &Route, status: u16, headers: &HeaderMap, body: &Value) -> Fault {
    let error_type = header(headers, "x-amzn-errortype").unwrap_or_default();
    Fault {
        cause: classify(route.target.provider.error_rules, status, error_type, body),
        status: Some(status),
        retry_after: retry_hint(headers, body),
        is_final: header(headers, "x-should-retry") == Some("false"),
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

fn retry_hint(headers: &HeaderMap, body: &Value) -> Option<Duration> {
    tribunal_net::retry_after(headers, Utc::now()).or_else(|| {
        let mut details = body["error"]["details"].as_array()?.iter();
        let delay = details.find_map(|detail| detail["retryDelay"].as_str())?;
        Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn geminis_retry_hint_is_read_from_the_body() {
        let body = json!({"error": {"details": [{}, {"retryDelay": "3.5s"}]}});
        assert_eq!(
            retry_hint(&HeaderMap::new(), &body),
            Some(Duration::from_millis(3_500))
        );
    }
}
