//! All that happens to a claim, as one list of entries that two functions read.
//!
//! [`next_step`] says what to do next, and both runners only obey it. [`conclude`] weighs every
//! round.

mod citations;
mod conclusion;
mod file;
mod gathered;
mod next;
mod sitting;

pub use self::citations::{CitedSource, Extent, weigh_citations};
pub use self::conclusion::{Conclusion, conclude};
pub use self::file::{CaseFile, Entry, FollowUp, Policy, next_step};
pub use self::gathered::{Found, Gathered, Shown};
pub use self::next::{Next, Round};
pub use self::sitting::{Matter, Sitting};
