//! Everything needed to call one model: its address, its credential and its size.

use std::sync::Arc;

use async_trait::async_trait;
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;
use tribunal_core::stage::Provenance;
use tribunal_text::scope::web_address;
use url::Url;

use crate::caller::CallerKey;
use crate::catalogue::{Catalogue, Price};
use crate::key::{Key, Workspace, short_digest};
use crate::plan::{self, LEGACY_URL};
use crate::provider::{self, Hosting, JsonMode, Provider, Wire};
use crate::target::Target;
use crate::wire;

/// The name that Anthropic's own libraries read.
pub const WORKSPACE: &str = "ANTHROPIC_WORKSPACE_ID";
/// Ollama's default on most machines. It cuts a longer prompt without saying so.
const DEFAULT_LOCAL_CONTEXT: usize = 4_096;
const SMALLEST_LOCAL_CONTEXT: usize = 512;
const UNLISTED_CONTEXT: usize = 128_000;
const UNLISTED_OUTPUT: usize = 16_384;

/// Signs Bedrock requests with SigV4.
#[async_trait]
pub trait Signer: Send + Sync {
    /// The headers to add to a POST of `body` to `url` whose content type is `application/json`.
    async fn sign(&self, url: &str, body: &[u8]) -> Result<Vec<(String, String)>, SigningFailed>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the request could not be signed with AWS credentials")]
pub struct SigningFailed;

#[derive(Clone)]
pub(crate) struct Route {
    pub target: Target,
    pub url: Url,
    pub credential: Credential,
    pub json: JsonMode,
    pub context: usize,
    pub price: Option<Price>,
    /// What to suggest when the provider does not know the model.
    pub default_model: String,
    pub max_output: usize,
    /// For an Anthropic key that is not bound to one workspace.
    pub workspace: Option<Workspace>,
    /// Names this address, model and credential, and reveals none of them.
    pub state_key: String,
    family: String,
}

#[derive(Clone)]
pub(crate) enum Credential {
    None,
    Operator(Key),
    Caller(Key),
    Role(Arc<dyn Signer>),
}

impl Credential {
    fn fingerprint(&self) -> Option<String> {
        match self {
            Self::None => None,
            Self::Operator(key) | Self::Caller(key) => Some(key.fingerprint()),
            Self::Role(_) => Some("aws-role".to_owned()),
        }
    }
}

impl Route {
    pub fn for_operator(
        settings: &Settings,
        target: &Target,
        signer: Option<&Arc<dyn Signer>>,
        place: &str,
    ) -> Result<Self, Refusal> {
        let provider = target.provider;
        let variable = provider.key_variable;
        let key = Key::parse(settings.get(variable), variable)?;
        let credential = match (provider.hosting, signer, key) {
            (Hosting::Aws, Some(signer), _) => Credential::Role(Arc::clone(signer)),
            (_, _, Some(key)) => Credential::Operator(key),
            (Hosting::Local, _, None) => Credential::None,
            (_, _, None) => {
                return Err(Refusal::invalid(format!(
                    "{place} names the provider {}, but {variable} is not set. Set that key, or \
                     choose another provider from: {}.",
                    provider.name,
                    provider::names(provider::PROVIDERS)
                )));
            }
        };
        let replaced = match replaced_url(settings, provider)? {
            Some(url) => Some(url),
            None => legacy_url(settings, provider)?,
        };
        let workspace = settings
            .get(WORKSPACE)
            .filter(|_| provider.wire == Wire::Anthropic);
        let workspace = Workspace::parse(workspace, WORKSPACE)?;
        Self::new(settings, target.clone(), replaced, (credential, workspace))
    }

    /// The legacy URL is for the operator's own route, so a caller's key never goes there.
    pub fn for_caller(settings: &Settings, caller: &CallerKey) -> Result<Self, Refusal> {
        let target = caller.target()?;
        let replaced = replaced_url(settings, target.provider)?;
        let credential = Credential::Caller(caller.key().clone());
        Self::new(
            settings,
            target,
            replaced,
            (credential, caller.workspace().cloned()),
        )
    }

    pub fn is_byok(&self) -> bool {
        matches!(self.credential, Credential::Caller(_))
    }

    pub fn is_local(&self) -> bool {
        self.target.provider.hosting == Hosting::Local
    }

    pub fn provenance(&self) -> Provenance {
        Provenance {
            provider: self.target.provider.name.to_owned(),
            model: self.target.model.clone(),
            family: self.family.clone(),
            key_fingerprint: self.credential.fingerprint(),
        }
    }

