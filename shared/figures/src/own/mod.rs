//! A draft against itself, which needs no source and no model.

mod sentences;
mod totals;

use crate::claim::Claim;
use crate::sources::{Excerpt, Sources, Spot};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inconsistency {
    pub spot: Spot,
    /// As its sentence or its cell has them.
    pub words: String,
    /// The other places. A sentence that is at odds with itself names its own.
    pub against: Vec<Spot>,
    pub working: Option<String>,
    /// For two figures, of which either may be the wrong one: the other's words.
    pub twin: Option<String>,
}

/// `excerpts` are the whole draft, and `prose` its sentences that are no rows, in order.
pub fn inconsistencies(excerpts: &[Excerpt], prose: &[(Spot, Claim)]) -> Vec<Inconsistency> {
    let sources = Sources::new(excerpts);
    let read = Vec::from_iter(prose.iter().map(|(spot, claim)| sentences::Read {
        spot: *spot,
        claim,
        sentence: claim.read(),
    }));
    let mut all = totals::of_tables(&sources);
    let tables = sentences::tables_by_word(&sources);
    for own in &read {
        let found = sentences::against_itself(own);
        all.extend(if found.is_empty() {
            sentences::against_tables(own, &sources, &tables)
        } else {
            found
        });
    }
    all.extend(sentences::against_each_other(&read));
    all.sort_by_key(|own| own.spot);
    all.dedup_by(|one, other| (one.spot, &one.words) == (other.spot, &other.words));
    all
}
