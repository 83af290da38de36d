//! An open run's record: reads its slots as case files, and fills them.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use chrono::{DateTime, SecondsFormat, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tribunal_core::case::{CaseFile, Entry, Next, Policy, ReviewEntry, ReviewFile, next_step};
use tribunal_core::caveat::Doubt;
use tribunal_core::claim::Claim;
use tribunal_core::evidence::Exhibit;
use tribunal_core::files::{File, Files};
use tribunal_core::retrieval::Supplied;
use tribunal_core::stage::{Seat, StageRecord};
use tribunal_core::synthesis::SeatOutcome;
use tribunal_core::task::Task;
use tribunal_store::{RunKey, RunStore, StoreError, Waiting, Write};

use crate::job::Input;
use crate::ledger::Ledger;
use crate::slot::{Extracted, Recorded, SeatRecord, Slot, decode, encode};
use crate::texts;
use tribunal_references::is_bibliography;

/// What does not change while a run is open, so that its stages can share it.
pub(crate) struct OpenRun {
    pub key: RunKey,
    pub input: Input,
    extracted: OnceLock<Recorded<Extracted>>,
    supplied: OnceLock<Supplied>,
    texts: OnceLock<Vec<File>>,
    /// The turns that have been read so far.
    ledger: tokio::sync::Mutex<Arc<Ledger>>,
    /// Each cited source that a claim has been judged against, indexed by itself.
    cited: Mutex<HashMap<usize, Arc<Supplied>>>,
}

pub(crate) struct Docket<'a> {
    store: &'a dyn RunStore,
    pub run: Arc<OpenRun>,
    /// Every outcome, when they were fetched in one go.
    fetched: Option<BTreeMap<String, Vec<u8>>>,
}

/// A file, with the record of each stage that wrote to it.
pub(crate) struct Filed<T> {
    pub file: T,
    pub stages: Vec<StageRecord>,
    pub doubts: Vec<Doubt>,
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
            ledger: tokio::sync::Mutex::default(),
            cited: Mutex::default(),
        })))
    }

    pub fn policy(&self) -> Policy {
        self.input.task.depth().into()
    }

    /// The caller's texts, and then the caller's files. The first call reads the texts.
    pub fn evidence(&self) -> Vec<File> {
        [self.texts(), &self.input.files.evidence].concat()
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
        let Input { task, files, .. } = &self.input;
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
        position.filter(|_| matches!(self.input.task, Task::Document { .. }))
    }

    fn texts(&self) -> &[File] {
        self.texts
            .get_or_init(|| texts::read(self.input.task.documents()))
    }
}

impl<'a> Docket<'a> {
    pub fn new(store: &'a dyn RunStore, run: Arc<OpenRun>) -> Self {
        let fetched = None;
        Self {
            store,
            run,
            fetched,
        }
    }

    pub fn with_outcomes(self, outcomes: BTreeMap<String, Vec<u8>>) -> Self {
        let fetched = Some(outcomes);
        Self { fetched, ..self }
    }

    pub async fn extracted(&self) -> Result<Option<&Recorded<Extracted>>, StoreError> {
        if self.run.extracted.get().is_none()
            && let Some(recorded) = self.read(Slot::Extract).await?
        {
            self.run.extracted.get_or_init(|| recorded);
        }
        Ok(self.run.extracted.get())
    }

    /// Saves reading back the extraction that was just written.
    pub fn knowing(&self, extracted: Recorded<Extracted>) -> &Self {
        self.run.extracted.get_or_init(|| extracted);
        self
    }

    /// With every turn of look-ups that has been recorded.
    pub async fn ledger(&self) -> Result<Arc<Ledger>, StoreError> {
        let mut ledger = self.run.ledger.lock().await;
        while self.looks_up().await?
            && !ledger.has_ended
            && let Some(turn) = self.read(Slot::LookUp(ledger.stages.len())).await?
        {
            Arc::make_mut(&mut ledger).add(turn);
        }
        Ok(ledger.clone())
    }

    /// What is due for a document as a whole.
    pub async fn next_for_document(&self) -> Result<Next, StoreError> {
        let Some(recorded) = self.extracted().await? else {
            return Ok(Next::Extract);
        };
        let ledger = self.ledger().await?;
        Ok(match &recorded.outcome {
            Ok(_) if self.looks_up().await? && !ledger.has_ended => Next::LookUp {
                turn: ledger.stages.len(),
            },
            Ok(extracted) if !self.run.input.only_references => {
                Next::claims(extracted.claims.len())
            }
            _ => Next::Done,
        })
    }

    async fn looks_up(&self) -> Result<bool, StoreError> {
        let task = &self.run.input.task;
        if !matches!(task, Task::Document { .. }) || !task.searches() {
            return Ok(false);
        }
        self.extracted().await?;
        let mut references = self
            .run
            .drawn()
            .into_iter()
            .flat_map(|own| &own.bibliography.references);
        Ok(references.any(|cited| cited.can_be_looked_up()))
    }

