//! Reads the pages behind the top web and news hits.

use std::time::Duration;

use futures::future::join_all;
use tokio::time::{Instant, timeout_at};
use tribunal_core::evidence::search_limit::SearchLimit;
use tribunal_documents::{Reader, Reading};

use crate::hit::Hit;
use crate::{FetchError, FetchRules, Fetcher, SearchOptions};

/// Only a page's opening is kept, but all of it is read first.
const MAX_PAGE_TEXT: usize = 2 << 20;
const MAX_PAGES: usize = 6;
const MAX_PAGE_BYTES: usize = 4 << 20;
const PAGE_TIMEOUT: Duration = Duration::from_secs(12);

#[derive(Debug, thiserror::Error)]
enum PageError {
    #[error(transparent)]
    Fetch(#[from] FetchError),
    #[error("the page holds no readable text")]
    Unreadable,
}

/// Adds each page's text to its excerpt, and returns the warnings.
pub(crate) async fn read_top(
    fetcher: &Fetcher,
    reader: &dyn Reader,
    hits: &mut Vec<Hit>,
    options: &SearchOptions,
) -> Vec<SearchLimit> {
    let deadline = options.deadline.min(Instant::now() + PAGE_TIMEOUT);
    let rules = FetchRules {
        excluded_domains: options.exclude_domains.clone(),
        ..FetchRules::new(MAX_PAGE_BYTES, deadline)
    };
    let mut reads = Vec::new();
    for hit in hits.iter_mut().filter(|hit| hit.is_excerpt).take(MAX_PAGES) {
        reads.push(read_page(fetcher, reader, hit, &rules));
    }
    let results = join_all(reads).await;
    hits.retain(|hit| !hit.text.is_empty());

    let errors = results.iter().filter_map(|result| result.as_ref().err());
    let mut causes: Vec<_> = errors.map(ToString::to_string).collect();
    let (failed, tried) = (causes.len(), results.len());
    causes.sort();
    causes.dedup();
    let mut warnings = Vec::new();
    if failed > 0 {
        warnings.push(SearchLimit::PagesUnread {
            failed,
            tried,
            causes,
        });
    }
    if let Some(as_of) = options.as_of.filter(|_| failed < tried) {
        warnings.push(SearchLimit::PagesReadToday { as_of });
    }
    warnings
}

async fn read_page(
    fetcher: &Fetcher,
    reader: &dyn Reader,
    hit: &mut Hit,
    rules: &FetchRules,
) -> Result<(), PageError> {
    let page = match fetcher.fetch(&hit.url, rules).await {
        // The hit is an excluded site's page under another address, so its excerpt goes too.
        Err(FetchError::Excluded) => {
            hit.text.clear();
            return Ok(());
        }
        fetched => fetched?,
    };
    let reading = Reading::evidence(page.hint(), MAX_PAGE_TEXT);
    let read = timeout_at(rules.deadline, reader.read(page.body, &reading)).await;
    let document = read.map_err(|_| FetchError::Timeout)?;
    hit.add_page(document.map_err(|_| PageError::Unreadable)?);
    Ok(())
}
