//! Saved runs, deletion, and the `genesis://` resources.

use serde_json::{Value, json};
use tribunal_core::limits::HISTORY_DAYS;
use tribunal_core::result::RunResult;
use tribunal_store::Owner;

use crate::support::*;

fn saving() -> Value {
    json!({ "save_to_history": true })
}

#[tokio::test]
async fn a_run_is_saved_only_on_request_for_an_owner_and_when_complete() {
    let deployment = Deployment::start(&[]).await;
    let ada = deployment.owner("ada").await;
    assert_eq!(
        ada.ok("verify", claim(json!({}))).await["saved_to_history"],
        false
    );
    deployment.model.fail("seat_x");
    let incomplete = ada.ok("run_full_trinity", concept(saving())).await;
    let anonymous = deployment.anonymous().ok("verify", claim(saving())).await;
    assert_eq!(anonymous["verdict"], "true");
    for result in [incomplete, anonymous] {
        assert_eq!(result["saved_to_history"], false);
        assert_holds(&result["warnings"].to_string(), &["Not saved"]);
    }
    assert_eq!(ada.ok("list_history", json!({})).await["count"], 0);
    assert_eq!(
        ada.resource("genesis://history/latest").await["run_id"],
        json!(null)
    );
}

#[tokio::test]
async fn saved_runs_are_paged_counted_read_and_deleted() {
    let deployment = Deployment::start(&[]).await;
    let ada = deployment.owner("ada").await;
    let mut newest_first = Vec::new();
    for _ in 0..4 {
        newest_first.insert(0, ada.ok("verify", claim(saving())).await);
    }
    newest_first.insert(0, ada.ok("run_full_trinity", concept(saving())).await);
    let ids = json!(newest_first);

    let first = ada.ok("list_history", json!({ "limit": "3" })).await;
    let second = ada
        .ok("list_history", json!({ "cursor": first["next_cursor"] }))
        .await;
    let listed = [
        column(&first["entries"], "run_id"),
        column(&second["entries"], "run_id"),
    ];
    assert_eq!(listed.concat(), column(&ids, "run_id"));
    assert_eq!(second["next_cursor"], json!(null));
    ada.refused(
        "list_history",
        json!({ "cursor": "forged" }),
        "INVALID_INPUT",
    )
    .await;

    assert_eq!(
        ada.resource("genesis://history/latest").await,
        newest_first[0]
    );
    let statistics = ada.resource("genesis://history/all").await;
    assert_eq!(statistics["total_runs"], 5);
    assert_eq!(statistics["verdicts"], json!({ "true": 4 }));
    assert_eq!(statistics["recommendations"], json!({ "proceed": 1 }));
    assert_eq!(statistics["retention_days"], HISTORY_DAYS);

    let id = &newest_first[0]["run_id"];
    for unclear in [
        json!({}),
        json!({ "all": false }),
        json!({ "id": id, "all": true }),
    ] {
        let arguments = merged(unclear, json!({ "kind": "history" }));
        ada.refused("delete_records", arguments, "INVALID_INPUT")
            .await;
    }
    let one = json!({ "kind": "history", "id": id });
    assert_eq!(ada.ok("delete_records", one.clone()).await["deleted"], 1);
    ada.refused("delete_records", one, "NOT_FOUND").await;
    ada.refused("get_result", json!({ "run_id": id }), "NOT_FOUND")
        .await;
    let all = json!({ "kind": "history", "all": "true" });
    assert_eq!(ada.ok("delete_records", all).await["deleted"], 4);
    assert_eq!(ada.ok("list_history", json!({})).await["count"], 0);
}

#[tokio::test]
async fn the_public_resources_show_the_live_prompts_and_limits() {
    let deployment = Deployment::start(&[("TRIBUNAL_RATE_LIMIT", "7")]).await;
    let client = deployment.anonymous();
    client.ok("consult_agent_z", concept(json!({}))).await;
    let sent = deployment.model.take().remove(0).body["messages"][0]["content"].take();
    let published = client.read("genesis://config/master_prompt").await.result();
    let published = published["contents"][0]["text"].as_str().unwrap();
    assert_holds(published, &[sent.as_str().unwrap()]);
    let project = client.resource("genesis://state/project_info").await;
    assert_eq!(project["limits"]["runs_per_minute"], 7);
}

