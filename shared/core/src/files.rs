//! The files that were read for a task.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::result::caveat::Doubt;
use tribunal_text::document::{Document, Omission, Unread};

/// Grave caveats are never cut from a result, so their number has to be bounded here.
const MOST_CAUSES: usize = 12;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Files {
    pub draft: Option<File>,
    pub evidence: Vec<File>,
    /// The files of a folder that could not be read.
    pub skipped: Vec<Skipped>,
    /// Whether `evidence` is in an order that the caller did not choose, such as a folder's.
    pub is_unordered: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: Option<String>,
    pub url: Option<String>,
    pub document: Arc<Document>,
    /// Of its bytes, as they were given.
    pub sha256: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    pub name: String,
    pub cause: String,
}

/// As `sha256sum` prints it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

impl File {
    pub fn new(name: Option<String>, url: Option<String>, document: Document) -> Self {
        let document = Arc::new(document);
        Self {
            name,
            url,
            document,
            sha256: None,
        }
    }

    pub fn with_digest(self, sha256: String) -> Self {
        let sha256 = Some(sha256);
        Self { sha256, ..self }
    }

    /// With its name and its address, which count towards a limit too.
    pub fn bytes(&self) -> usize {
        let labels = self.name.iter().chain(&self.url).map(String::len);
        self.document.text().len() + labels.sum::<usize>()
    }

    /// False for what Tribunal wrote itself.
    pub fn is_evidence(&self) -> bool {
        let is_own = |unread: &Unread| {
            matches!(
                unread,
                Unread::HoldsReport | Unread::LeftOut(Omission::OwnOutput)
            )
        };
        !self.document.unread().iter().any(is_own)
    }

    /// What of it was not read, and so stops a pass.
    pub fn skipped(&self) -> impl Iterator<Item = Skipped> {
        let all = self.document.unread().iter();
        let missed = all.filter(|unread| !matches!(unread, Unread::LeftOut(_)));
        missed.map(|unread| Skipped {
            name: self.label("a file"),
            cause: unread.to_string(),
        })
    }

    fn label(&self, otherwise: &str) -> String {
        let label = self.name.as_deref().or(self.url.as_deref());
        label.unwrap_or(otherwise).to_owned()
    }
}

impl Files {
    pub fn evidence_bytes(&self) -> usize {
        self.evidence.iter().map(File::bytes).sum()
    }

    /// All that was not read.
    pub fn doubts(&self) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        let mut omissions = BTreeMap::<Omission, Vec<String>>::new();
        let mut causes = BTreeMap::<String, Vec<String>>::new();
        let draft = self.draft.iter().map(|file| (file, true));
        for (file, is_draft) in draft.chain(self.evidence.iter().map(|file| (file, false))) {
            let name = || file.label(if is_draft { "the document" } else { "a file" });
            for unread in file.document.unread() {
                match unread {
                    Unread::LeftOut(omission) => {
                        omissions.entry(*omission).or_default().push(name())
                    }
                    _ if is_draft => doubts.push(Doubt::DraftUnread(unread.to_string())),
                    _ => {}
                }
            }
        }
        doubts.truncate(MOST_CAUSES);
        let in_part = self.evidence.iter().flat_map(File::skipped);
        for Skipped { name, cause } in in_part.chain(self.skipped.iter().cloned()) {
            causes.entry(cause).or_default().push(name);
        }
        let mut causes = causes.into_iter();
        let named = causes.by_ref().take(MOST_CAUSES);
        doubts.extend(named.map(|(cause, names)| Doubt::EvidenceUnread { names, cause }));
        let names: Vec<String> = causes.flat_map(|(_, names)| names).collect();
        if !names.is_empty() {
            let cause = "give each alone to see why".to_owned();
            doubts.push(Doubt::EvidenceUnread { names, cause });
        }
        doubts.extend(
            omissions
                .into_iter()
                .map(|(what, names)| Doubt::ContentLeftOut(what, names)),
        );
        doubts
    }
}
