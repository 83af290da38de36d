//! What code can see for itself, whatever a model says.

mod asserted;
mod corrections;
mod cuts;
mod hedges;
mod names;
mod placings;
mod proposals;
mod quotations;
mod tie_out;
mod wording;

pub(crate) use self::asserted::figures as asserted_figures;
pub use self::asserted::{names_a_text, without_markers, without_marks};
pub(crate) use self::corrections::is_borne_out;
pub(crate) use self::hedges::dropped_hedge;
pub(crate) use self::names::misnomers;
pub use self::placings::{Conflict, absent_placings, conflicts};
pub(crate) use self::proposals::is_proposal;
pub(crate) use self::quotations::{Misquote, misquotes};
pub(crate) use self::tie_out::excerpts;
pub use self::tie_out::{Tied, tie_out};
pub use self::wording::only_declines;

use super::Claim;
use tribunal_text::figures::{Figures, Place, Placing};

/// Whether `claim` has a figure, a date or somebody's quoted words, which a source can bear out.
pub(crate) fn has_detail(claim: &Claim) -> bool {
    // No source could bear out a price or a date that is only planned.
    asserted::figures(claim).1 != Figures::default() && !is_proposal(claim)
        || !quotations::attributed(&claim.text).is_empty()
}

/// The words of each date or rank in `claim` that none of `cited` gives. A date may be in what is
/// `near` them too, since sources date a passage once. A quarter or a half `is_summed` from its parts.
pub(crate) fn unborne_placings<'a>(
    claim: &'a Claim,
    is_summed: bool,
    cited: &[String],
    near: &[&str],
) -> Vec<&'a str> {
    let mut own = asserted::figures(claim).1.placings;
    own.retain(|own| !is_summed || !placings::has_parts_in(own, cited));
    // "The first since 2008" counts nothing, and a source seldom puts it that way.
    own.retain(|own| {
        !matches!((&own.place, own.value), (Place::Rank(_), 1))
            || !claim.text[own.bytes.end..].contains(" since ")
    });
    placings::strike(&mut own, cited.iter().map(String::as_str), |_| true);
    placings::strike(&mut own, near.iter().copied(), Placing::is_date);
    own.dedup_by_key(|own| own.bytes.clone());
    own.into_iter().map(|own| &claim.text[own.bytes]).collect()
}
