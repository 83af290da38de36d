//! Hosts, origins, bodies and settings.

use std::fs::read_to_string;
use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzEncoder;
use reqwest::Method;
use serde_json::json;
use tribunal_core::limits::{EVIDENCE_DOCUMENTS, INFLATED_REQUEST_BYTES, REQUEST_BYTES};
use tribunal_server::{Placement, Server};

use crate::support::*;

async fn ping(client: &Client) -> Reply {
    client.rpc("ping", json!({})).await
}

#[tokio::test]
async fn only_the_servers_own_names_are_answered() {
    let deployment = Deployment::start(&[
        ("TRIBUNAL_ALLOWED_HOSTS", "Inner.test"),
        ("TRIBUNAL_PUBLIC_URL", "https://public.test/mcp/"),
    ])
    .await;
    let (client, lambda) = (deployment.anonymous(), deployment.lambda().await);
    for host in ["public.test", "INNER.test:8443", "localhost:1", "[::1]:1"] {
        assert_eq!(ping(&client.with("host", host)).await.status, 200, "{host}");
    }
    assert_eq!(ping(&lambda).await.status, 200);
    for host in [
        "other.test",
        "public.test.other.test",
        "a@public.test",
        "public.test:x",
        "",
    ] {
        for client in [&client, &lambda] {
            assert_eq!(ping(&client.with("host", host)).await.status, 403, "{host}");
            assert_eq!(client.with("host", host).get("/setup").await.status, 403);
        }
    }
    assert_eq!(ping(&client.with("host", FUNCTION_HOST)).await.status, 403);
}

#[tokio::test]
async fn one_list_drives_cors_and_the_origin_check() {
    let deployment =
        Deployment::start(&[("TRIBUNAL_ALLOWED_ORIGINS", "https://app.test:443/")]).await;
    let lambda = deployment.lambda().await;
    let preflight = async |client: &Client| {
        let asking = client.with(
            "access-control-request-headers",
            "authorization, mcp-method",
        );
        Reply::to(asking.request(Method::OPTIONS, "/mcp")).await
    };
    let allowed = lambda.with("origin", "https://app.test");
    let reply = preflight(&allowed).await;
    assert_eq!(reply.status, 204);
    assert_eq!(
        reply.header("access-control-allow-origin"),
        "https://app.test"
    );
    assert_eq!(
        reply.header("access-control-allow-headers"),
        "authorization, mcp-method"
    );
    assert_holds(reply.header("access-control-allow-methods"), &["POST"]);
    let reply = ping(&allowed).await;
    assert_eq!(
        (reply.status, reply.header("access-control-allow-origin")),
        (200, "https://app.test")
    );
    let challenge = allowed.call("list_history", json!({})).await;
    assert_holds(
        challenge.header("access-control-expose-headers"),
        &["www-authenticate"],
    );

    let reply = ping(&lambda).await;
    assert_eq!(
        (reply.status, reply.header("access-control-allow-origin")),
        (200, "")
    );
    for origin in [
        "https://other.test",
        "http://app.test",
        "https://app.test:8",
        "null",
        "http://localhost:6274",
    ] {
        let client = lambda.with("origin", origin);
        for reply in [preflight(&client).await, ping(&client).await] {
            assert_eq!(
                (reply.status, reply.header("access-control-allow-origin")),
                (403, ""),
                "{origin}"
            );
        }
    }
    let local_page = deployment
        .anonymous()
        .with("origin", "http://localhost:6274");
    assert_eq!(ping(&local_page).await.status, 200);
}

#[tokio::test]
async fn malformed_deep_wide_and_oversized_bodies_get_typed_refusals() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    for (body, status, code, words) in [
        (
            "{\"jsonrpc\":".to_owned(),
            400,
            -32700,
            "INVALID_INPUT: The body is not JSON",
        ),
        (String::new(), 400, -32700, "INVALID_INPUT"),
        (
            "{\"a\":".repeat(100_000),
            400,
            -32600,
            "INPUT_TOO_LARGE: The JSON is nested",
        ),
        (
            format!("[{}0]", "0,".repeat(1_000_000)),
            400,
            -32600,
            "INPUT_TOO_LARGE: The JSON holds",
        ),
        (
            " ".repeat(REQUEST_BYTES + 1),
            413,
            -32600,
            "INPUT_TOO_LARGE: The request body",
        ),
        (" ".repeat(REQUEST_BYTES * 10), 413, -32600, "4,194,304"),
        ("{\"id\":1}".to_owned(), 400, -32600, "Invalid request"),
    ] {
        let reply = client.post(body).await;
        assert_eq!(
            (reply.status, &reply.json()["error"]["code"]),
            (status, &json!(code)),
            "{words}"
        );
        assert_holds(&reply.error(), &[words]);
    }
    assert_eq!(
        ping(&client.with("content-type", "text/plain"))
            .await
            .status,
        415
    );
    let smuggled = claim(json!({ "documents": "[".repeat(1_000) }));
    client.refused("verify", smuggled, "INPUT_TOO_LARGE").await;
}

#[tokio::test]
async fn the_largest_valid_requests_pass() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    let mut body = Client::message("ping", json!({})).to_string();
    body.push_str(&" ".repeat(REQUEST_BYTES - body.len()));
    assert_eq!(client.post(body).await.result(), json!({}));
    let one = json!({ "title": "T", "url": "https://docs.test/", "text": EVIDENCE });
    let documents = json!({ "documents": vec![one; EVIDENCE_DOCUMENTS], "wait_seconds": 280 });
    assert_eq!(
        client.ok("verify", claim(documents)).await["status"],
        "complete"
    );
}

