//! The routes by which the page sends large files, and fetches a result as a file.

use std::sync::Arc;

use axum::Extension;
use axum::body::{Body, to_bytes};
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::timeout;
use tribunal_core::refusal::{Refusal, RefusalCode};

use super::guard::Visit;
use super::site::Site;
use super::{endpoint, exports, reply};
use crate::call::Call;
use crate::held::UPLOAD_TIME;
use crate::uploads;

pub(super) async fn export(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Visit>,
    request: Request,
) -> Response {
    answer(&site, visit, request, exports::export).await
}

pub(super) async fn open(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Visit>,
    request: Request,
) -> Response {
    #[derive(Deserialize)]
    struct Wanted {
        bytes: usize,
    }
    let open = |call: Call, Wanted { bytes }| async move { uploads::open(&call, bytes).await };
    answer(&site, visit, request, open).await
}

/// Only for an id that [`open`] gave, and only as many bytes as were announced.
pub(super) async fn put(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
    body: Body,
) -> Response {
    let Some((held, bytes)) = site
        .app
        .held
        .as_ref()
        .and_then(|own| Some((own, own.awaits(&id)?)))
    else {
        return gone();
    };
    match timeout(UPLOAD_TIME, to_bytes(body, bytes)).await {
        Ok(Ok(file)) if file.len() == bytes => {
            held.put(&id, file.into());
            StatusCode::NO_CONTENT.into_response()
        }
        _ => {
            let refusal =
                Refusal::invalid("The file did not arrive whole and in time. Send it again.");
            reply::refused(StatusCode::BAD_REQUEST, &refusal)
        }
    }
}

pub(super) async fn get(State(site): State<Arc<Site>>, Path(id): Path<String>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    let file = site.app.held.as_ref().and_then(|own| own.take(&id).ok());
    file.map_or_else(gone, |bytes| (headers, bytes).into_response())
}

pub(super) async fn erase(State(site): State<Arc<Site>>, Path(id): Path<String>) -> StatusCode {
    if let Some(own) = site.app.uploads.as_ref().filter(|_| uploads::is_id(&id)) {
        own.erase(&id).await;
    }
    StatusCode::NO_CONTENT
}

fn gone() -> Response {
    let refusal = Refusal::new(
        RefusalCode::NotFound,
        "No upload has that id. Send the file again.",
    );
    reply::refused(StatusCode::NOT_FOUND, &refusal)
}

async fn answer<T: DeserializeOwned, F: Future<Output = Result<Value, Refusal>>>(
    site: &Site,
    visit: Visit,
    request: Request,
    work: impl FnOnce(Call, T) -> F,
) -> Response {
    let (exchange, message) = match endpoint::receive(site, visit, request).await {
        Ok(received) => received,
        Err(refused) => return *refused,
    };
    let done = match serde_json::from_value(message) {
        Ok(asked) => work(exchange.call(), asked).await,
        Err(_) => Err(Refusal::invalid(
            "This address is for the page /check. Reload that.",
        )),
    };
    let status = |refusal: &Refusal| match refusal.code {
        RefusalCode::RateLimited | RefusalCode::BudgetExhausted => StatusCode::TOO_MANY_REQUESTS,
        RefusalCode::StorageUnavailable | RefusalCode::ToolUnavailable => {
            StatusCode::SERVICE_UNAVAILABLE
        }
        _ => StatusCode::BAD_REQUEST,
    };
    done.map_or_else(
        |own| reply::refused(status(&own), &own),
        |own| reply::json(&own),
    )
}
