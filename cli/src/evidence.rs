//! Reads the files, folders and addresses that are given as evidence.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt, stream};
use same_file::Handle;
use tribunal_core::files::{File, Files, Skipped};
use tribunal_core::limits::{EVIDENCE_DOCUMENTS, LOCAL_EVIDENCE_BYTES, grouped};
use tribunal_core::refusal::Refusal;
use tribunal_documents::{Hint, ReadError, Reader, Reading};
use tribunal_server::Disk;

use crate::chapters;
use crate::files::{self, Unreadable};
use crate::folder::{Folder, OWN_RULES};
use crate::output::target::would_overwrite;

const FILES_AT_ONCE: usize = 2;

pub struct Shelf(pub Arc<dyn Reader>);

/// What to leave out of a folder.
#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    /// Such as the draft.
    pub except: &'a [&'a Path],
    /// One that is among the evidence is refused, unless Tribunal wrote it.
    pub outputs: &'a [PathBuf],
    pub within: Option<&'a [PathBuf]>,
}

struct Wanted {
    path: PathBuf,
    /// The folder that it was found in, and its name there. `None` for what the user named.
    found: Option<(usize, String)>,
}

impl Shelf {
    /// `on_read` hears how many files are done, of how many.
    pub async fn gather(
        &self,
        paths: &[PathBuf],
        bounds: Bounds<'_>,
        on_read: impl Fn(usize, usize),
    ) -> Result<Files, Refusal> {
        let mut files = Files::default();
        let wanted = listed(paths, bounds, &mut files.skipped)?;
        let (total, used) = (wanted.len(), AtomicUsize::new(0));
        let mut fruitless: HashSet<usize> =
            (0..paths.len()).filter(|&at| paths[at].is_dir()).collect();
        files.is_unordered = !fruitless.is_empty();
        let reads: Vec<_> = wanted.iter().map(|own| self.read(own, &used)).collect();
        let (mut reads, mut done) = (stream::iter(reads).buffered(FILES_AT_ONCE), 0);
        while let Some(read) = reads.try_next().await? {
            match read {
                Ok(file)
                    if used.fetch_add(file.bytes(), Ordering::Relaxed) + file.bytes()
                        > LOCAL_EVIDENCE_BYTES =>
                {
                    return Err(too_much());
                }
                Ok(file) => {
                    fruitless.retain(|&at| {
                        !file.is_evidence()
                            || wanted[done]
                                .found
                                .as_ref()
                                .is_none_or(|found| found.0 != at)
                    });
                    files.evidence.push(file);
                }
                Err(skipped) => files.skipped.push(skipped),
            }
            done += 1;
            on_read(done, total);
        }
        match fruitless.into_iter().min() {
            Some(folder) if !files.evidence.iter().any(File::is_evidence) => {
                Err(nothing_in(&paths[folder], &files.skipped))
            }
            Some(folder) => {
                let name = paths[folder]
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into();
                files.skipped.push(Skipped {
                    name,
                    cause: "the folder holds no further file that can be read".to_owned(),
                });
                Ok(files)
            }
            None => Ok(files),
        }
    }

    async fn read(
        &self,
        Wanted { path, found }: &Wanted,
        used: &AtomicUsize,
    ) -> Result<Result<File, Skipped>, Refusal> {
        let room = LOCAL_EVIDENCE_BYTES.saturating_sub(used.load(Ordering::Relaxed));
        let reading = |hint| Reading::evidence(hint, room);
        let Some((_, name)) = found else {
            return files::named(path, &*self.0, reading).await.map(Ok);
        };
        match files::read(path, Some(name.clone()), &*self.0, reading).await {
            Err(Unreadable::Content(ReadError::TooLong { most_bytes })) if most_bytes == room => {
                Err(too_much())
            }
            read => Ok(read.map_err(|why| Skipped {
                name: name.clone(),
                cause: format!(
                    "{}, or list it in {OWN_RULES} to go without it",
                    why.cause()
                ),
            })),
        }
    }
}

