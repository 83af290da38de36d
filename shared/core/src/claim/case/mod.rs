//! All that happens to a claim, as one list of entries that two functions read.
//!
//! [`next_step`] says what to do next, and both runners only obey it. [`conclude`] weighs every
//! round.

mod citations;
mod conclusion;
mod file;
mod gathered;
mod next;

pub use self::citations::{
    Citations, CitedSource, Extent, weigh_citations, weigh_shared_citations,
};
pub use self::conclusion::{Conclusion, conclude};
pub use self::file::{CaseFile, Entry, FollowUp, Policy, citation_in, next_step};
pub use self::gathered::{Found, Gathered, Shown};
pub use self::next::{Next, Round};
