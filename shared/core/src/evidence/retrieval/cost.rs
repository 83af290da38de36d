//! The tokens that evidence takes in a prompt.

use crate::evidence::{Origin, Passage};
use tribunal_text::tokens;

pub(super) const NUMBERING_TOKENS: usize = 5;
/// A document's tags, its site and its date.
const FRAME_TOKENS: usize = 25;
/// The mark for a gap.
const GAP_TOKENS: usize = 3;

/// For passages in the order in which they are shown.
pub fn cost(passages: &[Passage]) -> usize {
    let of_document = |passages: &[Passage]| {
        let runs = passages.chunk_by(|earlier, later| later.follows(earlier));
        let after_gaps = runs
            .map(|run| &run[0])
            .filter(|first| first.setting.before > 0);
        let leads = after_gaps.map(|first| lead_cost(&first.lead()));
        let sentences = passages.iter().flat_map(|passage| &passage.sentences);
        let sentences = sentences.map(|text| sentence_cost(text));
        frame_cost(&passages[0].origin) + leads.chain(sentences).sum::<usize>()
    };
    let documents = passages.chunk_by(Passage::shares_document_with);
    documents.map(of_document).sum()
}

/// With its id.
pub fn sentence_cost(sentence: &str) -> usize {
    tokens::estimate(sentence) + NUMBERING_TOKENS
}

/// Paid once for a document.
pub(super) fn frame_cost(origin: &Origin) -> usize {
    tokens::estimate(&origin.title) + FRAME_TOKENS
}

/// What comes before a passage that follows a gap.
pub(super) fn lead_cost(lines: &[(&str, String)]) -> usize {
    GAP_TOKENS
        + lines
            .iter()
            .map(|(_, line)| sentence_cost(line))
            .sum::<usize>()
}
