//! Wikipedia, the search engines and fact checks.

use serde_json::json;
use tribunal_core::evidence::search::SearchOutcome::{Failed, Found};
use tribunal_core::evidence::search::SearchTool::Web;
use tribunal_sources::SearchOptions;
use tribunal_text::sentences;

use crate::fake::*;
use crate::replies::{empty, fact_check, found};

#[tokio::test]
async fn wikipedia_gives_the_articles_prose_and_tables_and_reads_it_once() {
    let fake = Fake::start(found).await;
    let queries = [query(Web, "otters"), query(Web, "otter diet")];
    let retrieved = fake.sources("wikipedia").search(&queries, &options()).await;
    let document = &retrieved.documents[0];
    assert_eq!(
        document.text(),
        "| Mass | 45 kg |\n\nOtters hold hands.\n\nDiet\n\nThey eat urchins."
    );
    assert_eq!(
        document.origin.url.as_deref(),
        Some("https://en.wikipedia.org/wiki/Sea_otter")
    );
    assert_eq!(fake.asked().len(), 3);
}

#[tokio::test]
async fn wikipedia_is_read_as_it_stood_on_the_day() {
    let fake = Fake::start(found).await;
    let retrieved = ask(&fake.sources("wikipedia"), "otters", as_of("2012-01-01")).await;
    let document = &retrieved.documents[0];
    assert_eq!(document.text(), "Otters were rare.");
    assert_eq!(document.origin.published.as_deref(), Some("2010-02-03"));
    assert!(document.origin.url.as_ref().unwrap().ends_with("?oldid=55"));
    assert_eq!(fake.asked()[1].parameter("rvstart"), "2012-01-01T23:59:59Z");
}

#[tokio::test]
async fn a_long_question_that_finds_nothing_is_asked_again_in_fewer_words() {
    let fake = Fake::start(
        |asked| match asked.parameter("srsearch").split(' ').count() {
            ..=3 => found(asked),
            _ => empty(asked),
        },
    )
    .await;
    let question = "Do the sea otters of Monterey Bay in California sleep in rafts of 90?";
    let retrieved = ask(&fake.sources("wikipedia"), question, options()).await;
    assert_eq!(outcomes(&retrieved), [("wikipedia", Found)]);
    assert_eq!(retrieved.searches[0].query, question);
    assert_eq!(
        fake.asked()[1].parameter("srsearch"),
        "monterey bay california"
    );
}

#[tokio::test]
async fn a_hit_whose_text_cannot_be_read_is_never_passed_off_as_evidence() {
    let hits = |ids: &[u32]| {
        let hits = ids
            .iter()
            .map(|id| json!({"pageid": id, "title": "T", "snippet": "A snippet."}));
        ok(json!({"query": {"search": Vec::from_iter(hits)}}))
    };
    let fake =
        Fake::start(
            move |asked| match (asked.parameter("srsearch"), asked.parameter("pageid")) {
                ("one", _) => hits(&[8]),
                ("two", _) => hits(&[8, 7]),
                (_, "7") => found(asked),
                _ => status(500, ""),
            },
        )
        .await;
    let sources = fake.sources("wikipedia");
    let none = ask(&sources, "one", options()).await;
    assert_eq!(outcomes(&none), [("wikipedia", Failed)]);
    let some = ask(&sources, "two", options()).await;
    assert_eq!(outcomes(&some), [("wikipedia", Found)]);
    assert_eq!(some.documents.len(), 1);
    assert!(some.warnings[0].to_string().contains("could not be read"));
}

#[tokio::test]
async fn tavily_is_told_the_limits_and_its_markdown_becomes_text() {
    let fake = Fake::start(found).await;
    let exclude_domains = vec!["blog.example".to_owned()];
    let options = SearchOptions {
        exclude_domains,
        ..as_of("2022-01-01")
    };
    let retrieved = ask(&fake.sources("tavily"), "Do otters hold hands?", options).await;
    assert_eq!(
        retrieved.documents[0].text(),
        "Otters hold hands.\nThey float."
    );
    let body = &fake.asked()[0].body;
    assert_eq!(body["query"], "Do otters hold hands?");
    assert_eq!(body["end_date"], "2022-01-01");
    assert_eq!(body["exclude_domains"], json!(["blog.example"]));
}

