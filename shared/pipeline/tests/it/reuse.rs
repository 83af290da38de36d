//! What a run takes from an earlier result, and what it must not.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};
use tribunal_core::result::{Detail, RunResult};
use tribunal_core::task::Task;
use tribunal_pipeline::{Earlier, Job};

use crate::world::{
    Call, OPENED, Reply, World, against, by_lamp, changed, claim, document, finds_the_page, finish,
    lamps, own, register, review, usual,
};

/// Through JSON, as a caller would hand it back. Gives the result and the calls that it made.
async fn again(world: &World, task: Task, earlier: Option<&RunResult>) -> (RunResult, Vec<Call>) {
    let (before, mut job) = (world.calls().len(), Job::new(task).unwrap());
    if let Some(earlier) = earlier {
        let parsed = Earlier::parse(&json!(earlier).to_string()).unwrap();
        job = job.since(Earlier::of(parsed)).unwrap();
    }
    let result = finish(&world.runs(None), job).await;
    (result, world.calls().split_off(before))
}

fn stages(calls: &[Call]) -> Vec<&str> {
    calls.iter().map(|call| &*call.stage).collect()
}

fn draft(text: &str) -> Task {
    let Task::Document {
        text, mut options, ..
    } = document(text, 20)
    else {
        panic!("another kind of task")
    };
    (options.search, options.documents) = (false, vec![own(OPENED)]);
    Task::Document {
        text,
        max_claims: 25,
        options,
    }
}

fn changes(result: &RunResult) -> Value {
    result
        .body
        .verdicts()
        .map(|own| json!(own.change))
        .collect()
}

#[tokio::test]
async fn a_search_is_reused_for_a_day_from_when_it_was_made() {
    let world = World::well().await;
    let (first, _) = again(&world, claim(|_| {}), None).await;
    let (mut second, calls) = again(&world, claim(|_| {}), Some(&first)).await;
    assert_eq!(
        (calls.len(), world.queries().len(), second.tokens_used),
        (0, 1, 0)
    );
    assert_eq!(
        (&second.sources, &second.passages),
        (&first.sources, &first.passages)
    );
    assert_eq!(changes(&second), json!(["unchanged"]));

    let (key, search) = second
        .reusable
        .iter_mut()
        .find(|(key, _)| key.starts_with("search"))
        .unwrap();
    assert_eq!(search["at"], first.reusable[key]["at"]);
    search["at"] = json!(Utc::now() - TimeDelta::hours(25));
    let (_, calls) = again(&world, claim(|_| {}), Some(&second)).await;
    // It finds the same page, so the judge would be asked the same.
    assert_eq!((stages(&calls), world.queries().len()), (vec!["search"], 2));
}

#[tokio::test]
async fn another_route_strategy_or_document_is_paid_for() {
    let mut world = World::well().await;
    let (first, _) = again(&world, claim(|_| {}), None).await;
    for task in [
        claim(|options| options.strategy = "grounding".into()),
        claim(|options| options.as_of = chrono::NaiveDate::from_ymd_opt(2020, 1, 1)),
        claim(|options| options.documents = vec![own("The Harlow footbridge has lamps.")]),
    ] {
        let Task::Claim { claim, mut options } = task else {
            panic!("another kind of task")
        };
        options
            .documents
            .extend((options.strategy == "grounding").then(|| own(OPENED)));
        let (_, calls) = again(&world, Task::Claim { claim, options }, Some(&first)).await;
        assert!(stages(&calls).contains(&"judge"));
    }
    world.settings.set("TRIBUNAL_MODEL", "openai/another");
    assert_eq!(
        stages(&again(&world, claim(|_| {}), Some(&first)).await.1),
        ["search", "judge"]
    );
}

