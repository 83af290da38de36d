//! Decides which of a document's sentences are nothing but references.

use std::ops::Range;

use tribunal_text::document::Document;

use crate::list::is_heading;

/// Such as `[1234]:`.
const LONGEST_LABEL: usize = 8;

/// The sentences that `parts` fill, but for an entry's number or the list's name. `parts` are in
/// order, and neighbours come out as one stretch.
pub(crate) fn sentences(document: &Document, parts: &[Range<usize>]) -> Vec<Range<usize>> {
    let (text, mut all) = (document.text(), Vec::<Range<usize>>::new());
    if parts.is_empty() {
        return all;
    }
    let is_label = |gap: Range<usize>| {
        let gap = text.get(gap).unwrap_or_default().trim();
        gap.len() <= LONGEST_LABEL && !gap.contains(char::is_alphabetic)
    };
    for own in document.sentences().into_iter().map(|own| own.bytes) {
        let later = &parts[parts.partition_point(|part| part.end <= own.start)..];
        let within = &later[..later.partition_point(|part| part.start < own.end)];
        let Some((first, last)) = within.first().zip(within.last()) else {
            continue;
        };
        let lead = own.start..first.start;
        let is_filled = (is_label(lead.clone()) || is_heading(&text[lead]))
            && within
                .windows(2)
                .all(|pair| is_label(pair[0].end..pair[1].start))
            && is_label(last.end..own.end);
        match all.last_mut() {
            _ if !is_filled => {}
            Some(last) if text[last.end..own.start].trim_start().is_empty() => last.end = own.end,
            _ => all.push(own),
        }
    }
    all
}
