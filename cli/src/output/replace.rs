//! Replaces a file whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Writes beside `path`, and takes its place only once all is on disk.
pub fn replace(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let write = |file: &File| {
        let mut out = BufWriter::new(file);
        content(&mut out)?;
        out.flush()
    };
    let (path, existing) = (behind_links(path), fs::metadata(path).ok());
    if existing.as_ref().is_some_and(|own| !own.is_file()) {
        // A pipe or a device holds nothing to lose, and must stay what it is.
        return write(&File::create(path)?);
    }
    let new = beside(&path)?;
    if let Some(existing) = existing {
        new.as_file().set_permissions(existing.permissions())?;
    }
    write(new.as_file())?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|own| own.error)
}

/// Leaves an existing file as it is, and no new one behind.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(existing) if !existing.is_file() && !existing.is_dir() => return Ok(()),
        Ok(_) => drop(OpenOptions::new().append(true).open(path)?),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(_) => {}
    }
    beside(&behind_links(path)).map(drop)
}

/// A link stays, and the file that it leads to is replaced.
fn behind_links(path: &Path) -> PathBuf {
    let to_come = || Some(path.parent()?.join(path.read_link().ok()?));
    (path.canonicalize().ok().or_else(to_come)).unwrap_or_else(|| path.to_owned())
}

/// Hidden, so that what a kill leaves behind is never read as evidence.
fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| *folder != "");
    let mut builder = tempfile::Builder::new();
    // As any new file is made, and not for its owner alone.
    let create = |path: &Path| File::create_new(path);
    (builder.prefix(".tribunal-").suffix(".tmp")).make_in(folder.unwrap_or(Path::new(".")), create)
}
