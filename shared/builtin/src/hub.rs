//! Finds a model's files in the Hugging Face cache, and downloads those that it lacks.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use aws_lc_rs::digest::{Context, SHA256};
use tribunal_core::settings::Settings;
use tribunal_entailment::FILES;
use tribunal_models::builtin::DEFAULT_MODEL;

use crate::BuiltinError;
use crate::download::{Downloader, Listener, Wanted};

const DEFAULT_REVISION: &str = "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8";
/// In the order of [`FILES`].
const DEFAULT_DIGESTS: [&str; 3] = [
    "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f",
    "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557",
];

pub(crate) struct Hub {
    cache: PathBuf,
    /// `None` offline.
    downloader: Option<Downloader>,
}

impl Hub {
    pub fn new(settings: &Settings, listener: Listener) -> Self {
        let path = |name| settings.get(name).map(PathBuf::from);
        let caches = path("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let home =
            path("HF_HOME").unwrap_or_else(|| caches.unwrap_or_default().join("huggingface"));
        let token = settings.get("HF_TOKEN").map(str::to_owned).or_else(|| {
            let file = path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
            fs::read_to_string(file).ok()
        });
        let is_on = |value: &str| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase());
        let is_offline = settings.get("HF_HUB_OFFLINE").is_some_and(is_on);
        Self {
            cache: path("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")),
            downloader: (!is_offline).then(|| Downloader::new(settings, token, listener)),
        }
    }

    /// The folder that holds the model's files, all of one revision.
    pub async fn folder(&self, model: &str) -> Result<PathBuf, BuiltinError> {
        let is_default = model == DEFAULT_MODEL;
        let repository = self
            .cache
            .join(format!("models--{}", model.replace(['/', '\\'], "--")));
        let mut revision = match is_default {
            true => Some(DEFAULT_REVISION.to_owned()),
            false => fs::read_to_string(repository.join("refs/main")).ok(),
        };
        let snapshot = |commit: &str| repository.join("snapshots").join(commit.trim());
        // One process downloads, and the others then find the files.
        let mut turn = None;
        for (file, pinned) in FILES.into_iter().zip(DEFAULT_DIGESTS) {
            let pinned = is_default.then(|| pinned.to_owned());
            let cached = async |revision: &Option<String>| {
                let path = revision.as_deref().map(|own| snapshot(own).join(file));
                match path.filter(|own| own.exists()) {
                    Some(path) => checked(path, pinned.clone()).await,
                    None => Err(BuiltinError::Offline {
                        model: model.to_owned(),
                    }),
                }
            };
            let Err(lack) = cached(&revision).await else {
                continue;
            };
            let downloader = self.downloader.as_ref().ok_or(lack)?;
            let unwritable = |error: io::Error| BuiltinError::Download {
                model: model.to_owned(),
                file,
                cause: format!("the cache cannot be written ({})", error.kind()),
            };
            if turn.is_none() {
                turn = Some(locked(repository.clone()).await.map_err(unwritable)?);
                if cached(&revision).await.is_ok() {
                    continue;
                }
            }
            let wanted = Wanted {
                model,
                revision: revision.as_deref().map_or("main", str::trim),
                file,
            };
            let aside = repository.join(".tribunal-download");
            let got = downloader.fetch(wanted, &aside).await?;
            let commit = revision
                .clone()
                .or(got.commit)
                .ok_or_else(|| wanted.failed("the hub did not name its revision"))?;
            let path = snapshot(&commit).join(file);
            let digest = pinned.or(got.digest);
            let keep = || {
                fs::create_dir_all(snapshot(&commit))?;
                if let Some(digest) = &digest {
                    fs::write(beside(&path), digest)?;
                }
                fs::rename(&aside, &path)?;
                if revision.is_none() {
                    fs::create_dir_all(repository.join("refs"))?;
                    fs::write(repository.join("refs/main"), &commit)?;
                }
                Ok(())
            };
            keep().map_err(unwritable)?;
            checked(path, digest).await?;
            revision = Some(commit);
        }
        Ok(snapshot(&revision.unwrap_or_default()))
    }
}

/// Waits for any other process that holds the lock, which lasts until the file is dropped.
async fn locked(repository: PathBuf) -> io::Result<File> {
    let locking = move || {
        fs::create_dir_all(&repository)?;
        let file = File::create(repository.join(".tribunal-download.lock"))?;
        file.lock().map(|()| file)
    };
    tokio::task::spawn_blocking(locking).await?
}

/// Holds the digest that the hub gave for a file.
fn beside(path: &Path) -> PathBuf {
    path.with_extension("sha256")
}

/// Whether `folder` seems to hold the default model. Its weights are too large to hash at each start.
pub(crate) fn holds_default(folder: &Path) -> bool {
    sha256(&folder.join(FILES[0])).is_ok_and(|digest| digest == DEFAULT_DIGESTS[0])
}

async fn checked(path: PathBuf, digest: Option<String>) -> Result<PathBuf, BuiltinError> {
    let checking = tokio::task::spawn_blocking(move || match is_whole(&path, digest.as_deref()) {
        Ok(true) => Ok(path),
        _ => Err(BuiltinError::Damaged(path)),
    });
    checking.await.map_err(|_| BuiltinError::Crashed)?
}

/// Where no digest is pinned, the hub's serves, after which its own client names a large file. A
/// file is hashed once, and again only when its size or its time changes.
fn is_whole(path: &Path, pinned: Option<&str>) -> io::Result<bool> {
    let blob = path.canonicalize()?;
    let own = blob.file_name().and_then(|name| name.to_str());
    let noted = fs::read_to_string(beside(path)).ok();
    let Some(digest) = pinned
        .or(own.filter(|name| name.len() == 64))
        .or(noted.as_deref())
    else {
        return Ok(true);
    };
    let about = blob.metadata()?;
    let state = format!("{} {:?}", about.len(), about.modified()?);
    let repository = path.ancestors().nth(3).unwrap_or(path);
    let stamp = repository.join(format!(".tribunal-checked-{digest}"));
    if fs::read_to_string(&stamp).is_ok_and(|stamped| stamped == state) {
        return Ok(true);
    }
    let is_whole = sha256(&blob)? == digest;
    if is_whole {
        // A cache that cannot be written only costs the hashing again.
        let _ = fs::write(stamp, state);
    }
    Ok(is_whole)
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (File::open(path)?, Context::new(&SHA256));
    let mut buffer = vec![0; 1 << 20];
    while let length @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..length]);
    }
    Ok(hex::encode(hash.finish()))
}
