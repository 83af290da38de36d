//! Order, retries, pacing, redirects and the cache.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::json;
use tokio::time::Instant;
use tribunal_core::evidence::search::SearchOutcome::{Empty, Failed, Found};
use tribunal_core::evidence::search::SearchTool::{Arxiv, News, Papers, Statutes, Web};
use tribunal_sources::{SearchOptions, Sources};

use crate::fake::*;
use crate::replies::{ALL, arxiv_feed, empty, europe_pmc, found};

async fn failing_once(failure: Reply) -> Fake {
    let count = AtomicUsize::new(0);
    Fake::start(move |asked| match count.fetch_add(1, SeqCst) {
        0 => failure.clone(),
        _ => found(asked),
    })
    .await
}

#[tokio::test]
async fn sources_are_tried_in_order_until_one_finds_something() {
    let fake = Fake::start(|asked| match asked.source.as_str() {
        "tavily" => status(500, ""),
        "brave" => empty(asked),
        _ => found(asked),
    })
    .await;
    let retrieved = ask(&fake.sources(ALL), "otters", options()).await;
    assert_eq!(
        outcomes(&retrieved),
        [("tavily", Failed), ("brave", Empty), ("searxng", Found)]
    );
    assert!(retrieved.warnings.is_empty());
}

#[tokio::test]
async fn a_source_that_hangs_leaves_time_for_the_next() {
    let fake = Fake::start(|asked| match asked.source.as_str() {
        "tavily" => silence(),
        _ => found(asked),
    })
    .await;
    let deadline = Instant::now() + Duration::from_secs(12);
    let options = SearchOptions {
        deadline,
        ..options()
    };
    let retrieved = ask(&fake.sources("tavily,brave"), "otters", options).await;
    assert_eq!(outcomes(&retrieved), [("tavily", Failed), ("brave", Found)]);
}

#[tokio::test]
async fn jurisdictions_and_fact_checks_are_asked_side_by_side() {
    let fake = Fake::start(found).await;
    let queries = [query(Statutes, "otters"), query(News, "otters")];
    let sources = fake.sources("brave,factcheck,ecfr,govinfo,legislation");
    let retrieved = sources.search(&queries, &options()).await;
    let names = ["ecfr", "govinfo", "legislation", "brave", "factcheck"];
    assert_eq!(outcomes(&retrieved), names.map(|name| (name, Found)));
    assert_eq!(retrieved.documents.len(), 5);
}

#[tokio::test]
async fn openalex_stands_in_when_arxiv_counts_entries_that_it_does_not_send() {
    let fake = failing_once(arxiv_feed(9, "")).await;
    let sources = fake.sources("openalex,arxiv");
    let retrieved = sources.search(&[query(Arxiv, "otters")], &options()).await;
    assert_eq!(
        outcomes(&retrieved),
        [("arxiv", Failed), ("openalex", Found)]
    );
    assert!(fake.asked()[1].parameter("filter").contains("source.id:"));
}

#[tokio::test]
async fn a_query_that_cannot_be_run_gets_one_warning_and_no_record() {
    let fake = Fake::start(found).await;
    let sources = fake.sources("brave");
    for (queries, options, reason) in [
        (
            [query(Papers, "a"), query(Papers, "b")],
            options(),
            "no source",
        ),
        (
            [query(Web, "a"), query(Web, "b")],
            keyless(),
            "operator's keys",
        ),
        ([query(Web, " "), query(Web, "?!")], options(), "no words"),
    ] {
        let retrieved = sources.search(&queries, &options).await;
        assert!(retrieved.searches.is_empty());
        assert!(matches!(&retrieved.warnings[..], [only] if only.to_string().contains(reason)));
    }
    assert!(fake.asked().is_empty());
}

#[tokio::test]
async fn a_passing_failure_is_retried_after_the_wait_that_was_asked_for() {
    for (name, failure, wait_ms) in [
        ("brave", status(429, "").header("retry-after", "2"), 2000),
        ("govinfo", status(503, "").header("retry-after", "1"), 1000),
        (
            "legislation",
            status(403, "").header("retry-after", "1"),
            1000,
        ),
        ("searxng", status(502, ""), 250),
        ("europepmc", ok(json!({"version": "6.9"})), 0),
    ] {
        let fake = failing_once(failure).await;
        let retrieved = ask(&fake.sources(name), "otters", options()).await;
        assert_eq!(outcomes(&retrieved), [(name, Found)]);
        let asked = fake.asked();
        assert!(asked[1].at - asked[0].at >= Duration::from_millis(wait_ms));
    }
    let fake = Fake::always(status(502, "")).await;
    ask(&fake.sources("searxng"), "otters", options()).await;
    assert_eq!(fake.asked().len(), 2);
}

