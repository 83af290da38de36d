//! The MCP App: a page whose script lays out the view that comes with a tool's result.

use std::sync::LazyLock;

use maud::html;
use serde::Serialize;
use serde_json::{Map, Value, json};
use tribunal_core::result::{Body, RunResult, Status};

use crate::html::shell::{STYLE, page};
use crate::paper;
use crate::view::View;
use crate::view::decisions::{Step, steps};

const LAYOUT: &str = include_str!("../assets/layout.js");
const HOST: &str = include_str!("../assets/host.js");
const META_KEY: &str = "tribunal/view";
/// Raise it when the view gains a part. A client may hold an older card, which would leave that out.
const FORMAT: u32 = 6;

/// The content of the `ui://` resource, whose type is `text/html;profile=mcp-app`.
pub fn app_html() -> &'static str {
    static APP: LazyLock<String> = LazyLock::new(|| {
        let script = app_script(HOST);
        let body = html! { div.app { main {} div id="status" role="status" {} } };
        page("Tribunal", &body, Some(&script))
    });
    &APP
}

/// The card's renderer, followed by `own`, which draws views with it.
pub fn app_script(own: &str) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let server = json!({ "version": version, "metaKey": META_KEY, "format": FORMAT });
    format!("\"use strict\";\n{{\nconst SERVER = {server};\n{LAYOUT}\n{own}}}\n")
}

/// For what [`app_script`] draws.
pub fn app_style() -> &'static str {
    STYLE
}

/// The `_meta` of a tool's result, which a client hands to the App and keeps from the model.
pub fn app_meta(result: &RunResult, is_whole: bool) -> Map<String, Value> {
    #[derive(Serialize)]
    struct Card<'a> {
        format: u32,
        /// The run to ask for again, while it goes on.
        follow: Option<&'a str>,
        /// These two are for the page, on which findings are decided.
        #[serde(skip_serializing_if = "Option::is_none")]
        paper: Option<Vec<paper::Block>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        steps: Vec<Step>,
        #[serde(flatten)]
        view: View,
    }
    let card = Card {
        format: FORMAT,
        follow: (result.status == Status::Running).then_some(&result.run_id),
        paper: match &result.body {
            Body::Document(found) => paper::paper(found),
            _ => None,
        },
        steps: if is_whole { steps(result) } else { Vec::new() },
        view: View::of(result),
    };
    Map::from_iter([(META_KEY.to_owned(), json!(card))])
}
