//! Every tool and resource, against an anonymous caller, another owner and a revoked key.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

/// It is in every record of the first owner's, and must reach nobody else.
const SECRET: &str = "zebra-secret";

/// The ids of one owner's records, or of none.
struct Ids {
    saved_run: Value,
    open_run: Value,
    template: Value,
    handoff: Value,
}

#[derive(Clone, Copy, PartialEq)]
enum Anonymous {
    Challenged,
    Answered,
}

struct Row {
    /// A tool, a resource or a prompt.
    subject: String,
    message: Value,
    anonymous: Anonymous,
}

fn rows(ids: &Ids) -> Vec<Row> {
    use Anonymous::*;
    let row = |subject: &str, method, params, anonymous| Row {
        subject: subject.to_owned(),
        message: Client::message(method, params),
        anonymous,
    };
    let tool = |name, arguments, anonymous| {
        row(
            name,
            "tools/call",
            json!({ "name": name, "arguments": arguments }),
            anonymous,
        )
    };
    let resource = |uri, anonymous| row(uri, "resources/read", json!({ "uri": uri }), anonymous);
    let (nothing, custom) = (|| json!({}), || json!({ "template_id": ids.template }));
    let mut rows = vec![
        tool("run_full_trinity", concept(custom()), Challenged),
        tool("consult_agent_x", concept(custom()), Challenged),
        tool("consult_agent_z", concept(custom()), Challenged),
        tool("consult_agent_cs", concept(custom()), Challenged),
        tool("list_history", nothing(), Challenged),
        tool("list_prompt_templates", nothing(), Answered),
        tool("get_prompt_template", custom(), Challenged),
        tool("export_prompt_template", custom(), Challenged),
        tool("get_template_statistics", nothing(), Answered),
        tool(
            "import_template_from_url",
            json!({ "url": "nowhere" }),
            Challenged,
        ),
        tool(
            "coordination_handoff_read",
            json!({ "count": 50 }),
            Challenged,
        ),
        tool("coordination_team_status", nothing(), Challenged),
        resource("genesis://history/latest", Challenged),
        resource("genesis://history/all", Challenged),
        resource("genesis://state/project_info", Answered),
        resource("genesis://config/master_prompt", Answered),
        resource("ui://tribunal/result.html", Answered),
        row("prompts/list", "prompts/list", nothing(), Answered),
        row(
            "prompts/get",
            "prompts/get",
            json!({ "name": ids.template }),
            Challenged,
        ),
    ];
    for run_id in [&ids.saved_run, &ids.open_run] {
        rows.push(tool(
            "get_result",
            json!({ "run_id": run_id, "wait_seconds": 0 }),
            Answered,
        ));
        rows.push(tool("cancel_run", json!({ "run_id": run_id }), Answered));
    }
    for (kind, id) in [
        ("history", &ids.saved_run),
        ("template", &ids.template),
        ("handoff", &ids.handoff),
    ] {
        rows.push(tool(
            "delete_records",
            json!({ "kind": kind, "id": id }),
            Challenged,
        ));
        rows.push(tool(
            "delete_records",
            json!({ "kind": kind, "all": true }),
            Challenged,
        ));
    }
    rows
}

