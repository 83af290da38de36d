//! Ties the records that a reference manager has embedded to the entries that a reader sees.

use tribunal_text::document::Work;

use super::Finder;
use crate::cited::Cited;
use crate::compare::Comparison;
use crate::identifiers::identifiers;
use crate::names;
use crate::record::Record;
use crate::words::folded;

impl Finder<'_> {
    /// The entry is still what is audited, since it may have been edited. It gains the record's DOI
    /// and its kind. A record that has no entry is listed as it is.
    pub(super) fn embedded(&mut self, work: &Work, at: usize) -> Option<usize> {
        let entry = work.entry();
        if let Some(known) = self.embedded.get(&entry) {
            return *known;
        }
        let record = Record::of(work);
        let name = folded(&names::filed_under(&work.authors.join("; ")));
        let name = if name.is_empty() {
            folded(&work.title)
        } else {
            name
        };
        let distance = |(position, cited): (usize, &Cited)| {
            let is_near = cited.is_written_out
                && (cited.text.starts_with(['—', '-', '_']) || folded(&cited.text).contains(&name));
            let comparison = is_near.then(|| Comparison::new(cited, &record))?;
            comparison
                .is_meant()
                .then_some((comparison.differences.len(), position))
        };
        let all = self.register.references.iter().enumerate();
        let found = match all.filter_map(distance).min() {
            Some((_, position)) => {
                let cited = &mut self.register.references[position];
                if cited.identifiers.is_empty() {
                    cited.identifiers = identifiers(&work.doi);
                }
                cited.work.form = work.form;
                Some(position)
            }
            None => {
                let mut cited = Cited::entry(&entry, &[], Some(work.clone()));
                let year = work.year.map(|year| year.to_string()).unwrap_or_default();
                let family = work.authors.first().and_then(|own| own.split(',').next());
                cited.id = format!("{} {year}", family.unwrap_or(&work.title))
                    .trim()
                    .to_owned();
                cited.supplied = self.register.shelf.named_by(&cited, &[]);
                self.mention(cited, at)
            }
        };
        self.embedded.insert(entry, found);
        found
    }
}
