//! DeBERTa's attention, which weighs content against content, and each against the distance.

use rayon::prelude::*;
use rten_gemm::{GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensor};
use rten_vecmath::Softmax;

use crate::ModelError;
use crate::kernels::FLOATS;
use crate::positions::Buckets;
use crate::vector::{LANES, add, vectorised};

/// Tokens that are weighed against the distances at once. Fewer meet fewer distances.
const BLOCK: usize = 48;

pub(crate) struct Attention {
    heads: usize,
    /// For a query to meet the distance to each key, and for a key to meet that to each query.
    to_keys: Distances,
    to_queries: Distances,
}

struct Distances {
    buckets: Buckets,
    /// A column for each bucket. They never change, so they are projected once and not for each pair.
    projected: NdTensor<f32, 2>,
}

impl Attention {
    /// `positions` has the query, key and value of each position embedding side by side.
    pub fn new(positions: &[f32], buckets: Buckets, heads: usize) -> Self {
        let (count, width) = (buckets.count(), positions.len() / buckets.count() / 3);
        let cell = |bucket: usize, at: usize| positions[bucket * 3 * width + at];
        let to_keys = Distances {
            buckets: buckets.reversed(),
            projected: NdTensor::from_fn([width, count], |[at, b]| cell(count - 1 - b, width + at)),
        };
        let projected = NdTensor::from_fn([width, count], |[at, b]| cell(b, at));
        Self {
            heads,
            to_keys,
            to_queries: Distances { buckets, projected },
        }
    }

    /// Adds what each of the first `wanted` tokens gathers from all. `tokens` is laid out as `positions`.
    pub fn gather(
        &self,
        tokens: &[f32],
        wanted: usize,
        gathered: &mut Vec<f32>,
    ) -> Result<(), ModelError> {
        let width = self.to_keys.projected.size(0);
        let tokens = Matrix::from_data([tokens.len() / (3 * width), 3 * width], tokens);
        let heads = (0..self.heads).into_par_iter();
        let heads = heads.map(|head| self.head(tokens, head, wanted));
        let heads: Vec<Vec<f32>> = heads.collect::<Result<_, _>>()?;
        let size = width / self.heads;
        for token in 0..wanted {
            for head in &heads {
                gathered.extend_from_slice(&head[token * size..][..size]);
            }
        }
        Ok(())
    }

    fn head(&self, tokens: Matrix, head: usize, wanted: usize) -> Result<Vec<f32>, ModelError> {
        let (count, size) = (tokens.size(0), tokens.size(1) / 3 / self.heads);
        let part = |part: usize, rows: usize| {
            let start = (part * self.heads + head) * size;
            tokens.slice((..rows, start..start + size))
        };
        let (queries, keys, values) = (part(0, wanted), part(1, count), part(2, count));
        // Three scores are summed, so the usual divisor is three times as large.
        let scale = (3.0 * size as f32).sqrt().recip();
        let mut scores = self.to_keys.scores(queries, head, count, scale)?;
        let by_key = self.to_queries.scores(keys, head, wanted, scale)?;
        add_transposed(&mut scores, &by_key, count);
        multiply(queries, keys.transposed(), (scale, 1.0), &mut scores)?;
        for row in scores.chunks_exact_mut(count) {
            Softmax::new_mut(row).dispatch();
        }
        let mut gathered = vec![0.0; wanted * size];
        let shares = Matrix::from_data([wanted, count], &scores[..]);
        multiply(shares, values, (1.0, 0.0), &mut gathered)?;
        Ok(gathered)
    }
}

impl Distances {
    /// A row for each of `tokens`: its score against its distance to each of the first `others`.
    fn scores(
        &self,
        tokens: Matrix,
        head: usize,
        others: usize,
        scale: f32,
    ) -> Result<Vec<f32>, ModelError> {
        let [count, size] = tokens.shape();
        let (mut scores, mut products) = (Vec::with_capacity(count * others), Vec::new());
        for start in (0..count).step_by(BLOCK) {
            let block = start..count.min(start + BLOCK);
            let first = self.buckets.seen_from(block.end - 1, others)[0] as usize;
            let last = self.buckets.seen_from(start, others)[others - 1] as usize;
            // The kernel is slow on a part of a tile.
            let width = (last + 1 - first)
                .next_multiple_of(2 * LANES)
                .min(self.buckets.count());
            let first = first.min(self.buckets.count() - width);
            let met = (head * size..(head + 1) * size, first..first + width);
            products.resize(block.len() * width, 0.0);
            let rows = tokens.slice(block.clone());
            multiply(rows, self.projected.slice(met), (scale, 0.0), &mut products)?;
            for (own, row) in block.zip(products.chunks_exact(width)) {
                pick(row, first, self.buckets.seen_from(own, others), &mut scores);
            }
        }
        Ok(scores)
    }
}

/// Near tokens have consecutive buckets, which are copied at once.
fn pick(row: &[f32], first: usize, buckets: &[u32], picked: &mut Vec<f32>) {
    for some in buckets.chunks(LANES) {
        let start = some[0] as usize - first;
        match row[start..].first_chunk::<LANES>() {
            Some(run) if some.len() == LANES && some[LANES - 1] - some[0] == LANES as u32 - 1 => {
                picked.extend_from_slice(run);
            }
            _ => picked.extend(some.iter().map(|&bucket| row[bucket as usize - first])),
        }
    }
}

fn add_transposed(scores: &mut [f32], other: &[f32], columns: usize) {
    let other = Matrix::from_data([columns, scores.len() / columns], other);
    let turned = other.transposed().to_vec();
    vectorised(
        #[inline(always)]
        || add(scores, &turned),
    );
}

/// `output = alpha * a * b + beta * output`
fn multiply(
    a: Matrix,
    b: Matrix,
    (alpha, beta): (f32, f32),
    output: &mut [f32],
) -> Result<(), ModelError> {
    let options = GemmOptions {
        alpha,
        beta,
        ..GemmOptions::default()
    };
    let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Unpacked(b));
    Ok(FLOATS.with(|own| own.gemm(output, a, b, options))?)
}
