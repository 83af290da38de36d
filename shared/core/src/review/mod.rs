//! The review of a concept: its seats, their replies, and the sum of them.

mod facts;
mod file;
mod past;
mod reply;
mod result;
mod seat;
pub(crate) mod since;
pub mod synthesis;

pub use self::facts::{Facts, Standing};
pub use self::file::{ReviewEntry, ReviewFile};
pub use self::past::{Past, Plea};
pub(crate) use self::reply::veto_by_score;
pub use self::reply::{Opinion, RawFinding, RawRuling, SALVAGED, Scores, SeatReply};
pub use self::result::*;
pub use self::seat::Seat;
