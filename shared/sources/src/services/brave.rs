//! Brave Search: web and news.

use serde_json::Value;
use tribunal_core::evidence::search::{Query, SearchTool};

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Credential, Service, USUAL_REQUEST_TIME};
use crate::terms::phrase;
use crate::wire::{Json, inline};

pub(crate) static SERVICE: Service = Service {
    name: "brave",
    label: "Brave",
    origin: Some("https://api.search.brave.com"),
    domain: "brave.com",
    tools: &[SearchTool::Web, SearchTool::News],
    auth: Auth::Required(Credential::Header("x-subscription-token", "")),
    keyless_header: None,
    pace: |_| Pace::new(20, 8, None),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    // Not every plan grants the right to store results.
    is_scarce: false,
    stands_alone: false,
    caveat: None,
    sample_query: "Eiffel Tower height",
    diagnose: |_, body| match body["error"]["code"].text() {
        "SUBSCRIPTION_TOKEN_INVALID" => Some(SourceError::KeyRefused),
        "QUOTA_LIMITED" => Some(SourceError::QuotaSpent),
        _ => None,
    },
};

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let is_news = query.tool == SearchTool::News;
    let path = format!("/res/v1/{}/search", if is_news { "news" } else { "web" });
    let words = phrase(&query.query);
    let parameters = [("q", &*words), ("count", "10"), ("extra_snippets", "true")];
    let mut url = call.url(&path, &parameters);
    if let Some(as_of) = call.options.as_of {
        let range = format!("1970-01-01to{as_of}");
        url.query_pairs_mut().append_pair("freshness", &range);
    }
    let reply = call.get_json(url).await?;
    let section = if is_news { &reply } else { &reply["web"] };
    // A search with no web hits leaves the section out.
    if section.is_null() && reply["type"] == "search" {
        return Ok(Answer::default());
    }
    section["results"].results(hit).map(Answer::from)
}

fn hit(result: &Value) -> Option<Hit> {
    let snippets = [&result["description"]].into_iter();
    let snippets = snippets.chain(result["extra_snippets"].items());
    let snippets: Vec<_> = snippets.map(|snippet| inline(snippet.text())).collect();
    let title = inline(result["title"].text());
    let hit = Hit::new(&title, result["url"].as_str()?, &snippets.join("\n"));
    Some(hit.dated(result["page_age"].text()).excerpt())
}
