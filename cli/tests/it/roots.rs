//! Paths over stdio, for a client that has no handshake in which to offer its roots.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use url::Url;

use crate::shell::Shell;
use crate::world::*;

/// Each call goes to a new process, since the server may keep nothing between a call's rounds.
async fn verify(shell: &Shell, capabilities: &Value, document: &Value, answers: Value) -> Value {
    let params = json!({
        "name": "verify",
        "arguments": {"claim_text": CLAIM, "documents": [document], "search": false},
        "inputResponses": answers,
        "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": capabilities,
        },
    });
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let mut server = shell.spawn(&["stdio"]);
    let (input, line) = (server.stdin.as_mut().unwrap(), format!("{request}\n"));
    input.write_all(line.as_bytes()).await.unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let line = lines.next_line().await.unwrap().unwrap();
    let mut reply: Value = serde_json::from_str(&line).unwrap();
    assert!(reply["result"].is_object(), "{reply}");
    reply["result"].take()
}

fn is_outside(result: &Value) -> bool {
    result["isError"] == true && result.to_string().contains("not in the client's roots")
}

#[tokio::test]
async fn a_path_is_read_within_the_roots_that_the_client_sends_on_request() {
    let (shell, elsewhere) = (
        Shell::new(World::well().await),
        tempfile::tempdir().unwrap(),
    );
    let root = elsewhere.path().join("our notes");
    std::fs::create_dir(&root).unwrap();
    std::fs::write(root.join("bridge.md"), OPENED).unwrap();
    std::fs::write(elsewhere.path().join("private.md"), OPENED).unwrap();
    let (has_roots, inside) = (json!({"roots": {}}), json!({"path": "bridge.md"}));

    let asked = verify(&shell, &has_roots, &inside, json!({})).await;
    assert_eq!(asked["resultType"], "input_required", "{asked}");
    let requests = Vec::from_iter(asked["inputRequests"].as_object().unwrap());
    let [(key, request)] = requests[..] else {
        panic!("{asked}");
    };
    assert_eq!(request["method"], "roots/list");

    let uri = Url::from_file_path(&root).unwrap();
    let listed = json!({key: {"roots": [{"uri": uri}]}});
    for (document, answers) in [
        (&json!({"path": "../private.md"}), listed.clone()),
        (&inside, json!({key: {"roots": []}})),
        (&inside, json!({key: "no list"})),
    ] {
        let refused = verify(&shell, &has_roots, document, answers).await;
        assert!(is_outside(&refused), "{refused}");
    }
    assert!(shell.world.calls().is_empty());

    let result = verify(&shell, &has_roots, &inside, listed).await;
    assert_eq!(result["structuredContent"]["verdict"], "true", "{result}");
}

#[tokio::test]
async fn roots_are_asked_for_only_with_a_path_and_of_a_client_that_has_them() {
    let shell = Shell::new(World::well().await);
    shell.write("bridge.md", OPENED);
    for (capabilities, document) in [
        (json!({"roots": {}}), json!({"text": OPENED})),
        (json!({}), json!({"path": "bridge.md"})),
    ] {
        let result = verify(&shell, &capabilities, &document, json!({})).await;
        assert_eq!(result["structuredContent"]["verdict"], "true", "{result}");
    }
}
