//! What the stages need of the judge that runs in process. Only the command links one.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tribunal_core::claim::Claim;
use tribunal_core::evidence::Passage;
use tribunal_core::reply::Judgement;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::run::failure::Failure;

#[async_trait]
pub trait BuiltinJudge: Send + Sync {
    /// `model` is its name on the hub.
    async fn weigh(
        &self,
        model: &str,
        claim: &Claim,
        passages: &[Passage],
    ) -> Result<Weighed, Failure>;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weighed {
    pub judgement: Judgement,
    pub doubt: Option<Doubt>,
    /// The model that ran, which a folder can make another than the one that was named.
    pub model: String,
}