    fn new(
        settings: &Settings,
        target: Target,
        replaced_url: Option<Url>,
        (credential, workspace): (Credential, Option<Workspace>),
    ) -> Result<Self, Refusal> {
        let provider = target.provider;
        let catalogue = Catalogue::get()?;
        let entry = catalogue.entry(&target);
        let base = replaced_url.map_or_else(|| standard_url(settings, provider), Ok)?;
        let context = match provider.hosting {
            Hosting::Local => local_context(settings)?,
            _ => entry.map_or(UNLISTED_CONTEXT, |entry| entry.context),
        };
        let url = wire::endpoint(base, &target);
        let whose = (credential.fingerprint(), &workspace);
        Ok(Self {
            state_key: short_digest(&format!("{url} {target} {whose:?}"), 16),
            url,
            credential,
            workspace,
            json: entry.and_then(|entry| entry.json).unwrap_or(provider.json),
            context,
            price: entry.and_then(|entry| entry.price),
            default_model: catalogue.default_for(provider).to_string(),
            max_output: entry.map_or(UNLISTED_OUTPUT, |entry| entry.output),
            family: catalogue.family(&target),
            target,
        })
    }
}

/// Refuses a bad URL even where no route uses it, since a caller's key may bring it into use.
pub(crate) fn check_settings(settings: &Settings) -> Result<(), Refusal> {
    for provider in Provider::remote() {
        replaced_url(settings, provider)?;
    }
    let own_context = settings.get("TRIBUNAL_LOCAL_CONTEXT");
    own_context.map_or(Ok(()), |_| local_context(settings).map(drop))
}

fn replaced_url(settings: &Settings, provider: &Provider) -> Result<Option<Url>, Refusal> {
    let names = [&provider.name].into_iter().chain(provider.aliases);
    let mut variables = names.map(|name| provider::url_variable(name));
    let parse = |name: String| Some(base_url(settings.get(&name)?, &name, provider));
    variables.find_map(parse).transpose()
}

fn legacy_url(settings: &Settings, provider: &Provider) -> Result<Option<Url>, Refusal> {
    match settings.get(LEGACY_URL) {
        Some(value) if plan::legacy_url_owner(settings)? == provider => {
            base_url(value, LEGACY_URL, provider).map(Some)
        }
        _ => Ok(None),
    }
}

fn standard_url(settings: &Settings, provider: &Provider) -> Result<Url, Refusal> {
    let url = match provider.hosting {
        Hosting::Aws => provider.base_url.replace("{region}", region(settings)?),
        _ => provider.base_url.to_owned(),
    };
    base_url(&url, &provider.url_variable(), provider)
}

fn region(settings: &Settings) -> Result<&str, Refusal> {
    let is_label = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let region = settings.get("AWS_REGION");
    let region = region.or(settings.get("AWS_DEFAULT_REGION"));
    region.filter(|r| r.chars().all(is_label)).ok_or_else(|| {
        Refusal::invalid("The provider bedrock needs a region. Set AWS_REGION, as in us-east-1.")
    })
}

/// The refusal leaves the value out, since a URL can hold a password.
fn base_url(value: &str, variable: &str, provider: &Provider) -> Result<Url, Refusal> {
    let mut url = web_address(value).ok_or_else(|| {
        Refusal::invalid(format!(
            "{variable} must be an http or https URL without a user name or password, such as {}. \
             Correct it or unset it.",
            provider.base_url
        ))
    })?;
    if url.path() == "/" {
        url.set_path(provider.assumed_path);
    }
    url.set_fragment(None);
    Ok(url)
}

fn local_context(settings: &Settings) -> Result<usize, Refusal> {
    let (variable, tokens) = match settings.number("TRIBUNAL_LOCAL_CONTEXT")? {
        Some(tokens) => ("TRIBUNAL_LOCAL_CONTEXT", tokens),
        None => match settings.number("OLLAMA_CONTEXT_LENGTH")? {
            // To Ollama, zero means its default.
            None | Some(0) => return Ok(DEFAULT_LOCAL_CONTEXT),
            Some(tokens) => ("OLLAMA_CONTEXT_LENGTH", tokens),
        },
    };
    if tokens < SMALLEST_LOCAL_CONTEXT {
        return Err(Refusal::invalid(format!(
            "{variable} is {tokens}, and no prompt fits in fewer than {SMALLEST_LOCAL_CONTEXT} \
             tokens. Set it to the local server's context size, such as 8192."
        )));
    }
    Ok(tokens)
}
