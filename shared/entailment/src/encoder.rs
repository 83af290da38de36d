//! The network, from tokens to the score of each label.

use std::path::Path;

use rayon::prelude::*;

use crate::attention::Attention;
use crate::config::Config;
use crate::linear::Linear;
use crate::norm::LayerNorm;
use crate::positions::Buckets;
use crate::vector::{add, gelu};
use crate::weights::Weights;
use crate::{ModelError, Precision};

const WORDS: &str = "deberta.embeddings.word_embeddings.weight";
/// Tokens that pass through a layer together: enough to repay reading its weights, and few enough
/// to stay in the cache.
const MOST_ROWS: usize = 128;
const KERNEL_ROWS: usize = 8;

pub(crate) struct Encoder {
    weights: Weights,
    width: usize,
    word_norm: LayerNorm,
    layers: Vec<Layer>,
    pooler: Linear,
    classifier: Linear,
}

struct Layer {
    /// Gives each token's query, key and value.
    projection: Linear,
    attention: Attention,
    mix: Linear,
    mix_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    narrow_norm: LayerNorm,
}

impl Encoder {
    pub fn read(path: &Path, config: &Config, precision: Precision) -> Result<Self, ModelError> {
        let (weights, width) = (Weights::open(path)?, config.hidden_size);
        let shape = [2 * config.position_buckets, width];
        let mut positions = weights.tensor("deberta.encoder.rel_embeddings.weight", &shape)?;
        LayerNorm::read(&weights, "deberta.encoder", config)?.apply(&mut positions);
        let layers = (0..config.num_hidden_layers).into_par_iter();
        let layers = layers.map(|n| Layer::read(&weights, n, &positions, config, precision));
        let exact = |name: &str, outputs| {
            Linear::read(
                &weights,
                &[name.to_owned()],
                [outputs, width],
                Precision::Full,
            )
        };
        Ok(Self {
            width,
            word_norm: LayerNorm::read(&weights, "deberta.embeddings", config)?,
            layers: layers.collect::<Result<_, _>>()?,
            pooler: exact("pooler.dense", width)?,
            classifier: exact("classifier", config.labels())?,
            weights,
        })
    }

    /// Each pair's, one after another.
    pub fn logits(&self, pairs: &[Vec<u32>]) -> Result<Vec<f32>, ModelError> {
        let lengths = Vec::from_iter(pairs.iter().map(Vec::len));
        let mut tokens = Vec::with_capacity(lengths.iter().sum::<usize>() * self.width);
        for start in pairs.iter().flatten().map(|&id| id as usize * self.width) {
            tokens.extend(self.weights.values(WORDS, start..start + self.width)?);
        }
        self.word_norm.apply(&mut tokens);
        let mut projected = vec![0.0; 3 * tokens.len()];
        for (number, layer) in (1..).zip(&self.layers) {
            let is_last = number == self.layers.len();
            layer.apply(&mut tokens, &mut projected, &lengths, is_last)?;
        }
        let mut pooled = self.pooler.apply(&tokens)?;
        gelu(&mut pooled);
        self.classifier.apply(&pooled)
    }
}

impl Layer {
    fn read(
        weights: &Weights,
        number: usize,
        positions: &[f32],
        config: &Config,
        precision: Precision,
    ) -> Result<Self, ModelError> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("deberta.encoder.layer.{number}.{part}");
        let dense = |part, shape| Linear::read(weights, &[name(part)], shape, precision);
        let parts = ["query", "key", "value"].map(|p| name(&format!("attention.self.{p}_proj")));
        let projection = Linear::read(weights, &parts, [width, width], precision)?;
        let (positions, heads) = (projection.apply(positions)?, config.num_attention_heads);
        Ok(Self {
            projection,
            attention: Attention::new(&positions, Buckets::new(config), heads),
            mix: dense("attention.output.dense", [width, width])?,
            mix_norm: LayerNorm::read(weights, &name("attention.output"), config)?,
            widen: dense("intermediate.dense", [wide, width])?,
            narrow: dense("output.dense", [width, wide])?,
            narrow_norm: LayerNorm::read(weights, &name("output"), config)?,
        })
    }

    /// The labels are read from a pair's first token alone, so the last layer leaves only those.
    fn apply(
        &self,
        tokens: &mut Vec<f32>,
        projected: &mut [f32],
        lengths: &[usize],
        is_last: bool,
    ) -> Result<(), ModelError> {
        let width = self.mix.outputs();
        let block = block_rows(tokens.len() / width) * width;
        let blocks = tokens
            .par_chunks(block)
            .zip(projected.par_chunks_mut(3 * block));
        blocks.try_for_each(|(tokens, projected)| self.projection.write(tokens, projected))?;
        let (mut gathered, mut start) = (Vec::with_capacity(tokens.len()), 0);
        for (pair, &length) in lengths.iter().enumerate() {
            let own = &projected[3 * start..][..3 * length * width];
            self.attention
                .gather(own, if is_last { 1 } else { length }, &mut gathered)?;
            if is_last {
                tokens.copy_within(start..start + width, pair * width);
            }
            start += length * width;
        }
        tokens.truncate(gathered.len());
        let blocks = tokens.par_chunks_mut(block).zip(gathered.par_chunks(block));
        blocks.try_for_each(|(tokens, gathered)| {
            add(tokens, &self.mix.apply(gathered)?);
            self.mix_norm.apply(tokens);
            let mut wide = self.widen.apply(tokens)?;
            gelu(&mut wide);
            add(tokens, &self.narrow.apply(&wide)?);
            self.narrow_norm.apply(tokens);
            Ok(())
        })
    }
}

/// Blocks of one size, so that the threads finish together.
fn block_rows(tokens: usize) -> usize {
    let blocks = tokens.div_ceil(MOST_ROWS);
    tokens.div_ceil(blocks).next_multiple_of(KERNEL_ROWS)
}
