//! Plans the queries, and puts them to the search services.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tokio::time::Instant;
use tribunal_core::claim::Claim;
use tribunal_core::evidence::search::{
    Query, ReferenceCheck, ReferenceStatus, SearchOutcome, SearchRecord, SearchTool,
};
use tribunal_core::reply::{most_queries, parse_plan, parse_rephrasings};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_core::task::{Depth, Task};
use tribunal_models::Answer;
use tribunal_references::{Identifier, identifiers};
use tribunal_sources::{Retrieved, SearchOptions, Sources};

use super::brief::Brief;
use super::discretion::Secrets;
use crate::look_up_log::NOT_ASKED_FOR;
use crate::prompts::{self, Question};
use crate::request::LookUps;
use crate::stages::ask::Asking;
use crate::stages::context::StageContext;
use crate::unfinished::Halt;

const SEARCH_TIME: Duration = Duration::from_secs(25);
const DEEP_SEARCH_TIME: Duration = Duration::from_secs(60);
/// legislation.gov.uk can take nearly a minute over a page that it has not made lately.
const STATUTES_TIME: Duration = Duration::from_secs(90);

pub(super) struct SearchResults {
    pub record: StageRecord,
    pub queries: Vec<Query>,
    pub retrieved: Retrieved,
    pub coverage: SearchCoverage,
    pub doubts: Vec<Doubt>,
}

pub(super) enum SearchCoverage {
    NotAsked,
    Answered,
    /// Services should have answered, and none did.
    Failed(Failure),
}

impl SearchCoverage {
    pub fn failure(self) -> Option<Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

/// The queries, with the sources to put them to. There are none when nothing may go out.
pub(super) struct Plan {
    results: SearchResults,
    sources: Option<Arc<Sources>>,
}

impl StageContext<'_> {
    pub(super) async fn plan(&self, brief: &Brief) -> Result<Plan, Halt> {
        let mut results = SearchResults {
            record: StageRecord::new(Stage::Search),
            queries: Vec::new(),
            retrieved: Retrieved::default(),
            coverage: SearchCoverage::NotAsked,
            doubts: Vec::new(),
        };
        let mut sources = None;
        if self.docket.run.input.request.reaches_out() {
            match self.services.sources().await {
                Ok(found) => sources = Some(found),
                Err(failure) => results.coverage = SearchCoverage::Failed(failure),
            }
        }
        if let Some(sources) = sources.as_ref().filter(|_| self.task().searches()) {
            let (mut queries, mut doubt) =
                self.queries(brief, sources, &mut results.record).await?;
            if let Task::Review { concept, .. } = self.task() {
                let secrets = Secrets::of(&concept.name, &concept.description);
                queries.retain(|own| !secrets.are_in(&own.query));
                if let Some(failure) = results.record.error.clone() {
                    (results.coverage, doubt) = (SearchCoverage::Failed(failure), None);
                }
            }
            (results.queries, results.doubts) = (queries, doubt.into_iter().collect());
        }
        Ok(Plan { results, sources })
    }

    pub(super) async fn ask_sources(&self, brief: &Brief, plan: Plan) -> SearchResults {
        let Plan {
            mut results,
            sources,
        } = plan;
        let options = self.search_options(&results.queries);
        let texts = brief.first_question.iter().flat_map(Question::texts);
        let search = async {
            match &sources {
                Some(sources) => sources.search(&results.queries, &options).await,
                None => Retrieved::default(),
            }
        };
        let look_up = async |text| {
            match (&sources, self.docket.run.input.request.look_ups()) {
                (Some(sources), LookUps::Made) => {
                    (sources.check_references_knowing(text, &brief.look_up_log.answers, &options))
                        .await
                }
                // A draft's identifiers are among its references.
                (_, look_ups) if look_ups == LookUps::Waived || !brief.own_sentences.is_empty() => {
                    Retrieved::default()
                }
                (_, LookUps::Made) => unasked(text, "the indexes could not be asked"),
                _ => unasked(text, NOT_ASKED_FOR),
            }
        };
        let (mut found, each) = tokio::join!(search, join_all(texts.map(&look_up)));
        let mut looked_up = Retrieved::default();
        for mut own in each {
            own.references
                .retain(|check| !looked_up.references.contains(check));
            own.documents.retain(|one| {
                looked_up
                    .documents
                    .iter()
                    .all(|known| known.origin.url != one.origin.url)
            });
            looked_up.references.append(&mut own.references);
            looked_up.documents.append(&mut own.documents);
            looked_up.warnings.append(&mut own.warnings);
            results.doubts.append(&mut own.doubts);
        }

        let answered = |search: &SearchRecord| search.outcome != SearchOutcome::Failed;
        if found.searches.iter().any(answered) {
            results.coverage = SearchCoverage::Answered;
        } else if !found.searches.is_empty() {
            results.coverage = SearchCoverage::Failed(every_source_failed());
        }
        // A paper that the claim names comes first, so that it wins a tie.
        looked_up.documents.append(&mut found.documents);
        looked_up.searches = found.searches;
        looked_up.warnings.append(&mut found.warnings);
        SearchResults {
            retrieved: looked_up,
            ..results
        }
    }

