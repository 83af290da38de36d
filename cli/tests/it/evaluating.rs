use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::shell::Shell;
use crate::world::*;

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\r\n")).collect()
}

fn with_data(world: World) -> Shell {
    let shell = Shell::new(world);
    let corpus = [
        json!({"id": "bridge", "url": "https://a.example/", "text": OPENED}),
        json!({"id": 7, "text": "Herons nest by the weir."}),
        // Too long to show whole, so that retrieval has to choose.
        json!({"id": 8, "text": "Minutes were taken and approved. ".repeat(4_000)}),
    ];
    let claims = [
        json!({"id": 1, "claim": CLAIM, "label": true, "gold_docs": ["bridge"]}),
        json!({"id": 2, "claim": "The footbridge is steel.", "label": "false", "gold_docs": [7]}),
        json!({"id": 3, "claim": "Zebras hum.", "label": "not_enough_evidence"}),
    ];
    shell.write("corpus.jsonl", lines(&corpus));
    shell.write("claims.jsonl", format!("\u{feff}{}", lines(&claims)));
    shell
}

fn eval(more: &[&'static str]) -> Vec<&'static str> {
    [
        &["eval", "claims.jsonl", "--corpus", "corpus.jsonl", "--json"],
        more,
    ]
    .concat()
}

#[tokio::test]
async fn retrieval_alone_needs_no_model() {
    let shell = with_data(World::well().await);
    let figures = shell.run(&eval(&["--retrieval-only"])).await.json();
    assert_eq!(
        figures,
        json!({"retrieval_hit_rate": {"count": 1, "of": 2, "rate": 0.5}})
    );
    assert!(shell.world.calls().is_empty());
}

#[tokio::test]
async fn a_second_run_resumes_with_only_the_claims_that_failed() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mended = is_mended.clone();
    let model =
        move |call: &Call| match call.user.contains("steel") && !mended.load(Ordering::SeqCst) {
            true => Reply::Status(402),
            false => usual(call),
        };
    let shell = with_data(World::new(model, finds_the_page).await);
    let arguments = eval(&["--results", "results.jsonl"]);
    let first = shell.run(&arguments).await;
    assert_eq!((first.code, &first.json()["failed"]), (2, &json!(1)));
    assert!(first.err.contains("[3/3]"));

    is_mended.store(true, Ordering::SeqCst);
    shell.write(
        "results.jsonl",
        shell.read("results.jsonl") + "{\"row\":\"cut sh",
    );
    let second = shell.run(&arguments).await;
    assert_eq!((second.code, shell.world.calls().len()), (0, 3));
    let figures = second.json();
    for (name, count, of) in [
        ("accuracy", 2, 3),
        ("false_called_true", 1, 1),
        ("abstentions", 1, 3),
        ("retrieval_hit_rate", 1, 2),
    ] {
        assert_eq!(
            (&figures[name]["count"], &figures[name]["of"]),
            (&json!(count), &json!(of))
        );
    }
    assert_eq!(shell.run(&arguments).await.json(), figures);
    assert_eq!(shell.world.calls().len(), 3);
}

#[tokio::test]
async fn results_from_other_routes_options_or_evidence_are_not_resumed() {
    let mut shell = with_data(World::well().await);
    let judged = async |shell: &Shell, more: &[&'static str]| {
        let judges = || {
            shell
                .world
                .calls()
                .iter()
                .filter(|own| own.stage == "judge")
                .count()
        };
        let before = judges();
        let arguments = eval(&[&["--results", "results.jsonl"], more].concat());
        let ran = shell.run(&arguments).await;
        assert_eq!(ran.code, 0, "{ran:?}");
        judges() - before
    };
    let all = judged(&shell, &[]).await;
    assert!(all > 0);
    assert_eq!(judged(&shell, &["-m", "local/other"]).await, all);
    assert!(judged(&shell, &["--depth", "standard"]).await >= all);
    assert_eq!(judged(&shell, &[]).await, 0);
    let more = lines(&[json!({"id": 9, "text": "Otters swim."})]);
    shell.write("corpus.jsonl", shell.read("corpus.jsonl") + &more);
    assert_eq!(judged(&shell, &[]).await, all);
    (shell.world.settings).set("TRIBUNAL_MODEL_SEARCH", "local/other");
    assert_eq!(judged(&shell, &[]).await, all);
}

#[tokio::test]
async fn an_earlier_versions_results_are_refused_and_left_alone() {
    let shell = with_data(World::well().await);
    let old = lines(&[json!({"format": 1, "setup": "local/model, depth quick"})]);
    shell.write("results.jsonl", &old);
    let ran = shell.run(&eval(&["--results", "results.jsonl"])).await;
    assert!(
        ran.code == 1 && ran.err.contains("earlier version"),
        "{ran:?}"
    );
    assert_eq!(shell.read("results.jsonl"), old);
    assert!(shell.world.calls().is_empty());
}

#[tokio::test]
async fn an_outage_stops_the_rows_and_gives_no_score() {
    let shell = Shell::new(World::new(|_| Reply::Status(402), finds_the_page).await);
    let row = |id| json!({"id": id, "claim": CLAIM, "documents": [OPENED], "supported": true});
    shell.write("rows.jsonl", lines(&Vec::from_iter((0..60).map(row))));
    let ran = shell.run(&["eval", "rows.jsonl", "--json"]).await;
    assert_eq!((ran.code, &*ran.out), (2, ""), "{ran:?}");
    assert!(ran.err.contains("no score") && shell.world.calls().len() < 60);
}

#[tokio::test]
async fn a_bad_row_is_named_by_its_line() {
    let shell = with_data(World::well().await);
    let good = json!({"id": 1, "claim": CLAIM, "label": "true"});
    for (bad, cause) in [
        (
            json!({"id": 2, "claim": CLAIM, "label": "maybe"}),
            "the label maybe",
        ),
        (json!({"id": 2, "label": "true"}), "missing field `claim`"),
        (
            json!({"id": 2, "claim": CLAIM, "label": "true", "gold_docs": ["x"]}),
            "x is not in",
        ),
        (good.clone(), "the id 1 is repeated"),
    ] {
        shell.write("claims.jsonl", lines(&[good.clone(), bad]));
        let ran = shell.run(&eval(&[])).await;
        assert!(
            ran.code == 1 && ran.err.contains(&format!("line 2: {cause}")),
            "{ran:?}"
        );
    }
}

#[tokio::test]
async fn a_route_with_fallbacks_is_not_scored_as_one_model() {
    let mut world = World::well().await;
    world
        .settings
        .set("TRIBUNAL_MODEL", "openai/one,openai/two");
    let shell = with_data(world);
    let refused = shell.run(&eval(&[])).await;
    assert!(refused.code == 1 && refused.err.contains("fallback routes"));
    assert!(shell.world.calls().is_empty());
}

#[tokio::test]
async fn rows_with_their_own_documents_are_scored_by_passed() {
    let shell = Shell::new(World::well().await);
    let rows = [
        json!({"claim": CLAIM, "documents": [{"text": OPENED}], "supported": true}),
        json!({"id": 7, "text": OPENED, "question": "When?", "documents": [OPENED], "supported": "TRUE"}),
        json!({"claim": CLAIM, "documents": OPENED, "supported": false}),
    ];
    shell.write("rows.jsonl", lines(&rows));
    let arguments = ["eval", "rows.jsonl", "--json", "--results", "results.jsonl"];
    let figures = shell.run(&arguments).await.json();
    assert_eq!(
        (&figures["rows"], &figures["balanced_accuracy"]),
        (&json!(3), &json!(0.5)),
        "{figures}"
    );
    assert_eq!(
        (
            &figures["unsupported_passed"]["count"],
            &figures["supported_passed"]["count"]
        ),
        (&json!(1), &json!(2))
    );
    assert!(
        figures["calibration_error_interval"][1].as_f64() > figures["calibration_error"].as_f64()
    );
    let open = ["left_to_a_person", "supported_contradicted"].map(|own| &figures[own]["count"]);
    assert_eq!(open, [0, 0]);
    let calls = shell.world.calls();
    assert!(calls.iter().any(|call| call.user.contains("When?")));
    assert_eq!(shell.run(&arguments).await.json(), figures);
    assert_eq!(shell.world.calls().len(), calls.len());

    for (bad, cause) in [
        (
            json!({"claim": CLAIM, "supported": true}),
            "it has no documents",
        ),
        (
            json!({"documents": [OPENED], "supported": true}),
            "it must have either claim or text",
        ),
        (
            json!({"claim": CLAIM, "documents": [OPENED], "supported": "maybe"}),
            "supported is maybe",
        ),
    ] {
        shell.write("rows.jsonl", lines(&[rows[0].clone(), bad]));
        let ran = shell.run(&arguments).await;
        assert!(
            ran.code == 1 && ran.err.contains(&format!("line 2: {cause}")),
            "{ran:?}"
        );
    }
}
