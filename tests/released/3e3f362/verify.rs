//! Verifies a claim against one text, with Tribunal as a library.
//!
//! `cargo run -p tribunal-pipeline --example verify -- CLAIM EVIDENCE_TEXT`
//!
//! The model comes from the same variables as the command's, such as `OPENAI_API_KEY`.

use std::error::Error;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use tribunal_core::settings::Settings;
use tribunal_core::task::{CallerDocument, Task, VerifyOptions};
use tribunal_pipeline::{FixedServices, Job, Runs};
use tribunal_store::MemoryRuns;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (claim, text) = arguments
        .next()
        .zip(arguments.next())
        .ok_or("Give a claim, and then the text to check it against.")?;
    let document = CallerDocument {
        text,
        ..CallerDocument::default()
    };
    let options = VerifyOptions {
        documents: vec![document],
        search: false,
        ..VerifyOptions::default()
    };

    let services = FixedServices::new(Settings::from_pairs(std::env::vars_os()), None)?;
    let runs = Runs::embedded(Arc::new(MemoryRuns::default()), Arc::new(services), None);
    let id = runs
        .start(Job::new(Task::Claim { claim, options })?)
        .await?;
    let result = runs.wait(&id, None, Duration::MAX, &|_stage| {}).await?;

    let json = serde_json::to_string_pretty(&result)?;
    Ok(writeln!(std::io::stdout(), "{json}")?)
}
