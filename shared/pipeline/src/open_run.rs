//! What does not change while a run is open, so that its stages can share it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use chrono::{SecondsFormat, Utc};
use tribunal_core::claim::case::Policy;
use tribunal_core::evidence::Exhibit;
use tribunal_core::evidence::retrieval::Supplied;
use tribunal_core::files::{File, Files};
use tribunal_core::task::Task;
use tribunal_references::is_bibliography;
use tribunal_store::{RunKey, RunStore, StoreError};

use crate::job::Input;
use crate::look_up_log::LookUpLog;
use crate::request::Request;
use crate::slot::{Extracted, Recorded, decode};
use crate::{reuse, texts};

pub(crate) struct OpenRun {
    pub key: RunKey,
    pub input: Input,
    pub extracted: OnceLock<Recorded<Extracted>>,
    supplied: OnceLock<Supplied>,
    texts: OnceLock<Vec<File>>,
    evidence_key: OnceLock<String>,
    /// The turns that have been read so far.
    pub look_up_log: tokio::sync::Mutex<Arc<LookUpLog>>,
    /// Each cited source that a claim has been judged against, indexed by itself.
    cited: Mutex<HashMap<usize, Arc<Supplied>>>,
}

impl OpenRun {
    /// `None` when the run has ended.
    pub async fn read(store: &dyn RunStore, key: &RunKey) -> Result<Option<Arc<Self>>, StoreError> {
        let Some(input) = store.input(key).await? else {
            return Ok(None);
        };
        Ok(Some(Arc::new(Self {
            key: key.clone(),
            input: decode(&input)?,
            extracted: OnceLock::new(),
            supplied: OnceLock::new(),
            texts: OnceLock::new(),
            evidence_key: OnceLock::new(),
            look_up_log: tokio::sync::Mutex::default(),
            cited: Mutex::default(),
        })))
    }

    pub fn policy(&self) -> Policy {
        self.input.request.task.depth().into()
    }

    /// The caller's texts, and then the caller's files. The first call reads the texts.
    pub fn evidence(&self) -> Vec<File> {
        [self.texts(), &self.input.request.files.evidence].concat()
    }

    /// Changes whenever any of the caller's evidence does. The first call reads all of it.
    pub fn evidence_key(&self) -> &str {
        let each = || Vec::from_iter(self.evidence().iter().map(reuse::key));
        self.evidence_key.get_or_init(|| reuse::key(&each()))
    }

    /// The reference at `position`, alone in an index of its own.
    pub fn cited(&self, position: usize, source: &Exhibit) -> Arc<Supplied> {
        let mut known = self.cited.lock().unwrap_or_else(PoisonError::into_inner);
        let index = || Arc::new(Supplied::alone(source.clone()));
        known.entry(position).or_insert_with(index).clone()
    }

    /// `None` until the extraction has been read, and when it failed.
    pub fn drawn(&self) -> Option<&Extracted> {
        self.extracted.get()?.outcome.as_ref().ok()
    }

    /// The first call builds the index, so keep it off the async threads.
    pub fn supplied(&self) -> &Supplied {
        let now = || Utc::now().to_rfc3339_opts(SecondsFormat::Secs, true);
        let Request { task, files, .. } = &self.input.request;
        self.supplied.get_or_init(|| {
            let mut all = Files {
                evidence: self.texts().to_vec(),
                ..Files::default()
            };
            // A result lists what was unread in the files. The texts are read only here.
            let doubts = all.doubts();
            all.evidence.extend_from_slice(&files.evidence);
            // A title in the draft's own bibliography must not count as evidence for a claim.
            if self.drawn().is_some_and(|own| own.bibliography.uses_files) {
                all.evidence.retain(|file| !is_bibliography(file));
            }
            let draft = texts::draft(task, files);
            let verified = match task {
                Task::Claim { claim, .. } => Some(claim.as_str()),
                _ => draft.as_ref().map(|draft| draft.document.text()),
            };
            // A faithful text may well be a copy of its source.
            let verified = verified.filter(|_| !task.is_grounding());
            Supplied::new(task, &all.evidence, verified, &now()).doubting(doubts)
        })
    }

    /// What a result calls the claim at `position`.
    pub fn label(&self, position: Option<usize>) -> Option<usize> {
        position.filter(|_| matches!(self.input.request.task, Task::Document { .. }))
    }

    fn texts(&self) -> &[File] {
        self.texts
            .get_or_init(|| texts::read(self.input.request.task.documents()))
    }
}
