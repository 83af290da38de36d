//! Keeps each model once it is loaded, and gives calls their turns on it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use tokio::sync::{Mutex, Semaphore};
use tokio::task::spawn_blocking;
use tribunal_core::evidence::Passage;
use tribunal_core::refusal::Refusal;
use tribunal_core::run::failure::Failure;
use tribunal_core::settings::Settings;
use tribunal_entailment::{Classifier, Precision};
use tribunal_models::builtin::DEFAULT_MODEL;
use tribunal_pipeline::{BuiltinJudge, Submission, Weighed};

use crate::download::Listener;
use crate::hub::{self, Hub};
use crate::{BuiltinError, Download, SURE, judge};

/// Until then a failure stands, so that a document's claims do not each wait for the hub in turn.
const RETRY_AFTER: Duration = Duration::from_secs(20);

/// One call chooses its sentences while the model works for the others.
const TURNS: usize = 3;

/// Nothing is read or downloaded until a model is needed. Clones share their models.
#[derive(Clone)]
pub struct Builtin {
    settings: Arc<Settings>,
    precision: Precision,
    attempts: Arc<Mutex<HashMap<String, Attempt>>>,
    /// A call uses every core, so more at once would finish no sooner, and each holds memory. One that waits here can
    /// still be cancelled.
    turns: Arc<Semaphore>,
}

type Attempt = (Instant, Result<Arc<Loaded>, BuiltinError>);

struct Loaded {
    classifier: Classifier,
    name: String,
}

impl Builtin {
    pub fn new(settings: &Settings) -> Result<Self, Refusal> {
        let named = settings.get("TRIBUNAL_BUILTIN_PRECISION");
        let precision = match named.map(str::to_lowercase).as_deref() {
            None | Some("fast") => Precision::Fast,
            Some("full") => Precision::Full,
            Some(_) => {
                let message =
                    "TRIBUNAL_BUILTIN_PRECISION must be fast or full. Correct it or unset it.";
                return Err(Refusal::invalid(message));
            }
        };
        Ok(Self {
            settings: Arc::new(settings.clone()),
            precision,
            attempts: Arc::default(),
            turns: Arc::new(Semaphore::new(TURNS)),
        })
    }

    /// The folder that holds the model, which is downloaded first if need be.
    pub async fn fetch(&self, model: &str, listener: Listener) -> Result<PathBuf, BuiltinError> {
        match self.own_folder() {
            Some(folder) => Ok(folder),
            None => Hub::new(&self.settings, listener).folder(model).await,
        }
    }

    /// Loads the model ahead of the first claim.
    pub async fn prepare(&self, model: &str, listener: Listener) -> Result<(), BuiltinError> {
        self.clone()
            .loaded(model.to_owned(), listener)
            .await
            .map(drop)
    }

    pub fn precision(&self) -> Precision {
        self.precision
    }

    fn own_folder(&self) -> Option<PathBuf> {
        self.settings.get("TRIBUNAL_BUILTIN_DIR").map(PathBuf::from)
    }

    async fn loaded(self, model: String, listener: Listener) -> Result<Arc<Loaded>, BuiltinError> {
        let mut known = self.attempts.lock().await;
        match known.get(&model) {
            Some((ended, outcome)) if outcome.is_ok() || ended.elapsed() < RETRY_AFTER => {
                outcome.clone()
            }
            _ => {
                let outcome = self.load(&model, listener).await.map(Arc::new);
                known.insert(model, (Instant::now(), outcome.clone()));
                outcome
            }
        }
    }

    async fn load(&self, model: &str, listener: Listener) -> Result<Loaded, BuiltinError> {
        let (folder, precision) = (self.fetch(model, listener).await?, self.precision);
        let name = match self.own_folder() {
            None => model.to_owned(),
            Some(own) if hub::holds_default(&own) => DEFAULT_MODEL.to_owned(),
            Some(_) => "TRIBUNAL_BUILTIN_DIR".to_owned(),
        };
        let opening = spawn_blocking(move || Classifier::open(&folder, precision));
        let classifier = opening.await.map_err(|_| BuiltinError::Crashed)??;
        Ok(Loaded { classifier, name })
    }
}

#[async_trait]
impl BuiltinJudge for Builtin {
    async fn weigh(
        &self,
        model: &str,
        claims: Vec<Submission>,
        passages: Arc<[Passage]>,
    ) -> Result<Vec<Weighed>, Failure> {
        // In a task of its own, so that a caller who gives up does not end the download.
        let loading = tokio::spawn(self.clone().loaded(model.to_owned(), Arc::new(log)));
        let loaded = loading.await.map_err(|_| BuiltinError::Crashed)??;
        let turn = self.turns.clone().acquire_owned().await;
        let model = loaded.name.clone();
        let judging =
            spawn_blocking(move || (judge(&loaded.classifier, &claims, &passages, SURE), turn).0);
        let all = judging.await.map_err(|_| BuiltinError::Crashed)?;
        let all = all.map_err(BuiltinError::Model)?.into_iter();
        Ok(all.map(|own| own.by(&model)).collect())
    }
}

fn log(Download { file, done, total }: Download) {
    if done == 0 {
        tracing::info!(
            file,
            bytes = total,
            "downloading the built-in judge's model"
        );
    }
}
