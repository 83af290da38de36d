//! What may be cited, how it is found, and how it is quoted.

pub mod citation;
pub mod own_output;
mod passage;
pub mod retraction;
pub mod retrieval;
pub mod search;
pub mod search_limit;

pub use self::passage::{Exhibit, Origin, Passage, Setting};
