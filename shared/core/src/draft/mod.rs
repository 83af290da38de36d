//! A draft as a list of sentences, each of which must be accounted for.

mod frames;
mod labels;
mod ledger;

pub use self::ledger::{Cited, Ledger, Ruled};
