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
    let more = if work.has_more_authors { " et al" } else { "" };
    let year = work.year.map(|year| year.to_string()).unwrap_or_default();
    let parts = [
        &(work.authors.join("; ") + more),
        &work.title,
        &work.venue,
        &year,
    ];
    let stopped = |part: &String| match part.ends_with(['.', '?', '!']) {
        true => part.clone(),
        false => format!("{part}."),
    };
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    let parts: Vec<String> = parts.map(stopped).chain(addresses.to_vec()).collect();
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

/// The first four digits in a row.
pub(crate) fn year_in(date: &str) -> Option<u16> {
    let mut numbers = date.split(|c: char| !c.is_ascii_digit());
    numbers.find(|digits| digits.len() == 4)?.parse().ok()
}
