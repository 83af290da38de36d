//! Rules over every tool, the committed snapshots, and the generated reference.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;

const CONTRACT: [&str; 20] = [
    "verify",
    "verify_document",
    "verify_references",
    "run_full_trinity",
    "consult_agent_x",
    "consult_agent_z",
    "consult_agent_cs",
    "get_result",
    "cancel_run",
    "list_history",
    "delete_records",
    "list_prompt_templates",
    "get_prompt_template",
    "export_prompt_template",
    "get_template_statistics",
    "register_custom_template",
    "import_template_from_url",
    "coordination_handoff_create",
    "coordination_handoff_read",
    "coordination_team_status",
];

async fn everything_on() -> Client {
    let deployment = Deployment::start(&[("TRIBUNAL_COORDINATION", "on")]).await;
    deployment.anonymous()
}

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
fn assert_committed(path: &str, expected: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(in_crate(path), expected).unwrap();
    }
    let committed = fs::read_to_string(in_crate(path)).unwrap_or_default();
    assert!(
        committed == expected,
        "{path} is out of date. Run `UPDATE_SNAPSHOTS=1 cargo test -p tribunal-server catalogue`, \
         and read the difference."
    );
}

fn assert_portable(schema: &Value, keywords: &[&str], place: &str) {
    for keyword in schema.as_object().unwrap().keys() {
        assert!(
            keywords.contains(&keyword.as_str()),
            "{place} uses {keyword}"
        );
    }
    assert!(schema.get("type").is_some(), "{place} has no type");
    if schema["type"] == "array" {
        assert_portable(&schema["items"], keywords, place);
    }
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        assert_portable(field, keywords, &format!("{place}.{name}"));
    }
}

#[tokio::test]
async fn every_tool_has_portable_schemas_a_title_and_all_four_hints() {
    let tools = everything_on().await.tools().await;
    assert_eq!(column(&tools, "name"), CONTRACT);
    let shared = ["type", "properties", "required", "items", "enum"];
    for tool in tools.as_array().unwrap() {
        let (name, input) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        let keywords = [
            &shared[..],
            &["description", "default", "minimum", "maximum"],
        ]
        .concat();
        assert_portable(input, &keywords, name);
        assert_portable(
            &tool["outputSchema"],
            &[&shared[..], &["additionalProperties"]].concat(),
            name,
        );
        assert_eq!(
            [&input["type"], &tool["outputSchema"]["type"]],
            ["object"; 2]
        );
        assert!(input["properties"].is_object());
        for unwanted in ["null", "\"type\":[", "user_uuid", "pioneer_key"] {
            assert!(
                !input.to_string().contains(unwanted),
                "{name} has {unwanted}"
            );
        }
        let hints = &tool["annotations"];
        assert!(tool["title"].is_string() && hints["title"] == tool["title"]);
        for hint in [
            "readOnlyHint",
            "destructiveHint",
            "idempotentHint",
            "openWorldHint",
        ] {
            assert!(hints[hint].is_boolean(), "{name} lacks {hint}");
        }
    }
}

#[tokio::test]
async fn all_tools_together_stay_under_the_budget_even_when_switched_off() {
    let deployment = Deployment::start(&[("TRIBUNAL_DISABLED_TOOLS", &CONTRACT.join(","))]).await;
    let mut tools = deployment.anonymous().tools().await;
    let whole = tools.to_string().len();
    assert!(whole <= 50_000, "{whole} bytes");
    for tool in tools.as_array_mut().unwrap() {
        let is_read_by_models =
            |field: &str| ["name", "description", "inputSchema"].contains(&field);
        tool.as_object_mut()
            .unwrap()
            .retain(|field, _| is_read_by_models(field));
    }
    let size = tools.to_string().len();
    assert!(size < 16_000, "{size} bytes");
}

