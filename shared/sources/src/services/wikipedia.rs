//! Wikipedia: a search, then the text of the top articles, as they stood on `as_of`.

use chrono::NaiveDate;
use futures::future::join_all;
use serde_json::Value;
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_documents::html_to_document;
use tribunal_text::date::PartialDate;
use tribunal_text::document::{Document, Kind};
use tribunal_text::scope::is_excluded;
use url::Url;

use crate::call::Call;
use crate::error::{SourceError, TIMEOUT};
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::terms::{first_found, narrowing};
use crate::wire::Json;
use tribunal_references::pattern;
use tribunal_references::pattern::Pattern;

const ORIGIN: &str = "https://en.wikipedia.org";

pub(crate) static SERVICE: Service = Service {
    name: "wikipedia",
    label: "Wikipedia",
    origin: Some(ORIGIN),
    domain: "wikipedia.org",
    tools: &[SearchTool::Web],
    auth: Auth::None,
    keyless_header: None,
    pace: |identity| {
        Pace::new(
            0,
            3,
            Some(if identity.contact.is_some() { 200 } else { 10 }),
        )
    },
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: true,
    stands_alone: false,
    caveat: None,
    sample_query: "Eiffel Tower",
    diagnose: |_, _| None,
};

/// Sections from here on list other works, whose titles would read as statements.
const APPENDICES: [&str; 4] = [
    "See also",
    "References",
    "Further reading",
    "External links",
];
static FOOTNOTE_MARK: Pattern = pattern!(r"\[(?:\d{1,3}|[a-z]|note \d+|edit)\]");

struct Article {
    id: String,
    title: String,
    edited: String,
}

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let articles = first_found(narrowing(&query.query), |terms| find(call, terms)).await?;
    if is_excluded(site(call)?.as_str(), &call.options.exclude_domains) {
        return Ok(Answer::default());
    }
    // Whole articles come one to a request, and without a contact there are ten requests a minute.
    let count = match call.identity.contact {
        Some(_) => 3,
        None => 2,
    };
    let mut reads = Vec::new();
    for article in articles.iter().take(count) {
        reads.push(read_once(call, article));
    }
    Answer::from_reads(join_all(reads).await)
}

async fn find(call: &Call<'_>, terms: Vec<String>) -> Result<Vec<Article>, SourceError> {
    let parameters = [
        ("action", "query"),
        ("list", "search"),
        ("srsearch", &terms.join(" ")),
        ("srlimit", "3"),
    ];
    let reply = api(call, &parameters).await?;
    reply["query"]["search"].results(|result| {
        Some(Article {
            id: result["pageid"].as_u64()?.to_string(),
            title: result["title"].as_str()?.to_owned(),
            edited: result["timestamp"].text().to_owned(),
        })
    })
}

/// The queries of one plan tend to find the same articles, so they share each reading.
async fn read_once(call: &Call<'_>, article: &Article) -> Result<Vec<Hit>, SourceError> {
    let as_of = call.options.as_of;
    let as_of = as_of.filter(|as_of| {
        PartialDate::parse(&article.edited).is_none_or(|edited| edited.is_after(*as_of))
    });
    let read = async {
        let hit = match as_of {
            Some(as_of) => past_text(call, article, as_of).await?,
            None => Some(current_text(call, article).await?),
        };
        Ok(Answer::from(Vec::from_iter(hit)))
    };
    let version = format!("{}{as_of:?}", article.edited);
    let key = ["wikipedia article", &article.id, &article.title, &version];
    let shared = call.cache.get_or_ask(&key, read);
    let answer = tokio::time::timeout_at(call.deadline, shared).await;
    Ok(answer.unwrap_or(Err(TIMEOUT))?.hits)
}

async fn current_text(call: &Call<'_>, article: &Article) -> Result<Hit, SourceError> {
    let page = rendered(call, ("pageid", &article.id)).await?;
    let mut url = site(call)?;
    url.set_path(&format!("/wiki/{}", slug(&article.title)));
    let mut hit = Hit::new(&article.title, url.as_str(), "");
    hit.add_page(page);
    Ok(hit.dated(&article.edited))
}

/// The last revision up to the end of that day. None when the article came later.
async fn past_text(
    call: &Call<'_>,
    article: &Article,
    as_of: NaiveDate,
) -> Result<Option<Hit>, SourceError> {
    let parameters = [
        ("action", "query"),
        ("prop", "revisions"),
        ("rvprop", "ids|timestamp"),
        ("rvlimit", "1"),
        ("rvstart", &format!("{as_of}T23:59:59Z")),
        ("pageids", &article.id),
    ];
    let reply = api(call, &parameters).await?;
    let Some(revision) = page(&reply, article)?["revisions"].get(0) else {
        return Ok(None);
    };
    let id = revision["revid"].as_u64().ok_or(SourceError::Malformed)?;
    let id = id.to_string();
    let page = rendered(call, ("oldid", &id)).await?;
    let mut url = site(call)?;
    url.set_path("/w/index.php");
    url.query_pairs_mut().append_pair("oldid", &id);
    let mut hit = Hit::new(&article.title, url.as_str(), "");
    hit.add_page(page);
    Ok(Some(hit.dated(revision["timestamp"].text())))
}

/// The page as readers see it. A plain extract would leave out its infobox and its tables.
async fn rendered(call: &Call<'_>, page: (&str, &str)) -> Result<Document, SourceError> {
    let parameters = [
        ("action", "parse"),
        ("prop", "text"),
        ("disableeditsection", "1"),
        ("disabletoc", "1"),
        page,
    ];
    let reply = api(call, &parameters).await?;
    let html = reply["parse"]["text"]["*"].as_str();
    let page = html_to_document(&FOOTNOTE_MARK.replace(html.ok_or(SourceError::Malformed)?, ""));
    let mut headings = page
        .blocks()
        .iter()
        .filter(|block| matches!(block.kind(), Kind::Heading(_)));
    let appendix = headings.find(|block| APPENDICES.contains(&&page.text()[block.bytes()]));
    let end = appendix.map_or(usize::MAX, |block| block.bytes().start);
    Ok(page.opening(end))
}

/// Errors arrive with status 200.
async fn api(call: &Call<'_>, parameters: &[(&str, &str)]) -> Result<Value, SourceError> {
    let mut url = call.url("/w/api.php", parameters);
    url.query_pairs_mut().append_pair("format", "json");
    let reply = call.get_json(url).await?;
    match reply.get("error").map(|error| error["code"].text()) {
        None => Ok(reply),
        Some("ratelimited" | "maxlag" | "cirrussearch-too-busy-error") => {
            Err(call.heed(SourceError::Throttled(None)))
        }
        Some(_) => Err(SourceError::Reported),
    }
}

/// Pages come keyed by id, or as a list from a wiki that defaults to the newer format.
fn page<'a>(reply: &'a Value, article: &Article) -> Result<&'a Value, SourceError> {
    let pages = &reply["query"]["pages"];
    let mut listed = pages.items().iter();
    let listed = listed.find(|page| page["title"].text() == article.title);
    let page = pages.get(&article.id).or(listed);
    page.ok_or(SourceError::Malformed)
}

/// The edition to cite: another language's when the operator chose one, but never a proxy.
fn site(call: &Call<'_>) -> Result<Url, SourceError> {
    let base = &call.source.base;
    match base.host_str() {
        Some(host) if host.ends_with(".wikipedia.org") => Ok(base.clone()),
        _ => Url::parse(ORIGIN).map_err(|_| SourceError::Malformed),
    }
}

fn slug(title: &str) -> String {
    title.replace('%', "%25").replace(' ', "_")
}
