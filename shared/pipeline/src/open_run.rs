//! What does not change while a run is open, so that its stages can share it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use chrono::Utc;
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::Policy;
use tribunal_core::draft::{Cited, Ledger};
use tribunal_core::evidence::retrieval::Supplied;
use tribunal_core::evidence::{Exhibit, Passage};
use tribunal_core::files::{File, Files, sha256};
use tribunal_core::review::{Past, Seat};
use tribunal_core::stage::StageRecord;
use tribunal_core::task::{Concept, Depth, Task};
use tribunal_references::{Bibliography, is_bibliography};
use tribunal_store::{RunKey, RunStore, StoreError};
use tribunal_text::date::timestamp;
use tribunal_text::document::Document;

use crate::job::Input;
use crate::look_up_log::LookUpLog;
use crate::request::Request;
use crate::slot::{Extracted, Recorded, decode};
use crate::{reuse, texts};

pub(crate) struct OpenRun {
    pub key: RunKey,
    pub input: Input,
    pub extracted: OnceLock<Recorded<Extracted>>,
    draft: OnceLock<Option<File>>,
    bibliography: OnceLock<Bibliography>,
    ledger: OnceLock<Ledger>,
    supplied: OnceLock<Supplied>,
    whole: OnceLock<Arc<[Passage]>>,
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
            draft: OnceLock::new(),
            bibliography: OnceLock::new(),
            ledger: OnceLock::new(),
            supplied: OnceLock::new(),
            whole: OnceLock::new(),
            texts: OnceLock::new(),
            evidence_key: OnceLock::new(),
            look_up_log: tokio::sync::Mutex::default(),
            cited: Mutex::default(),
        })))
    }

    pub fn policy(&self) -> Policy {
        match self.input.request.task {
            // A judge's follow-up questions could give a confidential concept away.
            Task::Review { .. } => Depth::Quick.into(),
            _ => self.input.request.task.depth().into(),
        }
    }

    /// The number under which a review's own search sits beside the sittings of its facts.
    pub fn gathering(&self) -> usize {
        self.drawn().map_or(0, |own| own.schedule.sittings().len())
    }

    /// Of a review's description.
    pub fn description_sha256(&self, concept: &Concept) -> String {
        let file = self.input.request.files.draft.as_ref();
        (file.and_then(|own| own.sha256.clone())).unwrap_or_else(|| sha256(&concept.description))
    }

    pub fn past_of(&self, seat: Seat, concept: &Concept) -> Past {
        let Input {
            earlier, decisions, ..
        } = &self.input;
        let now = (&*concept.name, &*self.description_sha256(concept));
        Past::of(seat, earlier.result.as_ref(), decisions, now)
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
            if self.bibliography().uses_files {
                all.evidence.retain(|file| !is_bibliography(file));
            }
            let verified = match task {
                Task::Claim { claim, .. } => Some(File::new(None, None, Document::plain(claim))),
                _ => self.draft().cloned(),
            };
            // A faithful text may well be a copy of its source.
            let verified = verified.filter(|_| !task.is_grounding());
            Supplied::new(
                task,
                &all.evidence,
                verified.as_ref(),
                &timestamp(Utc::now()),
            )
            .doubting(doubts)
        })
    }

    /// All of the caller's sources, which every sitting that is shown them whole shares.
    pub fn whole(&self) -> Arc<[Passage]> {
        self.whole
            .get_or_init(|| self.supplied().whole().collect())
            .clone()
    }

    pub fn draft(&self) -> Option<&File> {
        let own = &self.input.request;
        self.draft
            .get_or_init(|| {
                own.lists_sentences()
                    .then(|| texts::draft(&own.task, &own.files))?
            })
            .as_ref()
    }

    /// The one that the first stage recorded, once that has been read.
    pub fn bibliography(&self) -> &Bibliography {
        let find = |File { document, .. }: &File| match &self.input.request {
            own if own.only_references => Bibliography::of_list(document, &self.evidence()),
            // A review audits no references, so every line of its description goes to the judge.
            own if own.checks_facts() => Bibliography::default(),
            own if own.counts_documents() => Bibliography::of_answer(document, &self.evidence()),
            _ => Bibliography::of_draft(document, &self.evidence()),
        };
        match self.drawn() {
            Some(drawn) => &drawn.bibliography,
            None => self
                .bibliography
                .get_or_init(|| self.draft().map(find).unwrap_or_default()),
        }
    }

    pub fn ledger(&self) -> &Ledger {
        let list = |File { document, .. }: &File| {
            let bibliography = self.bibliography();
            let mut ledger = Ledger::of(document, |bytes, is_first| Cited {
                is_entry: bibliography.is_entry(bytes),
                marks: bibliography.marks_in(bytes),
                references: bibliography.cited_by(document.text(), bytes, is_first),
            });
            ledger.is_of_concept = self.input.request.checks_facts();
            ledger
        };
        self.ledger
            .get_or_init(|| self.draft().map(list).unwrap_or_default())
    }

    /// Differs when another version reads the draft otherwise.
    pub fn shape(&self) -> String {
        reuse::key(&Vec::from_iter(
            self.ledger()
                .open_lines()
                .map(|line| (line, self.ledger().words(line))),
        ))
    }

    /// The positions that each of a sitting's calls rules on. A lone claim is sitting 0.
    pub fn calls_of(&self, sitting: usize) -> Option<Cow<'_, [Vec<usize>]>> {
        match self.input.request.task {
            Task::Claim { .. } => (sitting == 0).then(|| vec![vec![0]].into()),
            _ => self
                .drawn()?
                .schedule
                .sittings()
                .nth(sitting)
                .map(Cow::from),
        }
    }

    pub fn claim(&self, position: usize) -> Option<Claim> {
        let question = self.input.request.question();
        match &self.input.request.task {
            Task::Claim { claim, .. } => Some(Claim {
                question: question.map(str::to_owned),
                ..Claim::new(claim)
            }),
            _ => Some(self.ledger().claim(self.line(position)?, question)),
        }
    }

    /// The references that a claim cites, and how many of them, which come first, may be read.
    pub fn cites(&self, position: usize) -> (Vec<usize>, usize) {
        let is_readable = |at: &usize| {
            let cited = &self.bibliography().references[*at];
            cited.supplied.is_some() || self.input.request.looks_up() && cited.can_be_looked_up()
        };
        let all = self
            .line(position)
            .map_or(&[][..], |line| self.ledger().references(line));
        let (readable, rest): (Vec<usize>, Vec<usize>) = all.iter().copied().partition(is_readable);
        ([&readable[..], &rest].concat(), readable.len())
    }

    /// Says in `record` which of a draft's claims the sitting holds.
    pub fn label(&self, record: &mut StageRecord, sitting: Option<usize>) {
        let calls = sitting
            .filter(|_| self.drawn().is_some())
            .and_then(|own| self.calls_of(own));
        let mut positions = calls
            .iter()
            .flat_map(|calls| calls.iter())
            .flatten()
            .copied();
        (record.claim, record.last_claim) = (positions.next(), positions.last());
    }

    fn line(&self, position: usize) -> Option<usize> {
        Some(self.drawn()?.schedule.taken.get(position)?.line)
    }

    fn texts(&self) -> &[File] {
        self.texts
            .get_or_init(|| texts::read(self.input.request.task.documents()))
    }
}
