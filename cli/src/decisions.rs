//! The file of decisions: a JSON list, to which each new one is added at the end.

use std::collections::HashSet;
use std::path::Path;

use tribunal_core::refusal::Refusal;
use tribunal_core::result::Decided;

use crate::error::CliError;
use crate::files;
use crate::output::replace::replace;

pub fn read(path: &Path) -> Result<Vec<Decided>, Refusal> {
    let unusable = |cause: String| {
        Refusal::invalid(format!(
            "--decisions {} cannot be used: {cause}",
            path.display()
        ))
    };
    let text = files::verbatim(path)?;
    let all: Vec<Decided> = match text.trim_start_matches('\u{feff}').trim_end() {
        "" => Vec::new(),
        text => serde_json::from_str(text).map_err(|error| {
            unusable(format!(
                "at line {} it is no list of decisions. Mend it, or give a file that `tribunal decide` wrote.",
                error.line()
            ))
        })?,
    };
    let checked = all.iter().try_for_each(|own| own.decision.check());
    checked.map_err(|own| unusable(own.message))?;
    Ok(all)
}

pub fn read_if_there(path: &Path) -> Result<Vec<Decided>, Refusal> {
    if path.exists() {
        read(path)
    } else {
        Ok(Vec::new())
    }
}

/// An earlier decision on the same finding gives way. Those on other drafts stay.
pub fn add(path: &Path, mut entries: Vec<Decided>) -> Result<(), CliError> {
    let (mut all, mut ids) = (read_if_there(path)?, HashSet::new());
    entries.retain(|own| ids.insert(own.id.clone()));
    all.retain(|own| !ids.contains(&own.id));
    all.extend(entries);
    let written = replace(path, |out| {
        writeln!(out, "{}", serde_json::to_string_pretty(&all)?)
    });
    written
        .map_err(|error| CliError::failed(format!("{} was not written: {error}.", path.display())))
}
