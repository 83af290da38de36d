//! Retrieved text, from whole documents down to the passages that a model is shown.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use tribunal_figures::Facts;
use tribunal_text::document::{self, Locator, TableHead, spelt_out};

/// Where a text came from. Code fills this in; a model never does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Origin {
    pub title: String,
    pub url: Option<String>,
    /// `YYYY-MM-DD`, or as much of it as the source gives.
    pub published: Option<String>,
    /// RFC 3339, in UTC.
    pub retrieved_at: String,
    /// False means that no retraction is known, not that there is none.
    pub retracted: bool,
    /// Of the caller's file, or of the sentences that were shown of anything else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
}

/// A document that was really retrieved, or that the caller supplied.
#[derive(Debug, Clone, PartialEq)]
pub struct Exhibit {
    pub origin: Origin,
    pub document: Arc<document::Document>,
}

/// Consecutive sentences of one document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// Unique within a case, from 0. A passage that is shown again keeps it.
    pub number: usize,
    pub origin: Origin,
    pub sentences: Vec<String>,
    /// One for each sentence, or none at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locators: Vec<Option<Locator>>,
    pub setting: Setting,
    #[serde(skip)]
    pub facts: ReadOnce,
}

/// A passage's figures, which many claims ask for. A copy reads its own, since it may be changed.
#[derive(Debug, Default)]
pub struct ReadOnce(OnceLock<Facts>);

impl Clone for ReadOnce {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for ReadOnce {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Where a passage stands in its document.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    /// Whether the caller gave the document.
    pub supplied: bool,
    /// Tells apart two documents of one origin.
    pub document: usize,
    /// The headings above the passage, outermost first.
    pub headings: Vec<String>,
    /// Present when the passage's sentences are rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<TableHead>,
    /// How many of the document's sentences come before the passage, and after it.
    pub before: usize,
    pub after: usize,
}

impl Exhibit {
    pub fn new(origin: Origin, document: document::Document) -> Self {
        let document = Arc::new(document);
        Self { origin, document }
    }

    /// For a text without markup.
    pub fn plain(origin: Origin, text: &str) -> Self {
        Self::new(origin, document::Document::plain(text))
    }

    pub fn text(&self) -> &str {
        self.document.text()
    }
}

impl Passage {
    /// A whole document, without headings.
    pub fn new(number: usize, origin: Origin, sentences: Vec<String>) -> Self {
        Self {
            number,
            origin,
            sentences,
            locators: Vec::new(),
            setting: Setting::default(),
            facts: ReadOnce::default(),
        }
    }

    pub(crate) fn facts(&self) -> &Facts {
        let Setting {
            table, headings, ..
        } = &self.setting;
        (self.facts.0).get_or_init(|| Facts::read(&self.sentences, table.as_ref(), headings))
    }

    /// The lines that say what the passage stands under, when what precedes it is not shown.
    pub fn lead(&self) -> Vec<(&'static str, String)> {
        self.setting
            .lead(self.sentences.first().map(String::as_str))
    }

    /// All that a sentence states: a row's figures mean nothing without its caption and its columns.
    pub fn stated(&self, position: usize) -> String {
        let sentence = &self.sentences[position];
        let row = self.columns_of(position).map(|c| spelt_out(c, sentence));
        let own = row.unwrap_or_else(|| sentence.clone());
        match self.setting.table.as_ref().and_then(|t| t.caption.as_ref()) {
            Some(caption) => format!("{caption} {own}"),
            None => own,
        }
    }

    /// For a row, other than the one that names them.
    pub fn columns_of(&self, position: usize) -> Option<&str> {
        let columns = self.setting.table.as_ref()?.columns.as_deref();
        columns.filter(|columns| *columns != self.sentences[position])
    }

    pub fn shares_document_with(&self, other: &Self) -> bool {
        let name = |passage: &'_ Self| (passage.setting.supplied, passage.setting.document);
        name(self) == name(other)
            && (&self.origin.url, &self.origin.title) == (&other.origin.url, &other.origin.title)
    }

    /// Whether nothing was left out between `earlier` and this.
    pub fn follows(&self, earlier: &Self) -> bool {
        self.shares_document_with(earlier)
            && self.setting.before == earlier.setting.before + earlier.sentences.len()
    }
}

impl Setting {
    /// Each with its label. The columns are not named again above themselves.
    pub(crate) fn lead(&self, first: Option<&str>) -> Vec<(&'static str, String)> {
        let TableHead { caption, columns } = self.table.clone().unwrap_or_default();
        let headings = (!self.headings.is_empty()).then(|| self.headings.join(" > "));
        let columns = columns.filter(|columns| Some(&**columns) != first);
        let all = [
            ("Under", headings),
            ("Table", caption),
            ("Columns", columns),
        ];
        all.into_iter()
            .filter_map(|(label, text)| Some((label, text?)))
            .collect()
    }
}
