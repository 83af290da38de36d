//! Lists a draft's sentences, and shares out among calls those that no earlier result settles.

use tribunal_core::claim::Claim;
use tribunal_core::claim::case::Next;
use tribunal_core::files::Files;
use tribunal_core::limits::{DOCUMENT_SENTENCES, grouped};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::run::build;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_core::task::Task;
use tribunal_models::Model;
use tribunal_store::StoreError;

use super::context::StageContext;
use super::forecast::past_cap;
use crate::open_run::OpenRun;
use crate::precedent::{Kept, Precedents, SENTENCE};
use crate::schedule::{Schedule, Taken};
use crate::slot::Extracted;
use crate::{prompts, readers, reuse};

impl StageContext<'_> {
    pub(super) async fn extract(&self) -> Result<Next, StoreError> {
        let request = &self.docket.run.input.request;
        if !request.lists_sentences() && !request.is_dry_run() {
            return Ok(Next::Done);
        }
        if self.docket.extracted().await?.is_none() {
            let (record, extracted) = match self.schedule().await {
                Ok(extracted) => (StageRecord::new(Stage::Extract), Some(extracted)),
                Err(failure) => (StageRecord::failed(Stage::Extract, failure), None),
            };
            match self.record(record, extracted, None).await? {
                Some(standing) => self.docket.knowing(standing),
                None => return Ok(Next::Done),
            };
        }
        self.docket.next_for_document().await
    }

    async fn schedule(&self) -> Result<Extracted, Failure> {
        let mut extracted = self.off_thread(read).await?;
        let request = &self.docket.run.input.request;
        if request.only_references {
            return Ok(extracted);
        }
        let (judge, searches) = (self.model(Stage::Judge).await?, request.task.searches());
        let setup = self.setup(&judge).await;
        let (mut taken, open, doubts) = self.off_thread(move |run| take_up(run, &setup)).await;
        let reused = taken.iter().filter(|own| own.precedent.is_some()).count();
        let mut calls = readers::calls(open, &judge, searches);
        let (mut estimate, showing) = self.forecast(judge, calls.clone()).await?;
        (estimate.sentences, estimate.reused) =
            (self.docket.run.ledger().sentences().max(1), reused);
        if let Some(outside) = &request.dry_run {
            estimate.destinations.extend_from_slice(outside);
            extracted.estimate = Some(estimate);
            return Ok(extracted);
        }
        if !estimate.is_within_cap {
            return Err(past_cap(&estimate));
        }

        // A draft's search is paid for by the sentence, and all else by the call.
        let by_sentence = searches && !request.checks_facts();
        let weight = |call: &Vec<_>| if by_sentence { call.len() } else { 1 };
        let wanted = calls.iter().map(weight).sum();
        let mut allowed = self.afford(wanted).await;
        extracted.doubts.extend(doubts);
        extracted
            .doubts
            .extend((allowed < wanted).then_some(Doubt::DailyCapReached));
        calls.retain_mut(|call| {
            let room = allowed;
            allowed = room.saturating_sub(weight(call));
            call.truncate(if by_sentence { room } else { call.len() });
            room > 0
        });
        let last = calls
            .last()
            .and_then(|call| call.last())
            .map(|own| taken[own.0].line);
        taken.retain(|own| own.precedent.is_some() || Some(own.line) <= last);
        extracted.schedule = Schedule {
            taken,
            calls: calls
                .iter()
                .map(|call| call.iter().map(|own| own.0).collect())
                .collect(),
            showing,
            shape: self.docket.run.shape(),
        };
        Ok(extracted)
    }

    /// A digest of all that bears on every ruling alike, but for the evidence.
    async fn setup(&self, judge: &Model) -> String {
        let (input, settings) = (&self.docket.run.input, self.services.settings());
        let planner = self
            .model(Stage::Search)
            .await
            .ok()
            .and_then(|own| own.route());
        let models = (
            judge.route(),
            judge.builtin(),
            settings.get("TRIBUNAL_BUILTIN_DIR"),
            planner,
        );
        let options = self.task().verify_options();
        let scope = options.map(|own| (&own.strategy, own.depth, own.as_of, &own.exclude_domains));
        let services = input
            .request
            .reaches_out()
            .then(|| settings.get("TRIBUNAL_SOURCES"));
        let reach = (
            self.task().searches(),
            input.request.looks_up(),
            input.keyless_sources_only,
            services,
        );
        reuse::key(&(
            build::current().short(),
            prompts::live(),
            models,
            scope,
            reach,
        ))
    }

    /// How much of `wanted` the daily cap allows. A counter that cannot be reached allows no more
    /// than was taken at the door.
    async fn afford(&self, wanted: usize) -> usize {
        let Some((allowance, at_door)) = &self.docket.run.input.allowance else {
            return wanted;
        };
        let mut allowed = wanted.min(*at_door);
        let mut amount = wanted - allowed;
        while let Some(counters) = self.counters.filter(|_| amount > 0) {
            match counters.take(allowance, amount as u64).await {
                Ok(true) => {
                    allowed += amount;
                    amount = amount.min(wanted - allowed);
                }
                Ok(false) => amount /= 2,
                Err(_) => break,
            }
        }
        allowed
    }
}

