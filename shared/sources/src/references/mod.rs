//! Puts the questions of reference look-ups to the services.

mod ask;
mod claim;
mod pages;
mod text;
mod turn;

pub(crate) use self::ask::SERVICES as INDEXES;
pub use self::text::cited_text;
pub use self::turn::{LookUps, Patience, Strain, Turn};