/// These name no record and make a new one, so their answers differ from call to call.
fn writes() -> [(&'static str, Value, Anonymous); 5] {
    let saving = || json!({ "save_to_history": true });
    [
        ("verify", claim(saving()), Anonymous::Answered),
        ("verify_document", document(saving()), Anonymous::Answered),
        (
            "verify_references",
            json!({ "text": "doi:10.5555/a", "save_to_history": true }),
            Anonymous::Answered,
        ),
        (
            "register_custom_template",
            template(json!({})),
            Anonymous::Challenged,
        ),
        (
            "coordination_handoff_create",
            handoff(json!({})),
            Anonymous::Challenged,
        ),
    ]
}

fn unused_ids() -> Ids {
    Ids {
        saved_run: json!("0".repeat(32)),
        open_run: json!("1".repeat(32)),
        template: json!("custom-0000000000000000"),
        handoff: json!("handoff-0000000000000000"),
    }
}

async fn fill(deployment: &Deployment, owner: &Client) -> Ids {
    let saved =
        claim(json!({ "claim_text": format!("The harbour {SECRET}"), "save_to_history": true }));
    let secret_template = template(json!({ "name": SECRET, "agent_id": "all", "content": SECRET }));
    let secret_handoff = handoff(json!({ "agent_id": SECRET, "pending": [SECRET] }));
    let open = concept(json!({ "concept_name": SECRET, "wait_seconds": 0 }));
    deployment.model.hold(&["seat_x"]);
    Ids {
        saved_run: owner.ok("verify", saved).await["run_id"].take(),
        open_run: owner.ok("consult_agent_x", open).await["run_id"].take(),
        template: owner.ok("register_custom_template", secret_template).await["template_id"].take(),
        handoff: owner
            .ok("coordination_handoff_create", secret_handoff)
            .await["handoff_id"]
            .take(),
    }
}

async fn holdings(owner: &Client, ids: &Ids) -> Value {
    let view = json!([
        owner.ok("list_history", json!({})).await,
        owner
            .ok("get_result", json!({ "run_id": ids.saved_run }))
            .await,
        owner.ok("list_prompt_templates", json!({})).await,
        owner
            .ok(
                "get_prompt_template",
                json!({ "template_id": ids.template })
            )
            .await,
        owner
            .ok("coordination_handoff_read", json!({ "count": 50 }))
            .await,
    ]);
    assert!(
        view.as_array()
            .unwrap()
            .iter()
            .all(|part| part.to_string().contains(SECRET))
    );
    view
}

#[tokio::test]
async fn nothing_of_an_owners_is_read_changed_or_revealed() {
    let deployment = Deployment::start(&[("TRIBUNAL_COORDINATION", "on")]).await;
    let (ada, revoked_key) = (deployment.owner("ada").await, deployment.key("ada").await);
    deployment.stores.keys.revoke(&revoked_key).await.unwrap();
    let anonymous = deployment.anonymous();
    let (other, revoked) = (
        deployment.owner("bob").await,
        anonymous.bearer(&revoked_key),
    );

    // What strangers are told before the records exist is all that they may be told afterwards.
    let mut baseline = Vec::new();
    for row in rows(&unused_ids()) {
        baseline.push([
            anonymous.post(&row.message).await,
            other.post(&row.message).await,
        ]);
    }
    let ids = fill(&deployment, &ada).await;
    let before = holdings(&ada, &ids).await;

    for (row, expected) in rows(&ids).into_iter().zip(baseline) {
        revoked.post(&row.message).await.assert_challenge();
        let replies = [
            anonymous.post(&row.message).await,
            other.post(&row.message).await,
        ];
        assert_eq!(
            replies[0].status == 401,
            row.anonymous == Anonymous::Challenged,
            "{}",
            row.subject
        );
        assert_eq!(replies[1].status, 200, "{}", row.subject);
        for (reply, expected) in replies.iter().zip(expected) {
            assert_eq!(reply.text, expected.text, "{}", row.subject);
            assert!(!reply.text.contains(SECRET), "{}", row.subject);
        }
    }
    for (tool, arguments, expected) in writes() {
        revoked
            .call(tool, arguments.clone())
            .await
            .assert_challenge();
        let reply = anonymous.call(tool, arguments.clone()).await;
        assert_eq!(
            reply.status == 401,
            expected == Anonymous::Challenged,
            "{tool}"
        );
        assert!(!reply.text.contains("\"saved_to_history\":true"));
        assert!(!other.ok(tool, arguments).await.to_string().contains(SECRET));
    }

    assert_eq!(holdings(&ada, &ids).await, before);
    deployment.model.release();
    assert_eq!(
        ada.ok("get_result", json!({ "run_id": ids.open_run }))
            .await["status"],
        "complete"
    );
}

#[tokio::test]
async fn every_tool_and_every_resource_of_the_server_has_a_row() {
    let deployment = Deployment::start(&[]).await;
    let client = deployment.anonymous();
    let rows = rows(&unused_ids());
    let mut covered: BTreeSet<_> = rows.iter().map(|row| row.subject.as_str()).collect();
    covered.extend(writes().map(|(tool, ..)| tool));
    let (tools, resources) = (
        client.tools().await,
        client.rpc("resources/list", json!({})).await.result(),
    );
    for subject in [
        column(&tools, "name"),
        column(&resources["resources"], "uri"),
    ]
    .concat()
    {
        assert!(
            covered.contains(subject),
            "{subject} needs a row in the matrix"
        );
    }
}

#[tokio::test]
async fn one_owners_cursor_is_useless_to_another() {
    let deployment = Deployment::start(&[]).await;
    let ada = deployment.owner("ada").await;
    for _ in 0..2 {
        ada.ok("verify", claim(json!({ "save_to_history": true })))
            .await;
    }
    let cursor = ada.ok("list_history", json!({ "limit": 1 })).await["next_cursor"].take();
    let bob = deployment.owner("bob").await;
    bob.refused("list_history", json!({ "cursor": cursor }), "INVALID_INPUT")
        .await;
}
