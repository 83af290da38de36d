//! What a run is expected to take, before any of it is paid for.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tribunal_text::wording::listed;

use crate::limits::grouped;
use crate::run::spending::dollars;

/// Follow-up rounds, repairs and hearings of single citations come on top.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    pub sentences: usize,
    /// Those that an earlier result settles.
    pub reused: usize,
    pub calls: usize,
    /// Sent and received, cached or not.
    pub tokens: u64,
    pub input_tokens: u64,
    pub cached_tokens: u64,
    /// Null when a model's price is unknown, and then tokens are capped.
    pub cost_usd: Option<f64>,
    pub max_cost_usd: f64,
    pub is_within_cap: bool,
    pub shows_sources_whole: bool,
    /// The models, search services and indexes that would be sent text.
    pub destinations: Vec<String>,
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |count: usize, noun: &str| {
            format!(
                "{} {noun}{}",
                grouped(count),
                if count == 1 { "" } else { "s" }
            )
        };
        write!(f, "{}", counted(self.sentences, "sentence"))?;
        if self.reused > 0 {
            write!(f, ", of which {} need no new check", grouped(self.reused))?;
        }
        let (calls, tokens) = (counted(self.calls, "call"), grouped(self.tokens as usize));
        write!(f, ": about {calls} and {tokens} tokens")?;
        match self.cost_usd {
            Some(cost) => write!(f, ", for about {}.", dollars(cost))?,
            None => write!(f, ", at a price that is not known.")?,
        }
        let side = if self.is_within_cap { "within" } else { "past" };
        write!(
            f,
            " That is {side} the cap of {}.",
            dollars(self.max_cost_usd)
        )?;
        match &self.destinations[..] {
            [] => write!(f, " No text would leave this process."),
            all => write!(f, " Text would go to {}.", listed(all)),
        }
    }
}
