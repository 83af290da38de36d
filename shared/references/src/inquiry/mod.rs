//! The work on one reference, as a pure function of the answers so far: it gives either the
//! questions that are due, or the finding. So it can stop and go on anywhere, and asks nothing twice.

mod by_identifier;
mod by_law;
mod by_link;
mod by_title;
mod finding;
mod known;
mod text;
mod witnesses;

use tribunal_core::evidence::search::{ReferenceKind, ReferenceStatus};
use tribunal_core::result::Field;

use self::by_identifier::Identity;
use self::by_title::Search;
pub use self::finding::Audited;
use self::known::Due;
pub use self::known::Inquiry;
use self::witnesses::Witnesses;
use crate::cited::Cited;
use crate::head::Head;
use crate::identifiers::Identifier;
use crate::question::Question;
use crate::tokens::Tokens;
use crate::{compare, wording};

/// How often the rest of an entry is split again.
const MOST_SPLITS: usize = 3;

impl Inquiry<'_> {
    /// The finding, or the questions that have to be answered first.
    pub fn settle(&self) -> Result<Audited, Vec<Question>> {
        self.with_others(MOST_SPLITS)
    }

    /// What the record leaves unexplained is audited by itself, so that it cannot pass in its shelter.
    fn with_others(&self, splits: usize) -> Due<Audited> {
        let (cited, mut finding) = (self.cited, self.alone()?);
        let mut rest = std::mem::take(&mut finding.rest);
        rest.retain(|bytes| !wording::read(&cited.text[bytes.clone()], false).is_prose);
        if cited.is_cut || splits == 0 && !rest.is_empty() {
            let why = "It goes on past what its record explains, and the rest was not looked up.";
            let status = Some(finding.status).filter(|own| own.is_faulty());
            return Ok(finding.overruled(status.unwrap_or(ReferenceStatus::NotChecked), why));
        }
        if rest.is_empty() {
            return self.with_text(finding);
        }
        let part = |text: &str| Cited {
            id: cited.id.clone(),
            locator: cited.locator.clone(),
            may_pin: cited.may_pin,
            ..Cited::entry(text, &[], None)
        };
        let start = rest
            .iter()
            .find(|own| own.start == 0)
            .map_or(0, |own| own.end);
        let end = rest
            .iter()
            .find(|own| own.start > 0)
            .map_or(cited.text.len(), |own| own.start);
        let own = part(&cited.text[start..end]);
        let mut finding = Inquiry {
            cited: &own,
            ..*self
        }
        .with_others(splits - 1)?;
        finding.text.get_or_insert(own.text.clone());
        for other in rest.into_iter().map(|bytes| part(&cited.text[bytes])) {
            let inquiry = Inquiry {
                cited: &other,
                wants_text: false,
                ..*self
            };
            let mut found = inquiry.with_others(splits - 1)?;
            // Without names at its head, it may be only a note on the first work.
            if found.status == ReferenceStatus::NotFound
                && Head::at(&Tokens::new(&other.text), 0).is_none_or(|head| head.strength <= 0)
            {
                (found.status, found.may_be_invented) = (ReferenceStatus::NotChecked, false);
            }
            let further = std::mem::take(&mut found.others);
            finding
                .others
                .extend([(other, found)].into_iter().chain(further));
        }
        Ok(finding)
    }

    fn alone(&self) -> Due<Audited> {
        let cited = self.cited;
        match (cited.identifiers.first(), &cited.provision) {
            _ if !cited.can_be_looked_up() => Ok(Audited::unasked(cited, "")),
            (Some(own), _) if own.kind == ReferenceKind::CaseCitation => self.case(own),
            (Some(own), _) => self.identified(own),
            (None, Some(provision)) if cited.link.is_none() => self.provision(provision),
            (None, _) => self.described(),
        }
    }

    fn identified(&self, identifier: &Identifier) -> Due<Audited> {
        let (cited, name) = (self.cited, identifier.name());
        let identity = self.identify(identifier)?;
        if let Identity::Described(heard) = &identity {
            let mut witnesses = Witnesses::default();
            witnesses.add(cited, &heard.records);
            let finding = Audited::of(cited, &name, &witnesses, &heard.failed());
            return match () {
                () if finding.is_another_work => self.misnumbered(identifier, finding),
                // An id on arXiv often stands beside the venue that published the paper later.
                () if finding.is_only_preprint() => self.published(finding),
                () => Ok(finding),
            };
        }
        let search = self.search()?;
        let titled = self.confirmed(&search, Some(identifier))?;
        let found = titled.as_ref().and_then(|own| own.record.as_ref());
        let is_borne = found.is_some_and(|record| record.bears(identifier, &cited.text));
        let is_other = found.is_some_and(|record| record.id_of(identifier.kind).is_some());
        Ok(match (identity, titled) {
            (_, Some(titled)) if is_borne => titled,
            (Identity::Absent(note), Some(titled)) => {
                titled.overruled(ReferenceStatus::NotFound, &note)
            }
            (Identity::Absent(note), None) => Audited::absent(note),
            (Identity::Registered(note), None) if !cited.is_described() => {
                Audited::new(ReferenceStatus::Found, note)
            }
            (Identity::Unasked(_), None) if search.is_conclusive() => search.no_match(),
            (identity, Some(mut titled)) => {
                titled
                    .differences
                    .retain(|one| is_other || !one.found.is_empty());
                if !titled.differences.is_empty() {
                    return Ok(titled.overruled(ReferenceStatus::Differs, ""));
                }
                let unknown = identity.into_unknown(&name);
                titled.is_outage = unknown.is_outage;
                titled.unconfirmed(&unknown.note)
            }
            (identity, None) => identity.into_unknown(&name),
        })
    }

    /// The identifier is another work's. The one that is described may still exist.
    fn misnumbered(&self, identifier: &Identifier, other: Audited) -> Due<Audited> {
        let search = self.search()?;
        let may_be_invented = search.is_conclusive();
        Ok(match self.confirmed(&search, Some(identifier))? {
            Some(found)
                if found
                    .record
                    .as_ref()
                    .is_some_and(|own| !own.bears(identifier, &self.cited.text)) =>
            {
                found.overruled(ReferenceStatus::Differs, &other.note)
            }
            _ => Audited {
                may_be_invented,
                ..other
            },
        })
    }

    /// For a preprint that is cited as published.
    fn published(&self, preprint: Audited) -> Due<Audited> {
        let search = self.search()?;
        Ok(match self.confirmed(&search, None)? {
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
        if let Some(link) = link.filter(|_| work.authors.is_empty() || !self.cited.is_described()) {
            return self.follow(link);
        }
        let search = self.search()?;
        match (self.confirmed(&search, None)?, link) {
            (Some(found), _) if found.is_only_preprint() => Ok(search.only_preprint(found)),
            (Some(found), _) => Ok(found),
            (None, None) => Ok(search.no_match()),
            (None, Some(link)) => {
                let (mut page, unmatched) = (self.follow(link)?, search.no_match());
                if page.status != ReferenceStatus::Found {
                    page.note += &format!(" {}", unmatched.note);
                    page.is_outage |= unmatched.is_outage;
                    page.may_be_invented =
                        unmatched.may_be_invented && page.status == ReferenceStatus::NotFound;
                }
                Ok(page)
            }
        }
    }

    /// The best match of a search, with what the other indexes know of its retraction. `unfound` is
    /// an identifier that did not lead to it.
    fn confirmed(&self, search: &Search<'_>, unfound: Option<&Identifier>) -> Due<Option<Audited>> {
        let cited = self.cited;
        let Some((index, best)) = search.witnesses.best(cited) else {
            return Ok(None);
        };
        let doi = best.record.id_of(ReferenceKind::Doi);
        let heard = doi
            .map(|doi| self.describe(&doi, Some(*index)))
            .transpose()?
            .unwrap_or_default();
        let mut witnesses = Witnesses::default();
        witnesses.add(cited, &[(*index, best.record)]);
        witnesses.add(cited, &heard.records);
        for (_, own) in &mut witnesses.0 {
            let wrong = unfound.filter(|id| !own.record.bears(id, &cited.text));
            own.differences
                .extend(wrong.map(|id| compare::of_identifier(id, own.record)));
        }
        let mut finding = Audited::of(cited, "It", &witnesses, &heard.failed());
        let is_version = |field| {
            matches!(
                field,
                Field::Year | Field::Venue | Field::Volume | Field::Issue | Field::Pages
            )
        };
        let is_alone = heard.records.is_empty()
            || best.record.form == tribunal_text::document::Form::Book
            || crate::venues::is_unregistered(&best.fit.work.venue);
        if is_alone
            && !finding.differences.is_empty()
            && !best.record.is_only_preprint()
            && finding.differences.iter().all(|one| is_version(one.field))
            && search.witnesses.wants_second(*index, best)
        {
            let recorded = [
                best.record.venue.clone(),
                best.record.published.chars().take(4).collect(),
            ];
            let recorded =
                Vec::from_iter(recorded.into_iter().filter(|own| !own.is_empty())).join(", ");
            finding = finding.unconfirmed(&format!("Only another printing was found ({recorded}), so its year and venue were not checked."));
        }
        Ok(Some(finding))
    }
}
