//! Chooses the passages that a model is shown.

mod copies;
mod cost;
mod duplicates;
mod groups;
mod index;
mod languages;
mod narrow;
mod pool;
mod postings;
mod rank;
mod select;
mod supplied;
#[cfg(test)]
mod tests;

pub use self::copies::Original;
pub use self::cost::{cost, sentence_cost};
pub use self::index::Index;
pub(crate) use self::languages::differ_in_language;
pub use self::narrow::narrowed;
pub use self::pool::{Chosen, Pool, Wanted};
pub use self::select::{Search, select};
pub use self::supplied::Supplied;
