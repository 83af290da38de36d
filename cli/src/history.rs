//! `tribunal history`.

use serde_json::json;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::settings::Settings;
use tribunal_report::Subject;
use tribunal_store::{History, HistoryEntry, Owner, RunId};

use crate::args::{self, HistoryAction};
use crate::error::{CliError, Exit};
use crate::output::Output;
use crate::{terminal, wiring};

const PAGE: usize = 100;

pub async fn run(arguments: args::History, settings: &Settings) -> Result<Exit, CliError> {
    let owner = Owner::named(&arguments.owner)?;
    let (_, history) = wiring::records(settings, arguments.table.as_deref()).await?;
    match arguments.action {
        HistoryAction::List { json: true } => {
            terminal::print_json(&entries(&history, &owner).await?)?;
        }
        HistoryAction::List { json: false } => list(entries(&history, &owner).await?)?,
        HistoryAction::Show { run_id, show } => {
            let output = Output::prepare(&show, None, &[], settings)?.allowing_patch(false)?;
            let saved = history.get(&owner, &id(&run_id)?).await?;
            output
                .deliver(&saved.ok_or_else(not_found)?, Subject::Unknown)
                .await?;
        }
        HistoryAction::Export => {
            for entry in entries(&history, &owner).await? {
                if let Some(result) = history.get(&owner, &id(&entry.run_id)?).await? {
                    terminal::print(&json!(result).to_string())?;
                }
            }
        }
        HistoryAction::Delete { run_id, .. } => {
            let deleted = match run_id {
                None => history.delete_all(&owner).await?,
                Some(run_id) if history.delete(&owner, &id(&run_id)?).await? => 1,
                Some(_) => return Err(not_found()),
            };
            terminal::note(&format!("Deleted {deleted}."));
        }
    }
    Ok(Exit::Done)
}

async fn entries(history: &History, owner: &Owner) -> Result<Vec<HistoryEntry>, CliError> {
    let (mut entries, mut cursor) = (Vec::new(), None);
    loop {
        let page = history.page(owner, PAGE, cursor.as_deref()).await?;
        entries.extend(page.entries);
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok(entries);
        }
    }
}

fn list(entries: Vec<HistoryEntry>) -> Result<(), CliError> {
    if entries.is_empty() {
        terminal::note("Nothing is saved. Add --save to `verify` or `review` to keep a result.");
        return Ok(());
    }
    let header = ["RUN", "SAVED", "KIND", "OUTCOME", "TITLE"].map(String::from);
    let row = |entry: HistoryEntry| {
        let (saved, kind) = (entry.saved_at.date_naive(), entry.kind.to_string());
        vec![
            entry.run_id,
            saved.to_string(),
            kind,
            entry.outcome,
            entry.title,
        ]
    };
    let rows = [header.into()]
        .into_iter()
        .chain(entries.into_iter().map(row));
    terminal::print_table(&rows.collect::<Vec<_>>())
}

fn id(text: &str) -> Result<RunId, CliError> {
    RunId::parse(text).ok_or_else(not_found)
}

fn not_found() -> CliError {
    let message = "No saved run has this id. `tribunal history list` shows the ids.";
    Refusal::new(RefusalCode::NotFound, message).into()
}
