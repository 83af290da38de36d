//! What the fakes assume of a search service, and of the look-ups of references.

use std::time::Duration;

use chrono::NaiveDate;
use tokio::time::Instant;
use tribunal_core::evidence::search::ReferenceStatus::{self, Found, NotFound, Retracted};
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;
use tribunal_sources::{Retrieved, SearchOptions, Sources};

use crate::finding::Finding;

/// Enough for a source that allows five requests a minute to give a turn.
const TIME: Duration = Duration::from_secs(150);
const DATED: &str = "found, and all dated";

/// The source, a query, and how the title of its first document begins.
const CITED: [(&str, &str, &str); 3] = [
    ("ecfr", "50 CFR 18.3", "50 CFR § 18.3"),
    ("govinfo", "16 U.S.C. 1361", "16 U.S.C. § 1361"),
    (
        "legislation",
        "section 2 of the Companies Act 2006",
        "Companies Act 2006, section 2",
    ),
];

/// The source, what the reference is, the reference, and its status.
#[rustfmt::skip]
const REFERENCES: [(&str, &str, &str, ReferenceStatus); 12] = [
    ("doi", "a DOI that is not Crossref's", "10.1000/182", Found),
    ("doi", "an invented DOI", "10.1038/no-such-paper", NotFound),
    ("crossref", "a paper", "10.1038/nature14539", Found),
    ("crossref", "a retracted paper", "10.1016/S0140-6736(97)11096-0", Retracted),
    ("crossref", "an invented DOI", "10.1038/no-such-paper", NotFound),
    ("openalex", "a paper", "10.1038/nature14539", Found),
    ("openalex", "a retracted paper", "10.1016/S0140-6736(97)11096-0", Retracted),
    ("openalex", "an invented DOI", "10.1038/no-such-paper", NotFound),
    ("arxiv", "a preprint", "arXiv:2106.00001", Found),
    ("arxiv", "an invented id", "arXiv:2106.99999", NotFound),
    ("courtlistener", "a case", "384 U.S. 436", Found),
    ("courtlistener", "a page inside a case", "384 U.S. 444", NotFound),
];

/// Each enabled source, alone.
pub async fn all(settings: &Settings) -> Result<Vec<Finding>, Refusal> {
    let mut findings = Vec::new();
    for source in Sources::new(settings)?.enabled() {
        let mut alone = settings.clone();
        alone.set("TRIBUNAL_SOURCES", source.name);
        let sources = Sources::new(&alone)?;
        if let Some(&tool) = source.tools.first() {
            findings.extend(of_searches(&sources, source.name, tool).await);
        }
        for (name, trial, reference, status) in REFERENCES {
            if name == source.name {
                let checks = sources
                    .check_references(reference, &options(None))
                    .await
                    .references;
                let seen = checks
                    .iter()
                    .map(|check| format!("{:?}. {}", check.status, check.note));
                findings.push(Finding::new(
                    name,
                    trial,
                    format!("{status:?}"),
                    seen.collect::<String>(),
                ));
            }
        }
    }
    Ok(findings)
}

async fn of_searches(sources: &Sources, name: &str, tool: SearchTool) -> Vec<Finding> {
    let ask = async |text: &str, as_of| {
        let query = text.to_owned();
        sources
            .search(&[Query { tool, query }], &options(as_of))
            .await
    };
    let words = match name {
        "ecfr" | "govinfo" | "legislation" | "courtlistener" => "protection of wild animals",
        "factcheck" => "vaccines cause autism",
        _ => "protein structure prediction",
    };
    let (now, then) = (
        ask(words, None).await,
        ask(words, NaiveDate::from_ymd_opt(2021, 12, 31)).await,
    );
    let mut findings = vec![
        Finding::new(name, "a search", "found", outcome(&now)),
        Finding::new(name, "a search as of 2021", DATED, outcome(&then)),
    ];
    if name == "wikipedia" {
        let found = ask("Eiffel Tower", None).await;
        let has_rows = found
            .documents
            .iter()
            .any(|document| document.text().contains(" | "));
        let seen = if has_rows {
            "read".to_owned()
        } else {
            outcome(&found)
        };
        findings.push(Finding::new(name, "an infobox", "read", seen));
    }
    for (_, query, title) in CITED.into_iter().filter(|cited| cited.0 == name) {
        let found = ask(query, None).await;
        let first = found
            .documents
            .first()
            .map(|document| document.origin.title.clone());
        findings.push(Finding::new(
            name,
            "a citation",
            title,
            first.unwrap_or_else(|| outcome(&found)),
        ));
    }
    findings
}

fn outcome(retrieved: &Retrieved) -> String {
    let is_dated = retrieved
        .documents
        .iter()
        .all(|d| d.origin.published.is_some());
    match retrieved
        .searches
        .iter()
        .find_map(|search| search.cause.as_ref())
    {
        Some(cause) => format!("failed: {cause}"),
        None if retrieved.documents.is_empty() => "nothing".to_owned(),
        None if is_dated => DATED.to_owned(),
        None => "found, and some undated".to_owned(),
    }
}

fn options(as_of: Option<NaiveDate>) -> SearchOptions {
    SearchOptions {
        keyless_only: false,
        as_of,
        exclude_domains: Vec::new(),
        read_pages: false,
        deadline: Instant::now() + TIME,
    }
}
