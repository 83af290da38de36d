//! Ties each of a draft's sentences to its characters in the text that the caller gave.

use std::ops::Range;

use super::layout::Written;
use super::prose::Spot;
use super::source::SourceText;

/// Markup can hold a whole picture, which a result must not repeat.
const LONGEST_MARKUP: usize = 4_000;
const ELIDED: &str = " … ";

/// `spots` are in the order of `text`. Where there are none, the text is its own source.
pub(super) fn tie(
    sentences: impl Iterator<Item = Range<usize>>,
    text: &str,
    source: Option<(&SourceText<'_>, &[Spot])>,
) -> Vec<Written> {
    let given = source.map_or(text, |(source, _)| &source.given);
    let (mut byte, mut character, mut previous) = (0, 0, 0);
    let mut chapter = None;
    let mut count_to = |to: usize| {
        let between = given[byte.min(to)..byte.max(to)].chars().count();
        character = if to < byte {
            character - between
        } else {
            character + between
        };
        byte = to;
        character
    };
    let written = |own: Range<usize>| {
        let last_chapter = chapter;
        let at = match source {
            Some((source, spots)) => traced(&own, spots, source).map_or(previous..previous, |at| {
                chapter = source.chapter_at(at.start);
                source.as_given(at)
            }),
            None => own.clone(),
        };
        let short = |part: Range<usize>| given.get(part).filter(|p| p.len() <= LONGEST_MARKUP);
        let words = short(at.clone()).filter(|words| !words.is_empty());
        let lead = short(previous..at.start).filter(|_| chapter == last_chapter);
        let lead = lead.unwrap_or(ELIDED).to_owned();
        previous = at.end;
        Written {
            bytes: own.start as u32..own.end as u32,
            characters: count_to(at.start)..count_to(at.end),
            words: words.unwrap_or(&text[own]).to_owned(),
            lead,
        }
    };
    sentences.map(written).collect()
}

fn traced(
    sentence: &Range<usize>,
    spots: &[Spot],
    source: &SourceText<'_>,
) -> Option<Range<usize>> {
    let from = spots.partition_point(|spot| spot.text.end <= sentence.start);
    let to = spots.partition_point(|spot| spot.text.start < sentence.end);
    let own = spots.get(from..to)?;
    // A sentence that runs on into another file is tied to what the first holds of it.
    let (first, file) = (own.first()?, |spot: &Spot| {
        source.chapter_at(spot.source.start)
    });
    let last = own.iter().rfind(|spot| file(spot) == file(first))?;
    let source = source.text();
    // Only a stretch that was copied as it stood can be entered.
    let inside =
        |spot: &Spot, bytes: usize| bytes * usize::from(spot.text.len() == spot.source.len());
    let start = first.source.start + inside(first, sentence.start.saturating_sub(first.text.start));
    let end = last.source.end - inside(last, last.text.end.saturating_sub(sentence.end));
    let (start, end) = (
        source.floor_char_boundary(start),
        source.ceil_char_boundary(end),
    );
    // Emphasis that opens or closes the sentence is part of it.
    let start = source[..start].trim_end_matches(['*', '_', '`', '[']).len();
    let end = source.len() - source[end..].trim_start_matches(['*', '_', '`']).len();
    (start <= end).then_some(start..end)
}
