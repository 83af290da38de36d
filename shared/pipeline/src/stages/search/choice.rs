//! Chooses among the caller's documents and what was retrieved, so that every reader's prompt fits.

use tribunal_core::evidence::retraction::Retractions;
use tribunal_core::evidence::retrieval::{Pool, Supplied, Wanted};
use tribunal_core::evidence::{Exhibit, Passage};
use tribunal_core::result::caveat::Doubt;

use super::brief::Brief;
use crate::readers::{LEAST_TOKENS, Reader};
use crate::stages::context::StageContext;

pub(super) struct Choice {
    /// Empty when none is new.
    pub passages: Vec<Passage>,
    /// How many there were to choose from.
    pub documents: usize,
    pub retractions: Retractions,
    pub doubts: Vec<Doubt>,
}

impl StageContext<'_> {
    pub(super) async fn choose(&self, brief: Brief, retrieved: Vec<Exhibit>) -> Choice {
        self.off_thread(move |run| choose(run.supplied(), &brief, retrieved))
            .await
    }
}

pub(super) fn choose(supplied: &Supplied, brief: &Brief, retrieved: Vec<Exhibit>) -> Choice {
    let own_sentences = Vec::from_iter(brief.own_sentences.iter().map(String::as_str));
    let mut pool = Pool::new(supplied, retrieved, &brief.references, &own_sentences);
    let queries: Vec<&str> = brief.topics.iter().map(String::as_str).collect();
    let has_room = |own: &Reader| supplied.tokens() <= own.spare();
    let mut wanted = Wanted {
        queries: &queries,
        are_even: own_sentences.len() > 1,
        is_whole: brief.is_whole && brief.readers.iter().all(has_room),
        shown: &brief.earlier.shown,
        refuting: &brief.earlier.refuting,
        supporting: &brief.earlier.supporting,
    };
    // The budget is an estimate, and the real prompts decide.
    let mut tokens = brief.tokens;
    let chosen = loop {
        let chosen = pool.choose(wanted, tokens);
        let mut readers = brief.readers.iter();
        let fits = readers.all(|own| own.has_room(&chosen.passages, &brief.references));
        match tokens <= LEAST_TOKENS {
            _ if fits => break chosen,
            false => tokens = tokens * 3 / 4,
            true if wanted.is_whole => (wanted.is_whole, tokens) = (false, brief.tokens),
            true => break chosen,
        }
    };
    pool.doubts
        .extend(chosen.is_partial.then_some(Doubt::ShownInPart));
    Choice {
        passages: chosen.passages,
        documents: pool.documents(),
        retractions: pool.retractions,
        doubts: pool.doubts,
    }
}