#[tokio::test]
async fn each_services_own_way_of_refusing_is_understood() {
    let brave = json!({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}});
    let google = json!({"error": {"details": [{"reason": "API_KEY_INVALID"}]}});
    let tavily = json!({"error": {"code": "limit", "retry_after_seconds": 600}});
    let engines = json!({"results": [], "unresponsive_engines": [["bing", "timeout"]]});
    for (name, reply, expected) in [
        ("brave", status(422, brave), "check BRAVE_API_KEY"),
        ("factcheck", status(400, google), "check FACTCHECK_API_KEY"),
        ("tavily", status(432, ""), "used up"),
        ("tavily", status(403, &tavily), "limiting"),
        ("tavily", ok(&tavily), "limiting"),
        ("searxng", status(403, ""), "search.formats"),
        ("searxng", ok(engines), "engines did not answer"),
        (
            "wikipedia",
            ok(json!({"error": {"code": "ratelimited"}})),
            "TRIBUNAL_CONTACT",
        ),
        // These blocks last minutes, so no second request follows.
        ("arxiv", status(406, ""), "limiting"),
        ("legislation", status(403, ""), "limiting"),
        (
            "courtlistener",
            status(429, json!({"wait_until": "2999-01-01T00:00:00+00:00"})),
            "limiting",
        ),
    ] {
        let fake = Fake::always(reply).await;
        let retrieved = ask(&fake.sources(name), "otters", options()).await;
        assert!(cause(&retrieved).contains(expected), "{retrieved:?}");
        assert_eq!(fake.asked().len(), 1, "{name}");
    }
}

#[tokio::test]
async fn throttled_anonymous_callers_do_not_hold_up_the_key() {
    let fake = failing_once(status(429, "").header("retry-after", "3600")).await;
    let sources = fake.sources("tavily");
    assert_eq!(
        outcomes(&ask(&sources, "otters", keyless()).await),
        [("tavily", Failed)]
    );
    assert_eq!(
        outcomes(&ask(&sources, "otters", options()).await),
        [("tavily", Found)]
    );
}

#[tokio::test]
async fn arxiv_is_asked_once_in_three_seconds() {
    let fake = Fake::start(found).await;
    let began = Instant::now();
    let queries = [query(Arxiv, "sea otters"), query(Arxiv, "kelp")];
    fake.sources("arxiv").search(&queries, &options()).await;
    let asked = fake.asked();
    assert_eq!(asked[0].parameter("search_query"), "all:sea AND all:otters");
    assert!(asked[1].at - began >= Duration::from_secs(3));
}

#[tokio::test]
async fn an_allowance_is_not_overdrawn() {
    let fake = Fake::start(found).await;
    let mut settings = fake.settings("brave");
    settings.set("TRIBUNAL_BRAVE_PER_MINUTE", "2");
    let queries = ["otters", "kelp", "urchins"].map(|text| query(Web, text));
    let deadline = Instant::now() + Duration::from_secs(50);
    let options = SearchOptions {
        deadline,
        ..options()
    };
    let retrieved = Sources::new(&settings)
        .unwrap()
        .search(&queries, &options)
        .await;
    assert_eq!(fake.asked().len(), 2);
    assert_eq!(
        retrieved
            .searches
            .iter()
            .filter(|r| r.outcome == Failed)
            .count(),
        1
    );
    assert_eq!(retrieved.documents.len(), 1, "both hits are the same page");
}

#[tokio::test]
async fn a_scarce_answer_is_reused_but_not_a_failure_nor_across_limits() {
    let fake = failing_once(status(500, "")).await;
    let sources = fake.sources("openalex");
    ask(&sources, "otters", options()).await;
    let twice = [options(), options()].map(|options| ask(&sources, "otters", options));
    let both = futures::future::join_all(twice).await;
    assert_eq!(outcomes(&both[1]), [("openalex", Found)]);
    assert_eq!(both[0].documents, both[1].documents);
    assert_eq!(fake.asked().len(), 2);
    ask(&sources, "otters", as_of("2022-01-01")).await;
    ask(&sources, "otters", keyless()).await;
    assert_eq!(fake.asked().len(), 4);
    for _ in 0..2 {
        sources.probe(options().deadline).await;
    }
    assert_eq!(fake.asked().len(), 6);
}

#[tokio::test]
async fn a_redirect_is_followed_at_home_and_carries_no_key_elsewhere() {
    let fake = failing_once(status(307, "").header("location", "/legislation/all/data.feed")).await;
    let retrieved = ask(&fake.sources("legislation"), "otters", options()).await;
    assert_eq!(outcomes(&retrieved), [("legislation", Found)]);

    let elsewhere = Fake::start(found).await;
    let fake = Fake::always(status(302, "").header("location", &elsewhere.url("brave/x"))).await;
    let retrieved = ask(&fake.sources("brave"), "otters", options()).await;
    assert!(cause(&retrieved).contains("another host"));
    assert!(elsewhere.asked().is_empty());
}

#[tokio::test]
async fn a_paper_carries_its_retraction_and_its_publishers_domain() {
    let fake = Fake::always(europe_pmc("Retracted Publication")).await;
    let retrieved = ask(&fake.sources("europepmc"), "otters", options()).await;
    assert!(retrieved.documents[0].origin.retracted);
    assert_eq!(
        retrieved.documents[0].text(),
        "Results\n\nOtters hold hands (p < 0.05, n > 9)."
    );

    let fake = Fake::start(found).await;
    let exclude_domains = vec!["journal.example".to_owned()];
    let options = SearchOptions {
        exclude_domains,
        ..options()
    };
    let retrieved = ask(&fake.sources("openalex"), "otters", options).await;
    assert_eq!(outcomes(&retrieved), [("openalex", Empty)]);
}
