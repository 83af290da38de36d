//! What became of one reference. A note says which index was asked, and no more than it said.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tribunal_core::claim::case::Extent;
use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::{Difference, Field, Reference};
use tribunal_text::document::Work;

use super::witnesses::Witnesses;
use crate::cited::Cited;
use crate::corrected::{self, Corrected};
use crate::question::Question;
use crate::record::Record;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Audited {
    pub status: ReferenceStatus,
    /// The entry's own words, where it shares its place with other works.
    pub text: Option<String>,
    /// Those works.
    pub others: Vec<(Cited, Audited)>,
    /// The bytes of the entry that its record does not explain.
    #[serde(skip)]
    pub(super) rest: Vec<Range<usize>>,
    pub compared: Vec<Field>,
    pub differences: Vec<Difference>,
    pub corrected: Option<Corrected>,
    pub may_be_invented: bool,
    /// The record without its abstract, which is not always kept.
    pub work: Option<Work>,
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
            None if cited.refers_back => Self::new(
                NotChecked,
                "It reads as a short form, and no fuller citation of that work was found before it.",
            ),
            None => Self::new(
                NotChecked,
                "It could not be parsed: no title, identifier or link was made out.",
            ),
        }
    }

    /// For one that should have been looked up.
    pub fn overdue(cited: &Cited) -> Self {
        Self {
            is_outage: cited.can_be_looked_up(),
            ..Self::unasked(
                cited,
                "the look-ups failed or ran out of time before its turn",
            )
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
            text: self.text.as_ref().unwrap_or(&cited.text).clone(),
            status: self.status,
            compared: self.compared.clone(),
            corrected: self.corrected.as_ref().map(|own| own.entry.clone()),
            edit: None,
            may_be_invented: self.may_be_invented,
            record: self.work.clone(),
            differences: self.differences.clone(),
            note: self.note.clone(),
            url: self.url.clone(),
            locator: cited.locator.clone(),
            change: None,
            decision: None,
        }
    }

    pub(super) fn new(status: ReferenceStatus, note: impl Into<String>) -> Self {
        Self {
            status,
            text: None,
            others: Vec::new(),
            rest: Vec::new(),
            compared: Vec::new(),
            differences: Vec::new(),
            corrected: None,
            may_be_invented: false,
            work: None,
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

    /// For what an index that should hold it does not.
    pub(super) fn absent(note: String) -> Self {
        Self {
            may_be_invented: true,
            ..Self::new(ReferenceStatus::NotFound, note)
        }
    }

    pub(super) fn not_checked(name: &str, cause: &str) -> Self {
        Self::new(
            ReferenceStatus::NotChecked,
            format!("{name} was not checked: {cause}."),
        )
    }

    pub(super) fn outage(name: &str, failures: &str) -> Self {
        Self {
            is_outage: true,
            ..Self::not_checked(name, failures)
        }
    }

    /// From the records of one work. `failures` names the indexes that could not be asked about it.
    pub(super) fn of(cited: &Cited, name: &str, witnesses: &Witnesses<'_>, failures: &str) -> Self {
        let Some((index, best)) = witnesses.best(cited) else {
            return Self::not_checked(name, "no index describes it");
        };
        let (record, differences) = (best.record, best.differences.clone());
        let records = || witnesses.0.iter().map(|(index, own)| (index, own.record));
        let title = record.title.trim_end_matches('.');
        let retracting = records().find(|(_, own)| own.is_retracted());
        let concerned = records().find(|(_, own)| own.has_concern);
        let mut note = match (retracting, failures) {
            (Some((index, _)), _) => {
                format!("{name} is “{title}”, which {index} lists as retracted or withdrawn.")
            }
            (None, "") => format!("{name} is “{title}” in {index}."),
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
        if cited.is_preprint() && !record.is_only_preprint() && !record.venue.is_empty() {
            note += &format!(
                " It is cited as a preprint, and was published in {}.",
                record.venue
            );
        }
        if best.has_more_title() {
            note += " The record has no subtitle, so that was not checked.";
        }
        let is_another_work = best.is_another_work();
        let status = match retracting {
            Some(_) if !is_another_work => ReferenceStatus::Retracted,
            _ if differences.is_empty() => ReferenceStatus::Found,
            _ => ReferenceStatus::Differs,
        };
        let mut record = record.clone();
        record.retracted = retracting.is_some();
        for (_, other) in records() {
            let gaps = [
                (&mut record.summary, &other.summary),
                (&mut record.open_copy, &other.open_copy),
                (&mut record.arxiv, &other.arxiv),
            ];
            gaps.into_iter()
                .filter(|(own, _)| own.is_empty())
                .for_each(|(own, more)| own.clone_from(more));
        }
        let is_correctable = !differences.is_empty() && !is_another_work;
        Self {
            rest: best.fit.rest.clone(),
            compared: best.compared.clone(),
            corrected: is_correctable.then(|| corrected::entry(cited, best)),
            work: (!is_another_work).then(|| best.work()),
            differences,
            url: Some(record.url.clone()).filter(|url| !url.is_empty()),
            has_concern: concerned.is_some(),
            may_be_retracted: retracting.is_none() && !failures.is_empty(),
            is_another_work,
            record: Some(record),
            ..Self::new(status, note)
        }
    }

    /// Whether it is cited as published, and its record is a preprint's.
    pub(super) fn is_only_preprint(&self) -> bool {
        self.record.as_ref().is_some_and(Record::is_only_preprint)
            && self.differences.iter().any(|one| one.field == Field::Venue)
    }

    /// For differences that may be the index's own.
    pub(super) fn unconfirmed(mut self, why: &str) -> Self {
        let differences = std::mem::take(&mut self.differences);
        self.compared
            .retain(|field| differences.iter().all(|one| one.field != *field));
        (self.corrected, self.work) = (None, None);
        self.overruled(ReferenceStatus::NotChecked, why)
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
