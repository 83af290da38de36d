//! Files that are too large for a request, and so are sent ahead of it.

use serde_json::{Value, json};
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_documents::{ReadError, Uploads};
use tribunal_store::RunId;

use crate::admission;
use crate::call::Call;

/// The id of a new upload, and the address to put it to.
pub(crate) async fn open(call: &Call, bytes: usize) -> Result<Value, Refusal> {
    let (uploads, refusal) = (of(call)?, |error: ReadError| error.refusal("The upload"));
    let most_bytes = uploads.most_bytes();
    if bytes > most_bytes {
        return Err(refusal(ReadError::TooLarge { most_bytes }));
    }
    admission::admit_upload(call).await?;
    let id = RunId::generate().map_err(|own| refusal(ReadError::Unavailable(own.to_string())))?;
    let url = uploads.open(id.as_str(), bytes).await.map_err(refusal)?;
    Ok(json!({"upload": id.as_str(), "url": url}))
}

/// An id becomes part of an address, so nothing else may pass for one.
pub(crate) fn is_id(text: &str) -> bool {
    RunId::parse(text).is_some_and(|own| own.as_str() == text)
}

pub(crate) fn holding<'a>(call: &'a Call, id: &str) -> Result<&'a dyn Uploads, Refusal> {
    match is_id(id) {
        true => of(call),
        false => Err(ReadError::NoUpload.refusal("upload")),
    }
}

pub(crate) async fn erase(call: &Call, ids: &[String]) {
    for id in ids {
        if let Ok(uploads) = holding(call, id) {
            uploads.erase(id).await;
        }
    }
}

fn of(call: &Call) -> Result<&dyn Uploads, Refusal> {
    let refusal = || {
        Refusal::new(
            RefusalCode::ToolUnavailable,
            "This server takes no uploads. Give the file as name and data.",
        )
    };
    call.app.uploads.as_deref().ok_or_else(refusal)
}
