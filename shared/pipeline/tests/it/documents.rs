use chrono::{Days, Utc};
use serde_json::{Value, json};
use tribunal_core::task::{Task, VerifyOptions};
use tribunal_pipeline::Job;
use tribunal_store::{Allowance, Stores};

use crate::world::*;

fn text(claims: usize, filler: usize) -> String {
    let padding = "Nobody in the café minded the long wait at all. ".repeat(filler);
    let part = |n| format!("The Harlow footbridge gained lamp {n}. {padding}");
    (1..=claims).map(part).collect()
}

fn stretch(text: &str, place: &Value) -> String {
    let [start, end] = ["start", "end"].map(|name| place[name].as_u64().unwrap() as usize);
    text.chars().take(end).skip(start).collect()
}

#[tokio::test]
async fn every_claim_of_a_long_document_is_tied_to_its_place() {
    let (world, text) = (World::well().await, text(6, 40));
    let result = world.run(document(&text, 20)).await;
    assert!(world.stages().iter().filter(|s| *s == "extract").count() > 2);
    assert_eq!(result["status"], "complete");
    assert_eq!(result["counts"]["true"], 6);
    for (claim, n) in result["claims"].as_array().unwrap().iter().zip(1..) {
        let sentence = format!("The Harlow footbridge gained lamp {n}.");
        assert_eq!(
            (&claim["claim"], &claim["passage"]),
            (&json!(sentence), &json!(sentence))
        );
        assert_eq!(stretch(&text, claim), sentence);
    }
    assert_eq!(result["tokens_used"], 100 * world.calls().len());
}

#[tokio::test]
async fn a_document_is_no_evidence_for_itself() {
    let text = text(3, 1);
    let mut task = document(&text, 20);
    if let Task::Document { options, .. } = &mut task {
        options.documents = vec![own(&text)];
    }
    let result = World::well().await.run(task).await;
    assert_eq!(result["counts"]["inconclusive"], 3);
    assert!(warns(&result, "as a copy of the text: Document 1."));
}

#[tokio::test]
async fn the_source_that_a_draft_misquotes_is_evidence() {
    let source = format!("{OPENED} Ada Moss built it of oak. It has rails. Walkers like it a lot.");
    for draft in [source.replace("1932", "1923"), source.replace("Ada", "Eve")] {
        let mut task = document(&draft, 20);
        if let Task::Document { options, .. } = &mut task {
            options.documents = vec![own(&source)];
        }
        let result = World::well().await.run(task).await;
        assert_eq!(result["claims"][0]["evidence"][0]["quote"], OPENED);
    }
}

#[tokio::test]
async fn claims_past_the_limit_are_listed() {
    let result = World::well().await.run(document(&text(5, 0), 2)).await;
    assert_eq!(result["claims"].as_array().unwrap().len(), 2);
    assert_eq!(result["claims_not_checked"], 3);
    assert!(
        result["unchecked_claims"][0]["claim"]
            .to_string()
            .contains("lamp 3")
    );
    assert!(warns(&result, "Only 2 of the 5 claims"));
    assert_eq!(result["human_review"]["required"], true);
}

#[tokio::test]
async fn one_claims_failure_leaves_the_others_standing() {
    let model = |call: &Call| match call.stage == "judge" && call.claim().contains("lamp 2") {
        true => Reply::Status(400),
        false => usual(call),
    };
    let world = World::new(model, finds_the_page).await;
    let result = world.run(document(&text(3, 0), 20)).await;
    let claims = result["claims"].as_array().unwrap();
    let verdicts: Vec<&Value> = claims.iter().map(|claim| &claim["verdict"]).collect();
    assert_eq!(json!(verdicts), json!(["true", null, "true"]));
    assert_eq!(result["status"], "incomplete");
    assert_eq!(result["counts"]["incomplete"], 1);
    assert!(
        result["human_review"]["reasons"][0]
            .to_string()
            .contains("Claim 2:")
    );
}

#[tokio::test]
async fn a_part_that_could_not_be_read_is_reported_with_its_place() {
    let model = |call: &Call| match call.stage == "extract" && !call.ids_of("lamp 3").is_empty() {
        true => Reply::Text("I found some claims.".to_owned()),
        false => usual(call),
    };
    let text = text(4, 90);
    let result = World::new(model, finds_the_page)
        .await
        .run(document(&text, 20))
        .await;
    assert_eq!(result["status"], "incomplete");
    assert_eq!(result["counts"]["true"], 3);
    let unread = &result["unread_parts"][0];
    assert!(stretch(&text, unread).contains("lamp 3"));
    assert_eq!(unread["error"], result["stages"][0]["error"]);
}

