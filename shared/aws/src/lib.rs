//! Tribunal on AWS: DynamoDB, Secrets Manager, Step Functions, Bedrock signing and sealing.
//!
//! No other crate knows the AWS SDK. An error from here names a service and its error code, never
//! its message, which can quote a request.

mod bucket;
mod clients;
mod deployment;
mod dynamo;
mod environment;
pub mod function;
mod http;
mod logging;
mod metrics;
mod reader;
mod sealing;
mod secret;
mod services;
mod signer;
mod smoke_key;
mod workflow;

use std::sync::Arc;

use tribunal_core::refusal::Refusal;
use tribunal_models::Signer;
use tribunal_store::{AccessKeys, Records};

pub use crate::clients::Aws;
pub use crate::deployment::Deployment;
pub use crate::dynamo::{DynamoLimits, DynamoRecords, DynamoRuns};
pub use crate::sealing::{Sealed, Sealer};
pub use crate::secret::{Freshness, Secret};
pub use crate::services::SecretServices;
pub use crate::signer::SigV4;
pub use crate::workflow::Workflow;

/// What a stack's records table holds.
pub struct TableStores {
    pub records: Arc<dyn Records>,
    pub keys: AccessKeys,
}

/// Reaches a stack's records table from an operator's machine, with the usual AWS credentials.
pub async fn stores_for_table(records_table: &str) -> Result<TableStores, Refusal> {
    let aws = Aws::from_profile().await;
    if aws.region().is_none() {
        return Err(Refusal::invalid(
            "No AWS region is set. Set AWS_REGION to the stack's region, or choose a profile with \
             AWS_PROFILE.",
        ));
    }
    let records = Arc::new(DynamoRecords::new(&aws, records_table));
    let keys = AccessKeys::new(records.clone());
    Ok(TableStores { records, keys })
}

/// Signs for Bedrock with the usual AWS credentials, which are not looked for until first use.
pub async fn signer() -> Arc<dyn Signer> {
    Arc::new(SigV4::new(&Aws::from_profile().await))
}
