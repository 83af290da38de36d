//! Finds the tables in rows of cells, which have titles, notes and empty rows among them.

mod breaks;
mod head;
mod ragged;
mod row;
mod signs;
mod spaced;
mod stack;
mod values;
mod write;

pub(crate) use self::ragged::write_ragged;
pub use self::row::GridRow;
pub(crate) use self::spaced::{is_spaced, write_spaced};
pub use self::write::write_grid;
