//! Reads what a reference leads to: a linked page, its archived copy, or a work's full text.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use tribunal_documents::{Hint, Reading};
use tribunal_references::{Answer, Index, Page, Reply};
use tribunal_text::document::Document;

use super::ask::records;
use crate::call::Call;
use crate::error::{MISSING, SourceError};
use crate::services::{arxiv, courtlistener, europepmc, wayback};
use crate::{FetchError, FetchRules, SearchOptions, Sources};

const MAX_FETCHED_BYTES: usize = 16 << 20;
const MAX_READ_TEXT: usize = 2 << 20;
/// A long paper has half of this.
const MAX_KEPT_TEXT: usize = 250_000;
/// Enough to show a page's title.
const OPENING: usize = 3_000;
const PAGE_TIME: Duration = Duration::from_secs(15);

impl Sources {
    pub(super) async fn visit(
        &self,
        url: &str,
        wants_text: bool,
        options: &SearchOptions,
    ) -> Answer {
        let deadline = options.deadline.min(Instant::now() + PAGE_TIME);
        let rules = FetchRules {
            excluded_domains: options.exclude_domains.clone(),
            ..FetchRules::new(MAX_FETCHED_BYTES.min(self.reader.most_bytes()), deadline)
        };
        let gone = |error: FetchError, is_sure| {
            Ok(Reply::Gone {
                cause: error.to_string(),
                is_sure,
            })
        };
        match self.fetcher.fetch(url, &rules).await {
            Ok(page) => {
                let (hint, url) = (page.hint(), page.url.into());
                Ok(self
                    .read((page.body, url), hint, wants_text, options.deadline)
                    .await)
            }
            Err(FetchError::TooLarge(_)) => Ok(page(url.to_owned(), Document::default(), false)),
            Err(error @ (FetchError::Status(404 | 410) | FetchError::ReservedName)) => {
                gone(error, true)
            }
            Err(error @ FetchError::NoSuchHost) => gone(error, false),
            Err(error) => Err(error.to_string()),
        }
    }

    pub(super) async fn archived(
        &self,
        url: &str,
        wants_text: bool,
        call: &Call<'_>,
    ) -> Result<Reply, SourceError> {
        let Some(copy) = wayback::latest(call, url).await? else {
            return Ok(records([]));
        };
        let bytes = if wants_text {
            copy.bytes(call).await.ok()
        } else {
            None
        };
        let Some(bytes) = bytes else {
            return Ok(page(copy.address(), Document::default(), false));
        };
        let hint = Hint::for_page(None, url);
        Ok(self
            .read((bytes, copy.address()), hint, true, call.deadline)
            .await)
    }

    pub(super) async fn full_text(
        &self,
        index: Index,
        id: &str,
        call: &Call<'_>,
    ) -> Result<Reply, SourceError> {
        let file = match (index, id.parse()) {
            (Index::Arxiv, _) => arxiv::pdf(call, id).await,
            (Index::EuropePmc, _) => europepmc::full_text(call, id).await,
            (_, Ok(opinion)) if call.key().is_some() => {
                let text = courtlistener::whole_opinion(call, opinion).await?;
                return Ok(page(String::new(), Document::plain(&text), true));
            }
            _ => Err(MISSING),
        };
        match file {
            Err(MISSING) => Ok(records([])),
            file => Ok(self.read(file?, Hint::default(), true, call.deadline).await),
        }
    }

    /// A file that cannot be read has still answered.
    async fn read(
        &self,
        (bytes, url): (Vec<u8>, String),
        hint: Hint,
        wants_text: bool,
        deadline: Instant,
    ) -> Reply {
        let reading = Reading::evidence(hint, MAX_READ_TEXT);
        let read = timeout_at(deadline, self.reader.read(bytes, &reading)).await;
        let document = read.ok().and_then(Result::ok).unwrap_or_default();
        page(url, document.without_lines(), wants_text)
    }
}

fn page(url: String, whole: Document, wants_text: bool) -> Reply {
    let most = if wants_text { MAX_KEPT_TEXT } else { OPENING };
    let has_gaps = whole
        .unread()
        .iter()
        .any(|part| !matches!(part, tribunal_text::document::Unread::LeftOut(_)));
    let is_cut = has_gaps || whole.text().len() > most;
    let document = whole.opening(most).into();
    Reply::Page(Page {
        url,
        document,
        is_cut,
    })
}
