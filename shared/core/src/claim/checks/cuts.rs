//! Finds a quotation that was cut so as to lose a "not".

use std::ops::Range;

use tribunal_text::words::{self, denies, fold};

/// A longer cut leaves out other matter, whose denials are its own, but for its last words.
const SHORT_CUT: usize = 8;
/// How many words before a piece a denial still governs it.
const REACH: usize = 3;

/// The stretch of `source` that `pieces` were taken from, when it has a denial that they left out.
/// `is_denied` says whether the claim has one outside of them.
pub(super) fn with_lost_denial<'a>(
    pieces: &[&str],
    source: &'a str,
    is_denied: bool,
) -> Option<&'a str> {
    let spans = Vec::from_iter(words::spans(source));
    let folded = Vec::from_iter(spans.iter().map(|at| fold(&source[at.clone()])));
    let wanted = pieces
        .iter()
        .map(|own| Vec::from_iter(words::spans(own).map(|at| fold(&own[at]))));
    let wanted = Vec::from_iter(wanted.filter(|own| !own.is_empty()));
    let find = |piece: &[String], from: usize| {
        let start = from
            + folded[from..]
                .windows(piece.len())
                .position(|own| own == piece)?;
        Some(start..start + piece.len())
    };
    let denial = |cut: Range<usize>| {
        cut.into_iter()
            .find(|&at| denies(&source[spans[at].clone()]))
    };
    // Only within the piece's own clause.
    let governing = |start: usize, earliest: usize| {
        let at = denial(start.saturating_sub(REACH).max(earliest)..start)?;
        let between = &source[spans[at].end..spans[start].start];
        (!between.contains(|c: char| ",.;:!?\"“”".contains(c))).then_some(at)
    };
    let (first, rest) = wanted.split_first()?;
    let mut altered = None;
    for start in (0..folded.len()).filter(|&at| folded[at..].starts_with(first)) {
        let opening = governing(start, 0).filter(|_| !is_denied);
        let (mut end, mut is_lost) = (start + first.len(), opening.is_some());
        for piece in rest {
            let Some(next) = find(piece, end) else {
                return altered;
            };
            is_lost |= next.start - end <= SHORT_CUT && denial(end..next.start).is_some()
                || governing(next.start, end).is_some();
            end = next.end;
        }
        if !is_lost {
            return None;
        }
        altered = Some(&source[spans[opening.unwrap_or(start)].start..spans[end - 1].end]);
    }
    altered
}
