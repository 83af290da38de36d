//! What a provider says of a key's limits, in a reply's headers or in a refusal's body.

use reqwest::header::HeaderMap;
use serde_json::Value;
use tribunal_core::run::throttle::RateLimit;

/// How a provider names the headers that count by the minute. `{}` is `limit` or `remaining`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LimitHeaders {
    pub requests: &'static [&'static str],
    pub tokens: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Limits {
    pub requests: Option<Stated>,
    pub tokens: Option<Stated>,
    /// The tokens that the provider counted in a request that it refused.
    pub requested: Option<f64>,
}

/// One limit for a minute.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stated {
    pub limit: f64,
    pub remaining: f64,
}

impl LimitHeaders {
    /// OpenAI's, Cerebras's and Mistral's.
    pub const USUAL: Self = Self {
        requests: &[
            "x-ratelimit-{}-requests-minute",
            "x-ratelimit-{}-req-minute",
            "x-ratelimit-{}-requests",
        ],
        tokens: &["x-ratelimit-{}-tokens-minute", "x-ratelimit-{}-tokens"],
    };
    /// Groq counts requests under OpenAI's name, but by the day.
    pub const GROQ: Self = Self {
        requests: &[],
        ..Self::USUAL
    };
    pub const ANTHROPIC: Self = Self {
        requests: &["anthropic-ratelimit-requests-{}"],
        tokens: &["anthropic-ratelimit-input-tokens-{}"],
    };
}

impl Limits {
    pub fn in_headers(names: LimitHeaders, headers: &HeaderMap) -> Self {
        let read = |name: &str, part| count(headers.get(name.replace("{}", part))?.to_str().ok()?);
        let stated = |name: &&str| {
            let limit = read(name, "limit")?;
            let remaining = read(name, "remaining").unwrap_or(limit).min(limit);
            Some(Stated { limit, remaining })
        };
        Self {
            requests: names.requests.iter().find_map(stated),
            tokens: names.tokens.iter().find_map(stated),
            requested: None,
        }
    }

    /// Adds the limit that a refusal names, where the headers did not.
    pub fn with_refusal(self, body: &Value) -> Self {
        let message = body["error"]["message"].as_str().unwrap_or_default();
        let named = |unit: &str| {
            let (_, figures) = message.split_once(unit)?;
            let limit = figure_after("Limit ", figures)?;
            let used = figure_after("Used ", figures).unwrap_or(0.0);
            let remaining = (limit - used).max(0.0);
            Some(Stated { limit, remaining })
        };
        let of_tokens = message.split_once("(TPM):").map(|(_, figures)| figures);
        let requests = || named("(RPM):").or_else(|| violated(body, "RequestsPerMinute"));
        let tokens = || named("(TPM):").or_else(|| violated(body, "TokensPerModelPerMinute"));
        Self {
            requests: self.requests.or_else(requests),
            tokens: self.tokens.or_else(tokens),
            requested: of_tokens.and_then(|figures| figure_after("Requested ", figures)),
        }
    }

    pub fn listed(&self) -> Vec<RateLimit> {
        let requests = self.requests.map(|s| RateLimit::Requests(s.limit as usize));
        let tokens = self.tokens.map(|s| RateLimit::Tokens(s.limit as usize));
        requests.into_iter().chain(tokens).collect()
    }

    /// Whether the key's plan allows nothing at all.
    pub fn are_zero(&self) -> bool {
        let mut stated = self.requests.iter().chain(&self.tokens);
        stated.any(|stated| stated.limit == 0.0)
    }
}

/// Gemini lists the quotas that a request ran into.
fn violated(body: &Value, mark: &str) -> Option<Stated> {
    let details = body["error"]["details"].as_array()?.iter();
    let mut quotas = details.filter_map(|d| d["violations"].as_array()).flatten();
    let quota = quotas.find(|quota| {
        quota["quotaId"]
            .as_str()
            .is_some_and(|id| id.contains(mark))
    })?;
    let limit = count(quota["quotaValue"].as_str()?)?;
    let remaining = 0.0;
    Some(Stated { limit, remaining })
}

fn figure_after(label: &str, text: &str) -> Option<f64> {
    let (_, rest) = text.split_once(label)?;
    count(rest.split(|c: char| !c.is_ascii_digit()).next()?)
}

fn count(text: &str) -> Option<f64> {
    text.trim().parse::<u32>().ok().map(f64::from)
}
