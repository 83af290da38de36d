//! Searches the indexes for a title, one after another, until one has the work as it was cited.

use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::Field;

use super::finding::Audited;
use super::known::{Due, Heard, Inquiry};
use crate::question::{Index, Subject};
use crate::record::Record;
use crate::{compare, names};

/// The quick and the broad come first.
const ORDER: [Index; 5] = [
    Index::OpenAlex,
    Index::Crossref,
    Index::Dblp,
    Index::EuropePmc,
    Index::Arxiv,
];
const MOST_WORDS: usize = 24;
const FEWER_WORDS: usize = 3;

pub(super) struct Search<'a> {
    pub best: Option<(Index, &'a Record)>,
    heard: Heard<'a>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn search(&self) -> Due<Search<'a>> {
        let (work, mut search) = (
            &self.cited.work,
            Search {
                best: None,
                heard: Heard::default(),
            },
        );
        let author = work
            .authors
            .first()
            .map(|name| names::filed_under(name))
            .unwrap_or_default();
        let title = work.title.to_lowercase();
        let all = title
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let all: Vec<&str> = all.take(MOST_WORDS).collect();
        if all.is_empty() {
            return Ok(search);
        }
        // Only Crossref is told the author, so entries that differ in that alone ask the others once.
        let ask = |index: Index, words: &[&str]| {
            let author = (index == Index::Crossref).then(|| author.clone());
            index.ask(Subject::Title {
                words: words.join(" "),
                author: author.unwrap_or_default(),
            })
        };
        let mut least = usize::MAX;
        for index in ORDER {
            search.heard.add(self.hear([ask(index, &all)])?);
            let is_meant = |(_, record): &&(Index, &Record)| compare::is_meant(self.cited, record);
            // DBLP wants every word, so one slip in a title would hide the work.
            let is_missing = !search.heard.records.iter().any(|own| is_meant(&own));
            if index == Index::Dblp
                && is_missing
                && search.heard.answered.contains(&index)
                && all.len() > FEWER_WORDS
            {
                let fewer: Vec<&str> = all
                    .iter()
                    .copied()
                    .filter(|word| word.len() > 3)
                    .take(FEWER_WORDS - 1)
                    .chain([&*author])
                    .collect();
                let question = (fewer.len() == FEWER_WORDS).then(|| ask(index, &fewer));
                search.heard.add(self.hear(question)?);
            }
            for own in search.heard.records.iter().filter(is_meant) {
                let weight = self.distance(own.1);
                if weight < least {
                    (least, search.best) = (weight, Some(*own));
                }
            }
            if least <= 1 {
                break;
            }
        }
        Ok(search)
    }

    /// A difference outweighs being the other version of the work, and a wrong title outweighs all.
    fn distance(&self, record: &Record) -> usize {
        let differences = compare::differences(self.cited, record).into_iter();
        let weights = differences.map(|one| if one.field == Field::Title { 8 } else { 2 });
        let is_borne = self
            .cited
            .identifiers
            .first()
            .is_none_or(|own| record.bears(own));
        let cites_preprint = crate::venues::is_preprint_server(&self.cited.work.venue);
        weights.sum::<usize>()
            + usize::from(!is_borne || cites_preprint != record.is_only_preprint())
    }
}

impl Search<'_> {
    /// Whether some index was asked, and none failed.
    pub fn is_conclusive(&self) -> bool {
        !self.heard.answered.is_empty() && self.heard.failures.is_empty()
    }

    pub fn no_match(&self) -> Audited {
        let Heard { failures, .. } = &self.heard;
        match () {
            () if self.is_conclusive() => Audited::new(
                ReferenceStatus::NotFound,
                format!(
                    "Its title and authors have no match in {}. That does not show that it does not exist.",
                    self.heard.asked()
                ),
            ),
            () if failures.is_empty() => {
                Audited::not_checked("Its title", "no source that searches titles is enabled")
            }
            () => Audited::outage("Its title", failures),
        }
    }

    /// That only a preprint was found shows little while an index of published work is down.
    pub fn only_preprint(&self, mut preprint: Audited) -> Audited {
        let is_about_version = |field| matches!(field, Field::Venue | Field::Year);
        let could_be_published = self
            .heard
            .answered
            .iter()
            .any(|index| *index != Index::Arxiv);
        if self.is_conclusive() && could_be_published
            || !preprint
                .differences
                .iter()
                .all(|one| is_about_version(one.field))
        {
            preprint.note += " No published version was found.";
            return preprint;
        }
        preprint.differences.clear();
        let unknown = match &self.heard.failures[..] {
            [] => Audited::not_checked(
                "Its published version",
                "no index of published work is enabled",
            ),
            failures => Audited::outage("Its published version", failures),
        };
        preprint.is_outage = unknown.is_outage;
        preprint.overruled(ReferenceStatus::NotChecked, &unknown.note)
    }
}
