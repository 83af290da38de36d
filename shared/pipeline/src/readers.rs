//! Fits text to the models that will read it. The seats share one choice of passages.

use tribunal_core::claim::Claim;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::retrieval::sentence_cost;
use tribunal_core::evidence::search::ReferenceCheck;
use tribunal_core::task::Depth;
use tribunal_models::{Model, Prompt};

use crate::prompts::Schemas;

/// Enough for one passage. A prompt with no room even for that fails by name, at the model.
pub(crate) const LEAST_TOKENS: usize = 300;

/// Models with less than this lose their way in a full context.
const LARGE_CONTEXT: usize = 100_000;
/// How many sentences one call rules on: at most, and for a small model or with a search.
const SENTENCES_A_CALL: (usize, usize) = (25, 10);
/// What a sentence takes of a context: itself, its ruling, and its share of the evidence.
const CONTEXT_A_SENTENCE: usize = 800;

pub(crate) struct Reader {
    room: usize,
    context_room: usize,
    prompt_tokens: Box<PromptTokens>,
}

type PromptTokens = dyn Fn(&[Passage], &[ReferenceCheck]) -> usize + Send + Sync;

impl Reader {
    pub fn new(
        model: &Model,
        prompt: impl Fn(&[Passage], &[ReferenceCheck], Schemas) -> Prompt + Send + Sync + 'static,
    ) -> Self {
        let schemas = Schemas::suiting(model);
        Self {
            room: model.prompt_room(),
            context_room: model.context_room(),
            prompt_tokens: Box::new(move |passages, references| {
                prompt(passages, references, schemas).tokens()
            }),
        }
    }

    /// The tokens that its prompt leaves for evidence.
    pub fn spare(&self) -> usize {
        self.room.saturating_sub((self.prompt_tokens)(&[], &[]))
    }

    pub fn has_room(&self, passages: &[Passage], references: &[ReferenceCheck]) -> bool {
        (self.prompt_tokens)(passages, references) <= self.room
    }
}

/// Small models lose their way in a full context, so evidence takes at most a third of it.
pub(crate) fn budget(readers: &[Reader], most: usize) -> usize {
    let tokens = |reader: &Reader| {
        reader
            .spare()
            .min(reader.context_room / 3)
            .max(LEAST_TOKENS)
    };
    readers.iter().map(tokens).fold(most, usize::min)
}

/// The most evidence that is chosen for this many claims, when it is not shown whole.
pub(crate) fn chosen_tokens(depth: Depth, claims: usize) -> usize {
    depth.evidence_tokens() * (11 + claims) / 12
}

/// The most of the caller's sources that `judge` is shown whole.
pub(crate) fn whole_room(judge: &Model) -> usize {
    match judge.context_room() {
        room @ LARGE_CONTEXT.. => room * 3 / 4,
        room => room / 3,
    }
    .min(judge.prompt_room())
}

/// Cuts `claims`, each with its position, into the runs that one call rules on.
pub(crate) fn calls(
    claims: Vec<(usize, Claim)>,
    judge: &Model,
    searches: bool,
) -> Vec<Vec<(usize, Claim)>> {
    let (most, few) = SENTENCES_A_CALL;
    let room = judge
        .builtin()
        .map_or(judge.prompt_room(), |_| few * CONTEXT_A_SENTENCE);
    let most = (room / CONTEXT_A_SENTENCE).clamp(
        1,
        if searches || judge.is_local() {
            few
        } else {
            most
        },
    );
    let (mut calls, mut used) = (Vec::<Vec<_>>::new(), 0);
    for claim in claims {
        let tokens = sentence_cost(&claim.1.text);
        used += tokens;
        match calls
            .last_mut()
            .filter(|call| call.len() < most && used <= room / 6)
        {
            Some(call) => call.push(claim),
            None => {
                calls.push(vec![claim]);
                used = tokens;
            }
        }
    }
    calls
}
