//! Tavily: web and news, with a key or from its shared keyless pool.

use std::time::Duration;

use serde_json::{Value, json};
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_documents::{Hint, read_text};

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Credential, Service, USUAL_REQUEST_TIME};
use crate::terms::phrase;
use crate::wire::Json;

pub(crate) static SERVICE: Service = Service {
    name: "tavily",
    label: "Tavily",
    origin: Some("https://api.tavily.com"),
    domain: "tavily.com",
    tools: &[SearchTool::Web, SearchTool::News],
    auth: Auth::Optional(Credential::Header("authorization", "Bearer ")),
    keyless_header: Some(("x-tavily-access-mode", "keyless")),
    pace: |_| Pace::new(0, 8, Some(100)),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: true,
    stands_alone: false,
    caveat: None,
    sample_query: "Eiffel Tower height",
    diagnose,
};

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let options = call.options;
    let mut request = json!({
        "query": phrase(&query.query),
        "topic": if query.tool == SearchTool::News { "news" } else { "general" },
        "search_depth": "basic",
        "max_results": 8,
        "include_published_date": true,
    });
    if !options.exclude_domains.is_empty() {
        request["exclude_domains"] = json!(options.exclude_domains);
    }
    if let Some(as_of) = options.as_of {
        request["end_date"] = json!(as_of);
        // Otherwise a page whose date it cannot tell passes, however late.
        request["filter_by_published_date"] = json!(true);
    }
    let reply = call.post_json(call.url("/search", &[]), &request).await?;
    if !reply["error"].is_null() || !reply["detail"].is_null() {
        return Err(call.heed(diagnose(200, &reply).unwrap_or(SourceError::Reported)));
    }
    reply["results"].results(hit).map(Answer::from)
}

fn hit(result: &Value) -> Option<Hit> {
    // The content is Markdown, in chunks from different parts of the page.
    let chunks = result["content"].text().split("[...]");
    let markdown = || Hint::from_content_type("text/markdown; charset=utf-8");
    let texts = chunks.map(|chunk| read_text(chunk.trim(), markdown(), false).into_text());
    let text = texts.collect::<Vec<_>>().join("\n");
    let hit = Hit::new(result["title"].text(), result["url"].as_str()?, &text);
    Some(hit.dated(result["published_date"].text()).excerpt())
}

fn diagnose(status: u16, body: &Value) -> Option<SourceError> {
    if matches!(status, 432 | 433) {
        return Some(SourceError::QuotaSpent);
    }
    let seconds = body["error"]["retry_after_seconds"].as_f64()?;
    let wait = Duration::try_from_secs_f64(seconds).ok();
    Some(SourceError::Throttled(wait))
}
