//! Finds a text's references and the marks that cite them, says what to ask about each, and
//! compares the answers with what was cited. Nothing here does I/O or asks a model.

mod addresses;
mod aside;
mod bibliography;
mod cited;
mod compare;
mod corrected;
mod finder;
mod fit;
mod head;
mod identifiers;
mod inquiry;
mod list;
mod marks;
mod names;
mod notes;
pub mod pattern;
mod question;
mod record;
mod register;
mod sketch;
pub mod statutes;
mod supplied;
mod titles;
mod tokens;
mod venues;
mod wording;
mod words;

pub use self::bibliography::Bibliography;
pub use self::cited::Cited;
pub use self::identifiers::{Identifier, arxiv_in_doi, identifiers};
pub use self::inquiry::{Audited, Inquiry};
pub use self::names::LONGEST_RECORDED;
pub use self::question::{Answer, Answers, Index, Page, Question, Reply, Subject};
pub use self::record::Record;
pub use self::supplied::is_bibliography;
