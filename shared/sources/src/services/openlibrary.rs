//! Open Library: books, each with the years of its editions.

use serde_json::Value;
use tribunal_core::evidence::search::Query;
use tribunal_references::Record;
use tribunal_text::document::Form;

use super::paper::{self, MATCHES};
use crate::call::Call;
use crate::error::SourceError;
use crate::hit::Answer;
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::wire::{Json, inline};

const ORIGIN: &str = "https://openlibrary.org";

pub(crate) static SERVICE: Service = Service {
    name: "openlibrary",
    label: "Open Library",
    origin: Some(ORIGIN),
    domain: "openlibrary.org",
    tools: &[],
    auth: Auth::None,
    keyless_header: None,
    pace: |identity| match identity.email() {
        Some(_) => Pace::new(334, 3, None),
        None => Pace::new(1000, 1, None),
    },
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: false,
    caveat: None,
    sample_query: "origin of species darwin",
    diagnose: |_, _| None,
};

const FIELDS: &str = "key,title,subtitle,author_name,first_publish_year,publish_year";

/// `field` is `isbn`, or `q` for plain words of the title and the author.
pub(crate) async fn books(
    call: &Call<'_>,
    field: &str,
    value: &str,
) -> Result<Vec<Record>, SourceError> {
    let parameters = [(field, value), ("fields", FIELDS), ("limit", MATCHES)];
    let reply = call.get_json(call.url("/search.json", &parameters)).await?;
    reply["docs"].results(book)
}

/// It serves no tool, so this only shows that it answers.
pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    Ok(paper::listed(&books(call, "q", &query.query).await?))
}

fn book(work: &Value) -> Option<Record> {
    let title = [work["title"].as_str()?, work["subtitle"].text()].join(": ");
    let years = work["publish_year"].items().iter();
    let authors = work["author_name"].items().iter();
    let first = work["first_publish_year"].as_u64();
    Some(Record {
        title: inline(title.trim_end_matches(": ")),
        form: Form::Book,
        url: format!("{ORIGIN}/{}", work["key"].as_str()?.trim_start_matches('/')),
        authors: authors.filter_map(Value::as_str).map(inline).collect(),
        published: first.map(|year| year.to_string()).unwrap_or_default(),
        other_years: years
            .filter_map(|year| year.as_u64()?.try_into().ok())
            .collect(),
        ..Record::default()
    })
}
