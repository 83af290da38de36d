use serde_json::{Value, json};
use tribunal_core::task::{Depth, Task, VerifyOptions};

use crate::world::*;

fn undecided(call: &Call, question: &str) -> Reply {
    Reply::Json(json!({
        "supporting": call.ids_of("1932"), "refuting": [], "summary": "Unclear.",
        "verdict": "inconclusive", "confidence": 0.4,
        "follow_up": [{"tool": "search_web", "query": question}],
    }))
}

fn outcome(result: &Value) -> Value {
    json!([result["status"], result["verdict"], result["reason"]])
}

#[tokio::test]
async fn standard_plans_searches_and_judges() {
    let world = World::well().await;
    let result = world.run(claim(|_| {})).await;
    assert_eq!(outcome(&result), json!(["complete", "true", null]));
    assert_eq!(world.stages(), ["search", "judge"]);
    assert_eq!(world.queries(), ["When did the Harlow footbridge open?"]);
    let evidence = json!([{"supports": true, "quote": OPENED, "source": "S1"}]);
    assert_eq!(result["evidence"], evidence);
    assert_eq!(result["sources"][0]["title"], "A page");
    assert_eq!(result["provider"], "openai");
    assert_eq!(result["tokens_used"], 200);
    assert!(result["estimated_cost_usd"].as_f64().unwrap() > 0.0);
    assert_eq!(result["warnings"], json!([]));
}

#[tokio::test]
async fn quick_searches_the_claims_own_words_and_makes_one_call() {
    let world = World::new(|call| undecided(call, "More?"), finds_the_page).await;
    world.run(claim(|o| o.depth = Depth::Quick)).await;
    assert_eq!(world.stages(), ["judge"]);
    assert!(world.queries().iter().all(|q| q.contains("1932")) && !world.queries().is_empty());
}

#[tokio::test]
async fn a_failed_plan_falls_back_to_the_claims_own_words() {
    let model = |call: &Call| match call.stage.as_str() {
        "search" => Reply::Status(400),
        _ => usual(call),
    };
    let world = World::new(model, finds_the_page).await;
    let result = world.run(claim(|_| {})).await;
    assert_eq!(outcome(&result), json!(["complete", "true", null]));
    assert!(world.queries()[0].contains("1932") && warns(&result, "Planning the search failed"));
    assert_eq!(result["stages"][0]["error"]["code"], "PROVIDER_ERROR");
}

#[tokio::test]
async fn a_follow_up_keeps_what_was_cited_beside_what_it_finds() {
    let model = |call: &Call| match (call.stage.as_str(), call.ids_of("mayor")) {
        ("judge", ids) if ids.is_empty() => undecided(call, "Who cut the ribbon?"),
        _ => usual(call),
    };
    let search = |query: &str| match query.contains("ribbon") {
        true => Some(vec![
            "The mayor cut the ribbon on the footbridge.".to_owned(),
        ]),
        false => finds_the_page(query),
    };
    let world = World::new(model, search).await;
    let result = world.run(claim(|_| {})).await;
    assert_eq!(outcome(&result), json!(["complete", "true", null]));
    assert_eq!(world.stages(), ["search", "judge", "judge"]);
    let second = &world.calls()[2];
    assert_eq!(
        (second.ids_of("1932"), second.ids_of("mayor")),
        (vec!["P1.1"], vec!["P2.1"])
    );
    assert_eq!(result["stages"].as_array().unwrap().len(), 4);
}

#[tokio::test]
async fn follow_ups_end_at_the_depths_limit_and_when_nothing_is_new() {
    let model = |call: &Call| match call.stage.as_str() {
        "judge" => undecided(call, &format!("footbridge toll {}", call.user.len())),
        _ => usual(call),
    };
    let novel = |query: &str| Some(vec![format!("In 1932 Harlow asked about {query}")]);
    let world = World::new(model, novel).await;
    world.run(claim(|_| {})).await;
    assert_eq!(world.stages(), ["search", "judge", "judge"]);

    let world = World::new(model, finds_the_page).await;
    let result = world.run(claim(|_| {})).await;
    assert_eq!(world.stages(), ["search", "judge"]);
    assert_eq!(
        outcome(&result),
        json!(["complete", "inconclusive", "unsupported"])
    );
    assert_eq!(result["summary"], "Unclear.");
}

#[tokio::test]
async fn nothing_found_and_nothing_reached_differ_and_neither_calls_the_judge() {
    let empty = World::new(usual, |_| Some(Vec::new())).await;
    let result = empty.run(claim(|_| {})).await;
    assert_eq!(
        outcome(&result),
        json!(["complete", "inconclusive", "no_evidence"])
    );
    let down = World::new(usual, |_| None).await;
    let result = down.run(claim(|_| {})).await;
    assert_eq!(outcome(&result), json!(["incomplete", null, null]));
    assert_eq!(result["stages"][0]["error"]["code"], "SEARCH_UNAVAILABLE");
    assert_eq!([empty.stages(), down.stages()], [["search"], ["search"]]);
}

#[tokio::test]
async fn the_callers_documents_carry_a_verdict_while_search_is_down() {
    let world = World::new(usual, |_| None).await;
    let result = world.run(claim(|o| o.documents = vec![own(OPENED)])).await;
    assert_eq!(outcome(&result), json!(["complete", "true", null]));
    assert!(warns(&result, "Every search source that was asked failed"));
    assert_eq!(result["sources"][0]["title"], "Document 1");
}

