//! The stages of a run, and the means to start one and wait for it.
//!
//! [`Stages`], [`record_loss`] and [`finish_run`] are the same code in a Lambda function and in one
//! process. Each stage says what comes next, and a [`Runner`] only obeys.

mod builtin;
mod docket;
mod embedded;
mod finish;
mod job;
mod look_up_log;
mod loss;
mod minutes;
mod open_run;
mod precedent;
mod progress;
pub mod prompts;
mod readers;
mod request;
mod reuse;
mod runner;
mod runs;
mod schedule;
mod services;
mod slot;
mod stage_time;
mod stages;
pub mod strategy;
pub mod texts;
pub mod trial;
mod unfinished;

pub use builtin::{BuiltinJudge, Submission, Weighed};
pub use finish::finish_run;
pub use job::{CallerKeys, Job};
pub use loss::record_loss;
pub use progress::Progress;
pub use request::{Consent, Request};
pub use reuse::{Earlier, Reusable, slimmed};
pub use runner::{Errand, Launch, Order, Runner, RunnerError, SITTINGS_AT_ONCE, Step};
pub use runs::Runs;
pub use services::{FixedServices, Services};
pub use stages::Stages;
