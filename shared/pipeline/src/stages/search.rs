//! Gathers the passages that the judge or the seats will read.

mod brief;
mod choice;
mod cited;
mod discretion;
mod queries;
mod recent;

use futures::future::join_all;
use tribunal_core::claim::case::{Found, Gathered, Next, Shown};
use tribunal_core::evidence::Exhibit;
use tribunal_core::result::Estimate;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::review::ReviewEntry;
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_core::task::Task;

use self::brief::Brief;
use self::queries::{SearchCoverage, SearchResults};
use super::context::StageContext;
use super::forecast::past_cap;
use crate::minutes::{Minutes, Panel};
use crate::runner::Step;
use crate::schedule::Showing;
use crate::slot::Stored;
use crate::unfinished::{Halt, absorb};

impl StageContext<'_> {
    pub(super) async fn search(&self, &Step { sitting, round, .. }: &Step) -> Result<Next, Halt> {
        let this_step = Next::Search { round };
        if let Task::Review {
            concept, options, ..
        } = self.task()
            && self.docket.is_gathering(sitting).await?
        {
            let mut file = self.docket.review(&[]).await?.file;
            if file.next_step() == this_step {
                let (record, stored) = self
                    .gather(self.concept_brief(concept, options).await)
                    .await?;
                let findings = stored.restored(|| self.docket.run.whole());
                let Some(standing) = self.record(record, Some(findings), None).await? else {
                    return Ok(Next::Done);
                };
                file.append(ReviewEntry::Searched(standing.outcome));
            }
            return Ok(self.docket.after_gathering(&file));
        }
        let Some(mut minutes) = self.docket.sitting(sitting).await? else {
            return Ok(Next::Done);
        };
        if minutes.sitting.due().0 == this_step {
            let (panels, mut total, mut stored) = (
                minutes.panels(),
                StageRecord::new(Stage::Search),
                Vec::new(),
            );
            let outcome = match self.showing(&minutes).await {
                Ok(showing) => {
                    let all = panels
                        .iter()
                        .map(|own| self.gather_for(&minutes, own, showing));
                    for part in join_all(all).await {
                        let (record, own) = part?;
                        absorb(&mut total, record);
                        stored.push(own);
                    }
                    Some(stored)
                }
                Err(failure) => {
                    total.error = Some(failure);
                    None
                }
            };
            let Some(standing) = self.record(total, outcome, None).await? else {
                return Ok(Next::Done);
            };
            minutes.add_search(&self.docket.run, standing);
        }
        Ok(minutes.sitting.due().0)
    }

    /// A lone claim has no stage before this one, so its cost is foreseen here.
    async fn showing(&self, minutes: &Minutes) -> Result<Showing, Failure> {
        if let Some(drawn) = self.docket.run.drawn() {
            return Ok(drawn.schedule.showing);
        }
        // The judge's own stage says what is wrong with its model.
        let Ok(judge) = self.model(Stage::Judge).await else {
            return Ok(Showing::Chosen);
        };
        let calls = minutes
            .panels()
            .iter()
            .map(|own| minutes.claims(own))
            .collect();
        let (estimate, showing) = self.forecast(judge, calls).await?;
        match estimate.is_within_cap {
            true => Ok(showing),
            false => Err(past_cap(&Estimate {
                sentences: 1,
                ..estimate
            })),
        }
    }

    async fn gather_for(
        &self,
        minutes: &Minutes,
        panel: &Panel,
        showing: Showing,
    ) -> Result<(StageRecord, Stored), Halt> {
        let mut brief = self.claim_brief(minutes, panel).await?;
        if let Some(reference) = panel.cited {
            let gathered = self.read_cited(brief, reference).await?;
            return Ok((StageRecord::new(Stage::Search), Stored::new(gathered, None)));
        }
        brief.is_whole = showing != Showing::Chosen;
        let cites = panel
            .matters
            .iter()
            .map(|own| &minutes.entries[own.case].cites[..]);
        self.gather(self.with_cited(brief, cites.collect()).await?)
            .await
    }

    async fn gather(&self, brief: Brief) -> Result<(StageRecord, Stored), Halt> {
        let key = self.search_key(&brief).await;
        if let Some(key) = &key
            && let Some(recent) = self.recent(key, &brief).await?
        {
            return Ok(recent);
        }
        let is_whole = brief.is_whole;
        let (record, gathered) = self.gather_afresh(brief).await?;
        let whole = is_whole.then(|| self.docket.run.whole());
        let stored = Stored::new(gathered, whole.as_deref());
        if let Some(key) = key {
            self.keep_search(key, &record, &stored).await?;
        }
        Ok((record, stored))
    }

    async fn gather_afresh(&self, mut brief: Brief) -> Result<(StageRecord, Gathered), Halt> {
        // The models are asked first, so that a wait for one never has a source asked twice.
        let (plan, rephrased) = tokio::join!(self.plan(&brief), self.rephrase(&brief));
        let (plan, rephrased) = (plan?, rephrased?);
        let results = self.ask_sources(&brief, plan).await;
        let SearchResults {
            mut record,
            queries,
            retrieved,
            coverage,
            mut doubts,
        } = results;
        if let Some(answer) = rephrased {
            doubts.extend(answer.value.is_none().then_some(Doubt::RephrasingFailed));
            brief.topics.extend(answer.value.unwrap_or_default());
            absorb(&mut record, answer.record);
        }
        brief
            .topics
            .extend(queries.into_iter().map(|query| query.query));
        brief.references.extend_from_slice(&retrieved.references);
        let mut documents = std::mem::take(&mut brief.cited);
        let is_new = |found: &Exhibit| {
            documents
                .iter()
                .all(|own| own.origin.url != found.origin.url)
        };
        let found: Vec<Exhibit> = retrieved.documents.into_iter().filter(is_new).collect();
        documents.extend(found);
        let mut choice = self.choose(brief, documents).await;
        doubts.append(&mut choice.doubts);
        doubts.extend(retrieved.warnings.into_iter().map(Doubt::SearchLimited));
        let documents = choice.documents;
        let found = match (Shown::new(choice.passages), coverage) {
            (Some(shown), coverage) => {
                doubts.extend(coverage.failure().map(Doubt::SearchUnavailable));
                Found::Passages(shown)
            }
            (None, SearchCoverage::Failed(failure)) => {
                record.error = Some(failure.clone());
                Found::SourcesFailed(failure)
            }
            (None, SearchCoverage::NotAsked) if documents == 0 => Found::NowhereToLook,
            (None, _) => Found::Nothing { documents },
        };
        record.reused &= retrieved.searches.is_empty();
        let findings = Gathered {
            found,
            searches: retrieved.searches,
            references: retrieved.references,
            retractions: choice.retractions,
            doubts,
        };
        Ok((record, findings))
    }
}
