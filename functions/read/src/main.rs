//! Reads or marks one file for ingress or search, in a child process. It logs nothing.

use std::process::ExitCode;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lambda_runtime::{Diagnostic, LambdaEvent, service_fn};
use serde::Deserialize;
use serde_json::{Value, json};
use tribunal_core::files::sha256;
use tribunal_core::limits::UPLOAD_BYTES;
use tribunal_documents::{Errand, ReadError, Reader};
use tribunal_files::{Isolated, serve_as_child};

const TRANSFER_TIME: Duration = Duration::from_secs(20);

/// The file is in `data`, or at the presigned address `from`. A marked upload is put `to` another.
#[derive(Deserialize)]
struct Event {
    #[serde(flatten)]
    errand: Errand,
    data: Option<String>,
    from: Option<String>,
    to: Option<String>,
}

fn main() -> ExitCode {
    serve_as_child().unwrap_or_else(serve)
}

#[tokio::main(flavor = "current_thread")]
async fn serve() -> ExitCode {
    tribunal_build::identify();
    let reader = &Isolated::new();
    let handler = service_fn(|invocation: LambdaEvent<Value>| async move {
        let (event, bytes) = file(invocation.payload).await.ok_or_else(|| Diagnostic {
            error_type: "Tribunal.BadEvent".to_owned(),
            error_message:
                "The event does not hold `reading` or `marking`, and `data` in base64 or `from`."
                    .to_owned(),
        })?;
        Ok::<_, Diagnostic>(async { work(reader, event, bytes?).await }.await)
    });
    lambda_runtime::run(handler)
        .await
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

async fn file(payload: Value) -> Option<(Event, Result<Vec<u8>, ReadError>)> {
    let mut event: Event = serde_json::from_value(payload).ok()?;
    let bytes = match event.data.take() {
        Some(data) => Ok(BASE64_STANDARD.decode(data).ok()?),
        None => get(event.from.as_ref()?).await,
    };
    Some((event, bytes))
}

async fn work(reader: &Isolated, event: Event, bytes: Vec<u8>) -> Result<Value, ReadError> {
    match event.errand {
        Errand::Reading(reading) if event.from.is_some() => {
            let digest = sha256(&bytes);
            Ok(json!([reader.read(bytes, &reading).await?, digest]))
        }
        Errand::Reading(reading) => Ok(json!(reader.read(bytes, &reading).await?)),
        Errand::Marking(marking) => {
            let mut marked = reader.mark(bytes, &marking).await?;
            if let Some(to) = event.to {
                let request = tribunal_net::client()
                    .map_err(unreached)?
                    .put(to)
                    .timeout(TRANSFER_TIME);
                let sent = request.body(std::mem::take(&mut marked.bytes)).send().await;
                sent.and_then(|own| own.error_for_status())
                    .map_err(unreached)?;
            }
            Ok(json!(marked))
        }
    }
}

async fn get(address: &str) -> Result<Vec<u8>, ReadError> {
    let request = tribunal_net::client()
        .map_err(unreached)?
        .get(address)
        .timeout(TRANSFER_TIME);
    let answer = request.send().await.map_err(unreached)?;
    match answer.content_length() {
        // To whoever may not list a bucket, S3 calls a missing file forbidden.
        _ if answer.status().is_client_error() => Err(ReadError::NoUpload),
        _ if !answer.status().is_success() => Err(unreached(())),
        Some(bytes) if bytes <= UPLOAD_BYTES as u64 => {
            Ok(answer.bytes().await.map_err(unreached)?.into())
        }
        _ => Err(ReadError::TooLarge {
            most_bytes: UPLOAD_BYTES,
        }),
    }
}

/// The cause would name the signed address.
fn unreached<E>(_: E) -> ReadError {
    ReadError::Unavailable("the bucket did not answer".to_owned())
}
