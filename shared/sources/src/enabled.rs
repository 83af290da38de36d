//! Which services the settings enable.

use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;

use crate::identity::Identity;
use crate::service::{Auth, Service};
use crate::services;
use crate::source::Connection;

/// In the order in which they are tried.
pub(crate) fn sources(
    settings: &Settings,
    identity: &Identity,
) -> Result<Vec<Connection>, Refusal> {
    let configure = |service| Connection::new(service, settings, identity);
    chosen(settings)?.into_iter().map(configure).collect()
}

/// Those that would be enabled if every key were set.
pub(crate) fn with_any_keys(settings: &Settings) -> Vec<&'static Service> {
    let mut keyed = settings.clone();
    services::all().for_each(|service| keyed.set(service.key_setting(), "unknown"));
    chosen(&keyed).unwrap_or_default()
}

pub(crate) fn chosen(settings: &Settings) -> Result<Vec<&'static Service>, Refusal> {
    match &settings.list("TRIBUNAL_SOURCES")[..] {
        [] => Ok(by_default(settings)),
        [only] if only.eq_ignore_ascii_case("none") => Ok(Vec::new()),
        names => by_name(names, settings),
    }
}

fn by_default(settings: &Settings) -> Vec<&'static Service> {
    // dblp.org challenges programs. A mirror of it may still be named.
    let usable = |service: &&Service| {
        missing_setting(service, settings).is_none() && service.name != services::dblp::SERVICE.name
    };
    let mut chosen: Vec<_> = services::all().filter(usable).collect();
    // A search engine that the operator set up comes before Tavily's shared keyless pool.
    let is_set_up = |service: &Service| match service.name {
        "tavily" => settings.get(&service.key_setting()).is_some(),
        name => matches!(name, "brave" | "searxng"),
    };
    chosen.sort_by_key(|service| !is_set_up(service));
    chosen
}

fn by_name(names: &[&str], settings: &Settings) -> Result<Vec<&'static Service>, Refusal> {
    let mut chosen: Vec<&'static Service> = Vec::new();
    for name in names {
        let mut all = services::all();
        let Some(service) = all.find(|service| service.name.eq_ignore_ascii_case(name)) else {
            return Err(Refusal::invalid(format!(
                "TRIBUNAL_SOURCES names \"{name}\", which is not a source. Choose from {}, or give none alone.",
                choices(|_| true)
            )));
        };
        if let Some(setting) = missing_setting(service, settings) {
            return Err(Refusal::invalid(format!(
                "TRIBUNAL_SOURCES names {}, which needs {setting}. Set it, or choose from {}.",
                service.name,
                choices(|other| missing_setting(other, settings).is_none())
            )));
        }
        if chosen.iter().all(|known| known.name != service.name) {
            chosen.push(service);
        }
    }
    Ok(chosen)
}

fn choices(keep: impl Fn(&Service) -> bool) -> String {
    let kept = services::all().filter(|service| keep(service));
    let names: Vec<_> = kept.map(|service| service.name).collect();
    names.join(", ")
}

fn missing_setting(service: &Service, settings: &Settings) -> Option<String> {
    let needed = match (service.origin, service.auth) {
        (None, _) => service.setting("URL"),
        (_, Auth::Required(_)) => service.key_setting(),
        _ => return None,
    };
    settings.get(&needed).is_none().then_some(needed)
}