#[tokio::test]
async fn with_nowhere_to_look_the_result_says_that_nothing_was_searched() {
    let mut world = World::well().await;
    let off = world.run(claim(|o| o.search = false)).await;
    world.settings.set("TRIBUNAL_SOURCES", "none");
    for result in [off, world.run(claim(|_| {})).await] {
        assert_eq!(
            outcome(&result),
            json!(["complete", "inconclusive", "no_evidence"])
        );
        assert!(
            result["summary"]
                .as_str()
                .unwrap()
                .starts_with("Nothing was searched")
        );
    }
    assert!(world.calls().is_empty() && world.queries().is_empty());
}

#[tokio::test]
async fn the_page_that_the_claim_came_from_is_no_evidence() {
    let echo = World::new(usual, |_| Some(vec![CLAIM.to_owned()])).await;
    let result = echo.run(claim(|_| {})).await;
    assert_eq!(
        outcome(&result),
        json!(["complete", "inconclusive", "no_evidence"])
    );
    assert!(warns(&result, "only repeats the text being verified"));
    let given = echo.run(claim(|o| o.documents = vec![own(CLAIM)])).await;
    assert_eq!(
        (&given["passed"], codes(&given)),
        (&json!(true), vec!["copy_left_out"])
    );

    let mut excluded = own(OPENED);
    excluded.url = Some("https://news.pages.example/story".to_owned());
    let task = claim(|options| {
        options.documents = vec![excluded];
        options.exclude_domains = vec!["https://www.Pages.example/".to_owned()];
    });
    let result = World::well().await.run(task).await;
    assert_eq!(
        outcome(&result),
        json!(["complete", "inconclusive", "no_evidence"])
    );
    assert!(warns(&result, "excluded domains"));
}

#[tokio::test]
async fn a_retraction_found_by_code_disqualifies_the_callers_copy_of_the_paper() {
    let work = json!({
        "id": "https://openalex.org/W1", "doi": "https://doi.org/10.1234/bridge",
        "display_name": "Footbridges", "publication_date": "2001-01-01", "is_retracted": true,
    });
    let openalex = axum::Router::new().fallback(async move |uri: axum::http::Uri| {
        let none = json!({"meta": {"count": 0}, "results": []});
        if uri.path() == "/works" { none } else { work }.to_string()
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, openalex).await });
    let mut world = World::well().await;
    world.settings.set("TRIBUNAL_SOURCES", "openalex");
    world.settings.set("TRIBUNAL_OPENALEX_URL", origin);
    let mut paper = own(OPENED);
    paper.url = Some("https://journal.example/doi/10.1234/BRIDGE/full".to_owned());
    let options = VerifyOptions {
        documents: vec![paper],
        ..VerifyOptions::default()
    };
    let claim = format!("{CLAIM} See doi:10.1234/bridge");
    let result = world.run(Task::Claim { claim, options }).await;
    assert_eq!(
        outcome(&result),
        json!(["complete", "inconclusive", "unsupported"])
    );
    assert_eq!(result["reference_checks"][0]["status"], "retracted");
    assert_eq!(result["sources"][0]["retracted"], true);
    assert_eq!(result["human_review"]["required"], true);
}

#[tokio::test]
async fn a_judge_that_is_throttled_for_longer_than_a_run_lasts_means_not_checked() {
    let throttle = |_: &Call| Reply::Http(429, vec![("retry-after", "7200".into())], json!({}));
    let world = World::new(throttle, finds_the_page).await;
    let result = world.run(claim(|_| {})).await;
    assert_eq!(outcome(&result), json!(["incomplete", null, null]));
    assert!(
        result["summary"]
            .as_str()
            .unwrap()
            .starts_with("Not checked.")
    );
    assert_eq!(result["human_review"]["required"], true);
    assert!(!result.to_string().contains(OPERATOR_KEY));
}

#[tokio::test]
async fn every_strategy_can_have_a_route_of_its_own() {
    for strategy in tribunal_pipeline::strategy::ALL {
        let mut world = World::well().await;
        let suffix = strategy.name.to_uppercase().replace('-', "_");
        world
            .settings
            .set(format!("TRIBUNAL_MODEL_JUDGE_{suffix}"), "local/own");
        let task = claim(|options| {
            options.strategy = strategy.name.to_owned();
            (options.documents, options.search) = (vec![own(OPENED)], false);
        });
        assert_eq!(world.run(task).await["model"], "own");
        assert!(world.calls()[0].system.contains(strategy.guidance));
    }
}

#[tokio::test]
async fn two_documents_of_one_name_are_two_sources() {
    let notes = [
        OPENED,
        "Surveyors say that the Harlow footbridge opened late.",
    ]
    .map(|text| {
        let mut document = own(text);
        document.title = Some("notes.md".to_owned());
        document
    });
    let world = World::well().await;
    let task = claim(|options| (options.documents, options.search) = (notes.to_vec(), false));
    let result = world.run(task).await;
    let sources = result["sources"].as_array().unwrap().iter();
    let mut titles: Vec<_> = sources.filter_map(|s| s["title"].as_str()).collect();
    titles.sort_unstable();
    assert_eq!(titles, ["notes.md", "notes.md (document 2)"]);
}
