//! Delivers a result: to standard output, and to each `--output` file.

mod marked;
mod patch;
pub mod replace;
pub mod target;

use std::io::{self, Write};
use std::path::Path;

use tribunal_core::evidence::own_output::MARK;
use tribunal_core::result::{Body, RunResult, Status};
use tribunal_core::settings::Settings;
use tribunal_documents::{ReadError, bibtex, decode_text, is_text};
use tribunal_report::{Artifact, Subject, Terminal, checks};

use self::marked::Original;
use self::target::{Format, Target, portable};
use crate::args::Delivery;
use crate::error::CliError;
use crate::{files, terminal};

pub struct Output {
    json: bool,
    terminal: Terminal,
    targets: Vec<Target>,
    /// The file that was checked, if it is on this machine.
    path: Option<String>,
    /// Its bytes, where it is text and an output needs them.
    bytes: Option<Vec<u8>>,
    /// The Word file or PDF that was checked, where an output is that file with its findings.
    original: Option<Original>,
}

impl Output {
    /// `draft` is the file that is checked, against the files and folders in `evidence`.
    pub fn prepare(
        show: &Delivery,
        draft: Option<&Path>,
        evidence: &[&Path],
        settings: &Settings,
    ) -> Result<Self, CliError> {
        let targets = Target::all(
            &show.output,
            draft.as_slice(),
            evidence,
            &[Format::JsonLines],
        )?;
        let file = draft.filter(|path| *path != "-" && path.is_file());
        let needs_bytes = targets
            .iter()
            .any(|own| matches!(own.format, Format::Sarif | Format::Patch | Format::Bibtex));
        let bytes = file.filter(|_| needs_bytes).map(files::raw).transpose()?;
        Ok(Self {
            original: Original::wanted_by(&targets, file)?,
            json: show.json,
            terminal: Terminal {
                unfolded: show.all,
                ..terminal::for_results(settings)
            },
            targets,
            path: file.map(portable),
            bytes: bytes.filter(|bytes| is_text(bytes)),
        })
    }

    /// For a command that may, or may not, be checking a draft.
    pub fn allowing_patch(self, is_draft: bool) -> Result<Self, CliError> {
        let is_outside = |path: &String| path.starts_with('/') || path.starts_with("../");
        let cause = match () {
            () if self.targets.iter().all(|own| own.format != Format::Patch) => return Ok(self),
            () if !is_draft || self.path.is_none() => "It needs `verify --document FILE`",
            () if self.utf8().is_none() => {
                "The draft is no text file in UTF-8. An .html report lists its corrections"
            }
            () if self.path.as_ref().is_some_and(is_outside) => {
                "Git would refuse a file outside the working folder, so run this from the draft's folder"
            }
            () => return Ok(self),
        };
        Err(CliError::invalid(format!(
            "--output names a patch, and none can be made. {cause}."
        )))
    }

    pub async fn deliver(&self, result: &RunResult, subject: Subject<'_>) -> Result<(), CliError> {
        // Each is tried whatever became of the others, so that the result is not lost.
        let mut outcome = match self.json {
            true => terminal::print_json(result),
            false => terminal::print(&tribunal_report::text(
                &self.with_path(result),
                self.terminal,
            )),
        };
        let (mut saved, is_printed) = (None, outcome.is_ok());
        let marked = match &self.original {
            Some(original) => original.marked(result).await,
            None => Ok(Vec::new()),
        };
        for target in &self.targets {
            match target.write(result.is_empty(), |out| {
                self.write(target.format, result, (subject, &marked), out)
            }) {
                Ok(true) if target.format == Format::Json => saved = Some(&target.path),
                written => outcome = outcome.and(written.map(drop)),
            }
        }
        // A result that reached nobody, as when the terminal was closed, has been paid for too.
        let is_lost = outcome.is_err() && saved.is_none();
        if (result.status != Status::Complete || is_lost) && !result.reusable.is_empty() {
            match saved {
                Some(path) => tell_how_to_resume(path),
                None if self.json && is_printed => {
                    terminal::note("To go on from here, save this result and give it as --since.")
                }
                None => outcome = outcome.and(keep_for_resuming(result)),
            }
        }
        outcome
    }

