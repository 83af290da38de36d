//! A finished document, and the ways to read it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::block::{Block, Kind, bytes};
use super::label::Label;
use super::layout::{Citation, LONGEST_ROW, Layout, TableHead, Written};
use super::locator::{Locator, Position};
use super::unread::Unread;
use crate::sentences;

/// What is said again above each passage must stay short.
const LONGEST_HEADING: usize = 200;
const LONGEST_CAPTION: usize = 600;

/// Every range of its layout lies within its text, even when it came from another process.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Document {
    #[serde(serialize_with = "super::compact::text::serialize")]
    pub(super) text: String,
    pub(super) layout: Layout,
}

#[derive(Deserialize)]
struct Unchecked {
    #[serde(deserialize_with = "super::compact::text::deserialize")]
    text: String,
    layout: Layout,
}

/// What a model can cite. A table's row is one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence {
    /// In the document's text.
    pub bytes: Range<usize>,
    /// Its position among the document's blocks.
    pub block: usize,
}

/// The headings that are in force, as a document is read from its start.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    open: Vec<(u8, String)>,
    slide: Option<u32>,
}

impl Document {
    /// As a reader sees it, with a blank line between blocks, and a table's rows between bars.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn blocks(&self) -> &[Block] {
        &self.layout.blocks
    }

    pub fn words_of(&self, block: usize) -> &str {
        &self.text[self.layout.blocks[block].bytes()]
    }

    pub fn citations(&self) -> &[Citation] {
        &self.layout.citations
    }

    /// What the block is cited by, where the file says.
    pub fn label_of(&self, block: usize) -> Option<Label> {
        let labels = &self.layout.labels;
        if let Ok(at) = labels.binary_search_by_key(&block, |label| label.0 as usize) {
            return Some(labels[at].1.clone());
        }
        match self.position(self.layout.blocks[block].bytes().start)? {
            Position::Footnote(number) | Position::Endnote(number) => {
                Some(Label::named(number.to_string()))
            }
            _ => None,
        }
    }

    pub fn is_endnote(&self, block: usize) -> bool {
        let position = self.position(self.layout.blocks[block].bytes().start);
        matches!(position, Some(Position::Endnote(_)))
    }

    /// The bytes within a block at which its file began a new line.
    pub fn line_starts(&self, block: usize) -> Vec<usize> {
        let (own, marks) = (self.layout.blocks[block].bytes(), &self.layout.marks);
        let later = &marks[marks.partition_point(|mark| mark.0 as usize <= own.start)..];
        let marked = later.iter().map(|mark| mark.0 as usize);
        let marked = marked.take_while(|&at| at < own.end);
        let breaks = self.text[own.clone()].match_indices('\n');
        let mut starts: Vec<usize> = breaks.map(|(at, _)| own.start + at + 1).collect();
        starts.extend(marked.filter(|&at| self.text.is_char_boundary(at)));
        starts.sort_unstable();
        starts.dedup();
        starts
    }

    /// The files that a draft takes in and that were read with it, from its folder.
    pub fn chapters(&self) -> &[String] {
        &self.layout.chapters
    }

    pub fn unread(&self) -> &[Unread] {
        &self.layout.unread
    }

    /// Each of a draft's sentences as its caller gave it. Empty for evidence.
    pub fn written(&self) -> &[Written] {
        &self.layout.written
    }

    /// Whether a draft's places count the characters of [`Document::text`], as they do in a file that
    /// is not itself text.
    pub fn is_as_written(&self) -> bool {
        let (mut byte, mut characters) = (0, 0);
        self.written().iter().all(|own| {
            let Some(passed) = self.text().get(byte..own.bytes.end as usize) else {
                return false;
            };
            (byte, characters) = (own.bytes.end as usize, characters + passed.chars().count());
            characters == own.characters.end
        })
    }

    pub fn sentences(&self) -> Vec<Sentence> {
        let mut all = Vec::new();
        for (block, own) in self.layout.blocks.iter().enumerate() {
            let whole = own.bytes();
            if matches!(own.kind(), Kind::Row(_) | Kind::Entry) && whole.len() <= LONGEST_ROW {
                all.push(Sentence {
                    bytes: whole,
                    block,
                });
                continue;
            }
            let shifted = |part: Range<usize>| whole.start + part.start..whole.start + part.end;
            let parts = sentences::split(&self.text[whole.clone()]).into_iter();
            all.extend(parts.map(shifted).map(|bytes| Sentence { bytes, block }));
        }
        all
    }

    /// The table of which `block` is a row.
    pub fn table_of(&self, block: usize) -> Option<TableHead> {
        let table = &self.layout.tables[self.layout.blocks[block].table()?];
        let caption = table.caption.map(|at| self.blocks()[at as usize].bytes());
        let mut parts = Vec::from_iter(table.leads.iter().map(bytes).chain(caption));
        parts.sort_by_key(|part| part.start);
        let parts = parts
            .into_iter()
            .map(|at| shortened(&self.text[at], LONGEST_CAPTION));
        let first_row = table.first_row as usize;
        Some(TableHead {
            caption: parts.reduce(|all, part| format!("{all} {part}")),
            columns: table
                .has_header
                .then(|| self.words_of(first_row).to_owned()),
        })
    }

    /// Where the text at this byte stands in the file. `section` is the nearest heading.
    pub fn locate(&self, byte: usize, section: Option<&str>) -> Option<Locator> {
        let position = self.position(byte).unwrap_or(Position::Unknown);
        let mut locator = position.locator(&self.layout.sheets, &self.layout.chapters);
        let is_news = |section: &&str| locator.sheet.as_deref() != Some(section);
        locator.section = section.filter(is_news).map(str::to_owned);
        locator.row_columns = self.columns_at(byte).map(str::to_owned);
        (locator != Locator::default()).then_some(locator)
    }

    /// For a page from the web, whose lines nobody sees.
    pub fn without_lines(mut self) -> Self {
        let marks = &mut self.layout.marks;
        marks.retain(|mark| !matches!(mark.1, Position::Line(_)));
        self
    }

    /// The blocks that end within `most` bytes, or the first block's opening sentences.
    pub fn opening(mut self, most: usize) -> Self {
        if self.text.len() <= most {
            return self;
        }
        let sentences = self.sentences();
        let last = sentences.iter().take_while(|s| s.bytes.end <= most).last();
        let (blocks, end) = last.map_or((0, 0), |last| (last.block + 1, last.bytes.end));
        self.text.truncate(end);
        self.layout.cut(blocks, end);
        self
    }

    fn columns_at(&self, byte: usize) -> Option<&str> {
        let Layout {
            blocks, columns, ..
        } = &self.layout;
        let block = blocks.get(blocks.partition_point(|block| block.bytes().end <= byte))?;
        let earlier = columns.partition_point(|own| own.0 as usize <= byte);
        let listed = &*columns[..earlier].last()?.1;
        (block.table().is_some() && !listed.is_empty()).then_some(listed)
    }

    fn position(&self, byte: usize) -> Option<Position> {
        let marks = &self.layout.marks;
        let earlier = marks.partition_point(|mark| mark.0 as usize <= byte);
        match marks[..earlier] {
            [.., (_, above), (from, Position::Onward)] => {
                let begun = |byte| {
                    self.blocks()
                        .partition_point(|own| own.bytes().start <= byte)
                };
                above.below(begun(byte).saturating_sub(begun(from as usize)) as u32 + 1)
            }
            _ => Some(marks[..earlier].last()?.1),
        }
    }
}

