//! The one registry behind listing, dispatch, the pages and the tool reference.

mod arguments;
pub(crate) mod definition;
mod history;
mod runs;
mod schema;
mod templates;

use std::sync::LazyLock;

use rmcp::model::{CallToolResult, ContentBlock, JsonObject};
use tribunal_core::refusal::Refusal;

use self::definition::{Access, Tool};
use crate::call::Call;
use crate::config::{Config, Group};
use crate::coordination;

/// Every defined tool, in the order of `tools/list`.
pub(crate) fn all() -> &'static [Tool] {
    static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        let groups = [
            runs::tools(),
            history::tools(),
            templates::tools(),
            coordination::tools(),
        ];
        groups.into_iter().flatten().collect()
    });
    &ALL
}

/// The answer to `tools/list`.
pub(crate) fn listing(config: &Config) -> Vec<rmcp::model::Tool> {
    listed(config).map(|tool| tool.listed(config)).collect()
}

/// Those in the groups that the operator chose. The others can still be called.
pub(crate) fn listed(config: &Config) -> impl Iterator<Item = &'static Tool> {
    let is_chosen = |tool: &&Tool| {
        config.groups.is_empty()
            || groups_of(tool)
                .iter()
                .any(|own| config.groups.contains(own))
    };
    all().iter().filter(is_chosen)
}

fn groups_of(tool: &Tool) -> &'static [Group] {
    match (tool.name, tool.access) {
        ("get_result", _) => &[Group::Verify, Group::Review, Group::History],
        ("cancel_run", _) => &[Group::Verify, Group::Review],
        (name, Access::Policy) if name.starts_with("verify") => &[Group::Verify],
        (_, Access::Policy) => &[Group::Review],
        (_, Access::Coordination) => &[Group::Coordination],
        ("delete_records", _) => &[Group::History, Group::Templates, Group::Coordination],
        ("list_history", _) => &[Group::History],
        _ => &[Group::Templates],
    }
}

pub(crate) fn named(name: &str) -> Option<&'static Tool> {
    all().iter().find(|tool| tool.name == name)
}

pub(crate) async fn call(
    name: &str,
    call: Call,
    arguments: JsonObject,
) -> Result<CallToolResult, Refusal> {
    let tool = named(name).ok_or_else(|| Refusal::invalid(format!("There is no tool {name}.")))?;
    tool.call(call, arguments).await
}

/// A refusal as the result of a call, which a model can read.
pub(crate) fn refused(refusal: &Refusal) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(refusal.to_string())])
}

pub(crate) fn every_name() -> Vec<&'static str> {
    all().iter().map(|tool| tool.name).collect()
}

pub(crate) fn names() -> String {
    every_name().join(", ")
}