#[tokio::test]
async fn shutdown_ends_the_server_although_a_call_is_waiting() {
    let deployment = Deployment::start(&[]).await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let server = Server::new(deployment.parts(&[]), Placement::Listening(address)).unwrap();
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let serving = tokio::spawn(server.serve(listener, stopped));
    deployment.model.hold(&["judge"]);
    let client = Client::new(format!("http://{address}"));
    let mut waiting = client
        .follow("verify", claim(json!({ "wait_seconds": 280 })))
        .await;
    let first = waiting.until("Waiting").await;
    drop(stop);
    serving.await.unwrap().unwrap();
    let run = json!({ "run_id": first.rsplit(' ').next(), "wait_seconds": 0 });
    assert_eq!(
        deployment.anonymous().ok("get_result", run).await["status"],
        "running"
    );
}

#[test]
fn every_test_that_the_security_page_names_exists() {
    fn sources(path: &Path) -> String {
        match path.read_dir() {
            Ok(entries) => entries
                .map(|entry| sources(&entry.unwrap().path()))
                .collect(),
            Err(_)
                if ["rs", "py"]
                    .iter()
                    .any(|own| path.extension() == Some(own.as_ref())) =>
            {
                read_to_string(path).unwrap()
            }
            Err(_) => String::new(),
        }
    }
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let (code, page) = (
        sources(shared)
            + &sources(&shared.join("../tests/e2e"))
            + &sources(&shared.join("../tests/browser")),
        read_to_string(shared.join("../docs/security.md")).unwrap(),
    );
    let cells = page
        .lines()
        .filter_map(|row| row.strip_suffix("` |")?.rsplit_once("| `"));
    let names: Vec<_> = cells.flat_map(|(_, names)| names.split("`, `")).collect();
    assert!(!names.is_empty());
    for name in names {
        assert!(
            ["fn", "def"]
                .iter()
                .any(|word| code.contains(&format!("{word} {name}("))),
            "no test is named {name}"
        );
    }
}

#[tokio::test]
async fn a_wrong_setting_stops_the_server_and_is_named() {
    let deployment = Deployment::start(&[]).await;
    let placement = Placement::Listening("127.0.0.1:1".parse().unwrap());
    let issuer = ("TRIBUNAL_OAUTH_ISSUER", "https://127.0.0.1:1/");
    let cases: &[(&[_], _)] = &[
        (&[("TRIBUNAL_ANONYMOUS", "all")], "TRIBUNAL_ANONYMOUS"),
        (&[("TRIBUNAL_RATE_LIMIT", "-1")], "TRIBUNAL_RATE_LIMIT"),
        (&[("TRIBUNAL_MAX_WAITS", "many")], "TRIBUNAL_MAX_WAITS"),
        (
            &[("TRIBUNAL_COORDINATION", "maybe")],
            "TRIBUNAL_COORDINATION",
        ),
        (&[("TRIBUNAL_DISABLED_TOOLS", "verfy")], "verify_document"),
        (
            &[("TRIBUNAL_ALLOWED_HOSTS", "https://a.test")],
            "TRIBUNAL_ALLOWED_HOSTS",
        ),
        (
            &[("TRIBUNAL_ALLOWED_ORIGINS", "a.test")],
            "TRIBUNAL_ALLOWED_ORIGINS",
        ),
        (&[("TRIBUNAL_PUBLIC_URL", "a.test")], "TRIBUNAL_PUBLIC_URL"),
        (
            &[("TRIBUNAL_IMPORT_HOSTS", "*.a.test")],
            "TRIBUNAL_IMPORT_HOSTS",
        ),
        (
            &[("TRIBUNAL_OAUTH_ISSUER", "http://issuer.test")],
            "https URL",
        ),
        (&[issuer], "TRIBUNAL_OAUTH_SUBJECTS"),
        (&[issuer, ("TRIBUNAL_OAUTH_SCOPE", "a b")], "one scope"),
        (
            &[issuer, ("TRIBUNAL_OAUTH_SCOPE", "a")],
            "TRIBUNAL_OAUTH_AUDIENCE",
        ),
    ];
    for (changes, named) in cases {
        let refusal = Server::new(deployment.parts(changes), placement)
            .err()
            .unwrap();
        assert_holds(&refusal.message, &[named]);
    }
}

#[tokio::test]
async fn a_body_in_gzip_is_inflated_up_to_its_limit() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous().with("content-encoding", "gzip");
    let ping = Client::message("ping", json!({})).to_string();
    let limit = INFLATED_REQUEST_BYTES;
    for (spaces, status, said) in [
        (REQUEST_BYTES, 200, "result"),
        (limit, 413, "inflates past"),
    ] {
        let (json, mut packed) = (ping.clone() + &" ".repeat(spaces), Vec::new());
        let mut encoder = GzEncoder::new(json.as_bytes(), Compression::fast());
        encoder.read_to_end(&mut packed).unwrap();
        let reply = Reply::to(client.request(Method::POST, "/mcp").body(packed)).await;
        assert_eq!(reply.status, status);
        assert_holds(&reply.text, &[said]);
    }
    let plain = client.post(ping).await;
    assert_eq!(plain.status, 400);
    assert_holds(&plain.text, &["not the gzip"]);
}

#[tokio::test]
async fn an_earlier_result_with_too_many_values_is_not_parsed() {
    let deployment = Deployment::start(&[]).await;
    let owner = deployment.owner("ada").await;
    let many = format!("[{}0]", "0,".repeat(1_500_001));
    let hidden = json!({ "reusable": BASE64_STANDARD.encode(&many) }).to_string();
    for since in [format!("{{\"claims\":{many}}}"), hidden] {
        let arguments = claim(json!({ "since": since }));
        let said = owner.refused("verify", arguments, "INPUT_TOO_LARGE").await;
        assert_holds(&said, &["1,500,000 values"]);
    }
}
