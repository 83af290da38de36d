//! The pace that all calls on one route and key share. It reads no clock, and can be stored.

mod bucket;
mod refusals;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use tribunal_core::run::throttle::RateLimit;

use self::bucket::Bucket;
use self::refusals::{LONGEST_BACKOFF, Refusals, Refused};
use crate::limits::{Limits, Stated};

/// A length of time, or a moment on the clock of whoever keeps the pace.
pub type Seconds = f64;

const MINUTE: Seconds = 60.0;
/// A limit that is not stated again is forgotten, since the key's plan may have changed.
pub(crate) const REMEMBERED: Seconds = 10.0 * MINUTE;
/// With this many requests and tokens to spare there is nothing to keep, and so nothing to write.
const AMPLE: [f64; 2] = [200.0, 500_000.0];
/// A waiter who is this late has been cancelled.
const PLACE_KEPT: Seconds = 10.0;
const LONGEST_LINE: usize = 256;
/// Allows for a prompt that the provider counts as a little larger than expected.
const MARGIN: f64 = 1.03;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    requests: Option<Bucket>,
    tokens: Option<Bucket>,
    /// The provider's count of a prompt's tokens, over Tribunal's estimate.
    weight: Option<f64>,
    refusals: Option<Refusals>,
    /// Since when every request has been refused.
    unanswered_since: Option<Seconds>,
    /// First come, first served, so that a large request is not starved by small ones.
    line: Vec<Waiter>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Waiter {
    id: u32,
    tokens: f64,
    due: Seconds,
}

/// Estimated tokens. `output` is 0 where the provider does not count the cap in advance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Size {
    pub prompt: usize,
    pub output: usize,
}

/// Leave to send one request.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Ticket {
    sent: Seconds,
    /// What each bucket had given out, this request included.
    taken: [f64; 2],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Delay {
    pub length: Seconds,
    pub limit: Option<RateLimit>,
    /// For how long the provider has been refusing everything.
    pub unanswered: Seconds,
}

/// The most that one request may be, under a limit on tokens a minute.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Ceiling {
    pub tokens: usize,
    /// What each estimated token of the prompt takes of it.
    pub weight: f64,
}

impl Pace {
    /// A `waiter` keeps a place in the line until it is due.
    pub fn turn(&mut self, waiter: Option<u32>, size: Size, now: Seconds) -> Result<Ticket, Delay> {
        self.forget(now);
        let place = self.line.iter().position(|other| Some(other.id) == waiter);
        let (tokens, ahead) = (self.cost(size), place.unwrap_or(self.line.len()));
        let delay = self.delay(ahead, tokens, now);
        if delay.length > 0.0 {
            let due = now + delay.length;
            match (place, waiter) {
                (Some(place), Some(id)) => self.line[place] = Waiter { id, tokens, due },
                (_, Some(id)) if ahead < LONGEST_LINE => self.line.push(Waiter { id, tokens, due }),
                _ => {}
            }
            return Err(delay);
        }
        self.line.retain(|other| Some(other.id) != waiter);
        self.refusals.iter_mut().for_each(|r| r.take(now));
        let take = |bucket: &mut Option<Bucket>, amount| {
            bucket
                .iter_mut()
                .for_each(|bucket| bucket.take(amount, now));
            bucket.as_ref().map_or(0.0, |bucket| bucket.taken)
        };
        let taken = [
            take(&mut self.requests, 1.0),
            take(&mut self.tokens, tokens),
        ];
        Ok(Ticket { sent: now, taken })
    }

    /// The provider did not throttle the request. `weight` is as the reply's usage shows it.
    pub fn answered(&mut self, ticket: Ticket, limits: &Limits, weight: Option<f64>, now: Seconds) {
        self.unanswered_since = None;
        for (at, (bucket, stated)) in self.buckets(limits).into_iter().enumerate() {
            match stated {
                Some(stated) if stated.remaining >= AMPLE[at] => *bucket = None,
                Some(stated) => bucket
                    .get_or_insert_with(|| Bucket::full(stated.limit, ticket.sent))
                    .correct(stated, (ticket.sent, ticket.taken[at]), now),
                None => {}
            }
        }
        // Far outside this range it is the usage that is wrong, as from a gateway that makes it up.
        let weight = weight.filter(|weight| (0.5..=2.0).contains(weight));
        // The stages' prompts weigh differently, so one light prompt lowers it only half of the way.
        let weight = weight.map(|own| own.max(own.midpoint(self.weight.unwrap_or(own))));
        self.weight = weight.or(self.weight).filter(|_| self.tokens.is_some());
    }

