//! Text as people write it: documents, sentences, words, figures, links and dates. No I/O.

pub mod date;
pub mod document;
pub mod figures;
pub mod links;
pub mod names;
pub mod scope;
pub mod sentences;
pub mod tokens;
pub mod wording;
pub mod words;
