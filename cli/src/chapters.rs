//! Reads a draft with the chapters that its LaTeX takes in.

use std::path::{Path, PathBuf};

use tribunal_core::files::{File, sha256};
use tribunal_core::limits::FILE_BYTES;
use tribunal_core::refusal::Refusal;
use tribunal_documents::{Hint, ReadError, Reader, Reading};
use tribunal_text::document::{Document, Unread};

use crate::files::{self, Unreadable, has_ending};

/// Each round reads the draft again, and finds the chapters that lie one level deeper.
const MOST_ROUNDS: usize = 16;
const MOST_CHAPTERS: usize = 2_000;

/// With `within`, a chapter has to lie in one of those folders too.
pub async fn draft(
    path: &Path,
    reader: &dyn Reader,
    reading: fn(Hint) -> Reading,
    within: Option<&[PathBuf]>,
) -> Result<File, Refusal> {
    if !path.is_file() || !has_ending(path, &["tex", "ltx"]) {
        return files::named(path, reader, reading).await;
    }
    let bytes = files::raw(path)?;
    let mut reading = reading(Hint::from_file_name(&path.to_string_lossy()));
    let mut read = reader.read(bytes.clone(), &reading).await;
    let mut sought = 0;
    // Only the reader knows what a macro names, and what stands in a comment.
    for _ in 0..MOST_ROUNDS {
        let chapters = &mut reading.chapters;
        let names = missing(&read).filter(|name| !chapters.was_sought(name));
        let names: Vec<String> = names.take(MOST_CHAPTERS - sought).cloned().collect();
        if names.is_empty() {
            break;
        }
        sought += names.len();
        for name in names {
            let room = FILE_BYTES.saturating_sub(bytes.len() + chapters.bytes());
            let found = chapter(path, &name, within).filter(|(_, text)| text.len() <= room);
            chapters.add(name, found);
        }
        read = reader.read(bytes.clone(), &reading).await;
    }
    let document = read.map_err(|why| Unreadable::Content(why).refusal(path))?;
    let name = path.file_name().map(|name| name.to_string_lossy().into());
    Ok(File::new(name, None, document).with_digest(sha256(bytes)))
}

/// The draft at `path`, and the chapters that were read with it.
pub fn paths(path: &Path, draft: &File) -> Vec<PathBuf> {
    let chapters = draft.document.chapters().iter();
    let chapters = chapters.map(|own| files::folder_of(path).join(own));
    std::iter::once(path.to_owned()).chain(chapters).collect()
}

fn missing(read: &Result<Document, ReadError>) -> impl Iterator<Item = &String> {
    let unread = match read {
        Ok(document) => document.unread(),
        Err(ReadError::Unread(unread)) => std::slice::from_ref(unread),
        Err(_) => &[],
    };
    unread.iter().flat_map(|own| match own {
        Unread::Included(names) => &names[..],
        _ => &[],
    })
}

/// Its path from the draft's folder, and its text. A draft may be a stranger's, and what it names
/// goes to a model, so that can only be LaTeX that is not hidden, in or below its own folder.
fn chapter(draft: &Path, name: &str, within: Option<&[PathBuf]>) -> Option<(String, String)> {
    let (folder, name) = (
        files::folder_of(draft).canonicalize().ok()?,
        name.trim_matches('"'),
    );
    // On Windows, merely looking at an absolute path can reach another machine.
    if Path::new(name).has_root() || name.contains(':') {
        return None;
    }
    let spellings = [format!("{name}.tex"), name.to_owned()];
    let mut found = spellings
        .iter()
        .filter_map(|own| folder.join(own).canonicalize().ok());
    let real = found.find(|real| real.is_file())?;
    let steps = real.strip_prefix(&folder).ok()?.iter();
    let steps: Vec<&str> = steps.map(|step| step.to_str()).collect::<Option<_>>()?;
    let is_allowed = has_ending(&real, &["tex", "ltx", "bbl"])
        && !steps.iter().any(|step| step.starts_with('.'))
        && within.is_none_or(|roots| roots.iter().any(|root| real.starts_with(root)))
        && real != draft.canonicalize().ok()?;
    let text = is_allowed.then(|| files::verbatim(&real))?.ok()?;
    Some((steps.join("/"), text))
}
