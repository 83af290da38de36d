//! An open run's record: reads its slots as case files, and fills them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tribunal_core::claim::case::Next;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::review::Seat;
use tribunal_core::review::synthesis::SeatOutcome;
use tribunal_core::review::{ReviewEntry, ReviewFile};
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::StageRecord;
use tribunal_core::task::Task;
use tribunal_store::{RunState, RunStore, StoreError, Waiting, Write};

use crate::look_up_log::LookUpLog;
use crate::minutes::Minutes;
use crate::open_run::OpenRun;
use crate::reuse::{self, Reusable};
use crate::slot::{Extracted, Recorded, SeatRecord, Slot, decode, encode};
use crate::unfinished::Unfinished;

pub(crate) struct Docket<'a> {
    store: &'a dyn RunStore,
    pub run: Arc<OpenRun>,
    /// Every outcome, when they were fetched in one go.
    fetched: Option<BTreeMap<String, Vec<u8>>>,
    /// For a run that is being cancelled: what the stages that were waiting had already paid for.
    salvaged: Option<Mutex<Reusable>>,
}

/// A review's file, with the record of each stage that wrote to it.
pub(crate) struct Filed {
    pub file: ReviewFile,
    pub stages: Vec<StageRecord>,
    pub doubts: Vec<Doubt>,
}

impl<'a> Docket<'a> {
    pub fn new(store: &'a dyn RunStore, run: Arc<OpenRun>) -> Self {
        let fetched = None;
        Self {
            store,
            run,
            fetched,
            salvaged: None,
        }
    }

    pub fn with_outcomes(self, outcomes: BTreeMap<String, Vec<u8>>) -> Self {
        let fetched = Some(outcomes);
        Self { fetched, ..self }
    }

    /// Reads every slot that is still empty as a stage that was cancelled.
    pub fn cancelled(self) -> Self {
        let salvaged = Some(Mutex::default());
        Self { salvaged, ..self }
    }

