//! What became of one reference. A note says which index was asked, and no more than it said.

use serde::{Deserialize, Serialize};
use tribunal_core::claim::case::Extent;
use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::{Difference, Reference};

use super::known::Heard;
use crate::cited::Cited;
use crate::compare;
use crate::question::Question;
use crate::record::Record;
use crate::venues::is_preprint_server;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Audited {
    pub status: ReferenceStatus,
    pub differences: Vec<Difference>,
    pub note: String,
    pub url: Option<String>,
    pub has_concern: bool,
    /// Whether an index failed that might have listed it as retracted.
    pub may_be_retracted: bool,
    pub is_link_dead: bool,
    /// Whether it was not checked because an index failed.
    pub is_outage: bool,
    /// Whether its identifier belongs to some other work, whose text says nothing of this one.
    pub is_another_work: bool,
    pub record: Option<Record>,
    /// The question whose answer holds its text, and whether that is all of it.
    pub page: Option<(Question, bool)>,
}

impl Audited {
    /// For a reference that no index was asked about. `cause` says why, if it could have been.
    pub fn unasked(cited: &Cited, cause: &str) -> Self {
        use ReferenceStatus::{Found, NotChecked, NotFound};
        match &cited.supplied {
            _ if cited.is_unmatched => {
                Self::new(NotFound, "The text cites it, and has no entry for it.")
            }
            _ if cited.can_be_looked_up() => {
                Self::new(NotChecked, format!("It was not looked up: {cause}."))
            }
            Some((_, name)) => Self::new(Found, format!("It is your file {name}.")),
            None => Self::new(
                NotChecked,
                "It could not be parsed: no title, identifier or link was made out.",
            ),
        }
    }

    /// How much of it a claim can be judged against.
    pub fn extent(&self, cited: &Cited) -> Extent {
        let has_abstract = self
            .record
            .as_ref()
            .is_some_and(|own| !own.summary.is_empty());
        match &self.page {
            _ if self.status == ReferenceStatus::Retracted => Extent::Nothing,
            _ if cited.supplied.is_some() => Extent::Whole,
            _ if self.is_another_work => Extent::Nothing,
            Some((_, true)) => Extent::Whole,
            Some(_) => Extent::Part,
            None if has_abstract => Extent::Part,
            None if self.url.is_some() => Extent::NoOpenText,
            None => Extent::Nothing,
        }
    }

    pub fn reference(&self, cited: &Cited) -> Reference {
        Reference {
            id: cited.id.clone(),
            finding_id: None,
            text: cited.text.clone(),
            status: self.status,
            differences: self.differences.clone(),
            note: self.note.clone(),
            url: self.url.clone(),
            locator: cited.locator.clone(),
            change: None,
        }
    }

    pub(super) fn new(status: ReferenceStatus, note: impl Into<String>) -> Self {
        Self {
            status,
            differences: Vec::new(),
            note: note.into(),
            url: None,
            has_concern: false,
            may_be_retracted: false,
            is_link_dead: false,
            is_outage: false,
            is_another_work: false,
            record: None,
            page: None,
        }
    }

    pub(super) fn not_checked(name: &str, cause: &str) -> Self {
        Self::new(
            ReferenceStatus::NotChecked,
            format!("{name} was not checked: {cause}."),
        )
    }

    pub(super) fn outage(name: &str, failures: &[String]) -> Self {
        Self {
            is_outage: true,
            ..Self::not_checked(name, &failures.join(" and "))
        }
    }

    /// From the records of one work. Each index has its own slips, so a detail differs only when
    /// the one that agrees best still disagrees.
    pub(super) fn of(cited: &Cited, name: &str, heard: &Heard<'_>) -> Self {
        let compared = heard
            .records
            .iter()
            .map(|(index, own)| (index, own, compare::differences(cited, own)));
        let best = compared
            .min_by_key(|(_, own, differences)| (differences.len(), own.summary.is_empty()));
        let Some((index, &record, differences)) = best else {
            return Self::not_checked(name, "no index describes it");
        };
        let title = record.title.trim_end_matches('.');
        let retracting = heard.records.iter().find(|(_, own)| own.is_retracted());
        let concerned = heard.records.iter().find(|(_, own)| own.has_concern);
        let mut note = match (retracting, heard.failures.join(" and ")) {
            (Some((index, _)), _) => {
                format!("{name} is “{title}”, which {index} lists as retracted or withdrawn.")
            }
            (None, none) if none.is_empty() => format!("{name} is “{title}” in {index}."),
            (None, failures) => {
                format!(
                    "{name} is “{title}” in {index}, but {failures}, so a retraction may have been missed."
                )
            }
        };
        note.extend(
            concerned
                .map(|(index, _)| format!(" {index} lists an expression of concern about it.")),
        );
        if is_preprint_server(&cited.work.venue)
            && !record.is_only_preprint()
            && !record.venue.is_empty()
        {
            note += &format!(
                " It is cited as a preprint, and was published in {}.",
                record.venue
            );
        }
        let is_another_work = compare::is_another_work(cited, record);
        let status = match retracting {
            Some(_) if !is_another_work => ReferenceStatus::Retracted,
            _ if differences.is_empty() => ReferenceStatus::Found,
            _ => ReferenceStatus::Differs,
        };
        let mut record = record.clone();
        record.retracted = retracting.is_some();
        for (_, other) in &heard.records {
            let gaps = [
                (&mut record.summary, &other.summary),
                (&mut record.open_copy, &other.open_copy),
                (&mut record.arxiv, &other.arxiv),
            ];
            gaps.into_iter()
                .filter(|(own, _)| own.is_empty())
                .for_each(|(own, more)| own.clone_from(more));
        }
        Self {
            differences,
            url: Some(record.url.clone()).filter(|url| !url.is_empty()),
            has_concern: concerned.is_some(),
            may_be_retracted: retracting.is_none() && !heard.failures.is_empty(),
            is_another_work,
            record: Some(record),
            ..Self::new(status, note)
        }
    }

    /// With a status that something else decided. A retraction is never hidden by it.
    pub(super) fn overruled(mut self, status: ReferenceStatus, why: &str) -> Self {
        if self.status != ReferenceStatus::Retracted {
            self.status = status;
        }
        self.note = format!("{why} {}", self.note).trim().to_owned();
        self
    }
}
