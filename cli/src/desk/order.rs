//! What the command was asked for, whoever then runs it.

use tribunal_core::files::Files;
use tribunal_core::refusal::Refusal;
use tribunal_core::result::RunResult;
use tribunal_core::task::Task;
use tribunal_pipeline::{Earlier, Job, Reusable};

use crate::signals::Stop;

pub struct Order {
    pub work: Work,
    pub files: Files,
    pub question: Option<String>,
    /// A server looks it up, so it can be one of the caller's own.
    pub template: Option<String>,
    pub save: bool,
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

pub enum Work {
    Task(Box<Task>),
    /// Of this text.
    References(String),
}

impl Order {
    pub fn new(work: Work, files: Files, save: bool) -> Self {
        Self {
            work,
            files,
            question: None,
            template: None,
            save,
            since: None,
            begun: Reusable::new(),
        }
    }

    pub fn into_job(self) -> Result<Job, Refusal> {
        let job = match self.work {
            Work::Task(task) => Job::new(*task)?,
            Work::References(text) => Job::references(text, Vec::new())?,
        };
        let earlier = self.since.map_or_else(
            || Earlier::resuming(self.begun),
            |result| Earlier::of(*result),
        );
        let mut job = job
            .with_files(self.files)
            .answering(self.question)?
            .since(earlier)?;
        job.save_to_history = self.save;
        Ok(job)
    }

    /// For the progress line.
    pub fn doing(&self) -> &'static str {
        match &self.work {
            Work::References(_) => "Looking up the references (Ctrl-C cancels)",
            Work::Task(task) => match **task {
                Task::Claim { .. } => "Verifying the claim (Ctrl-C cancels)",
                Task::Document { .. } => "Verifying the document (Ctrl-C cancels)",
                Task::Review { .. } => "The seats are sitting (Ctrl-C cancels)",
            },
        }
    }
}
