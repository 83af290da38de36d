//! Uploads in this process's memory, for a server that has no bucket.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use tokio::time::sleep;
use tribunal_core::files::sha256;
use tribunal_core::limits::{FILE_BYTES, UPLOAD_SECONDS};
use tribunal_documents::{Marked, Marking, ReadError, Reader, Reading, Uploads};
use tribunal_text::document::Document;

pub(crate) const UPLOAD_TIME: Duration = Duration::from_secs(UPLOAD_SECONDS);

const MOST_HELD_BYTES: usize = 4 * FILE_BYTES;

/// By id, each with the size that was announced.
type Files = Mutex<HashMap<String, (usize, Option<Vec<u8>>)>>;

pub(crate) struct Held {
    files: Arc<Files>,
    reader: Arc<dyn Reader>,
    most_bytes: usize,
}

impl Held {
    pub fn new(reader: Arc<dyn Reader>, most_bytes: usize) -> Self {
        Self {
            files: Arc::default(),
            reader,
            most_bytes,
        }
    }

    /// How many bytes, if this upload has yet to come.
    pub fn awaits(&self, id: &str) -> Option<usize> {
        let files = locked(&self.files);
        files.get(id).filter(|own| own.1.is_none()).map(|own| own.0)
    }

    pub fn put(&self, id: &str, bytes: Vec<u8>) {
        if let Some(own) = locked(&self.files).get_mut(id) {
            own.1 = Some(bytes);
        }
    }

    pub fn take(&self, id: &str) -> Result<Vec<u8>, ReadError> {
        let file = locked(&self.files).remove(id);
        file.and_then(|own| own.1).ok_or(ReadError::NoUpload)
    }
}

fn locked<T>(own: &Mutex<T>) -> MutexGuard<'_, T> {
    own.lock().unwrap_or_else(PoisonError::into_inner)
}

#[async_trait]
impl Uploads for Held {
    fn most_bytes(&self) -> usize {
        self.most_bytes
    }

    fn origin(&self) -> Option<&str> {
        None
    }

    async fn open(&self, id: &str, bytes: usize) -> Result<String, ReadError> {
        let mut files = locked(&self.files);
        if files.values().map(|own| own.0).sum::<usize>() + bytes > MOST_HELD_BYTES {
            return Err(ReadError::Unavailable(
                "too many files are waiting".to_owned(),
            ));
        }
        files.insert(id.to_owned(), (bytes, None));
        let (files, own) = (Arc::clone(&self.files), id.to_owned());
        tokio::spawn(async move {
            sleep(UPLOAD_TIME).await;
            locked(&files).remove(&own);
        });
        Ok(format!("uploads/{id}"))
    }

    async fn read(&self, id: &str, reading: &Reading) -> Result<(Document, String), ReadError> {
        let bytes = self.take(id)?;
        let digest = sha256(&bytes);
        Ok((self.reader.read(bytes, reading).await?, digest))
    }

    async fn mark(&self, id: &str, marking: &Marking) -> Result<(Marked, String), ReadError> {
        let mut marked = self.reader.mark(self.take(id)?, marking).await?;
        let address = self.open(id, marked.bytes.len()).await?;
        self.put(id, std::mem::take(&mut marked.bytes));
        Ok((marked, address))
    }

    async fn erase(&self, id: &str) {
        locked(&self.files).remove(id);
    }
}
