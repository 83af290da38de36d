//! What the sources of papers have in common.

use tribunal_references::Record;
use url::Url;

use crate::hit::{Answer, Hit};

/// How many of a title's matches are compared with the reference.
pub(crate) const MATCHES: &str = "6";

pub(crate) fn hit(record: &Record, text: &str) -> Hit {
    let mut hit = Hit::new(&record.title, &record.url, text).dated(&record.published);
    hit.retracted = record.is_retracted();
    hit.landing_page.clone_from(&record.landing_page);
    hit
}

/// The records themselves, from an index that has no abstracts.
pub(crate) fn listed(records: &[Record]) -> Answer {
    let hits = records.iter().map(|own| hit(own, &own.as_evidence(None)));
    Answer::from(hits.collect::<Vec<_>>())
}

/// A field that an index gives now as text and now as a number.
pub(crate) fn numeral(value: &serde_json::Value) -> String {
    let number = || value.as_u64().map(|own| own.to_string());
    value
        .as_str()
        .map(str::to_owned)
        .or_else(number)
        .unwrap_or_default()
}

/// The abstracts. A paper without one is left with no text, so it is not evidence.
impl From<Vec<Record>> for Answer {
    fn from(papers: Vec<Record>) -> Self {
        let hits = papers.iter().map(|paper| hit(paper, &paper.summary));
        hits.collect::<Vec<_>>().into()
    }
}

/// One spelling for each DOI, so that a paper found in two sources is one document.
pub(crate) fn doi_url(doi: &str) -> Option<String> {
    let doi = bare_doi(doi);
    let mut url = Url::parse("https://doi.org").ok()?;
    url.set_path(&doi.to_lowercase());
    doi.starts_with("10.").then(|| url.into())
}

/// A DOI as one segment of a path, so that its slashes and dots cannot lead to another endpoint.
pub(crate) fn doi_segment(doi: &str) -> String {
    url::form_urlencoded::byte_serialize(doi.as_bytes()).collect()
}

pub(crate) fn bare_doi(doi: &str) -> &str {
    doi.trim().trim_start_matches("https://doi.org/")
}
