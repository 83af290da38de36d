//! What was drawn from a document, as its result lists it.

use tribunal_core::claim::case::Next;
use tribunal_core::result::caveat::Doubt;
use tribunal_store::StoreError;

use super::builder::ResultBuilder;
use crate::docket::Docket;
use crate::slot::Extracted;

/// `None` when the document was not read, which leaves the run incomplete.
pub(super) async fn extraction<'a>(
    builder: &mut ResultBuilder,
    docket: &'a Docket<'_>,
) -> Result<Option<&'a Extracted>, StoreError> {
    match docket.extracted().await? {
        Some(recorded) => builder.add_stages(vec![recorded.record.clone()]),
        None => builder.add_missing(&Next::Extract, |_| {}),
    }
    // Positions mean nothing if this version reads the draft otherwise than the one that gave them.
    let is_readable = |own: &&Extracted| {
        own.schedule.taken.is_empty() || own.schedule.shape == docket.run.shape()
    };
    let extracted = docket.run.drawn().filter(is_readable);
    if extracted.is_none() {
        builder.is_incomplete = true;
        builder.doubt(None, [Doubt::DocumentNotRead]);
    }
    Ok(extracted)
}
