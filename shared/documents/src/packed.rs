//! A document that was read already, as a file. The command sends a server this, since a PDF is
//! often many times larger than a request may be.

use tribunal_text::document::Document;

use crate::error::ReadError;
use crate::reading::Reading;

const OPENING: &[u8] = b"%Tribunal-Document-1\n";

pub fn pack(document: &Document) -> Vec<u8> {
    [OPENING, &serde_json::to_vec(document).unwrap_or_default()].concat()
}

pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(OPENING)
}

/// `None` for any other file.
pub(crate) fn unpack(bytes: &[u8], reading: &Reading) -> Option<Result<Document, ReadError>> {
    // A draft's sentence that is tied to nothing would never be checked.
    let is_whole = |document: &Document| {
        let tied = document
            .written()
            .iter()
            .map(|own| own.bytes.start as usize..own.bytes.end as usize);
        !reading.is_draft || tied.eq(document.sentences().into_iter().map(|own| own.bytes))
    };
    let document = serde_json::from_slice(bytes.strip_prefix(OPENING)?)
        .ok()
        .filter(is_whole);
    Some(match document {
        Some(document) if document.text().len() > reading.most_text => Err(ReadError::TooLong {
            most_bytes: reading.most_text,
        }),
        Some(document) if !document.blocks().is_empty() => Ok(document),
        _ => Err(ReadError::damaged(
            "document from another version of the command",
        )),
    })
}