#[tokio::test]
async fn a_failing_store_is_never_a_success_or_an_empty_list() {
    let deployment = Deployment::start(&[("TRIBUNAL_COORDINATION", "on")]).await;
    let ada = deployment.owner("ada").await;
    let kept = ada
        .ok("register_custom_template", template(json!({})))
        .await;
    let named = json!({ "template_id": kept["template_id"] });
    deployment.faults.records.fail();
    deployment.faults.handoffs.fail();

    let result = ada.ok("verify", claim(saving())).await;
    assert_eq!(
        (&result["verdict"], &result["saved_to_history"]),
        (&json!("true"), &json!(false))
    );
    assert_holds(&result["warnings"].to_string(), &["Not saved"]);
    let mut calls = vec![
        ("list_history", json!({})),
        ("get_result", json!({ "run_id": "0".repeat(32) })),
        ("list_prompt_templates", json!({})),
        ("get_template_statistics", json!({})),
        ("get_prompt_template", named.clone()),
        ("export_prompt_template", named.clone()),
        ("consult_agent_x", concept(named)),
        ("register_custom_template", template(json!({}))),
        ("coordination_handoff_create", handoff(json!({}))),
        ("coordination_handoff_read", json!({})),
        ("coordination_team_status", json!({})),
    ];
    for kind in ["history", "template", "handoff"] {
        calls.push(("delete_records", json!({ "kind": kind, "all": true })));
        calls.push((
            "delete_records",
            json!({ "kind": kind, "id": kept["template_id"] }),
        ));
    }
    for (tool, arguments) in calls {
        ada.refused(tool, arguments, "STORAGE_UNAVAILABLE").await;
    }
    for uri in ["genesis://history/latest", "genesis://history/all"] {
        assert!(
            ada.read(uri)
                .await
                .error()
                .starts_with("STORAGE_UNAVAILABLE: ")
        );
    }

    deployment.faults.records.mend();
    assert_eq!(
        ada.ok("get_template_statistics", json!({})).await["custom_templates"],
        1
    );
    assert_eq!(ada.ok("list_history", json!({})).await["count"], 0);
}

#[tokio::test]
async fn a_key_that_cannot_be_checked_is_neither_admitted_nor_called_invalid() {
    let deployment = Deployment::start(&[]).await;
    let (key, file) = (
        deployment.key("ada").await,
        tempfile::NamedTempFile::new().unwrap(),
    );
    let mut parts = deployment.parts(&[]);
    parts.stores = tribunal_store::Stores::sqlite(file.path());
    let server = tribunal_server::Server::new(parts, tribunal_server::Placement::Lambda).unwrap();
    let client = Client::new(serve(server.router()).await).bearer(&key);
    let reply = client.call("verify", claim(json!({}))).await;
    assert_eq!(reply.status, 503);
    assert!(reply.error().starts_with("STORAGE_UNAVAILABLE: "));
}

#[tokio::test]
async fn a_page_fits_the_schema_and_its_card_keeps_a_caveat_beside_its_claim() {
    let deployment = Deployment::start(&[]).await;
    let ada = deployment.owner("ada").await;
    let mut whole = ada.ok("verify_document", document(json!({}))).await;
    whole["claims"] = json!(vec![whole["claims"][1].clone(); 400]);
    whole["claims"][399]["claim"] = json!("The last claim");
    whole["caveats"] = json!([{ "code": "link_dead", "message": "Look here.", "claim": 399 }]);
    let mut whole: RunResult = serde_json::from_value(whole).unwrap();
    whole.run_id = "a".repeat(32);
    let (history, owner) = (deployment.stores.history(), Owner::named("ada").unwrap());
    history.save(&owner, &whole).await.unwrap();

    let second = json!({ "run_id": whole.run_id, "page": "2" });
    assert_eq!(ada.ok("get_result", second).await["page"]["number"], 2);
    let first = ada
        .call("get_result", json!({ "run_id": whole.run_id }))
        .await
        .result();
    assert_eq!(first["structuredContent"]["claims"][0]["position"], 399);
    let blocks = first["_meta"]["tribunal/view"]["blocks"]
        .as_array()
        .unwrap();
    let doubted = blocks
        .iter()
        .map(Value::to_string)
        .find(|own| own.contains("Look here.") && own.contains("summary"));
    assert_holds(&doubted.unwrap(), &["The last claim"]);
}
