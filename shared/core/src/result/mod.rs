//! What callers get back. The field names are the public contract.

pub mod caveat;
mod change;
mod coverage;
mod detail;
mod edit;
mod estimate;
mod figure;
mod finding;
mod gap;
mod opaque;
mod page;
mod reference;
mod run;
pub mod since;
mod source;
mod verdict;
mod wrong_words;

pub use self::change::*;
pub use self::coverage::{Aside, Coverage, SetAside};
pub use self::detail::Detail;
pub use self::edit::{Edit, Edited};
pub use self::estimate::Estimate;
pub use self::figure::{Figure, FigureStatus};
pub use self::finding::{Finding, Flaw, Placed};
pub use self::gap::Gap;
pub use self::page::Page;
pub use self::reference::*;
pub use self::run::{Body, HumanReview, RunResult, Status};
pub use self::source::{Quotation, ShownPassage, Source, SourceList};
pub use self::verdict::*;
pub use self::wrong_words::wrong_words;
