//! DBLP: computer science, whose conferences the other indexes often lack. It is asked only when
//! named, since dblp.org now sends programs a challenge in place of an answer.

use serde_json::Value;
use tribunal_core::evidence::search::Query;
use tribunal_references::Record;
use tribunal_text::document::Form;

use super::paper;
use crate::call::Call;
use crate::error::SourceError;
use crate::hit::Answer;
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::wire::{Json, inline};

pub(crate) static SERVICE: Service = Service {
    name: "dblp",
    label: "DBLP",
    origin: Some("https://dblp.org"),
    domain: "dblp.org",
    tools: &[],
    auth: Auth::None,
    keyless_header: None,
    // It states no limit, and its users report refusals at less than five seconds apart.
    pace: |_| Pace::evenly(12),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: false,
    caveat: None,
    sample_query: "attention is all you need",
    diagnose: |_, _| None,
};

/// The works whose title, authors or venue hold every word.
pub(crate) async fn titled(call: &Call<'_>, words: &str) -> Result<Vec<Record>, SourceError> {
    let url = call.url(
        "/search/publ/api",
        &[("q", words), ("format", "json"), ("h", "10")],
    );
    let reply = call.get_json(url).await?;
    let hits = &reply["result"]["hits"];
    if hits["@total"] == "0" || hits["@total"] == 0 {
        return Ok(Vec::new());
    }
    hits["hit"].results(|hit| record(&hit["info"]))
}

/// It serves no tool, so this only shows that it answers.
pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    Ok(paper::listed(&titled(call, &query.query).await?))
}

fn record(info: &Value) -> Option<Record> {
    // Namesakes are told apart by a number, as in `Chi Wang 0001`.
    let name = |author: &Value| {
        let name = inline(author["text"].as_str().or(author.as_str())?);
        Some(
            name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')
                .to_owned(),
        )
    };
    let venues: Vec<String> = each(&info["venue"])
        .filter_map(Value::as_str)
        .map(inline)
        .collect();
    Some(Record {
        title: inline(info["title"].as_str()?),
        form: if info["type"] == "Books and Theses" {
            Form::Book
        } else {
            Form::Article
        },
        volume: paper::numeral(&info["volume"]),
        issue: paper::numeral(&info["number"]),
        pages: paper::numeral(&info["pages"]),
        url: info["url"].text().to_owned(),
        authors: each(&info["authors"]["author"]).filter_map(name).collect(),
        venue: venues.first().cloned().unwrap_or_default(),
        other_venues: venues,
        published: info["year"].text().to_owned(),
        doi: info["doi"].text().to_owned(),
        arxiv: info["volume"]
            .text()
            .strip_prefix("abs/")
            .unwrap_or_default()
            .to_owned(),
        ..Record::default()
    })
}

/// A list of one is given as that one.
fn each(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .items()
        .iter()
        .chain((!value.is_array()).then_some(value))
}
