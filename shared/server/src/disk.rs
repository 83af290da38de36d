//! The local owner's files, and where a client may name them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use rmcp::{Peer, RoleServer};
use tokio::time::timeout;
use tribunal_core::files::{File, Files};
use tribunal_core::refusal::Refusal;
use tribunal_core::wording::brief;
use tribunal_documents::{Hint, Reading};
use url::Url;

const ROOTS_TIME: Duration = Duration::from_secs(5);

#[async_trait]
pub trait Disk: Send + Sync {
    async fn draft(&self, path: &Path, reading: fn(Hint) -> Reading) -> Result<File, Refusal>;

    /// Each path is a file or a folder. A folder gives neither `draft`, nor what a link leads to
    /// outside `within`.
    async fn evidence(
        &self,
        paths: &[PathBuf],
        draft: Option<&Path>,
        within: &[PathBuf],
    ) -> Result<Files, Refusal>;
}

/// The folders in which a client may name files.
pub(crate) struct Roots(pub Vec<PathBuf>);

impl Roots {
    /// The working folder, and the client's roots. Some clients start a server at the top of the
    /// file system, which is nobody's working folder.
    pub async fn of(client: &Peer<RoleServer>) -> Self {
        let working = std::env::current_dir()
            .ok()
            .filter(|folder| folder.parent().is_some());
        let all = working
            .into_iter()
            .chain(listed_by(client).await.unwrap_or_default());
        Self(
            all.filter_map(|folder| folder.canonicalize().ok())
                .collect(),
        )
    }

    /// A file outside gets the same refusal as one that is not there.
    pub fn resolve(&self, path: &str) -> Result<PathBuf, Refusal> {
        let given = Url::parse(path)
            .ok()
            .and_then(|url| url.to_file_path().ok());
        let given = given.unwrap_or_else(|| path.into());
        let mut found = self
            .0
            .iter()
            .filter_map(|root| root.join(&given).canonicalize().ok());
        found.find(|real| self.0.iter().any(|root| real.starts_with(root))).ok_or_else(|| {
            Refusal::invalid(format!(
                "{} is not in the client's roots or the server's working folder. Check the path, or \
                 give the file as name and data.",
                brief(path)
            ))
        })
    }
}

#[expect(
    deprecated,
    reason = "clients of the earlier protocol versions still have roots"
)]
async fn listed_by(client: &Peer<RoleServer>) -> Option<Vec<PathBuf>> {
    client.peer_info()?.capabilities.roots.as_ref()?;
    let listed = timeout(ROOTS_TIME, client.list_roots()).await.ok()?.ok()?;
    let paths = listed
        .roots
        .iter()
        .filter_map(|root| Url::parse(&root.uri).ok()?.to_file_path().ok());
    Some(paths.collect())
}
