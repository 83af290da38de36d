//! Decides whether the built-in judge is the default, and gets its model ready.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use chrono::Utc;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tribunal_builtin::{Builtin, Download};
use tribunal_core::run::failure::Failure;
use tribunal_core::settings::Settings;
use tribunal_models::builtin::{Offer, is_nothing_chosen};
use url::Url;

use crate::error::CliError;
use crate::terminal::Progress;

const OLLAMA_PORT: u16 = 11434;
const PROBE_TIME: Duration = Duration::from_secs(1);
const MEGABYTE: u64 = 1_000_000;

/// Who may start runs in this process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Owner,
    Public,
}

/// When an Ollama is running, `settings` come to name it.
pub async fn offer(settings: &mut Settings, audience: Audience) -> Result<Offer, CliError> {
    if audience == Audience::Public || !is_nothing_chosen(settings, Utc::now().date_naive())? {
        return Ok(Offer::WhenNamed);
    }
    let ollama = ollama(settings.get("OLLAMA_HOST").unwrap_or_default()).ok_or_else(|| {
        CliError::invalid("OLLAMA_HOST is neither HOST:PORT nor a URL. Correct it or unset it.")
    })?;
    let port = ollama.port_or_known_default().unwrap_or(OLLAMA_PORT);
    let address = format!("{}:{port}", ollama.host_str().unwrap_or_default());
    if let Ok(Ok(_)) = timeout(PROBE_TIME, TcpStream::connect(address)).await {
        settings.set(
            "TRIBUNAL_LOCAL_URL",
            format!("{}/v1", ollama.as_str().trim_end_matches('/')),
        );
        return Ok(Offer::WhenNamed);
    }
    Ok(Offer::AsDefault)
}

/// `host` is `OLLAMA_HOST`, of which Ollama lets any part be left out.
fn ollama(host: &str) -> Option<Url> {
    let has_scheme = host.contains("://");
    let mut url = match host.starts_with(':') || host.is_empty() {
        true => Url::parse(&format!("http://127.0.0.1{host}")),
        false if has_scheme => Url::parse(host),
        false => Url::parse(&format!("http://{host}")),
    }
    .ok()?;
    if !has_scheme && url.port().is_none() && !host.ends_with(":80") {
        url.set_port(Some(OLLAMA_PORT)).ok()?;
    }
    if matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    Some(url)
}

/// Loads `model`, and shows how far its download has come if it needs one.
pub async fn prepare(builtin: &Builtin, model: &str, settings: &Settings) -> Result<(), Failure> {
    let (settings, name) = (settings.clone(), model.to_owned());
    let shown = OnceLock::new();
    let listener = move |Download { done, total, .. }| {
        let progress = shown.get_or_init(|| {
            let progress = Progress::start(&settings, "Megabytes");
            progress.warn(&format!(
                "Downloading the built-in judge's model, {name}. This happens once."
            ));
            progress
        });
        progress.advance((done / MEGABYTE) as usize, (total / MEGABYTE) as usize);
    };
    Ok(builtin.prepare(model, Arc::new(listener)).await?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ollama_host_is_read_in_each_of_its_forms() {
        for (host, url) in [
            ("", "http://127.0.0.1:11434/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            (":8000", "http://127.0.0.1:8000/"),
            ("box:80", "http://box/"),
            ("[::1]:8000", "http://[::1]:8000/"),
            ("https://models.example", "https://models.example/"),
        ] {
            assert_eq!(ollama(host).unwrap().as_str(), url);
        }
        assert_eq!(ollama("box:port"), None);
    }
}
