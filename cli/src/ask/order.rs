//! What the command was asked for, whoever then runs it.

use tribunal_core::files::Files;
use tribunal_core::refusal::Refusal;
use tribunal_core::task::Task;
use tribunal_pipeline::Job;

pub struct Order {
    pub work: Work,
    pub files: Files,
    pub question: Option<String>,
    /// A server looks it up, so it can be one of the caller's own.
    pub template: Option<String>,
    pub save: bool,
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
        }
    }

    pub fn into_job(self) -> Result<Job, Refusal> {
        let job = match self.work {
            Work::Task(task) => Job::new(*task)?,
            Work::References(text) => Job::references(text, Vec::new())?,
        };
        let mut job = job.with_files(self.files).answering(self.question)?;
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
