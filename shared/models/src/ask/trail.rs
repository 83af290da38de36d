//! How far one question has got, so that it can go on in another process after a wait.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tribunal_core::run::failure::{Failure, FailureCode};

use crate::extras::Refused;
use crate::route::Route;
use crate::usage::Usage;

/// It can hold a model's reply, so it must be sealed when stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trail {
    /// Keeps the question's place in line.
    pub(super) waiter: u32,
    pub(super) bill: Bill,
    /// By `provider/model`.
    pub(super) routes: BTreeMap<String, Tries>,
}

/// What has been tried on one route. Each remedy is used once.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tries {
    pub pauses: u32,
    pub shrinks: u32,
    pub is_grown: bool,
    pub is_schema_in_prompt: bool,
    #[serde(default)]
    pub refused: Refused,
    pub repair: Option<Repair>,
    /// The provider refused, or the model did so in prose.
    pub was_declined: bool,
    /// The status of the latest throttle.
    pub throttled_with: Option<u16>,
    /// Why the route is given up.
    pub failure: Option<Failure>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Repair {
    pub reply: String,
    pub note: String,
}

/// What a question has spent, over every route.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Bill {
    pub requests: u32,
    pub tokens: u64,
    /// One for each reply, and `None` where its price or size is unknown.
    costs: Vec<Option<f64>>,
}

impl Default for Trail {
    fn default() -> Self {
        Self {
            waiter: fastrand::u32(..),
            bill: Bill::default(),
            routes: BTreeMap::new(),
        }
    }
}

impl Trail {
    /// Takes up again the routes that failed with `code`, now that its cause is gone.
    pub fn reopen(&mut self, code: FailureCode) {
        for tries in self.routes.values_mut() {
            tries.failure.take_if(|failure| failure.code == code);
        }
    }
}

impl Bill {
    pub fn cost(&self) -> Option<f64> {
        let total = self.costs.iter().copied().sum::<Option<f64>>()?;
        (!self.costs.is_empty()).then(|| rounded(total))
    }

    pub fn add(&mut self, route: &Route, usage: &Usage) {
        self.tokens = self.tokens.saturating_add(usage.total());
        let is_counted = usage.total() > 0 || usage.charged.is_some();
        self.costs.push(cost(route, usage).filter(|_| is_counted));
    }
}

/// In US dollars: what the provider said it charged, or else the list price.
pub(super) fn cost(route: &Route, usage: &Usage) -> Option<f64> {
    let listed = route.price.map(|price| price.of(usage));
    usage.charged.or(listed).map(rounded)
}

fn rounded(usd: f64) -> f64 {
    (usd * 1e8).round() / 1e8
}
