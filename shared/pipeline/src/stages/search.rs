//! Gathers the passages that the judge or the seats will read.

mod brief;
mod choice;
mod cited;
mod queries;
mod recent;

use tribunal_core::claim::case::{Entry, Found, Gathered, Next, Shown, citation_in, next_step};
use tribunal_core::evidence::Exhibit;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::review::ReviewEntry;
use tribunal_core::stage::StageRecord;
use tribunal_core::task::Task;

use self::brief::Brief;
use self::queries::{SearchCoverage, SearchResults};
use super::context::StageContext;
use crate::runner::Step;
use crate::unfinished::{Halt, absorb};

impl StageContext<'_> {
    pub(super) async fn search(&self, &Step { claim, round, .. }: &Step) -> Result<Next, Halt> {
        let this_step = Next::Search { round };
        if let Task::Review {
            concept, options, ..
        } = self.task()
        {
            let mut file = self.docket.review(&[]).await?.file;
            if file.next_step() == this_step {
                let (record, findings) = self
                    .gather(self.concept_brief(concept, options).await)
                    .await?;
                let Some(standing) = self.record(record, Some(findings), None).await? else {
                    return Ok(Next::Done);
                };
                file.append(ReviewEntry::Searched(standing.outcome));
            }
            return Ok(file.next_step());
        }
        let Some(mut case) = self.docket.case(claim).await?.map(|filed| filed.file) else {
            return Ok(Next::Done);
        };
        let policy = self.docket.run.policy();
        if next_step(&case, &policy) == this_step {
            let brief = self.claim_brief(case.part(round)).await?;
            let (record, findings) = match citation_in(round) {
                Some(nth) => self.read_cited(brief, claim, nth).await?,
                None => self.gather(self.with_cited(brief, claim).await?).await?,
            };
            let Some(standing) = self.record(record, Some(findings), None).await? else {
                return Ok(Next::Done);
            };
            case.append(Entry::Searched(round, standing.outcome), &policy);
        }
        Ok(next_step(&case, &policy))
    }

    async fn gather(&self, brief: Brief) -> Result<(StageRecord, Gathered), Halt> {
        let Some(key) = self.search_key(&brief).await else {
            return self.gather_afresh(brief).await;
        };
        if let Some(recent) = self.recent(&key, &brief).await? {
            return Ok(recent);
        }
        let (record, findings) = self.gather_afresh(brief).await?;
        self.keep_search(key, &record, &findings).await?;
        Ok((record, findings))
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
