//! The blocks of a text that has no markup.

use std::ops::Range;

use super::Document;
use super::block::{Block, Kind};
use super::builder::Builder;
use super::locator::Position;
use super::prose::Prose;
use super::source::SourceText;
use crate::sentences;

const LONGEST_HEADING: usize = 120;
/// Below every marked level, so that a bare heading replaces only another like it.
const BARE: u8 = u8::MAX;

impl Document {
    /// A text that has no markup, and no lines worth naming.
    pub fn plain(text: &str) -> Self {
        let mut builder = Builder::new(usize::MAX);
        let source = SourceText::new(text);
        write_plain(&mut builder, source.text(), 0..source.text().len());
        builder.finish().unwrap_or_default()
    }

    /// Adds a paragraph that has no place in the file.
    pub fn append(&mut self, paragraph: &str) {
        let own = Self::plain(paragraph).text;
        if !own.is_empty() {
            let start = self.layout.open(&mut self.text, Kind::Paragraph);
            self.text += &own;
            self.layout.marks.push((start as u32, Position::Elsewhere));
            let block = Block::new(start..self.text.len(), Kind::Paragraph);
            self.layout.blocks.push(block);
        }
    }
}

/// Writes `text[part]`, whose lines end in line feeds.
pub fn write_plain(builder: &mut Builder<'_>, text: &str, part: Range<usize>) {
    let shifted = |block: Range<usize>| part.start + block.start..part.start + block.end;
    let blocks: Vec<_> = sentences::blocks(&text[part.clone()])
        .into_iter()
        .map(shifted)
        .collect();
    let is_apart = |gap: &str| gap.matches(sentences::is_line_end).count() > 1;
    for (position, block) in blocks.iter().enumerate() {
        let before = position
            .checked_sub(1)
            .map(|at| blocks[at].end..block.start);
        let after = blocks.get(position + 1).map(|next| block.end..next.start);
        let stands_alone = before.is_none_or(|gap| is_apart(&text[gap]))
            && after.is_some_and(|gap| is_apart(&text[gap]));
        let (kind, at) = match heading(&text[block.clone()], stands_alone) {
            Some((level, at)) => (
                Kind::Heading(level),
                block.start + at.start..block.start + at.end,
            ),
            None => (Kind::Paragraph, block.clone()),
        };
        let mut prose = Prose::default();
        prose.push_lines(&text[at.clone()], text, at);
        builder.block(kind, prose);
        if builder.is_full() {
            return;
        }
    }
}

/// A line marked as in Markdown or a wiki, or a short one without a stop between blank lines.
fn heading(line: &str, stands_alone: bool) -> Option<(u8, Range<usize>)> {
    if line.len() > LONGEST_HEADING || line.contains(sentences::is_line_end) {
        return None;
    }
    let words = line.trim_start_matches(['#', '=']);
    let level = line.len() - words.len();
    if (1..=6).contains(&level) && words.starts_with(' ') {
        return Some((
            level as u8,
            level..level + words.trim_end_matches(['=', ' ']).len(),
        ));
    }
    let words = line.trim();
    let is_title = words.starts_with(char::is_alphanumeric)
        && words.ends_with(char::is_alphanumeric)
        && !words.contains('|');
    (stands_alone && is_title).then_some((BARE, 0..line.len()))
}