#[tokio::test]
async fn the_listing_narrows_to_the_groups_that_are_named() {
    let mut seen = Vec::new();
    for (groups, count) in [
        ("Verify", 5),
        ("review", 6),
        ("history", 3),
        ("templates", 7),
        ("coordination, verify", 9),
    ] {
        let deployment = Deployment::start(&[("TRIBUNAL_TOOLS", groups)]).await;
        let tools = deployment.anonymous().tools().await;
        let names: Vec<String> = tools
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect();
        assert_eq!(names.len(), count, "{groups}: {names:?}");
        seen.extend(names);
    }
    assert!(
        CONTRACT
            .iter()
            .all(|name| seen.contains(&(*name).to_owned()))
    );
}

#[tokio::test]
async fn a_disabled_tool_stays_listed_says_so_and_refuses() {
    let deployment =
        Deployment::start(&[("TRIBUNAL_DISABLED_TOOLS", "verify, list_history")]).await;
    let client = deployment.anonymous();
    client
        .refused("verify", claim(json!({})), "TOOL_UNAVAILABLE")
        .await;
    client
        .refused("list_history", json!({}), "TOOL_UNAVAILABLE")
        .await;
    assert!(deployment.model.take().is_empty());

    let off = [&["verify", "list_history"], &CONTRACT[17..]].concat();
    let tools = client.tools().await;
    let says_so = |tool: &&Value| {
        tool["description"]
            .as_str()
            .unwrap()
            .starts_with("Temporarily unavailable")
    };
    let marked: Value = tools
        .as_array()
        .unwrap()
        .iter()
        .filter(says_so)
        .cloned()
        .collect();
    assert_eq!(column(&marked, "name"), off);

    let counts = json!({ "defined": 20, "active": 15, "temporarily_unavailable": 5, "unavailable_tools": off });
    assert_eq!(
        client.get("/health").await.json()["tool_availability"],
        counts
    );
    let setup = client.get("/setup").await.json();
    assert_eq!(setup["tool_availability"], counts);
    assert_eq!(column(&setup["tools"], "name"), column(&tools, "name"));
    assert_eq!(
        client.get("/mcp/server-card").await.json()["_meta"]["tribunal/tools"],
        setup["tools"]
    );
}

#[tokio::test]
async fn the_tools_that_start_runs_name_an_app_that_can_be_read() {
    let client = everything_on().await;
    let tools = client.tools().await;
    let (starting, others) = tools.as_array().unwrap().split_at(7);
    assert!(others.iter().all(|tool| tool.get("_meta").is_none()));
    for tool in starting {
        let read = client.read(text(&tool["_meta"]["ui"]["resourceUri"])).await;
        let app = &read.result()["contents"][0];
        assert_eq!(app["mimeType"], "text/html;profile=mcp-app");
        assert_eq!(app["text"], tribunal_report::app_html());
    }
}

#[tokio::test]
async fn each_tool_matches_its_snapshot() {
    let mut tools = everything_on().await.tools().await;
    tools.sort_all_objects();
    for (name, tool) in CONTRACT.iter().zip(tools.as_array().unwrap()) {
        assert_committed(
            &format!("tests/snapshots/{name}.json"),
            &format!("{tool:#}\n"),
        );
    }
    let files = fs::read_dir(in_crate("tests/snapshots")).unwrap();
    assert_eq!(files.count(), CONTRACT.len(), "a snapshot has no tool");
}

#[test]
fn the_whole_schema_of_a_result_is_committed() {
    assert_committed(
        "../../docs/result.schema.json",
        &format!("{:#}\n", result_schema()),
    );
}

