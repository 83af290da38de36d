//! What a statement is judged by, and the probability that this comes to.

use serde::Serialize;

use crate::calibration::{BIAS, WEIGHTS};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Signs {
    /// The model's log-odds, on the sentences that hold its words, and on those with their context.
    pub narrow: f64,
    pub wide: f64,
    /// The share of its words that the former lack.
    pub absent_words: f64,
    /// The logarithm of one more than the count of its names that the latter lack.
    pub absent_names: f64,
    /// One where it copies a sentence but for a few words, which the model is apt to skim.
    pub altered_copy: f64,
    /// One where it denies something, and its sentences deny nothing.
    pub lone_denial: f64,
}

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
