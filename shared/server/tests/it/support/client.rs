//! A plain HTTP client for MCP, which checks every tool result against its output schema.

use reqwest::header::{HeaderMap, HeaderName};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

#[derive(Clone)]
pub struct Client {
    pub url: String,
    headers: HeaderMap,
    http: reqwest::Client,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

/// A response that is read an event at a time.
pub struct Events {
    response: Response,
    unread: Vec<u8>,
}

impl Client {
    pub fn new(url: String) -> Self {
        let http = tribunal_net::builder().unwrap().no_proxy().build().unwrap();
        let headers = HeaderMap::new();
        Self { url, headers, http }
            .with("content-type", "application/json")
            .with("accept", "application/json, text/event-stream")
    }

    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut changed = self.clone();
        let name = HeaderName::from_static(name);
        changed.headers.insert(name, value.parse().unwrap());
        changed
    }

    pub fn bearer(&self, token: &str) -> Self {
        self.with("authorization", &format!("Bearer {token}"))
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        request.headers(self.headers.clone())
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, body: impl ToString) -> Reply {
        Reply::to(self.request(Method::POST, "/mcp").body(body.to_string())).await
    }

    pub async fn rpc(&self, method: &str, params: Value) -> Reply {
        self.post(Self::message(method, params)).await
    }

    pub fn message(method: &str, params: Value) -> Value {
        json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
    }

    pub async fn tools(&self) -> Value {
        self.rpc("tools/list", json!({})).await.result()["tools"].take()
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Reply {
        let params = json!({ "name": tool, "arguments": arguments });
        self.rpc("tools/call", params).await
    }

    /// The tool's result, once it is known to be whole in both forms and to fit the schema.
    pub async fn ok(&self, tool: &str, arguments: Value) -> Value {
        static LISTED: OnceCell<Value> = OnceCell::const_new();
        let is_full = arguments["detail"] == "full";
        let is_summary = arguments["detail"] == "summary";
        let mut result = self.call(tool, arguments).await.result();
        assert_ne!(result["isError"], true, "{tool}: {result}");
        let structured = result["structuredContent"].take();
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), structured);
        // A run, and nothing else, comes with the card's view of exactly what the caller got.
        let meta = result.get("_meta");
        assert_eq!(meta.is_some(), structured.get("stages").is_some(), "{tool}");
        // Under a summary the card shows more.
        if meta.is_some() && !is_summary {
            let run = serde_json::from_value(structured.clone()).unwrap();
            let view = Value::Object(tribunal_report::app_meta(&run, is_full));
            assert_eq!(meta, Some(&view), "{tool}");
            assert_fits(&structured, result_schema(), tool);
        }

        let listed = LISTED
            .get_or_init(|| self.tools())
            .await
            .as_array()
            .unwrap();
        let listed = listed.iter().find(|listed| listed["name"] == tool).unwrap();
        assert_fits(&structured, listed["outputSchema"].clone(), tool);
        structured
    }

    /// The refusal's text, once it is known to start with `code`.
    pub async fn refused(&self, tool: &str, arguments: Value, code: &str) -> String {
        let result = self.call(tool, arguments).await.result();
        assert_eq!(result["isError"], true, "{tool}: {result}");
        assert_eq!(result.get("structuredContent"), None);
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(text.starts_with(&format!("{code}: ")), "{tool}: {text}");
        text.to_owned()
    }

    pub async fn read(&self, uri: &str) -> Reply {
        self.rpc("resources/read", json!({ "uri": uri })).await
    }

    pub async fn resource(&self, uri: &str) -> Value {
        let result = self.read(uri).await.result();
        serde_json::from_str(result["contents"][0]["text"].as_str().unwrap()).unwrap()
    }

    /// Calls a tool and asks for progress.
    pub async fn follow(&self, tool: &str, arguments: Value) -> Events {
        let params =
            json!({ "name": tool, "arguments": arguments, "_meta": { "progressToken": "t" } });
        let body = Self::message("tools/call", params).to_string();
        let response = self.request(Method::POST, "/mcp").body(body).send().await;
        let response = response.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        let unread = Vec::new();
        Events { response, unread }
    }
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        Self {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            text: response.text().await.unwrap(),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        let result = self.json().get("result").cloned();
        assert_eq!(self.status, 200, "{self:?}");
        result.unwrap_or_else(|| panic!("no result: {self:?}"))
    }

    #[track_caller]
    pub fn error(&self) -> String {
        let message = self.json()["error"]["message"].as_str().map(str::to_owned);
        message.unwrap_or_else(|| panic!("no error: {self:?}"))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn assert_challenge(&self) {
        assert_eq!(self.status, 401, "{self:?}");
        assert!(
            self.header("www-authenticate")
                .starts_with("Bearer resource_metadata=\"")
        );
        super::assert_holds(&self.error(), &["AUTH_REQUIRED: ", "Authorization: Bearer"]);
    }
}

impl Events {
    pub async fn next(&mut self) -> Value {
        loop {
            let Some(end) = self.unread.iter().position(|byte| *byte == b'\n') else {
                let chunk = self.response.chunk().await.unwrap();
                self.unread.extend(chunk.expect("the stream ended"));
                continue;
            };
            let line: Vec<u8> = self.unread.drain(..=end).collect();
            if let Some(data) = line.strip_prefix(b"data:") {
                return serde_json::from_slice(data).unwrap();
            }
        }
    }

    /// Reads progress until a message starts with `start`, and gives that message.
    pub async fn until(&mut self, start: &str) -> String {
        loop {
            let event = self.next().await;
            let message = event["params"]["message"].as_str();
            let message = message.unwrap_or_else(|| panic!("{start:?} never came: {event}"));
            if message.starts_with(start) {
                return message.to_owned();
            }
        }
    }

    /// The rest of the progress, and the result.
    pub async fn finish(mut self) -> (Vec<Value>, Value) {
        let mut progress = Vec::new();
        loop {
            let mut event = self.next().await;
            if event["method"] != "notifications/progress" {
                return (progress, event["result"]["structuredContent"].take());
            }
            progress.push(event["params"].take());
        }
    }
}

/// Of which the listing gives an outline.
pub fn result_schema() -> Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12().for_serialize();
    let generator = settings.into_generator();
    generator
        .into_root_schema_for::<tribunal_core::result::RunResult>()
        .to_value()
}

fn assert_fits(structured: &Value, schema: Value, tool: &str) {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:output", schema).unwrap();
    let schema = compiler.compile("urn:output", &mut schemas).unwrap();
    if let Err(error) = schemas.validate(structured, schema) {
        panic!("{tool} breaks its output schema: {error:#}\n{structured:#}");
    }
}
