//! The draft's own Word file or PDF, with its findings in it. The draft itself is only read.

use std::path::Path;

use chrono::Utc;
use tribunal_core::result::{Corrections, RunResult};
use tribunal_documents::{Hint, Marking, ReadError, is_pdf};
use tribunal_text::date::timestamp;

use super::target::{Format, Target};
use crate::error::CliError;
use crate::{files, terminal, wiring};

pub struct Original {
    bytes: Vec<u8>,
    is_word: bool,
}

impl Original {
    /// Finds out now whether the draft is of the kind that is asked for, before anything is paid for.
    pub fn wanted_by(targets: &[Target], draft: Option<&Path>) -> Result<Option<Self>, CliError> {
        let mut original = None;
        for target in targets {
            let (is_word, kind) = match target.format {
                Format::Word => (true, "a Word file (.docx)"),
                Format::Pdf => (false, "a PDF"),
                _ => continue,
            };
            let is_of_kind = |bytes: &Vec<u8>| match is_word {
                true => tribunal_files::is_word(bytes),
                false => is_pdf(bytes),
            };
            let bytes = draft.map(files::raw).transpose()?.filter(is_of_kind);
            let bytes = bytes.ok_or_else(|| {
                CliError::invalid(format!(
                    "--output {} is the draft itself with its findings, so the draft has to be {kind} on this machine. For any other, write an .html report.",
                    target.path.display()
                ))
            })?;
            original = Some(Self { bytes, is_word });
        }
        Ok(original)
    }

    pub async fn marked(&self, result: &RunResult) -> Result<Vec<u8>, ReadError> {
        let remarks = tribunal_report::remarks(result, Corrections::Proposed);
        let marking = Marking::of(result, Hint::default(), remarks, timestamp(Utc::now()));
        let marked = wiring::reader().mark(self.bytes.clone(), &marking).await?;
        let findings = result.findings();
        let unplaced = findings
            .iter()
            .filter(|own| own.edit.is_none() && own.correction().is_some());
        match (marked.made, marked.left.len() + unplaced.count()) {
            (0, 0) => {}
            _ if !self.is_word => {}
            (made, 0) => terminal::note(&format!("Corrections as tracked changes: {made}.")),
            (made, left) => terminal::note(&format!(
                "Corrections as tracked changes: {made}. Only in comments, as their place is not sure: {left}."
            )),
        }
        Ok(marked.bytes)
    }
}
