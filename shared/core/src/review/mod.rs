//! The review of a concept: its seats, their replies, and the sum of them.

mod file;
mod reply;
mod result;
mod seat;
pub(crate) mod since;
pub mod synthesis;

pub use self::file::{ReviewEntry, ReviewFile};
pub(crate) use self::reply::veto_by_score;
pub use self::reply::{Opinion, RawFinding, SALVAGED, Scores, SeatReply};
pub use self::result::*;
pub use self::seat::Seat;
pub use self::since::carry_over;
