//! A whole deployment on loopback: the server, its stores and a fake model.

mod client;
mod faults;
mod issuer;
mod model;

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::time::Instant;
use tribunal_core::settings::Settings;
use tribunal_pipeline::{FixedServices, Runs};
use tribunal_server::{Edge, Parts, Placement, Server};
use tribunal_store::{MemoryRuns, Stores};

pub use self::client::{Client, Reply, result_schema};
pub use self::faults::Faults;
pub use self::issuer::Issuer;
pub use self::model::Model;

pub const OPERATOR_KEY: &str = "sk-proj-operator-0123456789abcdef";
pub const CALLER_KEY: &str = "sk-proj-caller-0123456789abcdef";
/// The host that the stand-in for the Lambda edge reports. Nothing ever connects to it.
pub const FUNCTION_HOST: &str = "function-url.test";
pub const EVIDENCE: &str = "The harbour bridge opened in 1932.";

pub struct Deployment {
    pub url: String,
    pub model: Model,
    pub stores: Stores,
    pub faults: Faults,
    settings: Settings,
    services: Arc<FixedServices>,
    runs: Runs,
    _folder: TempDir,
}

impl Deployment {
    pub async fn start(changes: &[(&str, &str)]) -> Self {
        let model = Model::start().await;
        let mut settings = Settings::from_iter([
            ("TRIBUNAL_MODEL", "openai/test-model"),
            ("OPENAI_API_KEY", OPERATOR_KEY),
            ("TRIBUNAL_SOURCES", "none"),
            ("TRIBUNAL_RATE_LIMIT", "1000"),
        ]);
        for provider in ["OPENAI", "GROQ", "MISTRAL", "QWEN"] {
            let url = format!("{}/{}/v1", model.url, provider.to_lowercase());
            settings.set(format!("TRIBUNAL_{provider}_URL"), url);
        }
        settings.set("TRIBUNAL_TAVILY_URL", &model.url);
        for (name, value) in changes {
            settings.set(*name, *value);
        }
        let folder = tempfile::tempdir().unwrap();
        let (stores, faults) = Faults::around(Stores::sqlite(folder.path()));
        let services = Arc::new(FixedServices::new(settings.clone(), None).unwrap());
        let runs = Runs::embedded(
            Arc::new(MemoryRuns::default()),
            services.clone(),
            Some(&stores),
        );
        let mut deployment = Self {
            url: String::new(),
            model,
            stores,
            faults,
            settings,
            services,
            runs,
            _folder: folder,
        };
        deployment.url = deployment.another_instance().await.url;
        deployment
    }

    pub fn parts(&self, changes: &[(&str, &str)]) -> Parts {
        let mut settings = self.settings.clone();
        for (name, value) in changes {
            settings.set(*name, *value);
        }
        Parts {
            reader: Arc::new(tribunal_documents::TextOnly),
            disk: None,
            settings,
            runs: self.runs.clone(),
            stores: self.stores.clone(),
            routes: self.services.operator_models().report(),
            uploads: None,
        }
    }

    /// A server that shares only the stores and the runner with the others.
    pub async fn another_instance(&self) -> Client {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let server = Server::new(self.parts(&[]), Placement::Listening(address)).unwrap();
        tokio::spawn(server.serve(listener, pending::<()>()));
        Client::new(format!("http://{address}"))
    }

    pub async fn lambda(&self) -> Client {
        self.lambda_with(&[]).await
    }

    /// The router behind an edge like Lambda's, which takes what it reports from `test-` headers.
    pub async fn lambda_with(&self, changes: &[(&str, &str)]) -> Client {
        let edge = async |mut request: Request| {
            let told = |name| Some(request.headers().get(name)?.to_str().unwrap());
            let left = told("test-seconds-left").map(|text| text.parse().unwrap());
            let edge = Edge {
                source: told("test-source").unwrap_or("127.0.0.1").parse().unwrap(),
                host: Some(FUNCTION_HOST.to_owned()),
                deadline: left.map(|seconds| Instant::now() + Duration::from_secs(seconds)),
            };
            request.extensions_mut().insert(edge);
            request
        };
        let server = Server::new(self.parts(changes), Placement::Lambda).unwrap();
        let router = server.router().layer(axum::middleware::map_request(edge));
        Client::new(serve(router).await).with("host", FUNCTION_HOST)
    }

    pub fn anonymous(&self) -> Client {
        Client::new(self.url.clone())
    }

    pub async fn key(&self, owner: &str) -> String {
        self.stores.keys.create(owner).await.unwrap().secret
    }

    pub async fn owner(&self, name: &str) -> Client {
        self.anonymous().bearer(&self.key(name).await)
    }
}

pub async fn serve(router: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    url
}

/// Arguments for `verify` that make one model call and search nothing.
pub fn claim(changes: Value) -> Value {
    let base = json!({
        "claim_text": "The harbour bridge opened in 1932",
        "documents": [{ "title": "Harbour history", "text": EVIDENCE }],
        "search": false,
        "depth": "quick",
    });
    merged(base, changes)
}

pub fn document(changes: Value) -> Value {
    let mut base = claim(json!({ "text": "The harbour bridge is old. It opened in 1932." }));
    base.as_object_mut().unwrap().remove("claim_text");
    merged(base, changes)
}

pub fn concept(changes: Value) -> Value {
    let base = json!({
        "concept_name": "Tool library",
        "concept_description": "Neighbours lend each other tools through an app.",
    });
    merged(base, changes)
}

pub fn template(changes: Value) -> Value {
    let base =
        json!({ "name": "House rules", "agent_id": "X", "content": "Weigh {concept_name}." });
    merged(base, changes)
}

pub fn handoff(changes: Value) -> Value {
    let base = json!({
        "agent_id": "builder",
        "session_type": "development",
        "completed": ["Wrote the parser"],
        "decisions": [],
        "artifacts": ["src/parser.rs"],
        "pending": ["Test the parser"],
        "blockers": [],
    });
    merged(base, changes)
}

pub fn merged(mut base: Value, changes: Value) -> Value {
    let changes = changes.as_object().unwrap().clone();
    base.as_object_mut().unwrap().extend(changes);
    base
}

/// One field of every item in a list.
pub fn column<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    let items = items.as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap()).collect()
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}