#[tokio::test]
async fn an_undated_page_is_kept_with_a_warning_and_a_hit_without_text_or_a_web_address_is_not() {
    let fake = Fake::always(ok(json!({"results": [
        {"url": "https://a.example/", "content": "Undated."},
        {"url": "https://b.example/", "content": "Dated.", "publishedDate": "2019-01-01"},
        {"url": "https://c.example/", "title": "Only a title", "content": null},
        {"url": "javascript:alert(1)", "content": "A script."},
    ]})))
    .await;
    let retrieved = ask(&fake.sources("searxng"), "otters", as_of("2020-01-01")).await;
    assert_eq!(retrieved.documents.len(), 2);
    assert!(
        retrieved.warnings[0]
            .to_string()
            .contains("1 of the 2 pages")
    );
}

#[tokio::test]
async fn a_hit_cannot_send_deep_reading_to_a_private_address() {
    let private = Fake::always(ok("Private text.")).await;
    let hit = json!({"url": private.url("admin/page"), "content": "An excerpt."});
    let fake = Fake::always(ok(json!({"results": [hit]}))).await;
    let options = SearchOptions {
        read_pages: true,
        ..options()
    };
    let retrieved = ask(&fake.sources("searxng"), "otters", options).await;
    assert_eq!(retrieved.documents[0].text(), "An excerpt.");
    assert!(
        retrieved.warnings[0]
            .to_string()
            .contains("not a public address")
    );
    assert!(private.asked().is_empty());
}

#[tokio::test]
async fn a_reviewed_claim_cannot_be_quoted_apart_from_its_rating() {
    let claim = "The U.S. banned otters. \"It is true!\" Dr. Kelp said so.\nShare this.";
    for claim in [claim.to_owned(), claim.repeat(30)] {
        let fake = Fake::always(fact_check(&claim)).await;
        let retrieved = ask(&fake.sources("factcheck"), "otters", options()).await;
        let text = &retrieved.documents[0].text();
        assert_eq!(sentences::split(text).len(), 1, "{text}");
        assert!(text.starts_with(
            "Checkers gave the rating “False; Made up” to the claim “The U.S banned otters;"
        ));
        assert!(text.ends_with("judges only the claim that it reviewed."));
    }
}

#[tokio::test]
async fn a_later_page_whose_date_tavily_cannot_tell_does_not_pass_as_of() {
    let fake = Fake::start(|asked| {
        let undated = json!({"url": "https://later.example/", "content": "Written last week."});
        let passes = asked.body["filter_by_published_date"] != true;
        ok(json!({"results": Vec::from_iter(passes.then_some(undated))}))
    })
    .await;
    let sources = fake.sources("tavily");
    assert!(
        ask(&sources, "otters", as_of("2020-01-01"))
            .await
            .documents
            .is_empty()
    );
    assert_eq!(ask(&sources, "otters", options()).await.documents.len(), 1);
}

#[tokio::test]
async fn a_brave_key_of_one_request_a_second_answers_every_query() {
    let last = std::sync::Mutex::new(None::<tokio::time::Instant>);
    let fake = Fake::start(move |asked| {
        let mut last = last.lock().unwrap();
        if last.is_some_and(|last| (asked.at - last).as_millis() < 700) {
            return status(429, json!({"error": {"code": "RATE_LIMITED"}}));
        }
        *last = Some(asked.at);
        found(asked)
    })
    .await;
    let queries = ["otters", "kelp", "urchins", "rafts"].map(|text| query(Web, text));
    let retrieved = fake.sources("brave").search(&queries, &options()).await;
    assert_eq!(outcomes(&retrieved), [("brave", Found); 4]);
}
