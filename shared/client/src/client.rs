//! Calls tools, and follows a run to its end.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderValue};
use rmcp::model::{CallToolRequestParams, ProgressNotificationParam, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, NotificationContext, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{ClientHandler, RoleClient};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use tokio::sync::broadcast;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tribunal_core::limits::{RESULT_LIFETIME, RUN_TIME};
use tribunal_core::refusal::Refusal;
use tribunal_core::result::{RunResult, Status};
use tribunal_net::NetError;

use crate::endpoint::Endpoint;
use crate::error::{ClientError, refusal};
use crate::transport::Http;

/// Short enough for a proxy that gives up after 30 seconds.
const WAIT_SECONDS: u64 = 25;
const CALL_TIME: Duration = Duration::from_secs(90);
/// A server with no room for another waiting call answers at once, and must not be hammered.
const LEAST_BETWEEN_WAITS: Duration = Duration::from_secs(3);
/// The pause after each of several passing failures in a row.
const RETRY_SECONDS: [u64; 4] = [1, 2, 5, 10];
/// More than the stages of the largest run.
const PROGRESS_BACKLOG: usize = 1024;

#[derive(Debug, Default)]
pub struct Credentials {
    /// An access key, or a token from the server's OAuth issuer.
    pub access_key: Option<SecretString>,
    pub model_key: Option<ModelKey>,
}

/// The caller's own key for a model provider.
#[derive(Debug)]
pub struct ModelKey {
    /// `provider` or `provider/model`.
    pub provider: String,
    pub key: SecretString,
    /// For an Anthropic key that is not bound to one.
    pub workspace: Option<String>,
}

pub struct Client(RunningService<RoleClient, Listener>);

impl Client {
    pub async fn connect(endpoint: &Endpoint, given: &Credentials) -> Result<Self, ClientError> {
        let headers = given.headers()?;
        if !headers.is_empty() {
            endpoint.require_privacy()?;
        }
        let config = StreamableHttpClientTransportConfig::with_uri(endpoint.to_string());
        let transport = StreamableHttpClientTransport::with_client(Http(headers), config);
        let lifecycle = ClientLifecycleMode::Discover {
            preferred_versions: vec![ProtocolVersion::V_2026_07_28],
        };
        let listener = Listener(broadcast::Sender::new(PROGRESS_BACKLOG));
        let opening = listener.serve_with_lifecycle(transport, lifecycle);
        in_time(opening).await.map(Self)
    }

    /// Each listed tool's name and description.
    pub async fn tools(&self) -> Result<Vec<(String, String)>, ClientError> {
        let tools = in_time(self.0.list_all_tools()).await?.into_iter();
        let describe = |tool: rmcp::model::Tool| {
            let description = tool.description.unwrap_or_default();
            (tool.name.into_owned(), description.into_owned())
        };
        Ok(tools.map(describe).collect())
    }

    /// The tool's structured result. `arguments` is a JSON object.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<Value, ClientError> {
        let mut request = CallToolRequestParams::new(tool.to_owned());
        if let Value::Object(arguments) = arguments {
            request = request.with_arguments(arguments);
        }
        let result = in_time(self.0.call_tool(request)).await?;
        if result.is_error == Some(true) {
            let text = result.content.first().and_then(|block| block.as_text());
            let refused = text.and_then(|text| refusal(&text.text));
            return Err(refused.map_or(ClientError::Foreign("a refusal has no code"), Into::into));
        }
        let missing = ClientError::Foreign("a result has no structured content");
        result.structured_content.ok_or(missing)
    }

    /// Starts a run without waiting, so that the caller has its id at once. It is never repeated.
    pub async fn start(&self, tool: &str, mut arguments: Value) -> Result<RunResult, ClientError> {
        arguments["wait_seconds"] = json!(0);
        arguments["detail"] = json!("full");
        as_run(self.call(tool, arguments).await?)
    }

    /// Waits for the run that [`Client::start`] gave. `tell` hears each line of progress once.
    ///
    /// The result is still `running` only if the run has outlasted every limit.
    pub async fn follow(
        &self,
        started: RunResult,
        tell: &(dyn Fn(&str) + Sync),
    ) -> Result<RunResult, ClientError> {
        if started.status != Status::Running {
            return Ok(started);
        }
        let give_up = Instant::now() + RUN_TIME + RESULT_LIFETIME;
        let (mut told, mut pauses) = (HashMap::new(), RETRY_SECONDS.into_iter());
        loop {
            let asked = Instant::now();
            match self.wait(&started.run_id, &mut told, tell).await {
                Ok(result) if result.status == Status::Running && asked < give_up => {
                    pauses = RETRY_SECONDS.into_iter();
                    sleep_until(asked + LEAST_BETWEEN_WAITS).await;
                }
                Ok(result) => return Ok(result),
                Err(error) => match pauses.next().filter(|_| error.is_transient()) {
                    Some(seconds) => sleep(Duration::from_secs(seconds)).await,
                    None => return Err(error),
                },
            }
        }
    }

    /// Gives what the run had finished, or its result if it had ended.
    pub async fn cancel(&self, run_id: &str) -> Result<RunResult, ClientError> {
        let whole = json!({ "run_id": run_id, "detail": "full" });
        let result = as_run(self.call("cancel_run", whole).await?)?;
        if result.status == Status::Cancelled {
            return Ok(result);
        }
        self.wait(run_id, &mut HashMap::new(), &|_| {}).await
    }

    /// Every wait reports the run from its beginning, so `told` counts each line so far.
    async fn wait(
        &self,
        run_id: &str,
        told: &mut HashMap<String, usize>,
        tell: &(dyn Fn(&str) + Sync),
    ) -> Result<RunResult, ClientError> {
        let mut lines = self.0.service().0.subscribe();
        let mut heard = HashMap::<String, usize>::new();
        let arguments = json!({ "run_id": run_id, "detail": "full", "wait_seconds": WAIT_SECONDS });
        let mut answer = pin!(self.every_page(arguments));
        loop {
            let line = tokio::select! {
                biased;
                Ok(line) = lines.recv() => line,
                answer = &mut answer => return answer,
            };
            let times = heard.entry(line.clone()).or_default();
            *times += 1;
            if *times > told.get(&line).copied().unwrap_or(0) {
                tell(&line);
                told.insert(line, *times);
            }
        }
    }

    /// In pages, since a server that does not stream cannot send a large result at once.
    async fn every_page(&self, arguments: Value) -> Result<RunResult, ClientError> {
        let page = async |number: usize| {
            let mut arguments = arguments.clone();
            arguments["page"] = json!(number);
            as_run(self.call("get_result", arguments).await?)
        };
        let mut result = page(1).await?;
        let of = result.page.as_ref().map_or(1, |page| page.of);
        for number in 2..=of {
            let next = page(number).await?;
            if next.page.as_ref().map(|own| (own.number, own.of)) != Some((number, of)) {
                return Err(ClientError::Foreign("its pages do not fit together"));
            }
            result.append(next);
        }
        Ok(result)
    }
}

