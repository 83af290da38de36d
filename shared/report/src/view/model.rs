//! The parts of a view. The MCP App reads them as JSON, under these names.

use serde::Serialize;
use url::Url;

use super::label::{Label, Tone};

#[derive(Serialize)]
pub(crate) struct View {
    /// What is missing from the result. It comes before everything else.
    pub lead: Option<Notice>,
    pub head: Head,
    pub blocks: Vec<Block>,
    /// The sources that nothing rests on. A page folds them away, and text only counts them.
    pub other_sources: Vec<SourceLine>,
    /// The audit trail, which a page folds away and a terminal leaves to `--json`.
    pub tables: Vec<Table>,
    pub footer: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Head {
    pub kind: &'static str,
    /// Such as the file's name and the date.
    pub about: Vec<String>,
    pub label: Label,
    pub figures: Vec<String>,
    pub tallies: Vec<Label>,
    pub subject: Option<String>,
    pub summary: Option<String>,
    pub caveats: Vec<Remark>,
}

#[derive(Serialize)]
#[serde(tag = "block", rename_all = "snake_case")]
pub(crate) enum Block {
    Notice(Notice),
    Section(Section),
}

#[derive(Serialize)]
pub(crate) struct Notice {
    pub tone: Tone,
    pub title: &'static str,
    pub items: Vec<Item>,
}

#[derive(Serialize)]
pub(crate) struct Item {
    pub text: String,
    pub detail: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Section {
    pub title: &'static str,
    pub note: Option<String>,
    pub content: Content,
    /// How many entries it has, when a reader is to see only that until they ask for more.
    pub folded: Option<usize>,
}

#[derive(Serialize)]
#[serde(tag = "of", content = "entries", rename_all = "snake_case")]
pub(crate) enum Content {
    Items(Vec<Item>),
    Jumps(Vec<Jump>),
    Problems(Vec<Problem>),
    Quotes(Vec<Quote>),
    Remarks(Vec<Remark>),
    Claims(Vec<Claim>),
    References(Vec<Reference>),
    Seats(Vec<SeatCard>),
    Findings(Vec<FindingCard>),
    Sources(Vec<SourceLine>),
}

/// One line of the list that leads to each claim and reference with a problem.
#[derive(Serialize)]
pub(crate) struct Jump {
    /// The id of the element that it leads to.
    pub anchor: String,
    /// A claim's.
    pub number: Option<usize>,
    pub label: Label,
    pub words: String,
    pub correction: Option<String>,
    pub place: Option<String>,
}

/// Words of a claim that do not hold.
#[derive(Serialize)]
pub(crate) struct Problem {
    pub label: Label,
    pub words: String,
    /// Only those that no earlier problem of the claim has shown.
    pub quotes: Vec<Quote>,
    pub note: Option<String>,
    pub working: Option<String>,
    pub correction: Option<Correction>,
}

#[derive(Serialize)]
pub(crate) struct Correction {
    pub title: &'static str,
    pub words: String,
}

#[derive(Serialize)]
pub(crate) struct Quote {
    /// Which side it is on. A finding's quotation has none.
    pub side: Option<Label>,
    pub text: String,
    /// The sentences on either side, where the result has them.
    pub before: Option<String>,
    pub after: Option<String>,
    pub source: SourceLine,
}

#[derive(Serialize)]
pub(crate) struct SourceLine {
    pub id: String,
    pub title: String,
    pub link: Option<Url>,
    /// Its dates, and an address that may not be a link.
    pub facts: Vec<String>,
    /// Such as a retraction.
    pub flag: Option<Label>,
}

/// A caveat, or the check of a reference.
#[derive(PartialEq, Serialize)]
pub(crate) struct Remark {
    pub label: Label,
    pub note: String,
}

/// One claim of a document.
#[derive(Serialize)]
pub(crate) struct Claim {
    pub number: usize,
    pub label: Label,
    pub place: Option<String>,
    pub change: Option<Label>,
    /// False for a heading, a greeting, an opinion or the like.
    pub is_claim: bool,
    /// It passed, and a report folds it away.
    pub is_sound: bool,
    /// It did not pass, and a report folds it after those that have a problem.
    pub is_likely: bool,
    pub figures: Vec<String>,
    pub claim: String,
    /// Gives the document's own words, where they are not simply the claim.
    pub origin: Option<String>,
    pub summary: String,
    pub caveats: Vec<Remark>,
    pub problems: Vec<Problem>,
    pub quotes: Vec<Quote>,
    pub checks: Vec<Remark>,
}

#[derive(Serialize)]
pub(crate) struct Reference {
    pub anchor: String,
    pub label: Label,
    /// Whether it was found as cited.
    pub is_sound: bool,
    pub place: Option<String>,
    pub text: String,
    pub differences: Vec<String>,
    /// The entry as its index has it.
    pub corrected: Option<String>,
    pub note: String,
    pub link: Option<Url>,
}

impl Reference {
    pub const COLUMNS: [&str; 3] = ["Status", "Reference", "Finding"];
}

#[derive(Serialize)]
pub(crate) struct SeatCard {
    pub name: String,
    pub subject: &'static str,
    /// `None` is withheld.
    pub score: Option<Score>,
    pub tone: Tone,
    pub flags: Vec<Label>,
    pub advice: String,
    pub facts: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Score {
    /// Out of 10.
    pub figure: String,
    /// How much of a bar it fills.
    pub percent: u8,
}

#[derive(Serialize)]
pub(crate) struct FindingCard {
    pub id: String,
    pub severity: Label,
    pub change: Option<Label>,
    pub kind: String,
    pub text: String,
    pub quotes: Vec<Quote>,
}

#[derive(Serialize)]
pub(crate) struct Table {
    pub title: &'static str,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

impl View {
    /// In the document's order.
    pub fn claims(&self) -> Vec<&Claim> {
        let mut all = Vec::new();
        for block in &self.blocks {
            if let Block::Section(Section {
                content: Content::Claims(claims),
                ..
            }) = block
            {
                all.extend(claims);
            }
        }
        all.sort_by_key(|claim| claim.number);
        all
    }
}

impl Head {
    pub(super) fn new(kind: &'static str, label: Label) -> Self {
        Self {
            kind,
            about: Vec::new(),
            label,
            figures: Vec::new(),
            tallies: Vec::new(),
            subject: None,
            summary: None,
            caveats: Vec::new(),
        }
    }
}

impl Block {
    /// A notice with nothing to say is left out.
    pub(super) fn notice(tone: Tone, title: &'static str, items: Vec<Item>) -> Option<Self> {
        (!items.is_empty()).then_some(Self::Notice(Notice { tone, title, items }))
    }

    /// A section with neither content nor a note is left out.
    pub(super) fn section(
        title: &'static str,
        note: Option<String>,
        content: Content,
    ) -> Option<Self> {
        (note.is_some() || content.len() > 0).then_some(Self::Section(Section {
            title,
            note,
            content,
            folded: None,
        }))
    }

    pub(super) fn folded(mut self) -> Self {
        if let Self::Section(section) = &mut self {
            section.folded = Some(section.content.len());
        }
        self
    }
}

impl Content {
    fn len(&self) -> usize {
        match self {
            Self::Items(list) => list.len(),
            Self::Jumps(list) => list.len(),
            Self::Problems(list) => list.len(),
            Self::Quotes(list) => list.len(),
            Self::Remarks(list) => list.len(),
            Self::Claims(list) => list.len(),
            Self::References(list) => list.len(),
            Self::Seats(list) => list.len(),
            Self::Findings(list) => list.len(),
            Self::Sources(list) => list.len(),
        }
    }
}

impl Item {
    pub(super) fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { text, detail: None }
    }
}

impl Score {
    /// How many of a bar's `cells` are full.
    pub fn filled(&self, cells: usize) -> usize {
        (usize::from(self.percent) * cells + 50) / 100
    }
}
