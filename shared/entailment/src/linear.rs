//! A dense layer, at either precision.

use rten_gemm::{BiasVector, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

use crate::ModelError;
use crate::kernels::FLOATS;
use crate::quantised::Quantised;
use crate::weights::Weights;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// 32-bit floats throughout.
    Full,
    /// 8-bit integers for the large products.
    Fast,
}

pub(crate) struct Linear {
    inputs: usize,
    bias: Vec<f32>,
    matrix: Packed,
}

enum Packed {
    Floats(PackedBMatrix<f32>),
    Integers(Quantised),
}

impl Linear {
    /// Several layers with one input become one, with their outputs side by side.
    pub fn read(
        weights: &Weights,
        names: &[String],
        [outputs, inputs]: [usize; 2],
        precision: Precision,
    ) -> Result<Self, ModelError> {
        let (mut rows, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            rows.extend(weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(weights.tensor(&format!("{name}.bias"), &[outputs])?);
        }
        Ok(Self::new(rows, bias, precision))
    }

    /// There is one of `rows` for each output.
    pub fn new(mut rows: Vec<f32>, bias: Vec<f32>, precision: Precision) -> Self {
        let inputs = rows.len() / bias.len();
        let matrix = match precision {
            Precision::Full => {
                let rows = Matrix::from_data([bias.len(), inputs], &rows[..]);
                Packed::Floats(FLOATS.with(|own| own.prepack_b(rows.transposed())))
            }
            Precision::Fast => Packed::Integers(Quantised::new(&mut rows, inputs)),
        };
        Self {
            inputs,
            bias,
            matrix,
        }
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>, ModelError> {
        let mut output = vec![0.0; rows.len() / self.inputs * self.outputs()];
        self.write(rows, &mut output)?;
        Ok(output)
    }

    pub fn write(&self, rows: &[f32], output: &mut [f32]) -> Result<(), ModelError> {
        match &self.matrix {
            Packed::Integers(matrix) => matrix.multiply(rows, &self.bias, output),
            Packed::Floats(matrix) => {
                let rows = Matrix::from_data([rows.len() / self.inputs, self.inputs], rows);
                let options = GemmOptions {
                    bias: Some(BiasVector::Row(&self.bias)),
                    ..GemmOptions::default()
                };
                let (a, b) = (GemmInputA::Unpacked(rows), GemmInputB::Packed(matrix));
                Ok(FLOATS.with(|own| own.gemm(output, a, b, options))?)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The root of the squared error, as a share of that of the exact result.
    fn error(precision: Precision, inputs: usize, outlier: f32) -> f32 {
        let mut random = fastrand::Rng::with_seed(7);
        let mut some = |count| -> Vec<f32> { (0..count).map(|_| random.f32() - 0.5).collect() };
        let (mut weights, bias, mut rows) = (some(37 * inputs), some(37), some(11 * inputs));
        // As in the real model, an input that is huge has next to no weight.
        rows.iter_mut().step_by(inputs).for_each(|x| *x = outlier);
        weights.iter_mut().step_by(inputs).for_each(|w| *w = 0.0);
        let exact = rows.chunks(inputs).flat_map(|row| {
            let dot = |own: &[f32]| own.iter().zip(row).map(|(w, x)| w * x).sum::<f32>();
            let each = weights.chunks(inputs).zip(&bias);
            each.map(|(own, bias)| dot(own) + bias).collect::<Vec<_>>()
        });
        let exact: Vec<f32> = exact.collect();
        let found = Linear::new(weights, bias, precision).apply(&rows).unwrap();
        assert_eq!(found.len(), exact.len());
        let off: f32 = exact.iter().zip(&found).map(|(a, b)| (a - b).powi(2)).sum();
        (off / exact.iter().map(|a| a * a).sum::<f32>()).sqrt()
    }

    #[test]
    fn both_precisions_give_the_product_at_every_models_width() {
        for inputs in [16, 384, 768, 1024, 1536, 3072] {
            assert!(error(Precision::Full, inputs, 0.0) < 1e-5, "{inputs}");
            assert!(error(Precision::Fast, inputs, 0.0) < 0.03, "{inputs}");
        }
    }

    #[test]
    fn one_huge_input_does_not_drown_the_others() {
        assert!(error(Precision::Fast, 3072, 30.0) < 0.05);
    }

    #[test]
    fn a_row_of_zeros_gives_the_bias() {
        let layer = Linear::new(vec![0.0; 32], vec![1.5, -2.0], Precision::Fast);
        assert_eq!(layer.apply(&[0.0; 16]).unwrap(), [1.5, -2.0]);
    }
}
