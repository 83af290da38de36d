//! Puts a document together, a block at a time.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Document;
use super::block::{Block, Kind};
use super::captions::{self, Kin};
use super::layout::{Citation, Layout, Table};
use super::locator::Position;
use super::prose::{Prose, Spot};
use super::source::SourceText;
use super::trace::Trace;
use super::unread::{Omission, Unread};
use super::written;
use super::{columns, compact};

/// Offsets have 32 bits.
const MOST_BYTES: usize = 1 << 30;
const TABLE_WORDS: [&str; 10] = [
    "table",
    "tab.",
    "tabelle",
    "tableau",
    "tabla",
    "tabella",
    "tabela",
    "tabel",
    "tabell",
    "таблица",
];

pub struct Builder<'a> {
    text: String,
    layout: Layout,
    most_bytes: usize,
    source: Option<&'a SourceText<'a>>,
    is_draft: bool,
    is_tracing: bool,
    /// Kept only for a draft, or on request.
    spots: Option<Vec<Spot>>,
    /// Where the next block stands, unless it says so itself.
    position: Option<Position>,
    /// The paragraphs since the last heading, where those are the only places that a file has.
    paragraphs: Option<u32>,
    /// They are one cause, however many there are.
    included: BTreeSet<String>,
    /// For each table, what it comes of, and its number among those that the file has.
    kin: Vec<Option<Kin>>,
    numbers: Vec<u32>,
    /// Those that were last noted for a row.
    columns: Vec<u32>,
}

pub(super) struct RowFacts<'a> {
    pub is_header: bool,
    /// Counts the file's rows.
    pub number: u32,
    /// Of its table.
    pub kin: Option<Kin>,
    /// In its sheet, one for each of its first cells.
    pub columns: &'a [u32],
}

/// The text passed the limit, and the rest was not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TooLong;

impl<'a> Builder<'a> {
    pub fn new(most_bytes: usize) -> Self {
        Self {
            text: String::new(),
            layout: Layout::default(),
            most_bytes: most_bytes.min(MOST_BYTES),
            source: None,
            is_draft: false,
            is_tracing: false,
            spots: None,
            position: None,
            paragraphs: None,
            included: BTreeSet::new(),
            kin: Vec::new(),
            numbers: Vec::new(),
            columns: Vec::new(),
        }
    }

    /// Blocks whose words were pushed from `source` get its lines as their places.
    pub fn over(mut self, source: &'a SourceText<'a>) -> Self {
        self.source = Some(source);
        self.layout.chapters = source.chapters.iter().map(|own| own.0.clone()).collect();
        self
    }

    /// The document will know how each sentence was written.
    pub fn for_draft(mut self, is_draft: bool) -> Self {
        (self.is_draft, self.spots) = (is_draft, is_draft.then(Vec::new));
        self
    }

    pub fn is_draft(&self) -> bool {
        self.is_draft
    }

    /// Keeps where each word came from, for [`Builder::take_trace`].
    pub fn tracing(mut self) -> Self {
        (self.is_tracing, self.spots) = (true, Some(Vec::new()));
        self
    }

    pub fn is_tracing(&self) -> bool {
        self.is_tracing
    }

    pub fn take_trace(&mut self) -> Trace {
        Trace(self.spots.take().unwrap_or_default())
    }

    /// For a file without lines or fixed pages.
    pub fn counting_paragraphs(mut self) -> Self {
        self.paragraphs = Some(0);
        self
    }

    /// Readers stop at this, since nothing more is kept.
    pub fn is_full(&self) -> bool {
        self.text.len() > self.most_bytes
    }

    /// Where the blocks that follow stand. With `None`, that is worked out again.
    pub fn place(&mut self, position: Option<Position>) {
        self.position = position;
    }

    /// Gives the number by which a [`Position`] names the sheet.
    pub fn add_sheet(&mut self, name: &str) -> u32 {
        self.layout.sheets.push(name.chars().take(100).collect());
        self.layout.sheets.len() as u32 - 1
    }

    pub fn skip(&mut self, unread: Unread) {
        if !self.layout.unread.contains(&unread) {
            self.layout.unread.push(unread);
        }
    }

    /// Notes a file whose text belongs here.
    pub fn skip_included(&mut self, name: &str) {
        let name = Some(name.trim()).filter(|name| !name.is_empty());
        self.included
            .insert(name.unwrap_or("a part without a name").to_owned());
    }

    /// A draft asserts what its charts show, so there they are no mere omission.
    pub fn leave_out(&mut self, omission: Omission) {
        self.skip(match omission {
            Omission::Charts if self.is_draft() => Unread::Charts,
            _ => Unread::LeftOut(omission),
        });
    }

