//! All that may serve as evidence in one round, and the choice of what a model is shown.

use std::collections::HashSet;

use super::copies::Original;
use super::cost::cost;
use super::index::Index;
use super::select::{Search, select};
use super::supplied::Supplied;
use crate::evidence::retraction::Retractions;
use crate::evidence::search::ReferenceCheck;
use crate::evidence::{Exhibit, Passage};
use crate::result::caveat::Doubt;

/// Search results keep up to one part in this many of the budget, so that the caller's documents
/// cannot crowd out what contradicts them.
const SEARCH_SHARE: usize = 4;
/// Documents up to this many times the budget fill it, whether or not they match.
const NEARLY_FITS: usize = 3;

pub struct Pool<'a> {
    supplied: &'a Supplied,
    retrieved: Index,
    pub retractions: Retractions,
    pub doubts: Vec<Doubt>,
}

/// What one round is looking for.
#[derive(Default, Clone, Copy)]
pub struct Wanted<'a> {
    /// The first weighs most.
    pub queries: &'a [&'a str],
    /// Whether they all weigh alike instead.
    pub are_even: bool,
    /// Whether all of the caller's documents come on top of the budget.
    pub is_whole: bool,
    /// Every passage of the earlier rounds.
    pub shown: &'a [Passage],
    /// The numbers of those that were cited against the claim, and of those cited for it.
    pub refuting: &'a [usize],
    pub supporting: &'a [usize],
}

pub struct Chosen {
    /// Numbered, and in the order of reading. Empty when none is new.
    pub passages: Vec<Passage>,
    /// Whether some of the caller's documents did not fit.
    pub is_partial: bool,
}

impl<'a> Pool<'a> {
    /// `own_sentences` are the claims that come from a draft.
    pub fn new(
        supplied: &'a Supplied,
        mut retrieved: Vec<Exhibit>,
        references: &[ReferenceCheck],
        own_sentences: &[&str],
    ) -> Self {
        let mut retractions = Retractions::among(retrieved.iter().map(|d| &d.origin), references);
        retractions.add(&supplied.retractions);
        let found = retrieved.len();
        let own = own_sentences.iter().filter(|_| found > 0);
        let sentences = Vec::from_iter(own.map(|own| Original::new(own)));
        if let Some(original) = &supplied.original {
            retrieved.retain(|found| {
                let text = found.text();
                let is_excerpt = sentences.iter().any(|own| own.is_copied_by(text))
                    || !sentences.is_empty() && original.holds_all_of(text);
                !original.is_copied_by(text) && !is_excerpt
            });
        }
        let mut doubts = supplied.doubts.clone();
        doubts.extend((retrieved.len() < found).then_some(Doubt::CopyLeftOut));
        retrieved
            .iter_mut()
            .for_each(|d| retractions.mark(&mut d.origin));
        Self {
            supplied,
            retrieved: Index::new(retrieved),
            retractions,
            doubts,
        }
    }

    pub fn documents(&self) -> usize {
        self.supplied.index.documents.len() + self.retrieved.documents.len()
    }

    pub fn choose(&self, wanted: Wanted, tokens: usize) -> Chosen {
        let own = &self.supplied.index;
        let for_search = self.retrieved.tokens.min(tokens / SEARCH_SHARE);
        let is_first = wanted.shown.is_empty();
        let was_whole =
            wanted.shown.iter().filter(|p| p.setting.supplied).count() == own.passages.len();
        let is_whole = wanted.is_whole && (is_first || was_whole);
        let tokens = tokens + if is_whole { own.tokens } else { 0 };
        let fits = own.tokens + for_search <= tokens;
        let kept = carried(wanted, tokens, fits && was_whole);
        let sentences = wanted.shown.iter().flat_map(|passage| &passage.sentences);
        let seen: HashSet<&str> = sentences.map(String::as_str).collect();
        let search = |tokens, fills_up| Search {
            queries: wanted.queries,
            are_even: wanted.are_even,
            tokens,
            seen: &seen,
            fills_up,
        };

        let left = tokens.saturating_sub(cost(&kept));
        let (mut new, retrieved) = if fits && (is_first || was_whole) {
            let left = if is_first {
                tokens - own.tokens
            } else {
                left.max(for_search)
            };
            let whole = own.whole().filter(|_| is_first);
            (
                whole.collect(),
                select(&self.retrieved, search(left, false)),
            )
        } else {
            let retrieved = select(&self.retrieved, search(left / 2, false));
            let left = left.saturating_sub(cost(&in_reading_order(retrieved.clone())));
            let fills_up = own.tokens <= NEARLY_FITS * tokens;
            (select(own, search(left, fills_up)), retrieved)
        };
        new.iter_mut().for_each(|p| p.setting.supplied = true);
        new.extend(retrieved);

        let mut passages = in_reading_order(new);
        let first_number = wanted.shown.iter().map(|p| p.number + 1).max();
        for (passage, number) in passages.iter_mut().zip(first_number.unwrap_or(0)..) {
            passage.number = number;
        }
        if !passages.is_empty() && !kept.is_empty() {
            passages = in_reading_order([kept, passages].concat());
        }
        passages
            .iter_mut()
            .for_each(|p| self.retractions.mark(&mut p.origin));
        Chosen {
            passages,
            is_partial: is_first && !fits && !own.documents.is_empty(),
        }
    }
}

/// What a follow-up round shows again. Refutations have the first call on the budget, and may take
/// most of it: a judge who no longer sees one would rule as if there were none.
fn carried(wanted: Wanted, tokens: usize, with_supplied: bool) -> Vec<Passage> {
    let supplied = wanted
        .shown
        .iter()
        .filter(|p| with_supplied && p.setting.supplied);
    let mut kept: Vec<Passage> = supplied.cloned().collect();
    let mut spent = 0;
    for (cited, most) in [
        (wanted.refuting, tokens * 3 / 4),
        (wanted.supporting, tokens / 2),
    ] {
        for passage in wanted.shown.iter().filter(|p| cited.contains(&p.number)) {
            let total = spent + cost(std::slice::from_ref(passage));
            if total <= most && kept.iter().all(|known| known.number != passage.number) {
                kept.push(passage.clone());
                spent = total;
            }
        }
    }
    in_reading_order(kept)
}

/// Each document's passages together and in its own order, where its first one stood.
fn in_reading_order(passages: Vec<Passage>) -> Vec<Passage> {
    let mut documents: Vec<Vec<Passage>> = Vec::new();
    for passage in passages {
        let mut known = documents.iter_mut().rev();
        match known.find(|document| document[0].shares_document_with(&passage)) {
            Some(document) => document.push(passage),
            None => documents.push(vec![passage]),
        }
    }
    for document in &mut documents {
        document.sort_by_key(|passage| passage.setting.before);
    }
    documents.into_iter().flatten().collect()
}