#[tokio::test]
async fn the_tool_reference_matches_the_server() {
    let client = everything_on().await;
    let (tools, setup) = (client.tools().await, client.get("/setup").await.json());
    let mut page = include_str!("../fixtures/tools-preface.md").to_owned();
    page.push_str("\n| Tool | Does | Open to |\n|---|---|---|\n");
    for tool in setup["tools"].as_array().unwrap() {
        let open_to = match text(&tool["access"]) {
            "anyone" => "Anyone",
            "policy" => "Owners, and others as `TRIBUNAL_ANONYMOUS` allows",
            "owner" => "Owners",
            "coordination" => "Owners, with `TRIBUNAL_COORDINATION=on`",
            other => panic!("no wording for {other}"),
        };
        let (name, title) = (text(&tool["name"]), text(&tool["title"]));
        writeln!(page, "| [`{name}`](#{name}) | {title} | {open_to} |").unwrap();
    }
    let tools = tools.as_array().unwrap();
    let of_every_run = fields(&tools[7]["outputSchema"]);
    writeln!(
        page,
        "\nA run's result can have {}.",
        quoted(of_every_run.iter().copied())
    )
    .unwrap();
    for tool in tools {
        page.push_str(&section(tool, &of_every_run.iter().copied().collect()));
    }
    page.push_str("\n## Resources\n\n| Address | Holds |\n|---|---|\n");
    let resources = client.rpc("resources/list", json!({})).await.result();
    for resource in resources["resources"].as_array().unwrap() {
        let (uri, holds) = (text(&resource["uri"]), text(&resource["description"]));
        writeln!(page, "| `{uri}` | {holds} |").unwrap();
    }
    assert_committed("../../docs/tools.md", &page);
}

fn section(tool: &Value, of_every_run: &BTreeSet<&str>) -> String {
    let mut section = format!(
        "\n## {}\n\n{}\n",
        text(&tool["name"]),
        text(&tool["description"])
    );
    let input = &tool["inputSchema"];
    if !fields(input).is_empty() {
        section.push_str("\n| Argument | Type | Default | Notes |\n|---|---|---|---|\n");
    }
    for (name, field) in input["properties"].as_object().unwrap() {
        let is_required = input["required"]
            .as_array()
            .is_some_and(|all| all.contains(&json!(name)));
        let default = match field.get("default") {
            Some(value) => format!("`{}`", value.to_string().trim_matches('"')),
            None if is_required => "required".to_owned(),
            None => String::new(),
        };
        let notes = field["description"].as_str().unwrap_or_default();
        writeln!(
            section,
            "| `{name}` | {} | {default} | {notes} |",
            kind(field)
        )
        .unwrap();
    }
    let mut returned = fields(&tool["outputSchema"]);
    if returned.contains(&"run_id") {
        returned.retain(|field| !of_every_run.contains(field));
        // The three consults share one output schema, which holds every seat's fields.
        if let Some(seat) = text(&tool["name"]).strip_prefix("consult_agent_") {
            returned.retain(|field| seat_of(field).is_none_or(|own| own == seat));
        }
        if !returned.is_empty() {
            writeln!(section, "\nAn ended run adds {}.", quoted(returned)).unwrap();
        }
    } else {
        writeln!(section, "\nThe result has {}.", quoted(returned)).unwrap();
    }
    section
}

fn seat_of(field: &str) -> Option<&'static str> {
    let seats = [
        (
            "x",
            "innovation_score strategic_value opportunities risks next_steps",
        ),
        (
            "z",
            "ethics_score z_protocol_compliance veto_triggered veto_reason",
        ),
        ("z", "ethical_concerns mitigation_measures"),
        (
            "cs",
            "security_score vulnerability_count vulnerabilities attack_vectors",
        ),
        ("cs", "security_recommendations socratic_questions"),
    ];
    let has_field = |(_, fields): &(_, &str)| fields.split(' ').any(|own| own == field);
    seats.into_iter().find(has_field).map(|(seat, _)| seat)
}

fn kind(schema: &Value) -> String {
    match (text(&schema["type"]), schema["enum"].as_array()) {
        (_, Some(choices)) => quoted(choices.iter().map(text)),
        ("integer", _) => format!("{} to {}", schema["minimum"], schema["maximum"]),
        ("array", _) => format!("list of {}", kind(&schema["items"])),
        ("object", _) => format!("`{{{}}}`", fields(schema).join(", ")),
        ("string", _) => "text".to_owned(),
        (other, _) => other.to_owned(),
    }
}

fn fields(schema: &Value) -> Vec<&str> {
    let fields = schema["properties"].as_object().unwrap();
    fields.keys().map(String::as_str).collect()
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    names.join(", ")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
