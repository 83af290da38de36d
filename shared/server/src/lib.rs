//! Tribunal's MCP tools and resources, its HTTP boundary and its request controls.
//!
//! The server keeps no session, so any instance answers any request.

mod admission;
mod app;
mod auth;
mod byok;
mod call;
mod config;
mod coordination;
mod disk;
mod held;
mod http;
mod identity;
mod intake;
mod json_size;
mod library;
mod mcp;
mod placement;
mod records;
mod status;
mod tools;
mod uploads;
mod waiting;

use std::io;
use std::sync::Arc;

use tokio::net::TcpListener;
use tribunal_core::refusal::Refusal;

use crate::app::App;
pub use crate::app::Parts;
pub use crate::auth::{IssuerError, IssuerReport, check_issuer};
pub use crate::config::is_private;
pub use crate::disk::Disk;
pub use crate::mcp::{StdioError, serve_pipe};
pub use crate::placement::{Edge, Placement};

/// The Streamable HTTP server.
pub struct Server {
    router: axum::Router,
}

impl Server {
    /// Checks the settings, and does no I/O.
    pub fn new(parts: Parts, placement: Placement) -> Result<Self, Refusal> {
        let app = Arc::new(App::new(parts, Some(placement), &tools::every_name())?);
        let router = http::router(app, placement)?;
        Ok(Self { router })
    }

    /// Requests that carry no [`Edge`] share one rate limit.
    pub fn router(&self) -> axum::Router {
        self.router.clone()
    }

    /// Serves until `shutdown` ends, and then gives open requests a few seconds to finish.
    pub async fn serve(self, listener: TcpListener, shutdown: impl Future) -> io::Result<()> {
        http::listen(self.router, listener, shutdown).await
    }
}

/// Serves MCP on standard input and output, as the local owner, until the input closes.
pub async fn stdio(parts: Parts) -> Result<(), StdioError> {
    serve_pipe(parts, tokio::io::stdin(), tokio::io::stdout()).await
}

/// The filter that every subscriber needs, through `tracing_subscriber::filter::filter_fn`.
///
/// It passes only Tribunal's own events. The MCP library logs whole requests, keys included, at
/// debug level, and error messages that quote the caller as warnings.
pub fn may_log(metadata: &tracing::Metadata<'_>) -> bool {
    metadata.target().starts_with("tribunal")
}
