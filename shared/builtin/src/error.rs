//! Why the built-in judge cannot be had.

use std::path::PathBuf;

use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_entailment::ModelError;

#[derive(Debug, Clone, thiserror::Error)]
pub enum BuiltinError {
    #[error("the Hugging Face hub has no {file} for {model} that may be downloaded")]
    NotOnHub { model: String, file: &'static str },
    #[error("{model} is not in the hub's cache, and HF_HUB_OFFLINE is set")]
    Offline { model: String },
    #[error("{file} of {model} could not be downloaded: {cause}")]
    Download {
        model: String,
        file: &'static str,
        cause: String,
    },
    #[error("{} does not have the digest that it should", .0.file_name().unwrap_or_default().display())]
    Damaged(PathBuf),
    #[error("its model cannot be used: {0}")]
    Model(#[from] ModelError),
    #[error("its model crashed")]
    Crashed,
}

impl From<BuiltinError> for Failure {
    fn from(error: BuiltinError) -> Self {
        use BuiltinError::{Crashed, Damaged, Download, Model, NotOnHub, Offline};
        let (code, remedy) = match error {
            NotOnHub { .. } => (
                FailureCode::ProviderModelNotFound,
                "Check the name. The model needs config.json, tokenizer.json and model.safetensors, \
                 and a private one needs HF_TOKEN.",
            ),
            Offline { .. } | Download { .. } | Damaged(_) => (
                FailureCode::ProviderUnavailable,
                "Try again where the hub can be reached, or set TRIBUNAL_BUILTIN_DIR to a folder \
                 that holds the model. With a provider's key, no model is downloaded.",
            ),
            Model(_) => (
                FailureCode::ProviderError,
                "Use a DeBERTa-v3 entailment model, with whole copies of its config.json, \
                 tokenizer.json and model.safetensors. Check TRIBUNAL_BUILTIN_DIR if it is set.",
            ),
            Crashed => (FailureCode::StageFailed, "Try again."),
        };
        Self::new(code, format!("The built-in judge failed: {error}."), remedy)
    }
}
