//! Downloads from a fake hub that can break off, stall, or redirect to its store.
#![cfg(test)]

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use aws_lc_rs::digest::{SHA256, digest};
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use futures::{StreamExt, stream};
use tempfile::TempDir;
use tokio::time::{sleep, timeout};
use tribunal_builtin::{Builtin, BuiltinError};
use tribunal_core::settings::Settings;
use tribunal_models::builtin::DEFAULT_MODEL;

const MODEL: &str = "acme/tiny";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

#[derive(Default)]
struct Hub {
    requests: AtomicUsize,
    breaks_off: AtomicBool,
    offers_xet: AtomicBool,
    store_saw_token: AtomicBool,
    hub_saw_token: AtomicBool,
    store: OnceLock<String>,
    store_stalls: AtomicBool,
    store_trickles: AtomicBool,
}

fn content(file: &str) -> Vec<u8> {
    file.repeat(10_000).into_bytes()
}

async fn resolve(
    State(hub): State<Arc<Hub>>,
    Path((owner, _, revision, file)): Path<(String, String, String, String)>,
    method: Method,
    request: HeaderMap,
) -> Response {
    hub.requests.fetch_add(1, SeqCst);
    hub.hub_saw_token
        .store(request.contains_key("authorization"), SeqCst);
    if owner == "nobody" {
        return (StatusCode::NOT_FOUND, [("x-error-code", "RepoNotFound")]).into_response();
    }
    let bytes = content(&file);
    let headers = [
        (
            "etag",
            format!("\"{}\"", hex::encode(digest(&SHA256, &bytes))),
        ),
        (
            "x-repo-commit",
            if revision == "main" {
                COMMIT.to_owned()
            } else {
                revision
            },
        ),
        ("content-length", bytes.len().to_string()),
    ];
    if file == "model.safetensors" && hub.offers_xet.load(SeqCst) {
        let [(_, etag), commit, (_, size)] = headers;
        let headers = [
            commit,
            ("x-linked-etag", etag),
            ("x-linked-size", size),
            ("x-xet-hash", "ab".repeat(32)),
            (
                "location",
                format!("{}/store/{file}", hub.store.get().unwrap()),
            ),
        ];
        return (StatusCode::FOUND, headers).into_response();
    }
    if method == Method::GET && file == "model.safetensors" && hub.breaks_off.load(SeqCst) {
        let broken = async {
            tokio::task::yield_now().await;
            Err(std::io::Error::other("cut"))
        };
        let parts =
            stream::iter([Ok(bytes[..bytes.len() / 2].to_vec())]).chain(stream::once(broken));
        return (headers, Body::from_stream(parts)).into_response();
    }
    (headers, bytes).into_response()
}

/// Where the hub redirects those who do not speak Xet.
async fn store(
    State(hub): State<Arc<Hub>>,
    Path(file): Path<String>,
    request: HeaderMap,
) -> Response {
    hub.store_saw_token
        .fetch_or(request.contains_key("authorization"), SeqCst);
    let bytes = content(&file);
    let pause = match (
        hub.store_stalls.load(SeqCst),
        hub.store_trickles.load(SeqCst),
    ) {
        (true, _) => Duration::from_secs(600),
        (_, true) => Duration::from_millis(300),
        _ => Duration::ZERO,
    };
    let parts = Vec::from_iter(bytes.chunks(bytes.len() / 10).map(<[u8]>::to_vec));
    let parts = stream::iter(parts).then(move |part| async move {
        sleep(pause).await;
        std::io::Result::Ok(part)
    });
    let length = [("content-length", bytes.len().to_string())];
    (length, Body::from_stream(parts)).into_response()
}

async fn start() -> (Arc<Hub>, Settings, TempDir) {
    let (hub, cache) = (Arc::new(Hub::default()), tempfile::tempdir().unwrap());
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut settings = Settings::default();
    settings.set(
        "HF_ENDPOINT",
        format!("http://{}", listener.local_addr().unwrap()),
    );
    settings.set("HF_HUB_CACHE", cache.path().to_str().unwrap());
    let routes = axum::Router::new()
        .route("/{owner}/{name}/resolve/{revision}/{file}", any(resolve))
        .route("/store/{file}", get(store))
        .with_state(hub.clone());
    let store = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    hub.store
        .get_or_init(|| format!("http://{}", store.local_addr().unwrap()));
    for own in [listener, store] {
        tokio::spawn(axum::serve(own, routes.clone()).into_future());
    }
    (hub, settings, cache)
}

