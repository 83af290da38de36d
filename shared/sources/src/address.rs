//! Reads a file or a page that a caller names by its address.

use std::time::Duration;

use tokio::time::Instant;
use tribunal_core::files::File;
use tribunal_core::refusal::Refusal;
use tribunal_documents::{Hint, Reader, Reading};
use tribunal_text::wording::brief;

use crate::fetch::{FetchError, FetchRules, Fetcher};

const FETCH_TIME: Duration = Duration::from_secs(30);

/// `reading` is given what the server says of the file. A refusal names the address.
pub async fn read_address(
    fetcher: &Fetcher,
    reader: &dyn Reader,
    (address, most_bytes): (&str, usize),
    reading: impl FnOnce(Hint) -> Reading,
) -> Result<File, Refusal> {
    let rules = FetchRules::new(
        most_bytes.min(reader.most_bytes()),
        Instant::now() + FETCH_TIME,
    );
    let fetched = fetcher
        .fetch(address.trim(), &rules)
        .await
        .map_err(|error| {
            // An address that holds a password is not repeated.
            let name = if error == FetchError::HasCredentials {
                "An address".to_owned()
            } else {
                brief(address)
            };
            let message = format!("{name} was not fetched: {error}. Save it, and give the file.");
            match error {
                FetchError::TooLarge(_) => Refusal::too_large(message),
                _ => Refusal::invalid(message),
            }
        })?;
    let (reading, url) = (reading(fetched.hint()), fetched.url);
    let digest = tribunal_core::files::sha256(&fetched.body);
    let document = reader
        .read(fetched.body, &reading)
        .await
        .map_err(|error| error.refusal(address))?;
    let last = url
        .path_segments()
        .and_then(|mut steps| steps.rfind(|step| !step.is_empty()));
    let name = last.filter(|last| last.contains('.')).map(str::to_owned);
    let name = name.unwrap_or_else(|| {
        format!(
            "{}{}",
            url.host_str().unwrap_or_default(),
            url.path().trim_end_matches('/')
        )
    });
    Ok(File::new(
        Some(brief(&name)),
        Some(url.into()),
        document.without_lines(),
    )
    .with_digest(digest))
}
