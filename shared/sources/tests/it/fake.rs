//! A loopback server that plays any service, and remembers what it was asked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, Response};
use serde_json::Value;
use tokio::time::Instant;
use tribunal_core::evidence::search::{Query, SearchOutcome, SearchTool};
use tribunal_core::settings::Settings;
use tribunal_sources::{Retrieved, SearchOptions, Sources};

pub const KEY: &str = "operator-secret-123";

pub struct Fake {
    origin: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

#[derive(Debug, Clone)]
pub struct Asked {
    /// The first segment of the path, which the settings give to each source.
    pub source: String,
    pub path: String,
    pub parameters: HashMap<String, String>,
    pub headers: HeaderMap,
    pub body: Value,
    pub at: Instant,
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    header: Option<(&'static str, String)>,
    /// None never answers.
    body: Option<String>,
}

impl Fake {
    pub async fn start(answer: impl Fn(&Asked) -> Reply + Send + Sync + 'static) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let asked = Arc::<Mutex<Vec<Asked>>>::default();
        let (log, answer) = (Arc::clone(&asked), Arc::new(answer));
        let handle = async move |request: Request| {
            let asked = Asked::read(request).await;
            log.lock().unwrap().push(asked.clone());
            let reply = answer(&asked);
            let Some(body) = reply.body else {
                return std::future::pending().await;
            };
            let mut response = Response::builder().status(reply.status);
            if let Some((name, value)) = reply.header {
                response = response.header(name, value);
            }
            response.body(body).unwrap()
        };
        tokio::spawn(async { axum::serve(listener, Router::new().fallback(handle)).await });
        Self { origin, asked }
    }

    pub async fn always(reply: Reply) -> Self {
        Self::start(move |_| reply.clone()).await
    }

    /// Enables only the named sources, each with a key and each pointed at this server.
    pub fn settings(&self, names: &str) -> Settings {
        assert!(!names.is_empty(), "the default sources are the real ones");
        let mut settings = Settings::from_iter([("TRIBUNAL_SOURCES", names)]);
        for name in names.split(',') {
            let upper = name.to_uppercase();
            settings.set(format!("TRIBUNAL_{upper}_URL"), self.url(name));
            settings.set(format!("{upper}_API_KEY"), KEY);
        }
        settings
    }

    pub fn sources(&self, names: &str) -> Sources {
        Sources::new(&self.settings(names)).unwrap()
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.origin)
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }
}

impl Asked {
    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }

    pub fn header(&self, name: &str) -> &str {
        let value = self.headers.get(name);
        value.map_or("", |value| value.to_str().unwrap())
    }

    pub fn holds(&self, text: &str) -> bool {
        let headers: Vec<_> = self.headers.values().map(|value| value.to_str()).collect();
        format!("{self:?}{headers:?}").contains(text)
    }

    async fn read(request: Request) -> Self {
        let (head, body) = request.into_parts();
        let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        let (source, path) = head.uri.path()[1..].split_once('/').unwrap();
        let query = head.uri.query().unwrap_or_default().as_bytes();
        Self {
            source: source.to_owned(),
            path: format!("/{path}"),
            parameters: url::form_urlencoded::parse(query).into_owned().collect(),
            headers: head.headers,
            body: serde_json::from_slice(&body).unwrap_or_default(),
            at: Instant::now(),
        }
    }
}

impl Reply {
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.header = Some((name, value.to_owned()));
        self
    }

    pub fn cut_short(mut self) -> Self {
        let body = self.body.as_mut().unwrap();
        body.truncate(body.floor_char_boundary(body.len() / 2));
        self
    }
}

pub fn ok(body: impl ToString) -> Reply {
    status(200, body)
}

pub fn status(status: u16, body: impl ToString) -> Reply {
    Reply {
        status,
        header: None,
        body: Some(body.to_string()),
    }
}

pub fn silence() -> Reply {
    Reply {
        body: None,
        ..ok("")
    }
}

pub fn options() -> SearchOptions {
    SearchOptions {
        keyless_only: false,
        as_of: None,
        exclude_domains: Vec::new(),
        read_pages: false,
        deadline: Instant::now() + Duration::from_secs(120),
    }
}

pub fn keyless() -> SearchOptions {
    SearchOptions {
        keyless_only: true,
        ..options()
    }
}

pub fn as_of(date: &str) -> SearchOptions {
    SearchOptions {
        as_of: Some(date.parse().unwrap()),
        ..options()
    }
}

pub fn query(tool: SearchTool, text: &str) -> Query {
    let query = text.to_owned();
    Query { tool, query }
}

/// Asks with the first tool of the first source.
pub async fn ask(sources: &Sources, text: &str, options: SearchOptions) -> Retrieved {
    let tool = sources.enabled()[0].tools[0];
    sources.search(&[query(tool, text)], &options).await
}

pub fn outcomes(retrieved: &Retrieved) -> Vec<(&str, SearchOutcome)> {
    let records = retrieved.searches.iter();
    records.map(|r| (r.source.as_str(), r.outcome)).collect()
}

/// Why the first source failed.
pub fn cause(retrieved: &Retrieved) -> &str {
    assert_eq!(retrieved.searches[0].outcome, SearchOutcome::Failed);
    retrieved.searches[0].cause.as_deref().unwrap()
}
