//! Rules on a sitting's claims, and tells the workflow what comes next.

use std::process::ExitCode;

use serde_json::json;
use tribunal_aws::{Deployment, function};
use tribunal_pipeline::Step;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    tribunal_build::identify();
    function::serve(Deployment::stages, async |stages, step: &Step, deadline| {
        Ok(json!(step.then(stages.judge(step, deadline).await?)))
    })
    .await
}
