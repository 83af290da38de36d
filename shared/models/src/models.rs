//! The operator's routes for every stage.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use chrono::NaiveDate;
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::Instant;
use tribunal_core::refusal::Refusal;
use tribunal_core::run::failure::Failure;
use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;

use crate::ask::{Model, Trail};
use crate::builtin::{self, Offer};
use crate::catalogue::Catalogue;
use crate::plan::{self, Line};
use crate::prompt::Prompt;
use crate::provider::{BEDROCK, BUILTIN, LOCAL};
use crate::report::{self, RoutesReport};
use crate::route::{self, Route, Signer};

/// Building this does no I/O, so it can be rebuilt whenever a key changes.
#[derive(Clone)]
pub struct Models {
    lines: Vec<(Line, Vec<Route>)>,
    report: RoutesReport,
}

/// One route, without fallbacks.
#[derive(Debug, Clone)]
pub struct RouteUse {
    /// `provider/model`.
    pub route: String,
    /// The stages that use the route, as a first choice or a fallback.
    pub stages: Vec<Stage>,
    pub model: Model,
}

/// The outcome of one tiny real call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RouteProbe {
    /// `provider/model`.
    pub route: String,
    /// The stages that use the route, as a first choice or a fallback.
    pub stages: Vec<Stage>,
    pub ms: u64,
    pub tokens: u64,
    /// Absent when the route gave a valid reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

impl Models {
    /// Refuses an unknown provider, a named provider without its key, a model that is retired as
    /// of `today`, and a bad URL. A signer makes `bedrock` the default instead of `local`.
    pub fn new(
        settings: &Settings,
        today: NaiveDate,
        signer: Option<Arc<dyn Signer>>,
    ) -> Result<Self, Refusal> {
        Self::offering(Offer::None, settings, today, signer)
    }

    /// As [`Models::new`], in a process that may carry the built-in judge.
    pub fn offering(
        offer: Offer,
        settings: &Settings,
        today: NaiveDate,
        signer: Option<Arc<dyn Signer>>,
    ) -> Result<Self, Refusal> {
        route::check_settings(settings)?;
        let mut candidates = plan::from_keys(settings)?;
        let mut unnamed = "the provider keys that are present";
        if candidates.is_empty() {
            let keyless = match offer {
                _ if signer.is_some() => &BEDROCK,
                Offer::AsDefault => &BUILTIN,
                _ => &LOCAL,
            };
            candidates.push(Catalogue::get()?.default_for(keyless));
            unnamed = "the default, as no route or key is set";
        }
        let mut lines = plan::configured(settings, today)?;
        for line in lines.iter_mut().filter(|line| line.targets.is_empty()) {
            let chosen = plan::spread(&candidates, line.stage);
            line.targets.extend(chosen.cloned());
        }
        let report = report::describe(settings, &lines, unnamed, today)?;
        let routed = lines.into_iter().map(|line| {
            if builtin::named(&line, offer)?.is_some() {
                return Ok((line, Vec::new()));
            }
            let place = line.variable.as_deref().unwrap_or("The default route");
            let route = |target| Route::for_operator(settings, target, signer.as_ref(), place);
            let routes: Result<_, Refusal> = line.targets.iter().map(route).collect();
            routes.map(|routes| (line, routes))
        });
        Ok(Self {
            lines: routed.collect::<Result<_, _>>()?,
            report,
        })
    }

    /// The operator's routes for the stage.
    pub fn for_stage(&self, stage: Stage, strategy: Option<&str>) -> Model {
        let find = |strategy| {
            let mut lines = self.lines.iter();
            lines.find(|(line, _)| line.stage == stage && line.strategy == strategy)
        };
        let found = find(strategy).or_else(|| find(None));
        let variable = found.and_then(|(line, _)| line.variable.clone());
        let routes = found.map(|(_, routes)| routes.clone()).unwrap_or_default();
        let builtin = found.and_then(|(line, _)| builtin_model(line));
        Model::new(stage, routes, variable.unwrap_or(plan::EVERY_STAGE.into())).or_builtin(builtin)
    }

    /// Each model that the built-in judge may be asked to run.
    pub fn builtin_judges(&self) -> BTreeSet<&str> {
        let judges = self.lines.iter().filter(|(l, _)| l.stage == Stage::Judge);
        judges.filter_map(|(line, _)| builtin_model(line)).collect()
    }

    pub fn report(&self) -> RoutesReport {
        self.report.clone()
    }

    /// Each distinct route to a chat model, as a model of its own.
    pub fn each_route(&self) -> Vec<RouteUse> {
        let mut distinct: Vec<RouteUse> = Vec::new();
        for (line, routes) in &self.lines {
            let variable = line.variable.as_deref().unwrap_or(plan::EVERY_STAGE);
            for route in routes {
                let name = route.target.to_string();
                match distinct.iter_mut().find(|known| known.route == name) {
                    Some(known) if known.stages.contains(&line.stage) => {}
                    Some(known) => known.stages.push(line.stage),
                    None => distinct.push(RouteUse {
                        route: name,
                        stages: vec![line.stage],
                        model: Model::new(line.stage, vec![route.clone()], variable.to_owned())
                            .probing(),
                    }),
                }
            }
        }
        distinct
    }

    /// Makes one tiny schema-constrained call on each distinct route, all at once.
    pub async fn probe(&self, deadline: Instant) -> Vec<RouteProbe> {
        join_all(self.each_route().iter().map(|used| used.probe(deadline))).await
    }
}

fn builtin_model(line: &Line) -> Option<&str> {
    let target = line.targets.first().filter(|t| *t.provider == BUILTIN);
    target.map(|target| target.model.as_str())
}

impl fmt::Debug for Models {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Models").field(&self.report).finish()
    }
}

impl RouteUse {
    /// One tiny call. A throttle is its outcome, and is not waited for.
    pub async fn probe(&self, deadline: Instant) -> RouteProbe {
        let validate = |reply: &Value| {
            let ok = reply["ok"].as_bool();
            ok.ok_or_else(|| "`ok` must be true or false".to_owned())
        };
        let (prompt, trail) = (Prompt::probe(), &mut Trail::default());
        let answer = self.model.try_now(prompt, deadline, &validate, trail).await;
        RouteProbe {
            route: self.route.clone(),
            stages: self.stages.clone(),
            ms: answer.record.ms,
            tokens: answer.record.tokens,
            error: answer.record.error,
        }
    }
}
