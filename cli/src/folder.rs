//! The files of a folder that may serve as evidence, and those that its rules keep back.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use tribunal_core::files::Skipped;
use tribunal_text::wording::among;

/// Lists what the user leaves out on purpose, as `.gitignore` would.
pub const OWN_RULES: &str = ".tribunalignore";
/// A hidden file with another ending is some program's setting.
const DOCUMENTS: &str = "adoc csv doc docx eml htm html markdown md msg odp ods odt org pdf ppt pptx \
    rst rtf srt tex text tsv txt vtt xls xlsx";
const TOOLS_FOLDERS: &str = ".git .github .hg .svn __macosx";

pub struct Folder<'a> {
    path: &'a Path,
    /// No link is followed out of these.
    within: Option<&'a [PathBuf]>,
    /// The files and folders that [`Folder::files`] has passed.
    seen: HashSet<PathBuf>,
}

pub struct Found {
    pub path: PathBuf,
    /// Its path within the folder.
    pub name: String,
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a Path, within: Option<&'a [PathBuf]>) -> Self {
        let seen = HashSet::new();
        Self { path, within, seen }
    }

    /// In the order of their names, without hidden and ignored files, which may hold secrets.
    pub fn files(&mut self) -> impl Iterator<Item = Result<Found, Skipped>> {
        let mut walk = self.walk(self.path);
        // Rules of this one machine would make the same folder give another result elsewhere.
        walk.standard_filters(true)
            .require_git(false)
            .git_global(false);
        walk.build().filter_map(|entry| match entry {
            Ok(entry) => {
                self.seen.insert(entry.path().to_owned());
                is_file(&entry).then(|| {
                    Ok(Found {
                        name: self.name(entry.path()),
                        path: entry.into_path(),
                    })
                })
            }
            Err(ignore::Error::Loop { .. }) => None,
            Err(error) => Some(Err(Skipped {
                cause: match error.io_error()?.kind() {
                    std::io::ErrorKind::NotFound => {
                        "it is a link to a file that is not there".to_owned()
                    }
                    kind => kind.to_string(),
                },
                name: path_of(&error).map_or_else(String::new, |path| self.name(path)),
            })),
        })
    }

    /// What [`Folder::files`] did not give, and could be a source. `is_missed` is asked of each file.
    pub fn kept_back(&self, is_missed: impl Fn(&Path) -> bool) -> Vec<Skipped> {
        let seen = self.seen.clone();
        let is_in_sight =
            move |own: &DirEntry| own.path().parent().is_some_and(|at| seen.contains(at));
        let mut walk = walk_unbounded(self.path);
        walk.filter_entry(move |own| is_in_sight(own) && !is_litter(own));
        let unseen = walk.build().flatten();
        let unseen = unseen.filter(|own| !self.seen.contains(own.path()));
        let skipped = |entry: DirEntry| {
            let could_be_source = |own: DirEntry| {
                let is_hidden = is_hidden(&entry) || is_hidden(&own);
                is_file(&own) && (!is_hidden || is_document(own.path())) && is_missed(own.path())
            };
            let cause = match is_outside(&entry, self.within) {
                true => "it is a link that leads out of the client's roots".to_owned(),
                false => {
                    let mut inside = self.walk(entry.path()).build().flatten();
                    inside.any(could_be_source).then(|| format!(
                        "it is hidden, or a .gitignore or .ignore file names it; give it as evidence \
                         by name, or list it in {OWN_RULES} to go without it"
                    ))?
                }
            };
            let name = self.name(entry.path());
            Some(Skipped { name, cause })
        };
        unseen.filter_map(skipped).collect()
    }

    fn walk(&self, from: &Path) -> WalkBuilder {
        let (mut walk, within) = (walk_unbounded(from), self.within.map(<[PathBuf]>::to_vec));
        walk.filter_entry(move |own| !is_outside(own, within.as_deref()) && !is_litter(own));
        walk
    }

    fn name(&self, path: &Path) -> String {
        let inside = path.strip_prefix(self.path).unwrap_or(path);
        inside.to_string_lossy().replace('\\', "/")
    }
}

fn walk_unbounded(from: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(from);
    walk.standard_filters(false)
        .parents(true)
        .add_custom_ignore_filename(OWN_RULES)
        .follow_links(true)
        .sort_by_file_name(Ord::cmp);
    walk
}

fn is_outside(entry: &DirEntry, within: Option<&[PathBuf]>) -> bool {
    within
        .filter(|_| entry.path_is_symlink())
        .is_some_and(|roots| {
            let real = entry.path().canonicalize().unwrap_or_default();
            !roots.iter().any(|root| real.starts_with(root))
        })
}

fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file())
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn is_document(path: &Path) -> bool {
    let own = path.extension().unwrap_or_default();
    DOCUMENTS
        .split(' ')
        .any(|ending| own.eq_ignore_ascii_case(ending))
}

/// What editors, file managers and version control leave beside people's files.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    // A patch with no correction in it is empty, and so has no mark.
    let is_patch = name.ends_with(".patch") || name.ends_with(".diff");
    ["~$", "._", ".#"].iter().any(|sign| name.starts_with(sign))
        || name.ends_with('~')
        || name.starts_with('~') && name.ends_with(".tmp")
        || matches!(&*name, "thumbs.db" | "desktop.ini")
        || among(TOOLS_FOLDERS, &name)
        || is_patch && entry.metadata().is_ok_and(|own| own.len() == 0)
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
