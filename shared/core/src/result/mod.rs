//! What callers get back. The field names are the public contract.

mod detail;
mod reference;
mod review;
mod run;
mod source;
mod verdict;

pub use self::detail::Detail;
pub use self::reference::*;
pub use self::review::*;
pub use self::run::{Body, HumanReview, RunResult, Status};
pub use self::source::{Quotation, ShownPassage, Source, SourceList};
pub use self::verdict::*;
