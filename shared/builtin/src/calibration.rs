//! Written by `tests/calibrate`.

use crate::Signs;

/// The probability from which a statement passes.
pub const SURE: f64 = 0.8423;
pub(crate) const BIAS: f64 = 1.2044;
pub(crate) const WEIGHTS: Signs = Signs {
    narrow: 0.1113,
    wide: 0.1709,
    absent_words: -1.2813,
    absent_names: -0.4068,
    altered_copy: -0.5303,
    lone_denial: -0.3438,
};
