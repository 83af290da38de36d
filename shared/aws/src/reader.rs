//! Hands files to the read function, whose role can reach no table and no secret.

use std::time::Duration;

use async_trait::async_trait;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::sleep;
use tribunal_core::settings::Settings;
use tribunal_documents::{Marked, Marking, ReadError, Reader, Reading};
use tribunal_text::document::Document;

use crate::clients::Aws;
use crate::signer::SigV4;

/// In base64 it has to fit the 6 MB of an invocation.
const MOST_BYTES: usize = 4 << 20;
const CALL_TIME: Duration = Duration::from_secs(35);
/// The pauses after Lambda has had no instance free.
const PAUSES: [u64; 4] = [250, 750, 2_000, 4_000];

pub(crate) struct ReadFunction {
    signer: SigV4,
    url: String,
}

impl ReadFunction {
    pub fn new(aws: &Aws, settings: &Settings, name: &str) -> Self {
        let own = format!("https://{}", aws.host("lambda"));
        let origin = settings
            .get("AWS_ENDPOINT_URL")
            .unwrap_or(&own)
            .trim_end_matches('/');
        Self {
            signer: SigV4::new(aws),
            url: format!("{origin}/2015-03-31/functions/{name}/invocations"),
        }
    }

    pub async fn ask<T: DeserializeOwned>(
        &self,
        event: &Value,
        time: Duration,
    ) -> Result<T, ReadError> {
        let event = event.to_string();
        let mut pauses = PAUSES.into_iter().map(Duration::from_millis);
        loop {
            let cause = match self.invoke(event.as_bytes(), time).await {
                // The function's own failure has this status too, as when its answer is too large.
                Some((200, body)) => match serde_json::from_slice(&body) {
                    Ok(answer) => return answer,
                    Err(_) => "it failed on this file".to_owned(),
                },
                Some((429 | 500.., _)) if let Some(pause) = pauses.next() => {
                    sleep(pause).await;
                    continue;
                }
                Some((status, _)) => format!("Lambda answered {status}"),
                None => "Lambda did not answer".to_owned(),
            };
            tracing::error!(cause, "the read function gave no document");
            return Err(ReadError::Unavailable(cause));
        }
    }

    /// The status, and the body.
    async fn invoke(&self, event: &[u8], time: Duration) -> Option<(u16, Vec<u8>)> {
        let mut request = tribunal_net::client().ok()?.post(&self.url).timeout(time);
        for (name, value) in self.signer.headers("lambda", &self.url, event).await? {
            request = request.header(name, value);
        }
        let response = request
            .header("content-type", "application/json")
            .body(event.to_vec())
            .send()
            .await
            .ok()?;
        Some((
            response.status().as_u16(),
            response.bytes().await.ok()?.into(),
        ))
    }
}

#[async_trait]
impl Reader for ReadFunction {
    async fn read(&self, bytes: Vec<u8>, reading: &Reading) -> Result<Document, ReadError> {
        let event = json!({"reading": reading, "data": encoded(bytes)?});
        self.ask(&event, CALL_TIME).await
    }

    async fn mark(&self, bytes: Vec<u8>, marking: &Marking) -> Result<Marked, ReadError> {
        let event = json!({"marking": marking, "data": encoded(bytes)?});
        self.ask(&event, CALL_TIME).await
    }

    fn most_bytes(&self) -> usize {
        MOST_BYTES
    }
}

fn encoded(bytes: Vec<u8>) -> Result<String, ReadError> {
    match bytes.len() <= MOST_BYTES {
        true => Ok(BASE64_STANDARD.encode(bytes)),
        false => Err(ReadError::TooLarge {
            most_bytes: MOST_BYTES,
        }),
    }
}
