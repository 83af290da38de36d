//! Checks `Host` and `Origin`, so that a web page cannot drive the server through a browser.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::time::Instant;
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;
use tribunal_text::scope::web_address;
use url::Url;

use super::reply;
use crate::placement::{Edge, Placement};

/// The names that the server answers to, and the pages that may call it.
pub(super) struct Names {
    placement: Placement,
    /// Without a final slash or `/mcp`.
    public_url: Option<String>,
    hosts: Vec<String>,
    /// The one list behind both the check and CORS.
    origins: Vec<String>,
}

/// What is known about a request that passed.
#[derive(Clone)]
pub(super) struct Visit {
    /// The server's URL as this caller should write it, without a final slash.
    pub base_url: String,
    /// The MCP URL when it comes from a setting or from the platform, and not from a header.
    pub vouched_url: Option<String>,
    pub source: IpAddr,
    pub deadline: Option<Instant>,
}

pub(super) async fn check(
    State(names): State<Arc<Names>>,
    mut request: Request,
    next: Next,
) -> Response {
    let visit = match names.admit(&request) {
        Ok(visit) => visit,
        Err(refusal) => return reply::refused(StatusCode::FORBIDDEN, &refusal),
    };
    let origin = request.headers().get(header::ORIGIN).cloned();
    let mut response = if request.method() == Method::OPTIONS {
        preflight(request.headers())
    } else {
        request.extensions_mut().insert(visit);
        next.run(request).await
    };
    let (headers, fixed) = (response.headers_mut(), HeaderValue::from_static);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, fixed("nosniff"));
    headers.insert(header::CACHE_CONTROL, fixed("no-store"));
    if let Some(origin) = origin {
        let exposed = "www-authenticate, x-amzn-remapped-www-authenticate";
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, fixed(exposed));
        headers.insert(header::VARY, fixed("origin"));
    }
    response
}

fn preflight(request: &HeaderMap) -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, OPTIONS"),
        (header::ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    let mut response = (StatusCode::NO_CONTENT, allowed).into_response();
    // The origin is trusted by now, and each protocol revision adds headers of its own.
    if let Some(wanted) = request.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        let headers = response.headers_mut();
        headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, wanted.clone());
    }
    response
}

impl Names {
    pub fn read(settings: &Settings, placement: Placement) -> Result<Self, Refusal> {
        let hosts = settings.list("TRIBUNAL_ALLOWED_HOSTS").into_iter();
        let origins = settings.list("TRIBUNAL_ALLOWED_ORIGINS").into_iter();
        let mut names = Self {
            placement,
            public_url: None,
            hosts: hosts.map(listed_host).collect::<Result<_, _>>()?,
            origins: origins.map(listed_origin).collect::<Result<_, _>>()?,
        };
        if let Some(text) = settings.get("TRIBUNAL_PUBLIC_URL") {
            let url = web_url(text).ok_or_else(|| {
                Refusal::invalid(
                    "TRIBUNAL_PUBLIC_URL is not a plain web address. Write one such as \
                     https://tribunal.example.com.",
                )
            })?;
            let base = url.as_str().trim_end_matches('/');
            let ends_in_endpoint = url.path().trim_end_matches('/').ends_with("/mcp");
            let base = base
                .strip_suffix("/mcp")
                .filter(|_| ends_in_endpoint)
                .unwrap_or(base);
            names.public_url = Some(base.to_owned());
            names.hosts.extend(url.host_str().map(str::to_owned));
        }
        Ok(names)
    }

    pub fn knows_own_url(&self) -> bool {
        self.public_url.is_some() || self.placement == Placement::Lambda
    }

