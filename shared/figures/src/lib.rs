//! Ties each figure of a claim to its sources, and a draft's figures to each other. No I/O.
//!
//! Code tries only the operations that a sentence's words name, on the rows and columns that they
//! name. It never searches a table for some sum that happens to match.

mod beside;
mod cited;
mod claim;
mod comparison;
mod facts;
mod formula;
mod lexicon;
mod naming;
mod numbering;
mod own;
mod passage;
mod readings;
mod rivals;
mod search;
mod sentence;
mod sources;
mod table;
mod term;
mod tie;
mod tie_out;
mod trend;
mod working;

pub use self::claim::Claim;
pub use self::facts::Facts;
pub use self::formula::Proposal;
pub use self::own::{Inconsistency, inconsistencies};
pub use self::sources::{Excerpt, Spot};
pub use self::tie::{Fault, Status, Tie, TieOut};
pub use self::tie_out::tie_out;
