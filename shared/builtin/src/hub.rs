//! Finds a model's files in the Hugging Face cache, and downloads those that it lacks.

use std::fs::{self, File};
use std::io::{self, Read};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use aws_lc_rs::digest::{Context, SHA256};
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError, HFRepository, HFResult, RepoTypeModel};
use tokio::sync::watch;
use tribunal_core::settings::Settings;
use tribunal_entailment::FILES;
use tribunal_models::builtin::DEFAULT_MODEL;

use crate::BuiltinError;

const DEFAULT_REVISION: &str = "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8";
/// In the order of [`FILES`].
const DEFAULT_DIGESTS: [&str; 3] = [
    "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f",
    "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557",
];
/// The seconds for which a download may stall, unless `HF_HUB_DOWNLOAD_TIMEOUT` gives others.
const PATIENCE: u64 = 60;

/// How far a file has come, in bytes.
#[derive(Debug, Clone, Copy)]
pub struct Download {
    pub file: &'static str,
    pub done: u64,
    pub total: u64,
}

pub type Listener = Arc<dyn Fn(Download) + Send + Sync>;

pub(crate) struct Hub {
    client: HFClient,
    is_offline: bool,
    is_xet_disabled: bool,
    patience: Duration,
    listener: Listener,
}

impl Hub {
    /// The library reads `HF_HOME`, `HF_TOKEN` and the like from the environment by itself.
    pub fn new(settings: &Settings, model: &str, listener: Listener) -> Result<Self, BuiltinError> {
        let mut builder = HFClient::builder().retry_max_attempts(2);
        if let Some(endpoint) = settings.get("HF_ENDPOINT") {
            builder = builder.endpoint(endpoint);
        }
        if let Some(cache) = settings.get("HF_HUB_CACHE") {
            builder = builder.cache_dir(cache);
        }
        let is_on = |value: &str| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase());
        let seconds = settings.number("HF_HUB_DOWNLOAD_TIMEOUT").ok().flatten();
        Ok(Self {
            client: builder.build().map_err(|e| failed(model, FILES[0], &e))?,
            is_offline: settings.get("HF_HUB_OFFLINE").is_some_and(is_on),
            is_xet_disabled: settings.get("HF_HUB_DISABLE_XET").is_some_and(is_on),
            patience: Duration::from_secs(seconds.map_or(PATIENCE, NonZeroU64::get)),
            listener,
        })
    }

    /// The folder that holds the model's files, all of one revision.
    pub async fn folder(&self, model: &str) -> Result<PathBuf, BuiltinError> {
        let is_default = model == DEFAULT_MODEL;
        let mut revision = if is_default { DEFAULT_REVISION } else { "main" }.to_owned();
        let mut snapshot: Option<PathBuf> = None;
        for (file, pinned) in FILES.into_iter().zip(DEFAULT_DIGESTS) {
            let digest = is_default.then_some(pinned);
            let place = (revision.as_str(), snapshot.as_deref());
            let mut folder = self.whole_file(model, place, file, digest).await?;
            folder.pop();
            revision = folder.file_name().unwrap_or_default().display().to_string();
            snapshot = Some(folder);
        }
        Ok(snapshot.unwrap_or_default())
    }

    /// `snapshot` is the revision's folder. The first file reveals it, and is too small for Xet.
    async fn whole_file(
        &self,
        model: &str,
        (revision, snapshot): (&str, Option<&Path>),
        file: &'static str,
        digest: Option<&'static str>,
    ) -> Result<PathBuf, BuiltinError> {
        let (owner, name) = hf_hub::split_id(model);
        let repository = self.client.model(owner, name);
        let request = || repository.download_file().filename(file).revision(revision);
        let cached = request().local_files_only(true).send().await;
        let refusal = match cached {
            Ok(path) => match checked(path, digest).await {
                Ok(path) => return Ok(path),
                Err(damage) => damage,
            },
            Err(_) => BuiltinError::Offline {
                model: model.to_owned(),
            },
        };
        if self.is_offline {
            return Err(refusal);
        }
        let path = match snapshot {
            Some(snapshot) if self.is_xet_disabled => {
                self.plainly(&repository, revision, file, snapshot).await
            }
            _ => {
                // What an interrupted download left behind must be replaced, and not trusted.
                let download = |relay| request().force_download(true).progress(relay).send();
                match (self.watched(file, download).await, snapshot) {
                    // Xet has hosts of its own, which a network may block. It also counts bytes in
                    // steps so large that a slow line can look like a dead one.
                    (Err(error), Some(snapshot)) if may_be_xets(&error) => {
                        self.plainly(&repository, revision, file, snapshot).await
                    }
                    (path, _) => path,
                }
            }
        };
        checked(path.map_err(|e| failed(model, file, &e))?, digest).await
    }

    /// Downloads into `snapshot` without Xet, for which the library has no switch. Bound for a
    /// folder other than its cache, it follows the hub's redirect, and so misses the offer of Xet.
    async fn plainly(
        &self,
        repository: &HFRepository<RepoTypeModel>,
        revision: &str,
        file: &'static str,
        snapshot: &Path,
    ) -> HFResult<PathBuf> {
        let models_folder = snapshot.ancestors().nth(2).unwrap_or(snapshot);
        let aside = models_folder.join(".tribunal-download");
        let _turn = locked(aside.with_extension("lock")).await?;
        let request = repository.download_file().filename(file).revision(revision);
        let download = |relay| request.local_dir(aside).progress(relay).send();
        let (whole, path) = (self.watched(file, download).await?, snapshot.join(file));
        fs::rename(whole, &path)?;
        Ok(path)
    }

    /// Gives up when no more bytes have come for too long.
    async fn watched<F: Future<Output = HFResult<PathBuf>>>(
        &self,
        file: &'static str,
        download: impl FnOnce(Relay) -> F,
    ) -> HFResult<PathBuf> {
        let (done, mut rises) = watch::channel(None);
        let relay = Relay {
            file,
            listener: self.listener.clone(),
            done,
        };
        let stall = async {
            while let Ok(rise) = tokio::time::timeout(self.patience, rises.changed()).await {
                if rise.is_err() {
                    std::future::pending::<()>().await;
                }
            }
        };
        tokio::select! {
            path = download(relay) => path,
            () = stall => Err(HFError::Io(io::ErrorKind::TimedOut.into())),
        }
    }
}

