//! Builds the embedded runner and its stores from the settings.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use tribunal_builtin::Builtin;
use tribunal_core::run::spending;
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;
use tribunal_documents::Reader;
use tribunal_files::Isolated;
use tribunal_models::Signer;
use tribunal_models::builtin::Offer;
use tribunal_pipeline::{FixedServices, Runs};
use tribunal_store::{AccessKeys, History, MemoryRuns, Stores};

use crate::args::Route;
use crate::builtin::{self, Audience};
use crate::error::CliError;

impl Route {
    pub fn apply(&self, settings: &mut Settings) -> Result<(), CliError> {
        if let Some(cap) = self.max_cost {
            settings.set(spending::VARIABLE, cap.usd().to_string());
        }
        let (provider, model) = (self.provider.as_deref(), self.model.as_deref());
        Ok(tribunal_models::override_route(settings, provider, model)?)
    }
}

/// The operator's models and sources, with the built-in judge that they may name.
pub struct Wired {
    pub services: Arc<FixedServices>,
    pub builtin: Builtin,
    pub offer: Offer,
}

impl Wired {
    pub async fn new(settings: &Settings, audience: Audience) -> Result<Self, CliError> {
        let mut settings = settings.clone();
        let offer = builtin::offer(&mut settings, audience).await?;
        let (builtin, signer) = (Builtin::new(&settings)?, aws::signer(&settings).await);
        let services =
            FixedServices::offering(offer, Some(Arc::new(builtin.clone())), settings, signer)?;
        let services = Arc::new(services.with_reader(reader())?);
        Ok(Self {
            services,
            builtin,
            offer,
        })
    }

    /// Keeps a download out of the stages' time. If it fails, they will say so in the result.
    pub async fn prepare(&self, strategy: &str, settings: &Settings) {
        let judge = self
            .services
            .operator_models()
            .for_stage(Stage::Judge, Some(strategy));
        if let Some(model) = judge.builtin() {
            let _ = builtin::prepare(&self.builtin, model, settings).await;
        }
    }
}

/// One for the process, so that its limit on children holds.
pub fn reader() -> Arc<dyn Reader> {
    static READER: LazyLock<Arc<Isolated>> = LazyLock::new(Arc::default);
    READER.clone()
}

pub fn runs(services: Arc<FixedServices>, stores: Option<&Stores>) -> Runs {
    Runs::embedded(Arc::new(MemoryRuns::default()), services, stores)
}

pub fn data_dir(settings: &Settings) -> Result<PathBuf, CliError> {
    let chosen = settings.get("TRIBUNAL_DATA_DIR").map(PathBuf::from);
    let usual = || dirs::data_dir().map(|dir| dir.join("tribunal"));
    chosen.or_else(usual).ok_or_else(|| {
        CliError::invalid("There is no home folder to keep records in. Set TRIBUNAL_DATA_DIR.")
    })
}

pub fn stores(settings: &Settings) -> Result<Stores, CliError> {
    Ok(Stores::sqlite(&data_dir(settings)?))
}

/// The keys and history of the embedded store, or a stack's when its records table is named.
pub async fn records(
    settings: &Settings,
    table: Option<&str>,
) -> Result<(AccessKeys, History), CliError> {
    match table {
        None => stores(settings).map(|stores| (stores.keys.clone(), stores.history())),
        Some(table) => aws::records(table).await,
    }
}

#[cfg(feature = "aws")]
mod aws {
    use super::{AccessKeys, Arc, CliError, History, Settings, Signer};

    /// Only on request: a signer would also make Bedrock the default, in place of a local model.
    pub async fn signer(settings: &Settings) -> Option<Arc<dyn Signer>> {
        let is_route = |name: &&str| name.starts_with("TRIBUNAL_MODEL") || name.starts_with("N3RV");
        let mut routes = settings
            .names()
            .filter(is_route)
            .filter_map(|n| settings.get(n));
        if routes.any(|route| route.to_lowercase().contains("bedrock")) {
            return Some(tribunal_aws::signer().await);
        }
        None
    }

    pub async fn records(table: &str) -> Result<(AccessKeys, History), CliError> {
        let stores = tribunal_aws::stores_for_table(table).await?;
        Ok((stores.keys, History::new(stores.records)))
    }
}

#[cfg(not(feature = "aws"))]
mod aws {
    use super::{AccessKeys, Arc, CliError, History, Settings, Signer};

    pub async fn signer(_: &Settings) -> Option<Arc<dyn Signer>> {
        None
    }

    pub async fn records(_: &str) -> Result<(AccessKeys, History), CliError> {
        Err(CliError::invalid(
            "--table needs the AWS SDK, which this build leaves out. \
             Install with `cargo install --locked --path cli --features aws`.",
        ))
    }
}
