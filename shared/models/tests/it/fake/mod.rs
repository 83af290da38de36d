//! A provider on loopback. It rejects what the real service rejects, then plays a script.

mod bodies;
mod options;
mod strict;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use serde_json::{Value, json};
use tokio::task::AbortHandle;

pub use self::bodies::reply;
pub use self::strict::{check, output_cap};

pub struct Fake {
    pub provider: &'static str,
    pub origin: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    server: AbortHandle,
}

#[derive(Clone)]
pub struct Seen {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
}

#[derive(Clone)]
pub enum Step {
    /// A finished reply with this text.
    Say(String),
    /// A reply with this text and this stop reason.
    Stop(String, &'static str),
    Http(u16, Vec<(&'static str, String)>, String),
    Hang,
    /// The step that suits the request.
    Play(Arc<dyn Fn(&Seen) -> Step + Send + Sync>),
}

pub fn say(text: &str) -> Step {
    Step::Say(text.to_owned())
}

pub fn http(status: u16, body: impl ToString) -> Step {
    Step::Http(status, Vec::new(), body.to_string())
}

impl Step {
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Http(_, headers, _) = &mut self {
            headers.push((name, value.to_owned()));
        }
        self
    }
}

impl Fake {
    /// The last step repeats.
    pub async fn start(provider: &'static str, script: impl Into<VecDeque<Step>>) -> Self {
        let script = Arc::new(Mutex::new(script.into()));
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let handler = move |uri: Uri, headers: HeaderMap, body: Bytes| {
            let request = Seen {
                path: uri.to_string(),
                headers,
                body: serde_json::from_slice(&body).unwrap(),
            };
            let mut script = script.lock().unwrap();
            let step = match check(provider, &request) {
                Err(why) => http(400, json!({"error": {"message": why}})),
                Ok(()) if script.len() > 1 => script.pop_front().unwrap(),
                Ok(()) => script[0].clone(),
            };
            let step = match step {
                Step::Play(choose) => choose(&request),
                step => step,
            };
            let is_cached = strict::is_cached(provider, &request.body);
            log.lock().unwrap().push(request);
            play(provider, step, is_cached)
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let routes = Router::new().fallback(axum::routing::post(handler));
        let serving = tokio::spawn(async { axum::serve(listener, routes).await });
        Self {
            provider,
            origin,
            seen,
            server: serving.abort_handle(),
        }
    }

    /// The operator's key for this provider.
    pub fn key(&self) -> String {
        format!("MARKER-KEY-{}", self.provider)
    }

    pub fn url_setting(&self) -> (String, String) {
        let name = format!("TRIBUNAL_{}_URL", self.provider.to_uppercase());
        (
            name,
            format!("{}{}", self.origin, strict::root(self.provider)),
        )
    }

    pub fn settings(&self) -> Vec<(String, String)> {
        let key_variable = match self.provider {
            "local" => return vec![self.url_setting()],
            "qwen" => "DASHSCOPE_API_KEY".to_owned(),
            "bedrock" => "AWS_BEARER_TOKEN_BEDROCK".to_owned(),
            other => format!("{}_API_KEY", other.to_uppercase()),
        };
        vec![self.url_setting(), (key_variable, self.key())]
    }

    /// Every request so far, none of which may have been rejected.
    pub fn seen(&self) -> Vec<Seen> {
        let seen = self.seen.lock().unwrap().clone();
        for request in &seen {
            assert_eq!(check(self.provider, request), Ok(()), "{}", self.provider);
        }
        seen
    }
}

impl Drop for Fake {
    fn drop(&mut self) {
        self.server.abort();
    }
}

impl Seen {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |v| v.to_str().unwrap())
    }

    /// The path, headers and body together.
    pub fn everything(&self) -> String {
        format!("{} {:?} {}", self.path, self.headers, self.body)
    }
}

async fn play(provider: &str, step: Step, is_cached: bool) -> Response {
    let reply = |text: &str, stop| {
        let mut reply = reply(provider, text, stop);
        if is_cached {
            reply["usage"]["prompt_tokens_details"]["cache_write_tokens"] = json!(600);
        }
        reply.to_string()
    };
    let (status, headers, body) = match step {
        Step::Say(text) => (200, bodies::limits(provider), reply(&text, None)),
        Step::Stop(text, why) => (200, Vec::new(), reply(&text, Some(why))),
        Step::Http(status, headers, body) => (status, headers, body),
        Step::Hang | Step::Play(_) => std::future::pending().await,
    };
    // Hundreds of fakes share one client, whose idle connections would use up the open files.
    let mut response = Response::builder()
        .status(status)
        .header("connection", "close");
    for (name, value) in headers {
        response = response.header(name, value);
    }
    response.body(Body::from(body)).unwrap()
}
