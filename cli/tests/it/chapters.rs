//! A LaTeX draft on disk, whose chapters lie beside it.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use url::Url;

use crate::shell::Shell;
use crate::world::*;

const PRIVATE: &str = "The safe opens to 4711.";

/// The judge finds the year wrong. The main file has that year too, in a comment.
async fn thesis(body: &str) -> Shell {
    let judge = |call: &Call| match call.stage.as_str() {
        "judge" => {
            let ids = call.ids_of("walkers");
            let problem = json!({"kind": "contradicted", "words": "1923", "correction": "1932", "sentences": ids});
            changed(
                call,
                json!({"verdict": "false", "supporting": [], "refuting": ids, "problems": [problem]}),
            )
        }
        _ => usual(call),
    };
    let shell = Shell::new(World::new(judge, finds_the_page).await);
    std::fs::create_dir_all(shell.dir.path().join("t/parts")).unwrap();
    let wrong = CLAIM.replace("1932", "1923");
    shell.write("t/main.tex", format!("%\n%{wrong}\n{body}"));
    shell.write("t/parts/one.tex", "\\input{parts/two}");
    shell.write("t/parts/two.tex", format!("%\n\n{wrong}\n"));
    shell.write("t/source.txt", OPENED);
    shell
}

async fn check(shell: &Shell, more: &[&str]) -> Value {
    let own = [
        "verify",
        "--document",
        "t/main.tex",
        "--no-search",
        "--json",
    ];
    shell.run(&[&own, more].concat()).await.json()
}

#[tokio::test]
async fn a_chapter_is_checked_in_its_own_place_and_is_not_its_own_evidence() {
    let shell = thesis("\\include{parts/one}").await;
    let outputs = [
        "-o", "a.sarif", "-o", "a.patch", "-o", "a.xml", "-o", "a.html",
    ];
    let result = check(&shell, &[&["--evidence", "t"], &outputs[..]].concat()).await;
    let claim = &result["claims"][0];
    assert_eq!(
        claim["locator"],
        json!({"file": "parts/two.tex", "line": 3}),
        "{result}"
    );
    assert_eq!(claim["problems"][0]["correction"], "1932", "{result}");
    let sources = result["sources"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(sources.map(|own| &own["title"])),
        ["source.txt"]
    );
    assert!(!codes(&result).contains(&"part_unread"), "{result}");

    let sarif: Value = serde_json::from_str(&shell.read("a.sarif")).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "t/parts/two.tex"}, "region": {"startLine": 3}})
    );
    assert!(
        shell
            .read("a.xml")
            .contains(r#"file="t/parts/two.tex" line="3""#)
    );
    assert!(shell.read("a.html").contains("parts/two.tex:3"));
    assert_eq!(shell.read("a.patch"), "");
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_is_taken_in_from_outside_the_folder_or_from_a_hidden_or_other_file() {
    let shell = thesis("").await;
    let top = shell.dir.path();
    for name in ["private.tex", "t/.private.tex", "t/private.env"] {
        shell.write(name, PRIVATE);
    }
    std::os::unix::fs::symlink(top.join("private.tex"), top.join("t/link.tex")).unwrap();
    let absolute = top.join("private.tex").display().to_string();
    for name in [
        "../private",
        &absolute,
        "link",
        ".private",
        "private.env",
        "main",
        "absent",
    ] {
        shell.write("t/main.tex", format!("{CLAIM}\n\n\\input{{{name}}}"));
        let result = check(&shell, &["--evidence", "t/source.txt"]).await;
        assert!(warns(&result, "it takes in text from"), "{name}: {result}");
    }
    assert!(
        shell
            .world
            .calls()
            .iter()
            .all(|call| !call.user.contains(PRIVATE))
    );
}

#[tokio::test]
async fn stdio_reads_the_chapters_that_lie_within_the_roots() {
    let (files, shell) = (
        thesis(&format!("{CLAIM}\n\n\\input{{parts/one}}")).await,
        Shell::new(World::well().await),
    );
    let top = files.dir.path();
    for (root, is_read) in [("t", true), ("t/main.tex", false)] {
        let uri = Url::from_file_path(top.join(root)).unwrap();
        let params = json!({
            "name": "verify_document",
            "arguments": {"document": {"path": top.join("t/main.tex")}, "documents": [{"text": OPENED}], "search": false},
            "inputResponses": {"roots": {"roots": [{"uri": uri}]}},
            "_meta": {
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
            },
        });
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let mut server = shell.spawn(&["stdio"]);
        let (input, line) = (server.stdin.as_mut().unwrap(), format!("{request}\n"));
        input.write_all(line.as_bytes()).await.unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let reply = lines.next_line().await.unwrap().unwrap();
        let seen = (
            reply.contains("parts/two.tex"),
            reply.contains("it takes in text from parts/one"),
        );
        assert_eq!(seen, (is_read, !is_read), "{reply}");
    }
}
