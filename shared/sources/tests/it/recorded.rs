//! Real responses, replayed from `TRIBUNAL_TEST_DATA`. Follow-up requests get invented text.

use std::path::PathBuf;

use serde_json::json;
use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::evidence::search::SearchOutcome::{Empty, Failed};
use tribunal_sources::{Retrieved, SearchOptions};

use crate::fake::*;
use crate::replies::{CFR_SECTION, PROVISION};

fn recording(name: &str) -> String {
    let folder = std::env::var_os("TRIBUNAL_TEST_DATA").expect("TRIBUNAL_TEST_DATA is not set");
    std::fs::read_to_string(PathBuf::from(folder).join("recorded").join(name)).unwrap()
}

async fn replay(name: &str, body: String, text: &str, options: SearchOptions) -> Retrieved {
    let fake = Fake::start(
        move |asked| match (asked.parameter("pageid"), asked.path.as_str()) {
            ("", "/id") => status(404, ""),
            ("", path) if path.contains("/opinions/") => ok(json!({"plain_text": "Text."})),
            ("", path) if path.ends_with("/htm") => ok("<p>Text.</p>"),
            ("", path) if path.ends_with("/data.xml") => ok(PROVISION),
            ("", path) if path.contains("/versioner/") => ok(CFR_SECTION),
            ("", _) => ok(&body),
            _ => ok(json!({"parse": {"text": {"*": "<p>Text.</p>"}}})),
        },
    )
    .await;
    ask(&fake.sources(name), text, options).await
}

fn urls(retrieved: &Retrieved) -> Vec<&str> {
    let documents = retrieved.documents.iter();
    documents
        .map(|d| d.origin.url.as_deref().unwrap())
        .collect()
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn replies_without_evidence() {
    for (name, file, outcome) in [
        ("arxiv", "arxiv-empty.xml", Empty),
        ("arxiv", "arxiv-error-400.xml", Failed),
        ("crossref", "crossref-empty.json", Empty),
        // The recording's abstracts were removed, and a title alone is no passage.
        ("crossref", "crossref-search.json", Empty),
        // Both of its hits are superseded versions.
        ("ecfr", "ecfr-search.json", Empty),
        ("legislation", "legislation-empty.xml", Empty),
        ("wikipedia", "wikipedia-error-200.json", Failed),
    ] {
        let retrieved = replay(name, recording(file), "otters", options()).await;
        assert_eq!(outcomes(&retrieved), [(name, outcome)], "{file}");
    }
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn arxiv() {
    let retrieved = replay("arxiv", recording("arxiv-search.xml"), "testing", options()).await;
    assert_eq!(retrieved.documents.len(), 10);
    assert_eq!(urls(&retrieved)[0], "https://arxiv.org/abs/2202.12139");
    assert!(
        retrieved.documents[0]
            .text()
            .starts_with("Deep Learning (DL)")
    );
    assert!(retrieved.documents.iter().all(|d| !d.origin.retracted));
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn wikipedia() {
    let body = recording("wikipedia-search.json");
    let retrieved = replay("wikipedia", body, "Python", options()).await;
    let pages = ["Python_(programming_language)", "History_of_Python"];
    assert_eq!(
        urls(&retrieved),
        pages.map(|page| format!("https://en.wikipedia.org/wiki/{page}"))
    );
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn ecfr() {
    let retrieved = replay(
        "ecfr",
        recording("ecfr-search.json"),
        "drone",
        as_of("2021-02-01"),
    )
    .await;
    assert_eq!(
        urls(&retrieved),
        ["https://www.ecfr.gov/on/2021-02-01/title-15/section-744.3"]
    );
    assert_eq!(
        retrieved.documents[0].origin.published.as_deref(),
        Some("2021-01-15")
    );
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn govinfo() {
    let retrieved = replay(
        "govinfo",
        recording("govinfo-search.json"),
        "budget",
        options(),
    )
    .await;
    let first = "https://www.govinfo.gov/content/pkg/BUDGET-2024-TAB/html/BUDGET-2024-TAB-9-8.htm";
    assert_eq!((urls(&retrieved)[0], retrieved.documents.len()), (first, 3));
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn legislation() {
    let body = recording("legislation-search.xml");
    let retrieved = replay(
        "legislation",
        body,
        "Data Protection Act 2018 s. 45",
        options(),
    )
    .await;
    let act = "https://www.legislation.gov.uk/ukpga/2018/12";
    assert_eq!(
        urls(&retrieved),
        [format!("{act}/section/45"), format!("{act}/introduction")]
    );
    assert_eq!(
        retrieved.documents[1].origin.published.as_deref(),
        Some("2018-05-23")
    );
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn courtlistener() {
    let fake = Fake::always(ok(recording("courtlistener-search.json"))).await;
    let sources = fake.sources("courtlistener");
    let retrieved = ask(&sources, "miranda", options()).await;
    let first = "https://www.courtlistener.com/opinion/8512159/people-v-miranda-guerrero/";
    assert_eq!((urls(&retrieved)[0], retrieved.documents.len()), (first, 2));
    let checked = sources.check_references("43 Cal.4th 541", &keyless()).await;
    assert_eq!(
        checked.references[0].note,
        "43 Cal. 4th 541 is In Re Miranda in CourtListener."
    );
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn openalex() {
    let retrieved = replay(
        "openalex",
        recording("openalex-search.json"),
        "PaperQA",
        options(),
    )
    .await;
    assert_eq!(
        urls(&retrieved),
        ["https://doi.org/10.48550/arxiv.2312.07559"]
    );
    assert!(
        retrieved.documents[0]
            .text()
            .starts_with("Large Language Models (LLMs) generalize")
    );

    let fake = Fake::always(status(404, recording("openalex-404.html"))).await;
    let checked = fake
        .sources("openalex")
        .check_references("10.1046/j.1", &options())
        .await;
    assert_eq!(checked.references[0].status, ReferenceStatus::NotFound);
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
async fn crossref() {
    let list: serde_json::Value = recording("crossref-search.json").parse().unwrap();
    let fake = Fake::always(ok(json!({"message": list["message"]["items"][1]}))).await;
    let doi = "10.1093/obo/9780199830060-0023";
    let checked = fake
        .sources("crossref")
        .check_references(doi, &options())
        .await;
    let record = "“Chemical Ecology” by André Kessler, in Ecology, dated 2012.";
    assert!(checked.documents[0].text().ends_with(record));
}
