//! The runner on Step Functions.

use serde_json::json;
use tribunal_aws::Workflow;
use tribunal_core::claim::case::Next;
use tribunal_pipeline::{Launch, Runner, Step};

use crate::cloud::{Cloud, unique_name};
use crate::runs::new_key;

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_AWS_ENDPOINT"]
async fn a_run_is_one_named_execution_that_can_be_followed_and_stopped() {
    let cloud = Cloud::new().await;
    let wait = json!({ "Type": "Wait", "Seconds": 3_000, "End": true });
    let definition = json!({ "StartAt": "Wait", "States": { "Wait": wait } });
    let create = cloud
        .aws
        .states()
        .create_state_machine()
        .name(unique_name());
    let create = create.role_arn("arn:aws:iam::000000000000:role/test");
    let created = create
        .definition(definition.to_string())
        .send()
        .await
        .unwrap();
    let workflow = Workflow::new(&cloud.aws, &created.state_machine_arn);
    let run = new_key();
    let launch = Launch {
        first: Step::first(&run, 0).then(Next::Extract),
        evidence_bytes: 0,
    };

    assert_eq!(workflow.has_ended(&run).await, Ok(false));
    assert_eq!(workflow.stop(&run).await, Ok(()));
    cloud.calls();
    for _ in 0..2 {
        assert_eq!(workflow.launch(&launch).await, Ok(()));
    }
    assert!(
        cloud
            .calls()
            .iter()
            .all(|call| call.request["name"] == run.as_str())
    );
    assert_eq!(workflow.has_ended(&run).await, Ok(false));
    assert_eq!(workflow.stop(&run).await, Ok(()));
    assert_eq!(workflow.has_ended(&run).await, Ok(true));

    cloud.deny("StartExecution");
    let error = workflow.launch(&launch).await.unwrap_err();
    assert_eq!(error.0, "Step Functions: AccessDeniedException");
}
