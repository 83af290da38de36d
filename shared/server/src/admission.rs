//! Decides whether a valid run may start: the anonymous policy, the rate limit and the daily caps.

use std::net::IpAddr;

use chrono::{DateTime, TimeDelta, Utc};
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::run::spending::{Cap, dollars};
use tribunal_core::stage::Stage;
use tribunal_models::builtin;
use tribunal_pipeline::Job;
use tribunal_store::{Allowance, StoreError, digest};

use crate::app::App;
use crate::call::{Call, sign_in};
use crate::config::Anonymous;

/// How long a counter that is named after a caller is kept.
pub(crate) const COUNTER_MINUTES: i64 = 2;
const MINUTE: i64 = 60;

/// Charges for `job`, and limits what it may spend.
pub(crate) async fn admit(call: &Call, job: &mut Job) -> Result<(), Refusal> {
    if call.caller.is_local() {
        return Ok(());
    }
    let config = &call.app.config;
    within_operators_cap(call, job)?;
    let now = Utc::now();
    let operator = daily("operator", config.daily_runs, now);
    let is_owner = call.caller.owner.is_some();

    if costs_nothing(call, job) || job.request().is_dry_run() {
        if job.uses_operator_models() {
            require_access_to_models(call)?;
        }
        return pace(call, "runs").await;
    }
    if job.uses_operator_models() {
        require_access_to_models(call)?;
        pace(call, "runs").await?;
        let taken = charge(call, job, operator).await;
        if !taken.map_err(uncounted)? {
            let remedy = "or bring a model key of your own";
            return Err(exhausted(config.daily_runs, "its own keys", remedy));
        }
        return Ok(());
    }

    // The caller pays for any models, so a broken counter costs only the operator's search keys.
    job.keyless_sources_only = true;
    if let Err(refusal) = pace(call, "runs").await
        && refusal.code == RefusalCode::RateLimited
    {
        return Err(refusal);
    }
    if !is_owner {
        let anonymous = daily("byok", config.daily_byok_runs, now);
        if charge(call, job, anonymous).await == Ok(false) {
            let (limit, remedy) = (config.daily_byok_runs, "or use an access key");
            return Err(exhausted(limit, "anonymous callers' keys", remedy));
        }
    } else if job.request().reaches_out() {
        job.keyless_sources_only = charge(call, job, operator).await != Ok(true);
    }
    Ok(())
}

/// A caller may lower the cap on a run, and raise it only for a key of their own.
fn within_operators_cap(call: &Call, job: &Job) -> Result<(), Refusal> {
    let App {
        config, settings, ..
    } = &*call.app;
    let most = Cap::of(settings)?;
    match job.uses_operator_models() && !config.is_private && job.request().max_cost > Some(most) {
        false => Ok(()),
        true => Err(Refusal::invalid(format!(
            "A run on this server's keys may cost {} at most. Give a lower max_cost_usd, check less \
             at a time, or bring a model key of your own.",
            dollars(most.usd())
        ))),
    }
}

/// Whether a daily cap would guard nothing: the run is the operator's or an owner's, and spends no
/// key. A model server on this machine may be a proxy for a paid one, so a cap that is set holds.
fn costs_nothing(call: &Call, job: &Job) -> bool {
    let App {
        config,
        settings,
        routes,
        destinations,
        ..
    } = &*call.app;
    let is_local_free = config.is_private && settings.get("TRIBUNAL_DAILY_RUNS").is_none();
    let is_free = |route: &String| match route.split('/').next() {
        Some("local") => is_local_free,
        provider => provider == Some(builtin::PROVIDER),
    };
    let is_review = !job.task().seats().is_empty();
    let mut asked = routes.routes.iter().filter(|own| match own.stage {
        Stage::X | Stage::Z | Stage::Cs => is_review,
        stage => stage == Stage::Search || !is_review || job.request().checks_facts(),
    });
    let are_models_free = !job.needs_a_model()
        || job.uses_operator_models()
            && asked.all(|own| {
                own.route.as_ref().is_some_and(is_free) && own.fallbacks.iter().all(is_free)
            });
    // On a shared server even a keyless service's allowance is worth guarding.
    let is_search_free =
        !job.request().reaches_out() || config.is_private && !destinations.has_keys();
    (config.is_private || call.caller.owner.is_some()) && are_models_free && is_search_free
}

/// Nothing is fetched or parsed for a caller who could not start the run.
pub(crate) async fn admit_files(call: &Call, uses_operator_models: bool) -> Result<(), Refusal> {
    if uses_operator_models {
        require_access_to_models(call)?;
    }
    pace(call, "calls with files").await
}

/// As [`pace`], for work that on a private server costs nobody anything.
pub(crate) async fn pace_files(call: &Call, what: &str) -> Result<(), Refusal> {
    match call.app.config.is_private {
        true => Ok(()),
        false => pace(call, what).await,
    }
}