    /// One without words is dropped. Rows come through a [`TableWriter`](super::TableWriter).
    pub fn block(&mut self, kind: Kind, prose: Prose) {
        let kind = match kind {
            Kind::Row(_) => Kind::Paragraph,
            Kind::Paragraph | Kind::Heading(_) if is_caption(prose.as_str()) => Kind::Caption,
            kind => kind,
        };
        let is_counted = !prose.is_empty() && self.position.is_none();
        let counted = self
            .paragraphs
            .as_mut()
            .filter(|_| is_counted)
            .map(|count| {
                *count = if let Kind::Heading(_) = kind {
                    0
                } else {
                    *count + 1
                };
                if *count == 0 {
                    Position::Unknown
                } else {
                    Position::Paragraph(*count)
                }
            });
        self.write(kind, prose, counted);
    }

    pub fn finish(mut self) -> Result<Document, TooLong> {
        if self.is_full() {
            return Err(TooLong);
        }
        captions::give(&mut self.layout, &self.text, &self.kin);
        compact::fold_marks(&self.layout.blocks, &mut self.layout.marks);
        if !self.included.is_empty() {
            let names = self.included.into_iter().collect();
            self.layout.unread.push(Unread::Included(names));
        }
        self.text.shrink_to_fit();
        let (text, layout) = (self.text, self.layout);
        let mut document = Document { text, layout };
        if let Some(spots) = &self.spots {
            let source = self.source.map(|source| (source, &spots[..]));
            let sentences = document.sentences().into_iter().map(|own| own.bytes);
            document.layout.written = written::tie(sentences, &document.text, source);
        }
        Ok(document)
    }

    /// Adds a row to `table`, or begins a table with it.
    pub(super) fn row(&mut self, table: &mut Option<u32>, row: Prose, about: RowFacts<'_>) {
        if self.is_full() {
            return;
        }
        let (block, tables) = (self.layout.blocks.len() as u32, &mut self.layout.tables);
        let own = *table.get_or_insert_with(|| {
            tables.push(Table {
                first_row: block,
                last_row: block,
                has_header: about.is_header,
                caption: None,
                leads: Vec::new(),
            });
            let last = self.numbers.last().copied().unwrap_or(0);
            self.numbers.push(last + u32::from(about.kin.is_none()));
            self.kin.push(about.kin);
            tables.len() as u32 - 1
        });
        tables[own as usize].last_row = block;
        let in_file = self.numbers[own as usize];
        let counted = self
            .paragraphs
            .map(|_| Position::TableRow(in_file, about.number));
        let length = row.text.len();
        self.write(Kind::Row(own), row, counted);
        self.mark_columns(self.text.len() - length, about.columns);
    }

    pub fn position(&self) -> Option<Position> {
        self.position
    }

    fn write(&mut self, kind: Kind, prose: Prose, counted: Option<Position>) {
        if prose.is_empty() || self.is_full() {
            return;
        }
        let start = self.layout.open(&mut self.text, kind);
        self.text += &prose.text;
        let block = self.layout.blocks.len() as u32;
        self.layout.labels.extend(prose.label.map(|l| (block, l)));
        self.layout
            .blocks
            .push(Block::new(start..self.text.len(), kind));
        if let Some(position) = self.position.or(counted) {
            self.mark(start, position);
        } else if let Some(source) = self.source {
            for (nth, spot) in prose.spots.iter().enumerate() {
                let at = if nth == 0 { 0 } else { spot.text.start };
                self.mark(start + at, source.position_at(spot.source.start));
            }
        }
        for (at, position) in prose.marks {
            self.mark(start + at as usize, position);
        }
        let shifted = |range: Range<usize>| start + range.start..start + range.end;
        if let Some(spots) = &mut self.spots {
            spots.extend(prose.spots.into_iter().map(|spot| Spot {
                text: shifted(spot.text),
                ..spot
            }));
        }
        self.layout
            .citations
            .extend(prose.citations.into_iter().map(|citation| Citation {
                at: citation.at + start as u32,
                ..citation
            }));
    }

    fn mark(&mut self, at: usize, position: Position) {
        if self
            .layout
            .marks
            .last()
            .is_none_or(|last| last.1 != position)
        {
            self.layout.marks.push((at as u32, position));
        }
    }

    /// Notes the columns of the row that begins at this byte.
    fn mark_columns(&mut self, at: usize, columns: &[u32]) {
        // A row that only ends sooner, as many do in a large file, needs no note of its own.
        let is_known = match columns {
            [] => self.columns.is_empty(),
            _ => self.columns.starts_with(columns) && self.columns.is_sorted_by(u32::lt),
        };
        if !is_known {
            self.columns = columns.to_vec();
            let listed = columns::listed(columns).into();
            self.layout.columns.push((at as u32, listed));
        }
    }
}

/// "Table 2: Results" is one, and "Table 2 shows the results" is not.
fn is_caption(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let (first, number) = (
        words.next().unwrap_or_default(),
        words.next().unwrap_or_default(),
    );
    first.len() <= 14
        && number.len() <= 8
        && number.contains(|c: char| c.is_ascii_digit() || "IVX".contains(c))
        && TABLE_WORDS.contains(&&*first.to_lowercase())
        && (number.ends_with([':', '.'])
            || words
                .next()
                .is_none_or(|w| !w.starts_with(char::is_lowercase)))
}
