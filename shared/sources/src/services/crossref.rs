//! Crossref: publishers' own records, with the notices that update them.

use serde_json::Value;
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_documents::excerpt_to_text;
use tribunal_references::Record;
use tribunal_text::document::Form;
use url::Url;

use super::paper::{MATCHES, doi_segment, doi_url, numeral};
use crate::call::Call;
use crate::error::{MISSING, SourceError};
use crate::hit::Answer;
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::terms::terms;
use crate::wire::{Json, inline, one_line};

pub(crate) static SERVICE: Service = Service {
    name: "crossref",
    label: "Crossref",
    origin: Some("https://api.crossref.org"),
    domain: "crossref.org",
    tools: &[SearchTool::Papers],
    auth: Auth::None,
    keyless_header: None,
    pace: |identity| match identity.email() {
        Some(_) => Pace::new(334, 3, None),
        None => Pace::new(1000, 1, None),
    },
    look_up_pace: Some(|identity| match identity.email() {
        Some(_) => Pace::new(100, 3, None),
        None => Pace::new(200, 1, None),
    }),
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: false,
    caveat: None,
    sample_query: "protein structure prediction",
    diagnose: |_, _| None,
};

pub(crate) async fn look_up(call: &Call<'_>, doi: &str) -> Result<Option<Record>, SourceError> {
    let url = works(call, &format!("/{}", doi_segment(doi)));
    match call.looking_up().get_json(url).await {
        Err(MISSING) => Ok(None),
        reply => paper(&reply?["message"])
            .map(Some)
            .ok_or(SourceError::Malformed),
    }
}

/// Its search is made for a whole reference, as it is written.
pub(crate) async fn matching(call: &Call<'_>, entry: &str) -> Result<Vec<Record>, SourceError> {
    let mut url = works(call, "");
    url.query_pairs_mut()
        .extend_pairs([("query.bibliographic", entry), ("rows", MATCHES)]);
    call.get_json(url).await?["message"]["items"].results(paper)
}

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let mut filter = "has-abstract:true".to_owned();
    if let Some(as_of) = call.options.as_of {
        filter += &format!(",until-pub-date:{as_of}");
    }
    // Any one word is a match here, so more of them only help.
    let words = terms(&query.query, 12).join(" ");
    let mut url = works(call, "");
    let parameters = [("query", &*words), ("filter", &filter), ("rows", "6")];
    url.query_pairs_mut().extend_pairs(parameters);
    let reply = call.get_json(url).await?;
    reply["message"]["items"].results(paper).map(Answer::from)
}

/// An address selects the polite pool.
fn works(call: &Call<'_>, rest: &str) -> Url {
    let mailto = call.identity.email().map(|email| ("mailto", email));
    call.url(&format!("/works{rest}"), mailto.as_slice())
}

/// Also reads CSL, which has one string where Crossref has a list.
pub(super) fn paper(work: &Value) -> Option<Record> {
    let name = |author: &Value| {
        let parts = ["given", "family", "name", "literal"].map(|field| author[field].text());
        one_line(&parts.join(" "))
    };
    let all = |field: &Value| -> Vec<String> {
        let values = field.items().iter().chain([field]);
        values.filter_map(Value::as_str).map(inline).collect()
    };
    let first = |field: &str| all(&work[field]).into_iter().next().unwrap_or_default();
    let date = |field: &str| {
        work[field]["date-parts"][0]
            .items()
            .iter()
            .map_while(Value::as_u64)
    };
    let years = ["published-online", "published-print"].into_iter();
    let is_updated = |kinds: &[&str]| {
        let mut notices = work["updated-by"].items().iter();
        notices.any(|notice| kinds.contains(&&*notice["type"].text().replace('-', "_")))
    };
    let landing_page = work["resource"]["primary"]["URL"].as_str();
    // Abstracts are JATS, whose paragraphs and titles are HTML's under other names.
    let summary = work["abstract"].text().replace("jats:title", "h4");
    let venues = [
        &work["container-title"],
        &work["short-container-title"],
        &work["event"]["name"],
        &work["event"]["acronym"],
    ];
    let title = [first("title"), first("subtitle")].join(": ");
    // An edited book is cited by its editors.
    let people = work.get("author").or(work
        .get("editor")
        .filter(|_| work["type"] != "book-chapter"));
    let people = people.unwrap_or(&Value::Null);
    let is_preprint = work["type"] == "posted-content" && work["subtype"] == "preprint";
    let server = inline(work["institution"][0]["name"].text());
    Some(Record {
        title: title.trim_end_matches(": ").to_owned(),
        url: doi_url(work["DOI"].text())?,
        doi: work["DOI"].text().to_owned(),
        landing_page: landing_page.map(str::to_owned),
        form: work["type"].as_str().map_or(Form::Article, Form::named),
        authors: people.items().iter().map(name).collect(),
        volume: numeral(&work["volume"]),
        issue: numeral(&work["issue"]),
        pages: numeral(work.get("page").unwrap_or(&work["article-number"])),
        publisher: inline(work["publisher"].text()),
        citations: work["is-referenced-by-count"].as_u64().unwrap_or(0),
        venue: if is_preprint {
            server
        } else {
            first("container-title")
        },
        other_venues: venues.into_iter().flat_map(all).collect(),
        published: date("issued")
            .map(|part| format!("{part:02}"))
            .collect::<Vec<_>>()
            .join("-"),
        other_years: years
            .filter_map(|field| date(field).next()?.try_into().ok())
            .collect(),
        summary: excerpt_to_text(&summary),
        retracted: is_updated(&["retraction", "withdrawal", "removal"]),
        has_concern: is_updated(&["expression_of_concern"]),
        is_preprint,
        ..Record::default()
    })
}
