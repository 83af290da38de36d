//! The view of a dry run.

use tribunal_core::result::Estimate;

use super::label::{Label, Tone};
use super::model::Head;

pub(super) fn head(expected: &Estimate) -> Head {
    Head {
        summary: Some(expected.to_string()),
        ..Head::new(
            "Estimate",
            Label::new(Tone::Missing, "Dry run: nothing was checked"),
        )
    }
}
