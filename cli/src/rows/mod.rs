//! A row of a pipeline's output: a claim or a text, and the documents that should bear it out.

mod documents;
mod file;
mod json;
mod record;
mod table;

use serde_json::Value;
use tribunal_core::limits::MAX_CLAIMS;
use tribunal_core::refusal::Refusal;
use tribunal_core::task::{CallerDocument, Task, VerifyOptions};
use tribunal_pipeline::Request;

pub use self::file::read;
use self::record::TEXT;
pub use self::record::{Fields, Record};
use crate::args::Outside;
use crate::desk::Order;

/// For each part of a row: Tribunal's own name, then Ragas's and DeepEval's. The first that is there counts.
const QUESTION: [&str; 3] = ["question", "user_input", "input"];
const DOCUMENTS: [&str; 5] = [
    "documents",
    "retrieved_contexts",
    "retrieval_context",
    "contexts",
    "context",
];

/// A row with one of these may have been meant to be checked against it, and not searched for.
const LIKE_DOCUMENTS: &str = "chunks doc docs document evidence passage passages retrieved \
    retrieved_context retrieved_docs retrieved_documents source_documents sources";

#[derive(Clone, Default)]
pub struct Row {
    claim: Option<String>,
    text: Option<String>,
    question: Option<String>,
    documents: Vec<CallerDocument>,
    unread_column: Option<&'static str>,
}

impl Row {
    pub fn of_claim(claim: String) -> Self {
        Self {
            claim: Some(claim),
            ..Self::default()
        }
    }

    /// The error says what is wrong with it.
    pub fn of(fields: &Fields) -> Result<Self, String> {
        let words = |names: &[&str]| match names
            .iter()
            .find_map(|name| Some((name, fields.get(name)?)))
        {
            None => Ok(None),
            Some((_, Value::String(text))) => Ok(Some(text.clone())),
            Some((_, scalar @ (Value::Number(_) | Value::Bool(_)))) => Ok(Some(scalar.to_string())),
            Some((name, _)) => Err(format!("{name} must be text")),
        };
        let claim = words(&["claim"])?;
        // A row that retrieved nothing is not checked against another column, which may be the ideal.
        let column = DOCUMENTS.iter().find(|name| fields.names(name));
        let documents = column.and_then(|name| Some(documents::of(name, fields.get(name)?)));
        Ok(Self {
            text: words(if claim.is_some() { &TEXT[..1] } else { &TEXT })?,
            question: words(&QUESTION)?,
            documents: documents.transpose()?.unwrap_or_default(),
            unread_column: (LIKE_DOCUMENTS.split(' '))
                .find(|name| column.is_none() && fields.get(name).is_some()),
            claim,
        })
    }

    /// `options` may hold documents too, which every row shares.
    pub fn order(self, mut options: VerifyOptions, outside: Outside) -> Result<Order, Refusal> {
        options.documents.splice(..0, self.documents);
        let has_documents = !options.documents.is_empty();
        let task = match (self.claim, self.text) {
            (Some(claim), None) => Task::Claim { claim, options },
            (None, Some(text)) => Task::Document {
                text,
                max_claims: MAX_CLAIMS,
                options,
            },
            _ => {
                return Err(Refusal::invalid(format!(
                    "it must have either claim or text, which may be named {}",
                    TEXT[1..].join(", ")
                )));
            }
        };
        let request = Request::new(task)?.with_consent(outside.consent(has_documents));
        let is_unasked = !has_documents && request.consent().search != Some(true);
        if let Some(name) = self.unread_column.filter(|_| is_unasked) {
            return Err(Refusal::invalid(format!(
                "its {name} is not read; name that column documents, or give --search to search instead"
            )));
        }
        if !has_documents && !request.reaches_out() {
            return Err(Refusal::invalid(
                "it has no documents to be checked against",
            ));
        }
        request.answering(self.question).map(Order::new)
    }

    /// Changes whenever what is to be checked does.
    pub fn digest(&self) -> String {
        let all = serde_json::json!([self.claim, self.text, self.question, self.documents]);
        tribunal_store::digest(all.to_string().as_bytes())
    }
}
