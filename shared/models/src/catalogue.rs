//! The models that Tribunal knows: defaults, sizes, prices, lineages and end dates.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use chrono::NaiveDate;
use serde::Deserialize;
use tribunal_core::refusal::Refusal;

use crate::provider::{BUILTIN_MODEL, Hosting, JsonMode, Provider};
use crate::target::Target;
use crate::usage::Usage;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalogue {
    pub checked: NaiveDate,
    stale_after_days: i64,
    defaults: BTreeMap<String, String>,
    models: Vec<Entry>,
    retired: Vec<Retirement>,
    families: Vec<Family>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    id: String,
    pub context: usize,
    pub output: usize,
    pub json: Option<JsonMode>,
    pub price: Option<Price>,
}

/// US dollars for a million tokens.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Price {
    input: f64,
    output: f64,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
    long: Option<(u64, f64, f64)>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retirement {
    ids: Vec<String>,
    pub ends: Option<NaiveDate>,
    pub replacement: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Family {
    name: String,
    marks: Vec<String>,
}

impl Catalogue {
    pub fn get() -> Result<&'static Self, Refusal> {
        static PARSED: LazyLock<Result<Catalogue, toml::de::Error>> =
            LazyLock::new(|| toml::from_str(include_str!("../catalogue.toml")));
        PARSED.as_ref().map_err(|error| {
            Refusal::invalid(format!(
                "This build's model catalogue is malformed. Correct catalogue.toml and rebuild: {error}"
            ))
        })
    }

    pub fn is_stale(&self, today: NaiveDate) -> bool {
        (today - self.checked).num_days() > self.stale_after_days
    }

    pub fn default_for(&self, provider: &'static Provider) -> Target {
        let model = match provider.hosting {
            Hosting::InProcess => BUILTIN_MODEL.to_owned(),
            _ => self
                .defaults
                .get(provider.name)
                .cloned()
                .unwrap_or_default(),
        };
        Target { provider, model }
    }

    pub fn entry(&self, target: &Target) -> Option<&Entry> {
        let id = target.to_string();
        self.models.iter().find(|entry| entry.id == id)
    }

    /// The provider that lists a model under this bare id.
    pub fn provider_of(&self, model: &str) -> Option<&'static Provider> {
        let mut routes = self.models.iter().filter_map(|e| e.id.split_once('/'));
        Provider::named(routes.find(|(_, listed)| *listed == model)?.0)
    }

    pub fn retirement(&self, target: &Target) -> Option<&Retirement> {
        let id = target.to_string().to_ascii_lowercase();
        let matches = |pattern: &String| match pattern.strip_suffix('*') {
            Some(prefix) => id.starts_with(prefix),
            None => id == *pattern,
        };
        self.retired.iter().find(|row| row.ids.iter().any(matches))
    }

    /// An unfamiliar model's family is the first word of its name, so that its sizes go together.
    pub fn family(&self, target: &Target) -> String {
        let model = target.model.to_ascii_lowercase();
        let marked = |text: &str| {
            let fits = |family: &&Family| family.marks.iter().any(|mark| text.contains(mark));
            self.families.iter().find(fits).map(|f| f.name.clone())
        };
        let name = model.rsplit('/').next().unwrap_or_default();
        let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
        let first_word = words.find(|word| !word.is_empty()).unwrap_or(name);
        marked(&model)
            .or_else(|| marked(&format!("{}/{model}", target.provider.name)))
            .unwrap_or_else(|| first_word.to_owned())
    }
}

impl Price {
    pub fn has_cheaper_reads(self) -> bool {
        self.cache_read.is_some_and(|read| read < self.input)
    }

    pub fn of(&self, usage: &Usage) -> f64 {
        let parts = [
            (usage.input, self.input),
            (usage.cache_read, self.cache_read.unwrap_or(self.input)),
            (usage.cache_write, self.cache_write.unwrap_or(self.input)),
        ];
        let long = self.long.filter(|(above, ..)| usage.prompt() > *above);
        let (_, on_input, on_output) = long.unwrap_or((0, 1.0, 1.0));
        let input: f64 = parts.iter().map(|(n, price)| *n as f64 * price).sum();
        let millionths = input * on_input + usage.output as f64 * self.output * on_output;
        millionths / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::provider::{Hosting, PROVIDERS};

    #[test]
    fn a_long_prompt_is_charged_at_its_own_tier() {
        let price: Price =
            toml::from_str("input = 1.0\noutput = 2.0\nlong = [100, 5.0, 3.0]").unwrap();
        let cost = |cache_read| {
            price.of(&Usage {
                input: 50,
                cache_read,
                output: 10,
                ..Usage::default()
            })
        };
        assert_eq!((cost(50), cost(51)), (120.0 / 1e6, 565.0 / 1e6));
    }

    fn target(route: &str) -> Target {
        let (name, model) = route.split_once('/').unwrap();
        let (provider, model) = (Provider::named(name).unwrap(), model.to_owned());
        Target { provider, model }
    }

    #[test]
    fn defaults_and_replacements_are_listed_and_have_no_end_date() {
        let catalogue = Catalogue::get().unwrap();
        let defaults = PROVIDERS.map(|provider| catalogue.default_for(provider));
        let replacements = catalogue.retired.iter();
        let replacements = replacements.map(|row| target(&row.replacement));
        for target in defaults.into_iter().chain(replacements) {
            assert!(!target.model.is_empty(), "{target}");
            assert!(catalogue.retirement(&target).is_none(), "{target}");
            let priced = catalogue.entry(&target).is_some_and(|e| e.price.is_some());
            assert_eq!(
                priced,
                !matches!(target.provider.hosting, Hosting::Local | Hosting::InProcess),
                "{target}"
            );
        }
    }

    #[test]
    fn a_family_follows_the_weights_and_not_the_host() {
        let cases = [
            ("bedrock/global.anthropic.claude-haiku-5-5", "claude"),
            ("openrouter/anthropic/claude-sonnet-5.5", "claude"),
            ("groq/openai/gpt-oss-120b", "gpt-oss"),
            ("cerebras/gpt-oss-120b", "gpt-oss"),
            ("groq/qwen/qwen3.8-27b", "qwen"),
            ("openai/gpt-6-luna", "gpt"),
            ("openai/o4-mini", "gpt"),
            ("mistral/ministral-8b", "mistral"),
            ("local/Phi4:14b", "phi"),
            ("openrouter/microsoft/phi-4", "phi"),
        ];
        for (route, family) in cases {
            let target = target(route);
            assert_eq!(Catalogue::get().unwrap().family(&target), family, "{route}");
        }
    }
}
