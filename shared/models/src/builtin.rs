//! The route `builtin`. It takes no prompt, so the stages ask for it by name and go another way.

use tribunal_core::refusal::Refusal;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;

use crate::plan::{self, LEGACY_URL, Line};
use crate::provider::{BUILTIN, LOCAL, url_variable};
pub use crate::provider::{BUILTIN_MODEL as DEFAULT_MODEL, BUILTIN_NAME as PROVIDER};

/// What a process can do about the built-in judge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    /// It does not carry it, as no Lambda function does.
    None,
    WhenNamed,
    /// It also verifies with it when no route is named and there is no key.
    AsDefault,
}

/// Whether the settings give the judge no route, no key and no server of the user's own.
pub fn is_nothing_chosen(settings: &Settings, today: chrono::NaiveDate) -> Result<bool, Refusal> {
    let names = [&LOCAL.name].into_iter().chain(LOCAL.aliases);
    let mut own = names
        .map(|name| url_variable(name))
        .chain([LEGACY_URL.to_owned()]);
    let lines = plan::configured(settings, today)?;
    let is_open = |line: &Line| line.stage == Stage::Judge && line.targets.is_empty();
    Ok(lines.iter().any(is_open)
        && plan::from_keys(settings)?.is_empty()
        && own.all(|variable| settings.get(&variable).is_none()))
}

/// The model that `line` names, if it names this route.
pub(crate) fn named(line: &Line, offer: Offer) -> Result<Option<String>, Refusal> {
    let Some(target) = line.targets.iter().find(|t| *t.provider == BUILTIN) else {
        return Ok(None);
    };
    let is_name = |part: &str| part.starts_with(|c: char| c.is_ascii_alphanumeric());
    let parts: Vec<&str> = target.model.split('/').collect();
    let objection = if offer == Offer::None {
        "which only the tribunal command carries. Name a chat model"
    } else if line.targets.len() > 1 {
        "in a list. It cannot stand in for a chat model, so name it alone"
    } else if parts.len() != 2 || !parts.into_iter().all(is_name) {
        "with a model that is not OWNER/NAME. Write builtin, or builtin/OWNER/NAME"
    } else {
        return Ok(Some(target.model.clone()));
    };
    let place = line.variable.as_deref().unwrap_or(plan::EVERY_STAGE);
    Err(Refusal::invalid(format!(
        "{place} names the built-in judge, {objection}."
    )))
}

pub(crate) fn cannot_chat(subject: &str) -> Failure {
    Failure::new(
        FailureCode::ProviderModelNotFound,
        format!("{subject} needs a chat model, and the built-in judge only verifies claims."),
        "Set a provider's key, such as ANTHROPIC_API_KEY or OPENAI_API_KEY, or start Ollama, and \
         leave builtin out of TRIBUNAL_MODEL and --model. TRIBUNAL_MODEL_JUDGE=builtin keeps it for claims.",
    )
}
