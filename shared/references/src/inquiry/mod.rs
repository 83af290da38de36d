//! The work on one reference, as a pure function of the answers so far: it gives either the
//! questions that are due, or the finding. So it can stop and go on anywhere, and asks nothing twice.

mod by_identifier;
mod by_link;
mod by_title;
mod finding;
mod known;
mod text;

use tribunal_core::evidence::search::{ReferenceKind, ReferenceStatus};
use tribunal_core::result::Field;

use self::by_identifier::Identity;
pub use self::finding::Audited;
pub use self::known::Inquiry;
use self::known::{Due, Heard};
use crate::compare;
use crate::identifiers::Identifier;
use crate::question::Question;

impl Inquiry<'_> {
    /// The finding, or the questions that have to be answered first.
    pub fn settle(&self) -> Result<Audited, Vec<Question>> {
        let cited = self.cited;
        if !cited.can_be_looked_up() {
            return Ok(Audited::unasked(cited, ""));
        }
        let finding = match cited.identifiers.first() {
            Some(own) if own.kind == ReferenceKind::CaseCitation => self.case(own)?,
            Some(own) => self.identified(own)?,
            None => self.described()?,
        };
        self.with_text(finding)
    }

    fn identified(&self, identifier: &Identifier) -> Due<Audited> {
        let (cited, name) = (self.cited, identifier.name());
        let identity = self.identify(identifier)?;
        if let Identity::Described(heard) = &identity {
            let finding = Audited::of(cited, &name, heard);
            // An id on arXiv often stands beside the venue that published the paper later.
            let may_be_published = finding
                .record
                .as_ref()
                .is_some_and(|own| own.is_only_preprint())
                && finding
                    .differences
                    .iter()
                    .any(|one| one.field == Field::Venue)
                && !finding.is_another_work;
            return if may_be_published {
                self.published(finding)
            } else {
                Ok(finding)
            };
        }
        let search = self.search()?;
        let titled = self.confirmed(&search)?;
        let found = titled.as_ref().and_then(|own| own.record.as_ref());
        let is_borne = found.is_some_and(|record| record.bears(identifier));
        let is_other = found.is_some_and(|record| record.id_of(identifier.kind).is_some());
        let wrong = found.map(|record| compare::of_identifier(identifier, record));
        Ok(match (identity, titled) {
            (_, Some(titled)) if is_borne => titled,
            (Identity::Absent(note), Some(mut titled)) => {
                titled.differences.extend(wrong);
                titled.overruled(ReferenceStatus::NotFound, &note)
            }
            (Identity::Absent(note), None) => Audited::new(ReferenceStatus::NotFound, note),
            (Identity::Registered(note), None) if cited.work.title.is_empty() => {
                Audited::new(ReferenceStatus::Found, note)
            }
            (_, Some(mut titled)) if is_other || !titled.differences.is_empty() => {
                titled.differences.extend(wrong.filter(|_| is_other));
                titled.overruled(ReferenceStatus::Differs, "")
            }
            (Identity::Unasked(_), None) if search.is_conclusive() => search.no_match(),
            (identity, titled) => {
                let unknown = identity.into_unknown(&name);
                let (note, is_outage) = (unknown.note.clone(), unknown.is_outage);
                let finding = titled.map_or(unknown, |own| {
                    own.overruled(ReferenceStatus::NotChecked, &note)
                });
                Audited {
                    is_outage,
                    ..finding
                }
            }
        })
    }

    /// For a preprint that is cited as published.
    fn published(&self, preprint: Audited) -> Due<Audited> {
        let search = self.search()?;
        Ok(match self.confirmed(&search)? {
            Some(mut found)
                if found
                    .record
                    .as_ref()
                    .is_some_and(|own| !own.is_only_preprint()) =>
            {
                if preprint.status == ReferenceStatus::Retracted {
                    found.note += " Its preprint was withdrawn.";
                }
                found
            }
            _ => search.only_preprint(preprint),
        })
    }

    /// For a reference without an identifier.
    fn described(&self) -> Due<Audited> {
        let (work, link) = (&self.cited.work, self.cited.link.as_deref());
        if let Some(link) = link.filter(|_| work.authors.is_empty() || work.title.is_empty()) {
            return self.follow(link);
        }
        let search = self.search()?;
        match (self.confirmed(&search)?, link) {
            (Some(found), _)
                if found
                    .differences
                    .iter()
                    .any(|one| one.found.ends_with("preprint)")) =>
            {
                Ok(search.only_preprint(found))
            }
            (Some(found), _) => Ok(found),
            (None, None) => Ok(search.no_match()),
            (None, Some(link)) => {
                let (mut page, unmatched) = (self.follow(link)?, search.no_match());
                if page.status != ReferenceStatus::Found {
                    page.note += &format!(" {}", unmatched.note);
                    page.is_outage |= unmatched.is_outage;
                }
                Ok(page)
            }
        }
    }

    /// The best match of a search, with what the other indexes know of its retraction.
    fn confirmed(&self, search: &by_title::Search<'_>) -> Due<Option<Audited>> {
        let Some((index, record)) = search.best else {
            return Ok(None);
        };
        let mut heard = match record.id_of(ReferenceKind::Doi) {
            Some(doi) => self.describe(&doi, Some(index))?,
            None => Heard::default(),
        };
        heard.records.insert(0, (index, record));
        Ok(Some(Audited::of(self.cited, "It", &heard)))
    }
}
