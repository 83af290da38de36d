//! Matrix products in 8-bit integers.
//!
//! A few of DeBERTa's activations are hundreds of times the rest, which one scale for a row would
//! round to nothing. So both sides are first turned by one Hadamard matrix. That leaves their
//! product as it was, and spreads each outlier over many places.

use rten_gemm::{GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use crate::ModelError;
use crate::kernels::INTEGERS;
use crate::vector::{LANES, vectorised};

type Vector = [f32; LANES];

/// Adding this leaves a small float's nearest integer in its low bits. A cast would check its range,
/// one number at a time.
const ROUNDER: f32 = 12_582_912.0;

pub(crate) struct Quantised {
    packed: PackedBMatrix<i8>,
    /// For each output: what one step of its weights is worth, and their sum.
    steps: Vec<f32>,
    sums: Vec<f32>,
}

impl Quantised {
    pub fn new(rows: &mut [f32], inputs: usize) -> Self {
        // Without dot-product instructions, pairs of products are added in 16 bits.
        let highest = if INTEGERS.with(|own| own.may_saturate()) {
            63.0
        } else {
            127.0
        };
        let mut integers = vec![0; rows.len()];
        let each = rows.chunks_exact_mut(inputs);
        let (steps, sums) = (each.zip(integers.chunks_exact_mut(inputs)))
            .map(|(row, integers)| weights(row, highest, integers))
            .unzip();
        let matrix = Matrix::from_data([integers.len() / inputs, inputs], &integers[..]);
        Self {
            packed: INTEGERS.with(|own| own.prepack_b(matrix.transposed())),
            steps,
            sums,
        }
    }

    pub fn multiply(
        &self,
        rows: &[f32],
        bias: &[f32],
        output: &mut [f32],
    ) -> Result<(), ModelError> {
        let count = output.len() / bias.len();
        let inputs = rows.len() / count;
        let (mut integers, mut turned) = (vec![0; rows.len()], vec![0.0; inputs]);
        let each = rows
            .chunks_exact(inputs)
            .zip(integers.chunks_exact_mut(inputs));
        let scales = each.map(|(row, integers)| {
            turned.copy_from_slice(row);
            activations(&mut turned, integers)
        });
        let scales: Vec<(f32, f32)> = scales.collect();
        let mut products = Vec::with_capacity(output.len());
        let products = &mut products.spare_capacity_mut()[..output.len()];
        // Left to itself, the kernel would pack them again for each block of outputs.
        let packed =
            INTEGERS.with(|own| own.prepack_a(Matrix::from_data([count, inputs], &integers[..])));
        let (a, b) = (
            GemmInputA::Packed(&packed),
            GemmInputB::Packed(&self.packed),
        );
        let products =
            INTEGERS.with(|own| own.gemm_uninit(products, a, b, GemmUninitOptions::default()))?;
        let each = output
            .chunks_exact_mut(bias.len())
            .zip(products.chunks_exact(bias.len()));
        for ((output, products), (least, step)) in each.zip(scales) {
            let columns = self.steps.iter().zip(&self.sums).zip(bias);
            let cells = output.iter_mut().zip(products).zip(columns);
            vectorised(
                #[inline(always)]
                || {
                    for ((cell, &product), ((own_step, sum), bias)) in cells {
                        *cell = (product as f32 * step + least * sum) * own_step + bias;
                    }
                },
            );
        }
        Ok(())
    }
}

/// Gives the step, which also undoes the growth from turning both sides, and the integers' sum.
fn weights(row: &mut [f32], highest: f32, integers: &mut [i8]) -> (f32, f32) {
    vectorised(
        #[inline(always)]
        || {
            turn(row);
            let (least, most) = MinMax::new(row).dispatch();
            let step = most.max(-least).max(1e-20) / highest;
            let (scale, mut sum) = (step.recip(), 0);
            for (integer, value) in integers.iter_mut().zip(&*row) {
                *integer = (value * scale + ROUNDER).to_bits() as i8;
                sum += i32::from(*integer);
            }
            (step / mixed(row.len()) as f32, sum as f32)
        },
    )
}

/// Gives the value of zero, and the step.
fn activations(row: &mut [f32], integers: &mut [u8]) -> (f32, f32) {
    vectorised(
        #[inline(always)]
        || {
            turn(row);
            let (least, most) = MinMax::new(row).dispatch();
            let step = (most - least).max(1e-20) / 255.0;
            let scale = step.recip();
            for (integer, value) in integers.iter_mut().zip(&*row) {
                *integer = ((value - least) * scale + ROUNDER).to_bits() as u8;
            }
            (least, step)
        },
    )
}

/// How many of a row's values are mixed with each other.
fn mixed(width: usize) -> usize {
    4_usize.pow((width / LANES).trailing_zeros() / 2)
}

/// It mixes whole vectors, so that no value has to change its lane, and takes two steps at a time.
#[inline(always)]
fn turn(row: &mut [f32]) {
    let count = mixed(row.len());
    let (vectors, _) = row.as_chunks_mut::<LANES>();
    let mut apart = 1;
    while 4 * apart <= count {
        for group in vectors.chunks_exact_mut(4 * apart) {
            let (low, high) = group.split_at_mut(2 * apart);
            let ((a, b), (c, d)) = (low.split_at_mut(apart), high.split_at_mut(apart));
            for ((a, b), (c, d)) in a.iter_mut().zip(b).zip(c.iter_mut().zip(d)) {
                let (low, high) = (sum_and_difference(*a, *b), sum_and_difference(*c, *d));
                (*a, *c) = sum_and_difference(low.0, high.0);
                (*b, *d) = sum_and_difference(low.1, high.1);
            }
        }
        apart *= 4;
    }
}

#[inline(always)]
fn sum_and_difference(a: Vector, b: Vector) -> (Vector, Vector) {
    let (mut sum, mut difference) = (a, a);
    for lane in 0..LANES {
        sum[lane] += b[lane];
        difference[lane] -= b[lane];
    }
    (sum, difference)
}
