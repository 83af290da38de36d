//! Any request to the MCP endpoint gets an answer that is not the server's own fault.
//!
//! An input is header lines, a blank line and a body. Runs are opened, and no stage is started.

#![no_main]

use std::sync::{Arc, LazyLock};

use axum::body::{Body, to_bytes};
use axum::http::{HeaderName, HeaderValue, Request};
use libfuzzer_sys::fuzz_target;
use tempfile::TempDir;
use tokio::time::Instant;
use tower::ServiceExt;
use tribunal_core::settings::Settings;
use tribunal_fuzz::{answering, today};
use tribunal_models::report_without_keys;
use tribunal_pipeline::{Launch, Runner, RunnerError, Runs};
use tribunal_server::{Edge, Parts, Placement, Server};
use tribunal_store::{MemoryRuns, RunKey, Stores};

struct EndsAtOnce;

#[async_trait::async_trait]
impl Runner for EndsAtOnce {
    async fn launch(&self, _: &Launch) -> Result<(), RunnerError> {
        Ok(())
    }
    async fn has_ended(&self, _: &RunKey) -> Result<bool, RunnerError> {
        Ok(true)
    }
    async fn stop(&self, _: &RunKey) -> Result<(), RunnerError> {
        Ok(())
    }
}

static SITE: LazyLock<(Server, String, TempDir)> = LazyLock::new(|| {
    let settings = Settings::from_iter([
        ("TRIBUNAL_MODEL", "local/model"),
        ("TRIBUNAL_SOURCES", "none"),
        ("TRIBUNAL_COORDINATION", "on"),
        ("TRIBUNAL_RATE_LIMIT", "100000000"),
        ("TRIBUNAL_DAILY_RUNS", "100000000"),
        // It would dial an address that the fuzzer chose.
        ("TRIBUNAL_DISABLED_TOOLS", "import_template_from_url"),
    ]);
    let folder = TempDir::new().unwrap();
    let stores = Stores::sqlite(folder.path());
    let key = answering(&[], stores.keys.create("fuzzer")).unwrap().secret;
    let parts = Parts {
        uploads: None,
        reader: Arc::new(tribunal_documents::TextOnly),
        disk: None,
        routes: report_without_keys(&settings, today()).unwrap(),
        runs: Runs::new(Arc::new(MemoryRuns::default()), Arc::new(EndsAtOnce), None),
        stores,
        settings,
    };
    let placement = Placement::Listening(([127, 0, 0, 1], 8080).into());
    let server = Server::new(parts, placement).unwrap();
    (server, format!("Bearer {key}"), folder)
});

fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let (head, body) = text.split_once("\n\n").unwrap_or(("", &text));
    let (server, authorization, _) = &*SITE;
    let mut request = Request::post("/mcp")
        .header("host", "127.0.0.1:8080")
        .header("content-type", "application/json")
        .header("authorization", authorization)
        .body(Body::from(body.to_owned()))
        .unwrap();
    for (name, value) in head.lines().filter_map(|line| line.split_once(": ")) {
        if let (Ok(name), Ok(value)) = (name.parse::<HeaderName>(), HeaderValue::from_str(value)) {
            request.headers_mut().insert(name, value);
        }
    }
    answering(&[], async {
        request.extensions_mut().insert(Edge {
            source: [127, 0, 0, 1].into(),
            host: None,
            deadline: Some(Instant::now()),
        });
        let response = server.router().oneshot(request).await.unwrap();
        assert!(!response.status().is_server_error());
        to_bytes(response.into_body(), usize::MAX).await.unwrap();
    });
});
