//! OpenAlex: papers of every field with their retractions, and a stand-in for arXiv.

use std::time::Duration;

use chrono::{Timelike, Utc};
use serde_json::Value;
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_references::Record;
use tribunal_text::document::Form;
use url::Url;

use super::paper::{MATCHES, bare_doi, doi_segment, doi_url, numeral};
use crate::call::Call;
use crate::error::{MISSING, SourceError};
use crate::hit::{Answer, MAX_TEXT_BYTES};
use crate::pace::Pace;
use crate::service::{Auth, Credential, Service, USUAL_REQUEST_TIME};
use crate::terms::{first_found, narrowing};
use crate::wire::{Json, inline};

pub(crate) static SERVICE: Service = Service {
    name: "openalex",
    label: "OpenAlex",
    origin: Some("https://api.openalex.org"),
    domain: "openalex.org",
    tools: &[SearchTool::Papers, SearchTool::Arxiv],
    auth: Auth::Optional(Credential::Header("authorization", "Bearer ")),
    keyless_header: None,
    pace: |_| Pace::new(100, 4, None),
    // Look-ups are free, and go on when the day's budget for searches is spent.
    look_up_pace: Some(|_| Pace::new(100, 4, None)),
    request_time: USUAL_REQUEST_TIME,
    is_scarce: true,
    stands_alone: false,
    caveat: None,
    sample_query: "protein structure prediction",
    diagnose: |status, body| (status == 429 && is_spent(body)).then(until_midnight),
};

/// Without a key it allows about a hundred searches a day, and with a free one a thousand.
fn is_spent(body: &Value) -> bool {
    body.to_string().to_lowercase().contains("budget")
}

fn until_midnight() -> SourceError {
    let passed = Utc::now().num_seconds_from_midnight();
    SourceError::DaySpent(Duration::from_secs(u64::from(DAY_SECONDS - passed)))
}

const DAY_SECONDS: u32 = 24 * 60 * 60;
const FIELDS: &str = "id,doi,ids,best_oa_location,display_name,publication_date,authorships,primary_location,type,biblio,cited_by_count,is_retracted,abstract_inverted_index";
const ON_ARXIV: &str = ",locations.source.id:S4306400194";

/// `kind` is `doi` or `pmid`.
pub(crate) async fn look_up(
    call: &Call<'_>,
    kind: &str,
    id: &str,
) -> Result<Option<Record>, SourceError> {
    let url = works(call, &format!("/{kind}:{}", doi_segment(id)));
    match call.looking_up().get_json(url).await {
        Err(MISSING) => Ok(None),
        work => paper(&work?).map(Some).ok_or(SourceError::Malformed),
    }
}

pub(crate) async fn titled(call: &Call<'_>, words: &str) -> Result<Vec<Record>, SourceError> {
    let (mut url, filter) = (works(call, ""), format!("title.search:{words}"));
    url.query_pairs_mut()
        .extend_pairs([("filter", &*filter), ("per_page", MATCHES)]);
    call.get_json(url).await?["results"].results(paper)
}

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let mut filter = "has_abstract:true".to_owned();
    if query.tool == SearchTool::Arxiv {
        filter += ON_ARXIV;
    }
    if let Some(as_of) = call.options.as_of {
        filter += &format!(",to_publication_date:{as_of}");
    }
    let papers = first_found(narrowing(&query.query), |terms| find(call, &filter, terms)).await;
    papers.map(Answer::from)
}

async fn find(
    call: &Call<'_>,
    filter: &str,
    terms: Vec<String>,
) -> Result<Vec<Record>, SourceError> {
    let mut url = works(call, "");
    let parameters = [
        ("search", &*terms.join(" ")),
        ("filter", filter),
        ("per_page", "8"),
    ];
    url.query_pairs_mut().extend_pairs(parameters);
    call.get_json(url).await?["results"].results(paper)
}

fn works(call: &Call<'_>, rest: &str) -> Url {
    call.url(&format!("/works{rest}"), &[("select", FIELDS)])
}

fn paper(work: &Value) -> Option<Record> {
    let id = work["id"].as_str()?;
    let location = &work["primary_location"];
    let place = &work["biblio"];
    let mut pages = Vec::from(["first_page", "last_page"].map(|own| numeral(&place[own])));
    pages.dedup();
    let authors = work["authorships"].items().iter();
    let authors = authors.filter_map(|entry| entry["author"]["display_name"].as_str());
    Some(Record {
        title: inline(work["display_name"].text()),
        url: doi_url(work["doi"].text()).unwrap_or_else(|| id.to_owned()),
        landing_page: location["landing_page_url"].as_str().map(str::to_owned),
        authors: authors.map(str::to_owned).collect(),
        venue: location["source"]["display_name"].text().to_owned(),
        form: work["type"].as_str().map_or(Form::Article, Form::named),
        volume: numeral(&place["volume"]),
        issue: numeral(&place["issue"]),
        pages: pages.join("-").trim_matches('-').to_owned(),
        citations: work["cited_by_count"].as_u64().unwrap_or(0),
        published: work["publication_date"].text().to_owned(),
        summary: summary(&work["abstract_inverted_index"]),
        retracted: work["is_retracted"] == true,
        doi: bare_doi(work["doi"].text()).to_owned(),
        pmid: last_step(&work["ids"]["pmid"]),
        open_copy: work["best_oa_location"]["pdf_url"].text().to_owned(),
        is_preprint: location["version"] == "submittedVersion"
            && location["source"]["type"] == "repository"
            || work["type"] == "preprint",
        ..Record::default()
    })
}

fn last_step(address: &Value) -> String {
    let step = address.text().trim_end_matches('/').rsplit('/').next();
    step.unwrap_or_default().to_owned()
}

/// The abstract comes as a map from each word to its positions.
fn summary(index: &Value) -> String {
    let mut placed = Vec::new();
    for (word, positions) in index.as_object().into_iter().flatten() {
        let positions = positions.items().iter().filter_map(Value::as_u64);
        placed.extend(positions.map(|position| (position, word.as_str())));
    }
    placed.sort_unstable();
    // One long word at many positions would be the square of the reply's size.
    let mut bytes = 0;
    let words = placed.into_iter().map(|(_, word)| word).take_while(|word| {
        bytes += word.len() + 1;
        bytes <= MAX_TEXT_BYTES
    });
    inline(&words.collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abstract_is_bounded_however_its_index_repeats_a_word() {
        let index = serde_json::json!({ "a".repeat(999): Vec::from_iter(0..1_000) });
        assert_eq!(summary(&index).len(), MAX_TEXT_BYTES - 1);
    }
}
