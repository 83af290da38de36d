//! The resources that `template.yaml` names to a function, as the parts that use them.

pub(crate) mod standalone;

use std::sync::Arc;
use std::time::Duration;

use secrecy::SecretString;
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;
use tribunal_documents::{Reader, TextOnly, Uploads};
use tribunal_pipeline::{FixedServices, Runs, Stages};
use tribunal_store::{AccessKeys, History, MemoryRuns, RunStore, Stores};

use crate::bucket::Bucket;
use crate::clients::Aws;
use crate::dynamo::{DynamoLimits, DynamoRecords, DynamoRouteStates, DynamoRuns};
use crate::environment::required;
use crate::reader::ReadFunction;
use crate::sealing::Sealer;
use crate::secret::{Freshness, Secret};
use crate::services::{SecretServices, is_key_variable};
use crate::signer::SigV4;
use crate::smoke_key::{self, WithSmokeKey};
use crate::workflow::Workflow;

const EXTRA_SETTINGS: &str = "TRIBUNAL_EXTRA_SETTINGS";
const SAM_LOCAL: &str = "AWS_SAM_LOCAL";
const RUNS_TABLE: &str = "TRIBUNAL_RUNS_TABLE";
const RECORDS_TABLE: &str = "TRIBUNAL_RECORDS_TABLE";

/// Nothing here does I/O, so a function is ready as soon as its process is.
pub struct Deployment {
    settings: Settings,
    aws: Aws,
    /// Under `sam local` there is no stack, and runs are kept here.
    memory: Option<Arc<MemoryRuns>>,
}

impl Deployment {
    pub fn new(environment: &Settings) -> Result<Self, Refusal> {
        let aws = Aws::from_settings(environment)?;
        let settings = with_extra(environment)?;
        let memory = environment.get(SAM_LOCAL).map(|_| Arc::default());
        Ok(Self {
            settings,
            aws,
            memory,
        })
    }

