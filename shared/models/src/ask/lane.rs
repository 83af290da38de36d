//! Sends requests on one route at its pace, and keeps what each answer teaches.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::trail::Bill;
use crate::cause::Cause;
use crate::exchange::exchange;
use crate::extras::{Options, Refused};
use crate::fault::Fault;
use crate::limits::Limits;
use crate::pace::{Ceiling, Seconds, Size, Ticket};
use crate::prompt::Prompt;
use crate::provider::JsonMode;
use crate::retry::Policy;
use crate::route::Route;
use crate::state::{RouteState, RouteStates, Scouting, consult};
use crate::wire::{Reply, Request, Role};

/// A wait this short is no reason to turn to a fallback.
const MOMENT: Duration = Duration::from_millis(250);

pub(super) struct Lane<'a> {
    pub route: &'a Route,
    pub states: &'a dyn RouteStates,
    /// `None` for a caller who will not wait here, and so takes no place in line.
    pub waiter: Option<u32>,
    /// A provider that has refused everything for this long is not waited for.
    pub patience: Duration,
    pub known: Known,
    /// As the latest answer stated them.
    pub limits: Limits,
    /// Of the latest request.
    pub counted_tokens: usize,
}

/// What shapes a request, as far as it has been learnt.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Known {
    pub ceiling: Option<Ceiling>,
    pub refuses_schema: bool,
    pub refused: Refused,
}

enum Turn {
    Go {
        ticket: Ticket,
        is_scout: bool,
    },
    /// The request was shaped by less than is known by now.
    Outdated(Known),
    Hold,
    Throttled(Fault),
}

impl Known {
    pub fn of(state: &RouteState, now: Seconds) -> Self {
        Self {
            ceiling: state.pace.ceiling(now),
            refuses_schema: state.refuses_schema(now),
            refused: state.refused(now),
        }
    }

    fn refuses_more_than(self, earlier: Self) -> bool {
        self.refuses_schema && !earlier.refuses_schema
            || self.refused.and(earlier.refused) != earlier.refused
    }
}

impl Lane<'_> {
    /// The outer fault is that of a request that was not sent. `None` asks for it to be made anew.
    pub async fn send(
        &mut self,
        request: &Request<'_>,
        tokens: usize,
        (policy, deadline): (Policy, Instant),
        bill: &mut Bill,
    ) -> Result<Option<Result<Reply, Fault>>, Fault> {
        let left = || deadline.saturating_duration_since(Instant::now());
        let provider = self.route.target.provider;
        let size = Size {
            prompt: tokens,
            output: request.max_output * usize::from(provider.reserves_output),
        };
        let (ticket, is_scout) = loop {
            if left().is_zero() {
                return Err(Cause::Timeout.into());
            }
            let turn = |state: &mut RouteState, now| self.turn(state, size, now);
            match consult(self.states, &self.route.state_key, turn).await {
                Turn::Go { ticket, is_scout } => break (ticket, is_scout),
                Turn::Outdated(known) => {
                    self.known = known;
                    return Ok(None);
                }
                Turn::Hold => sleep(MOMENT / 2).await,
                Turn::Throttled(fault) => match fault.retry_after {
                    Some(wait) if wait <= MOMENT => sleep(wait).await,
                    _ => return Err(fault),
                },
            }
        };
        // A request that a free key would refuse is no way to learn whether this is one.
        let is_sounding = is_scout && provider.free_tokens < Some(size.prompt + size.output);
        let (probe, time) = (Prompt::probe(), policy.request_time(left()));
        let sounding = Request {
            prompt: probe,
            turns: &[(Role::User, probe.user.clone())],
            max_output: probe.reply_tokens as usize,
            options: &Options {
                sharing: None,
                ..*request.options
            },
            ..*request
        };
        let request = if is_sounding { &sounding } else { request };
        let (limits, sent) = timeout(time, exchange(self.route, request))
            .await
            .unwrap_or_else(|_| (Limits::default(), Err(Cause::Timeout.into())));
        bill.requests += u32::from(!matches!(&sent, Err(fault) if fault.cause == Cause::Shortage));
        if let Ok(reply) = &sent {
            bill.add(self.route, &reply.usage);
        }
        let read = sent.as_ref().ok().filter(|_| !is_sounding);
        let weight = read.map(|reply| reply.usage.prompt() as f64 / tokens as f64);
        let is_schema_sent = request.json != JsonMode::Prompt;
        let fault = sent.as_ref().err();
        let learn = |state: &mut RouteState, now| {
            match fault.map(|fault| (fault, fault.cause)) {
                Some((fault, _)) if fault.can_be_waited_out() => {
                    let asked = fault.retry_after.map(|wait| wait.as_secs_f64());
                    state.pace.throttled((ticket, size), &limits, asked, now);
                }
                Some((_, Cause::OverMinuteLimit)) => state.pace.too_large(size, &limits, now),
                Some((_, Cause::SchemaUnsupported)) if is_schema_sent => state.schema_refused(now),
                // It may be this prompt's own fault, which must not cost others their cache.
                Some((_, Cause::Rejected)) => {}
                Some((_, cause)) => {
                    let refused = request.options.blamed_for(cause);
                    state.options_refused(refused.unwrap_or_default(), now);
                }
                None => state.pace.answered(ticket, &limits, weight, now),
            }
            if is_scout {
                state.scout_returned(now);
            }
            Known::of(state, now)
        };
        self.known = consult(self.states, &self.route.state_key, learn).await;
        (self.limits, self.counted_tokens) = (limits, size.prompt + size.output);
        // A sounding's few tokens may not hold a reply, but its headers were all that was wanted.
        let is_incidental =
            |fault: &Fault| matches!(fault.cause, Cause::Truncated | Cause::Invalid);
        Ok((!is_sounding || fault.is_some_and(|fault| !is_incidental(fault))).then_some(sent))
    }

    fn turn(&self, state: &mut RouteState, size: Size, now: Seconds) -> Turn {
        let known = Known::of(state, now);
        let is_too_large = known.ceiling.is_some_and(|ceiling| !ceiling.admits(size));
        if known != self.known && (is_too_large || known.refuses_more_than(self.known)) {
            return Turn::Outdated(known);
        }
        let scouting = self
            .route
            .target
            .provider
            .free_tokens
            .map(|_| state.scouting(now));
        if let Some(Scouting::Underway) = scouting {
            return Turn::Hold;
        }
        match state.pace.turn(self.waiter, size, now) {
            Ok(ticket) => Turn::Go {
                ticket,
                is_scout: matches!(scouting, Some(Scouting::Yours)),
            },
            Err(delay) if delay.unanswered > self.patience.as_secs_f64() => {
                let seconds = delay.unanswered as u64;
                Turn::Throttled(Cause::RefusedThroughout { seconds }.into())
            }
            Err(delay) => Turn::Throttled(Fault {
                // Timers count whole milliseconds, and must not wake before the turn has come.
                retry_after: Some(Duration::from_millis((delay.length * 1e3) as u64 + 1)),
                ..Cause::RateLimited(delay.limit).into()
            }),
        }
    }
}