    fn write(
        &self,
        format: Format,
        result: &RunResult,
        (subject, marked): (Subject, &Result<Vec<u8>, ReadError>),
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match format {
            Format::Json | Format::JsonLines => {
                writeln!(out, "{}", serde_json::to_string_pretty(result)?)
            }
            Format::Markdown => out.write_all(tribunal_report::markdown(result).as_bytes()),
            Format::Html => {
                let page = tribunal_report::html_with(result, subject);
                out.write_all(page.map_err(io::Error::other)?.as_bytes())
            }
            Format::Sarif => {
                let text = self
                    .bytes
                    .as_deref()
                    .and_then(|bytes| decode_text(bytes).ok());
                let artifact = self.path.as_deref().map(|path| Artifact {
                    path,
                    text: text.as_deref(),
                });
                tribunal_report::sarif(artifact.as_ref(), checks(result).into_iter(), out)
            }
            Format::Junit => tribunal_report::junit(
                self.path.as_deref().unwrap_or("Tribunal"),
                || checks(result).into_iter(),
                out,
            ),
            Format::Bibtex => {
                let text = (self.bytes.as_deref()).and_then(|bytes| decode_text(bytes).ok());
                let draft = self.path.as_deref().zip(text.as_deref());
                out.write_all(bibtex(draft, result.body.references()).as_bytes())
            }
            Format::Word | Format::Pdf => out.write_all(
                marked
                    .as_ref()
                    .map_err(|own| io::Error::other(own.clone()))?,
            ),
            Format::Workbook => {
                out.write_all(&tribunal_report::workbook(result).map_err(io::Error::other)?)
            }
            Format::Patch => {
                let patch = patch::of(
                    result,
                    self.path.as_deref().unwrap_or_default(),
                    self.utf8().unwrap_or_default(),
                );
                terminal::note(&match (patch.made, patch.left) {
                    (0, 0) => "There is no correction, so the patch is empty.".to_owned(),
                    (made, 0) => {
                        format!("Corrections in the patch: {made}. Read them before you apply it.")
                    }
                    (made, left) => format!(
                        "Corrections in the patch: {made}. To make by hand, as their place is not sure: {left}."
                    ),
                });
                match patch.diff.is_empty() {
                    true => Ok(()),
                    // Git and `patch` skip what stands before the first file's name.
                    false => write!(out, "{MARK}\n\n{}", patch.diff),
                }
            }
        }
    }

    fn utf8(&self) -> Option<&str> {
        str::from_utf8(self.bytes.as_deref()?).ok()
    }

    /// A result names no folder, but `docs/draft.md:37` is what an editor can open.
    fn with_path(&self, result: &RunResult) -> RunResult {
        let mut result = result.clone();
        match (&mut result.body, self.path.clone()) {
            (Body::Document(found), path @ Some(_)) => found.document_name = path,
            (Body::References(audit), path @ Some(_)) => audit.document_name = path,
            _ => {}
        }
        result
    }
}

/// In a file that only its owner can read.
fn keep_for_resuming(result: &RunResult) -> Result<(), CliError> {
    let keep = || -> io::Result<_> {
        let mut file = tempfile::Builder::new()
            .prefix("tribunal-")
            .suffix(".json")
            .tempfile()?;
        file.write_all(&serde_json::to_vec(result)?)?;
        Ok(file.keep()?.1)
    };
    let path = keep().map_err(|error| {
        CliError::failed(format!("What was finished could not be kept: {error}."))
    })?;
    tell_how_to_resume(&path);
    Ok(())
}

fn tell_how_to_resume(path: &Path) {
    terminal::note(&format!(
        "To go on without paying twice, run it again with --since {}",
        path.display()
    ));
}
