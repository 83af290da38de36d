//! The probability that a statement's signs come to.

use crate::Signs;
use crate::calibration::{BIAS, WEIGHTS};

impl Signs {
    /// That a careful reader would find the statement supported, where half of all are.
    pub fn probability(&self) -> f64 {
        let terms = self.values().into_iter().zip(WEIGHTS.values());
        let log_odds = BIAS + terms.map(|(value, weight)| value * weight).sum::<f64>();
        1.0 / (1.0 + (-log_odds).exp())
    }

    fn values(&self) -> [f64; 6] {
        [
            self.narrow,
            self.wide,
            self.absent_words,
            self.absent_names,
            self.altered_copy,
            self.lone_denial,
        ]
    }
}
