//! Writes an entry of a BibTeX or RIS file as a reference list would show it.

use std::ops::Range;

use tribunal_text::document::{Builder, Kind, Label, Prose, Work};

/// `addresses` are its identifiers and links, each spelt as running text would spell it.
pub(crate) fn write(
    builder: &mut Builder<'_>,
    (key, at): (&str, Range<usize>),
    work: Work,
    addresses: &[String],
) {
    let parts = [work.entry()].into_iter().chain(addresses.to_vec());
    let parts = Vec::from_iter(parts.filter(|part| !part.is_empty()));
    let words = if parts.is_empty() {
        key
    } else {
        &parts.join(" ")
    };
    let mut prose = Prose::from(words).traced(at);
    prose.label(Label {
        work: Some(Box::new(work)),
        ..Label::named(key)
    });
    builder.block(Kind::Entry, prose);
}