    /// `asked` is the wait that the provider named.
    pub fn throttled(
        &mut self,
        (ticket, size): (Ticket, Size),
        limits: &Limits,
        asked: Option<Seconds>,
        now: Seconds,
    ) {
        self.reset(limits, now);
        let lacks = |stated: Option<Stated>, amount| stated.is_some_and(|s| s.remaining < amount);
        let refused = Refused {
            sent: ticket.sent,
            asked,
            is_explained: lacks(limits.requests, 1.0) || lacks(limits.tokens, self.cost(size)),
        };
        match &mut self.refusals {
            Some(refusals) => refusals.add(refused, now),
            none => *none = Some(Refusals::first(asked, now)),
        }
        // A provider that keeps naming waits which turn out too short is not asked ever more often.
        let unanswered = now - *self.unanswered_since.get_or_insert(now);
        let until = now + (unanswered / 4.0).min(LONGEST_BACKOFF);
        if let Some(refusals) = self.refusals.as_mut().filter(|_| asked.is_some()) {
            refusals.close_until(until);
        }
    }

    /// The provider found one request larger than a whole minute's tokens.
    pub fn too_large(&mut self, size: Size, limits: &Limits, now: Seconds) {
        self.reset(limits, now);
        let counted = limits.requested.map(|all| all - size.output as f64);
        let shown = counted.map(|prompt| prompt / size.prompt as f64);
        self.weight = shown.filter(|weight| *weight > 0.0).or(self.weight);
        if self
            .ceiling(now)
            .is_some_and(|ceiling| ceiling.admits(size))
        {
            self.weight = Some(self.weight.unwrap_or(1.0).max(1.0) * 1.25);
        }
    }

    pub fn ceiling(&self, now: Seconds) -> Option<Ceiling> {
        let bucket = self
            .tokens
            .as_ref()
            .filter(|b| now < b.stated_at + REMEMBERED)?;
        Some(Ceiling {
            tokens: bucket.limit as usize,
            // Whether a prompt fits must not hang on the one before it having been light.
            weight: self.weight.unwrap_or(1.0).max(1.0) * MARGIN,
        })
    }

    fn delay(&self, ahead: usize, tokens: f64, now: Seconds) -> Delay {
        let tokens = tokens + self.line[..ahead].iter().map(|w| w.tokens).sum::<f64>();
        let by = |bucket: &Option<Bucket>, amount, limit: fn(usize) -> RateLimit| {
            let bucket = bucket.as_ref()?;
            Some((bucket.wait_for(amount, now), limit(bucket.limit as usize)))
        };
        let stated = [
            by(&self.requests, (ahead + 1) as f64, RateLimit::Requests),
            by(&self.tokens, tokens, RateLimit::Tokens),
        ];
        let longest = stated.into_iter().flatten().filter(|(wait, _)| *wait > 0.0);
        let (wait, limit) = longest.max_by(|a, b| a.0.total_cmp(&b.0)).unzip();
        let refusals = self.refusals.as_ref();
        let implied = refusals.map_or(0.0, |refusals| refusals.wait_for(ahead + 1, now));
        let unanswered = refusals.zip(self.unanswered_since);
        Delay {
            length: implied.max(wait.unwrap_or(0.0)),
            limit,
            unanswered: unanswered.map_or(0.0, |(refusals, since)| refusals.latest() - since),
        }
    }

    fn cost(&self, size: Size) -> f64 {
        let cost = size.prompt as f64 * self.weight.unwrap_or(1.0) * MARGIN + size.output as f64;
        self.tokens.as_ref().map_or(cost, |b| cost.min(b.limit))
    }

    fn reset(&mut self, limits: &Limits, now: Seconds) {
        for (bucket, stated) in self.buckets(limits) {
            if let Some(stated) = stated {
                let bucket = bucket.get_or_insert_with(|| Bucket::full(stated.limit, now));
                bucket.reset(stated, now);
            }
        }
    }

    /// Each bucket with what was stated of it. A limit of zero is no pace, but a failure.
    fn buckets(&mut self, limits: &Limits) -> [(&mut Option<Bucket>, Option<Stated>); 2] {
        let real = |stated: Option<Stated>| stated.filter(|stated| stated.limit > 0.0);
        [
            (&mut self.requests, real(limits.requests)),
            (&mut self.tokens, real(limits.tokens)),
        ]
    }

    fn forget(&mut self, now: Seconds) {
        self.line.retain(|waiter| now < waiter.due + PLACE_KEPT);
        for bucket in [&mut self.requests, &mut self.tokens] {
            bucket.take_if(|bucket| now >= bucket.stated_at + REMEMBERED);
        }
        if self.refusals.take_if(|r| r.is_past(now)).is_some() {
            self.unanswered_since = None;
        }
    }
}

impl Ceiling {
    pub fn admits(self, size: Size) -> bool {
        size.output <= self.left_after(size.prompt) && self.left_after(size.prompt) > 0
    }

    pub fn left_after(self, prompt: usize) -> usize {
        self.tokens
            .saturating_sub((prompt as f64 * self.weight).ceil() as usize)
    }
}