impl Credentials {
    fn headers(&self) -> Result<HeaderMap, Refusal> {
        let mut headers = HeaderMap::new();
        let mut add = |name: &'static str, what: &str, value: &str| {
            let is_plain = value.bytes().all(|b| b == b' ' || b.is_ascii_graphic());
            let value = HeaderValue::from_str(value).ok().filter(|_| is_plain);
            let mut value = value.ok_or_else(|| {
                Refusal::invalid(format!(
                    "The {what} holds a character that cannot be sent. Copy it again."
                ))
            })?;
            value.set_sensitive(true);
            headers.insert(name, value);
            Ok::<_, Refusal>(())
        };
        if let Some(key) = &self.access_key {
            let bearer = format!("Bearer {}", key.expose_secret());
            add("authorization", "access key", &bearer)?;
        }
        if let Some(ModelKey {
            provider,
            key,
            workspace,
        }) = &self.model_key
        {
            add("x-provider", "model's name", provider)?;
            add("x-provider-key", "provider's key", key.expose_secret())?;
            if let Some(id) = workspace {
                add("x-provider-workspace", "workspace's id", id)?;
            }
        }
        Ok(headers)
    }
}

struct Listener(broadcast::Sender<String>);

impl ClientHandler for Listener {
    async fn on_progress(
        &self,
        step: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        if let Some(message) = step.message {
            // Nobody listens outside a wait.
            let _ = self.0.send(message);
        }
    }
}

async fn in_time<T, E: Into<ClientError>>(
    call: impl Future<Output = Result<T, E>>,
) -> Result<T, ClientError> {
    let answer = timeout(CALL_TIME, call).await;
    answer.map_err(|_| NetError::Timeout)?.map_err(Into::into)
}

fn as_run(answer: Value) -> Result<RunResult, ClientError> {
    let unreadable = ClientError::Foreign("this version cannot read its result");
    serde_json::from_value(answer).map_err(|_| unreadable)
}
