//! Keeps one process within a service's rate limit, and quiet for as long as the service asks.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::error::SourceError;

const MINUTE: Duration = Duration::from_secs(60);
/// A longer pause is not sat out, since the time is better spent on the next source.
const PATIENCE: Duration = Duration::from_secs(5);
/// The smallest plans allow one request a second, so a throttle brings that pace for a minute.
const CAUTIOUS_GAP: Duration = Duration::from_millis(1_050);
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace {
    /// The least time between the starts of two requests.
    pub gap: Duration,
    pub concurrent: usize,
    pub per_minute: Option<usize>,
    /// Whether the minute's allowance must be spread over the minute.
    is_even: bool,
}

pub(crate) struct Limiter {
    pace: Pace,
    in_flight: Semaphore,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The starts of the last minute, oldest first.
    starts: VecDeque<Instant>,
    pause: Option<(Instant, SourceError)>,
    cautious_until: Option<Instant>,
}

impl Pace {
    pub const fn new(gap_ms: u64, concurrent: usize, per_minute: Option<usize>) -> Self {
        Self {
            gap: Duration::from_millis(gap_ms),
            concurrent,
            per_minute,
            is_even: false,
        }
    }

    pub const fn evenly(per_minute: usize) -> Self {
        Self {
            is_even: true,
            ..Self::new(0, 1, Some(per_minute))
        }
    }
}

impl Limiter {
    pub fn new(mut pace: Pace) -> Self {
        if let Some(count) = pace.per_minute.filter(|_| pace.is_even) {
            pace.gap = MINUTE.div_f64(count as f64);
        }
        Self {
            pace,
            in_flight: Semaphore::new(pace.concurrent),
            state: Mutex::default(),
        }
    }

    pub fn concurrent(&self) -> usize {
        self.pace.concurrent
    }

    /// Waits for a turn, to be held during the request. Fails at once when none can come in time.
    pub async fn turn(&self, deadline: Instant) -> Result<SemaphorePermit<'_>, SourceError> {
        self.state().next_start(self.pace, deadline)?;
        let Ok(Ok(permit)) = timeout_at(deadline, self.in_flight.acquire()).await else {
            return Err(SourceError::NoTurn);
        };
        loop {
            let start = {
                let mut state = self.state();
                let start = state.next_start(self.pace, deadline)?;
                if start <= Instant::now() {
                    state.starts.push_back(Instant::now());
                    return Ok(permit);
                }
                start
            };
            sleep_until(start).await;
        }
    }

    /// Holds back every request for a while. Those that cannot wait fail with `reason`.
    pub fn pause(&self, length: Duration, reason: SourceError) {
        let until = Instant::now() + length.min(LONGEST_PAUSE);
        let mut state = self.state();
        if state.pause.is_none_or(|(known, _)| known < until) {
            state.pause = Some((until, reason));
        }
    }

    /// Keeps the requests that were throttled together from returning together.
    pub fn slow_down(&self) {
        self.state().cautious_until = Some(Instant::now() + MINUTE);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn next_start(&mut self, pace: Pace, deadline: Instant) -> Result<Instant, SourceError> {
        let now = Instant::now();
        let expired = self.starts.partition_point(|start| *start + MINUTE <= now);
        self.starts.drain(..expired);

        let mut start = now;
        if let Some((until, reason)) = self.pause.filter(|(until, _)| *until > now) {
            if until >= deadline || until > now + PATIENCE {
                return Err(reason);
            }
            start = until;
        }
        if let Some(last) = self.starts.back() {
            let is_cautious = self.cautious_until.is_some_and(|until| now < until);
            let gap = if is_cautious {
                pace.gap.max(CAUTIOUS_GAP)
            } else {
                pace.gap
            };
            start = start.max(*last + gap);
        }
        let allowance = pace.per_minute;
        let blocking = allowance.and_then(|count| self.starts.len().checked_sub(count));
        if let Some(oldest) = blocking.and_then(|index| self.starts.get(index)) {
            start = start.max(*oldest + MINUTE);
        }
        if start >= deadline {
            return Err(SourceError::NoTurn);
        }
        Ok(start)
    }
}

#[cfg(test)]
mod tests {
    use futures::future::join_all;

    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// When each of `count` simultaneous requests, which take a second each, gets its turn.
    async fn turns(limiter: &Limiter, count: usize, limit: u64) -> Vec<Result<u64, SourceError>> {
        let began = Instant::now();
        let request = |_| async move {
            let _turn = limiter.turn(began + seconds(limit)).await?;
            let waited = began.elapsed().as_secs();
            tokio::time::sleep(seconds(1)).await;
            Ok(waited)
        };
        join_all((0..count).map(request)).await
    }

    #[tokio::test(start_paused = true)]
    async fn requests_are_spaced_and_none_waits_past_the_deadline() {
        let limiter = Limiter::new(Pace::new(3000, 1, None));
        let expected = [Ok(0), Ok(3), Ok(6), Err(SourceError::NoTurn)];
        assert_eq!(turns(&limiter, 4, 8).await, expected);
    }

    #[tokio::test(start_paused = true)]
    async fn only_so_many_run_at_once() {
        let limiter = Limiter::new(Pace::new(0, 2, None));
        assert_eq!(turns(&limiter, 3, 8).await, [Ok(0), Ok(0), Ok(1)]);
    }

    #[tokio::test(start_paused = true)]
    async fn an_allowance_returns_after_a_minute() {
        let limiter = Limiter::new(Pace::new(0, 9, Some(2)));
        assert_eq!(turns(&limiter, 3, 90).await, [Ok(0), Ok(0), Ok(60)]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_short_pause_is_sat_out_and_a_long_one_fails_at_once() {
        let limiter = Limiter::new(Pace::new(0, 9, None));
        let reason = SourceError::QuotaSpent;
        limiter.pause(seconds(2), reason);
        assert_eq!(turns(&limiter, 1, 1).await, [Err(reason)]);
        assert_eq!(turns(&limiter, 1, 90).await, [Ok(2)]);
        limiter.pause(Duration::MAX, reason);
        limiter.pause(seconds(1), SourceError::Throttled(None));
        assert_eq!(turns(&limiter, 1, 90).await, [Err(reason)]);
    }
}
