//! A fake OpenAI-compatible model, with a fake of Tavily's search beside it.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{EVIDENCE, serve};

#[derive(Clone)]
pub struct Model {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    /// Stages whose answers are kept back.
    held: watch::Sender<Vec<&'static str>>,
    broken: Arc<Mutex<Vec<&'static str>>>,
}

#[derive(Debug, Clone)]
pub struct Seen {
    /// The provider, or `search`.
    pub service: String,
    pub stage: String,
    pub key: String,
    pub body: Value,
}

impl Model {
    pub async fn start() -> Self {
        let mut model = Self {
            url: String::new(),
            seen: Arc::default(),
            held: watch::Sender::default(),
            broken: Arc::default(),
        };
        model.url = serve(Router::new().fallback(answer).with_state(model.clone())).await;
        model
    }

    pub fn hold(&self, stages: &[&'static str]) {
        self.held.send_replace(stages.to_vec());
    }

    pub fn release(&self) {
        self.hold(&[]);
    }

    pub fn fail(&self, stage: &'static str) {
        self.broken.lock().unwrap().push(stage);
    }

    /// The requests since this was last called.
    pub fn take(&self) -> Vec<Seen> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

impl Seen {
    pub fn prompt(&self) -> String {
        super::column(&self.body["messages"], "content").join("\n")
    }
}

async fn answer(
    State(model): State<Model>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> (StatusCode, String) {
    let body: Value = serde_json::from_slice(&body).unwrap();
    let stage = body["response_format"]["json_schema"]["name"].as_str();
    let stage = stage.unwrap_or_default().replace("sitting", "judge");
    let lines = body["messages"][1]["content"]
        .as_str()
        .unwrap_or_default()
        .lines();
    let ids = Vec::from_iter(
        lines.filter_map(|line| Some(format!("D{}", line.strip_prefix("[D")?.split_once(']')?.0))),
    );
    let key = headers["authorization"].to_str().unwrap();
    let service = uri.path().split('/').nth(1).unwrap().to_owned();
    model.seen.lock().unwrap().push(Seen {
        service: service.clone(),
        stage: stage.clone(),
        key: key.strip_prefix("Bearer ").unwrap().to_owned(),
        body,
    });
    if service == "search" {
        let hit = json!({ "title": "Bridge", "url": "https://news.test/a", "content": EVIDENCE });
        return (StatusCode::OK, json!({ "results": [hit] }).to_string());
    }
    let mut held = model.held.subscribe();
    drop(held.wait_for(|held| !held.contains(&&*stage)).await);
    if model.broken.lock().unwrap().contains(&&*stage) {
        // Some real providers repeat the key in this error.
        let error = json!({ "error": { "message": format!("Incorrect API key: {key}") } });
        return (StatusCode::UNAUTHORIZED, error.to_string());
    }
    let ruling = |id: &String| super::merged(reply(&stage), json!({ "sentence": id }));
    let reply = match stage == "judge" && !ids.is_empty() {
        true => json!({ "rulings": Vec::from_iter(ids.iter().map(ruling)) }),
        false => reply(&stage),
    };
    let message = json!({ "role": "assistant", "content": reply.to_string() });
    let completion = json!({
        "choices": [{ "index": 0, "message": message, "finish_reason": "stop" }],
        "usage": { "prompt_tokens": 80, "completion_tokens": 20, "total_tokens": 100 },
    });
    (StatusCode::OK, completion.to_string())
}

fn reply(stage: &str) -> Value {
    let seat = |kind: &str, scores: Value| {
        let finding = json!({ "kind": kind, "severity": "low", "text": "Noted.", "sentences": [] });
        let base = json!({ "findings": [finding], "recommendation": "Go on.", "confidence": 0.8 });
        super::merged(base, scores)
    };
    match stage {
        "search" => json!({ "queries": [{ "tool": "search_web", "query": "harbour bridge" }] }),
        "judge" => json!({
            "supporting": ["P1.1"], "refuting": [], "summary": "The record says so.",
            "checkable": true, "verdict": "true", "confidence": 0.9, "follow_up": [],
        }),
        "seat_x" => seat(
            "opportunity",
            json!({ "innovation_score": 8, "strategic_value": 8 }),
        ),
        "seat_z" => seat(
            "concern",
            json!({
                "ethics_score": 8, "z_protocol_compliance": true,
                "veto_triggered": false, "veto_reason": "",
            }),
        ),
        "seat_cs" => seat("vulnerability", json!({ "security_score": 8 })),
        other => panic!("no reply for the stage {other:?}"),
    }
}
