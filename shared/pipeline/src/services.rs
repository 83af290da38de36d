//! Where stages get their models and sources.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::Utc;
use tribunal_core::refusal::Refusal;
use tribunal_core::run::failure::Failure;
use tribunal_core::run::spending::Cap;
use tribunal_core::settings::Settings;
use tribunal_documents::Reader;
use tribunal_models::builtin::Offer;
use tribunal_models::{LocalStates, Models, RouteStates, Signer};
use tribunal_sources::Sources;

use crate::builtin::BuiltinJudge;

/// On AWS the keys come from Secrets Manager, so they can be out of reach, and can change.
#[async_trait]
pub trait Services: Send + Sync {
    /// The settings that need no secret. A call on the caller's own key uses nothing else.
    fn settings(&self) -> &Settings;

    async fn models(&self) -> Result<Arc<Models>, Failure>;

    /// Where all calls on one route and key share their pace.
    fn route_states(&self) -> Arc<dyn RouteStates>;

    async fn sources(&self) -> Result<Arc<Sources>, Failure>;

    /// Called after a provider rejected the operator's key. True when the keys have changed.
    async fn reload_keys(&self) -> bool;

    fn builtin(&self) -> Option<&dyn BuiltinJudge> {
        None
    }
}

/// Services whose keys are read once, from the settings.
pub struct FixedServices {
    settings: Settings,
    models: Arc<Models>,
    route_states: Arc<LocalStates>,
    sources: Arc<Sources>,
    builtin: Option<Arc<dyn BuiltinJudge>>,
}

impl FixedServices {
    pub fn new(settings: Settings, signer: Option<Arc<dyn Signer>>) -> Result<Self, Refusal> {
        Self::offering(Offer::None, None, settings, signer)
    }

    /// As [`FixedServices::new`], with a judge behind the route `builtin`.
    pub fn offering(
        offer: Offer,
        builtin: Option<Arc<dyn BuiltinJudge>>,
        settings: Settings,
        signer: Option<Arc<dyn Signer>>,
    ) -> Result<Self, Refusal> {
        crate::stage_time::stage_time(&settings)?;
        Cap::of(&settings)?;
        let today = Utc::now().date_naive();
        Ok(Self {
            models: Arc::new(Models::offering(offer, &settings, today, signer)?),
            route_states: Arc::default(),
            sources: Arc::new(Sources::new(&settings)?),
            settings,
            builtin,
        })
    }

    /// Lets fetched pages be PDF or Office files.
    pub fn with_reader(mut self, reader: Arc<dyn Reader>) -> Result<Self, Refusal> {
        self.sources = Arc::new(Sources::new(&self.settings)?.with_reader(reader));
        Ok(self)
    }

    pub fn operator_models(&self) -> &Models {
        &self.models
    }

    pub fn operator_sources(&self) -> &Sources {
        &self.sources
    }
}

#[async_trait]
impl Services for FixedServices {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    async fn models(&self) -> Result<Arc<Models>, Failure> {
        Ok(self.models.clone())
    }

    fn route_states(&self) -> Arc<dyn RouteStates> {
        self.route_states.clone()
    }

    async fn sources(&self) -> Result<Arc<Sources>, Failure> {
        Ok(self.sources.clone())
    }

    async fn reload_keys(&self) -> bool {
        false
    }

    fn builtin(&self) -> Option<&dyn BuiltinJudge> {
        self.builtin.as_deref()
    }
}
