//! The pages for people. Their figures are the ones that the code enforces.

use std::sync::{Arc, LazyLock};

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};
use tribunal_core::limits::grouped;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::task::DEFAULT_STRATEGY;
use tribunal_pipeline::strategy;
use tribunal_report::{allowance, app_script, app_style};

use super::guard::Visit;
use super::site::Site;
use super::{clients, reply};
use crate::status;

const NOTHING_ELSE: &str = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const COPY_SCRIPT: &str = include_str!("../../pages/copy.js");
const CHECK_STYLE: &str = include_str!("../../pages/check/page.css");
const CHECK_SCRIPTS: [&str; 9] = [
    include_str!("../../pages/check/server.js"),
    include_str!("../../pages/check/files.js"),
    include_str!("../../pages/check/keeping.js"),
    include_str!("../../pages/check/paper.js"),
    include_str!("../../pages/check/panel.js"),
    include_str!("../../pages/check/exports.js"),
    include_str!("../../pages/check/form.js"),
    include_str!("../../pages/check/result.js"),
    include_str!("../../pages/check/run.js"),
];

/// A page for a browser, and JSON for anything else.
pub(super) async fn setup(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Visit>,
    headers: HeaderMap,
    uri: Uri,
) -> Response {
    if !is_for_a_browser(&headers, &uri) {
        return reply::json(&facts(&site, &visit));
    }
    let own = json!({"script": COPY_SCRIPT, "health": status::health(&site.app)});
    let allowed = format!(
        "style-src 'unsafe-inline'; script-src {}",
        allowance(COPY_SCRIPT)
    );
    render("setup.html", &[facts(&site, &visit), own], &allowed)
}

/// As [`setup`].
pub(super) async fn health(
    State(site): State<Arc<Site>>,
    headers: HeaderMap,
    uri: Uri,
) -> Response {
    let health = status::health(&site.app);
    match is_for_a_browser(&headers, &uri) {
        true => render("health.html", &[health], "style-src 'unsafe-inline'"),
        false => reply::json(&health),
    }
}

/// Its script checks as an ordinary client of `/mcp` does.
pub(super) async fn check(State(site): State<Arc<Site>>) -> Response {
    let (app, script) = (&site.app, app_script(&CHECK_SCRIPTS.join("\n")));
    let facts = json!({
        "anonymous": app.config.anonymous,
        "routes": app.routes.routes,
        "limits": status::project(app)["limits"],
        "searched": {
            "text": app.destinations.searching(strategy::named(DEFAULT_STRATEGY).map_or(&[], |own| own.tools)),
            "concept": app.destinations.searching(strategy::REVIEW_TOOLS),
        },
        "indexes": app.destinations.indexes(),
        "upload_bytes": app.uploads.as_ref().map(|own| own.most_bytes()),
    });
    let bucket = app.uploads.as_ref().and_then(|own| own.origin());
    let bucket = bucket.map_or_else(String::new, |own| format!(" {own}"));
    let [style, own_style, own_script] = [app_style(), CHECK_STYLE, &script].map(allowance);
    let values = json!({
        "facts": facts.to_string(),
        "access": app.config.anonymous.explanation(),
        "providers": Vec::from_iter(tribunal_models::hosted_providers()),
        "report_style": app_style(),
        "page_style": CHECK_STYLE,
        "script": script,
    });
    render(
        "check.html",
        &[values],
        &format!(
            "connect-src 'self'{bucket}; style-src {style} {own_style}; script-src {own_script}"
        ),
    )
}

/// The pages' links are relative, so that they work under any prefix, and a final slash would break them.
pub(super) async fn without_slash(uri: Uri) -> Redirect {
    Redirect::permanent(&format!("..{}", uri.path().trim_end_matches('/')))
}

pub(super) async fn missing(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Visit>,
    headers: HeaderMap,
    uri: Uri,
) -> Response {
    if is_for_a_browser(&headers, &uri) {
        return (StatusCode::NOT_FOUND, page("missing.html", &site, &visit)).into_response();
    }
    let message = "Nothing is served at this path. The MCP endpoint is /mcp, and /setup shows how to connect.";
    reply::refused(
        StatusCode::NOT_FOUND,
        &Refusal::new(RefusalCode::NotFound, message),
    )
}

fn is_for_a_browser(headers: &HeaderMap, uri: &Uri) -> bool {
    uri.query() != Some("format=json") && reply::accepts(headers, "text/html")
}

pub(super) async fn setup_json(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Visit>,
) -> Response {
    reply::json(&facts(&site, &visit))
}

pub(super) async fn terms(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Visit>,
) -> Response {
    page("terms.html", &site, &visit)
}

pub(super) async fn privacy(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Visit>,
) -> Response {
    page("privacy.html", &site, &visit)
}

fn facts(site: &Site, visit: &Visit) -> Value {
    let (app, url) = (&site.app, format!("{}/mcp", visit.base_url));
    let mut facts = status::project(app);
    facts["base_url"] = json!(visit.base_url);
    facts["mcp_url"] = json!(url);
    facts["access"] = json!(app.config.anonymous.explanation());
    facts["oauth"] = json!(site.oauth.is_some());
    facts["storage"] = json!(app.stores.name);
    facts["tool_availability"] = status::availability(app);
    facts["ways"] = json!(clients::ways(
        &url,
        app.config.anonymous,
        site.oauth.is_some()
    ));
    facts
}

fn page(name: &str, site: &Site, visit: &Visit) -> Response {
    render(name, &[facts(site, visit)], "style-src 'unsafe-inline'")
}

/// `allowed` is what the page's policy lets it use.
fn render(name: &str, values: &[Value], allowed: &str) -> Response {
    let values: serde_json::Map<_, _> = values
        .iter()
        .filter_map(Value::as_object)
        .flat_map(Clone::clone)
        .collect();
    let policy = format!("{NOTHING_ELSE}; {allowed}");
    match PAGES
        .get_template(name)
        .and_then(|template| template.render(values))
    {
        Ok(html) => ([(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response(),
        Err(error) => {
            tracing::error!(%error, "a page cannot be rendered");
            let message = "This page could not be made. /setup.json holds the same facts.";
            (StatusCode::INTERNAL_SERVER_ERROR, message).into_response()
        }
    }
}

/// Names that end in `.html` are escaped automatically.
static PAGES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut pages = Environment::new();
    pages.set_undefined_behavior(UndefinedBehavior::Strict);
    pages.add_filter("grouped", grouped);
    for (name, source) in [
        ("base.html", include_str!("../../pages/base.html")),
        ("style.css", include_str!("../../pages/style.css")),
        ("setup.html", include_str!("../../pages/setup.html")),
        ("check.html", include_str!("../../pages/check/page.html")),
        ("health.html", include_str!("../../pages/health.html")),
        ("missing.html", include_str!("../../pages/missing.html")),
        ("models.html", include_str!("../../pages/models.html")),
        ("terms.html", include_str!("../../pages/terms.html")),
        ("privacy.html", include_str!("../../pages/privacy.html")),
    ] {
        if let Err(error) = pages.add_template(name, source) {
            tracing::error!(%error, "a page's template is broken");
        }
    }
    pages
});