fn may_be_xets(error: &HFError) -> bool {
    match error {
        HFError::Io(cause) => cause.kind() == io::ErrorKind::TimedOut,
        other => matches!(other, HFError::Xet { .. }),
    }
}

/// Waits for any other process that holds the lock, which lasts until the file is dropped.
async fn locked(path: PathBuf) -> io::Result<File> {
    let locking = move || File::create(path).and_then(|file| file.lock().map(|()| file));
    tokio::task::spawn_blocking(locking).await?
}

/// Whether `folder` seems to hold the default model. Its weights are too large to hash at each start.
pub(crate) fn holds_default(folder: &Path) -> bool {
    sha256(&folder.join(FILES[0])).is_ok_and(|digest| digest == DEFAULT_DIGESTS[0])
}

async fn checked(path: PathBuf, digest: Option<&'static str>) -> Result<PathBuf, BuiltinError> {
    let checking = tokio::task::spawn_blocking(move || match is_whole(&path, digest) {
        Ok(true) => Ok(path),
        _ => Err(BuiltinError::Damaged(path)),
    });
    checking.await.map_err(|_| BuiltinError::Crashed)?
}

/// The cache names a large file after its digest, which serves where none is pinned. A file is
/// hashed once, and again only when its size or its time changes.
fn is_whole(path: &Path, pinned: Option<&str>) -> io::Result<bool> {
    let blob = path.canonicalize()?;
    let own = blob.file_name().and_then(|name| name.to_str());
    let Some(digest) = pinned.or(own.filter(|name| name.len() == 64)) else {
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

/// The library's own messages hold addresses, which can hold a password.
fn failed(model: &str, file: &'static str, error: &HFError) -> BuiltinError {
    let model = model.to_owned();
    let cause = match error {
        HFError::RepoNotFound { .. }
        | HFError::RevisionNotFound { .. }
        | HFError::EntryNotFound { .. }
        | HFError::AuthRequired { .. }
        | HFError::Forbidden { .. } => return BuiltinError::NotOnHub { model, file },
        HFError::Io(cause) => cause.kind().to_string(),
        HFError::Url(_) => "HF_ENDPOINT is not an address".to_owned(),
        HFError::RateLimited { .. } => "the hub asks for fewer requests".to_owned(),
        HFError::Request { .. } => "the hub cannot be reached, or the connection broke".to_owned(),
        _ => "the hub did not send it".to_owned(),
    };
    BuiltinError::Download { model, file, cause }
}

struct Relay {
    file: &'static str,
    listener: Listener,
    /// The most bytes that have been reported.
    done: watch::Sender<Option<u64>>,
}

impl ProgressHandler for Relay {
    fn on_progress(&self, event: &ProgressEvent) {
        let (done, total) = match event {
            ProgressEvent::Download(DownloadEvent::Start { total_bytes, .. }) => (0, *total_bytes),
            ProgressEvent::Download(DownloadEvent::AggregateProgress {
                bytes_completed,
                total_bytes,
                ..
            }) => (*bytes_completed, *total_bytes),
            ProgressEvent::Download(DownloadEvent::Progress { files }) if !files.is_empty() => {
                (files[0].bytes_completed, files[0].total_bytes)
            }
            _ => return,
        };
        // Xet reports ten times a second, whether or not anything has come.
        let rise = |most: &mut Option<u64>| {
            let has_risen = Some(done) > *most;
            *most = Some(done).max(*most);
            has_risen
        };
        // A transfer that was given up may go on reporting.
        if self.done.send_if_modified(rise) && !self.done.is_closed() {
            let file = self.file;
            (self.listener)(Download { file, done, total });
        }
    }
}
