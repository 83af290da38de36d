//! The structure that lies over a document's text. A large file has a million blocks, so each is
//! a few numbers.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::block::{Block, Kind, bytes};
use super::label::Label;
use super::locator::Position;
use super::unread::Unread;
use super::work::Work;

/// A longer row is too much for one quotation, and is written as sentences under its columns' names.
pub(super) const LONGEST_ROW: usize = 2_400;
/// What is said again with each row must stay short.
pub(super) const LONGEST_LEAD: usize = 400;
pub(super) const MOST_LEADS: usize = 6;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Layout {
    #[serde(with = "super::compact::blocks")]
    pub blocks: Vec<Block>,
    /// Each byte from which the text stands somewhere else in the file.
    pub marks: Vec<(u32, Position)>,
    pub tables: Vec<Table>,
    pub sheets: Vec<String>,
    /// Each byte from which rows stand in other columns of their sheet, and those as `B:D,F`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<(u32, Box<str>)>,
    /// The files that a draft takes in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chapters: Vec<String>,
    pub citations: Vec<Citation>,
    /// By the position of their blocks, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<(u32, Label)>,
    pub unread: Vec<Unread>,
    pub written: Vec<Written>,
}

/// Its rows and its caption are positions among the blocks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Table {
    pub first_row: u32,
    pub last_row: u32,
    pub has_header: bool,
    pub caption: Option<u32>,
    /// The bytes of what introduces it, or gives its units.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leads: Vec<Range<u32>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Citation {
    /// The byte of the text that it follows.
    pub at: u32,
    pub cites: Cites,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cites {
    Link(String),
    /// With the note's label or number.
    Footnote(String),
    Endnote(String),
    /// An entry of a bibliography.
    Key(String),
    /// What a reference manager has embedded, and how many bytes of the text stand for it.
    Works(Vec<Work>, u32),
}

/// What a row needs above it to be understood.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TableHead {
    /// With the lines that introduce the table or give its units.
    pub caption: Option<String>,
    /// As a row.
    pub columns: Option<String>,
}

/// One of a draft's sentences, as its caller gave it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {
    /// In the document's text.
    pub bytes: Range<u32>,
    /// In the caller's. Those of a chapter lie past its end, so that they name nothing in it.
    pub characters: Range<usize>,
    /// With their markup.
    pub words: String,
    /// What lies between it and the sentence before.
    pub lead: String,
}

impl Layout {
    /// Writes what comes before a block of this kind, and gives the byte at which that begins.
    pub fn open(&self, text: &mut String, kind: Kind) -> usize {
        *text += match self.blocks.last() {
            None => "",
            Some(last) if last.table().is_some() && last.kind() == kind => "\n",
            Some(_) => "\n\n",
        };
        text.len()
    }

    /// Keeps this many blocks, of which the last ends at `end`.
    pub fn cut(&mut self, blocks: usize, end: usize) {
        let (count, end) = (blocks as u32, end as u32);
        self.blocks.truncate(blocks);
        if let Some(last) = self.blocks.last_mut() {
            last.1 = end;
        }
        self.marks.retain(|mark| mark.0 < end);
        self.columns.retain(|columns| columns.0 < end);
        self.citations.retain(|citation| citation.at <= end);
        self.labels.retain(|label| label.0 < count);
        self.written.retain(|written| written.bytes.end <= end);
        self.tables.retain(|table| table.first_row < count);
        for table in &mut self.tables {
            table.last_row = table.last_row.min(count - 1);
            table.caption.take_if(|caption| *caption >= count);
            table.leads.retain(|lead| lead.end <= end);
        }
    }

    /// Blocks must not overlap, or a small text could cost as much as a huge one.
    pub fn is_sound(&self, text: &str) -> bool {
        let is_row = |block: &Block| block.table().is_some() && block.bytes().len() <= LONGEST_ROW;
        let is_block = |block: &Block| {
            text.get(block.bytes()).is_some_and(|own| !own.is_empty())
                && (block.table()).is_none_or(|table| table < self.tables.len() && is_row(block))
        };
        let block = |at: u32| self.blocks.get(at as usize);
        let is_lead = |lead: &Range<u32>| {
            text.get(bytes(lead))
                .is_some_and(|own| own.len() <= LONGEST_LEAD)
        };
        let is_table = |table: &Table| {
            block(table.first_row).is_some_and(is_row)
                && table.caption.is_none_or(|at| block(at).is_some())
                && table.leads.len() <= MOST_LEADS
                && table.leads.iter().all(is_lead)
        };
        self.blocks.iter().all(is_block)
            && self.blocks.windows(2).all(|pair| pair[0].1 <= pair[1].0)
            && self.tables.iter().all(is_table)
            && self
                .columns
                .iter()
                .all(|own| own.1.len() <= 2 * LONGEST_ROW)
            && self.citations.iter().all(|c| c.at as usize <= text.len())
            && (self.sheets.iter().chain(&self.chapters)).all(|name| name.len() <= LONGEST_ROW)
    }
}
