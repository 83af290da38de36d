//! The tools that list an owner's saved runs, and delete what an owner keeps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_store::{HistoryPage, Kind};

use super::definition::{About, Access, Effect, Tool};
use crate::call::Call;
use crate::{coordination, records};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            About {
                name: "list_history",
                title: "List saved runs",
                description: "Lists your saved runs, newest first. get_result reads one.",
                access: Access::Owner,
                effect: Effect::Reads,
            },
            list,
        ),
        Tool::new(
            About {
                name: "delete_records",
                title: "Delete your records",
                description: "Irreversibly deletes your saved run, template or handoff by id, or \
                              all of that kind.",
                access: Access::Owner,
                effect: Effect::Erases,
            },
            delete,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct List {
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 100))]
    limit: usize,
    /// From next_cursor.
    cursor: Option<String>,
}

async fn list(call: Call, given: List) -> Result<HistoryPage, Refusal> {
    let (owner, history) = (call.owner("list history")?, call.app.stores.history());
    let page = history.page(owner, given.limit, given.cursor.as_deref());
    Ok(page.await?)
}

#[derive(Deserialize, JsonSchema)]
struct Delete {
    kind: RecordKind,
    id: Option<String>,
    #[serde(default)]
    all: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum RecordKind {
    History,
    Template,
    Handoff,
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    kind: RecordKind,
    deleted: usize,
}

async fn delete(call: Call, given: Delete) -> Result<Deleted, Refusal> {
    let owner = call.owner("delete records")?;
    let id = given.id.map(|id| id.trim().to_ascii_lowercase());
    if id.is_some() == given.all {
        return Err(Refusal::invalid(
            "Give either id, to delete one record, or all: true, to delete every one of that kind.",
        ));
    }
    let (id, store) = (id.as_deref(), &*call.app.stores.records);
    let deleted = match given.kind {
        RecordKind::History => records::delete(store, owner, Kind::History, id).await?,
        RecordKind::Template => records::delete(store, owner, Kind::Template, id).await?,
        RecordKind::Handoff => coordination::delete(&call, owner, id).await?,
    };
    if id.is_some() && deleted == 0 {
        return Err(Refusal::new(
            RefusalCode::NotFound,
            "You have no record of that kind with that id, so nothing was deleted. List them to \
             find the id. Built-in templates cannot be deleted.",
        ));
    }
    Ok(Deleted {
        kind: given.kind,
        deleted,
    })
}

fn default_limit() -> usize {
    20
}