/// Storage costs the operator money, so anonymous callers' uploads have a daily cap too.
pub(crate) async fn admit_upload(call: &Call) -> Result<(), Refusal> {
    pace_files(call, "uploads").await?;
    let App { config, stores, .. } = &*call.app;
    let limit = config.daily_runs.max(config.daily_byok_runs);
    let is_counted = call.caller.owner.is_none() && !config.is_private;
    if is_counted
        && !(stores
            .counters
            .take(&daily("uploads", limit, Utc::now()), 1)
            .await)
            .map_err(uncounted)?
    {
        return Err(Refusal::new(
            RefusalCode::BudgetExhausted,
            format!(
                "This server takes {limit} large files a day from anonymous callers, and has had them. Try again after 00:00 UTC, or use an access key."
            ),
        ));
    }
    Ok(())
}

fn require_access_to_models(call: &Call) -> Result<(), Refusal> {
    if call.caller.owner.is_none() && call.app.config.anonymous != Anonymous::Hosted {
        return Err(sign_in(
            "This server's own models are for owners. To run without signing in, bring a model \
                 key for every stage: in the X-Provider and X-Provider-Key headers, or as \
                 llm_provider and api_key.",
        ));
    }
    Ok(())
}

/// Counts one of `what` against the caller's rate limit.
pub(crate) async fn pace(call: &Call, what: &str) -> Result<(), Refusal> {
    let caller = match (&call.caller.owner, call.caller.source) {
        (_, None) => return Ok(()),
        (Some(owner), _) => owner.as_str().to_owned(),
        (None, Some(source)) => network(source),
    };
    let limit = call.app.config.rate_limit;
    let counters = &call.app.stores.counters;
    for window in minutes(what, &caller, limit, Utc::now()) {
        if !counters.take(&window, 1).await.map_err(uncounted)? {
            return Err(Refusal::new(
                RefusalCode::RateLimited,
                format!(
                    "The limit is {limit} {what} a minute for one caller. Try again in a minute."
                ),
            ));
        }
    }
    Ok(())
}

/// Takes one run now, unless an earlier result may settle all of it. A draft's schedule takes what
/// its calls need.
async fn charge(call: &Call, job: &mut Job, allowance: Allowance) -> Result<bool, StoreError> {
    let at_door = usize::from(!job.may_be_free());
    let taken = at_door == 0 || call.app.stores.counters.take(&allowance, 1).await?;
    if taken {
        job.allowance = Some((allowance, at_door));
    } else {
        tracing::warn!(cap = allowance.name, "daily cap reached");
    }
    Ok(taken)
}

/// Two minutes that overlap by half, so that a burst cannot double by straddling a boundary.
/// The older comes first: it has counted all that the newer has, so a refusal charges neither.
fn minutes(what: &str, caller: &str, limit: u64, now: DateTime<Utc>) -> [Allowance; 2] {
    let caller = &digest(caller.as_bytes())[..32];
    let newer = now.timestamp() - now.timestamp() % (MINUTE / 2);
    [newer - MINUTE / 2, newer].map(|start| Allowance {
        name: format!("{what}:{caller}:{start}"),
        limit,
        expires_at: now + TimeDelta::minutes(COUNTER_MINUTES),
    })
}

fn daily(whose: &str, limit: u64, now: DateTime<Utc>) -> Allowance {
    Allowance {
        name: format!("daily:{whose}:{}", now.date_naive()),
        limit,
        expires_at: now + TimeDelta::days(2),
    }
}

/// One IPv6 subscriber holds a whole /64.
pub(crate) fn network(source: IpAddr) -> String {
    match source.to_canonical() {
        IpAddr::V4(address) => format!("ip:{address}"),
        IpAddr::V6(address) => format!("ip:{:016x}/64", address.to_bits() >> 64),
    }
}

fn exhausted(limit: u64, keys: &str, remedy: &str) -> Refusal {
    Refusal::new(
        RefusalCode::BudgetExhausted,
        format!(
            "This server allows {limit} runs a day on {keys}, and they are used up. Try again \
             after 00:00 UTC, {remedy}."
        ),
    )
}

fn uncounted(error: StoreError) -> Refusal {
    tracing::error!(%error, "a counter is unreachable");
    Refusal::new(
        RefusalCode::StorageUnavailable,
        format!(
            "The call could not be counted, so it was not started: {error}. Try again shortly."
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_two_moments_within_half_a_minute_share_a_window() {
        let names = |second| {
            let now = DateTime::from_timestamp(second, 0).unwrap();
            minutes("runs", "caller", 1, now).map(|window| window.name)
        };
        for start in 1_000..1_060 {
            let (early, late, next_minute) = (names(start), names(start + 30), names(start + 60));
            assert!(early.iter().any(|name| late.contains(name)), "{start}");
            assert!(!early.iter().any(|name| next_minute.contains(name)));
        }
    }
}
