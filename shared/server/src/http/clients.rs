//! Ready configuration for each client, with this deployment's own URL in it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde_json::{Map, Value, json};
use url::form_urlencoded::byte_serialize;

use crate::config::Anonymous;

#[derive(Serialize)]
pub(super) struct Way {
    id: &'static str,
    title: &'static str,
    note: &'static str,
    clients: Vec<Client>,
}

#[derive(Serialize)]
struct Client {
    id: &'static str,
    name: &'static str,
    place: &'static str,
    config: String,
    /// Only where no secret has to be filled in.
    install_link: Option<String>,
}

type Headers = &'static [(&'static str, &'static str)];

/// The ways of connecting that can run something on this deployment, the easiest first.
pub(super) fn ways(url: &str, anonymous: Anonymous, has_oauth: bool) -> Vec<Way> {
    let way = |id, title, note, headers| Way {
        id,
        title,
        note,
        clients: clients(url, headers),
    };
    let mut ways = Vec::new();
    if anonymous == Anonymous::Hosted {
        let note = "Runs use this server's models, if it has any. Only an owner can save anything.";
        ways.push(way("open", "No key", note, &[]));
    } else if has_oauth {
        let note = "Your client opens a sign-in page when one is needed.";
        ways.push(way("oauth", "Sign in", note, &[]));
    }
    ways.push(way(
        "access_key",
        "Access key",
        "Replace YOUR_ACCESS_KEY with a key from this server's operator. It lets you use the \
         server's models, and keep history and templates.",
        &[("Authorization", "Bearer YOUR_ACCESS_KEY")],
    ));
    if anonymous != Anonymous::None {
        ways.push(way(
            "byok",
            "Your own model key",
            "Replace openai with your provider, and YOUR_MODEL_KEY with your key. It goes only to \
             that provider, and is erased when the run ends.",
            &[
                ("X-Provider", "openai"),
                ("X-Provider-Key", "YOUR_MODEL_KEY"),
            ],
        ));
    }
    ways
}

fn clients(url: &str, headers: Headers) -> Vec<Client> {
    let client = |id, name, place, config| Client {
        id,
        name,
        place,
        config,
        install_link: None,
    };
    let linked = |client: Client, link: String| Client {
        install_link: headers.is_empty().then_some(link),
        ..client
    };
    let encoded = |text: String| byte_serialize(text.as_bytes()).collect::<String>();
    let cursor = with_headers(json!({ "url": url }), headers);
    let cursor_link = encoded(STANDARD.encode(cursor.to_string()));
    let vs_code = with_headers(json!({ "type": "http", "url": url }), headers);
    let vs_code_link =
        encoded(json!({ "name": "tribunal", "type": "http", "url": url }).to_string());
    vec![
        client(
            "claude_code",
            "Claude Code",
            "Run in a terminal",
            claude_code(url, headers),
        ),
        client(
            "claude_desktop",
            "Claude Desktop",
            "claude_desktop_config.json",
            file("mcpServers", bridge(url, headers)),
        ),
        linked(
            client(
                "cursor",
                "Cursor",
                "~/.cursor/mcp.json",
                file("mcpServers", cursor),
            ),
            format!(
                "cursor://anysphere.cursor-deeplink/mcp/install?name=tribunal&config={cursor_link}"
            ),
        ),
        linked(
            client(
                "vscode",
                "VS Code",
                "MCP: Open User Configuration",
                file("servers", vs_code),
            ),
            format!("vscode:mcp/install?{vs_code_link}"),
        ),
        client(
            "codex",
            "Codex",
            "~/.codex/config.toml",
            codex(url, headers),
        ),
        client(
            "continue",
            "Continue",
            "~/.continue/config.yaml",
            continue_dev(url, headers),
        ),
    ]
}

fn claude_code(url: &str, headers: Headers) -> String {
    let mut command = format!("claude mcp add --transport http tribunal \"{url}\"");
    for (name, value) in headers {
        command.push_str(&format!(" \\\n  --header \"{name}: {value}\""));
    }
    command
}

/// Values go through the environment, since some hosts split an argument at its spaces.
fn bridge(url: &str, headers: Headers) -> Value {
    let mut arguments = vec!["-y".to_owned(), "mcp-remote".to_owned(), url.to_owned()];
    if url.starts_with("http://") {
        arguments.push("--allow-http".to_owned());
    }
    let mut environment = Map::new();
    for (name, value) in headers {
        let variable = name.to_ascii_uppercase().replace('-', "_");
        arguments.extend(["--header".to_owned(), format!("{name}:${{{variable}}}")]);
        environment.insert(variable, json!(value));
    }
    let mut server = json!({ "command": "npx", "args": arguments });
    if !environment.is_empty() {
        server["env"] = environment.into();
    }
    server
}

fn codex(url: &str, headers: Headers) -> String {
    let mut table = format!("[mcp_servers.tribunal]\nurl = \"{url}\"");
    if !headers.is_empty() {
        table.push_str("\n\n[mcp_servers.tribunal.http_headers]");
    }
    for (name, value) in headers {
        table.push_str(&format!("\n{name} = \"{value}\""));
    }
    table
}

fn continue_dev(url: &str, headers: Headers) -> String {
    let mut yaml =
        format!("mcpServers:\n  - name: tribunal\n    type: streamable-http\n    url: {url}");
    if !headers.is_empty() {
        yaml.push_str("\n    requestOptions:\n      headers:");
    }
    for (name, value) in headers {
        yaml.push_str(&format!("\n        {name}: {value}"));
    }
    yaml
}

fn with_headers(mut server: Value, headers: Headers) -> Value {
    if !headers.is_empty() {
        server["headers"] = headers.iter().copied().collect();
    }
    server
}

fn file(section: &str, server: Value) -> String {
    format!("{:#}", json!({ section: { "tribunal": server } }))
}
