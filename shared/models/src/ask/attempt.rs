//! Everything that is tried on one route: pauses, one retry with more room, and one repair.

use tokio::time::{Instant, sleep};
use tribunal_text::tokens;

use super::accept::{Validate, accept};
use super::lane::Lane;
use super::trail::{Bill, Repair, Tries};
use crate::cause::Cause;
use crate::extras::Options;
use crate::fault::Fault;
use crate::prompt::Prompt;
use crate::provider::JsonMode;
use crate::reply;
use crate::retry::Policy;
use crate::room::Room;
use crate::wire::{Finish, Reply, Request, Role};

const ROOM_GROWTH: usize = 3;
const LONGEST_PROBLEM: usize = 400;
/// One teaches the limit, and a second how the provider counts.
const MOST_SHRINKS: u32 = 2;

pub(super) struct Attempt<'a> {
    pub lane: Lane<'a>,
    pub prompt: &'a Prompt,
    pub policy: Policy,
    pub deadline: Instant,
    pub tries: &'a mut Tries,
    pub bill: &'a mut Bill,
}

impl Attempt<'_> {
    /// A throttle is not waited out here. Its fault says how long the wait would be.
    pub async fn run<T>(&mut self, validate: Validate<'_, T>) -> Result<T, Fault> {
        loop {
            self.room().admit(self.prompt.tokens())?;
            let (fault, text, problem): (Fault, _, _) = match self.send().await {
                Ok(None) => continue,
                Ok(Some((text, Finish::Complete))) => match accept(&text, validate) {
                    Ok(value) => return Ok(value),
                    Err(problem) => (Cause::Invalid.into(), text, problem),
                },
                Ok(Some((text, Finish::Failed(cause)))) => {
                    (cause.into(), text, reply::NO_OBJECT.to_owned())
                }
                Err(fault) => (fault, String::new(), reply::NO_OBJECT.to_owned()),
            };
            // A veto must not be lost to a stray comma or a cut, or talked away by a second try.
            if let Ok(value) = validate(&reply::salvage(&text)) {
                return Ok(value);
            }
            let text = if fault.cause == Cause::Invalid {
                text
            } else {
                String::new()
            };
            self.tries.was_declined |= fault.cause == Cause::Refused || reply::declines(&text);
            let again = match fault.cause {
                Cause::Truncated => self.make_room(),
                Cause::Invalid | Cause::Garbled => self.repair(text, &problem),
                Cause::SchemaUnsupported => self.move_schema_to_prompt(),
                Cause::OverMinuteLimit => self.shrink(),
                Cause::RateLimited(_) => false,
                _ => self.pause(&fault).await,
            };
            if !again {
                return Err(fault);
            }
        }
    }

    /// `None` when something was learnt in place of a reply, and the request is to be made anew.
    async fn send(&mut self) -> Result<Option<(String, Finish)>, Fault> {
        let (turns, tokens) = self.turns();
        let refused = self.tries.refused.and(self.lane.known.refused);
        let options = Options::new(self.lane.route, self.prompt, refused);
        let request = Request {
            prompt: self.prompt,
            turns: &turns,
            json: self.json(),
            max_output: self.max_output(tokens),
            options: &options,
        };
        let time = (self.policy, self.deadline);
        let Some(sent) = self.lane.send(&request, tokens, time, self.bill).await? else {
            return Ok(None);
        };
        let Reply {
            text,
            finish,
            usage,
        } = match sent {
            // The pace now holds the wait, and gives it when the request is made again.
            Err(fault) if fault.can_be_waited_out() => {
                self.tries.throttled_with = fault.status;
                return Ok(None);
            }
            Err(fault) => {
                let blamed = options.blamed_for(fault.cause).ok_or(fault)?;
                self.tries.refused = self.tries.refused.and(blamed);
                return Ok(None);
            }
            Ok(reply) => reply,
        };
        let read = usage.input.saturating_add(usage.cache_read);
        if self.lane.route.is_local() && looks_cut(read, tokens) {
            return Err(Cause::PromptCut { read }.into());
        }
        Ok(Some((text, finish)))
    }

    /// The turns after the system prompt, and the estimated size of the whole request.
    ///
    /// A repair shows the model its own reply where that fits, so that it mends the form and keeps
    /// its judgement. It also shows the schema, which some servers take and silently ignore.
    fn turns(&self) -> (Vec<(Role, String)>, usize) {
        let (user, tokens) = (self.prompt.user.clone(), self.prompt.tokens());
        let Some(Repair { reply, mut note }) = self.tries.repair.clone() else {
            return (vec![(Role::User, user)], tokens);
        };
        let mut tokens = tokens + tokens::estimate(&note);
        if self.json() == JsonMode::Schema {
            let schema = self.prompt.schema_in_words();
            // The prompt's size counts the schema once. Only a hosted model may now read it twice.
            if !self.lane.route.is_local() {
                tokens += tokens::estimate(&schema);
            }
            note = format!("{note}\n\n{schema}");
        }
        let with_reply = tokens + tokens::estimate(&reply);
        if reply.trim().is_empty() || with_reply > self.room().prompt() {
            return (vec![(Role::User, format!("{user}\n\n{note}"))], tokens);
        }
        let turns = vec![(Role::User, user), (Role::Model, reply), (Role::User, note)];
        (turns, with_reply)
    }

    fn room(&self) -> Room<'_> {
        Room::new(self.lane.route, self.lane.known.ceiling)
    }

    fn json(&self) -> JsonMode {
        if self.tries.is_schema_in_prompt || self.lane.known.refuses_schema {
            JsonMode::Prompt
        } else {
            self.lane.route.json
        }
    }

    fn max_output(&self, tokens: usize) -> usize {
        let reasoning = self.lane.route.target.provider.reasoning_tokens;
        let growth = if self.tries.is_grown { ROOM_GROWTH } else { 1 };
        let wanted = (self.prompt.reply_tokens as usize + reasoning) * growth;
        wanted.min(self.room().output(tokens))
    }

    /// Where there is no more room, the same request would only be cut again.
    fn make_room(&mut self) -> bool {
        let (_, tokens) = self.turns();
        let before = self.max_output(tokens);
        self.tries.is_grown = true;
        self.max_output(tokens) > before
    }

    fn repair(&mut self, reply: String, problem: &str) -> bool {
        if self.tries.repair.is_some() {
            return false;
        }
        let problem: String = problem.chars().take(LONGEST_PROBLEM).collect();
        let note = format!(
            "Your last reply could not be used: {problem}\n\
             Give the same answer again as one complete JSON object that follows the schema."
        );
        self.tries.repair = Some(Repair { reply, note });
        self.max_output(self.turns().1) > 0
    }

    fn move_schema_to_prompt(&mut self) -> bool {
        !std::mem::replace(&mut self.tries.is_schema_in_prompt, true)
            && self.lane.route.json != JsonMode::Prompt
    }

    /// The refusal has lowered the ceiling, if it named one.
    fn shrink(&mut self) -> bool {
        self.tries.shrinks += 1;
        self.lane.known.ceiling.is_some() && self.tries.shrinks <= MOST_SHRINKS
    }

    async fn pause(&mut self, fault: &Fault) -> bool {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let Some(pause) = self
            .policy
            .pause(fault, self.tries.pauses, left, fastrand::f64())
        else {
            return false;
        };
        // Nothing was sent, so a shortage is waited out for as long as there is time.
        self.tries.pauses += u32::from(fault.cause != Cause::Shortage);
        sleep(pause).await;
        true
    }
}

/// Ollama cuts a prompt to its real context without an error. The sign is a count that sits on a
/// power of two, far below what was sent.
fn looks_cut(read: u64, sent: usize) -> bool {
    let on_boundary = (11..=17).any(|power| read.abs_diff(1 << power) <= 8);
    on_boundary && sent as u64 > read + read / 2
}
