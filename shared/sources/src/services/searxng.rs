//! The operator's own SearXNG instance.

use serde_json::Value;
use tribunal_core::evidence::search::{Query, SearchTool};

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::terms::phrase;
use crate::wire::{Json, inline};

pub(crate) static SERVICE: Service = Service {
    name: "searxng",
    label: "SearXNG",
    origin: None,
    domain: "searxng.org",
    tools: &[SearchTool::Web, SearchTool::News],
    auth: Auth::None,
    keyless_header: None,
    pace: |_| Pace::new(0, 4, None),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: false,
    caveat: None,
    sample_query: "Eiffel Tower height",
    diagnose: |status, _| (status == 403).then_some(JSON_IS_OFF),
};

const JSON_IS_OFF: SourceError =
    SourceError::Other("the instance refuses JSON; add json to search.formats in its settings.yml");
const MAX_HITS: usize = 10;

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let is_news = query.tool == SearchTool::News;
    let parameters = [
        ("q", &*phrase(&query.query)),
        ("format", "json"),
        ("categories", if is_news { "news" } else { "general" }),
    ];
    let reply = call.get_json(call.url("/search", &parameters)).await?;
    let mut hits = reply["results"].results(hit)?;
    if hits.is_empty() && !reply["unresponsive_engines"].items().is_empty() {
        return Err(SourceError::Other("the instance's engines did not answer"));
    }
    hits.retain(|hit| hit.is_usable(call.options));
    hits.truncate(MAX_HITS);
    Ok(hits.into())
}

fn hit(result: &Value) -> Option<Hit> {
    let (title, text) = (result["title"].text(), result["content"].text());
    let hit = Hit::new(&inline(title), result["url"].as_str()?, &inline(text));
    Some(hit.dated(result["publishedDate"].text()).excerpt())
}
