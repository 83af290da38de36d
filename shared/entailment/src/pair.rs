//! What the model is asked.

#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Pair {
    pub premise: String,
    pub hypothesis: String,
}
