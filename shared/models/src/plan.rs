//! Which models each stage asks, according to the settings. Nothing here needs a key's value.

use chrono::NaiveDate;
use tribunal_core::refusal::Refusal;
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;

use crate::catalogue::Catalogue;
use crate::choice;
use crate::provider::{BUILTIN, LOCAL, Provider};
use crate::target::{self, Target};

pub(crate) const EVERY_STAGE: &str = "TRIBUNAL_MODEL";
pub(crate) const LEGACY_PROVIDER: &str = "N3RVERBERAGE_PROVIDER";
pub(crate) const LEGACY_MODEL: &str = "N3RVERBERAGE_DEFAULT_MODEL";
pub(crate) const LEGACY_URL: &str = "N3RVERBERAGE_DEFAULT_BASE_URL";
/// Where the flags' route is kept, so that messages name the flag and not a variable.
const FLAG: &str = "--model";
const STRATEGIES: [&str; 4] = ["fact-check", "legal", "research", "grounding"];

/// Applies the command line's `--provider` and `--model`, so that they win for every stage.
///
/// A model alone is a whole route when it begins with a provider's name and a slash. Otherwise it
/// goes to the provider that the settings name, or else the one that lists it or has a key.
pub fn override_route(
    settings: &mut Settings,
    provider: Option<&str>,
    model: Option<&str>,
) -> Result<(), Refusal> {
    let route = match (target::present(provider), target::present(model)) {
        (None, None) => return Ok(()),
        (Some(provider), model) => flagged_provider(settings, provider, model)?.to_string(),
        (None, Some(model)) => match target::split(model) {
            (name, Some(_)) if Provider::named(name).is_some() => model.to_owned(),
            (name, None) if Provider::named(name) == Some(&BUILTIN) => model.to_owned(),
            _ => bare_model(settings, model, "--model")?.to_string(),
        },
    };
    let narrower: Vec<String> = stage_variables(settings).map(str::to_owned).collect();
    narrower.iter().for_each(|name| settings.unset(name));
    settings.set(EVERY_STAGE, &route);
    settings.set(FLAG, route);
    Ok(())
}

/// One stage's models, the first choice ahead of its fallbacks.
#[derive(Debug, Clone)]
pub(crate) struct Line {
    pub stage: Stage,
    pub strategy: Option<&'static str>,
    /// The variable that named the models. Without one, they are chosen from the keys.
    pub variable: Option<String>,
    pub targets: Vec<Target>,
}

/// A line for every stage, and one more for each strategy that has its own variable.
/// A line that no variable names has no targets yet.
pub(crate) fn configured(settings: &Settings, today: NaiveDate) -> Result<Vec<Line>, Refusal> {
    let general = match listed(settings, FLAG)?.or(listed(settings, EVERY_STAGE)?) {
        Some(general) => Some(general),
        None => legacy(settings)?,
    };
    let mut lines = Vec::new();
    for (stage, strategy) in slots() {
        let named = match (listed(settings, &variable(stage, strategy))?, strategy) {
            (None, Some(_)) => continue,
            (own, _) => own.or_else(|| general.clone()),
        };
        let (variable, targets) = named.unzip();
        let place = variable.as_deref().unwrap_or_default();
        let targets = targets.into_iter().flatten();
        let targets = targets.map(|target| choice::in_service(target, today, place));
        lines.push(Line {
            stage,
            strategy,
            targets: targets.collect::<Result<_, _>>()?,
            variable,
        });
    }
    Ok(lines)
}

/// The default model of each provider that has a key, in order of preference. A family's second
/// host goes last, so that the seats differ in their weights wherever they can.
pub(crate) fn from_keys(settings: &Settings) -> Result<Vec<Target>, Refusal> {
    let catalogue = Catalogue::get()?;
    let mut families = Vec::new();
    let (mut first, repeated): (Vec<_>, Vec<_>) = keyed(settings)
        .map(|provider| catalogue.default_for(provider))
        .partition(|target| {
            let family = catalogue.family(target);
            let is_new = !families.contains(&family);
            families.push(family);
            is_new
        });
    first.extend(repeated);
    Ok(first)
}

/// Spreads the seats over the candidates, and gives the other stages the first.
pub(crate) fn spread(candidates: &[Target], stage: Stage) -> Option<&Target> {
    let turn = match stage {
        Stage::Z => 1,
        Stage::Cs => 2,
        _ => 0,
    };
    candidates.iter().cycle().nth(turn)
}