    /// `None` when the run has no claim at `position`.
    pub async fn case(&self, position: usize) -> Result<Option<Filed<CaseFile>>, StoreError> {
        let Some(claim) = self.claim(position).await? else {
            return Ok(None);
        };
        let drawn = self.run.drawn().and_then(|own| own.claims.get(position));
        let mut file = CaseFile::citing(claim, drawn.map_or(0, |drawn| drawn.readable));
        let (mut stages, mut doubts, policy) = (Vec::new(), Vec::new(), self.run.policy());
        loop {
            let entry = match next_step(&file, &policy) {
                Next::Search { round } => {
                    let recorded = self.read(Slot::Search(position, round)).await?;
                    recorded.map(|r| (r.record, r.doubt, Entry::Searched(round, r.outcome)))
                }
                Next::Judge { round } => {
                    let recorded = self.read(Slot::Judge(position, round)).await?;
                    recorded.map(|r| (r.record, r.doubt, Entry::Judged(round, r.outcome)))
                }
                _ => None,
            };
            let Some((record, doubt, entry)) = entry else {
                return Ok(Some(Filed {
                    file,
                    stages,
                    doubts,
                }));
            };
            stages.push(record);
            doubts.extend(doubt);
            file.append(entry, &policy);
        }
    }

    /// Only the replies of `readable` are read, so that no seat sees another's.
    pub async fn review(&self, readable: &[Seat]) -> Result<Filed<ReviewFile>, StoreError> {
        let (mut file, mut stages, mut doubts) =
            (self.run.input.review_file(), Vec::new(), Vec::new());
        if file.next_step() == Next::FIRST {
            let Some(recorded) = self.read(Slot::Search(0, 0)).await? else {
                return Ok(Filed {
                    file,
                    stages,
                    doubts,
                });
            };
            stages.push(recorded.record);
            file.append(ReviewEntry::Searched(recorded.outcome));
        }
        for &seat in readable {
            if let Some(recorded) = self.read::<SeatRecord>(Slot::Seat(seat)).await? {
                let (reply, provenance) = recorded
                    .outcome
                    .ok()
                    .map(|s| (s.reply, s.provenance))
                    .unzip();
                stages.push(recorded.record.clone());
                doubts.extend(recorded.doubt);
                let outcome = SeatOutcome {
                    record: recorded.record,
                    reply,
                    provenance: provenance.flatten(),
                };
                file.append(ReviewEntry::Heard(seat, Box::new(outcome)));
            }
        }
        Ok(Filed {
            file,
            stages,
            doubts,
        })
    }

    /// What is due for the claim at `position`, or for a review.
    pub async fn next(&self, position: usize) -> Result<Next, StoreError> {
        if let Task::Review { .. } = self.run.input.task {
            return Ok(self.review(&[]).await?.file.next_step());
        }
        let case = self.case(position).await?;
        Ok(case.map_or(Next::Done, |case| next_step(&case.file, &self.run.policy())))
    }

    /// Gives the outcome that stands, which is another delivery's if that one was first, or `None`
    /// when the run has ended.
    pub async fn write<T: Serialize + DeserializeOwned>(
        &self,
        slot: Slot,
        mut recorded: Recorded<T>,
    ) -> Result<Option<Recorded<T>>, StoreError> {
        recorded.record.claim = self.run.label(slot.claim());
        recorded.record.build = tribunal_core::build::current().short();
        let (key, name, record) = (&self.run.key, slot.to_string(), &recorded.record);
        let bytes = encode(&recorded)?;
        // The provider has been paid, so one more try here is cheaper than redoing the stage.
        let written = match self.store.record(key, &name, bytes.clone(), record).await {
            Err(StoreError::Unavailable(_)) => self.store.record(key, &name, bytes, record).await,
            written => written,
        };
        match written? {
            Write::Done => Ok(Some(recorded)),
            Write::AlreadyRecorded => self.read(slot).await,
            Write::Closed => Ok(None),
        }
    }

    pub async fn pause(
        &self,
        slot: Slot,
        draft: &impl Serialize,
        waiting: Waiting,
    ) -> Result<Write, StoreError> {
        self.store
            .pause(&self.run.key, &slot.to_string(), encode(draft)?, waiting)
            .await
    }

    /// One that another version wrote is left aside, and its questions are asked again.
    pub async fn draft<T: DeserializeOwned>(&self, slot: Slot) -> Result<Option<T>, StoreError> {
        let bytes = self.store.draft(&self.run.key, &slot.to_string()).await?;
        Ok(bytes.and_then(|bytes| decode(&bytes).ok()))
    }

    /// `None` when the run has expired.
    pub async fn started_at(&self) -> Result<Option<DateTime<Utc>>, StoreError> {
        Ok(self
            .store
            .state(&self.run.key)
            .await?
            .map(|state| state.started_at))
    }

    async fn read<T: DeserializeOwned>(
        &self,
        slot: Slot,
    ) -> Result<Option<Recorded<T>>, StoreError> {
        let (name, read) = (slot.to_string(), |b: &Vec<u8>| {
            Recorded::read(slot.stage(), b)
        });
        Ok(match &self.fetched {
            Some(outcomes) => outcomes.get(&name).map(read),
            None => self
                .store
                .outcome(&self.run.key, &name)
                .await?
                .as_ref()
                .map(read),
        })
    }

    async fn claim(&self, position: usize) -> Result<Option<Claim>, StoreError> {
        let question = self.run.input.question.clone();
        Ok(match &self.run.input.task {
            Task::Claim { claim, .. } => (position == 0).then(|| Claim {
                question,
                ..Claim::new(claim)
            }),
            Task::Document { .. } => {
                let extracted = self
                    .extracted()
                    .await?
                    .and_then(|r| r.outcome.as_ref().ok());
                extracted
                    .and_then(|e| e.claims.get(position))
                    .map(|drawn| Claim {
                        text: drawn.found.claim.clone(),
                        context: Some(drawn.context.clone()),
                        question,
                    })
            }
            Task::Review { .. } => None,
        })
    }
}
