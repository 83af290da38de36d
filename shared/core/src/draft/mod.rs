//! A draft as a list of sentences, each of which must be accounted for.

mod consistency;
mod frames;
mod labels;
mod ledger;

pub use self::consistency::check_against_itself;
pub use self::ledger::{Cited, Ledger, Ruled};
