//! A run's result as a tool returns it, with an output schema for that tool's kind of run.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::OnceLock;

use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::json;
use tribunal_core::limits::FULL_PAGE_BYTES;
use tribunal_core::refusal::Refusal;
use tribunal_core::result::{Detail, RunResult};

/// No model reads a longer text, and a second copy could exhaust a function's memory.
const MOST_TEXT_BYTES: usize = 4 * FULL_PAGE_BYTES;

/// `K` is the body of a finished run of this tool.
pub(super) struct Shown<K>(CallToolResult, PhantomData<K>);

/// Stands for a run of any kind, whose own fields the starting tool's schema describes.
#[derive(JsonSchema)]
pub(super) struct AnyKind {}

impl<K> Shown<K> {
    /// The card's view goes in `_meta`, which stays out of the model's context.
    ///
    /// At `full`, only a caller who names a `page` gets one: the others take a reply for the whole.
    pub fn new(result: RunResult, detail: Detail, page: Option<usize>) -> Result<Self, Refusal> {
        let first_page = |result: &RunResult| result.clone().into_page(Detail::Standard, 1);
        // A summary spares a model's context, and a person can still be shown the sound claims.
        let is_brief = detail == Detail::Summary && page.is_none_or(|number| number == 1);
        let fuller = is_brief.then(|| first_page(&result)).transpose()?;
        let shown = match (detail, page) {
            (Detail::Full, None) => result,
            _ => result.into_page(detail, page.unwrap_or(1))?,
        };
        let structured = shown.json_at(detail);
        let mut text = structured.to_string();
        if text.len() > MOST_TEXT_BYTES {
            text = json!(first_page(&shown)?).to_string();
        }
        let mut reply = CallToolResult::success(vec![ContentBlock::text(text)]);
        reply.structured_content = Some(structured);
        // A page at `full` is for a program to join, and its claims lack their caveats.
        if detail != Detail::Full || shown.page.is_none() {
            let drawn = fuller.unwrap_or(shown);
            reply.meta = Some(MetaObject(tribunal_report::app_meta(
                &drawn,
                detail == Detail::Full,
            )));
        }
        Ok(Self(reply, PhantomData))
    }

    pub fn into_reply(self) -> CallToolResult {
        self.0
    }
}

impl<K: JsonSchema> JsonSchema for Shown<K> {
    fn schema_name() -> Cow<'static, str> {
        format!("Shown{}", K::schema_name()).into()
    }

    /// A tool names the fields of its own kind of run alone.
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
