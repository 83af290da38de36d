//! What the command was asked for, whoever then runs it.

use tribunal_core::refusal::Refusal;
use tribunal_core::result::{Decided, RunResult};
use tribunal_core::task::Task;
use tribunal_pipeline::{Earlier, Job, Request, Reusable};

use crate::signals::Stop;

pub struct Order {
    pub request: Request,
    /// A server looks it up, so it can be one of the caller's own.
    pub template: Option<String>,
    pub save: bool,
    pub decisions: Vec<Decided>,
    pub since: Option<Box<RunResult>>,
    /// What a run that left no result had paid for. Only this process can use it.
    pub begun: Reusable,
}

/// Whoever waits for an order.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub stop: &'a Stop,
    /// Hears of each stage.
    pub tell: &'a (dyn Fn(&str) + Send + Sync),
    /// Hears what should be said even in a pipe.
    pub warn: &'a (dyn Fn(&str) + Send + Sync),
    /// Is given all that has been paid for so far, whenever that grows.
    pub keep: Option<&'a (dyn Fn(Reusable) + Send + Sync)>,
}

impl Order {
    pub fn new(request: Request) -> Self {
        Self {
            request,
            template: None,
            save: false,
            decisions: Vec::new(),
            since: None,
            begun: Reusable::new(),
        }
    }

    pub fn into_job(self) -> Result<Job, Refusal> {
        let earlier = self.since.map_or_else(
            || Earlier::resuming(self.begun),
            |result| Earlier::of(*result),
        );
        let mut job = Job::from(self.request)
            .since(earlier)?
            .deciding(self.decisions)?;
        job.save_to_history = self.save;
        Ok(job)
    }

    /// For the progress line.
    pub fn doing(&self) -> &'static str {
        match self.request.task() {
            _ if !self.request.needs_a_model() => "Looking up the references (Ctrl-C cancels)",
            Task::Claim { .. } => "Verifying the claim (Ctrl-C cancels)",
            Task::Document { .. } => "Verifying the document (Ctrl-C cancels)",
            Task::Review { .. } => "The seats are sitting (Ctrl-C cancels)",
        }
    }
}
