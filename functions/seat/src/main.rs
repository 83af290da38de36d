//! One seat of a review. The stack deploys this three times, and names each with `TRIBUNAL_SEAT`.

use std::process::ExitCode;

use serde_json::json;
use tribunal_aws::{Deployment, function};
use tribunal_core::refusal::Refusal;
use tribunal_core::review::Seat;
use tribunal_pipeline::{Stages, Step};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    tribunal_build::identify();
    function::serve(parts, async |(stages, seat), step: &Step, deadline| {
        Ok(json!(
            step.then(stages.seat(&step.run, *seat, deadline).await?)
        ))
    })
    .await
}

fn parts(deployment: &Deployment) -> Result<(Stages, Seat), Refusal> {
    let seat = deployment.settings().get("TRIBUNAL_SEAT");
    let unnamed = || Refusal::invalid("TRIBUNAL_SEAT must be X, Z or CS. Correct it.");
    let seat = seat.and_then(Seat::named).ok_or_else(unnamed)?;
    Ok((deployment.stages()?, seat))
}
