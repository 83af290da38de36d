//! What the deployment says about itself, for pages and resources. None of it needs a credential.

use serde_json::{Value, json};
use tribunal_core::evidence::search::SearchTool;
use tribunal_core::limits;
use tribunal_core::run::build;
use tribunal_text::wording::listed;

use crate::app::App;
use crate::identity::{DESCRIPTION, PROTOCOLS, VERSION};
use crate::tools::definition::Tool;
use crate::{admission, coordination, library, tools};

pub(crate) fn health(app: &App) -> Value {
    json!({
        "status": "ok",
        "note": "This shows that the server is up and how it is configured. It calls no model, \
                 source or store, so it proves no inference. `tribunal smoke URL` does.",
        "version": VERSION,
        "source_sha": build::current().sha,
        "source_dirty": build::current().dirty,
        "protocol_versions": PROTOCOLS,
        "routes": app.routes.routes,
        "failover": app.routes.failover,
        "catalogue": app.routes.catalogue,
        "warnings": app.routes.warnings,
        "storage": app.stores.name,
        "anonymous": app.config.anonymous,
        "tool_availability": availability(app),
    })
}

pub(crate) fn availability(app: &App) -> Value {
    let defined = tools::listed(&app.config).count();
    let unavailable = tools::listed(&app.config).filter(|tool| tool.refusal(&app.config).is_some());
    let unavailable: Vec<_> = unavailable.map(|tool| tool.name).collect();
    json!({
        "defined": defined,
        "active": defined - unavailable.len(),
        "temporarily_unavailable": unavailable.len(),
        "unavailable_tools": unavailable,
    })
}

pub(crate) fn project(app: &App) -> Value {
    json!({
        "name": "Tribunal",
        "description": DESCRIPTION,
        "version": VERSION,
        "source_sha": build::current().sha,
        "source_dirty": build::current().dirty,
        "protocol_versions": PROTOCOLS,
        "anonymous": app.config.anonymous,
        "search_services": app.destinations.searching(&SearchTool::ALL),
        "indexes": app.destinations.indexes(),
        "tools": catalogue(app),
        "limits": enforced_limits(app),
    })
}

/// For a client to know before its first call.
pub(crate) fn outside_services(app: &App) -> String {
    let or_none = |names: Vec<&str>| match &names[..] {
        [] => "no service".to_owned(),
        names => listed(names),
    };
    format!(
        "A search sends words of the text to {}. A look-up sends references to {}, and visits \
         links. A check with documents does neither, unless search or look_up is true.",
        or_none(app.destinations.searching(&SearchTool::ALL)),
        or_none(app.destinations.indexes())
    )
}

pub(crate) fn catalogue(app: &App) -> Vec<Value> {
    let describe = |tool: &Tool| {
        json!({
            "name": tool.name,
            "title": tool.title,
            "access": tool.access,
            "available": tool.refusal(&app.config).is_none(),
        })
    };
    tools::listed(&app.config).map(describe).collect()
}

fn enforced_limits(app: &App) -> Value {
    json!({
        "runs_per_minute": app.config.rate_limit,
        "daily_runs": app.config.daily_runs,
        "daily_byok_runs": app.config.daily_byok_runs,
        "concurrent_waits": app.config.max_waits,
        "max_wait_seconds": limits::MAX_WAIT_SECONDS,
        "claim_chars": limits::CLAIM_CHARS,
        "concept_name_chars": limits::CONCEPT_NAME_CHARS,
        "concept_text_chars": limits::CONCEPT_TEXT_CHARS,
        "document_chars": limits::DOCUMENT_CHARS,
        "max_claims": limits::MAX_CLAIMS,
        "evidence_documents": limits::EVIDENCE_DOCUMENTS,
        "files_a_call": limits::FILES_A_CALL,
        "evidence_bytes": limits::EVIDENCE_BYTES,
        "request_bytes": limits::REQUEST_BYTES,
        "run_minutes": limits::RUN_TIME.as_secs() / 60,
        "result_minutes": limits::RESULT_LIFETIME.as_secs() / 60,
        "counter_minutes": admission::COUNTER_MINUTES,
        "history_days": limits::HISTORY_DAYS,
        "history_runs": limits::HISTORY_RUNS,
        "custom_templates": library::CUSTOM_TEMPLATES,
        "template_bytes": limits::TEMPLATE_BYTES,
        "handoffs": coordination::HANDOFFS,
        "handoff_bytes": coordination::HANDOFF_BYTES,
    })
}
