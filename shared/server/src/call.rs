//! Who is asking, and what a tool may use to answer.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, OnceLock};

use rmcp::model::{JsonObject, ProgressNotificationParam, ProgressToken};
use rmcp::{Peer, RoleServer};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_store::Owner;

use crate::app::App;
use crate::byok::KeyHeaders;
use crate::disk::ClientRoots;
use crate::intake::Intake;

/// One request to a tool, a resource or a prompt.
pub(crate) struct Call {
    pub app: Arc<App>,
    pub caller: Arc<Caller>,
    pub roots: Arc<ClientRoots>,
    /// Present when the client asked for progress and can receive it.
    pub progress: Option<Progress>,
    /// Fires when the client no longer waits for the answer.
    pub abandoned: CancellationToken,
}

/// Made anew for each HTTP request, so nothing in it can reach another caller.
pub(crate) struct Caller {
    pub owner: Option<Owner>,
    /// `None` on standard input and output, where no limit applies.
    pub source: Option<IpAddr>,
    pub deadline: Option<Instant>,
    pub keys: KeyHeaders,
    pub accepts_events: bool,
    /// A refusal that signing in would cure. The HTTP boundary sends it as a 401.
    pub challenge: OnceLock<Refusal>,
    /// A tool call's arguments. They can be megabytes, which the MCP library would copy many times.
    pub arguments: Mutex<Option<JsonObject>>,
    pub intake: Arc<Intake>,
}

pub(crate) struct Progress {
    pub peer: Peer<RoleServer>,
    pub token: ProgressToken,
}

impl Call {
    /// `wanted` finishes the sentence "Only an owner can …".
    pub fn owner(&self, wanted: &str) -> Result<&Owner, Refusal> {
        let refusal = || sign_in(&format!("Only an owner can {wanted}."));
        self.caller.owner.as_ref().ok_or_else(refusal)
    }
}

impl Caller {
    pub fn local() -> Self {
        Self {
            owner: Some(Owner::local()),
            source: None,
            deadline: None,
            keys: KeyHeaders::default(),
            accepts_events: true,
            challenge: OnceLock::new(),
            arguments: Mutex::default(),
            intake: Arc::default(),
        }
    }

    pub fn is_local(&self) -> bool {
        self.source.is_none()
    }
}

impl Progress {
    /// `step` must rise with every report.
    pub async fn report(&self, step: u32, message: String) {
        let report = ProgressNotificationParam::new(self.token.clone(), step.into());
        // A client that has left still has its run, which get_result can collect.
        let _ = self
            .peer
            .notify_progress(report.with_message(message))
            .await;
    }
}

pub(crate) fn sign_in(cause: &str) -> Refusal {
    Refusal::new(
        RefusalCode::AuthRequired,
        format!(
            "{cause} Sign in, or send an access key from this server's operator in the header \
             Authorization: Bearer KEY. The page /setup shows how."
        ),
    )
}

/// The caller's word for something, short and printable enough to repeat in a refusal.
pub(crate) fn echo(word: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = word.chars().take(LONGEST).collect();
    let rest = if shown.len() < word.len() { "…" } else { "" };
    format!("{}{rest}", shown.escape_debug())
}
