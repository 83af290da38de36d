//! A file that is to be written, and its format.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use same_file::Handle;
use tribunal_core::refusal::Refusal;
use tribunal_text::wording::listed;

use super::replace::{check_replaceable, replace};
use crate::error::CliError;
use crate::{files, terminal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    JsonLines,
    Markdown,
    Html,
    Sarif,
    Junit,
    Patch,
    Bibtex,
    Word,
    Pdf,
    Workbook,
}

/// The first ending of each is the one that a message offers.
const ENDINGS: [(Format, &[&str]); 11] = [
    (Format::Json, &["json"]),
    (Format::JsonLines, &["jsonl", "ndjson"]),
    (Format::Markdown, &["md", "markdown"]),
    (Format::Html, &["html", "htm"]),
    (Format::Sarif, &["sarif", "sarif.json"]),
    (Format::Junit, &["xml"]),
    (Format::Patch, &["patch", "diff"]),
    (Format::Bibtex, &["bib"]),
    (Format::Word, &["docx"]),
    (Format::Pdf, &["pdf"]),
    (Format::Workbook, &["xlsx"]),
];

impl Format {
    /// Those that a batch has none of.
    pub const OF_A_DRAFT: [Self; 5] = [
        Self::Patch,
        Self::Bibtex,
        Self::Word,
        Self::Pdf,
        Self::Workbook,
    ];
}

pub struct Target {
    pub path: PathBuf,
    pub format: Format,
}

impl Target {
    /// Finds out now whether each can be written, before any model call is paid for.
    /// None may be one of `inputs`, nor one of the `evidence` or within it unless Tribunal wrote it.
    pub fn all(
        paths: &[PathBuf],
        inputs: &[&Path],
        evidence: &[&Path],
        except: &[Format],
    ) -> Result<Vec<Self>, CliError> {
        let offered = || {
            ENDINGS
                .iter()
                .filter(|(format, _)| !except.contains(format))
        };
        let target = |path: &PathBuf| {
            let name = path.to_string_lossy().to_ascii_lowercase();
            let is_it = |ending: &&str| {
                name.strip_suffix(ending)
                    .is_some_and(|stem| stem.ends_with('.'))
            };
            let Some(&(format, _)) = offered().rfind(|(_, endings)| endings.iter().any(is_it))
            else {
                let endings =
                    Vec::from_iter(offered().map(|(_, endings)| format!(".{}", endings[0])));
                return Err(CliError::invalid(format!(
                    "--output {} names no known format. The formats are {}.",
                    path.display(),
                    listed(&endings)
                )));
            };
            check_writable(path, inputs, evidence)?;
            Ok(Self {
                path: path.clone(),
                format,
            })
        };
        paths.iter().map(target).collect()
    }

    /// `is_empty` is a result that says nothing, which must not take the place of one that did.
    pub fn write(
        &self,
        is_empty: bool,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<bool, CliError> {
        let name = self.path.display();
        if is_empty && fs::metadata(&self.path).is_ok_and(|own| own.len() > 0) {
            terminal::note(&format!(
                "Left {name} as it was, since nothing was checked."
            ));
            return Ok(false);
        }
        let written = replace(&self.path, content);
        written.map_err(|error| CliError::failed(format!("{name} was not written: {error}.")))?;
        terminal::note(&format!("Wrote {name}"));
        Ok(true)
    }
}

/// As git and code scanning name a file: from the working folder, with forward slashes.
pub fn portable(path: &Path) -> String {
    let real = || Some((fs::canonicalize(path).ok()?, fs::canonicalize(".").ok()?));
    let inside = real().and_then(|(real, here)| Some(real.strip_prefix(here).ok()?.to_owned()));
    let parts = inside.as_deref().unwrap_or(path).components();
    let parts = parts
        .filter(|part| *part != Component::CurDir)
        .map(|part| match part {
            Component::RootDir => "".into(),
            part => part.as_os_str().to_string_lossy(),
        });
    Vec::from_iter(parts).join("/")
}

pub fn would_overwrite(path: &Path) -> Refusal {
    Refusal::invalid(format!(
        "--output {} is also an input, and would be overwritten. Choose another name.",
        path.display()
    ))
}

fn check_writable(path: &Path, inputs: &[&Path], evidence: &[&Path]) -> Result<(), Refusal> {
    if let Ok(existing) = fs::canonicalize(path) {
        let holds_it = |own: &&Path| fs::canonicalize(own).is_ok_and(|o| existing.starts_with(o));
        let is_input = inputs.iter().any(holds_it) || files::is_redirected(path, Handle::stdin);
        if is_input || evidence.iter().any(holds_it) && !files::is_spare(path) {
            return Err(would_overwrite(path));
        }
    }
    check_replaceable(path).map_err(|error| {
        Refusal::invalid(format!(
            "--output {} cannot be written: {}. Choose another place.",
            path.display(),
            error.kind()
        ))
    })
}