    fn admit(&self, request: &Request) -> Result<Visit, Refusal> {
        let edge = request.extensions().get::<Edge>();
        let edge_host = edge.and_then(|edge| authority(edge.host.as_deref()?));
        let host = match request.headers().get(header::HOST) {
            Some(value) => value.to_str().ok().and_then(authority),
            None => request
                .uri()
                .authority()
                .and_then(|given| authority(given.as_str())),
        };
        let host = host.filter(|host| self.answers_to(host.host(), edge_host.as_ref()));
        let host = host.ok_or_else(|| {
            Refusal::invalid(
                "The Host header is not one of this server's names. The operator can add it to \
                 TRIBUNAL_ALLOWED_HOSTS.",
            )
        })?;
        let asked_url = || format!("{}://{host}", self.scheme(&host, request.headers()));
        let base_url = self.public_url.clone().unwrap_or_else(asked_url);
        for origin in request.headers().get_all(header::ORIGIN) {
            if !self.trusts(origin.to_str().unwrap_or_default(), &host, &base_url) {
                return Err(Refusal::invalid(
                    "Pages from this Origin may not call the server. The operator can add it to \
                     TRIBUNAL_ALLOWED_ORIGINS.",
                ));
            }
        }
        let platform_url = || edge_host.map(|host| format!("https://{host}"));
        let vouched = self.public_url.clone().or_else(platform_url);
        let peer = request.extensions().get::<ConnectInfo<SocketAddr>>();
        let source = edge.map(|edge| edge.source).or(peer.map(|peer| peer.ip()));
        Ok(Visit {
            base_url,
            vouched_url: vouched.map(|base| format!("{base}/mcp")),
            source: source.unwrap_or(Ipv4Addr::UNSPECIFIED.into()),
            deadline: edge.and_then(|edge| edge.deadline),
        })
    }

    /// Rebinding needs a name that the attacker owns, so the server's own addresses are safe.
    fn answers_to(&self, host: &str, edge_host: Option<&Authority>) -> bool {
        let is_own_address = match (self.placement, address(host)) {
            (Placement::Listening(bound), Some(address)) => {
                bound.ip().is_unspecified() || bound.ip() == address
            }
            _ => false,
        };
        is_own_address
            || is_loopback(host)
            || edge_host.is_some_and(|edge| edge.host() == host)
            || self.hosts.iter().any(|listed| listed == host)
    }

    fn trusts(&self, origin: &str, host: &Authority, base_url: &str) -> bool {
        let Some(page) = web_url(origin) else {
            return false;
        };
        let origin = page.origin().ascii_serialization();
        let are_both_local = is_loopback(host.host()) && page.host_str().is_some_and(is_loopback);
        let is_listed = |listed: &String| listed == "*" || *listed == origin;
        are_both_local || origin == base_url || self.origins.iter().any(is_listed)
    }

    fn scheme(&self, host: &Authority, headers: &HeaderMap) -> &'static str {
        let is_proxied = headers
            .get("x-forwarded-proto")
            .is_some_and(|value| value == "https");
        match self.placement {
            _ if is_loopback(host.host()) => "http",
            Placement::Listening(_) if !is_proxied => "http",
            _ => "https",
        }
    }
}

/// A host and perhaps a port, in lower case, with nothing that could break out of a URL or a page.
fn authority(text: &str) -> Option<Authority> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:[]".contains(c);
    let parsed: Authority = text.to_ascii_lowercase().parse().ok()?;
    let is_whole = parsed.port_u16().is_some() || parsed.host() == parsed.as_str();
    (is_whole && text.chars().all(is_plain)).then_some(parsed)
}

fn web_url(text: &str) -> Option<Url> {
    web_address(text).filter(|url| url.query().is_none() && url.fragment().is_none())
}

fn listed_host(entry: &str) -> Result<String, Refusal> {
    let host = authority(entry).map(|parsed| parsed.host().to_owned());
    host.ok_or_else(|| {
        Refusal::invalid(format!(
            "TRIBUNAL_ALLOWED_HOSTS holds {entry}, which is not a host. Write names such as \
             tribunal.example.com."
        ))
    })
}

fn listed_origin(entry: &str) -> Result<String, Refusal> {
    match web_url(entry) {
        _ if entry == "*" => Ok(entry.to_owned()),
        Some(url) if url.path() == "/" && !entry.contains('*') => {
            Ok(url.origin().ascii_serialization())
        }
        _ => Err(Refusal::invalid(format!(
            "TRIBUNAL_ALLOWED_ORIGINS holds {entry}, which is not an origin. Write ones such as \
             https://app.example.com, or * for all."
        ))),
    }
}

fn address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || address(host).is_some_and(|address| address.is_loopback())
}
