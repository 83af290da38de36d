//! Everything that makes a result less than it might seem.
//!
//! Code raises a [`Doubt`]. Its code, its words and its gravity follow from it here, and a result
//! holds it as a [`Caveat`].

mod code;
mod doubt;
mod shown;

pub use self::code::{CaveatCode, Gravity};
pub use self::doubt::{Doubt, Lack, Speaker};
pub(crate) use self::shown::lines;
pub use self::shown::{Caveat, claim_numbers};
