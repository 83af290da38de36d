//! The tool call that asks a hosted server for a task.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tribunal_core::files::{File, Skipped};
use tribunal_core::limits::{EVIDENCE_BYTES, FILES_A_CALL, REQUEST_BYTES, grouped};
use tribunal_core::refusal::Refusal;
use tribunal_core::result::{Decided, RunResult};
use tribunal_core::task::{Task, VerifyOptions};
use tribunal_documents::pack;
use tribunal_pipeline::{Consent, Request, slimmed};

use super::order::Order;

/// Leaves room for the rest of the request.
const MOST_PACKED_BYTES: usize = REQUEST_BYTES - 64 * 1024;

pub struct Call {
    pub tool: &'static str,
    pub arguments: Value,
    /// Whether the files were too many or too large to send as they were read, so that the server
    /// has their text alone.
    pub is_plain: bool,
}

impl Call {
    pub fn new(order: Order) -> Result<Self, Refusal> {
        let files = &order.request.files;
        if files.evidence_bytes() > EVIDENCE_BYTES {
            let (size, limit) = (grouped(files.evidence_bytes()), grouped(EVIDENCE_BYTES));
            return Err(Refusal::too_large(format!(
                "The evidence has {size} bytes of text, and a server's limit is {limit}. Give less, or leave out --endpoint."
            )));
        }
        let (tool, mut plain) = call(&order.request, order.template.as_deref());
        plain["save_to_history"] = order.save.into();
        if !order.decisions.is_empty() {
            // What each is about quotes a draft, which need not be this one.
            let bare = |own: &Decided| {
                json!(Decided {
                    about: String::new(),
                    to: own.to.clone().filter(|to| plain["concept_name"]
                        .as_str()
                        .is_some_and(|name| to.is_about(name))),
                    ..own.clone()
                })
            };
            plain["decisions"] = Value::from_iter(order.decisions.iter().map(bare));
        }
        if let Some(cap) = order.request.max_cost {
            plain["max_cost_usd"] = cap.usd().into();
        }
        if order.request.is_dry_run() {
            plain["dry_run"] = true.into();
        }
        if let Some(question) = order.request.question() {
            plain["question"] = question.into();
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
        let field = ["text", "concept_description"]
            .into_iter()
            .find(|own| plain[own].is_string());
        if let Some((draft, field)) = files.draft.as_ref().zip(field) {
            (located[field], located["document"]) = (Value::Null, packed(draft));
        }
        // The server decides what passes and what history keeps, so it must know what was not read.
        let in_part = files
            .draft
            .iter()
            .chain(&files.evidence)
            .flat_map(File::skipped);
        let all = Vec::from_iter(files.skipped.iter().cloned().chain(in_part));
        for (arguments, unread) in [(&mut located, &files.skipped), (&mut plain, &all)] {
            if let Some(documents) = arguments["documents"].as_array_mut() {
                let each = |own: &Skipped| json!({"name": own.name, "unread": own.cause});
                documents.extend(unread.iter().map(each));
            }
        }
        let fits =
            files.evidence.len() <= FILES_A_CALL && located.to_string().len() <= MOST_PACKED_BYTES;
        let earlier = order.since.as_deref();
        let located = fits.then(|| with_earlier(located, earlier)).flatten();
        let is_plain = has_files && located.is_none();
        let arguments = located.or_else(|| with_earlier(plain, earlier));
        Ok(Self {
            tool,
            arguments: arguments.ok_or_else(|| too_large(earlier.is_some()))?,
            is_plain,
        })
    }
}

/// `None` when no request can hold them.
fn with_earlier(mut arguments: Value, earlier: Option<&RunResult>) -> Option<Value> {
    let Some(earlier) = earlier else {
        return tribunal_client::fits(&arguments).then_some(arguments);
    };
    // What was searched is the bulk of a result, and the cheapest part to get again.
    let fits = [true, false].into_iter().any(|with_searches| {
        let slim = serde_json::to_string(&slimmed(earlier.clone(), with_searches));
        arguments["since"] = slim.unwrap_or_default().into();
        tribunal_client::fits(&arguments)
    });
    fits.then_some(arguments)
}

fn too_large(has_earlier: bool) -> Refusal {
    let (what, flags) = match has_earlier {
        true => (
            "The text, its evidence and the earlier result",
            "--since or --endpoint",
        ),
        false => ("The text and its evidence", "--endpoint"),
    };
    Refusal::too_large(format!(
        "{what} do not fit a server's limit of {} bytes a request, even compressed. Give less, or leave out {flags}.",
        grouped(REQUEST_BYTES)
    ))
}

fn packed(file: &File) -> Value {
    json!({"name": file.name, "url": file.url, "sha256": file.sha256, "data": BASE64_STANDARD.encode(pack(&file.document))})
}

fn call(request: &Request, template: Option<&str>) -> (&'static str, Value) {
    match request.task() {
        Task::Document { text, .. } if !request.needs_a_model() => {
            ("verify_references", json!({"text": text}))
        }
        Task::Claim { claim, options } => {
            let mut arguments = verifying(options, request.consent());
            arguments["claim_text"] = json!(claim);
            ("verify", arguments)
        }
        Task::Document {
            text,
            max_claims,
            options,
        } => {
            let mut arguments = verifying(options, request.consent());
            (arguments["text"], arguments["max_claims"]) = (json!(text), json!(max_claims));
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

fn verifying(options: &VerifyOptions, consent: Consent) -> Value {
    // The options' fields are named as the tools' arguments are.
    let mut arguments = json!(options);
    // `false` would also let the references pass unchecked, which only the user may say.
    let search = consent.search.or(options.search.then_some(true));
    arguments["search"] = json!(search);
    // With no `search`, this is always given: a server that would search by default refuses it.
    if let Some(look_up) = consent.look_up.or(search.is_none().then_some(false)) {
        arguments["look_up"] = look_up.into();
    }
    arguments
}
