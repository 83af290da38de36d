//! Runs queries side by side under one deadline, each falling back from source to source.

use std::time::Duration;

use futures::future::join_all;
use tokio::time::{Instant, timeout_at};
use tribunal_core::evidence::search::{Query, SearchOutcome, SearchRecord, SearchTool};
use tribunal_core::evidence::search_limit::SearchLimit;

use crate::call::Call;
use crate::error::{SourceError, TIMEOUT};
use crate::hit::{Answer, Hit, merge};
use crate::source::Connection;
use crate::terms::terms;
use crate::{Retrieved, SearchOptions, Sources, pages, services};

/// The most that a source may take while another waits behind it.
const LONGEST_SHARE: Duration = Duration::from_secs(15);
/// Lets a source that ran out of time hand over what it had read by then.
const GRACE: Duration = Duration::from_millis(100);

/// What came of putting one query to one source.
struct Attempt {
    record: SearchRecord,
    hits: Vec<Hit>,
    warnings: Vec<SearchLimit>,
}

impl Sources {
    /// Never fails as a whole: `searches` says what each source did.
    pub async fn search(&self, queries: &[Query], options: &SearchOptions) -> Retrieved {
        let mut retrieved = Retrieved::default();
        let now = Instant::now();
        let time = options.deadline.saturating_duration_since(now);
        let deadline = now
            + if options.read_pages {
                time / 3 * 2
            } else {
                time
            };

        let mut running = Vec::new();
        for (place, query) in queries.iter().enumerate() {
            let tool = query.tool;
            let chains = self.chains(tool, options.keyless_only);
            if chains.is_empty() {
                retrieved.warn(self.unserved(tool));
            } else if terms(&query.query, 1).is_empty() {
                retrieved.warn(SearchLimit::EmptyQuery { tool });
            } else if !queries[..place].contains(query) {
                for chain in chains {
                    running.push(self.fall_back(chain, query, options, deadline));
                }
            }
        }

        let mut ranked = Vec::new();
        for attempt in join_all(running).await.into_iter().flatten() {
            retrieved.searches.push(attempt.record);
            ranked.extend(attempt.hits.into_iter().enumerate());
            for warning in attempt.warnings {
                retrieved.warn(warning);
            }
        }
        // Every query's best hit comes before any query's second.
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut hits = merge(ranked.into_iter().map(|(_, hit)| hit));
        if options.read_pages {
            let warnings = pages::read_top(&self.fetcher, &*self.reader, &mut hits, options).await;
            retrieved.warnings.extend(warnings);
        }
        retrieved.warnings.extend(as_of_warning(&hits, options));
        retrieved.documents = hits.into_iter().map(Hit::into_exhibit).collect();
        retrieved
    }

    /// Puts one real query to each enabled source, and takes no answer from the cache.
    pub async fn probe(&self, deadline: Instant) -> Vec<SearchRecord> {
        let options = &SearchOptions {
            keyless_only: false,
            as_of: None,
            exclude_domains: Vec::new(),
            read_pages: false,
            deadline,
        };
        let mut probes = Vec::new();
        for source in &self.enabled {
            // A source without tools only looks papers up.
            let tool = *source.service.tools.first().unwrap_or(&SearchTool::Papers);
            probes.push(async move {
                let query = source.service.sample_query.to_owned();
                let query = Query { tool, query };
                let call = self.call(source, options, deadline);
                let answer = services::search(&call, &query).await;
                Attempt::new(&call, &query, answer).record
            });
        }
        join_all(probes).await
    }

