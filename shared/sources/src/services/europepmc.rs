//! Europe PMC: abstracts in the life sciences.

use serde_json::Value;
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_documents::excerpt_to_text;
use tribunal_references::Record;

use super::paper::{doi_segment, doi_url, numeral};
use crate::call::Call;
use crate::error::{MISSING, SourceError};
use crate::hit::Answer;
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::terms::{first_found, narrowing};
use crate::wire::{Json, inline};

pub(crate) static SERVICE: Service = Service {
    name: "europepmc",
    label: "Europe PMC",
    origin: Some("https://www.ebi.ac.uk"),
    domain: "ebi.ac.uk",
    tools: &[SearchTool::Papers],
    auth: Auth::None,
    keyless_header: None,
    pace: |_| Pace::new(100, 4, None),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: false,
    caveat: None,
    sample_query: "malaria vaccine",
    diagnose: |_, _| None,
};

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let papers = first_found(narrowing(&query.query), |terms| find(call, terms)).await;
    papers.map(Answer::from)
}

async fn find(call: &Call<'_>, terms: Vec<String>) -> Result<Vec<Record>, SourceError> {
    let mut words = format!("({}) AND HAS_ABSTRACT:y", terms.join(" "));
    if let Some(as_of) = call.options.as_of {
        words += &format!(" AND FIRST_PDATE:[1700-01-01 TO {as_of}]");
    }
    query(call, &words).await
}

/// `field` is `DOI`, `EXT_ID` or `TITLE`.
pub(crate) async fn look_up(
    call: &Call<'_>,
    field: &str,
    value: &str,
) -> Result<Vec<Record>, SourceError> {
    let within = if field == "EXT_ID" {
        " AND SRC:MED"
    } else {
        ""
    };
    query(
        call,
        &format!("{field}:\"{}\"{within}", value.replace(['"', '\\'], " ")),
    )
    .await
}

/// The abstract and the body as HTML, without the paper's own references, and its address.
pub(crate) async fn full_text(
    call: &Call<'_>,
    pmcid: &str,
) -> Result<(Vec<u8>, String), SourceError> {
    let path = format!(
        "/europepmc/webservices/rest/{}/fullTextXML",
        doi_segment(pmcid)
    );
    let xml = call.get_text(call.url(&path, &[])).await?;
    let part = |name: &str| {
        Some(
            &xml[xml.find(&format!("<{name}"))?
                ..xml
                    .find(&format!("</{name}>"))?
                    .max(xml.find(&format!("<{name}"))?)],
        )
    };
    let parts = [
        part("abstract").unwrap_or_default(),
        part("body").ok_or(MISSING)?,
    ]
    .concat();
    let html = parts
        .replace("<title>", "<h2>")
        .replace("</title>", "</h2>");
    let address = format!("https://europepmc.org/article/PMC/{pmcid}");
    Ok((format!("<html>{html}</html>").into_bytes(), address))
}

async fn query(call: &Call<'_>, words: &str) -> Result<Vec<Record>, SourceError> {
    let parameters = [
        ("query", words),
        ("format", "json"),
        ("resultType", "core"),
        ("pageSize", "8"),
    ];
    let url = call.url("/europepmc/webservices/rest/search", &parameters);
    // Now and then the service answers 200 with nothing but its version.
    for _ in 0..2 {
        let reply = call.get_json(url.clone()).await?;
        let results = &reply["resultList"]["result"];
        match reply["hitCount"].as_u64() {
            Some(0) => return Ok(Vec::new()),
            Some(_) if !results.items().is_empty() => return results.results(paper),
            _ => {}
        }
    }
    Err(SourceError::Malformed)
}

fn paper(result: &Value) -> Option<Record> {
    let (source, id) = (result["source"].as_str()?, result["id"].as_str()?);
    let record = format!("https://europepmc.org/article/{source}/{id}");
    let mut kinds = result["pubTypeList"]["pubType"].items().iter();
    let published = result["firstPublicationDate"].as_str();
    let (authors, journal) = (
        result["authorList"]["author"].items().iter(),
        &result["journalInfo"]["journal"],
    );
    let name = |author: &Value| match (author["firstName"].as_str(), author["lastName"].as_str()) {
        (Some(given), Some(family)) => Some(format!("{given} {family}")),
        _ => author["fullName"]
            .as_str()
            .or(author["collectiveName"].as_str())
            .map(str::to_owned),
    };
    let mut notices = result["commentCorrectionList"]["commentCorrection"]
        .items()
        .iter();
    Some(Record {
        title: inline(result["title"].text()),
        url: doi_url(result["doi"].text()).unwrap_or_else(|| record.clone()),
        landing_page: Some(record),
        published: published.unwrap_or(result["pubYear"].text()).to_owned(),
        summary: excerpt_to_text(result["abstractText"].text()),
        retracted: kinds.any(|kind| kind.text().eq_ignore_ascii_case("retracted publication")),
        authors: authors.filter_map(name).collect(),
        venue: inline(journal["title"].text()),
        other_venues: vec![inline(journal["isoabbreviation"].text())],
        volume: numeral(&result["journalInfo"]["volume"]),
        issue: numeral(&result["journalInfo"]["issue"]),
        pages: numeral(&result["pageInfo"]),
        citations: result["citedByCount"].as_u64().unwrap_or(0),
        other_years: Vec::from_iter(result["pubYear"].text().parse().ok()),
        has_concern: notices.any(|notice| notice["type"] == "Expression of concern in"),
        is_preprint: source == "PPR",
        doi: result["doi"].text().to_owned(),
        pmid: result["pmid"].text().to_owned(),
        text_id: result["pmcid"].text().to_owned(),
        ..Record::default()
    })
}
