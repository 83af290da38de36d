//! Reads the cause from a provider's error. Statuses alone mislead: exhausted quota arrives as
//! 400, 402, 403 or 429, and a bad key as 400, 401 or 403.

use serde_json::Value;

use crate::cause::Cause;

/// The statuses that it applies to (any, when empty), a lower-case mark to find, and the cause.
pub(crate) type Rule = (&'static [u16], &'static str, Cause);

pub(crate) const ANTHROPIC: &[Rule] = &[
    (&[400], "anthropic-workspace-id", Cause::NeedsWorkspace),
    (&[404], "workspace", Cause::NeedsWorkspace),
    (&[400], "credit balance", Cause::QuotaGone),
    (&[400], "usage limits", Cause::QuotaGone),
    (&[400], "content filtering policy", Cause::Refused),
];

pub(crate) const GEMINI: &[Rule] = &[
    (&[400], "api_key_invalid", Cause::BadKey),
    (&[400], "api key", Cause::BadKey),
    (&[403], "suspended", Cause::BadKey),
    (&[429], "limit: 0", Cause::NoAllowance),
    (&[429], "perday", Cause::QuotaGone),
    (&[400], "input token count", Cause::ContextExceeded),
];

pub(crate) const BEDROCK: &[Rule] = &[
    (&[], "use case details", Cause::NeedsUseCaseForm),
    (&[403], "invalid_payment_instrument", Cause::NotSubscribed),
    (&[403], "marketplace", Cause::NotSubscribed),
    (&[403], "service control policy", Cause::RegionDenied),
    (&[], "servicequotaexceeded", Cause::QuotaGone),
    (&[429], "tokens per day", Cause::QuotaGone),
    (&[], "modelnotready", Cause::Overloaded),
    (&[], "modelerrorexception", Cause::Overloaded),
    (&[400], "model identifier", Cause::UnknownModel),
    (&[400], "inference profile", Cause::UnknownModel),
    (&[400], "too long", Cause::ContextExceeded),
    (&[400], "too many input tokens", Cause::ContextExceeded),
    (&[400, 403], "prompt caching", Cause::SharingUnsupported),
    // Both the schema and the effort reach the model under this key.
    (&[400], "[output_config]", Cause::ParameterUnsupported),
    (&[403], "security token", Cause::BadKey),
    (&[403], "api key", Cause::BadKey),
];

pub(crate) const GROQ: &[Rule] = &[
    (&[413], "per minute", Cause::OverMinuteLimit),
    (&[429], "per day", Cause::QuotaGone),
    (&[400], "blocked_api_access", Cause::QuotaGone),
    (&[498], "", Cause::Overloaded),
    (&[400], "max completion tokens reached", Cause::Truncated),
    (&[400], "json_validate_failed", Cause::Invalid),
    (&[400], "tool_use_failed", Cause::Invalid),
];

pub(crate) const MISTRAL: &[Rule] = &[
    (&[429], "\"3505\"", Cause::Overloaded),
    (&[429], "capacity exceeded", Cause::Overloaded),
    (&[400], "invalid_model", Cause::UnknownModel),
];

pub(crate) const CEREBRAS: &[Rule] = &[
    (&[429], "queue_exceeded", Cause::Overloaded),
    (&[429], "per day", Cause::QuotaGone),
];

pub(crate) const QWEN: &[Rule] = &[
    // Here, unlike at OpenAI, this code is a throttle that passes.
    (&[429], "insufficient_quota", Cause::RateLimited(None)),
    (&[], "arrearage", Cause::QuotaGone),
    (&[], "freetieronly", Cause::QuotaGone),
    (&[400], "range of input length", Cause::ContextExceeded),
    (&[400], "data_inspection_failed", Cause::Refused),
    // A model without schemas treats the request as JSON mode, which wants the word in the prompt.
    (&[400], "must contain the word", Cause::SchemaUnsupported),
];

pub(crate) const OPENROUTER: &[Rule] = &[
    // Credit is held for each running request, and comes back when that ends.
    (&[402], "in_flight_budget", Cause::RateLimited(None)),
    (&[403], "flagged", Cause::Refused),
    (&[403], "moderation", Cause::Refused),
    (&[403], "limit exceeded", Cause::QuotaGone),
    (&[429], "per-day", Cause::QuotaGone),
    (&[400], "valid model", Cause::UnknownModel),
    (&[404], "requested parameters", Cause::ParameterUnsupported),
];

