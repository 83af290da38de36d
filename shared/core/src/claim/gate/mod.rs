//! The verdict gate: a verdict stands only on sentences that were retrieved, and is no better than
//! its problems allow.

mod doubts;
mod figures;
mod problems;
mod ruling;

pub(crate) use self::ruling::{Ruling, is_checkable, rule};
