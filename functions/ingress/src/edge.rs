//! Between a function URL and an ordinary HTTP router.

use std::future::ready;
use std::net::Ipv4Addr;

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, TryStreamExt, stream};
use lambda_http::request::RequestContext;
use lambda_http::tower::ServiceExt;
use lambda_http::{Request, RequestExt};
use serde_json::json;
use tokio::time::Instant;
use tracing::Instrument;
use tribunal_aws::function::time_left;
use tribunal_core::refusal::RefusalCode;
use tribunal_server::Edge;

/// Lambda's 6 MB counts the body after it has been escaped into a JSON string.
const BUFFERED_BYTES: usize = 4 * 1024 * 1024;
const INTERNAL_ERROR: i32 = -32603;

pub async fn answer(router: &Router, mut request: Request) -> Response {
    let invocation = request.lambda_context_ref();
    let span = tracing::error_span!("request", request = invocation.map(|it| &it.request_id));
    let edge = edge(&request);
    request.extensions_mut().insert(edge);
    let Ok(response) = router.clone().oneshot(request).instrument(span).await;
    response
}

/// A function URL is reported to hang on an empty stream, or to lose its status, so this sends none.
pub async fn streamed(response: Response) -> Response {
    let (mut head, body) = response.into_parts();
    join_repeated(&mut head.headers);
    let mut chunks = body
        .into_data_stream()
        .try_filter(|chunk| ready(!chunk.is_empty()));
    if let Some(first) = chunks.next().await {
        let body = Body::from_stream(stream::once(ready(first)).chain(chunks));
        return Response::from_parts(head, body);
    }
    head.headers.remove(CONTENT_LENGTH);
    if head.status == StatusCode::NO_CONTENT {
        head.status = StatusCode::OK;
    }
    Response::from_parts(head, Body::from(Bytes::from_static(b"\n")))
}

pub async fn buffered(response: Response) -> Response {
    let (mut head, body) = response.into_parts();
    join_repeated(&mut head.headers);
    match to_bytes(body, BUFFERED_BYTES).await {
        Ok(body) => Response::from_parts(head, Body::from(body)),
        Err(_) => failure(
            StatusCode::INTERNAL_SERVER_ERROR,
            "The answer is too large for a server that does not stream. Ask for less detail, or \
             call get_result with page 1.",
        ),
    }
}

/// A JSON-RPC error, as the server's own refusals are.
pub fn failure(status: StatusCode, message: &str) -> Response {
    let code = RefusalCode::ToolUnavailable.as_str();
    let (message, data) = (format!("{code}: {message}"), json!({ "code": code }));
    let error = json!({ "code": INTERNAL_ERROR, "message": message, "data": data });
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error });
    (
        status,
        [(CONTENT_TYPE, "application/json")],
        body.to_string(),
    )
        .into_response()
}

/// Lambda writes the request context, and a caller can write any header.
fn edge(request: &Request) -> Edge {
    let context = match request.request_context_ref() {
        Some(RequestContext::ApiGatewayV2(context)) => Some(context),
        _ => None,
    };
    let source = context.and_then(|context| context.http.source_ip.as_ref()?.parse().ok());
    let invocation = request.lambda_context_ref();
    Edge {
        source: source.unwrap_or(Ipv4Addr::UNSPECIFIED.into()),
        host: context.and_then(|context| context.domain_name.clone()),
        deadline: invocation.map(|invocation| Instant::now() + time_left(invocation)),
    }
}

/// A function URL takes one string for each header.
fn join_repeated(headers: &mut HeaderMap) {
    for name in headers.keys().cloned().collect::<Vec<_>>() {
        let values: Vec<_> = headers
            .get_all(&name)
            .iter()
            .map(HeaderValue::as_bytes)
            .collect();
        if let Ok(joined) = HeaderValue::from_bytes(&values.join(&b", "[..])) {
            headers.insert(name, joined);
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::Extension;
    use axum::http::header::VARY;
    use axum::response::AppendHeaders;

    use super::*;

    async fn text(response: Response) -> Bytes {
        to_bytes(response.into_body(), usize::MAX).await.unwrap()
    }

    #[tokio::test]
    async fn the_source_and_host_come_from_lambda_and_not_from_headers() {
        let event = json!({
            "version": "2.0",
            "rawPath": "/mcp",
            "headers": { "host": "claimed.example", "x-forwarded-for": "192.0.2.9" },
            "requestContext": {
                "domainName": "abc.lambda-url.us-east-1.on.aws",
                "stage": "$default",
                "http": { "method": "POST", "path": "/mcp", "sourceIp": "2001:db8::1" },
                "timeEpoch": 0,
            },
        });
        let request = lambda_http::request::from_str(&event.to_string()).unwrap();
        let show = async |Extension(edge): Extension<Edge>| {
            format!("{} {}", edge.source, edge.host.unwrap())
        };
        let router = Router::new().route("/mcp", axum::routing::post(show));
        let seen = text(answer(&router, request).await).await;
        assert_eq!(seen, "2001:db8::1 abc.lambda-url.us-east-1.on.aws");
    }

    #[tokio::test]
    async fn a_streamed_body_is_never_empty() {
        let only_empty_chunks = stream::iter([Ok::<_, axum::Error>("")]);
        for (status, body, sent) in [
            (StatusCode::ACCEPTED, Body::empty(), 202),
            (
                StatusCode::UNAUTHORIZED,
                Body::from_stream(only_empty_chunks),
                401,
            ),
            (StatusCode::NO_CONTENT, Body::empty(), 200),
        ] {
            let response = streamed((status, [(CONTENT_LENGTH, "0")], body).into_response()).await;
            assert_eq!(response.status(), sent);
            assert_eq!(response.headers().get(CONTENT_LENGTH), None);
            assert_eq!(text(response).await, "\n");
        }
    }

    #[tokio::test]
    async fn a_chunk_is_streamed_before_the_body_ends() {
        let endless = stream::iter([Ok::<_, axum::Error>("progress")]).chain(stream::pending());
        let twice = AppendHeaders([(VARY, "origin"), (VARY, "accept")]);
        let response = streamed((twice, Body::from_stream(endless)).into_response()).await;
        assert_eq!(response.headers()[VARY], "origin, accept");
        let first = response.into_body().into_data_stream().next().await;
        assert_eq!(first.unwrap().unwrap(), "progress");
    }

    #[tokio::test]
    async fn a_buffered_body_is_whole_or_an_error() {
        let of = async |length| buffered(vec![b'x'; length].into_response()).await;
        assert_eq!(text(of(0).await).await, "");
        assert_eq!(text(of(BUFFERED_BYTES).await).await.len(), BUFFERED_BYTES);
        assert_eq!(of(BUFFERED_BYTES + 1).await.status(), 500);
    }
}
