//! What the stages need of the judge that runs in process. Only the command links one.

use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tribunal_core::claim::Claim;
use tribunal_core::evidence::Passage;
use tribunal_core::reply::Judgement;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::run::failure::Failure;

#[async_trait]
pub trait BuiltinJudge: Send + Sync {
    /// One for each of `claims`. `model` is its name on the hub.
    async fn weigh(
        &self,
        model: &str,
        claims: Vec<Submission>,
        passages: Arc<[Passage]>,
    ) -> Result<Vec<Weighed>, Failure>;
}

#[derive(Debug, Clone, Serialize)]
pub struct Submission {
    pub claim: Claim,
    /// Whether its sentence names a source, which is then no mere find of a search.
    pub cites: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weighed {
    pub judgement: Judgement,
    pub doubt: Option<Doubt>,
    /// The model that ran, which a folder can make another than the one that was named.
    pub model: String,
}
