//! Written by `tests/calibrate`.

use crate::Signs;

/// The probability from which a statement passes.
pub const SURE: f64 = 0.7782;
pub(crate) const BIAS: f64 = 1.2059;
pub(crate) const WEIGHTS: Signs = Signs {
    narrow: 0.1327,
    wide: 0.1208,
    absent_words: -0.8143,
    absent_names: -0.6144,
    altered_copy: -0.4811,
    lone_denial: -0.4699,
};
