//! Who would be sent a caller's words, so that the caller can be told first.

use tribunal_core::evidence::search::SearchTool;
use tribunal_core::settings::Settings;

use crate::enabled;
use crate::references::INDEXES;
use crate::service::Service;
use crate::source::base_url;

#[derive(Debug, Clone)]
pub struct Destinations(Vec<Destination>);

#[derive(Debug, Clone)]
struct Destination {
    name: String,
    tools: &'static [SearchTool],
    is_index: bool,
    has_key: bool,
}

impl Destinations {
    /// For the operator, who is shown each service's host.
    pub fn with_hosts(settings: &Settings) -> Self {
        let name = |service: &Service| {
            let base = base_url(service, settings).ok();
            match base.as_ref().and_then(|url| url.host_str()) {
                Some(host) if host != service.label => format!("{} ({host})", service.label),
                _ => service.label.to_owned(),
            }
        };
        Self::of(
            &enabled::chosen(settings).unwrap_or_default(),
            settings,
            name,
        )
    }

    /// For callers, since a host may be the operator's own.
    pub fn public(settings: &Settings) -> Self {
        let services = enabled::chosen(settings).unwrap_or_default();
        Self::of(&services, settings, |own| own.label.to_owned())
    }

    /// As [`Destinations::public`], in a process that cannot read the keys. It may name too many.
    pub fn without_keys(settings: &Settings) -> Self {
        let services = enabled::with_any_keys(settings);
        Self::of(&services, settings, |own| own.label.to_owned())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names of those that serve any of `tools`.
    pub fn searching(&self, tools: &[SearchTool]) -> Vec<&str> {
        self.names(|own| own.tools.iter().any(|tool| tools.contains(tool)))
    }

    pub fn indexes(&self) -> Vec<&str> {
        self.names(|own| own.is_index)
    }

    /// Whether asking them can spend a key of the operator's.
    pub fn has_keys(&self) -> bool {
        self.0.iter().any(|own| own.has_key)
    }

    fn names(&self, is_wanted: impl Fn(&Destination) -> bool) -> Vec<&str> {
        let wanted = self.0.iter().filter(|own| is_wanted(own));
        wanted.map(|own| own.name.as_str()).collect()
    }

    fn of(
        services: &[&'static Service],
        settings: &Settings,
        name: impl Fn(&Service) -> String,
    ) -> Self {
        let describe = |service: &&'static Service| Destination {
            name: name(service),
            tools: service.tools,
            is_index: INDEXES.iter().any(|(_, own)| own.name == service.name),
            has_key: settings.get(&service.key_setting()).is_some(),
        };
        Self(services.iter().map(describe).collect())
    }
}