#[tokio::test]
async fn a_sentence_is_judged_again_when_what_it_leans_on_changes() {
    let world = World::well().await;
    let text = "# Walks\n\nDawn broke. We saw the Harlow footbridge. Rain fell. Wind blew. Dusk came. It opened in 1932.";
    let (first, _) = again(&world, draft(text), None).await;
    for (old, new) in [
        ("Harlow", "Epping"),
        ("Walks", "Rides"),
        ("Dawn", "Day"),
        ("Dusk", "Night"),
    ] {
        let (_, calls) = again(&world, draft(&text.replace(old, new)), Some(&first)).await;
        assert_eq!(
            (calls.len(), calls[0].claims().last().unwrap().1),
            (1, "It opened in 1932."),
            "{old}"
        );
    }
}

#[tokio::test]
async fn scattered_edits_cost_one_call_and_an_edited_result_settles_nothing() {
    let (world, source) = (World::new(by_lamp, finds_the_page).await, register(300));
    let (mut first, _) = again(&world, against(&lamps(200), &source), None).await;
    let edited = lamps(200)
        .replace("lamp 50.", "lamp 250.")
        .replace("lamp 150.", "lamp 999.");
    let (second, calls) = again(&world, against(&edited, &source), Some(&first)).await;
    assert_eq!(
        (calls.len(), calls[0].claims().len(), second.passed),
        (1, 8, Some(false))
    );
    assert_eq!(
        json!(second)["claims"][0]["evidence"],
        json!(first)["claims"][0]["evidence"]
    );

    let mut forged = json!(second);
    (
        forged["claims"][149]["verdict"],
        forged["claims"][149]["reason"],
    ) = (json!("true"), Value::Null);
    first = Earlier::parse(&forged.to_string()).unwrap();
    let (third, calls) = again(&world, against(&edited, &source), Some(&first)).await;
    assert_eq!((calls[0].claims().len(), third.passed), (1, Some(false)));
}

/// Finds every year but 1932 wrong, and is down for a claim about gales.
fn strict(call: &Call) -> Reply {
    let year = call
        .claim()
        .split([' ', '.'])
        .find(|word| word.len() == 4 && word.starts_with('1'));
    match year.filter(|year| call.stage == "judge" && *year != "1932") {
        _ if call.claim().contains("gale") => Reply::Status(400),
        Some(year) => {
            let ids = call.ids_of("1932");
            let problem = json!({"words": year, "kind": "contradicted", "sentences": ids, "correction": "1932"});
            changed(
                call,
                json!({"verdict": "false", "supporting": [], "refuting": ids, "problems": [problem]}),
            )
        }
        None => usual(call),
    }
}

#[tokio::test]
async fn only_what_holds_now_or_is_gone_counts_as_fixed() {
    let world = World::new(strict, finds_the_page).await;
    let (first, _) = again(&world, draft("The Harlow footbridge opened in 1931."), None).await;
    for (text, change, how) in [
        ("The Harlow footbridge opened in 1931.", "open", None),
        ("The old Harlow footbridge opened in 1931.", "open", None),
        ("The Harlow footbridge opened in 1933.", "new", None),
        (
            "The Harlow footbridge opened in 1932.",
            "new",
            Some("corrected"),
        ),
        ("Walkers came in 1932.", "new", Some("removed")),
        (
            "The Harlow footbridge opened in a gale in 1932.",
            "new",
            None,
        ),
    ] {
        let (second, _) = again(&world, draft(text), Some(&first)).await;
        assert_eq!(changes(&second), json!([change]), "{text}");
        assert_eq!(json!(second)["fixed"][0]["how"].as_str(), how, "{text}");
    }
}

#[tokio::test]
async fn a_result_of_the_first_release_is_checked_again_and_compared() {
    let world = World::new(strict, finds_the_page).await;
    let task = draft("The Harlow footbridge opened in 1931.");
    let mut old = json!(again(&world, task.clone(), None).await.0);
    for field in ["reusable", "caveats", "passed", "created_at", "references"] {
        old.as_object_mut().unwrap().remove(field).unwrap();
    }
    old["claims"][0].as_object_mut().unwrap().remove("problems");
    let (second, calls) = again(
        &world,
        task,
        Some(&Earlier::parse(&old.to_string()).unwrap()),
    )
    .await;
    assert_eq!(
        (stages(&calls), changes(&second)),
        (vec!["judge"], json!(["open"]))
    );
}