    /// Other words for the claim, when the caller's documents need them. They go to no service.
    pub(super) async fn rephrase(
        &self,
        brief: &Brief,
    ) -> Result<Option<Answer<Vec<String>>>, Halt> {
        let is_wanted = self.docket.run.input.request.evidence_bytes() > 0
            && self.task().depth() != Depth::Quick
            && !brief.is_whole;
        let is_wanted = is_wanted && self.can_plan().await;
        let Some(question) = brief.first_question.as_ref().filter(|_| is_wanted) else {
            return Ok(None);
        };
        let (claims, tokens) = (question.claims.clone(), brief.tokens);
        let poor = self.off_thread(move |run| {
            let need = |own: (usize, Claim)| {
                Some((run.supplied().need_other_words(&own.1.text, tokens)?, own))
            };
            claims.into_iter().filter_map(need).unzip()
        });
        let (languages, poor): (Vec<_>, Vec<_>) = poor.await;
        let (Some(languages), question) = (languages.first(), question.with(poor)) else {
            return Ok(None);
        };
        let asking = Asking {
            name: &format!("rephrasing {}", question.claims[0].0),
            deadline: self.planning_deadline(),
            prompt: &|_| prompts::rephrase(&question, languages),
            validate: &|reply| parse_rephrasings(reply, brief.queries.most),
        };
        self.ask(asking).await.map(Some)
    }

    /// The queries to run, and a doubt when they are not the ones that were hoped for.
    async fn queries(
        &self,
        brief: &Brief,
        sources: &Sources,
        record: &mut StageRecord,
    ) -> Result<(Vec<Query>, Option<Doubt>), Halt> {
        let (queries, keyless_only) = (&brief.queries, self.docket.run.input.keyless_sources_only);
        let is_served = |tool: &SearchTool| sources.serves(*tool, keyless_only);
        let given = queries.given.iter().filter(|query| is_served(&query.tool));
        let given: Vec<Query> = given.cloned().collect();
        let tools: Vec<SearchTool> = queries.tools.iter().copied().filter(is_served).collect();
        if tools.is_empty() {
            return Ok((Vec::new(), Some(Doubt::NoSourceEnabled)));
        }
        let can_plan = self.can_plan().await;
        let Some(planner) = queries.planner.as_ref().filter(|_| can_plan) else {
            return Ok((given, None));
        };
        // A description may say nothing of the outside world.
        let is_of_concept = brief
            .first_question
            .as_ref()
            .is_some_and(Question::is_of_concept);
        let asking = Asking {
            name: &format!(
                "plan {:?}",
                brief.first_question.as_ref().map(|own| own.claims[0].0)
            ),
            deadline: self.planning_deadline(),
            prompt: &|_| planner(&tools),
            validate: &|reply| match is_of_concept && reply["queries"] == json!([]) {
                true => Ok(Vec::new()),
                false => parse_plan(reply, &tools, queries.most),
            },
        };
        let answer = self.ask(asking).await?;
        *record = answer.record;
        Ok(match answer.value {
            Some(plan) => (plan, None),
            None => (given, Some(Doubt::PlanningFailed)),
        })
    }

    async fn can_plan(&self) -> bool {
        self.builtin_for(Stage::Search).await.is_none()
    }

    /// A slow planner must leave the sources time to answer.
    fn planning_deadline(&self) -> Instant {
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.deadline - self.search_time().min(left / 2)
    }

    pub(in crate::stages) fn search_options(&self, queries: &[Query]) -> SearchOptions {
        let has_statutes = queries
            .iter()
            .any(|query| query.tool == SearchTool::Statutes);
        let time = if has_statutes {
            STATUTES_TIME
        } else {
            self.search_time()
        };
        let options = self.task().verify_options();
        let domains = options.map(|options| options.exclude_domains.clone());
        SearchOptions {
            keyless_only: self.docket.run.input.keyless_sources_only,
            as_of: options.and_then(|options| options.as_of),
            exclude_domains: domains.unwrap_or_default(),
            read_pages: self.task().depth() == Depth::Deep,
            // Services are paced, so a sitting's queries wait for each other.
            deadline: self
                .deadline
                .min(Instant::now() + time * queries.len().div_ceil(most_queries(1)).max(1) as u32),
        }
    }

    fn search_time(&self) -> Duration {
        match self.task().depth() {
            Depth::Deep => DEEP_SEARCH_TIME,
            _ => SEARCH_TIME,
        }
    }
}

/// The identifiers in a claim, none of which was looked up.
fn unasked(claim: &str, cause: &str) -> Retrieved {
    let check = |own: Identifier| ReferenceCheck {
        note: format!("{} was not looked up: {cause}.", own.name()),
        kind: own.kind,
        reference: own.id,
        status: ReferenceStatus::NotChecked,
    };
    let references: Vec<_> = identifiers(claim).into_iter().map(check).collect();
    let is_offered = cause == NOT_ASKED_FOR && !references.is_empty();
    Retrieved {
        doubts: Vec::from_iter(is_offered.then_some(Doubt::LookUpNotAskedFor)),
        references,
        ..Retrieved::default()
    }
}

fn every_source_failed() -> Failure {
    Failure::new(
        FailureCode::SearchUnavailable,
        "Every search source that was asked failed.",
        "Try again later, or give your own documents as evidence. `searches` has each cause.",
    )
}
