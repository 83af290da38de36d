//! What reaches the judge.

use serde_json::json;
use tribunal_core::task::{CallerDocument, Depth, Task, VerifyOptions};

use crate::world::*;

fn against(claim: &str, documents: Vec<CallerDocument>, depth: Depth) -> Task {
    let options = VerifyOptions {
        documents,
        depth,
        search: false,
        ..VerifyOptions::default()
    };
    let claim = claim.to_owned();
    Task::Claim { claim, options }
}

/// Far more than the budget, with `middle` halfway.
fn long(sentence: fn(usize) -> String, middle: &str) -> CallerDocument {
    let half = |from| {
        (from..from + 1_500)
            .map(|n| sentence(n) + "\n\n")
            .collect::<String>()
    };
    own(&format!("{}{middle}\n\n{}", half(0), half(1_500)))
}

fn english(n: usize) -> String {
    format!("The council discussed item {n} of its agenda at length, and then went on to the next.")
}

#[tokio::test]
async fn a_document_that_fits_is_shown_whole_and_in_order() {
    let paragraph = |n: usize| match n {
        9.. => format!("The Harlow footbridge opened in 1932, says witness {n}."),
        _ => format!("Paragraph {n} is about {}.", "something else, ".repeat(28)),
    };
    let paragraphs: Vec<String> = (0..12).map(paragraph).collect();
    for depth in [Depth::Quick, Depth::Standard] {
        let world = World::well().await;
        let result = world
            .run(against(CLAIM, vec![own(&paragraphs.join("\n\n"))], depth))
            .await;
        let judge = &world.calls()[0];
        assert!(judge.sentences().iter().map(|s| s.1).eq(&paragraphs));
        assert!(!judge.user.contains("left out") && !codes(&result).contains(&"shown_in_part"));
    }
}

#[tokio::test]
async fn a_document_that_shares_no_word_with_the_claim_still_reaches_the_judge() {
    for (claim, file) in [
        (
            "You can get your money back within a month.",
            "Purchases are refundable for 30 days after delivery.",
        ),
        ("Мост открыли весной.", "Открытие моста пришлось на весну."),
    ] {
        let result = World::well()
            .await
            .run(against(claim, vec![own(file)], Depth::Standard))
            .await;
        assert_eq!(result["evidence"][0]["quote"], file);
    }
}

/// Its model's context is too small for a long document to be shown whole.
fn with_little_room(mut world: World) -> World {
    world.settings.set("TRIBUNAL_MODEL", "openai/unlisted");
    world
}

#[tokio::test]
async fn a_long_document_is_shown_in_its_order_under_its_headings_and_said_to_be_partial() {
    let middle = format!(
        "# Bridges\n\n{}{OPENED}",
        (5_000..5_040).map(|n| english(n) + " ").collect::<String>()
    );
    let world = with_little_room(World::well().await);
    let result = world
        .run(against(
            CLAIM,
            vec![long(english, &middle)],
            Depth::Standard,
        ))
        .await;
    let judge = world.calls().pop().unwrap();
    assert_eq!(judge.ids_of(OPENED).len(), 1);
    assert!(
        judge
            .user
            .contains("(… left out …)\nUnder: \"Bridges\"\n[P1.1] ")
    );
    assert!(codes(&result).contains(&"shown_in_part"));
    assert_eq!(world.stages(), ["judge"]);
}

#[tokio::test]
async fn the_planner_paraphrases_or_translates_for_a_long_document_with_search_off() {
    let german = |n| {
        format!(
            "Der Rat hat den Punkt {n} seiner Tagesordnung ausführlich besprochen und ist dann zum nächsten übergegangen."
        )
    };
    for (filler, fact, query, language) in [
        (
            english as fn(_) -> _,
            "Purchases are refundable for thirty days.",
            "purchases refundable",
            "English",
        ),
        (
            german,
            "Einkäufe werden dreißig Tage lang erstattet.",
            "Einkäufe erstattet",
            "German",
        ),
    ] {
        let world = World::new(
            move |call| changed(call, json!({"queries": [query]})),
            finds_the_page,
        )
        .await;
        let world = with_little_room(world);
        let claim = "You can get your money back within a month.";
        world
            .run(against(claim, vec![long(filler, fact)], Depth::Standard))
            .await;
        let [planner, judge] = &world.calls()[..] else {
            panic!("{:?}", world.stages());
        };
        assert!(planner.user.contains(language) && !planner.user.contains(fact));
        assert_eq!(judge.ids_of(fact).len(), 1);
        assert!(world.queries().is_empty());
    }
}

#[tokio::test]
async fn a_refutation_is_carried_into_the_next_round_and_stays_in_the_result() {
    const NEVER: &str = "The Harlow footbridge was never built, surveyors say.";
    let search = |query: &str| {
        let pages = [
            "Locals recall a brass band on the Harlow footbridge in 1932.",
            "Old walkers recall that by 1932 a footbridge had shortened their way.",
            "Newspapers of that summer recall how Harlow got its footbridge.",
        ]
        .map(str::to_owned);
        Some(match query.contains("ribbon") {
            true => vec!["The mayor cut the ribbon on the footbridge.".to_owned()],
            false => [&pages[..], &[NEVER.to_owned()]].concat(),
        })
    };
    let model = |call: &Call| match call.ids_of("mayor")[..] {
        [] => changed(
            call,
            json!({
                "verdict": "inconclusive", "supporting": call.ids_of("recall"), "refuting": call.ids_of("never"),
                "follow_up": ["Who cut the ribbon?"],
            }),
        ),
        ref mayor => changed(call, json!({"supporting": mayor})),
    };
    let world = World::new(model, search).await;
    let result = world.run(claim(|_| {})).await;
    let (first, second) = (&world.calls()[1], &world.calls()[2]);
    assert_eq!(
        (first.ids_of(NEVER), second.ids_of("mayor")),
        (second.ids_of(NEVER), vec!["P5.1"])
    );
    assert_eq!(result["evidence"][1]["quote"], NEVER);
    assert_eq!(codes(&result), ["refutation_dropped"]);
    let ids: Vec<_> = result["passages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|p| &p["id"])
        .collect();
    assert_eq!(json!(ids), json!(["P1", "P2", "P3", "P4", "P5"]));
}

#[tokio::test]
async fn a_web_hit_that_is_titled_as_retracted_carries_no_verdict() {
    let world = World::new(usual, |_| {
        Some(vec![format!("RETRACTED: Footbridges\t{OPENED}")])
    })
    .await;
    let result = world.run(claim(|_| {})).await;
    assert_eq!(
        (&result["verdict"], &result["evidence"]),
        (&json!("inconclusive"), &json!([]))
    );
    assert_eq!(result["sources"][0]["retracted"], true);
}
