//! Fits text to the models that will read it. The seats share one choice of passages.

use tribunal_core::evidence::Passage;
use tribunal_core::evidence::search::ReferenceCheck;
use tribunal_models::{Model, Prompt};

use crate::prompts::Schemas;

/// Enough for one passage. A prompt with no room even for that fails by name, at the model.
pub(crate) const LEAST_TOKENS: usize = 300;

/// Models miss claims in long stretches of text, however large their context.
const CHUNK_TOKENS: usize = 1_500;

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

    pub fn has_room(&self, passages: &[Passage], references: &[ReferenceCheck]) -> bool {
        (self.prompt_tokens)(passages, references) <= self.room
    }
}

/// Small models lose their way in a full context, so evidence takes at most a third of it.
pub(crate) fn budget(readers: &[Reader], most: usize) -> usize {
    let tokens = |reader: &Reader| {
        let spare = reader.room.saturating_sub((reader.prompt_tokens)(&[], &[]));
        spare.min(reader.context_room / 3).max(LEAST_TOKENS)
    };
    readers.iter().map(tokens).fold(most, usize::min)
}

/// How much of a document is read for claims at a time. The reply can be twice as long, and must
/// fit in the context too.
pub(crate) fn chunk_tokens(context_room: usize) -> usize {
    CHUNK_TOKENS.min(context_room / 6)
}
