//! Reads one thing that the user hands over: a file, an address, or standard input.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use same_file::Handle;
use tribunal_core::evidence::own_output::{Authorship, authorship, is_untouched_file};
use tribunal_core::files::{File, sha256};
use tribunal_core::limits::FILE_BYTES;
use tribunal_core::refusal::Refusal;
use tribunal_core::result::RunResult;
use tribunal_documents::{Hint, ReadError, Reader, Reading, decode_text};
use tribunal_pipeline::Earlier;
use tribunal_sources::{Fetcher, read_address};

const STANDARD_INPUT: &str = "Standard input";

/// Why a file gave no document.
pub enum Unreadable {
    Io(io::Error),
    Content(ReadError),
}

pub fn address(path: &Path) -> Option<&str> {
    let scheme = |text: &str| {
        text.split_once("://")
            .map(|(scheme, _)| scheme.to_ascii_lowercase())
    };
    path.to_str()
        .filter(|text| matches!(scheme(text).as_deref(), Some("http" | "https")))
}

/// For what the user named, which is refused when it cannot be read. `-` is standard input.
pub async fn named(
    path: &Path,
    reader: &dyn Reader,
    reading: impl FnOnce(Hint) -> Reading,
) -> Result<File, Refusal> {
    if let Some(address) = address(path) {
        return read_address(&Fetcher::new(), reader, (address, FILE_BYTES), reading).await;
    }
    // The folder is nobody else's business, and this goes to a model.
    let name = path
        .file_name()
        .filter(|_| path != "-")
        .map(|name| name.to_string_lossy().into());
    read(path, name, reader, reading)
        .await
        .map_err(|why| why.refusal(path))
}

pub async fn read(
    path: &Path,
    name: Option<String>,
    reader: &dyn Reader,
    reading: impl FnOnce(Hint) -> Reading,
) -> Result<File, Unreadable> {
    let reading = reading(Hint::from_file_name(&path.to_string_lossy()));
    let bytes = bytes(path)?;
    let digest = sha256(&bytes);
    let document = reader
        .read(bytes, &reading)
        .await
        .map_err(Unreadable::Content)?;
    Ok(File::new(name, None, document).with_digest(digest))
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    endings
        .iter()
        .any(|ending| own.eq_ignore_ascii_case(ending))
}

pub fn folder_of(file: &Path) -> &Path {
    let folder = file.parent().filter(|folder| *folder != "");
    folder.unwrap_or(Path::new("."))
}

pub fn raw(path: &Path) -> Result<Vec<u8>, Refusal> {
    bytes(path).map_err(|why| why.refusal(path))
}

/// A file's characters in any usual encoding, with nothing else changed.
pub fn verbatim(path: &Path) -> Result<String, Refusal> {
    let text = bytes(path).and_then(|bytes| decode_text(&bytes).map_err(Unreadable::Content));
    text.map_err(|why| why.refusal(path))
}

/// `taker` is the flag or the command that it was given to.
pub fn result(path: &Path, taker: &str) -> Result<RunResult, Refusal> {
    let result = Earlier::parse(&verbatim(path)?).map_err(|cause| {
        Refusal::invalid(format!(
            "{taker} {} cannot be used: {cause}. Give a file that --output or --json wrote.",
            path.display()
        ))
    });
    result?.whole()
}

/// Whether nothing of the user's is in it: it is Tribunal's own output, or it is empty.
pub fn is_spare(path: &Path) -> bool {
    let is_spare = |text: String| text.is_empty() || authorship(&text) == Authorship::Ours;
    let is_spare = |own: Vec<u8>| is_untouched_file(&own) || decode_text(&own).is_ok_and(is_spare);
    path.is_file() && bytes(path).is_ok_and(is_spare)
}

/// Whether the shell has made this file the standard input or output that `stream` opens.
pub fn is_redirected(path: &Path, stream: fn() -> io::Result<Handle>) -> bool {
    let is_same = || Ok::<_, io::Error>(Handle::from_path(path)? == stream()?);
    path.is_file() && is_same().unwrap_or(false)
}

/// The argument when it was given, and otherwise standard input, unchanged.
pub fn argument_or_input(argument: Option<String>, what: &str) -> Result<String, Refusal> {
    match argument {
        Some(text) if text.contains(['.', '/']) && Path::new(&text).is_file() => {
            Err(Refusal::invalid(format!(
                "The {what} is the name of a file, and only that name would be read. Give it as --document {text}"
            )))
        }
        Some(text) => Ok(text),
        None => {
            if io::stdin().is_terminal() {
                crate::terminal::note(&format!("Type the {what}, then press Ctrl-D."));
            }
            Ok(verbatim(Path::new("-"))?.trim_end().to_owned())
        }
    }
}

fn bytes(path: &Path) -> Result<Vec<u8>, Unreadable> {
    let too_large = || {
        Unreadable::Content(ReadError::TooLarge {
            most_bytes: FILE_BYTES,
        })
    };
    let (input, size): (Box<dyn Read>, u64) = if path == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        let file = std::fs::File::open(path).map_err(Unreadable::Io)?;
        let size = file.metadata().map_err(Unreadable::Io)?.len();
        (Box::new(file), size)
    };
    if size > FILE_BYTES as u64 {
        return Err(too_large());
    }
    // A pipe has no size to go by.
    let mut bytes = Vec::with_capacity(size as usize);
    input
        .take(FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(Unreadable::Io)?;
    if bytes.len() > FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

impl Unreadable {
    pub fn cause(&self) -> String {
        match self {
            Self::Io(error) => error.to_string(),
            Self::Content(error) => error.to_string(),
        }
    }

    pub fn refusal(&self, path: &Path) -> Refusal {
        let name = if path == "-" {
            STANDARD_INPUT.into()
        } else {
            path.to_string_lossy()
        };
        match self {
            Self::Io(error) => {
                Refusal::invalid(format!("{name} cannot be read: {error}. Check the path."))
            }
            Self::Content(error) => error.refusal(&name),
        }
    }
}
