//! The limits that a caller puts on a search.

use chrono::NaiveDate;
use tokio::time::Instant;
use tribunal_text::date::PartialDate;

#[derive(Debug, Clone)]
pub struct SearchOptions {
    /// None of the operator's keys is sent. A source that works without its key is still used.
    pub keyless_only: bool,
    pub as_of: Option<NaiveDate>,
    /// Lower-case hosts. Their subdomains are excluded too.
    pub exclude_domains: Vec<String>,
    /// Also reads the pages behind the top hits.
    pub read_pages: bool,
    pub deadline: Instant,
}

impl SearchOptions {
    /// Whether `published` is certainly later than `as_of`.
    pub(crate) fn leaves_out(&self, published: Option<PartialDate>) -> bool {
        published
            .zip(self.as_of)
            .is_some_and(|(published, as_of)| published.is_after(as_of))
    }
}
