//! A paragraph, a heading, a row or the like.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block(pub(super) u32, pub(super) u32, Kind);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// With its level, from 1.
    #[serde(rename = "h")]
    Heading(u8),
    #[default]
    #[serde(rename = "p")]
    Paragraph,
    #[serde(rename = "i")]
    Item,
    /// Of a table.
    #[serde(rename = "c")]
    Caption,
    /// With its table's position among the tables.
    #[serde(rename = "r")]
    Row(u32),
    /// A footnote, an endnote, or a slide's notes.
    #[serde(rename = "n")]
    Note,
    /// Of a bibliography whose file marks its entries.
    #[serde(rename = "e")]
    Entry,
}

impl Block {
    pub(super) fn new(bytes: Range<usize>, kind: Kind) -> Self {
        Self(bytes.start as u32, bytes.end as u32, kind)
    }

    pub fn bytes(self) -> Range<usize> {
        bytes(&(self.0..self.1))
    }

    pub fn kind(self) -> Kind {
        self.2
    }

    /// The position of its table, if it is a row.
    pub fn table(self) -> Option<usize> {
        match self.2 {
            Kind::Row(table) => Some(table as usize),
            _ => None,
        }
    }
}

pub(super) fn bytes(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
