use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::shell::{Ran, Shell};
use crate::world::*;

#[tokio::test]
async fn a_verdict_is_printed_plainly_with_its_quotation() {
    let ran = Shell::new(World::well().await)
        .run(&["verify", CLAIM])
        .await;
    let notice = "To search, words of your text go to SearXNG (127.0.0.1). Any links that it cites \
        are visited.\n";
    assert_eq!((ran.code, ran.err.as_str()), (0, notice));
    assert!(ran.out.starts_with("✓ TRUE"), "{ran:?}");
    assert!(ran.out.contains(OPENED) && !ran.out.contains('\u{1b}'));
}

#[tokio::test]
async fn standard_input_and_files_are_read_as_people_save_them() {
    let shell = Shell::new(World::well().await);
    let utf16 = |text: &str| -> Vec<u8> {
        let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
        units.flat_map(u16::to_le_bytes).collect()
    };
    shell.write("notes.txt", utf16(&format!("{OPENED}\r\n")));
    let arguments = ["verify", "--evidence", "notes.txt", "--no-search", "--json"];
    let result = shell
        .pipe(&utf16(&format!("{CLAIM}\r\n")), &arguments)
        .await
        .json();
    assert_eq!(result["claim"], CLAIM);
    assert_eq!(result["evidence"][0]["quote"], OPENED);
    assert_eq!(result["sources"][0]["title"], "notes.txt");
    assert!(shell.world.queries().is_empty());

    let code = "    if a < b && c {\n        go()\n    }";
    assert_eq!(
        shell.pipe(code.as_bytes(), &["review", "Code"]).await.code,
        0
    );
    assert!(shell.world.calls().last().unwrap().user.contains(code));
}