    pub(crate) fn call<'a>(
        &'a self,
        source: &'a Connection,
        options: &'a SearchOptions,
        deadline: Instant,
    ) -> Call<'a> {
        Call {
            identity: &self.identity,
            cache: &self.cache,
            source,
            options,
            deadline,
            is_look_up: false,
            last_start: None,
            accept: None,
        }
    }

    /// Chains run side by side. Within one, a source is asked when those before it had nothing.
    fn chains(&self, tool: SearchTool, keyless_only: bool) -> Vec<Vec<&Connection>> {
        let serving = self.serving(tool, keyless_only);
        let (alone, mut chain): (Vec<_>, Vec<_>) = serving.partition(|s| s.service.stands_alone);
        if tool == SearchTool::Arxiv {
            // OpenAlex only stands in for arXiv, wherever the operator listed it.
            chain.sort_by_key(|source| source.service.name != "arxiv");
        }
        let alone = alone.into_iter().map(|source| vec![source]);
        let chains = [chain].into_iter().chain(alone);
        chains.filter(|chain| !chain.is_empty()).collect()
    }

    async fn fall_back(
        &self,
        chain: Vec<&Connection>,
        query: &Query,
        options: &SearchOptions,
        deadline: Instant,
    ) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        for (place, source) in chain.iter().enumerate() {
            let is_last = place + 1 == chain.len();
            let share = if is_last { deadline } else { share(deadline) };
            let call = self.call(source, options, share);
            let attempt = Attempt::new(&call, query, ask(&call, query).await);
            let found = attempt.record.outcome == SearchOutcome::Found;
            attempts.push(attempt);
            if found {
                break;
            }
        }
        attempts
    }

    fn unserved(&self, tool: SearchTool) -> SearchLimit {
        if self.serves(tool, false) {
            SearchLimit::NeedsOperatorKeys { tool }
        } else {
            SearchLimit::NoSource { tool }
        }
    }
}

/// The deadline for a source that has a fallback, so that hanging does not cost the other its turn.
pub(crate) fn share(deadline: Instant) -> Instant {
    let now = Instant::now();
    now + (deadline.saturating_duration_since(now) / 2).min(LONGEST_SHARE)
}

async fn ask(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let service = call.source.service;
    let fresh = services::search(call, query);
    if !service.is_scarce {
        return fresh.await;
    }
    let options = call.options;
    let scope = (
        query.tool,
        call.key().is_some(),
        options.as_of,
        &options.exclude_domains,
        options.read_pages,
    );
    let scope = format!("{scope:?}");
    let key = [service.name, &scope, &query.query];
    let shared = call.cache.get_or_ask(&key, fresh);
    // The request may be another caller's, with a later deadline.
    let answer = timeout_at(call.deadline + GRACE, shared).await;
    answer.unwrap_or(Err(TIMEOUT))
}

impl Attempt {
    fn new(call: &Call<'_>, query: &Query, answer: Result<Answer, SourceError>) -> Self {
        let service = call.source.service;
        let Answer {
            mut hits,
            unread,
            mut limits,
        } = answer.unwrap_or_else(|error| Answer {
            unread: vec![error],
            ..Answer::default()
        });
        hits.retain(|hit| hit.is_usable(call.options));

        let mut warnings = Vec::new();
        let mut cause = unread.first().map(|error| call.cause(*error));
        let outcome = match (hits.is_empty(), &cause) {
            (true, Some(_)) => SearchOutcome::Failed,
            (true, None) => SearchOutcome::Empty,
            (false, _) => SearchOutcome::Found,
        };
        if outcome == SearchOutcome::Found {
            let source = service.label.to_owned();
            let partly = |cause| SearchLimit::PartlyRead { source, cause };
            warnings.extend(cause.take().map(partly));
            warnings.extend(service.caveat.clone());
            warnings.append(&mut limits);
        }
        if let Some(cause) = &cause {
            tracing::warn!(source = service.name, cause, "a search failed");
        }
        let record = SearchRecord {
            tool: query.tool,
            source: service.name.to_owned(),
            query: query.query.clone(),
            outcome,
            cause,
        };
        Self {
            record,
            hits,
            warnings,
        }
    }
}

/// Later pages are left out, but a page without a full date cannot be placed, and any can be edited.
fn as_of_warning(hits: &[Hit], options: &SearchOptions) -> Option<SearchLimit> {
    let as_of = options.as_of?;
    let is_unplaced = |hit: &&Hit| hit.published.is_none_or(|date| date.spans(as_of));
    let undated = hits.iter().filter(is_unplaced).count();
    (undated > 0).then_some(SearchLimit::Undated {
        undated,
        found: hits.len(),
        as_of,
    })
}