#[async_trait]
impl Disk for Shelf {
    async fn draft(
        &self,
        path: &Path,
        reading: fn(Hint) -> Reading,
        within: &[PathBuf],
    ) -> Result<File, Refusal> {
        chapters::draft(path, &*self.0, reading, Some(within)).await
    }

    async fn evidence(
        &self,
        paths: &[PathBuf],
        draft: Option<(&Path, &File)>,
        within: &[PathBuf],
    ) -> Result<Files, Refusal> {
        let parts = draft.map_or_else(Vec::new, |(path, draft)| chapters::paths(path, draft));
        self.gather(
            paths,
            Bounds {
                except: &Vec::from_iter(parts.iter().map(PathBuf::as_path)),
                outputs: &[],
                within: Some(within),
            },
            |_, _| {},
        )
        .await
    }
}

/// A folder gives no file that was named, or that another folder has given.
fn listed(
    paths: &[PathBuf],
    bounds: Bounds<'_>,
    skipped: &mut Vec<Skipped>,
) -> Result<Vec<Wanted>, Refusal> {
    let known = bounds
        .except
        .iter()
        .copied()
        .chain(paths.iter().map(PathBuf::as_path));
    let mut known: HashSet<PathBuf> = known.filter_map(|path| path.canonicalize().ok()).collect();
    let real = |path: &PathBuf| path.canonicalize().ok();
    let outputs = bounds
        .outputs
        .iter()
        .filter_map(|own| Some((own, real(own)?)));
    let (spare, precious): (Vec<_>, Vec<_>) = outputs.partition(|own| files::is_spare(own.0));
    known.extend(spare.into_iter().map(|own| own.1));
    let (mut wanted, mut folders) = (Vec::new(), Vec::new());
    for (position, path) in paths.iter().enumerate() {
        if !path.is_dir() {
            wanted.push(Wanted {
                path: path.clone(),
                found: None,
            });
            continue;
        }
        let mut folder = Folder::new(path, bounds.within);
        for found in folder.files() {
            match found {
                Ok(own)
                    if own
                        .path
                        .canonicalize()
                        .is_ok_and(|real| !known.insert(real)) => {}
                Ok(own) if files::is_redirected(&own.path, Handle::stdout) => {}
                Ok(own) => wanted.push(Wanted {
                    path: own.path,
                    found: Some((position, own.name)),
                }),
                Err(own) => skipped.push(own),
            }
            if wanted.len() > EVIDENCE_DOCUMENTS {
                break;
            }
        }
        folders.push(folder);
    }
    if wanted.len() > EVIDENCE_DOCUMENTS {
        return Err(Refusal::too_large(format!(
            "The evidence has more than {} files, which is the limit. Name a smaller folder, or leave some out with a {OWN_RULES} file.",
            grouped(EVIDENCE_DOCUMENTS)
        )));
    }
    // A link in a folder can lead to a file anywhere.
    if let Some((output, _)) = precious.iter().find(|own| known.contains(&own.1)) {
        return Err(would_overwrite(output));
    }
    let is_known = |path: &Path| path.canonicalize().is_ok_and(|own| known.contains(&own));
    let is_missed = |path: &Path| !is_known(path) && !files::is_spare(path);
    skipped.extend(folders.iter().flat_map(|own| own.kept_back(is_missed)));
    Ok(wanted)
}

fn too_much() -> Refusal {
    Refusal::too_large(format!(
        "The evidence holds more than {} MB of text, which is the limit. Give fewer files.",
        LOCAL_EVIDENCE_BYTES >> 20
    ))
}

fn nothing_in(folder: &Path, skipped: &[Skipped]) -> Refusal {
    let why = match skipped.first() {
        Some(Skipped { name, cause }) => format!("{name}: {cause}."),
        None => "The draft itself, and what Tribunal wrote, are no evidence.".to_owned(),
    };
    Refusal::invalid(format!(
        "The folder {} holds no file that can be read. {why}",
        folder.display()
    ))
}
