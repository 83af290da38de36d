//! `POST /mcp`: identifies the caller, bounds the body, and hands the message to the MCP library.

mod batch;

use std::io::Read;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::read::GzDecoder;
use futures::StreamExt;
use rmcp::model::{ErrorCode, JsonObject};
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use tribunal_core::limits::{INFLATED_REQUEST_BYTES, REQUEST_BYTES, grouped};
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_store::Owner;

use super::discovery;
use super::guard::Visit;
use super::reply::{self, EVENTS, JSON};
use super::site::{Site, Transport};
use crate::app::App;
use crate::byok::{KEY_HEADER, KeyHeaders};
use crate::call::{Call, Caller, sign_in};
use crate::config::Anonymous;
use crate::disk::ClientRoots;
use crate::intake::Intake;
use crate::mcp::{Handler, loose};
use crate::{auth, json_size};

const BODY_TIME: Duration = Duration::from_secs(60);

/// One request from a caller who has been identified.
pub(super) struct Exchange<'a> {
    site: &'a Site,
    visit: Visit,
    pub head: Parts,
    owner: Option<Owner>,
    intake: Arc<Intake>,
}

pub(super) fn transport(app: Arc<App>) -> Transport {
    // A JSON answer is held back until it is whole, so a tool can still turn it into a 401.
    // The host and the body's size have been checked before the library sees a request.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(usize::MAX)
        .disable_allowed_hosts();
    let handler = move || Ok(Handler::remote(Arc::clone(&app)));
    StreamableHttpService::new(handler, Arc::default(), config)
}

pub(super) async fn handle(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Visit>,
    request: Request,
) -> Response {
    if request.method() != Method::POST {
        let refusal = Refusal::invalid(
            "This endpoint keeps no session or stream, and takes only POST. The page /setup shows \
             how to connect.",
        );
        let refused = reply::refused(StatusCode::METHOD_NOT_ALLOWED, &refusal);
        return ([(header::ALLOW, "POST, OPTIONS")], refused).into_response();
    }
    let (exchange, message) = match receive(&site, visit, request).await {
        Ok(received) => received,
        Err(refused) => return *refused,
    };
    let accepts = |media_type| reply::accepts(&exchange.head.headers, media_type);
    let takes_events = accepts(EVENTS);
    let takes_json = !takes_events || [JSON, "application/*", "*/*"].into_iter().any(accepts);
    let response = match message {
        Value::Array(messages) => batch::answer(&exchange, messages).await,
        message => exchange.forward(message, takes_events).await,
    };
    if takes_json {
        return response;
    }
    as_event(response).await
}

/// Reads a request's JSON, and finds out who sent it.
pub(super) async fn receive(
    site: &Site,
    visit: Visit,
    request: Request,
) -> Result<(Exchange<'_>, Value), Box<Response>> {
    let (head, body) = request.into_parts();
    let announced = match is_gzip(&head.headers) {
        true => INFLATED_REQUEST_BYTES as u64,
        false => body.size_hint().lower(),
    };
    let intake = Arc::new(Intake::begin(announced).await);
    let message = read(&head.headers, body).await?;
    let mut exchange = Exchange {
        site,
        visit,
        head,
        owner: None,
        intake,
    };
    match exchange.identify().await {
        Ok(()) => Ok((exchange, message)),
        Err(refusal) => Err(Box::new(exchange.turn_away(&refusal))),
    }
}

impl Exchange<'_> {
    /// For a route that is not MCP.
    pub fn call(&self) -> Call {
        Call {
            app: Arc::clone(&self.site.app),
            caller: self.caller(false, None),
            roots: Arc::new(ClientRoots::Given(Vec::new())),
            progress: None,
            abandoned: CancellationToken::new(),
        }
    }

    fn caller(&self, accepts_events: bool, arguments: Option<JsonObject>) -> Arc<Caller> {
        Arc::new(Caller {
            owner: self.owner.clone(),
            source: Some(self.visit.source),
            deadline: self.visit.deadline,
            keys: KeyHeaders::read(&self.head.headers),
            accepts_events,
            challenge: OnceLock::new(),
            arguments: Mutex::new(arguments),
            intake: Arc::clone(&self.intake),
        })
    }

    async fn identify(&mut self) -> Result<(), Refusal> {
        let Site { app, oauth, .. } = self.site;
        let (headers, own_url) = (&self.head.headers, self.visit.vouched_url.as_deref());
        self.owner = auth::authenticate(headers, &app.stores.keys, oauth.as_ref(), own_url).await?;
        if self.owner.is_none() && app.config.anonymous == Anonymous::None {
            return Err(sign_in("This server answers only its owners."));
        }
        Ok(())
    }

    /// Answers one JSON-RPC message.
    pub async fn forward(&self, mut message: Value, accepts_events: bool) -> Response {
        loose::mend(&mut message);
        let lists_tools = message["method"] == "tools/list";
        let calls_tool = message["method"] == "tools/call";
        let arguments = message
            .pointer_mut("/params/arguments")
            .filter(|_| calls_tool);
        let arguments = arguments.and_then(Value::as_object_mut).map(std::mem::take);
        let caller = self.caller(accepts_events, arguments);
        let mut request = Request::new(Body::from(message.to_string()));
        drop(message);
        *request.method_mut() = Method::POST;
        *request.uri_mut() = self.head.uri.clone();
        request.extensions_mut().insert(Arc::clone(&caller));
        // The library has no use for credentials, and insists on a client that accepts both forms.
        let headers = request.headers_mut();
        headers.clone_from(&self.head.headers);
        headers.remove(header::AUTHORIZATION);
        headers.remove(KEY_HEADER);
        let both = HeaderValue::from_static("application/json, text/event-stream");
        headers.insert(header::ACCEPT, both);

        let Site {
            app,
            listing,
            transport,
            ..
        } = self.site;
        let response = transport.handle(request).await.map(Body::new);
        match caller.challenge.get() {
            Some(refusal) => self.turn_away(refusal),
            None if lists_tools => listing.fill(app, response).await,
            None => response,
        }
    }

    /// Connectors begin to sign in only after a 401 with this challenge.
    fn turn_away(&self, refusal: &Refusal) -> Response {
        if refusal.code != RefusalCode::AuthRequired {
            return reply::refused(StatusCode::SERVICE_UNAVAILABLE, refusal);
        }
        let (base, path) = (&self.visit.base_url, discovery::RESOURCE_METADATA);
        let mut challenge = format!("Bearer resource_metadata=\"{base}{path}/mcp\"");
        if let Some(scope) = self
            .site
            .oauth
            .iter()
            .find_map(|oauth| oauth.scope.as_ref())
        {
            challenge.push_str(&format!(", scope=\"{scope}\""));
        }
        if self.head.headers.contains_key(header::AUTHORIZATION) {
            challenge.push_str(", error=\"invalid_token\"");
        }
        let refused = reply::refused(StatusCode::UNAUTHORIZED, refusal);
        ([(header::WWW_AUTHENTICATE, challenge)], refused).into_response()
    }
}

