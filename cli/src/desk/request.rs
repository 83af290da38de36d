//! The tool call that asks a hosted server for a task.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tribunal_core::files::File;
use tribunal_core::limits::{EVIDENCE_BYTES, FILES_A_CALL, REQUEST_BYTES, grouped};
use tribunal_core::refusal::Refusal;
use tribunal_core::task::Task;
use tribunal_documents::pack;
use tribunal_pipeline::slimmed;

use super::order::{Order, Work};

/// Leaves room for the rest of the request.
const MOST_PACKED_BYTES: usize = REQUEST_BYTES - 64 * 1024;
const MOST_EARLIER_BYTES: usize = REQUEST_BYTES / 4;

pub struct Request {
    pub tool: &'static str,
    /// With each file's text alone, which every server takes.
    pub plain: Value,
    /// With each file as it was read, so that quotations get locators. `None` when that is too much.
    pub located: Option<Value>,
    pub has_files: bool,
}

impl Request {
    pub fn new(
        Order {
            work,
            files,
            question,
            template,
            save,
            since,
            ..
        }: Order,
    ) -> Result<Self, Refusal> {
        if files.evidence_bytes() > EVIDENCE_BYTES {
            let (size, limit) = (grouped(files.evidence_bytes()), grouped(EVIDENCE_BYTES));
            return Err(Refusal::too_large(format!(
                "The evidence has {size} bytes of text, and a server's limit is {limit}. Give less, or leave out --endpoint."
            )));
        }
        let (tool, mut plain) = match work {
            Work::Task(task) => call(*task, template.as_deref()),
            Work::References(text) => ("verify_references", json!({"text": text})),
        };
        plain["save_to_history"] = save.into();
        if let Some(question) = question {
            plain["question"] = question.into();
        }
        if let Some(earlier) = since {
            // What was searched is the bulk of a result, and the cheapest part to get again.
            let whole = json!(slimmed((*earlier).clone(), true)).to_string();
            plain["since"] = match whole.len() <= MOST_EARLIER_BYTES {
                true => whole,
                false => json!(slimmed(*earlier, false)).to_string(),
            }
            .into();
        }
        let has_files = files.draft.is_some() || !files.evidence.is_empty();
        let typed = plain["documents"].as_array().cloned().unwrap_or_default();
        let mut located = plain.clone();
        let as_text = |file: &File| json!({"title": file.name, "url": file.url, "text": file.document.text()});
        plain["documents"] = typed
            .iter()
            .cloned()
            .chain(files.evidence.iter().map(as_text))
            .collect();
        located["documents"] = typed
            .into_iter()
            .chain(files.evidence.iter().map(packed))
            .collect();
        if let Some(draft) = files.draft.as_ref().filter(|_| plain["text"].is_string()) {
            (located["text"], located["document"]) = (Value::Null, packed(draft));
        }
        let fits = has_files
            && files.evidence.len() <= FILES_A_CALL
            && located.to_string().len() <= MOST_PACKED_BYTES;
        Ok(Self {
            tool,
            located: fits.then_some(located),
            plain,
            has_files,
        })
    }
}

fn packed(file: &File) -> Value {
    json!({"name": file.name, "url": file.url, "data": BASE64_STANDARD.encode(pack(&file.document))})
}

fn call(task: Task, template: Option<&str>) -> (&'static str, Value) {
    // The options' fields are named as the tools' arguments are.
    let mut arguments = json!(task.verify_options());
    match task {
        Task::Claim { claim, .. } => {
            arguments["claim_text"] = claim.into();
            ("verify", arguments)
        }
        Task::Document {
            text, max_claims, ..
        } => {
            arguments["text"] = text.into();
            arguments["max_claims"] = max_claims.into();
            ("verify_document", arguments)
        }
        Task::Review {
            concept, options, ..
        } => {
            let arguments = json!({
                "concept_name": concept.name,
                "concept_description": concept.description,
                "context": concept.context,
                "search": options.search,
                "template_id": template,
            });
            ("run_full_trinity", arguments)
        }
    }
}
