//! Models and sources whose keys come from Secrets Manager, and can change without a deploy.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use chrono::Utc;
use secrecy::ExposeSecret;
use tribunal_core::refusal::Refusal;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::settings::Settings;
use tribunal_documents::{Reader, TextOnly};
use tribunal_models::{Models, RouteStates, Signer, key_variables};
use tribunal_pipeline::Services;
use tribunal_sources::Sources;

use crate::secret::Secret;

const MODEL_KEYS: &str = "ModelKeysSecret";
const SEARCH_KEYS: &str = "SearchKeysSecret";

pub struct SecretServices {
    settings: Settings,
    signer: Arc<dyn Signer>,
    route_states: Arc<dyn RouteStates>,
    model_keys: Secret,
    /// Only the search function is given this.
    search_keys: Option<Secret>,
    reader: Arc<dyn Reader>,
    /// Kept, with the settings behind it, since it holds the pacing and the cache.
    sources: Mutex<Option<(Settings, Arc<Sources>)>>,
}

impl SecretServices {
    pub fn new(
        settings: Settings,
        signer: Arc<dyn Signer>,
        route_states: Arc<dyn RouteStates>,
        model_keys: Secret,
        search_keys: Option<Secret>,
    ) -> Self {
        Self {
            settings,
            signer,
            route_states,
            model_keys,
            search_keys,
            reader: Arc::new(TextOnly),
            sources: Mutex::default(),
        }
    }

    /// Lets fetched pages be PDF or Office files.
    pub fn with_reader(self, reader: Arc<dyn Reader>) -> Self {
        Self { reader, ..self }
    }

    /// Builds something from the settings and a secret's keys. When that is refused the operator may
    /// just have added the missing key, so the secret is read again before giving up.
    async fn build<T>(
        &self,
        (secret, name): (&Secret, &str),
        code: FailureCode,
        build: impl Fn(Settings) -> Result<T, Refusal>,
    ) -> Result<T, Failure> {
        let attempt = async || {
            let version = secret.current().await.map_err(|error| {
                let message = format!("The server's keys could not be read: {error}.");
                Failure::new(FailureCode::StageFailed, message, "Try again shortly.")
            })?;
            let text = version.as_ref().map(|version| version.text.expose_secret());
            Ok(self
                .with_keys(text.unwrap_or_default(), name)
                .and_then(&build))
        };
        let built = match attempt().await? {
            Err(_) if secret.reload().await => attempt().await?,
            built => built,
        };
        built.map_err(|refusal: Refusal| {
            let hint = format!(
                "The operator must correct the stack's parameters, or the keys in its {name}."
            );
            Failure::new(code, refusal.message, hint)
        })
    }

    fn with_keys(&self, text: &str, secret: &str) -> Result<Settings, Refusal> {
        let mut settings = self.settings.clone();
        if text.trim().is_empty() {
            return Ok(settings);
        }
        // Neither the parser's message nor a field's name is shown, since either can be a key.
        let keys = serde_json::from_str::<BTreeMap<String, String>>(text).ok();
        let keys = keys.filter(|keys| keys.keys().all(|name| is_key_variable(name)));
        let keys = keys.ok_or_else(|| {
            Refusal::invalid(format!(
                "{secret} must be one JSON object of keys by variable name, such as \
                 {{\"NAME_API_KEY\": \"the key\"}}."
            ))
        })?;
        for (name, key) in keys {
            settings.set(name, key);
        }
        Ok(settings)
    }

    fn sources_for(&self, settings: Settings) -> Result<Arc<Sources>, Refusal> {
        let mut kept = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, sources)) = kept.as_ref().filter(|(before, _)| *before == settings) {
            return Ok(sources.clone());
        }
        let sources = Arc::new(Sources::new(&settings)?.with_reader(self.reader.clone()));
        *kept = Some((settings, sources.clone()));
        Ok(sources)
    }
}

#[async_trait]
impl Services for SecretServices {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    async fn models(&self) -> Result<Arc<Models>, Failure> {
        let today = Utc::now().date_naive();
        let build = |settings| Models::new(&settings, today, Some(self.signer.clone()));
        let keys = (&self.model_keys, MODEL_KEYS);
        let models = self.build(keys, FailureCode::ProviderError, build).await?;
        Ok(Arc::new(models))
    }

    fn route_states(&self) -> Arc<dyn RouteStates> {
        self.route_states.clone()
    }

    async fn sources(&self) -> Result<Arc<Sources>, Failure> {
        let code = FailureCode::SearchUnavailable;
        let Some(secret) = &self.search_keys else {
            let hint = "The operator must deploy the stack's template again.";
            return Err(Failure::new(code, "This function cannot search.", hint));
        };
        let build = |settings| self.sources_for(settings);
        self.build((secret, SEARCH_KEYS), code, build).await
    }

    async fn reload_keys(&self) -> bool {
        self.model_keys.reload().await
    }
}

/// Whether a variable holds a model provider's or a search service's key.
pub(crate) fn is_key_variable(name: &str) -> bool {
    name.ends_with("_API_KEY") || key_variables().any(|variable| variable == name)
}
