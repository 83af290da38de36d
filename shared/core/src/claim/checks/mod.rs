//! What code can see for itself, whatever a model says.

mod corrections;
mod extraction;
mod figures;
mod quotations;
mod wording;

pub(crate) use self::corrections::is_borne_out;
pub use self::extraction::{Draft, without_markers};
pub use self::figures::{Conflict, absent_figures, conflicts};
pub(crate) use self::quotations::{Misquote, misquotes};
pub use self::wording::only_declines;

/// Whether `claim` has a figure, a date or somebody's quoted words, which a source can bear out.
pub(crate) fn has_detail(claim: &str) -> bool {
    !absent_figures(&without_markers(claim), &[]).is_empty()
        || !quotations::attributed(claim).is_empty()
}
