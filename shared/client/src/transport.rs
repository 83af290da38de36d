//! The MCP library's HTTP requests, over the process's one client.
//!
//! The library's own adapter drops the body of a 401 or a 503, which is where the remedy is.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use flate2::Compression;
use flate2::read::GzEncoder;
use futures::stream::{self, BoxStream, StreamExt};
use reqwest::header::{ACCEPT, CONTENT_ENCODING, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{RequestBuilder, Response, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse,
};
use serde_json::Value;
use sse_stream::{Sse, SseStream};
use tokio::time::sleep;
use tribunal_core::limits::{INFLATED_REQUEST_BYTES, REQUEST_BYTES};
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_net::{NetError, read_capped};

use crate::error::{ClientError, refusal};

/// For all that a cancelled run had finished, which cannot come in pages.
const ANSWER_BYTES: usize = 64 * 1024 * 1024;
/// Room for the rest of a request, around a tool's arguments.
const ENVELOPE_BYTES: usize = 16 * 1024;
const THROTTLED_SECONDS: [u64; 3] = [1, 2, 4];
const PAGE_BYTES: usize = 1024 * 1024;
const PAGE_TIME: Duration = Duration::from_secs(60);

type Headers = HashMap<HeaderName, HeaderValue>;
type Failure = StreamableHttpError<ClientError>;

/// Holds the credentials, so that the library never sees them.
#[derive(Clone)]
pub(crate) struct Http(pub HeaderMap);

/// Whether a call with these arguments is within a server's limits, compressed if need be.
pub fn fits(arguments: &Value) -> bool {
    let json = arguments.to_string().into_bytes();
    let is_within = |bytes: &[u8], limit| bytes.len() + ENVELOPE_BYTES <= limit;
    is_within(&json, REQUEST_BYTES)
        || is_within(&json, INFLATED_REQUEST_BYTES) && is_within(&gzip(&json), REQUEST_BYTES)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    // Reading from memory cannot fail.
    let _ = GzEncoder::new(bytes, Compression::default()).read_to_end(&mut packed);
    packed
}

pub(crate) async fn get(url: &str) -> Result<Value, ClientError> {
    let request = tribunal_net::client()?.get(url).timeout(PAGE_TIME);
    let body = read_capped(send(request).await?, PAGE_BYTES).await?;
    serde_json::from_slice(&body).map_err(|_| ClientError::Foreign("it is not JSON"))
}

impl Http {
    async fn post(
        &self,
        url: &str,
        message: ClientJsonRpcMessage,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, ClientError> {
        let request = tribunal_net::client()?.post(url);
        let request = request.header(CONTENT_TYPE, "application/json");
        let json = serde_json::to_vec(&message).unwrap_or_default();
        let request = match json.len() <= REQUEST_BYTES {
            true => request.body(json),
            false => request.header(CONTENT_ENCODING, "gzip").body(gzip(&json)),
        };
        let request = request.header(ACCEPT, "application/json, text/event-stream");
        let request = request.headers(headers.into_iter().collect());
        let response = send(request.headers(self.0.clone())).await?;
        if !matches!(message, JsonRpcMessage::Request(_)) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        let media_type = response.headers().get(CONTENT_TYPE);
        if media_type.is_some_and(|value| value.as_bytes().starts_with(b"text/event-stream")) {
            return Ok(StreamableHttpPostResponse::Sse(events(response), None));
        }
        let answer = serde_json::from_slice(&read_capped(response, ANSWER_BYTES).await?);
        let answer = answer.map_err(|_| ClientError::Foreign("it is not JSON-RPC"))?;
        Ok(StreamableHttpPostResponse::Json(answer, None))
    }
}

/// A Tribunal server keeps no session, and opens no stream of its own.
impl StreamableHttpClient for Http {
    type Error = ClientError;

    async fn post_message(
        &self,
        url: Arc<str>,
        message: ClientJsonRpcMessage,
        _session: Option<Arc<str>>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, Failure> {
        let answer = self.post(&url, message, headers).await;
        answer.map_err(StreamableHttpError::Client)
    }

    async fn delete_session(
        &self,
        _url: Arc<str>,
        _session: Arc<str>,
        _token: Option<String>,
        _headers: Headers,
    ) -> Result<(), Failure> {
        Err(StreamableHttpError::ServerDoesNotSupportDeleteSession)
    }

    async fn get_stream(
        &self,
        _url: Arc<str>,
        _session: Option<Arc<str>>,
        _last_event: Option<String>,
        _token: Option<String>,
        _headers: Headers,
    ) -> Result<BoxStream<'static, Result<Sse, SseError>>, Failure> {
        Err(StreamableHttpError::ServerDoesNotSupportSse)
    }
}

/// Lambda answers 429 when it has no instance to spare. The function never ran, so any request
/// may be sent again.
async fn send(request: RequestBuilder) -> Result<Response, ClientError> {
    for seconds in THROTTLED_SECONDS {
        let Some(copy) = request.try_clone() else {
            break;
        };
        match send_once(copy).await {
            Err(ClientError::Http(429)) => sleep(Duration::from_secs(seconds)).await,
            answer => return answer,
        }
    }
    send_once(request).await
}

async fn send_once(request: RequestBuilder) -> Result<Response, ClientError> {
    let response = request.send().await.map_err(NetError::from)?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let body = read_capped(response, PAGE_BYTES).await.unwrap_or_default();
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let stated = body["error"]["message"].as_str().and_then(refusal);
    // The status decides, since a proxy's 401 has no such body and AWS renames the challenge.
    Err(match stated {
        _ if status == StatusCode::UNAUTHORIZED => {
            let message = stated.map(|refusal| refusal.message);
            let message = message.unwrap_or_else(|| "The server wants a credential.".to_owned());
            Refusal::new(RefusalCode::AuthRequired, message).into()
        }
        Some(refusal) => refusal.into(),
        None => ClientError::Http(status.as_u16()),
    })
}

fn events(response: Response) -> BoxStream<'static, Result<Sse, SseError>> {
    let chunks = stream::try_unfold((response, 0), |(mut response, read)| async move {
        let Some(chunk) = response.chunk().await? else {
            return Ok(None);
        };
        let read = read + chunk.len();
        if read > ANSWER_BYTES {
            return Err(NetError::TooLarge(ANSWER_BYTES));
        }
        Ok(Some((chunk, (response, read))))
    });
    SseStream::from_bytes_stream(chunks).boxed()
}