/// The draft's references, and what of it could not be read.
fn read(run: &OpenRun) -> Result<Extracted, Failure> {
    let (request, draft) = (&run.input.request, run.draft().cloned());
    let sentences = draft.as_ref().map_or(0, |own| own.document.written().len());
    if sentences > DOCUMENT_SENTENCES && !request.only_references {
        let (count, limit) = (grouped(sentences), grouped(DOCUMENT_SENTENCES));
        let message =
            format!("The draft has {count} sentences and rows, and the limit is {limit}.");
        return Err(Failure::new(
            FailureCode::InputTooLarge,
            message,
            "Check it in parts.",
        ));
    }
    // A result lists what was unread in the files. A typed draft is read only here.
    let draft = draft.filter(|_| request.files.draft.is_none());
    Ok(Extracted {
        doubts: Files {
            draft,
            ..Files::default()
        }
        .doubts(),
        bibliography: run.bibliography().clone(),
        ..Extracted::default()
    })
}

/// The run's claims, those of them that need a judge, and the doubts about its sources, which hold
/// even if none does.
fn take_up(run: &OpenRun, setup: &str) -> (Vec<Taken>, Vec<(usize, Claim)>, Vec<Doubt>) {
    let (request, earlier) = (&run.input.request, &run.input.earlier);
    let max_claims = match request.task {
        Task::Document { max_claims, .. } => max_claims,
        Task::Review { .. } => usize::MAX,
        Task::Claim { .. } => {
            let lone = Vec::from_iter(run.claim(0).map(|own| (0, own)));
            return (Vec::new(), lone, Vec::new());
        }
    };
    let (ledger, doubts) = (run.ledger(), run.supplied().doubts().to_vec());
    let setup = reuse::key(&(setup, run.evidence_key(), &doubts));
    let precedents = Precedents::of(earlier.result.as_ref());
    let stands = |kept: &Kept| kept.2.is_none_or(reuse::is_fresh) && precedents.holds(kept);
    let (mut taken, mut open) = (Vec::new(), Vec::new());
    for line in ledger.open_lines() {
        let claim = ledger.claim(line, request.question());
        let cited = ledger
            .references(line)
            .iter()
            .map(|&at| &run.bibliography().references[at]);
        let cited = Vec::from_iter(cited.map(|own| (&own.id, &own.text, &own.link, &own.supplied)));
        let key = format!("{SENTENCE}{}", reuse::key(&(&setup, &claim, cited)));
        let precedent = earlier.get(&key).filter(stands);
        match precedent {
            None if open.len() == max_claims => continue,
            None => open.push((taken.len(), claim)),
            Some(_) => {}
        }
        taken.push(Taken {
            line,
            key,
            precedent,
        });
    }
    (taken, open, doubts)
}
