//! What limited a search, beyond what its records of sources and references already say.

use std::fmt;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::evidence::search::SearchTool;

/// A `cause` is in Tribunal's own words, and never holds a URL, a key or a query.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SearchLimit {
    /// A query was not run, since no source for its tool is enabled.
    NoSource { tool: SearchTool },
    /// A query was not run, since the caller is anonymous and its tool's sources need keys.
    NeedsOperatorKeys { tool: SearchTool },
    /// A query was not run, since it held no words.
    EmptyQuery { tool: SearchTool },
    /// A source gave the text of only some of its hits. `source` is its name in prose.
    PartlyRead { source: String, cause: String },
    /// Pages behind the top hits could not be read, so their excerpts stand for them.
    PagesUnread {
        failed: usize,
        tried: usize,
        causes: Vec<String>,
    },
    /// Pages were read as they are now, although the caller asked about an earlier day.
    PagesReadToday { as_of: NaiveDate },
    /// Pages were kept whose dates do not show whether they are from after `as_of`.
    Undated {
        undated: usize,
        found: usize,
        as_of: NaiveDate,
    },
    /// The text has more references than a result lists.
    ReferencesNotLookedUp { count: usize },
    /// The provision that a query cites was not found, so what was found only matches its words.
    CitedNotFound { source: String },
    /// CourtListener gave no opinion's own text.
    OpinionsInExcerpts,
    /// Goes with whatever a search of arXiv finds.
    Preprints,
    /// Goes with whatever CourtListener finds.
    OverrulingUnknown,
    /// Goes with whatever govinfo finds.
    YearlyEditions,
    /// Goes with whatever legislation.gov.uk finds.
    UnappliedAmendments,
}

impl fmt::Display for SearchLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSource { tool } => {
                write!(f, "{tool} was not run: no source for it is enabled.")
            }
            Self::NeedsOperatorKeys { tool } => write!(
                f,
                "{tool} was not run: its sources need the operator's keys, which anonymous callers cannot use."
            ),
            Self::EmptyQuery { tool } => {
                write!(f, "A {tool} query held no words, so it was not run.")
            }
            Self::PartlyRead { source, cause } => {
                write!(f, "Some of what {source} holds could not be read: {cause}.")
            }
            Self::PagesUnread {
                failed,
                tried,
                causes,
            } => write!(
                f,
                "{failed} of {tried} pages could not be read, so only their search excerpts were used: {}.",
                causes.join("; ")
            ),
            Self::PagesReadToday { as_of } => write!(
                f,
                "Web pages were read as they are today, and may have been edited since {as_of}."
            ),
            Self::Undated {
                undated,
                found,
                as_of,
            } => write!(
                f,
                "as_of could not be applied to {undated} of the {found} pages found: they have no exact date, and may be from after {as_of}."
            ),
            Self::ReferencesNotLookedUp { count } => {
                write!(f, "{count} further references were not looked up.")
            }
            Self::CitedNotFound { source } => write!(
                f,
                "{source} did not find the provision that a query cites. What it gave only matches the query's words."
            ),
            Self::OpinionsInExcerpts => f.write_str(
                "CourtListener gave only a line or so of each opinion, which may not be its holding. With COURTLISTENER_API_KEY, the best match is read whole.",
            ),
            Self::Preprints => {
                f.write_str("Papers on arXiv are preprints, and may not have been peer reviewed.")
            }
            Self::OverrulingUnknown => f.write_str(
                "CourtListener does not say whether an opinion was later overruled or reversed.",
            ),
            Self::YearlyEditions => f.write_str(
                "govinfo holds yearly editions of the US Code, which omit later amendments.",
            ),
            Self::UnappliedAmendments => f.write_str(
                "Text from legislation.gov.uk may omit amendments that are not yet applied.",
            ),
        }
    }
}