/// The provider that `N3RVERBERAGE_DEFAULT_BASE_URL` is for. That provider's key goes to the URL,
/// so it is inferred only among those that rvrb-verify's users set this variable for.
pub(crate) fn legacy_url_owner(settings: &Settings) -> Result<&'static Provider, Refusal> {
    if let Some(value) = settings.get(LEGACY_PROVIDER) {
        return target::provider_named(target::split(value).0, LEGACY_PROVIDER);
    }
    let inferable = |provider: &Provider| matches!(provider.name, "openai" | "qwen");
    if let Some(value) = settings.list(EVERY_STAGE).first() {
        let named = Provider::named(target::split(value).0);
        return Ok(named.filter(|named| inferable(named)).unwrap_or(&LOCAL));
    }
    match keyed(settings).collect::<Vec<_>>()[..] {
        [] => Ok(&LOCAL),
        [only] if inferable(only) => Ok(only),
        _ => Err(Refusal::invalid(format!(
            "{LEGACY_URL} is set, but it is unclear which provider's URL it is. Set \
             {LEGACY_PROVIDER}, or use TRIBUNAL_<PROVIDER>_URL instead."
        ))),
    }
}

/// Variables that look like routes but that nothing reads, which are probably misspelt.
pub(crate) fn unread_variables(settings: &Settings) -> Vec<&str> {
    let read: Vec<_> = slots().map(|(s, strategy)| variable(s, strategy)).collect();
    let unread = |name: &&str| settings.get(name).is_some() && !read.iter().any(|r| r == name);
    stage_variables(settings).filter(unread).collect()
}

pub(crate) fn variable(stage: Stage, strategy: Option<&str>) -> String {
    let suffix = strategy.map(|name| format!("_{}", name.replace('-', "_")));
    format!("{EVERY_STAGE}_{stage}{}", suffix.unwrap_or_default()).to_ascii_uppercase()
}

fn slots() -> impl Iterator<Item = (Stage, Option<&'static str>)> {
    Stage::ROUTED.into_iter().flat_map(|stage| {
        let verifies = matches!(stage, Stage::Search | Stage::Judge);
        let strategies = STRATEGIES.into_iter().filter(move |_| verifies).map(Some);
        [None]
            .into_iter()
            .chain(strategies)
            .map(move |s| (stage, s))
    })
}

fn stage_variables(settings: &Settings) -> impl Iterator<Item = &str> {
    settings
        .names()
        .filter(|n| n.starts_with("TRIBUNAL_MODEL_"))
}

fn keyed(settings: &Settings) -> impl Iterator<Item = &'static Provider> {
    Provider::services().filter(|provider| settings.get(provider.key_variable).is_some())
}

type Named = (String, Vec<Target>);

fn listed(settings: &Settings, variable: &str) -> Result<Option<Named>, Refusal> {
    let mut targets = Vec::new();
    for item in settings.list(variable) {
        let target = choice::parse(item, variable)?;
        if !targets.contains(&target) {
            targets.push(target);
        }
    }
    Ok((!targets.is_empty()).then(|| (variable.to_owned(), targets)))
}

fn legacy(settings: &Settings) -> Result<Option<Named>, Refusal> {
    let (variable, target) = match (settings.get(LEGACY_PROVIDER), settings.get(LEGACY_MODEL)) {
        (None, None) => return Ok(None),
        (None, Some(model)) => (LEGACY_MODEL, bare_model(settings, model, LEGACY_MODEL)?),
        (Some(value), default_model) => {
            let (name, model) = target::split(value);
            let provider = target::provider_named(name, LEGACY_PROVIDER)?;
            let target = choice::of(provider, model.or(default_model), LEGACY_MODEL)?;
            (LEGACY_PROVIDER, target)
        }
    };
    Ok(Some((variable.to_owned(), vec![target])))
}

fn bare_model(settings: &Settings, model: &str, place: &str) -> Result<Target, Refusal> {
    let general = settings.list(EVERY_STAGE).first().copied();
    let named = general.or(settings.get(LEGACY_PROVIDER));
    let provider = match named.and_then(|value| Provider::named(target::split(value).0)) {
        Some(provider) => provider,
        None if settings.get(LEGACY_URL).is_some() => legacy_url_owner(settings)?,
        None => {
            let listing = Catalogue::get()?.provider_of(model);
            listing.or(keyed(settings).next()).unwrap_or(&LOCAL)
        }
    };
    choice::of(provider, Some(model), place)
}

fn flagged_provider(
    settings: &Settings,
    value: &str,
    model: Option<&str>,
) -> Result<Target, Refusal> {
    let (name, own_model) = target::split(value);
    let provider = target::provider_named(name, "--provider")?;
    let Some(model) = model.or(own_model) else {
        // The flag names no model, so one that the settings give this provider still holds.
        let general = listed(settings, EVERY_STAGE).ok().flatten();
        let named = general.or_else(|| legacy(settings).ok().flatten());
        let mut targets = named.into_iter().flat_map(|(_, targets)| targets);
        let kept = targets.find(|target| target.provider == provider);
        return kept.map_or_else(|| choice::of(provider, None, "--provider"), Ok);
    };
    let model = match target::split(model) {
        (name, Some(rest)) if name == provider.name && !provider.vendor_in_ids => rest,
        _ => model,
    };
    choice::of(provider, Some(model), "--model")
}