impl Outline {
    /// Takes the next block. A heading ends those of its level, and a new slide ends them all.
    pub fn enter(&mut self, document: &Document, block: usize) {
        let is_apart = match document.position(document.blocks()[block].bytes().start) {
            Some(Position::Slide(slide)) => {
                self.slide.replace(slide).is_some_and(|last| last != slide)
            }
            position => position == Some(Position::Elsewhere),
        };
        if is_apart {
            self.open.clear();
        }
        if let Kind::Heading(level) = document.blocks()[block].kind() {
            self.open.retain(|(outer, _)| *outer < level);
            let words = shortened(document.words_of(block), LONGEST_HEADING);
            self.open.push((level, words));
        }
    }

    /// Outermost first.
    pub fn headings(&self) -> Vec<String> {
        self.open.iter().map(|(_, words)| words.clone()).collect()
    }

    pub fn nearest(&self) -> Option<&str> {
        self.open.last().map(|(_, words)| words.as_str())
    }
}

impl TryFrom<Unchecked> for Document {
    type Error = &'static str;

    fn try_from(Unchecked { text, layout }: Unchecked) -> Result<Self, Self::Error> {
        let is_within = |range: &Range<u32>| text.get(bytes(range)).is_some();
        let fits = layout.is_sound(&text) && layout.written.iter().all(|w| is_within(&w.bytes));
        let document = fits.then_some(Self { text, layout });
        document.ok_or("the layout does not fit the text")
    }
}

/// Cut between words, so that no number changes.
fn shortened(text: &str, most: usize) -> String {
    let text = sentences::clean(text);
    if text.len() <= most {
        return text;
    }
    let head = &text[..text.floor_char_boundary(most)];
    let head = head.rsplit_once(' ').map_or(head, |(words, _)| words);
    format!("{} …", head.trim_end_matches(char::is_numeric))
}