#[tokio::test]
async fn a_summary_has_the_problems_and_counts_the_rest() {
    let world = World::new(strict, finds_the_page).await;
    let text: String = ('a'..='x')
        .map(|name| format!("Span {name}{name} opened in 1932. "))
        .collect();
    let (result, _) = again(&world, draft(&(text + "The deck opened in 1931.")), None).await;
    let [summary, standard] =
        [Detail::Summary, Detail::Standard].map(|detail| result.at_detail(detail));
    assert_eq!(
        (&summary["passed"], &summary["counts"]["true"]),
        (&json!(false), &json!(24))
    );
    let [wrong] = &summary["claims"].as_array().unwrap()[..] else {
        panic!("{summary}")
    };
    assert_eq!(
        (&wrong["position"], &wrong["problems"][0]["correction"]),
        (&json!(24), &json!("1932"))
    );
    assert!(
        5 * summary.to_string().len() < standard.to_string().len(),
        "{summary}"
    );
    assert!(standard.get("reusable").is_none());
}

#[tokio::test]
async fn each_seat_sees_only_its_own_earlier_findings_and_silence_fixes_none() {
    let seat = |call: &Call| {
        let kind = [
            ("seat_x", "risk"),
            ("seat_z", "concern"),
            ("seat_cs", "vulnerability"),
        ];
        let kind = kind.iter().find(|own| own.0 == call.stage).unwrap().1;
        let is_again = call.user.contains("<earlier-findings-");
        let text = format!(
            "{} {}",
            if is_again { "Later" } else { "First" },
            call.stage
        );
        let earlier_id = if is_again && call.stage == "seat_z" {
            "Z-1"
        } else {
            ""
        };
        let finding = json!({"kind": kind, "severity": "high", "text": text, "sentences": call.ids_of("coins"), "earlier_id": earlier_id});
        // X also names a finding that is not its own.
        let fixed = if call.stage == "seat_x" {
            json!(["X-1", "CS-1"])
        } else {
            json!([])
        };
        changed(
            call,
            json!({"findings": [finding], "fixed": fixed, "security_score": if is_again { 9.0 } else { 6.25 }}),
        )
    };
    let world = World::new(seat, finds_the_page).await;
    let (first, _) = again(
        &world,
        review("A toll booth. It takes coins.", |_| {}),
        None,
    )
    .await;
    assert_eq!(
        first.body.findings()[0].evidence[0].quote,
        "It takes coins."
    );
    let (second, calls) = again(
        &world,
        review("A toll booth. It takes cards.", |_| {}),
        Some(&first),
    )
    .await;
    for call in &calls {
        assert_eq!(call.user.matches("First seat_").count(), 1);
        assert!(
            call.user.contains(&format!("First {}", call.stage)) && !call.user.contains("6.25")
        );
    }
    let found: Value = second
        .body
        .findings()
        .iter()
        .map(|own| json!([own.text, own.change]))
        .collect();
    assert_eq!(
        found,
        json!([
            ["Later seat_x", "new"],
            ["Later seat_z", "open"],
            ["Later seat_cs", "new"],
            ["First seat_cs", "open"]
        ])
    );
    let second = json!(second);
    assert_eq!(
        second["fixed"],
        json!([{"text": "First seat_x", "id": "X-1", "how": "corrected"}])
    );
    assert_eq!(second["since"]["scores"]["security"], 6.25);
}

#[tokio::test]
async fn a_review_that_was_cut_short_asks_only_the_seats_that_it_lacks() {
    let down = |call: &Call| {
        if call.stage == "seat_z" {
            Reply::Status(400)
        } else {
            usual(call)
        }
    };
    let task = review("A toll booth.", |_| {});
    let (first, _) = again(&World::new(down, finds_the_page).await, task.clone(), None).await;
    let (second, calls) = again(&World::well().await, task, Some(&first)).await;
    assert_eq!(
        (stages(&calls), json!(second.status)),
        (vec!["seat_z"], json!("complete"))
    );
    assert!(
        Job::new(claim(|_| {}))
            .unwrap()
            .since(Earlier::of(second))
            .is_err()
    );
}