#[tokio::test]
async fn bad_input_exits_with_1_and_names_the_cause_before_any_model_call() {
    let shell = Shell::new(World::well().await);
    shell.write("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    shell.write("draft.md", CLAIM);
    let long = "a".repeat(2_001);
    let cases: [(&[&str], &str); 15] = [
        (&["verify", CLAIM, "--as-of", "24-06-01"], "YYYY-MM-DD"),
        (
            &["verify", CLAIM, "--fail-on", "contradiction"],
            "figure_conflict",
        ),
        (&["verify"], "INVALID_INPUT: claim_text is blank"),
        (
            &["verify", CLAIM, "--max-claims", "3"],
            "cannot be used with",
        ),
        (&["verify", &long], "INPUT_TOO_LARGE"),
        (
            &["verify", CLAIM, "--strategy", "tarot"],
            "Unknown strategy: tarot",
        ),
        (
            &["verify", CLAIM, "--depth", "abyssal"],
            "quick, standard, deep",
        ),
        (&["verify", CLAIM, "--provider", "nobody"], "anthropic"),
        (
            &["verify", CLAIM, "--provider", "groq"],
            "--model names the provider groq",
        ),
        (
            &["verify", CLAIM, "--evidence", "absent.txt"],
            "absent.txt cannot be read",
        ),
        (&["verify", "--document", "photo.png"], "image"),
        (
            &["verify", CLAIM, "--output", "absent/out.json"],
            "cannot be written",
        ),
        (
            &["verify", CLAIM, "--output", "out.rtf"],
            ".json, .md, .html, .sarif, .xml, .patch, .bib, .docx, .pdf and .xlsx",
        ),
        (
            &["verify", "--document", "draft.md", "-o", "./draft.md"],
            "also an input",
        ),
        (
            &["review", "A", "B", "--template", "none"],
            "security-api-review",
        ),
    ];
    for (arguments, cause) in cases {
        let ran = shell.run(arguments).await;
        assert_eq!((ran.code, ran.out.as_str()), (1, ""), "{ran:?}");
        assert!(ran.err.contains(cause), "{cause} is not in {ran:?}");
    }
    assert!(shell.world.calls().is_empty());
    assert_eq!(shell.read("draft.md"), CLAIM);
}

#[tokio::test]
async fn an_incomplete_result_is_still_printed_and_exits_with_2() {
    let shell = Shell::new(World::new(|_| Reply::Status(401), finds_the_page).await);
    for arguments in [&["verify", CLAIM][..], &["review", "Tolls", "A toll."]] {
        let ran = shell.run(arguments).await;
        assert_eq!(ran.code, 2);
        assert!(
            ran.out.contains("OPENAI_API_KEY") && !ran.out.contains(OPERATOR_KEY),
            "{ran:?}"
        );
    }
}

#[tokio::test]
async fn fail_on_stops_a_pipeline_only_for_what_it_names() {
    let model = |call: &Call| {
        let mut reply = answer(call);
        reply["security_score"] = json!(3);
        Reply::Json(reply)
    };
    let shell = Shell::new(World::new(model, finds_the_page).await);
    shell.write("two.txt", format!("{CLAIM} The footbridge has 4 lamps."));
    let cases: [(&[&str], i32); 8] = [
        (&["verify", CLAIM, "--fail-on", "false,inconclusive"], 0),
        (&["verify", CLAIM, "--fail-on", "true"], 3),
        (
            &["verify", "--document", "two.txt", "--fail-on", "false"],
            0,
        ),
        (&["verify", "--document", "two.txt", "--max-claims", "1"], 0),
        (
            &[
                "verify",
                "--document",
                "two.txt",
                "--max-claims",
                "1",
                "--fail-on",
                "false",
            ],
            3,
        ),
        (&["review", "A", "B", "--fail-on", "reject"], 0),
        (&["review", "A", "B", "--fail-on", "revise"], 3),
        (
            &["review", "A", "B", "--fail-on", "proceed_with_caution"],
            3,
        ),
    ];
    for (arguments, code) in cases {
        assert_eq!(shell.run(arguments).await.code, code, "{arguments:?}");
    }
}

#[tokio::test]
async fn output_takes_its_format_from_the_file_name() {
    let shell = Shell::new(World::well().await);
    shell.write("draft.md", format!("# Lamps\n\nNobody minded. {CLAIM}"));
    for name in ["out.json", "out.md", "out.html"] {
        let ran = shell
            .run(&["verify", "--document", "draft.md", "-o", name])
            .await;
        assert_eq!(ran.code, 0, "{ran:?}");
    }
    let json: serde_json::Value = serde_json::from_str(&shell.read("out.json")).unwrap();
    assert_eq!(json["claims"][2]["passage"], CLAIM);
    assert!(shell.read("out.md").starts_with('#'));
    assert!(shell.read("out.html").contains("Nobody minded."));
}

#[tokio::test]
async fn the_model_flag_wins_over_the_environment() {
    let mut world = World::well().await;
    world.settings.set("TRIBUNAL_MODEL_JUDGE", "openai");
    let shell = Shell::new(world);
    let result = shell
        .run(&["verify", CLAIM, "-m", "local/mine", "--json"])
        .await
        .json();
    assert_eq!(
        (&result["provider"], &result["model"]),
        (&json!("local"), &json!("mine"))
    );
}

#[cfg(unix)]
#[tokio::test]
async fn ctrl_c_cancels_the_run() {
    let shell = Shell::new(World::new(|_| Reply::Never, finds_the_page).await);
    let child = shell.spawn(&["verify", CLAIM, "--json"]);
    while shell.world.calls().is_empty() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let interrupt = format!("kill -INT {}", child.id().unwrap());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &interrupt])
            .status()
            .unwrap()
            .success()
    );
    let ran = Ran::of(child).await;
    assert_eq!((ran.code, &ran.json()["status"]), (2, &json!("cancelled")));
}

#[tokio::test]
async fn stdio_speaks_only_mcp_on_standard_output_and_logs_no_text() {
    let shell = Shell::new(World::well().await);
    let mut child = shell.spawn(&["stdio"]);
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let call =
        json!({"name": "verify", "arguments": {"claim_text": CLAIM, "save_to_history": true}});
    let mut input = child.stdin.take().unwrap();
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
    ] {
        input
            .write_all(format!("{message}\n").as_bytes())
            .await
            .unwrap();
    }
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut next = async || -> serde_json::Value {
        serde_json::from_str(&lines.next_line().await.unwrap().unwrap()).unwrap()
    };
    assert_eq!(next().await["id"], 1);
    assert_eq!(
        next().await["result"]["structuredContent"]["verdict"],
        "true"
    );
    drop(input);
    let ran = Ran::of(child).await;
    assert_eq!(ran.code, 0);
    assert!(
        ran.err.contains("stage ended") && !ran.err.contains("Harlow"),
        "{ran:?}"
    );
    assert!(shell.run(&["history", "list"]).await.out.contains(CLAIM));
}