    pub(crate) fn is_standalone(&self) -> bool {
        self.memory.is_some()
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn run_store(&self) -> Result<Arc<dyn RunStore>, Refusal> {
        if let Some(memory) = &self.memory {
            return Ok(memory.clone());
        }
        let sealer = Sealer::new(self.secret("TRIBUNAL_SEALING_SECRET")?);
        let key_sealer = self.secret("TRIBUNAL_CALLER_KEYS_SECRET").ok();
        let key_sealer = key_sealer.map(Sealer::new);
        let table = required(&self.settings, RUNS_TABLE)?;
        let runs = DynamoRuns::new(&self.aws, table, sealer, key_sealer);
        Ok(Arc::new(runs))
    }

    pub fn history(&self) -> Result<History, Refusal> {
        if self.is_standalone() {
            return Ok(standalone::stores().history());
        }
        Ok(History::new(self.records(RECORDS_TABLE)?))
    }

    /// For the functions that call models.
    pub fn stages(&self) -> Result<Stages, Refusal> {
        if self.is_standalone() {
            return Ok(Stages::new(self.run_store()?, self.fixed_services()?, None));
        }
        let services = SecretServices::new(
            self.settings.clone(),
            Arc::new(SigV4::new(&self.aws)),
            Arc::new(DynamoRouteStates::new(
                &self.aws,
                required(&self.settings, RUNS_TABLE)?,
            )),
            self.secret("TRIBUNAL_MODEL_KEYS_SECRET")?,
            self.secret("TRIBUNAL_SEARCH_KEYS_SECRET").ok(),
        )
        .with_reader(self.reader());
        let (store, counters) = (self.run_store()?, self.limits()?);
        Ok(Stages::new(store, Arc::new(services), Some(counters)))
    }

    /// For ingress and search. With no stack there is no read function, and only text is read.
    pub fn reader(&self) -> Arc<dyn Reader> {
        match self.read_function() {
            Some(function) => Arc::new(function),
            None => Arc::new(TextOnly),
        }
    }

    /// For ingress.
    pub fn uploads(&self) -> Option<Arc<dyn Uploads>> {
        let name = self.settings.get("TRIBUNAL_UPLOADS_BUCKET")?;
        Some(Arc::new(Bucket::new(
            &self.aws,
            &self.settings,
            name,
            self.read_function()?,
        )))
    }

    fn read_function(&self) -> Option<ReadFunction> {
        let name =
            (self.settings.get("TRIBUNAL_READ_FUNCTION")).filter(|_| !self.is_standalone())?;
        Some(ReadFunction::new(&self.aws, &self.settings, name))
    }

    /// For ingress.
    pub fn runs(&self) -> Result<Runs, Refusal> {
        if self.is_standalone() {
            return Ok(Runs::embedded(
                self.run_store()?,
                self.fixed_services()?,
                None,
            ));
        }
        let arn = required(&self.settings, "TRIBUNAL_WORKFLOW_ARN")?;
        let workflow = Arc::new(Workflow::new(&self.aws, arn));
        let history = Some(self.history()?);
        Ok(Runs::new(self.run_store()?, workflow, history))
    }

    /// For ingress.
    pub fn stores(&self) -> Result<Stores, Refusal> {
        if self.is_standalone() {
            return Ok(standalone::stores());
        }
        let (records, limits) = (self.records(RECORDS_TABLE)?, self.limits()?);
        let stored = records.clone();
        Ok(Stores {
            keys: match self.smoke_secret() {
                Some(secret) => AccessKeys::new(Arc::new(WithSmokeKey { stored, secret })),
                None => AccessKeys::new(stored),
            },
            records,
            handoffs: self.records("TRIBUNAL_COORDINATION_TABLE")?,
            counters: limits.clone(),
            leases: limits,
            name: "dynamodb",
        })
    }

    /// For the smoke check.
    pub async fn smoke_key(&self) -> Result<Option<SecretString>, Refusal> {
        match self.smoke_secret().filter(|_| !self.is_standalone()) {
            Some(secret) => Ok(smoke_key::read(&secret).await?),
            None => Ok(self.settings.get("TRIBUNAL_ACCESS_KEY").map(Into::into)),
        }
    }

    /// How long ago the stack was created, or the smoke check's key last rotated.
    pub async fn age(&self) -> Option<Duration> {
        let secret = self.smoke_secret().filter(|_| !self.is_standalone())?;
        secret.current().await.ok()??.created?.elapsed().ok()
    }

    fn smoke_secret(&self) -> Option<Secret> {
        let id = self.settings.get("TRIBUNAL_SMOKE_SECRET")?;
        Some(Secret::new(&self.aws, id, smoke_key::FRESHNESS))
    }

    fn fixed_services(&self) -> Result<Arc<FixedServices>, Refusal> {
        let signer = Arc::new(SigV4::new(&self.aws));
        FixedServices::new(self.settings.clone(), Some(signer)).map(Arc::new)
    }

    fn records(&self, variable: &str) -> Result<Arc<DynamoRecords>, Refusal> {
        let table = required(&self.settings, variable)?;
        Ok(Arc::new(DynamoRecords::new(&self.aws, table)))
    }

    /// Counters share the runs table: it has no backups, and extract can reach it.
    fn limits(&self) -> Result<Arc<DynamoLimits>, Refusal> {
        let table = required(&self.settings, RUNS_TABLE)?;
        Ok(Arc::new(DynamoLimits::new(&self.aws, table)))
    }

    fn secret(&self, variable: &str) -> Result<Secret, Refusal> {
        let id = required(&self.settings, variable)?;
        Ok(Secret::new(&self.aws, id, Freshness::default()))
    }
}

/// Applies the `ExtraSettings` parameter, and drops any provider key: those come from secrets.
fn with_extra(environment: &Settings) -> Result<Settings, Refusal> {
    let mut settings = environment.clone();
    for name in environment.names().filter(|name| is_key_variable(name)) {
        settings.unset(name);
    }
    let pairs = environment.get(EXTRA_SETTINGS).unwrap_or_default();
    for (position, pair) in (1..).zip(pairs.split_whitespace()) {
        let is_name = |name: &str| {
            let is_allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
            !name.is_empty() && name.chars().all(is_allowed)
        };
        let Some((name, value)) = pair.split_once('=').filter(|(name, _)| is_name(name)) else {
            return Err(Refusal::invalid(format!(
                "Item {position} of the ExtraSettings parameter is not NAME=VALUE. Write names in \
                 capitals, and separate the items with spaces."
            )));
        };
        // `sam local` has no secrets, and passes on only the variables that the template names.
        if is_key_variable(name) && environment.get(SAM_LOCAL).is_none() {
            return Err(Refusal::invalid(format!(
                "The ExtraSettings parameter sets {name}, where anyone who can describe the stack \
                 could read it. Put the key in ModelKeysSecret or SearchKeysSecret."
            )));
        }
        settings.set(name, value);
    }
    Ok(settings)
}
