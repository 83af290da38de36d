//! What code can see for itself, whatever a model says.

mod asserted;
mod corrections;
mod figures;
mod quotations;
mod wording;

pub use self::asserted::{without_markers, without_marks};
pub(crate) use self::corrections::is_borne_out;
pub use self::figures::{Conflict, absent_figures, conflicts};
pub(crate) use self::quotations::{Misquote, misquotes};
pub use self::wording::only_declines;

use super::Claim;
use tribunal_text::numbers::Figure;

/// Whether `claim` has a figure, a date or somebody's quoted words, which a source can bear out.
pub(crate) fn has_detail(claim: &Claim) -> bool {
    !asserted::figures(claim).is_empty() || !quotations::attributed(&claim.text).is_empty()
}

/// The words of each figure in `claim` that none of `cited` gives. A date may be in what is `near`
/// them too, since sources date a passage once.
pub(crate) fn unborne_figures<'a>(
    claim: &'a Claim,
    cited: &[String],
    near: &[&str],
) -> Vec<&'a str> {
    let mut own = asserted::figures(claim);
    figures::strike(&mut own, cited.iter().map(String::as_str), |_| true);
    figures::strike(&mut own, near.iter().copied(), Figure::is_date);
    own.into_iter().map(|own| &claim.text[own.bytes]).collect()
}