#[tokio::test]
async fn doctor_tries_each_route_and_source_and_never_shows_a_key() {
    let healthy = Shell::new(World::well().await).run(&["doctor"]).await;
    assert_eq!(
        (healthy.code, healthy.out.matches("ok  stage").count()),
        (0, 5),
        "{healthy:?}"
    );
    let only_tiny = |call: &Call| match call.user.len() {
        ..20_000 => usual(call),
        _ => Reply::Status(413),
    };
    let small = Shell::new(World::new(only_tiny, finds_the_page).await);
    assert_eq!(small.run(&["doctor", "--quick"]).await.code, 0);
    let ran = small.run(&["doctor"]).await;
    assert_eq!(
        (ran.code, ran.out.matches("FAILED  stage").count()),
        (2, 4),
        "{ran:?}"
    );
    assert!(
        healthy.out.contains("Keys present: OPENAI_API_KEY") && healthy.out.contains("searxng")
    );
    let broken = Shell::new(World::new(|_| Reply::Status(401), |_| None).await);
    let ran = broken.run(&["doctor"]).await;
    assert_eq!(
        (ran.code, ran.out.matches("FAILED  ").count()),
        (2, 2),
        "{ran:?}"
    );
    assert!(ran.out.contains("PROVIDER_AUTH_FAILED"));
    assert!(!(healthy.out + &ran.out).contains(OPERATOR_KEY));
    let mut world = World::well().await;
    world.settings.set("TRIBUNAL_ANONYMOUS", "everyone");
    let refused = Shell::new(world).run(&["doctor"]).await;
    assert!(refused.code == 1 && refused.err.contains("TRIBUNAL_ANONYMOUS"));
}

#[tokio::test]
async fn help_has_examples_and_completions_know_the_flags() {
    let shell = Shell::new(World::well().await);
    let help = shell.run(&["verify", "--help"]).await;
    assert!(help.code == 0 && help.out.contains("Examples:"));
    assert!(
        shell
            .run(&["completions", "bash"])
            .await
            .out
            .contains("--fail-on")
    );
}

#[tokio::test]
async fn fail_on_takes_problems_and_caveats_and_strict_takes_no_doubt() {
    let model = |call: &Call| {
        let problem = |words, kind, correction| json!({"problems": [{"words": words, "kind": kind, "sentences": ["P1.1"], "correction": correction}]});
        changed(
            call,
            match call.claim() {
                claim if claim.contains("June") => problem("June", "contradicted", "May"),
                claim if claim.contains("proudly") => problem("proudly", "unconfirmed", ""),
                "Yes." => json!({"checkable": false}),
                _ => json!({}),
            },
        )
    };
    let shell = Shell::new(World::new(model, finds_the_page).await);
    shell.write("yes.txt", "Yes.");
    let wrong = "The Harlow footbridge opened in June 1932.";
    let vague = "The Harlow footbridge opened proudly in 1932.";
    let unseen = "The Harlow footbridge opened in 1923.";
    for (subject, gate, code) in [
        (wrong, "--fail-on=contradicted,misquoted", 3),
        (wrong, "--fail-on=unconfirmed,false", 0),
        (vague, "--fail-on=contradicted,misquoted", 0),
        (vague, "--fail-on=unconfirmed", 3),
        (vague, "--strict", 3),
        (unseen, "--fail-on=contradicted", 0),
        (unseen, "--fail-on=figure_conflict", 3),
        (unseen, "--strict", 3),
        (CLAIM, "--strict", 0),
        ("--document=yes.txt", "--strict", 3),
        ("--document=yes.txt", "--fail-on=no_claims", 3),
    ] {
        let ran = shell.run(&["verify", subject, gate]).await;
        assert_eq!(ran.code, code, "{subject} {gate}: {ran:?}");
    }
    let shown = shell.run(&["verify", wrong]).await.out;
    assert!(
        ["Contradicted", "“June”", OPENED, "“May”"]
            .iter()
            .all(|part| shown.contains(part)),
        "{shown}"
    );
    let review = ["review", "A", "B", "--search", "--fail-on"];
    let nothing = Shell::new(World::new(usual, |_| Some(Vec::new())).await);
    for (unwanted, code) in [("reject,seats_without_evidence", 3), ("reject,veto", 0)] {
        assert_eq!(
            nothing.run(&[&review[..], &[unwanted]].concat()).await.code,
            code
        );
    }
}
