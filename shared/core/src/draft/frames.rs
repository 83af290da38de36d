//! Finds the lines that may govern a sentence from further off than its neighbours, as "Cancelled:"
//! governs a whole list. A wrong guess costs a few words of context, and a second look after an edit.

use std::collections::VecDeque;

use tribunal_text::document::{Document, Kind, Sentence, cells};

/// Readers do not keep a list's levels, so any of this many items may be the next one's parent.
const ITEMS: usize = 20;

/// For each of `sentences`, the positions of those that frame it.
pub(super) fn of(draft: &Document, sentences: &[Sentence]) -> Vec<Vec<usize>> {
    let kind = |own: &Sentence| draft.blocks()[own.block].kind();
    let words = |at: usize| &draft.text()[sentences[at].bytes.clone()];
    let (mut all, mut banner) = (Vec::with_capacity(sentences.len()), None);
    for run in sentences.chunk_by(|one, next| kind(one) == kind(next)) {
        let (start, end) = (all.len(), all.len() + run.len());
        let (mut parents, mut group) = (VecDeque::new(), None);
        for (at, own) in (start..).zip(run) {
            let opens_block = at == start || sentences[at - 1].block != own.block;
            let mut frame = Vec::from_iter(banner);
            match kind(own) {
                Kind::Heading(_) => (frame, banner) = (Vec::new(), None),
                Kind::Item => {
                    frame.extend(start.checked_sub(1).iter().chain(&parents));
                    parents.extend(opens_block.then_some(at));
                    parents.drain(..parents.len().saturating_sub(ITEMS));
                }
                Kind::Row(_) => {
                    let note = Some(end).filter(|&end| end < sentences.len());
                    let unnamed = draft.table_of(own.block).filter(|t| t.columns.is_none());
                    let around = [start.checked_sub(1), unnamed.map(|_| start), group, note];
                    frame.extend(around.into_iter().flatten());
                    let filled = cells(words(at)).into_iter().filter(|c| !c.is_empty());
                    group = (filled.count() == 1).then_some(at).or(group);
                }
                _ => banner = is_banner(words(at)).then_some(at).or(banner),
            }
            frame.retain(|&other| other != at);
            all.push(frame);
        }
    }
    all
}

/// Plain text shows an item only by its bullet or its number.
pub(super) fn is_typed_item(sentence: &str) -> bool {
    let marker = sentence.split(' ').next().unwrap_or("");
    let number = marker.strip_suffix(['.', ')']);
    matches!(marker, "-" | "*" | "•" | "–") || number.is_some_and(|own| own.parse::<u8>().is_ok())
}

/// A lead-in, or a heading that is only set in bold.
fn is_banner(sentence: &str) -> bool {
    sentence.ends_with([':', '：']) || sentence.ends_with(char::is_alphanumeric)
}