async fn weights(settings: &Settings, model: &str) -> Result<Vec<u8>, BuiltinError> {
    let builtin = Builtin::new(settings).unwrap();
    let fetching = timeout(
        Duration::from_secs(30),
        builtin.fetch(model, Arc::new(drop)),
    );
    let folder = fetching.await.expect("the download should end")?;
    Ok(std::fs::read(folder.join("model.safetensors")).unwrap())
}

#[tokio::test]
async fn a_model_is_downloaded_once_with_progress_and_then_needs_no_hub() {
    let (hub, mut settings, _cache) = start().await;
    let heard = Arc::new(Mutex::new(Vec::new()));
    let noted = heard.clone();
    let listener = Arc::new(move |news| noted.lock().unwrap().push(news));
    Builtin::new(&settings)
        .unwrap()
        .fetch(MODEL, listener)
        .await
        .unwrap();
    let last = *heard.lock().unwrap().last().unwrap();
    assert_eq!(
        (last.file, last.done, last.total),
        ("model.safetensors", 170_000, 170_000)
    );
    let requests = hub.requests.load(SeqCst);
    for offline in ["0", "1"] {
        settings.set("HF_HUB_OFFLINE", offline);
        assert_eq!(
            weights(&settings, MODEL).await.unwrap(),
            content("model.safetensors")
        );
    }
    assert!(matches!(
        weights(&settings, "acme/other").await,
        Err(BuiltinError::Offline { .. })
    ));
    assert_eq!(hub.requests.load(SeqCst), requests);
}

#[tokio::test]
async fn a_download_that_was_cut_off_is_never_used() {
    let (hub, settings, _cache) = start().await;
    let mut offline = settings.clone();
    offline.set("HF_HUB_OFFLINE", "true");
    hub.breaks_off.store(true, SeqCst);
    assert!(weights(&settings, MODEL).await.is_err());
    assert!(weights(&offline, MODEL).await.is_err());
    hub.breaks_off.store(false, SeqCst);
    assert_eq!(
        weights(&settings, MODEL).await.unwrap(),
        content("model.safetensors")
    );
}

#[tokio::test]
async fn a_file_that_is_damaged_in_the_cache_is_fetched_again() {
    let (_hub, settings, _cache) = start().await;
    let folder = Builtin::new(&settings)
        .unwrap()
        .fetch(MODEL, Arc::new(drop))
        .await
        .unwrap();
    std::fs::write(folder.join("model.safetensors"), "half").unwrap();
    assert_eq!(
        weights(&settings, MODEL).await.unwrap(),
        content("model.safetensors")
    );
}

#[tokio::test]
async fn other_bytes_under_the_defaults_name_and_unknown_names_are_refused() {
    let (_hub, settings, _cache) = start().await;
    assert!(matches!(
        weights(&settings, DEFAULT_MODEL).await,
        Err(BuiltinError::Damaged(_))
    ));
    assert!(matches!(
        weights(&settings, "nobody/none").await,
        Err(BuiltinError::NotOnHub { .. })
    ));
}

async fn offering_xet() -> (Arc<Hub>, Settings, TempDir) {
    let (hub, mut settings, cache) = start().await;
    hub.offers_xet.store(true, SeqCst);
    settings.set("HF_HUB_DOWNLOAD_TIMEOUT", "2");
    (hub, settings, cache)
}

#[tokio::test]
async fn a_large_file_comes_from_the_store_which_is_not_shown_the_token() {
    let (hub, mut settings, _cache) = offering_xet().await;
    settings.set("HF_TOKEN", "hf_secret");
    for offline in ["0", "1"] {
        settings.set("HF_HUB_OFFLINE", offline);
        assert_eq!(
            weights(&settings, MODEL).await.unwrap(),
            content("model.safetensors")
        );
    }
    assert!(hub.hub_saw_token.load(SeqCst) && !hub.store_saw_token.load(SeqCst));
}

#[tokio::test]
async fn a_download_is_given_up_when_it_stalls_and_not_when_it_is_slow() {
    let (hub, settings, _cache) = offering_xet().await;
    hub.store_stalls.store(true, SeqCst);
    let stalled = weights(&settings, MODEL).await.unwrap_err();
    assert!(stalled.to_string().ends_with("timed out"), "{stalled}");
    hub.store_stalls.store(false, SeqCst);
    hub.store_trickles.store(true, SeqCst);
    assert_eq!(
        weights(&settings, MODEL).await.unwrap(),
        content("model.safetensors")
    );
}
