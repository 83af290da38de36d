//! The documents that machines read before they connect. None needs a credential.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use url::Url;

use super::guard::Visit;
use super::reply;
use super::site::Site;
use crate::config::Anonymous;
use crate::identity::{DESCRIPTION, PROTOCOLS, VERSION};
use crate::status;

pub(super) const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";
pub(super) const CARD: &str = "/mcp/server-card";
/// Where earlier drafts put the card, and directories still look.
pub(super) const WELL_KNOWN_CARD: &str = "/.well-known/mcp/server-card.json";
pub(super) const CATALOG: &str = "/.well-known/ai-catalog.json";

const CARD_TYPE: &str = "application/mcp-server-card+json";
const CARD_SCHEMA: &str =
    "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json";

/// RFC 9728. AWS renames the challenge header, so clients must be able to find this unaided.
pub(super) async fn protected_resource(
    State(site): State<Arc<Site>>,
    Extension(Visit { base_url, .. }): Extension<Visit>,
) -> Response {
    let mut metadata = json!({
        "resource": format!("{base_url}/mcp"),
        "resource_name": "Tribunal",
        "bearer_methods_supported": ["header"],
        "resource_documentation": format!("{base_url}/setup"),
        "resource_policy_uri": format!("{base_url}/privacy"),
        "resource_tos_uri": format!("{base_url}/terms"),
    });
    if let Some(oauth) = &site.oauth {
        metadata["authorization_servers"] = json!([oauth.issuer]);
        if let Some(scope) = &oauth.scope {
            metadata["scopes_supported"] = json!([scope]);
        }
    }
    reply::json(&metadata)
}

pub(super) async fn card(
    State(site): State<Arc<Site>>,
    Extension(Visit { base_url, .. }): Extension<Visit>,
) -> Response {
    let needs_credential = site.app.config.anonymous == Anonymous::None;
    let header = |name: &str, description: &str, is_secret: bool, is_required: bool| {
        json!({
            "name": name,
            "description": description,
            "isSecret": is_secret,
            "isRequired": is_required,
        })
    };
    let host = host_of(&base_url);
    let namespace = host.rsplit('.').collect::<Vec<_>>().join(".");
    let card = json!({
        "$schema": CARD_SCHEMA,
        "name": format!("{namespace}/tribunal"),
        "title": "Tribunal",
        "description": DESCRIPTION,
        "version": VERSION,
        "websiteUrl": format!("{base_url}/setup"),
        "remotes": [{
            "type": "streamable-http",
            "url": format!("{base_url}/mcp"),
            "supportedProtocolVersions": PROTOCOLS,
            "headers": [
                header("Authorization", "Bearer, then an access key.", true, needs_credential),
                header("X-Provider", "The provider of your own model key.", false, false),
                header("X-Provider-Key", "Your own model key.", true, false),
            ],
        }],
        // The card's own fields leave tools to the live listing.
        "_meta": { "tribunal/tools": status::catalogue(&site.app) },
    });
    ([(CONTENT_TYPE, CARD_TYPE)], card.to_string()).into_response()
}

pub(super) async fn catalog(Extension(Visit { base_url, .. }): Extension<Visit>) -> Response {
    reply::json(&json!({
        "specVersion": "1.0",
        "entries": [{
            "identifier": format!("urn:air:{}:mcp:tribunal", host_of(&base_url)),
            "displayName": "Tribunal",
            "type": CARD_TYPE,
            "url": format!("{base_url}{CARD}"),
        }],
    }))
}

fn host_of(base_url: &str) -> String {
    let url = Url::parse(base_url).ok();
    let domain = url.as_ref().and_then(Url::domain);
    domain.unwrap_or("localhost").to_owned()
}
