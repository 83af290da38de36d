//! The local owner's files, and where a client may name them.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use async_trait::async_trait;
use rmcp::model::{InputRequest, InputRequiredResult, InputResponses};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::time::timeout;
use tribunal_core::files::{File, Files};
use tribunal_core::refusal::Refusal;
use tribunal_documents::{Hint, Reading};
use tribunal_text::wording::brief;
use url::Url;

const ROOTS_TIME: Duration = Duration::from_secs(5);
/// Pairs the question of the roots with its answer.
const ROOTS_KEY: &str = "roots";

#[async_trait]
pub trait Disk: Send + Sync {
    /// With those of its chapters that lie `within`.
    async fn draft(
        &self,
        path: &Path,
        reading: fn(Hint) -> Reading,
        within: &[PathBuf],
    ) -> Result<File, Refusal>;

    /// Each path is a file or a folder. A folder gives neither `draft` and its chapters, nor what a
    /// link leads to outside `within`.
    async fn evidence(
        &self,
        paths: &[PathBuf],
        draft: Option<(&Path, &File)>,
        within: &[PathBuf],
    ) -> Result<Files, Refusal>;
}

/// The folders in which a client may name files.
pub(crate) struct Roots(pub Vec<PathBuf>);

/// How one call can learn its client's roots.
pub(crate) enum ClientRoots {
    Given(Vec<PathBuf>),
    /// A client that made a handshake takes requests from the server.
    OnRequest(Peer<RoleServer>),
    /// Any other is asked in the call's result, and calls again. It holds whether they were wanted.
    OnRetry(AtomicBool),
}

impl Roots {
    /// The working folder, and the client's roots. Some clients start a server at the top of the
    /// file system, which is nobody's working folder.
    pub async fn of(client: &ClientRoots) -> Result<Self, Refusal> {
        let working = std::env::current_dir()
            .ok()
            .filter(|folder| folder.parent().is_some());
        let all = working.into_iter().chain(client.listed().await?);
        let real = all.filter_map(|folder| folder.canonicalize().ok());
        Ok(Self(real.collect()))
    }

    /// A file outside gets the same refusal as one that is not there.
    pub fn resolve(&self, path: &str) -> Result<PathBuf, Refusal> {
        let given = Url::parse(path)
            .ok()
            // `C:\drafts` reads as an address too.
            .filter(|url| url.scheme() == "file")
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
    reason = "clients still have roots, and nothing else names their folders"
)]
impl ClientRoots {
    /// `answers` are those that came with the request.
    pub fn of(context: &RequestContext<RoleServer>, answers: Option<InputResponses>) -> Self {
        let capabilities = context.client_capabilities();
        if capabilities.and_then(|own| own.roots).is_none() {
            return Self::Given(Vec::new());
        }
        if context
            .protocol_version()
            .is_none_or(|own| own.has_initialize())
        {
            return Self::OnRequest(context.peer.clone());
        }
        match answers.and_then(|mut answers| answers.remove(ROOTS_KEY)) {
            Some(answer) => Self::Given(Self::folders(serde_json::from_value(answer).ok())),
            None => Self::OnRetry(AtomicBool::new(false)),
        }
    }

    /// What to answer in place of the tool's refusal, if it stopped for want of the roots.
    pub fn question(&self) -> Option<InputRequiredResult> {
        matches!(self, Self::OnRetry(are_wanted) if are_wanted.load(Relaxed)).then(|| {
            let request = InputRequest::ListRoots(Default::default());
            InputRequiredResult::from_input_requests([(ROOTS_KEY.to_owned(), request)].into())
        })
    }

    async fn listed(&self) -> Result<Vec<PathBuf>, Refusal> {
        match self {
            Self::Given(folders) => Ok(folders.clone()),
            Self::OnRequest(client) => {
                let listed = timeout(ROOTS_TIME, client.list_roots()).await;
                Ok(Self::folders(listed.ok().and_then(Result::ok)))
            }
            Self::OnRetry(are_wanted) => {
                are_wanted.store(true, Relaxed);
                Err(Refusal::invalid(
                    "path needs the client's roots. Call again with them.",
                ))
            }
        }
    }

    fn folders(listed: Option<rmcp::model::ListRootsResult>) -> Vec<PathBuf> {
        let roots = listed.into_iter().flat_map(|listed| listed.roots);
        roots
            .filter_map(|root| Url::parse(&root.uri).ok()?.to_file_path().ok())
            .collect()
    }
}
