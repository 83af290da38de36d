//! The records of one work. Each index has its own slips, so they are weighed against each other.

use std::collections::HashSet;

use tribunal_core::result::Field;
use tribunal_text::document::Form;

use crate::cited::Cited;
use crate::compare::{self, Comparison};
use crate::question::Index;
use crate::record::Record;
use crate::tokens::Tokens;
use crate::venues;

/// A work that is cited this often has mirrors and reprints, which get records of their own.
const WELL_KNOWN: u64 = 500;

#[derive(Default)]
pub(super) struct Witnesses<'a>(pub Vec<(Index, Comparison<'a>)>);

impl<'a> Witnesses<'a> {
    pub fn add(&mut self, cited: &Cited, records: &[(Index, &'a Record)]) {
        let compared = records
            .iter()
            .map(|(index, own)| (*index, Comparison::new(cited, own)));
        self.0.extend(compared);
    }

    /// For what a search gave.
    pub fn add_meant(&mut self, cited: &Cited, records: &[(Index, &'a Record)]) {
        let tokens = Tokens::new(&cited.text);
        let near = records
            .iter()
            .filter(|own| compare::could_be_meant(&tokens, own.1));
        let compared = near.map(|(index, own)| (*index, Comparison::new(cited, own)));
        self.0.extend(compared.filter(|own| own.1.is_meant()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The one that agrees best. Of twins, one may have been withdrawn as a duplicate.
    pub fn best(&self, cited: &Cited) -> Option<&(Index, Comparison<'a>)> {
        self.0.iter().min_by_key(|(_, own)| {
            let fullness = std::cmp::Reverse(own.compared.len());
            (
                self.distance(cited, own),
                own.record.is_retracted(),
                fullness,
                own.record.summary.is_empty(),
            )
        })
    }

    /// Whether no further index could change the finding.
    pub fn is_settled(&self, cited: &Cited) -> bool {
        self.best(cited)
            .is_some_and(|own| self.distance(cited, &own.1) <= 1)
    }

    /// Whether `best`, which a search gave, is too little to call the year or the venue wrong.
    pub fn wants_second(&self, index: Index, best: &Comparison<'_>) -> bool {
        let (record, work) = (best.record, &best.fit.work);
        let is_later = record.year() > work.year && best.differs(Field::Year);
        if record.form == Form::Book {
            // No catalogue has every edition, but none came before the first.
            return best.differs(Field::Year) && !(index == Index::OpenLibrary && is_later);
        }
        let agreeing = self.0.iter().filter(|(_, own)| {
            let fields = [Field::Year, Field::Venue].into_iter();
            fields
                .into_iter()
                .all(|field| own.differs(field) == best.differs(field))
                && !own.record.is_only_preprint()
        });
        let indexes = HashSet::<Index>::from_iter(agreeing.map(|own| own.0));
        // A journal may print later what a conference without DOIs had first.
        let may_be_reprint = record.year() > work.year
            && venues::is_unregistered(&work.venue)
            && !self.0.iter().any(|own| own.0 == Index::Dblp);
        let is_suspect = record.citations >= WELL_KNOWN || index == Index::OpenAlex && is_later;
        (best.differs(Field::Year) || best.differs(Field::Venue))
            && (may_be_reprint || is_suspect && indexes.len() < 2)
    }

    /// A difference outweighs being the other version of the work, and a wrong title outweighs all.
    /// A record gains nothing by lacking a field in which another differs.
    fn distance(&self, cited: &Cited, own: &Comparison<'_>) -> usize {
        let differing = self.0.iter().flat_map(|other| &other.1.differences);
        let mut fields = Vec::from_iter(
            differing
                .map(|one| one.field)
                .filter(|field| !own.agrees(*field)),
        );
        fields.sort();
        fields.dedup();
        // Where the same journal's record has other numbers, one that gives none must not win.
        let is_silent = |field: Field| {
            let mut others = self.0.iter().map(|other| &other.1);
            !own.compared.contains(&field)
                && others.any(|other| other.agrees(Field::Venue) && other.differs(field))
        };
        let weights = fields.iter().map(|&field| match field {
            Field::Title => 16,
            Field::Volume | Field::Issue | Field::Pages if is_silent(field) => 7,
            _ => 2,
        });
        let is_borne =
            (cited.identifiers.first()).is_none_or(|id| own.record.bears(id, &cited.text));
        weights.sum::<usize>()
            + usize::from(!is_borne || cited.is_preprint() != own.record.is_only_preprint())
    }
}
