//! Runs a DeBERTa-v3 entailment model from its safetensors, with the vector instructions that the
//! processor turns out to have.

mod attention;
mod config;
mod encoder;
mod error;
mod files;
mod kernels;
mod linear;
mod norm;
mod pair;
mod positions;
mod quantised;
mod vector;
mod vocabulary;
mod weights;

use std::path::Path;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::config::Config;
use crate::encoder::Encoder;
pub use crate::error::ModelError;
pub use crate::files::FILES;
use crate::files::{CONFIG, TOKENIZER, WEIGHTS};
pub use crate::linear::Precision;
pub use crate::pair::Pair;
use crate::vocabulary::Vocabulary;

/// More would fall out of the cache between two layers.
const BATCH_TOKENS: usize = 256;

pub struct Classifier {
    config: Config,
    vocabulary: Vocabulary,
    encoder: Encoder,
    /// Its own, so that no thread of the caller's runtime ever multiplies matrices.
    threads: ThreadPool,
}

impl Classifier {
    /// It uses every core, unless `RAYON_NUM_THREADS` says otherwise.
    pub fn open(folder: &Path, precision: Precision) -> Result<Self, ModelError> {
        let config = Config::read(&folder.join(CONFIG))?;
        let named = ThreadPoolBuilder::new().thread_name(|n| format!("entailment-{n}"));
        let threads = named.build().map_err(ModelError::computing)?;
        let (vocabulary, encoder) = threads.join(
            || Vocabulary::read(&folder.join(TOKENIZER)),
            || Encoder::read(&folder.join(WEIGHTS), &config, precision),
        );
        Ok(Self {
            vocabulary: vocabulary?,
            encoder: encoder?,
            config,
            threads,
        })
    }

    /// The most tokens that a premise and its hypothesis may have together.
    pub fn window(&self) -> usize {
        self.config.max_position_embeddings - Vocabulary::MARKS
    }

    pub fn count_tokens(&self, text: &str) -> Result<usize, ModelError> {
        Ok(self.vocabulary.words(text)?.len())
    }

    /// The probability of entailment for each.
    ///
    /// A pair that is longer than the window is refused, never cut. No pair affects another's result.
    pub fn classify(&self, pairs: &[Pair]) -> Result<Vec<f64>, ModelError> {
        let encoded = |pair: &Pair| {
            let ids = self.vocabulary.pair(pair)?;
            let (tokens, window) = (ids.len() - Vocabulary::MARKS, self.window());
            match tokens > window {
                true => Err(ModelError::TooLong { tokens, window }),
                false => Ok(ids),
            }
        };
        let all = pairs.iter().map(encoded).collect::<Result<Vec<_>, _>>()?;
        let batches = batches(&all, self.threads.current_num_threads());
        let logits = batches.into_par_iter().map(|own| self.encoder.logits(own));
        let logits = self
            .threads
            .install(|| logits.collect::<Result<Vec<_>, _>>())?;
        let each = logits
            .iter()
            .flat_map(|own| own.chunks(self.config.labels()));
        each.map(|own| self.config.entailment(own)).collect()
    }
}

/// Short pairs pass through the model together, so that its weights are read once for them all.
fn batches(mut all: &[Vec<u32>], threads: usize) -> Vec<&[Vec<u32>]> {
    let most = BATCH_TOKENS.min(all.iter().map(Vec::len).sum::<usize>() / threads);
    let mut batches = Vec::new();
    while !all.is_empty() {
        let mut tokens = 0;
        let fitting = all.iter().take_while(|own| {
            tokens += own.len();
            tokens <= most
        });
        let (batch, rest) = all.split_at(fitting.count().max(1));
        batches.push(batch);
        all = rest;
    }
    batches
}
