//! Gathers evidence for one round of a sitting, or for a review, and looks references up.

use std::process::ExitCode;

use serde_json::json;
use tribunal_aws::{Deployment, function};
use tribunal_pipeline::Errand;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    tribunal_build::identify();
    function::serve(
        Deployment::stages,
        async |stages, Errand { step, turn }: &Errand, deadline| {
            Ok(json!(step.then(match *turn {
                Some(turn) => stages.look_up(&step.run, turn, deadline).await?,
                None => stages.search(step, deadline).await?,
            })))
        },
    )
    .await
}
