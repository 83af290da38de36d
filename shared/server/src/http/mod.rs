//! The HTTP boundary.

mod clients;
mod discovery;
mod endpoint;
mod exports;
mod guard;
mod listing;
mod pages;
mod reply;
mod site;
mod transfers;

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, get, post};
use tokio::net::TcpListener;
use tribunal_core::refusal::Refusal;

use self::guard::Names;
use self::listing::Listing;
use self::site::Site;
use crate::app::App;
use crate::auth::OAuth;
use crate::placement::Placement;

const GRACE: Duration = Duration::from_secs(5);

pub(crate) fn router(app: Arc<App>, placement: Placement) -> Result<Router, Refusal> {
    let names = Names::read(&app.settings, placement)?;
    let site = Arc::new(Site {
        oauth: OAuth::read(&app.settings, names.knows_own_url())?,
        transport: endpoint::transport(Arc::clone(&app)),
        listing: Listing::default(),
        app,
    });
    let metadata = get(discovery::protected_resource);
    let guard = from_fn_with_state(Arc::new(names), guard::check);
    Ok(Router::new()
        .route("/mcp", any(endpoint::handle))
        .route("/mcp/", any(endpoint::handle))
        .route("/", get(pages::setup))
        .route("/setup", get(pages::setup))
        .route("/setup/", get(pages::without_slash))
        .route("/check", get(pages::check))
        .route("/check/", get(pages::without_slash))
        .route("/export", post(transfers::export))
        .route("/uploads", post(transfers::open))
        .route(
            "/uploads/{id}",
            get(transfers::get)
                .put(transfers::put)
                .delete(transfers::erase),
        )
        .route("/setup.json", get(pages::setup_json))
        .route("/terms", get(pages::terms))
        .route("/privacy", get(pages::privacy))
        .route("/health", get(pages::health))
        .route(discovery::RESOURCE_METADATA, metadata.clone())
        .route(&format!("{}/mcp", discovery::RESOURCE_METADATA), metadata)
        .route(discovery::CARD, get(discovery::card))
        .route(discovery::WELL_KNOWN_CARD, get(discovery::card))
        .route(discovery::CATALOG, get(discovery::catalog))
        .fallback(pages::missing)
        .layer(guard)
        .with_state(site))
}

pub(crate) async fn listen(
    router: Router,
    listener: TcpListener,
    shutdown: impl Future,
) -> io::Result<()> {
    // Progress events are small, and must not wait for the next one.
    let listener = axum::serve::ListenerExt::tap_io(listener, |socket| {
        let _ = socket.set_nodelay(true);
    });
    let service = router.into_make_service_with_connect_info::<SocketAddr>();
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let serving = axum::serve(listener, service).with_graceful_shutdown(async {
        let _ = stopped.await;
    });
    let mut serving = pin!(serving.into_future());
    tokio::select! {
        ended = &mut serving => return ended,
        _ = shutdown => drop(stop),
    }
    tokio::time::timeout(GRACE, serving).await.unwrap_or(Ok(()))
}
