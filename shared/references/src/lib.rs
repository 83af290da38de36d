//! Finds a text's references and the marks that cite them, says what to ask about each, and
//! compares the answers with what was cited. Nothing here does I/O or asks a model.

mod aside;
mod bibliography;
mod cited;
mod compare;
mod identifiers;
mod inquiry;
mod list;
mod marks;
mod names;
pub mod pattern;
mod question;
mod record;
mod register;
mod style;
mod supplied;
mod titles;
mod venues;
mod wording;
mod words;

pub use self::bibliography::Bibliography;
pub use self::cited::Cited;
pub use self::identifiers::{Identifier, arxiv_in_doi, identifiers};
pub use self::inquiry::{Audited, Inquiry};
pub use self::question::{Answer, Answers, Index, Page, Question, Reply, Subject};
pub use self::record::Record;
pub use self::supplied::is_bibliography;
