//! One suite over all thirteen sources.

use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tokio::time::Instant;
use tribunal_core::evidence::search::SearchOutcome::{Empty, Failed, Found};
use tribunal_core::evidence::search::SearchTool;
use tribunal_sources::{SearchOptions, Sources};

use crate::fake::*;
use crate::replies::{ALL, FACT, empty, found};

async fn for_each(check: impl AsyncFn(&'static str)) {
    join_all(ALL.split(',').map(|name| check(name))).await;
}

#[tokio::test]
async fn a_hit_becomes_dated_plain_text_under_its_public_address() {
    for_each(async |name| {
        let fake = Fake::start(found).await;
        let retrieved = ask(&fake.sources(name), "otters", options()).await;
        assert_eq!(outcomes(&retrieved), [(name, Found)], "{retrieved:?}");
        let [document] = &retrieved.documents[..] else {
            panic!("{retrieved:?}");
        };
        let origin = &document.origin;
        assert!(document.text().contains(FACT), "{document:?}");
        assert!(!origin.title.is_empty() && !origin.title.contains('<'));
        assert!(origin.url.as_ref().unwrap().starts_with("https://"));
        assert_eq!(origin.published.as_deref(), Some("2021-06-01"), "{name}");
        assert!(chrono::DateTime::parse_from_rfc3339(&origin.retrieved_at).is_ok());
        assert!(!origin.retracted);
    })
    .await;
}

#[tokio::test]
async fn no_hits_is_empty_and_not_failed() {
    for_each(async |name| {
        let fake = Fake::start(empty).await;
        let retrieved = ask(&fake.sources(name), "otters", options()).await;
        assert_eq!(outcomes(&retrieved), [(name, Empty)]);
        assert!(retrieved.documents.is_empty() && retrieved.warnings.is_empty());
    })
    .await;
}

#[tokio::test]
async fn an_error_fails_without_repeating_the_key_or_the_services_words() {
    for code in [400, 401, 404, 500] {
        for_each(async |name| {
            let echo = json!({"error": {"message": format!("bad key {KEY}")}});
            let fake = Fake::always(status(code, echo)).await;
            let retrieved = ask(&fake.sources(name), "otters", options()).await;
            let cause = cause(&retrieved);
            let names_the_key = code == 401 && cause.contains("_API_KEY");
            assert!(
                names_the_key || cause.contains(&code.to_string()),
                "{cause}"
            );
            assert!(!format!("{retrieved:?}").contains(KEY));
            assert_eq!(fake.asked().len(), 1, "{name} {code}");
        })
        .await;
    }
}

#[tokio::test]
async fn a_reply_in_the_wrong_format_fails_though_its_status_is_200() {
    let drifted = json!([{"renamed": 1}]);
    let drifted = json!({"results": drifted, "claims": drifted, "web": {"results": drifted},
        "query": {"search": drifted}, "message": {"items": drifted},
        "hitCount": 1, "resultList": {"result": drifted}});
    for reply in [
        ok(""),
        ok("null"),
        ok("<html><body>Down for maintenance</body></html>"),
        ok(json!({"error": {"code": "internal"}})),
        ok(drifted),
    ] {
        for_each(async |name| {
            let fake = Fake::always(reply.clone()).await;
            let retrieved = ask(&fake.sources(name), "otters", options()).await;
            assert_eq!(outcomes(&retrieved), [(name, Failed)]);
        })
        .await;
    }
    for_each(async |name| {
        let fake = Fake::start(|asked| found(asked).cut_short()).await;
        let retrieved = ask(&fake.sources(name), "otters", options()).await;
        assert_eq!(outcomes(&retrieved), [(name, Failed)]);
    })
    .await;
}

#[tokio::test]
async fn a_throttled_source_is_left_alone_for_as_long_as_it_asks() {
    for_each(async |name| {
        let fake = Fake::always(status(429, "").header("retry-after", "3600")).await;
        let sources = fake.sources(name);
        for text in ["otters", "beavers"] {
            let retrieved = ask(&sources, text, options()).await;
            assert!(cause(&retrieved).contains("limiting requests"), "{name}");
        }
        assert_eq!(fake.asked().len(), 1, "{name}");
    })
    .await;
}

#[tokio::test]
async fn silence_ends_at_the_deadline() {
    let fake = Fake::always(silence()).await;
    let deadline = Instant::now() + Duration::from_millis(300);
    let queries = SearchTool::ALL.map(|tool| query(tool, "otters"));
    let options = SearchOptions {
        deadline,
        ..options()
    };
    let sources = fake.sources(ALL);
    // Spawning also shows that a search can move between threads.
    let search = tokio::spawn(async move { sources.search(&queries, &options).await });
    let retrieved = search.await.unwrap();
    assert_eq!(retrieved.searches.len(), 17);
    assert!(retrieved.searches.iter().all(|r| r.outcome == Failed));
}

#[tokio::test]
async fn each_key_goes_where_its_service_wants_it_with_the_contact() {
    let fake = Fake::start(found).await;
    let mut settings = fake.settings(ALL);
    settings.set("TRIBUNAL_CONTACT", "ops@example.org");
    let records = Sources::new(&settings)
        .unwrap()
        .probe(options().deadline)
        .await;
    assert_eq!(records.len(), 13);
    assert!(records.iter().all(|r| r.outcome == Found), "{records:?}");
    for asked in fake.asked() {
        let agent = asked.header("user-agent");
        assert!(agent.starts_with("tribunal/") && agent.ends_with(" (ops@example.org)"));
        assert!(asked.header("accept-encoding").contains("gzip"));
        let authorization = asked.header("authorization");
        match asked.source.as_str() {
            "tavily" | "openalex" => assert_eq!(authorization, format!("Bearer {KEY}")),
            "courtlistener" => assert_eq!(authorization, format!("Token {KEY}")),
            "brave" => assert_eq!(asked.header("x-subscription-token"), KEY),
            "govinfo" => assert_eq!(asked.header("x-api-key"), KEY),
            "factcheck" => assert_eq!(asked.parameter("key"), KEY),
            "crossref" => assert_eq!(asked.parameter("mailto"), "ops@example.org"),
            _ => assert!(!asked.holds(KEY)),
        }
    }
}

#[tokio::test]
async fn an_anonymous_caller_gets_all_six_tools_and_none_of_the_keys() {
    let fake = Fake::start(found).await;
    let queries = SearchTool::ALL.map(|tool| query(tool, "otters"));
    let retrieved = fake.sources(ALL).search(&queries, &keyless()).await;
    let expected = "tavily tavily ecfr legislation courtlistener openalex arxiv".split(' ');
    assert_eq!(
        outcomes(&retrieved),
        Vec::from_iter(expected.map(|name| (name, Found)))
    );
    for asked in fake.asked() {
        assert!(!asked.holds(KEY), "{asked:?}");
        let mode = asked.header("x-tavily-access-mode");
        assert_eq!(mode == "keyless", asked.source == "tavily");
    }
}

#[tokio::test]
async fn nothing_from_after_as_of_or_from_an_excluded_domain_is_returned() {
    let domains = "example.org wikipedia.org checkers.example ecfr.gov govinfo.gov gov.uk \
        courtlistener.com doi.org europepmc.org arxiv.org";
    for_each(async |name| {
        let fake = Fake::start(found).await;
        let exclude_domains = domains.split_whitespace().map(String::from).collect();
        let excluding = SearchOptions {
            exclude_domains,
            ..options()
        };
        let earlier = as_of(if name == "wikipedia" {
            "2005-01-01"
        } else {
            "2021-05-31"
        });
        for options in [excluding, earlier] {
            let retrieved = ask(&fake.sources(name), "otters", options).await;
            assert_eq!(outcomes(&retrieved), [(name, Empty)]);
            assert!(retrieved.documents.is_empty());
        }
        let retrieved = ask(&fake.sources(name), "otters", as_of("2021-06-01")).await;
        assert_eq!(outcomes(&retrieved), [(name, Found)]);
    })
    .await;
}

#[tokio::test]
async fn a_callers_text_is_never_query_syntax() {
    let text = "otters\" OR title:(kelp*) -urchin !bang &limit=1 ../admin";
    for_each(async |name| {
        let fake = Fake::start(found).await;
        ask(&fake.sources(name), text, options()).await;
        let asked = &fake.asked()[0];
        let fields = ["q", "query", "srsearch", "text", "search", "search_query"];
        let sent = fields.map(|field| asked.parameter(field)).concat();
        let sent = sent + asked.body["query"].as_str().unwrap_or_default();
        assert!(
            sent.contains("otters") && sent.contains("urchin"),
            "{name}: {sent}"
        );
        for syntax in ["\"", " OR ", "title:", "*", "-urchin", "!bang"] {
            assert!(!sent.contains(syntax), "{name}: {sent}");
        }
        assert_eq!(asked.parameter("limit"), "");
    })
    .await;
}
