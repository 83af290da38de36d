//! The providers, as rows of data. Supporting another compatible service means adding a row.

use serde::Deserialize;
use tribunal_core::refusal::Refusal;

use crate::classify::{self, Rule};
use crate::limits::LimitHeaders;
use crate::schema::Dialect;

/// The names of the settings that hold provider keys.
pub fn key_variables() -> impl Iterator<Item = &'static str> {
    Provider::remote().map(|provider| provider.key_variable)
}

/// The names of the providers that callers may bring a key for.
pub fn hosted_providers() -> impl Iterator<Item = &'static str> {
    Provider::services().map(|provider| provider.name)
}

/// The variable that holds the key of a provider which callers may bring one for.
pub fn key_variable(provider: &str) -> Option<&'static str> {
    let service = Provider::named(provider).filter(|row| row.hosting == Hosting::Service);
    service.map(|row| row.key_variable)
}

#[derive(Debug)]
pub(crate) struct Provider {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub wire: Wire,
    pub hosting: Hosting,
    pub base_url: &'static str,
    /// The path that an operator's URL gets when it has none.
    pub assumed_path: &'static str,
    pub key_variable: &'static str,
    /// Prefixes that no other provider's keys have.
    pub key_prefixes: &'static [&'static str],
    /// Whether model ids begin with a vendor, which can be the provider's own name.
    pub vendor_in_ids: bool,
    /// How JSON is asked of a model that the catalogue does not say otherwise of.
    pub json: JsonMode,
    pub dialect: Dialect,
    /// The compatible wire's name for the output cap.
    pub cap_field: &'static str,
    /// A JSON object whose fields join every request on the compatible wire.
    pub extra_fields: &'static str,
    /// The compatible wire's field that leads requests with the same value to the same cache.
    pub cache_key_field: Option<&'static str>,
    /// Reasoning spends the output cap, so this many tokens are added to the visible answer's.
    pub reasoning_tokens: usize,
    pub limit_headers: LimitHeaders,
    /// Whether a request's output cap counts against the tokens a minute before any is written.
    pub reserves_output: bool,
    /// The free tier's tokens a minute, where a stage's usual requests can exceed them.
    pub free_tokens: Option<usize>,
    /// A model that free keys may call, where the default is not one.
    pub free_model: Option<&'static str>,
    /// Tried ahead of the rules that all providers share.
    pub error_rules: &'static [Rule],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wire {
    Compatible,
    Anthropic,
    Gemini,
    Bedrock,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hosting {
    /// A public service, which takes the operator's key or a caller's.
    Service,
    /// The operator's AWS account.
    Aws,
    /// The operator's own server, which may be very slow and needs no key.
    Local,
    /// No server at all, and no chat model: the judge that the command carries.
    InProcess,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum JsonMode {
    /// The provider enforces the schema.
    Schema,
    /// The provider enforces JSON syntax, and the schema is in the prompt.
    Object,
    /// The provider enforces nothing, and the schema is in the prompt.
    Prompt,
}

impl Provider {
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.trim().to_ascii_lowercase();
        let matches = |row: &&Self| row.name == name || row.aliases.contains(&name.as_str());
        PROVIDERS.into_iter().find(matches)
    }

    /// The provider that alone issues keys with this key's prefix.
    pub fn issuing(key: &str) -> Option<&'static Self> {
        let issues = |row: &&Self| row.key_prefixes.iter().any(|p| key.starts_with(p));
        PROVIDERS.into_iter().find(issues)
    }

    pub fn services() -> impl Iterator<Item = &'static Self> {
        let all = PROVIDERS.into_iter();
        all.filter(|row| row.hosting == Hosting::Service)
    }

    /// Those that have an address.
    pub fn remote() -> impl Iterator<Item = &'static Self> {
        let all = PROVIDERS.into_iter();
        all.filter(|row| row.hosting != Hosting::InProcess)
    }

    pub fn url_variable(&self) -> String {
        url_variable(self.name)
    }
}

