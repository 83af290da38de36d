//! A model that speaks OpenAI's wire format and a search service that speaks SearXNG's.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::{Value, json};
use tribunal_core::limits::MAX_CLAIMS;
use tribunal_core::result::RunResult;
use tribunal_core::settings::Settings;
use tribunal_core::task::{CallerDocument, Concept, ReviewOptions, Task, VerifyOptions};
use tribunal_pipeline::{FixedServices, Job, Runs};
use tribunal_store::{MemoryRuns, RunStore, Stores};

pub const CLAIM: &str = "The Harlow footbridge opened in 1932.";
pub const OPENED: &str = "The Harlow footbridge was opened to walkers in May 1932.";
pub const OPERATOR_KEY: &str = "sk-proj-operator";

/// One request to the model. A sitting reaches a test's model as one `judge` call a sentence, unless
/// that answers with `rulings` for them all.
#[derive(Debug, Clone)]
pub struct Call {
    pub provider: String,
    pub key: String,
    pub stage: String,
    pub system: String,
    pub user: String,
    pub body: Value,
    /// Which of a sitting's sentences it is asked about.
    focus: usize,
}

pub enum Reply {
    Json(Value),
    Text(String),
    Truncated,
    CutAfter(String),
    Status(u16),
    Http(u16, Vec<(&'static str, String)>, Value),
    /// A body that breaks off.
    Dropped,
    Never,
}

type Model = dyn Fn(&Call) -> Reply + Send + Sync;
/// The text of the pages for a query, or `None` for an outage. A tab ends a page's own title.
type Search = dyn Fn(&str) -> Option<Vec<String>> + Send + Sync;

struct Script {
    model: Box<Model>,
    search: Box<Search>,
    calls: Mutex<Vec<Call>>,
    queries: Mutex<Vec<String>>,
}

pub struct World {
    script: Arc<Script>,
    pub settings: Settings,
    server: tokio::task::AbortHandle,
}

impl World {
    pub async fn new(
        model: impl Fn(&Call) -> Reply + Send + Sync + 'static,
        search: impl Fn(&str) -> Option<Vec<String>> + Send + Sync + 'static,
    ) -> Self {
        let script = Arc::new(Script {
            model: Box::new(model),
            search: Box::new(search),
            calls: Mutex::default(),
            queries: Mutex::default(),
        });
        let routes = axum::Router::new()
            .route("/{provider}/chat/completions", post(complete))
            .route("/search", get(find))
            .with_state(script.clone());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        // A port is used again, and a stage that outlived an earlier world may still call it.
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        let own = format!("/{}", WORLDS.fetch_add(1, Ordering::Relaxed));
        let routes = axum::Router::new().nest(&own, routes);
        let origin = format!("http://{}{own}", listener.local_addr().unwrap());
        let server = tokio::spawn(async { axum::serve(listener, routes).await }).abort_handle();
        let settings = Settings::from_iter([
            ("OPENAI_API_KEY", OPERATOR_KEY.to_owned()),
            ("TRIBUNAL_OPENAI_URL", format!("{origin}/openai")),
            ("TRIBUNAL_GROQ_URL", format!("{origin}/groq")),
            ("TRIBUNAL_LOCAL_URL", format!("{origin}/local")),
            ("TRIBUNAL_SOURCES", "searxng".to_owned()),
            ("TRIBUNAL_SEARXNG_URL", origin),
        ]);
        Self {
            script,
            settings,
            server,
        }
    }

    pub async fn well() -> Self {
        Self::new(usual, finds_the_page).await
    }

    pub fn services(&self) -> Arc<FixedServices> {
        Arc::new(FixedServices::new(self.settings.clone(), None).unwrap())
    }

    pub fn runs_on(&self, store: Arc<dyn RunStore>, stores: Option<&Stores>) -> Runs {
        Runs::embedded(store, self.services(), stores)
    }

    pub fn runs(&self, stores: Option<&Stores>) -> Runs {
        self.runs_on(Arc::new(MemoryRuns::default()), stores)
    }

    pub async fn run(&self, task: Task) -> Value {
        json!(finish(&self.runs(None), Job::new(task).unwrap()).await)
    }

    pub fn calls(&self) -> Vec<Call> {
        self.script.calls.lock().unwrap().clone()
    }

    pub fn stages(&self) -> Vec<String> {
        self.calls().into_iter().map(|call| call.stage).collect()
    }

    pub fn queries(&self) -> Vec<String> {
        self.script.queries.lock().unwrap().clone()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.server.abort();
    }
}

impl Call {
    /// The numbered sentences of the prompt, with their ids.
    pub fn sentences(&self) -> Vec<(&str, &str)> {
        let numbered = self.user.lines().filter(|line| line.starts_with("[P"));
        numbered
            .filter_map(|line| line[1..].split_once("] "))
            .collect()
    }

    /// Without its context, which holds the neighbouring claims.
    pub fn claim(&self) -> &str {
        if let Some((_, sentence)) = self.claims().get(self.focus) {
            return sentence;
        }
        let mut lines = self
            .user
            .lines()
            .skip_while(|line| !line.starts_with("<claim-"));
        lines.nth(1).unwrap_or_default()
    }

    /// A sitting's sentences, with their ids.
    pub fn claims(&self) -> Vec<(&str, &str)> {
        let numbered = self.user.lines().filter(|line| line.starts_with("[D"));
        numbered
            .filter_map(|line| line[1..].split_once("] "))
            .collect()
    }

    pub fn ids_of(&self, words: &str) -> Vec<&str> {
        let sentences = self.sentences().into_iter();
        sentences
            .filter(|s| s.1.contains(words))
            .map(|s| s.0)
            .collect()
    }
}

pub async fn finish(runs: &Runs, job: Job) -> RunResult {
    let owner = job.owner.clone();
    let id = runs.start(job).await.unwrap();
    runs.wait(&id, owner.as_ref(), Duration::MAX, &|_| {})
        .await
        .unwrap()
}

pub fn finds_the_page(_query: &str) -> Option<Vec<String>> {
    Some(vec![format!("{OPENED} Its deck is oak.")])
}

/// [`answer`], or a ruling like it for each sentence of a sitting.
pub fn whole_answer(call: &Call) -> Value {
    match reply_to(call, &usual) {
        Reply::Json(reply) => reply,
        _ => answer(call),
    }
}

pub fn usual(call: &Call) -> Reply {
    Reply::Json(answer(call))
}

/// A valid reply that cites the first sentence shown.
pub fn answer(call: &Call) -> Value {
    let first: Vec<&str> = call.ids_of("").into_iter().take(1).collect();
    let kind = match call.stage.as_str() {
        "search" => {
            let query = "When did the Harlow footbridge open?";
            return json!({"queries": [{"tool": "search_web", "query": query}]});
        }
        "judge" => {
            return json!({
                "supporting": first, "refuting": [], "summary": "It says so.",
                "verdict": "true", "confidence": 0.9, "follow_up": [],
            });
        }
        "probe" => return json!({"ok": true}),
        "seat_x" => "risk",
        "seat_z" => "concern",
        _ => "vulnerability",
    };
    json!({
        "findings": [{"kind": kind, "severity": "low", "text": call.stage, "sentences": first}],
        "innovation_score": 8, "strategic_value": 8, "ethics_score": 8, "security_score": 8,
        "z_protocol_compliance": true, "veto_triggered": false, "veto_reason": "",
        "recommendation": "Carry on.", "confidence": 0.8,
    })
}

/// The usual reply, with `changes`.
pub fn changed(call: &Call, changes: Value) -> Reply {
    let mut reply = answer(call);
    for (name, value) in changes.as_object().unwrap() {
        reply[name] = value.clone();
    }
    Reply::Json(reply)
}

pub fn codes(result: &Value) -> Vec<&str> {
    let caveats = result["caveats"].as_array().unwrap().iter();
    caveats
        .map(|caveat| caveat["code"].as_str().unwrap())
        .collect()
}

pub fn claim(change: impl FnOnce(&mut VerifyOptions)) -> Task {
    let mut options = VerifyOptions::default();
    change(&mut options);
    let claim = CLAIM.to_owned();
    Task::Claim { claim, options }
}

pub fn document(text: &str, max_claims: usize) -> Task {
    Task::Document {
        text: text.to_owned(),
        max_claims,
        options: VerifyOptions {
            search: false,
            documents: vec![own(OPENED)],
            ..VerifyOptions::default()
        },
    }
}

/// A whole draft, and its one source.
pub fn against(text: &str, source: &str) -> Task {
    let options = VerifyOptions {
        search: false,
        documents: vec![own(source)],
        ..VerifyOptions::default()
    };
    Task::Document {
        text: text.to_owned(),
        max_claims: MAX_CLAIMS,
        options,
    }
}

pub fn lamps(count: usize) -> String {
    (1..=count)
        .map(|n| format!("The Harlow footbridge gained lamp {n}. "))
        .collect()
}

/// What bears [`lamps`] out.
pub fn register(count: usize) -> String {
    (1..=count)
        .map(|n| format!("Fitters hung lamp {n}, of brass, on the footbridge.\n\n"))
        .collect()
}

/// Cites the line of [`register`] that has the claim's lamp.
pub fn by_lamp(call: &Call) -> Reply {
    let lamp = call
        .claim()
        .trim_end_matches('.')
        .rsplit(' ')
        .next()
        .unwrap();
    changed(
        call,
        json!({"supporting": call.ids_of(&format!("lamp {lamp},"))}),
    )
}

pub fn review(description: &str, change: impl FnOnce(&mut ReviewOptions)) -> Task {
    let mut options = ReviewOptions::default();
    change(&mut options);
    let concept = Concept {
        name: "Tolls".to_owned(),
        description: description.to_owned(),
        ..Concept::default()
    };
    Task::Review {
        concept,
        seat: None,
        options,
    }
}

pub fn own(text: &str) -> CallerDocument {
    CallerDocument {
        text: text.to_owned(),
        ..CallerDocument::default()
    }
}

pub fn warns(result: &Value, words: &str) -> bool {
    result["warnings"].to_string().contains(words)
}

fn reply_to(call: &Call, model: &Model) -> Reply {
    if call.stage != "judge" || call.claims().is_empty() {
        return model(call);
    }
    let mut rulings = Vec::new();
    for (focus, (id, _)) in call.claims().into_iter().enumerate() {
        match model(&Call {
            focus,
            ..call.clone()
        }) {
            Reply::Json(mut ruling) if ruling.is_object() && ruling.get("rulings").is_none() => {
                ruling["sentence"] = id.into();
                rulings.push(ruling);
            }
            other => return other,
        }
    }
    Reply::Json(json!({"rulings": rulings}))
}

async fn complete(
    State(script): State<Arc<Script>>,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let body: Value = serde_json::from_str(&body).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let key = headers.get("authorization").map(|v| v.to_str().unwrap());
    let call = Call {
        provider: uri.path().split('/').nth(1).unwrap().to_owned(),
        key: key.unwrap_or_default().replace("Bearer ", ""),
        stage: text(&body["response_format"]["json_schema"]["name"]).replace("sitting", "judge"),
        system: text(&body["messages"][0]["content"]),
        user: match &body["messages"][1]["content"] {
            Value::Array(parts) => parts.iter().map(|part| text(&part["text"])).collect(),
            whole => text(whole),
        },
        body,
        focus: 0,
    };
    script.calls.lock().unwrap().push(call.clone());
    let (content, finish_reason) = match reply_to(&call, &script.model) {
        Reply::Json(value) => (value.to_string(), "stop"),
        Reply::Text(text) => (text, "stop"),
        Reply::Truncated => (answer(&call).to_string(), "length"),
        Reply::CutAfter(text) => (text, "length"),
        Reply::Never => std::future::pending().await,
        Reply::Dropped => {
            let parts = [Ok("{\"choices\""), Err(std::io::Error::other("dropped"))];
            return axum::body::Body::from_stream(futures::stream::iter(parts)).into_response();
        }
        Reply::Http(status, headers, body) => {
            let status = StatusCode::from_u16(status).unwrap();
            return (status, AppendHeaders(headers), body.to_string()).into_response();
        }
        Reply::Status(status) => {
            let error = json!({"error": {"message": format!("No: {}", call.key)}}).to_string();
            let status = StatusCode::from_u16(status).unwrap();
            return (status, [("retry-after-ms", "1")], error).into_response();
        }
    };
    let choice = json!({"message": {"content": content}, "finish_reason": finish_reason});
    let usage = json!({"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100});
    json!({"choices": [choice], "usage": usage})
        .to_string()
        .into_response()
}

async fn find(State(script): State<Arc<Script>>, uri: Uri) -> Response {
    let mut pairs = url::form_urlencoded::parse(uri.query().unwrap().as_bytes());
    let query = pairs.find(|(name, _)| name == "q").unwrap().1.into_owned();
    script.queries.lock().unwrap().push(query.clone());
    let Some(pages) = (script.search)(&query) else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let hit = |text: String| {
        let url = format!(
            "https://pages.example/{}",
            tribunal_store::digest(text.as_bytes())
        );
        let (title, text) = text.split_once('\t').unwrap_or(("A page", &text));
        json!({"url": url, "title": title, "content": text})
    };
    let results: Vec<Value> = pages.into_iter().map(hit).collect();
    json!({"results": results, "unresponsive_engines": []})
        .to_string()
        .into_response()
}
