//! Written by `tests/calibrate`.

use crate::Signs;

/// The probability from which a statement passes.
pub const SURE: f64 = 0.7812;
pub(crate) const BIAS: f64 = 1.1978;
pub(crate) const WEIGHTS: Signs = Signs {
    narrow: 0.1329,
    wide: 0.1255,
    absent_words: -0.9324,
    absent_names: -0.5595,
    altered_copy: -0.4612,
    lone_denial: -0.8517,
};