/// The body's JSON, which is parsed only once its size is known to be safe.
async fn read(headers: &HeaderMap, body: Body) -> Result<Value, Box<Response>> {
    let refuse = |status, refusal| Box::new(reply::refused(status, &refusal));
    let content_type = headers.get(header::CONTENT_TYPE).map(HeaderValue::to_str);
    let media_type = content_type.and_then(|value| value.ok()?.split(';').next());
    if !media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case(JSON)) {
        let refusal = Refusal::invalid("Send the header Content-Type: application/json.");
        return Err(refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, refusal));
    }
    let Ok(Ok(collected)) = tokio::time::timeout(BODY_TIME, collect(body)).await else {
        let refusal = Refusal::invalid("The body did not arrive whole and in time. Send it again.");
        return Err(refuse(StatusCode::REQUEST_TIMEOUT, refusal));
    };
    let mut body = collected.ok_or_else(|| {
        let refusal = Refusal::too_large(format!(
            "The request body is over the limit of {} bytes. Split it over several calls.",
            grouped(REQUEST_BYTES)
        ));
        refuse(StatusCode::PAYLOAD_TOO_LARGE, refusal)
    })?;
    if is_gzip(headers) {
        body = inflated(&body).map_err(|(status, refusal)| refuse(status, refusal))?;
    }
    json_size::check(&body).map_err(|refusal| refuse(StatusCode::BAD_REQUEST, refusal))?;
    serde_json::from_slice(&body).map_err(|error| {
        let refusal = Refusal::invalid(format!(
            "The body is not JSON ({error}). Send one JSON-RPC message."
        ));
        let refused = reply::error(StatusCode::BAD_REQUEST, ErrorCode::PARSE_ERROR, &refusal);
        Box::new(refused)
    })
}

fn is_gzip(headers: &HeaderMap) -> bool {
    let encoding = headers.get(header::CONTENT_ENCODING);
    encoding.is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(b"gzip"))
}

fn inflated(body: &[u8]) -> Result<Vec<u8>, (StatusCode, Refusal)> {
    let mut json = Vec::new();
    let mut decoder = GzDecoder::new(body).take(INFLATED_REQUEST_BYTES as u64 + 1);
    match decoder.read_to_end(&mut json) {
        Ok(bytes) if bytes <= INFLATED_REQUEST_BYTES => Ok(json),
        Ok(_) => Err((
            StatusCode::PAYLOAD_TOO_LARGE,
            Refusal::too_large(format!(
                "The request body inflates past the limit of {} bytes. Split it over several calls.",
                grouped(INFLATED_REQUEST_BYTES)
            )),
        )),
        Err(_) => Err((
            StatusCode::BAD_REQUEST,
            Refusal::invalid("The body is not the gzip that Content-Encoding says it is."),
        )),
    }
}

/// `None` for a body past the limit.
///
/// The excess is read and dropped up to a point, since a client that is still sending sees only
/// a broken connection, and never the refusal.
async fn collect(body: Body) -> Result<Option<Vec<u8>>, axum::Error> {
    const DRAINED: usize = 16 * REQUEST_BYTES;
    if body.size_hint().lower() > DRAINED as u64 {
        return Ok(None);
    }
    // Growing by doubling would leave a trail of freed buffers as large as the body itself.
    let announced = body.size_hint().lower().min(REQUEST_BYTES as u64) as usize;
    let (mut kept, mut seen) = (Vec::with_capacity(announced), 0);
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await.transpose()? {
        seen += chunk.len();
        if seen <= REQUEST_BYTES {
            kept.extend_from_slice(&chunk);
        } else if seen > DRAINED {
            break;
        }
    }
    Ok((seen <= REQUEST_BYTES).then_some(kept))
}

/// Wraps a JSON answer as one event, for a client that accepts nothing else.
async fn as_event(response: Response) -> Response {
    let content_type = response.headers().get(header::CONTENT_TYPE);
    if response.status() != StatusCode::OK || content_type.is_none_or(|value| value != JSON) {
        return response;
    }
    let json = to_bytes(response.into_body(), usize::MAX).await;
    let event = [b"data: ", &*json.unwrap_or_default(), b"\n\n"].concat();
    ([(header::CONTENT_TYPE, EVENTS)], event).into_response()
}
