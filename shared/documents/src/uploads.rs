//! Where a file waits that is too large for a request.

use async_trait::async_trait;
use tribunal_text::document::Document;

use crate::error::ReadError;
use crate::marking::{Marked, Marking};
use crate::reading::Reading;

/// An id is random, and is all that guards its file. Whoever uses a file erases it.
#[async_trait]
pub trait Uploads: Send + Sync {
    fn most_bytes(&self) -> usize;

    /// Of its addresses, where that is not the server's own.
    fn origin(&self) -> Option<&str>;

    /// The address to which just so many bytes may be put.
    async fn open(&self, id: &str, bytes: usize) -> Result<String, ReadError>;

    /// With the file's SHA-256.
    async fn read(&self, id: &str, reading: &Reading) -> Result<(Document, String), ReadError>;

    /// The marked file takes the upload's place, and is got from the address that this gives.
    async fn mark(&self, id: &str, marking: &Marking) -> Result<(Marked, String), ReadError>;

    async fn erase(&self, id: &str);
}
