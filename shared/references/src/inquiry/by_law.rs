//! Whether a case or a provision is where it is cited to be.

use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::Field;

use super::by_identifier::Identity;
use super::finding::Audited;
use super::known::{Due, Inquiry};
use crate::compare;
use crate::corrected::Corrected;
use crate::identifiers::Identifier;
use crate::question::{Index, Subject};
use crate::statutes::Provision;
use crate::tokens::words;

const MAX_NAMED_CASES: usize = 3;

impl Inquiry<'_> {
    /// The note names the case, since an invented case often borrows a real one's citation.
    pub(super) fn case(&self, citation: &Identifier) -> Due<Audited> {
        let (id, work) = (&citation.id, &self.cited.work);
        if citation.is_foreign() {
            return Ok(Audited::not_checked(
                id,
                "CourtListener covers only US courts",
            ));
        }
        let heard = self.hear([Index::CourtListener.ask(Subject::Case(id.clone()))])?;
        let all = match Identity::of(heard, id, "courtlistener is not enabled") {
            Identity::Described(heard) => heard.records,
            Identity::Absent(note) => return self.by_parties(id, note),
            identity => return Ok(identity.into_unknown(id)),
        };
        let cases = all.iter().map(|(_, case)| *case);
        let mut here = Vec::from_iter(cases.filter(|case| case.begins_elsewhere.is_none()));
        here.sort_by_key(|case| compare::of_case(work, case).len());
        let Some(&best) = here.first() else {
            let around = all
                .iter()
                .find_map(|(_, case)| Some((&case.title, case.begins_elsewhere.as_ref()?)));
            let inside = around.map(|(name, start)| {
                format!(" The page lies inside {name}, {start}, so it is at most a pin cite to that case.")
            });
            let note = format!(
                "No case begins at {id} in CourtListener.{}",
                inside.unwrap_or_default()
            );
            return self.by_parties(id, note);
        };
        let mut names = Vec::from_iter(here.iter().take(MAX_NAMED_CASES).map(|case| &*case.title));
        names.dedup();
        let differences = compare::of_case(work, best);
        let status = match differences.is_empty() {
            true => ReferenceStatus::Found,
            false => ReferenceStatus::Differs,
        };
        let is_another_work = differences.iter().any(|one| one.field == Field::CaseName);
        let given = [
            (Field::Year, work.year.and(best.year()).is_some()),
            (Field::CaseName, !work.title.is_empty()),
            (Field::Citation, true),
        ];
        let corrected = differences.first().filter(|_| !is_another_work);
        Ok(Audited {
            is_another_work,
            may_be_invented: is_another_work,
            compared: given.iter().filter(|own| own.1).map(|own| own.0).collect(),
            corrected: corrected
                .and_then(|one| Corrected::replacing(self.cited, &one.cited, &one.found)),
            differences,
            url: Some(best.url.clone()),
            record: Some(best.clone()),
            ..Audited::new(
                status,
                format!("{id} is {} in CourtListener.", names.join(" or ")),
            )
        })
    }

    pub(super) fn provision(&self, Provision { index, citation }: &Provision) -> Due<Audited> {
        let heard = self.hear([index.ask(Subject::Provision(citation.clone()))])?;
        let unasked = match index {
            Index::Govinfo => "govinfo is not enabled, which needs a key",
            Index::Ecfr => "ecfr is not enabled",
            _ => "legislation is not enabled",
        };
        Ok(match Identity::of(heard, citation, unasked) {
            Identity::Described(heard) => {
                let record = heard.records[0].1;
                Audited {
                    compared: vec![Field::Citation],
                    url: Some(record.url.clone()),
                    record: Some(record.clone()),
                    ..Audited::new(
                        ReferenceStatus::Found,
                        format!("{index} has {}.", record.title.trim_end_matches('.')),
                    )
                }
            }
            Identity::Absent(note) if *index == Index::Legislation => Audited::new(
                ReferenceStatus::NotChecked,
                format!("{note} It may be another country's."),
            ),
            Identity::Absent(note) => Audited::absent(format!("{note} It may have been repealed.")),
            identity => identity.into_unknown(citation),
        })
    }

    /// CourtListener has many a case without all of its citations. `absent` says that it lacks this one.
    fn by_parties(&self, id: &str, absent: String) -> Due<Audited> {
        let work = &self.cited.work;
        let name = Some(words(&work.title).join(" ")).filter(|name| !name.is_empty());
        let heard = self.hear(name.map(|name| Index::CourtListener.ask(Subject::Parties(name))))?;
        let mut cases = heard.records.iter().map(|own| own.1);
        let series = |citation: &str| {
            let name = citation
                .split_once(' ')
                .and_then(|own| own.1.rsplit_once(' '));
            name.map(|own| own.0.replace([' ', '.'], ""))
        };
        let Some(case) = cases.find(|case| compare::of_case(work, case).is_empty()) else {
            return Ok(match id.contains(" WL ") {
                true => Audited::new(
                    ReferenceStatus::NotChecked,
                    format!("{absent} It lacks many of Westlaw's numbers."),
                ),
                false if !heard.failures.is_empty() => {
                    Audited::outage(&format!("{absent} Its name"), &heard.failed())
                }
                false => Audited::absent(absent),
            });
        };
        let reported = case.reports.iter().find(|own| series(own) == series(id));
        let finding = match reported.filter(|_| work.year.is_some()) {
            Some(own) => Audited {
                differences: vec![compare::difference(Field::Citation, id, own)],
                corrected: Corrected::replacing(self.cited, id, own),
                ..Audited::new(
                    ReferenceStatus::Differs,
                    format!("{absent} It has {} at {own}.", case.title),
                )
            },
            None => {
                let note = format!(
                    "{absent} It has a case named {}, so the citation could not be checked.",
                    case.title
                );
                Audited::new(ReferenceStatus::NotChecked, note)
            }
        };
        Ok(Audited {
            url: Some(case.url.clone()),
            compared: vec![Field::CaseName],
            ..finding
        })
    }
}
