//! Uploads in S3. Ingress only signs addresses: a browser puts the file, and the read function, which
//! has no permission of its own, gets it.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;
use tribunal_core::limits::{UPLOAD_BYTES, UPLOAD_SECONDS};
use tribunal_core::settings::Settings;
use tribunal_documents::{Marked, Marking, ReadError, Reading, Uploads};
use tribunal_text::document::Document;

use crate::clients::Aws;
use crate::reader::ReadFunction;
use crate::signer::SigV4;

/// A little more than the read function's own time.
const CALL_TIME: Duration = Duration::from_secs(95);
const ERASING_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Bucket {
    signer: SigV4,
    reader: ReadFunction,
    origin: String,
    /// With a final slash.
    folder: String,
}

impl Bucket {
    pub fn new(aws: &Aws, settings: &Settings, name: &str, reader: ReadFunction) -> Self {
        let (origin, path) = match settings.get("AWS_ENDPOINT_URL") {
            Some(own) => (own.trim_end_matches('/').to_owned(), format!("/{name}/")),
            None => (format!("https://{name}.{}", aws.host("s3")), "/".to_owned()),
        };
        Self {
            signer: SigV4::new(aws),
            reader,
            folder: format!("{origin}{path}"),
            origin,
        }
    }

    async fn address(
        &self,
        method: &str,
        id: &str,
        bytes: Option<usize>,
    ) -> Result<String, ReadError> {
        let (url, life) = (
            format!("{}{id}", self.folder),
            Duration::from_secs(UPLOAD_SECONDS),
        );
        let signed = self.signer.presigned(method, &url, bytes, life).await;
        signed.ok_or_else(|| ReadError::Unavailable("no address could be signed".to_owned()))
    }
}

#[async_trait]
impl Uploads for Bucket {
    fn most_bytes(&self) -> usize {
        UPLOAD_BYTES
    }

    fn origin(&self) -> Option<&str> {
        Some(&self.origin)
    }

    async fn open(&self, id: &str, bytes: usize) -> Result<String, ReadError> {
        self.address("PUT", id, Some(bytes)).await
    }

    async fn read(&self, id: &str, reading: &Reading) -> Result<(Document, String), ReadError> {
        let event = json!({"reading": reading, "from": self.address("GET", id, None).await?});
        self.reader.ask(&event, CALL_TIME).await
    }

    async fn mark(&self, id: &str, marking: &Marking) -> Result<(Marked, String), ReadError> {
        let (from, to) = (
            self.address("GET", id, None).await?,
            self.address("PUT", id, None).await?,
        );
        let event = json!({"marking": marking, "from": from, "to": to});
        Ok((self.reader.ask(&event, CALL_TIME).await?, from))
    }

    async fn erase(&self, id: &str) {
        let erase = async {
            let address = self.address("DELETE", id, None).await.ok()?;
            let request = tribunal_net::client()
                .ok()?
                .delete(address)
                .timeout(ERASING_TIME);
            request.send().await.ok()?.error_for_status().ok()
        };
        if erase.await.is_none() {
            tracing::error!("an upload was not erased, and is left to expire");
        }
    }
}
