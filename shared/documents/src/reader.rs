//! Whoever opens a stranger's file.

use async_trait::async_trait;
use tribunal_core::limits::FILE_BYTES;
use tribunal_text::document::Document;

use crate::error::ReadError;
use crate::marking::{Marked, Marking};
use crate::reading::Reading;

/// Reads any file, where a crash, a hang or an inflating file costs only that file.
#[async_trait]
pub trait Reader: Send + Sync {
    async fn read(&self, bytes: Vec<u8>, reading: &Reading) -> Result<Document, ReadError>;

    /// Writes findings into a Word file or a PDF.
    async fn mark(&self, _bytes: Vec<u8>, _marking: &Marking) -> Result<Marked, ReadError> {
        Err(ReadError::NotMarkable)
    }

    /// The largest file that it can be handed.
    fn most_bytes(&self) -> usize {
        FILE_BYTES
    }
}
