//! Moves a result's places from the draft as it was written to the draft as a reader sees it.

use std::collections::HashMap;

use tribunal_core::result::{DocumentVerdicts, Place};
use tribunal_text::document::Document;

/// `None` when a place is not made of the draft's sentences.
pub(crate) fn shown_in(draft: &Document, verdicts: &DocumentVerdicts) -> Option<DocumentVerdicts> {
    let (text, written) = (draft.text(), draft.written());
    let bytes: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    let mut by_start = HashMap::<usize, Vec<usize>>::new();
    for (at, own) in written.iter().enumerate() {
        by_start.entry(own.characters.start).or_default().push(at);
    }
    let shown = |start: usize, end: usize, passage: &str| {
        let opens = |words: &str| {
            passage.is_empty() || passage.starts_with(words) || passage.ends_with("[cut]")
        };
        let first = *(by_start.get(&start)?.iter()).find(|&&at| opens(&written[at].words))?;
        let last = written[first..]
            .iter()
            .find(|own| own.characters.end == end)?;
        let words = text.get(written[first].bytes.start as usize..last.bytes.end as usize)?;
        let start = bytes.partition_point(|&at| at < written[first].bytes.start as usize);
        Some((start, start + words.chars().count(), words.to_owned()))
    };
    let mut moved = verdicts.clone();
    let checked = moved.claims.iter_mut().map(|claim| &mut claim.place);
    for Place {
        start,
        end,
        passage,
        ..
    } in checked.chain(
        moved
            .unchecked_claims
            .iter_mut()
            .map(|claim| &mut claim.place),
    ) {
        (*start, *end, *passage) = if passage.is_empty() {
            Default::default()
        } else {
            shown(*start, *end, passage)?
        };
    }
    for part in &mut moved.unread_parts {
        (part.start, part.end, _) = shown(part.start, part.end, "")?;
    }
    Some(moved)
}
