//! What a statement is judged by.

use serde::Serialize;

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
