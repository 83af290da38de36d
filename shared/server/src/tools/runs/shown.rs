//! A run's result as a tool returns it, with an output schema for that tool's kind of run.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::OnceLock;

use rmcp::model::{CallToolResult, MetaObject};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::json;
use tribunal_core::result::{Detail, RunResult};

/// `K` is the body of a finished run of this tool.
pub(super) struct Shown<K> {
    result: RunResult,
    detail: Detail,
    kind: PhantomData<K>,
}

/// Stands for a run of any kind, whose own fields the starting tool's schema describes.
#[derive(JsonSchema)]
pub(super) struct AnyKind {}

impl<K> Shown<K> {
    pub fn new(result: RunResult, detail: Detail) -> Self {
        let kind = PhantomData;
        Self {
            result,
            detail,
            kind,
        }
    }

    /// The card's view goes in `_meta`, which stays out of the model's context.
    pub fn into_reply(Self { result, detail, .. }: Self) -> CallToolResult {
        // A whole result can be megabytes, which are not worth copying.
        let at = |detail| match detail {
            Detail::Full => Cow::Borrowed(&result),
            _ => Cow::Owned(result.shortened(detail)),
        };
        let shown = at(detail);
        let mut reply = CallToolResult::structured(json!(shown));
        // A summary spares a model's context, and a person can still be shown every claim.
        let drawn = if detail == Detail::Summary {
            at(Detail::Standard)
        } else {
            shown
        };
        reply.meta = Some(MetaObject(tribunal_report::app_meta(&drawn)));
        reply
    }
}

impl<K: JsonSchema> JsonSchema for Shown<K> {
    fn schema_name() -> Cow<'static, str> {
        format!("Shown{}", K::schema_name()).into()
    }

    /// Repeating every kind of body in every tool would quadruple the size of `tools/list`.
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        static COMMON: OnceLock<Schema> = OnceLock::new();
        let tag = json!({ "kind": { "type": "string" } });
        let mut finished = K::json_schema(generator);
        finished.ensure_object().entry("properties").or_insert(tag);
        let unfinished = json!({
            "type": "object",
            "properties": { "kind": { "type": "string" }, "next_step": { "type": "string" } },
        });
        let mut schema = COMMON.get_or_init(|| common_fields(generator)).clone();
        schema.insert("oneOf".to_owned(), json!([unfinished, finished]));
        schema
    }
}

fn common_fields(generator: &mut SchemaGenerator) -> Schema {
    let mut schema = RunResult::json_schema(generator);
    schema.remove("oneOf");
    schema
}
