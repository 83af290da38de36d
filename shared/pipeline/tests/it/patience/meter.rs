//! A provider that refills each key's allowance evenly, and refuses what exceeds it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::world::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Telling {
    Nothing,
    RetryAfter,
    /// `Retry-After`, and the limit in every reply's headers.
    Headers,
}

#[derive(Clone, Copy)]
pub enum Limit {
    Requests(f64),
    /// The prompt and the output cap count, as at Groq.
    Tokens(f64),
}

#[derive(Clone, Default)]
pub struct Meter(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    levels: HashMap<String, (f64, Instant)>,
    accepted: Vec<Call>,
    spent: f64,
    refused: usize,
}

impl Meter {
    /// The world of a test whose clock is paused.
    pub async fn world(limit: Limit, telling: Telling) -> (Self, World) {
        tick();
        let meter = Self::default();
        let own = meter.clone();
        let model = move |call: &Call| own.answer(call, limit, telling);
        (meter, World::new(model, finds_the_page).await)
    }

    pub fn accepted(&self) -> Vec<Call> {
        self.0.lock().unwrap().accepted.clone()
    }

    pub fn refused_share(&self) -> f64 {
        let counts = self.0.lock().unwrap();
        counts.refused as f64 / (counts.refused + counts.accepted.len()) as f64
    }

    /// The time in which the allowance refills all that was accepted beyond its first fill.
    pub fn least_time(&self, a_minute: f64) -> Duration {
        Duration::from_secs_f64((self.0.lock().unwrap().spent - a_minute) * 60.0 / a_minute)
    }

    fn answer(&self, call: &Call, limit: Limit, telling: Telling) -> Reply {
        let read =
            (call.system.len() + call.user.len() + call.body["response_format"].to_string().len())
                / 4;
        let cap = call.body["max_completion_tokens"].as_f64().unwrap();
        let (limit, cost, names) = match limit {
            Limit::Requests(limit) => (
                limit,
                1.0,
                [
                    "x-ratelimit-limit-requests",
                    "x-ratelimit-remaining-requests",
                ],
            ),
            Limit::Tokens(limit) => (
                limit,
                read as f64 + cap,
                ["x-ratelimit-limit-tokens", "x-ratelimit-remaining-tokens"],
            ),
        };
        let mut counts = self.0.lock().unwrap();
        let (level, at) = counts
            .levels
            .entry(call.key.clone())
            .or_insert((limit, Instant::now()));
        *level = limit.min(*level + at.elapsed().as_secs_f64() * limit / 60.0);
        *at = Instant::now();
        let lack = cost - *level;
        if lack <= 0.0 {
            *level -= cost;
        }
        let stated = names
            .into_iter()
            .zip([limit, level.floor()].map(|n| n.to_string()));
        let mut headers: Vec<_> = stated.filter(|_| telling == Telling::Headers).collect();
        if lack <= 0.0 {
            counts.accepted.push(call.clone());
            counts.spent += cost;
            let choice = json!({"message": {"content": whole_answer(call).to_string()}, "finish_reason": "stop"});
            let usage = json!({"prompt_tokens": read, "completion_tokens": 50});
            return Reply::Http(200, headers, json!({"choices": [choice], "usage": usage}));
        }
        counts.refused += 1;
        if cost > limit {
            let message = format!(
                "Request too large on tokens per minute (TPM): Limit {limit}, Requested {cost}."
            );
            let status = if call.provider == "groq" { 413 } else { 429 };
            return Reply::Http(status, headers, json!({"error": {"message": message}}));
        }
        let wait = ("retry-after", (lack * 60.0 / limit).ceil().to_string());
        headers.extend((telling != Telling::Nothing).then_some(wait));
        Reply::Http(
            429,
            headers,
            json!({"error": {"code": "rate_limit_exceeded"}}),
        )
    }
}

/// A paused clock leaps to the next timer whenever all tasks wait, even for a socket. With this
/// timer always near, a request takes milliseconds and not its whole time-out.
pub fn tick() {
    tokio::spawn(async {
        loop {
            sleep(Duration::from_millis(10)).await;
        }
    });
}
