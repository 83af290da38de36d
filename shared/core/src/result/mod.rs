//! What callers get back. The field names are the public contract.

mod change;
mod detail;
mod gap;
mod opaque;
mod reference;
mod review;
mod run;
mod source;
mod verdict;
mod wrong_words;

pub use self::change::*;
pub use self::detail::Detail;
pub use self::gap::Gap;
pub use self::reference::*;
pub use self::review::*;
pub use self::run::{Body, HumanReview, RunResult, Status};
pub use self::source::{Quotation, ShownPassage, Source, SourceList};
pub use self::verdict::*;
pub use self::wrong_words::wrong_words;
