//! Serves MCP at the function URL.

mod edge;

use std::convert::Infallible;
use std::process::ExitCode;

use axum::Router;
use axum::http::StatusCode;
use chrono::Utc;
use lambda_http::{Request, service_fn};
use tribunal_aws::{Deployment, function};
use tribunal_core::refusal::Refusal;
use tribunal_models::report_without_keys;
use tribunal_server::{Parts, Placement, Server};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    tribunal_build::identify();
    let server = function::start().and_then(|deployment| router(&deployment));
    let router = &server.unwrap_or_else(misconfigured);
    // Read directly, since even a refusal must be sent in the form that the URL expects.
    let streams = std::env::var("TRIBUNAL_INVOKE_MODE").as_deref() != Ok("BUFFERED");
    function::ended(if streams {
        let handler = service_fn(|request: Request| async move {
            Ok::<_, Infallible>(edge::streamed(edge::answer(router, request).await).await)
        });
        lambda_http::run_with_streaming_response(handler).await
    } else {
        let handler = service_fn(|request: Request| async move {
            Ok::<_, Infallible>(edge::buffered(edge::answer(router, request).await).await)
        });
        lambda_http::run(handler).await
    })
}

fn router(deployment: &Deployment) -> Result<Router, Refusal> {
    let settings = deployment.settings().clone();
    let parts = Parts {
        routes: report_without_keys(&settings, Utc::now().date_naive())?,
        runs: deployment.runs()?,
        stores: deployment.stores()?,
        reader: deployment.reader(),
        uploads: deployment.uploads(),
        disk: None,
        settings,
    };
    Ok(Server::new(parts, Placement::Lambda)?.router())
}

/// Exiting would show whoever just deployed the stack nothing but a 502.
fn misconfigured(refusal: Refusal) -> Router {
    tracing::error!(cause = refusal.message, "the stack's parameters are wrong");
    let message = format!(
        "This server's stack has a wrong parameter, so it serves nothing. {}",
        refusal.message
    );
    Router::new().fallback(async move || edge::failure(StatusCode::SERVICE_UNAVAILABLE, &message))
}
