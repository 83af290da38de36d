//! arXiv: preprints' abstracts, by their words or by id.

use std::time::Duration;

use roxmltree::Node;
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_core::evidence::search_limit::SearchLimit;
use tribunal_references::Record;
use tribunal_text::document::year_in;

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::Answer;
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::terms::{first_found, narrowing};
use crate::wire::{child_text, children, xml};
use tribunal_references::pattern;
use tribunal_references::pattern::Pattern;

pub(crate) static SERVICE: Service = Service {
    name: "arxiv",
    label: "arXiv",
    origin: Some("https://export.arxiv.org"),
    domain: "arxiv.org",
    tools: &[SearchTool::Arxiv],
    auth: Auth::None,
    keyless_header: None,
    pace: |_| Pace::new(3000, 1, None),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: true,
    stands_alone: false,
    caveat: Some(SearchLimit::Preprints),
    sample_query: "transformer attention",
    diagnose: |status, _| match status {
        406 => Some(SourceError::Throttled(Some(BLOCK_TIME))),
        503 => Some(SourceError::Throttled(None)),
        _ => None,
    },
};

/// A 406 is given to every client for a while, so OpenAlex stands in meanwhile.
const BLOCK_TIME: Duration = Duration::from_secs(120);
const RESULTS: usize = 10;
const ABSTRACTS: &str = "https://arxiv.org/abs/";
static VERSION: Pattern = pattern!(r"v[0-9]+$");
/// The API has no field for a withdrawal. Authors and moderators say so in the comment.
static WITHDRAWN: Pattern = pattern!(
    r"(?i)^\W*(?:paper\s+)?(?:withdrawn|retracted)\b|\b(?:this|the)\s+(?:paper|article|submission|manuscript|preprint|work)\s+(?:has\s+been|is|was)\s+(?:withdrawn|retracted)\b"
);

static ACCEPTED: Pattern = pattern!(
    r"(?i)^.*?\b(?:accepted|published|appear(?:s|ed)?|presented|camera.ready)\b.*?\b(?:at|in|to|by|for)\s+(?:the\s+)?"
);
static UNDECIDED: Pattern = pattern!(r"(?i)submi|review|reject|workshop");
const MOST_CLAUSES: usize = 6;

/// The paper for each id, in one request.
pub(crate) async fn look_up(
    call: &Call<'_>,
    ids: &[&str],
) -> Result<Vec<Option<Record>>, SourceError> {
    let papers = feed(call, "id_list", &ids.join(","), ids.len().max(RESULTS)).await?;
    let find = |id: &&str| {
        let mut papers = papers.iter();
        let found = papers.find(|paper| paper.url.strip_prefix(ABSTRACTS) == Some(id));
        found.cloned()
    };
    Ok(ids.iter().map(find).collect())
}

pub(crate) async fn titled(call: &Call<'_>, words: &str) -> Result<Vec<Record>, SourceError> {
    feed(call, "search_query", &format!("ti:\"{words}\""), RESULTS).await
}

/// With the address that people know it by.
pub(crate) async fn pdf(call: &Call<'_>, id: &str) -> Result<(Vec<u8>, String), SourceError> {
    let bytes = call.get_bytes(call.url(&format!("/pdf/{id}"), &[])).await?;
    Ok((bytes, format!("{ABSTRACTS}{id}")))
}

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let papers = first_found(narrowing(&query.query), |terms| find(call, terms)).await;
    papers.map(Answer::from)
}

async fn find(call: &Call<'_>, terms: Vec<String>) -> Result<Vec<Record>, SourceError> {
    let clause = |term: &String| match term.chars().all(char::is_alphanumeric) {
        true => format!("all:{term}"),
        false => format!("all:\"{term}\""),
    };
    let mut clauses: Vec<_> = terms.iter().map(clause).collect();
    if let Some(as_of) = call.options.as_of {
        let day = as_of.to_string().replace('-', "");
        clauses.push(format!("submittedDate:[199101010000 TO {day}2359]"));
    }
    feed(call, "search_query", &clauses.join(" AND "), RESULTS).await
}

async fn feed(
    call: &Call<'_>,
    field: &str,
    value: &str,
    most: usize,
) -> Result<Vec<Record>, SourceError> {
    let most = most.to_string();
    let parameters = [
        (field, value),
        ("max_results", &most),
        ("sortBy", "relevance"),
    ];
    let body = call.get_text(call.url("/api/query", &parameters)).await?;
    let document = xml(&body, "feed")?;
    let feed = document.root_element();
    let papers: Result<Vec<_>, _> = children(feed, "entry").map(paper).collect();
    let papers = papers?;
    // A page sometimes comes without the entries that it counts.
    if papers.is_empty() && child_text(feed, "totalResults") != "0" {
        return Err(SourceError::Malformed);
    }
    Ok(papers)
}

/// An error looks like an entry, except that its id is no abstract's.
fn paper(entry: Node<'_, '_>) -> Result<Record, SourceError> {
    let id = child_text(entry, "id");
    let (_, id) = id.split_once("/abs/").ok_or(SourceError::Reported)?;
    let authors = children(entry, "author").map(|author| child_text(author, "name"));
    let summary = child_text(entry, "summary");
    let notices = [&child_text(entry, "comment"), &summary];
    let published = child_text(entry, "published");
    let appeared = appearances(&child_text(entry, "journal_ref"), notices[0]);
    // Its own export dates a paper by the latest version.
    let revised = year_in(&published).zip(year_in(&child_text(entry, "updated")));
    let revised = revised
        .into_iter()
        .flat_map(|(first, last)| first + 1..=last);
    Ok(Record {
        other_years: revised
            .chain(appeared.iter().filter_map(|own| year_in(own)))
            .collect(),
        other_venues: appeared,
        title: child_text(entry, "title"),
        url: format!("{ABSTRACTS}{}", VERSION.replace(id, "")),
        arxiv: VERSION.replace(id, ""),
        authors: authors.collect(),
        venue: "arXiv".to_owned(),
        published,
        retracted: notices.iter().any(|text| WITHDRAWN.first(text).is_some()),
        summary,
        ..Record::default()
    })
}

/// Where its authors say that it was published.
fn appearances(journal: &str, comment: &str) -> Vec<String> {
    let clauses = comment.split([';', ',']).flat_map(|own| own.split(". "));
    let clauses = clauses.filter(|own| UNDECIDED.first(own).is_none());
    let venue = |own: &str| ACCEPTED.replace(own, "").trim().to_owned();
    let all = [journal.to_owned()].into_iter().chain(clauses.map(venue));
    all.filter(|own| own.contains(char::is_uppercase))
        .take(MOST_CLAUSES)
        .collect()
}
