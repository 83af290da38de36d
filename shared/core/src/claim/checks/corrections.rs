//! A correction is a model's own text, so it may bring no fact that its sentences lack.

use std::ops::Range;

use tribunal_text::links::links;
use tribunal_text::{figures, names, words};

use super::placings::absent_placings;
use super::tie_out::Tied;
use crate::claim::Claim;
use crate::evidence::Passage;
use crate::evidence::citation::Cited;

/// Whether the figures and names that `correction` puts at these bytes of `claim` are borne out by
/// `cited`. A figure is taken as it would then stand, with the claim's own scale and period.
pub(crate) fn is_borne_out(
    claim: &Claim,
    (at, correction): (Range<usize>, &str),
    cited: &[Cited],
    passages: &[Passage],
) -> bool {
    let stated = Vec::from_iter(cited.iter().map(|own| own.stated()));
    let source = stated.join("\n");
    let (own, vocabulary) = (figures::read(correction), names::vocabulary(&source));
    let mut mended = claim.clone();
    mended.text.replace_range(at.clone(), correction);
    let is_new =
        |words: &Range<usize>| words.start < at.start + correction.len() && at.start < words.end;
    let is_tied = || {
        let ties = Tied::new(&mended, passages, cited, &[]).found.ties;
        ties.iter()
            .all(|own| !is_new(&own.words) || own.status.holds())
    };
    // "Nov" for "November" is a figure that was found, not a name that was not.
    let mut prose = correction.to_owned();
    let placings = own.placings.iter().map(|own| &own.bytes);
    for bytes in placings.chain(own.quantities.iter().map(|own| &own.bytes)) {
        prose.replace_range(bytes.clone(), &"0".repeat(bytes.len()));
    }
    // A script without capitals does not show its names, so any of its words could be one.
    let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    let all = words::spans(correction).map(|at| &correction[at]);
    !cited.is_empty()
        && absent_placings(correction, &[&source]).is_empty()
        && names::of(&prose).all(|name| vocabulary.contains(&name.folded))
        && all
            .filter(|word| word.starts_with(is_caseless))
            .all(|word| source.contains(word))
        && links(correction).all(|link| source.contains(link.as_str()))
        && is_tied()
}
