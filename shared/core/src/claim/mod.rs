//! How one claim is weighed: its case, the gate, and what code sees for itself.

pub mod case;
pub mod checks;
mod gate;
mod statement;

pub(crate) use self::statement::has_pronoun;
pub use self::statement::{Claim, Context};