/// Any provider can stand in front of another's models, so these apply to all.
const SHARED: &[Rule] = &[
    (&[401], "", Cause::BadKey),
    (&[402], "", Cause::QuotaGone),
    (&[], "insufficient_quota", Cause::QuotaGone),
    (&[], "credit_balance_exhausted", Cause::QuotaGone),
    (&[], "spend_limit", Cause::QuotaGone),
    (&[], "usage_limit_exceeded", Cause::QuotaGone),
    (&[], "billing_hard_limit", Cause::QuotaGone),
    (&[429], "request too large", Cause::OverMinuteLimit),
    (&[], "model_not_found", Cause::UnknownModel),
    (&[], "model_decommissioned", Cause::UnknownModel),
    (&[], "context_length_exceeded", Cause::ContextExceeded),
    (&[], "exceed_context_size", Cause::ContextExceeded),
    (
        &[400, 422],
        "maximum context length",
        Cause::ContextExceeded,
    ),
    (&[400], "prompt is too long", Cause::ContextExceeded),
    (&[400], "reduce the length", Cause::ContextExceeded),
    (&[], "content_filter", Cause::Refused),
    (&[], "content_policy", Cause::Refused),
    (&[400], "invalid_prompt", Cause::Refused),
    (&[400, 403], "usage policy", Cause::Refused),
    (
        &[400, 422],
        "prompt_cache_options",
        Cause::CacheOptionUnsupported,
    ),
];

/// The fields that describe an error. Others, such as Groq's `failed_generation` and OpenRouter's
/// `flagged_input`, repeat the caller's text, which must not be able to choose the cause.
const DESCRIBING: [&str; 8] = [
    "code", "type", "status", "param", "message", "Message", "detail", "details",
];
const SHARING_FIELDS: [&str; 6] = [
    "cache_control",
    "cachepoint",
    "prompt_cache_breakpoint",
    "prompt_cache_key",
    "prompt_cache_retention",
    "session_id",
];
const EFFORT_FIELDS: [&str; 7] = [
    "reasoning_effort",
    "reasoning.effort",
    "output_config.effort",
    "effort parameter",
    "thinking level",
    "thinking_level",
    "thinkinglevel",
];
const SCHEMA_FIELDS: [&str; 6] = [
    "response_format",
    "response format",
    "json_schema",
    "output_config",
    "outputconfig",
    "structured output",
];
const UNSUPPORTED: [&str; 5] = [
    "not support",
    "n't support",
    "unsupported",
    "unavailable",
    "not permitted",
];

/// `error_type` is Bedrock's `x-amzn-ErrorType` header.
pub(crate) fn classify(own_rules: &[Rule], status: u16, error_type: &str, body: &Value) -> Cause {
    let text = format!("{error_type} {}", description(body)).to_lowercase();
    let applies = |(statuses, mark, _): &&Rule| {
        (statuses.is_empty() || statuses.contains(&status)) && text.contains(mark)
    };
    if let Some((.., cause)) = own_rules.iter().chain(SHARED).find(applies) {
        return *cause;
    }
    let mentions = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    match status {
        300..=399 => Cause::Redirected,
        400 | 422 if mentions(&SHARING_FIELDS) => Cause::SharingUnsupported,
        400 | 422 if mentions(&EFFORT_FIELDS) => Cause::EffortUnsupported,
        400 | 422 if mentions(&SCHEMA_FIELDS) && mentions(&UNSUPPORTED) => Cause::SchemaUnsupported,
        403 => Cause::Forbidden,
        404 | 410 => Cause::UnknownModel,
        408 | 504 | 524 => Cause::Timeout,
        413 => Cause::ContextExceeded,
        429 => Cause::RateLimited(None),
        500..=599 => Cause::Overloaded,
        _ => Cause::Rejected,
    }
}

fn description(body: &Value) -> String {
    let error = match &body["error"] {
        Value::String(message) => return message.clone(),
        nested @ Value::Object(_) => nested,
        _ => body,
    };
    let fields = DESCRIBING.iter().filter_map(|name| error.get(name));
    let fields = fields.chain(error["metadata"].get("reason"));
    // Numbers are quoted like strings, since a provider's code can come as either.
    let quoted = fields.map(|field| match field {
        Value::Number(number) => format!("\"{number}\""),
        other => other.to_string(),
    });
    quoted.collect::<Vec<_>>().join(" ")
}
