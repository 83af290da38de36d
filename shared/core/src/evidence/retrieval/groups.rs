//! Decides which of a document's sentences make one passage.

use std::ops::Range;

use tribunal_text::document::{Document, Kind, Sentence};

/// Prose up to this size is one passage: about 200 words, or 300 tokens.
const WHOLE_BYTES: usize = 1_200;
/// A table up to this size is one passage, since claims compare its rows.
const WHOLE_TABLE_BYTES: usize = 4_000;
/// Longer texts are cut into passages of about this size.
const PASSAGE_BYTES: usize = 800;
/// From this size on, a passage ends where its paragraph does.
const PARAGRAPH_BYTES: usize = 400;

/// Ranges of `all`. A passage is either prose or the rows of one table.
pub(super) fn groups(document: &Document, all: &[Sentence]) -> Vec<Range<usize>> {
    let block = |sentence: &Sentence| document.blocks()[sentence.block];
    let (mut groups, mut first) = (Vec::new(), 0);
    let mut position = 0;
    for run in all.chunk_by(|a, b| block(a).table() == block(b).table()) {
        let (run_start, run_end) = (run[0].bytes.start, run[run.len() - 1].bytes.end);
        let is_whole = block(&run[0]).table().is_some() && run_end - run_start <= WHOLE_TABLE_BYTES;
        for (own, sentence) in run.iter().enumerate() {
            position += 1;
            let start = all[first].bytes.start;
            let size = sentence.bytes.end - start;
            let is_full = run.get(own + 1).is_none_or(|next| {
                let ends_block = next.block != sentence.block;
                let is_heading = |sentence| matches!(block(sentence).kind(), Kind::Heading(_));
                let ends_section = ends_block && is_heading(next) && !is_heading(sentence);
                let ends_paragraph = ends_block && block(next).table().is_none();
                // A short tail would lose its context, so it stays with the passage before it.
                let is_long = run_end - start > WHOLE_BYTES
                    && (next.bytes.end - start > PASSAGE_BYTES && size >= PARAGRAPH_BYTES / 4
                        || ends_paragraph && size >= PARAGRAPH_BYTES);
                !is_whole && is_long
                    || ends_section
                        && document.text().len() > WHOLE_BYTES
                        && size >= PARAGRAPH_BYTES / 4
            });
            if is_full {
                groups.push(first..position);
                first = position;
            }
        }
    }
    groups
}