    /// Of the stages that were waiting, and with `outcomes` of those that ended too.
    pub fn reusable(&self, outcomes: bool) -> Reusable {
        let fetched = self.fetched.iter().filter(|_| outcomes);
        let mut all = reuse::gathered(fetched.flat_map(BTreeMap::values));
        if let Some(salvaged) = &self.salvaged {
            all.append(&mut salvaged.lock().unwrap_or_else(PoisonError::into_inner));
        }
        all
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
    pub async fn look_up_log(&self) -> Result<Arc<LookUpLog>, StoreError> {
        let mut look_up_log = self.run.look_up_log.lock().await;
        while self.looks_up().await?
            && !look_up_log.has_ended
            && let Some(turn) = self.read(Slot::LookUp(look_up_log.stages.len())).await?
        {
            Arc::make_mut(&mut look_up_log).add(turn);
        }
        Ok(look_up_log.clone())
    }

    /// What is due for a document as a whole.
    pub async fn next_for_document(&self) -> Result<Next, StoreError> {
        let Some(recorded) = self.extracted().await? else {
            return Ok(Next::Extract);
        };
        if self.run.input.request.checks_facts() {
            return Ok(self.before_the_seats(&recorded.outcome));
        }
        let look_up_log = self.look_up_log().await?;
        Ok(match &recorded.outcome {
            Ok(_) if self.looks_up().await? && !look_up_log.has_ended => Next::LookUp {
                turn: look_up_log.stages.len(),
            },
            Ok(extracted) => extracted.schedule.start(),
            _ => Next::Done,
        })
    }

    /// The seats sit even when the facts could not be checked, since one of them may veto.
    fn before_the_seats(&self, extracted: &Result<Extracted, Failure>) -> Next {
        let (mut sittings, later) = match extracted.as_ref().map(|own| own.schedule.start()) {
            Err(failure) if failure.code == FailureCode::CostCapReached => return Next::Done,
            Ok(Next::Sittings {
                sittings, later, ..
            }) => (sittings, later),
            _ => Default::default(),
        };
        sittings.insert(0, self.run.gathering());
        let seats = self.run.input.request.task.seats().to_vec();
        Next::Sittings {
            sittings,
            later,
            seats,
        }
    }

    /// Whether this sitting is a review's own search.
    pub async fn is_gathering(&self, sitting: usize) -> Result<bool, StoreError> {
        let request = &self.run.input.request;
        Ok(match request.task {
            Task::Review { .. } if request.checks_facts() => {
                self.extracted().await?.is_some() && sitting == self.run.gathering()
            }
            Task::Review { .. } => true,
            _ => false,
        })
    }

    /// What follows in the sitting of a review's own search. Beside facts, the runner calls the seats.
    pub fn after_gathering(&self, file: &ReviewFile) -> Next {
        match file.next_step() {
            Next::Seats { .. } if self.run.input.request.checks_facts() => Next::Done,
            next => next,
        }
    }

    /// Whether no sitting has work left.
    pub async fn have_all_sat(&self) -> Result<bool, StoreError> {
        let mut have_sat = self.extracted().await?.is_some();
        for number in 0..self.run.gathering() {
            have_sat &= self.next(number).await? == Next::Done;
        }
        Ok(have_sat)
    }

    async fn looks_up(&self) -> Result<bool, StoreError> {
        let request = &self.run.input.request;
        if !matches!(request.task, Task::Document { .. })
            || !request.looks_up()
            || request.is_dry_run()
        {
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

    /// `None` when the run has no such sitting.
    pub async fn sitting(&self, number: usize) -> Result<Option<Minutes>, StoreError> {
        if self.run.input.request.lists_sentences() {
            self.extracted().await?;
        }
        let Some(mut minutes) = Minutes::open(&self.run, number) else {
            return Ok(None);
        };
        loop {
            let read = match minutes.sitting.due().0 {
                Next::Search { round } => (self.read(Slot::Search(number, round)).await?)
                    .map(|recorded| minutes.add_search(&self.run, recorded)),
                Next::Judge { round } => (self.read(Slot::Judge(number, round)).await?)
                    .map(|recorded| minutes.add_rulings(round, recorded)),
                _ => None,
            };
            if read.is_none() {
                return Ok(Some(minutes));
            }
        }
    }

    /// Only the replies of `readable` are read, so that no seat sees another's.
    pub async fn review(&self, readable: &[Seat]) -> Result<Filed, StoreError> {
        let (mut file, mut stages, mut doubts) =
            (self.run.input.request.review_file(), Vec::new(), Vec::new());
        if file.next_step() == Next::FIRST {
            if self.run.input.request.checks_facts() {
                self.extracted().await?;
            }
            let Some(recorded) = self.read(Slot::Search(self.run.gathering(), 0)).await? else {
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

    /// What is due for a sitting, or for a review.
    pub async fn next(&self, sitting: usize) -> Result<Next, StoreError> {
        if self.is_gathering(sitting).await? {
            return Ok(self.after_gathering(&self.review(&[]).await?.file));
        }
        let minutes = self.sitting(sitting).await?;
        Ok(minutes.map_or(Next::Done, |own| own.sitting.due().0))
    }

    /// Gives the outcome that stands, which is another delivery's if that one was first, or `None`
    /// when the run has ended.
    pub async fn write<T: Serialize + DeserializeOwned + Send>(
        &self,
        slot: Slot,
        mut recorded: Recorded<T>,
    ) -> Result<Option<Recorded<T>>, StoreError> {
        self.run.label(&mut recorded.record, slot.sitting());
        recorded.record.build = tribunal_core::run::build::current().short();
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
    pub async fn state(&self) -> Result<Option<RunState>, StoreError> {
        self.store.state(&self.run.key).await
    }

    async fn read<T: DeserializeOwned + Send>(
        &self,
        slot: Slot,
    ) -> Result<Option<Recorded<T>>, StoreError> {
        let (name, read) = (slot.to_string(), |b: &Vec<u8>| {
            Recorded::read(slot.stage(), b)
        });
        let recorded = match &self.fetched {
            Some(outcomes) => outcomes.get(&name).map(read),
            None => self
                .store
                .outcome(&self.run.key, &name)
                .await?
                .as_ref()
                .map(read),
        };
        let (None, Some(salvaged)) = (&recorded, &self.salvaged) else {
            return Ok(recorded);
        };
        let mut record = StageRecord::failed(slot.stage(), Failure::cancelled());
        record.build = tribunal_core::run::build::current().short();
        self.run.label(&mut record, slot.sitting());
        if let Some(mut draft) = self.draft::<Unfinished>(slot).await? {
            draft.charge(&mut record);
            salvaged
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .append(&mut draft.reusable);
        }
        Ok(Some(Recorded::new(record, None)))
    }
}