#[tokio::test]
async fn a_claim_that_is_nowhere_in_the_text_is_listed_as_unchecked() {
    let model = |call: &Call| {
        let mut reply = answer(call);
        if let Some(claims) = reply["claims"].as_array_mut() {
            claims.push(json!({"claim": "Invented.", "sentences": ["P1.99"]}));
        }
        Reply::Json(reply)
    };
    let result = World::new(model, finds_the_page)
        .await
        .run(document(&text(1, 0), 20))
        .await;
    assert_eq!(result["claims"].as_array().unwrap().len(), 1);
    assert_eq!(result["unchecked_claims"][0]["claim"], "Invented.");
    assert_eq!(result["claims_not_checked"], 1);
    assert!(warns(&result, "could not be tied") && result["human_review"]["required"] == true);
}

#[tokio::test]
async fn a_document_counts_against_the_daily_cap_by_its_claims() {
    let (world, dir) = (World::well().await, tempfile::tempdir().unwrap());
    let stores = Stores::sqlite(dir.path());
    let allowance = Allowance {
        name: "daily".to_owned(),
        limit: 6,
        expires_at: Utc::now() + Days::new(1),
    };
    assert!(stores.counters.take(&allowance, 1).await.unwrap());
    let mut job = Job::new(document(&text(9, 0), 20)).unwrap();
    job.claim_allowance = Some(allowance.clone());
    let result = json!(finish(&world.runs(Some(&stores)), job).await);
    assert_eq!(
        (&result["counts"]["true"], &result["claims_not_checked"]),
        (&json!(6), &json!(3))
    );
    assert!(warns(&result, "daily cap"));
    assert!(!stores.counters.take(&allowance, 1).await.unwrap());
}

#[tokio::test]
async fn a_copied_claim_is_placed_at_its_own_sentence_whatever_id_it_has() {
    let model = |call: &Call| match call.stage.as_str() {
        "extract" => Reply::Json(json!({"claims": [{"claim": CLAIM, "sentences": ["P1.2"]}]})),
        _ => usual(call),
    };
    let text = format!("{CLAIM} Nobody minded the wait.");
    let world = World::new(model, finds_the_page).await;
    let result = world.run(document(&text, 20)).await;
    assert_eq!(stretch(&text, &result["claims"][0]), CLAIM);
}

#[tokio::test]
async fn the_drafts_own_words_are_judged_when_the_extractor_mends_them() {
    for (draft, mended) in [
        ("The Harlow footbridge opened in 1923.", CLAIM),
        ("The Marlow footbridge opened in 1932.", CLAIM),
        ("The Harlow footbridge never opened in 1932.", CLAIM),
    ] {
        let model = move |call: &Call| {
            changed(
                call,
                json!({"claims": [{"claim": mended, "sentences": ["P1.1"]}]}),
            )
        };
        let world = World::new(model, finds_the_page).await;
        let result = world.run(document(draft, 20)).await;
        assert_eq!(world.calls()[1].claim(), draft);
        assert_eq!(result["claims"][0]["claim"], draft);
        assert!(codes(&result).contains(&"own_words_judged"));
    }
}

#[tokio::test]
async fn a_claim_comes_with_its_neighbours_which_cannot_be_cited() {
    let world = World::well().await;
    world
        .run(document(
            "Harlow has a footbridge. It opened in 1932. Ducks like it.",
            20,
        ))
        .await;
    let judge = &world.calls()[1];
    assert!(
        judge.user.contains("Before: Harlow has a footbridge.")
            && judge.user.contains("After: Ducks like it.")
    );
    assert_eq!(judge.sentences(), [("P1.1", OPENED)]);
}

#[tokio::test]
async fn a_web_hit_that_is_the_drafts_own_sentence_is_no_evidence_for_a_reworded_claim() {
    let sentence = "It was in 1932 that the Harlow footbridge began to take walkers.";
    for page in [
        sentence.to_owned(),
        format!("{sentence} Other news follows on page two."),
    ] {
        let model = |call: &Call| {
            changed(
                call,
                json!({"claims": [{"claim": CLAIM, "sentences": ["P1.1"]}]}),
            )
        };
        let world = World::new(model, move |_| Some(vec![page.clone()])).await;
        let task = Task::Document {
            text: format!("{sentence} Ducks like it. So do geese. Swans do not."),
            max_claims: 20,
            options: VerifyOptions::default(),
        };
        let result = world.run(task).await;
        assert_eq!(result["passed"], false);
        assert!(
            matches!(codes(&result)[..], ["copy_left_out" | "own_sentence_cited"]),
            "{result}"
        );
    }
}