impl PartialEq for Provider {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub(crate) fn url_variable(name: &str) -> String {
    format!("TRIBUNAL_{}_URL", name.to_ascii_uppercase())
}

pub(crate) fn names(providers: impl IntoIterator<Item = &'static Provider>) -> String {
    let names: Vec<_> = providers.into_iter().map(|row| row.name).collect();
    names.join(", ")
}

/// Quotes the value only when it looks like a name, since it may be a key in the wrong field.
pub(crate) fn unknown(value: &str, place: &str, choices: &str) -> Refusal {
    let is_word = |c: char| c.is_ascii_alphabetic() || c == '-';
    let looks_like_name =
        (1..=20).contains(&value.len()) && value.chars().all(is_word) && !value.starts_with("sk-");
    let quoted = if looks_like_name {
        format!(" \"{value}\"")
    } else {
        String::new()
    };
    Refusal::invalid(format!(
        "Unknown provider{quoted} in {place}. Write provider or provider/model, with one of: {choices}."
    ))
}

/// In order of preference, for when the keys that are present choose the routes.
pub(crate) static PROVIDERS: [&Provider; 11] = [
    &ANTHROPIC,
    &OPENAI,
    &GEMINI,
    &MISTRAL,
    &GROQ,
    &QWEN,
    &CEREBRAS,
    &OPENROUTER,
    &BEDROCK,
    &LOCAL,
    &BUILTIN,
];

const COMPATIBLE: Provider = Provider {
    name: "",
    aliases: &[],
    wire: Wire::Compatible,
    hosting: Hosting::Service,
    base_url: "",
    assumed_path: "",
    key_variable: "",
    key_prefixes: &[],
    vendor_in_ids: false,
    json: JsonMode::Schema,
    dialect: Dialect::PORTABLE,
    cap_field: "max_tokens",
    extra_fields: "{}",
    cache_key_field: None,
    reasoning_tokens: 6_000,
    limit_headers: LimitHeaders::USUAL,
    reserves_output: true,
    free_tokens: None,
    free_model: None,
    error_rules: &[],
};

static ANTHROPIC: Provider = Provider {
    name: "anthropic",
    wire: Wire::Anthropic,
    base_url: "https://api.anthropic.com/v1",
    assumed_path: "/v1",
    key_variable: "ANTHROPIC_API_KEY",
    key_prefixes: &["sk-ant-"],
    limit_headers: LimitHeaders::ANTHROPIC,
    reserves_output: false,
    error_rules: classify::ANTHROPIC,
    ..COMPATIBLE
};

pub(crate) static OPENAI: Provider = Provider {
    name: "openai",
    base_url: "https://api.openai.com/v1",
    key_variable: "OPENAI_API_KEY",
    key_prefixes: &["sk-proj-", "sk-svcacct-"],
    dialect: Dialect::BOUNDED,
    cap_field: "max_completion_tokens",
    // Left out, `store` follows a project setting, and the caller's text could be kept.
    extra_fields: r#"{"store": false}"#,
    cache_key_field: Some("prompt_cache_key"),
    ..COMPATIBLE
};

static GEMINI: Provider = Provider {
    name: "gemini",
    wire: Wire::Gemini,
    base_url: "https://generativelanguage.googleapis.com/v1beta",
    assumed_path: "/v1beta",
    key_variable: "GEMINI_API_KEY",
    key_prefixes: &["AQ.", "AIza"],
    dialect: Dialect::BOUNDED,
    reserves_output: false,
    error_rules: classify::GEMINI,
    ..COMPATIBLE
};

pub(crate) static MISTRAL: Provider = Provider {
    name: "mistral",
    base_url: "https://api.mistral.ai/v1",
    key_variable: "MISTRAL_API_KEY",
    cache_key_field: Some("prompt_cache_key"),
    reserves_output: false,
    free_model: Some("ministral-8b-2512"),
    error_rules: classify::MISTRAL,
    ..COMPATIBLE
};

static GROQ: Provider = Provider {
    name: "groq",
    base_url: "https://api.groq.com/openai/v1",
    key_variable: "GROQ_API_KEY",
    key_prefixes: &["gsk_"],
    vendor_in_ids: true,
    json: JsonMode::Object,
    cap_field: "max_completion_tokens",
    reasoning_tokens: 2_000,
    limit_headers: LimitHeaders::GROQ,
    free_tokens: Some(8_000),
    error_rules: classify::GROQ,
    ..COMPATIBLE
};

static QWEN: Provider = Provider {
    name: "qwen",
    aliases: &["dashscope"],
    base_url: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    key_variable: "DASHSCOPE_API_KEY",
    json: JsonMode::Object,
    // Several models give structured output only with thinking off.
    extra_fields: r#"{"enable_thinking": false}"#,
    reasoning_tokens: 1_000,
    error_rules: classify::QWEN,
    ..COMPATIBLE
};

static CEREBRAS: Provider = Provider {
    name: "cerebras",
    base_url: "https://api.cerebras.ai/v1",
    key_variable: "CEREBRAS_API_KEY",
    key_prefixes: &["csk-"],
    cap_field: "max_completion_tokens",
    free_tokens: Some(30_000),
    error_rules: classify::CEREBRAS,
    ..COMPATIBLE
};

pub(crate) static OPENROUTER: Provider = Provider {
    name: "openrouter",
    base_url: "https://openrouter.ai/api/v1",
    key_variable: "OPENROUTER_API_KEY",
    key_prefixes: &["sk-or-"],
    vendor_in_ids: true,
    // Without this, a request can go to an upstream that ignores the schema.
    extra_fields: r#"{"provider": {"require_parameters": true}}"#,
    // Without this, the upstream is chosen by the whole first message, and not by its opening.
    cache_key_field: Some("session_id"),
    error_rules: classify::OPENROUTER,
    ..COMPATIBLE
};

pub(crate) static BEDROCK: Provider = Provider {
    name: "bedrock",
    wire: Wire::Bedrock,
    hosting: Hosting::Aws,
    base_url: "https://bedrock-runtime.{region}.amazonaws.com",
    key_variable: "AWS_BEARER_TOKEN_BEDROCK",
    key_prefixes: &["ABSK", "bedrock-api-key-"],
    error_rules: classify::BEDROCK,
    ..COMPATIBLE
};

pub(crate) static LOCAL: Provider = Provider {
    name: "local",
    aliases: &["ollama"],
    hosting: Hosting::Local,
    base_url: "http://127.0.0.1:11434/v1",
    assumed_path: "/v1",
    key_variable: "TRIBUNAL_LOCAL_API_KEY",
    dialect: Dialect::GRAMMAR,
    // Small models wander at their servers' default temperature.
    extra_fields: r#"{"temperature": 0.1}"#,
    // On a CPU, every token of a runaway reply costs real time.
    reasoning_tokens: 512,
    ..COMPATIBLE
};

pub const BUILTIN_NAME: &str = "builtin";
/// On the Hugging Face hub.
pub const BUILTIN_MODEL: &str = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0";

pub(crate) static BUILTIN: Provider = Provider {
    name: BUILTIN_NAME,
    aliases: &["built-in"],
    hosting: Hosting::InProcess,
    ..COMPATIBLE
};
