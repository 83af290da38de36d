//! What an index says of a work.

use serde::{Deserialize, Serialize};
use tribunal_core::evidence::retraction::without_mark;
use tribunal_core::evidence::search::ReferenceKind;
use tribunal_text::document::{Form, Work};

use crate::identifiers::{Identifier, arxiv_in_doi};
use crate::venues::is_preprint_server;

const MAX_AUTHORS: usize = 6;

/// All in plain text. A field that the index did not give is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// Or a case's name.
    pub title: String,
    /// A case's full name.
    pub other_titles: Vec<String>,
    pub form: Form,
    pub url: String,
    pub landing_page: Option<String>,
    pub authors: Vec<String>,
    pub venue: String,
    /// Short forms of the venue, and the event or the series.
    pub other_venues: Vec<String>,
    pub volume: String,
    pub issue: String,
    /// Or the number that the paper goes by.
    pub pages: String,
    pub publisher: String,
    /// How often it is cited.
    pub citations: u64,
    /// Where a case is reported.
    pub reports: Vec<String>,
    pub published: String,
    /// Of its online and its printed issue, its revisions, or its editions.
    pub other_years: Vec<u16>,
    pub summary: String,
    pub retracted: bool,
    /// Whether its publisher has expressed concern about it.
    pub has_concern: bool,
    pub is_preprint: bool,
    pub doi: String,
    pub arxiv: String,
    pub pmid: String,
    /// What its own index calls the full text: a PMCID, or an opinion's number.
    pub text_id: String,
    /// The address of a full text that is free to read.
    pub open_copy: String,
    /// A case's own citation, when the one asked about is only a page inside it.
    pub begins_elsewhere: Option<String>,
}

impl Record {
    /// Some publishers mark a retraction only in the title.
    pub fn is_retracted(&self) -> bool {
        self.retracted || without_mark(&self.title).is_some()
    }

    /// For a work that a claim names, who wrote it and when is evidence too.
    pub fn as_evidence(&self, identifier: Option<&Identifier>) -> String {
        let title = self.title.trim_end_matches('.');
        let name = identifier.map_or("The work cited".to_owned(), Identifier::name);
        if identifier.is_some_and(|own| own.kind == ReferenceKind::CaseCitation) {
            let filed = Some(&self.published).filter(|date| !date.is_empty());
            let filed = filed
                .map(|date| format!(", filed on {date}"))
                .unwrap_or_default();
            return format!(
                "CourtListener lists {name} as the case {title}{filed}.\n{}",
                self.summary
            );
        }
        let mut record = format!("{name} is the paper “{title}”");
        if !self.authors.is_empty() {
            let named = &self.authors[..self.authors.len().min(MAX_AUTHORS)];
            record += &format!(" by {}", named.join(", "));
            if named.len() < self.authors.len() {
                record += " and others";
            }
        }
        if !self.venue.is_empty() {
            record += &format!(", in {}", self.venue);
        }
        // Indexes fill in a missing month and day, so only the year is stated.
        if let Some(year) = self.year() {
            record += &format!(", dated {year}");
        }
        format!("{record}.\n{}", self.summary)
    }

    pub(crate) fn year(&self) -> Option<u16> {
        self.published.get(..4)?.parse().ok()
    }

    pub(crate) fn years(&self) -> impl Iterator<Item = u16> {
        self.year()
            .into_iter()
            .chain(self.other_years.iter().copied())
    }

    pub(crate) fn venues(&self) -> Vec<&str> {
        let all = [&self.venue].into_iter().chain(&self.other_venues);
        all.map(String::as_str)
            .filter(|own| !own.is_empty())
            .collect()
    }

    pub(crate) fn of(work: &Work) -> Self {
        let work = work.clone();
        Self {
            form: work.form,
            title: work.title,
            authors: work.authors,
            published: work.year.map(|year| year.to_string()).unwrap_or_default(),
            venue: work.venue,
            volume: work.volume,
            issue: work.issue,
            pages: work.pages,
            ..Self::default()
        }
    }

    pub(crate) fn work(&self) -> Work {
        Work {
            form: self.form,
            title: self.title.trim_end_matches('.').to_owned(),
            authors: self.authors.clone(),
            has_more_authors: self.authors.len() >= crate::names::LONGEST_RECORDED,
            year: self.year(),
            venue: self.venue.clone(),
            volume: self.volume.clone(),
            issue: self.issue.clone(),
            pages: self.pages.clone(),
            publisher: self.publisher.clone(),
            doi: self.doi.clone(),
        }
    }

    pub(crate) fn is_only_preprint(&self) -> bool {
        let has_no_venue = self.venue.is_empty() && arxiv_in_doi(&self.doi).is_some();
        self.is_preprint || has_no_venue || is_preprint_server(&self.venue)
    }

    pub(crate) fn id_of(&self, kind: ReferenceKind) -> Option<String> {
        let id = match kind {
            ReferenceKind::Doi if arxiv_in_doi(&self.doi).is_none() => self.doi.clone(),
            ReferenceKind::Arxiv => arxiv_in_doi(&self.doi).unwrap_or_else(|| self.arxiv.clone()),
            ReferenceKind::Pmid => self.pmid.clone(),
            _ => return None,
        };
        (!id.is_empty()).then_some(id)
    }

    /// `entry` is the text that the identifier stands in. A line's end may have broken it there, or
    /// have added or hidden a hyphen.
    pub(crate) fn bears(&self, identifier: &Identifier, entry: &str) -> bool {
        let unbroken = |text: &str| {
            text.to_lowercase()
                .replace([' ', '-', '\u{2010}', '\u{2011}'], "")
        };
        let own = unbroken(&self.id_of(identifier.kind).unwrap_or_default());
        let is_broken =
            own.starts_with(&unbroken(&identifier.id)) && unbroken(entry).contains(&own);
        identifier.spellings().any(|id| unbroken(id) == own) || is_broken
    }
}
