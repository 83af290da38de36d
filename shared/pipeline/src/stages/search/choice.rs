//! Chooses among the caller's documents and what was retrieved, so that every reader's prompt fits.

use tribunal_core::evidence::retraction::Retractions;
use tribunal_core::evidence::retrieval::{Pool, Supplied, Wanted};
use tribunal_core::evidence::{Exhibit, Passage};
use tribunal_core::result::caveat::Doubt;

use super::brief::Brief;
use crate::readers::LEAST_TOKENS;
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
    let mut pool = Pool::new(
        supplied,
        retrieved,
        &brief.references,
        brief.own_sentence.as_deref(),
    );
    let queries: Vec<&str> = brief.topics.iter().map(String::as_str).collect();
    let wanted = Wanted {
        queries: &queries,
        shown: &brief.earlier.shown,
        refuting: &brief.earlier.refuting,
        supporting: &brief.earlier.supporting,
    };
    // The budget is an estimate, and the real prompts decide.
    let mut tokens = brief.tokens;
    let chosen = loop {
        let chosen = pool.choose(wanted, tokens);
        let mut readers = brief.readers.iter();
        if tokens <= LEAST_TOKENS
            || readers.all(|r| r.has_room(&chosen.passages, &brief.references))
        {
            break chosen;
        }
        tokens = tokens * 3 / 4;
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
