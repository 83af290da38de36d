//! A loopback server whose answers the fuzzer writes, for the parsers behind an HTTP client.

use std::collections::VecDeque;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::http::StatusCode;
use chrono::NaiveDate;
use tokio::runtime::{Builder, Runtime};
use tokio::time::{Instant, advance};

static ANSWERS: Mutex<VecDeque<Vec<u8>>> = Mutex::new(VecDeque::new());

/// Its clock races, so that rate limits and retries cost no real time.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_current_thread();
    let runtime = builder.enable_all().start_paused(true).build().unwrap();
    runtime.spawn(async {
        loop {
            advance(Duration::from_millis(20)).await;
        }
    });
    runtime
});

pub static ORIGIN: LazyLock<String> = LazyLock::new(|| {
    let listener = RUNTIME.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"));
    let listener = listener.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    RUNTIME.spawn(async { axum::serve(listener, Router::new().fallback(answer)).await });
    origin
});

/// Runs `work` while the server gives `answers` in turn. A zero byte parts them, and one that
/// begins with three digits has that status.
pub fn answering<T>(answers: &[u8], work: impl Future<Output = T>) -> T {
    *ANSWERS.lock().unwrap() = answers.split(|byte| *byte == 0).map(Vec::from).collect();
    RUNTIME.block_on(work)
}

async fn answer(_request: Bytes) -> (StatusCode, Vec<u8>) {
    let Some(answer) = ANSWERS.lock().unwrap().pop_front() else {
        return (StatusCode::NOT_FOUND, Vec::new());
    };
    match answer.get(..3).map(StatusCode::from_bytes) {
        Some(Ok(status)) if status.as_u16() >= 400 => (status, answer[3..].to_vec()),
        _ => (StatusCode::OK, answer),
    }
}

pub fn deadline() -> Instant {
    Instant::now() + Duration::from_secs(600)
}

pub fn today() -> NaiveDate {
    NaiveDate::from_ymd_opt(2026, 1, 1).unwrap()
}

/// An input's first line, which chooses what to call, and the rest.
pub fn headed(input: &[u8]) -> Option<(&str, &[u8])> {
    let end = input.iter().position(|byte| *byte == b'\n')?;
    Some((str::from_utf8(&input[..end]).ok()?, &input[end + 1..]))
}

/// Reads a draft. Its layout must fit its text, and each sentence must be tied to the file.
pub fn read_file(bytes: &[u8], hint: tribunal_documents::Hint) {
    let reading = tribunal_documents::Reading::draft(hint);
    if let Ok(document) = tribunal_files::read(bytes, &reading) {
        assert!(!document.text().trim().is_empty());
        let again = tribunal_documents::read(&tribunal_documents::pack(&document), &reading);
        assert_eq!(again.as_ref(), Ok(&document));
        let read = tribunal_core::files::File::new(None, None, document);
        tribunal_core::evidence::retrieval::Supplied::of_documents(&[read]);
    }
}

pub fn origin(title: &str) -> tribunal_core::evidence::Origin {
    tribunal_core::evidence::Origin {
        sha256: None,
        title: title.to_owned(),
        url: None,
        published: None,
        retrieved_at: String::new(),
        retracted: false,
    }
}
