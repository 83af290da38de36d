//! Whether an identifier exists, and whose it is.

use tribunal_core::evidence::search::{ReferenceKind, ReferenceStatus};

use super::finding::Audited;
use super::known::{Due, Heard, Inquiry};
use crate::identifiers::{ARXIV_DOI, Identifier};
use crate::question::{Index, Reply, Subject};

pub(super) enum Identity<'a> {
    Described(Heard<'a>),
    /// It exists, and no index says what it is. Each of these two holds its note.
    Registered(String),
    Absent(String),
    /// With the failures.
    Failed(String),
    /// With the cause.
    Unasked(&'static str),
}

impl<'a> Inquiry<'a> {
    pub(super) fn identify(&self, identifier: &Identifier) -> Due<Identity<'a>> {
        let (id, name) = (&identifier.id, identifier.name());
        let (heard, unasked) = match identifier.kind {
            ReferenceKind::Arxiv => return self.preprint(id, &name),
            ReferenceKind::Pmid => {
                let asks = [Index::EuropePmc, Index::OpenAlex]
                    .map(|own| own.ask(Subject::Pmid(id.clone())));
                (
                    self.hear(asks)?,
                    "neither europepmc nor openalex is enabled",
                )
            }
            _ => {
                let mut first = None;
                for doi in identifier.spellings() {
                    match self.doi(doi, &format!("DOI {doi}"))? {
                        absent @ Identity::Absent(_) => first = first.or(Some(absent)),
                        identity => return Ok(identity),
                    }
                }
                return Ok(first.unwrap_or(Identity::Unasked("it is empty")));
            }
        };
        Ok(Identity::of(heard, &name, unasked))
    }

    /// Both indexes are asked, since either may know of a retraction that the other does not.
    pub(super) fn describe(&self, doi: &str, except: Option<Index>) -> Due<Heard<'a>> {
        let indexes = [Index::Crossref, Index::OpenAlex]
            .into_iter()
            .filter(|own| Some(*own) != except);
        self.hear(indexes.map(|own| own.ask(Subject::Doi(doi.to_lowercase()))))
    }

    /// Neither index holds every agency's DOIs, so doi.org has the last word on one that both lack.
    fn doi(&self, doi: &str, name: &str) -> Due<Identity<'a>> {
        let heard = self.describe(doi, None)?;
        self.by_registry(
            doi,
            name,
            heard,
            "none of doi, openalex and crossref is enabled",
        )
    }

    fn by_registry(
        &self,
        doi: &str,
        name: &str,
        mut heard: Heard<'a>,
        unasked: &'static str,
    ) -> Due<Identity<'a>> {
        let doi = doi.to_lowercase();
        if !heard.records.is_empty() {
            return Ok(Identity::Described(heard));
        }
        match self.answer(Index::Registry.ask(Subject::IsRegistered(doi.clone())))? {
            None => return Ok(Identity::of(heard, name, unasked)),
            Some(Err(cause)) => {
                return Ok(Identity::Failed(format!("doi.org failed ({cause})")));
            }
            Some(Ok(Reply::Registered(true))) => {}
            Some(Ok(_)) => {
                return Ok(Identity::Absent(format!(
                    "{name} is not registered at doi.org."
                )));
            }
        }
        // Its agency's own record is worth a request only when there is something to compare.
        if self.cited.is_described() || self.wants_text {
            heard.add(self.hear([Index::Registry.ask(Subject::Doi(doi))])?);
        }
        let why = match heard.failed() {
            _ if !heard.records.is_empty() => return Ok(Identity::Described(heard)),
            none if none.is_empty() => "no index that was asked describes it".to_owned(),
            failures => failures,
        };
        Ok(Identity::Registered(format!(
            "{name} is registered at doi.org, but {why}, so its title and any retraction are unknown."
        )))
    }

    /// The others can stand in for arXiv, but only doi.org can also rule an id out.
    fn preprint(&self, id: &str, name: &str) -> Due<Identity<'a>> {
        let unasked = "none of arxiv, openalex and doi is enabled";
        let mut heard = self.hear([Index::Arxiv.ask(Subject::Arxiv(id.to_owned()))])?;
        if !heard.answered.is_empty() {
            return Ok(Identity::of(heard, name, unasked));
        }
        let doi = format!("{ARXIV_DOI}{id}");
        heard.add(self.hear([Index::OpenAlex.ask(Subject::Doi(doi.clone()))])?);
        let identity = self.by_registry(&doi, name, heard, unasked)?;
        // A DOI is ruled out only as it was written, which may be with a version.
        let text = self.cited.text.to_lowercase();
        let mut written = text
            .match_indices(&doi)
            .filter_map(|(at, _)| text[at..].split(' ').next());
        match (
            written.next().map(|own| own.trim_end_matches(['.', ','])),
            identity,
        ) {
            (Some(written), Identity::Absent(_)) if written != doi => self.doi(written, name),
            (_, identity) => Ok(identity),
        }
    }
}

impl<'a> Identity<'a> {
    pub fn of(heard: Heard<'a>, name: &str, unasked: &'static str) -> Self {
        match () {
            () if !heard.records.is_empty() => Self::Described(heard),
            () if !heard.failures.is_empty() => Self::Failed(heard.failed()),
            () if heard.answered.is_empty() => Self::Unasked(unasked),
            () => Self::Absent(format!("{name} was not found in {}.", heard.asked())),
        }
    }

    /// For one that could not be tied to the work that was cited.
    pub fn into_unknown(self, name: &str) -> Audited {
        match self {
            Self::Failed(failures) => Audited::outage(name, &failures),
            Self::Unasked(cause) => Audited::not_checked(name, cause),
            Self::Registered(note) | Self::Absent(note) => {
                Audited::new(ReferenceStatus::NotChecked, note)
            }
            Self::Described(_) => Audited::not_checked(name, "its record was not compared"),
        }
    }
}
