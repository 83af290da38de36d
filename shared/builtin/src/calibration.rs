//! Written by `tests/calibrate`.

use crate::Signs;

/// The probability from which a statement passes.
pub const SURE: f64 = 0.7822;
pub(crate) const BIAS: f64 = 1.1968;
pub(crate) const WEIGHTS: Signs = Signs {
    narrow: 0.1343,
    wide: 0.1250,
    absent_words: -0.9264,
    absent_names: -0.5544,
    altered_copy: -0.4605,
    lone_denial: -0.8491,
};
