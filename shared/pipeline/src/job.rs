//! A request, with who made it and whose keys pay for it.

use chrono::Utc;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tribunal_core::files::Files;
use tribunal_core::refusal::Refusal;
use tribunal_core::result::Decided;
use tribunal_core::review::Seat;
use tribunal_core::stage::Stage;
use tribunal_core::task::{CallerDocument, Task};
use tribunal_models::CallerKey;
use tribunal_store::{Allowance, Owner, RunId};
use tribunal_text::date::timestamp;

use crate::request::Request;
use crate::reuse::Earlier;

/// Of the findings that a file of decisions carries, which is some hundreds of them.
const ANSWERED_BYTES: usize = 256 * 1024;

pub struct Job {
    request: Request,
    earlier: Box<Earlier>,
    /// Puts the text of a draft that is no text file into the result.
    pub includes_text: bool,
    /// Puts the draft as it was read into the result.
    pub includes_layout: bool,
    pub decisions: Vec<Decided>,
    pub keys: CallerKeys,
    pub owner: Option<Owner>,
    pub save_to_history: bool,
    /// Keeps the operator's search keys out of the run.
    pub keyless_sources_only: bool,
    /// The daily cap, and how much was taken from it at the door. A draft's schedule takes the rest.
    pub allowance: Option<(Allowance, usize)>,
}

/// A seat's own key wins over the key for the whole call.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CallerKeys {
    pub call: Option<CallerKey>,
    pub x: Option<CallerKey>,
    pub z: Option<CallerKey>,
    pub cs: Option<CallerKey>,
}

/// All of a job that its stages may read, which leaves out the keys.
#[derive(Serialize, Deserialize)]
pub(crate) struct Input {
    pub run_id: RunId,
    pub request: Request,
    pub earlier: Box<Earlier>,
    pub includes_text: bool,
    #[serde(default)]
    pub includes_layout: bool,
    #[serde(default)]
    pub decisions: Vec<Decided>,
    pub owner: Option<Owner>,
    pub save_to_history: bool,
    pub keyless_sources_only: bool,
    pub allowance: Option<(Allowance, usize)>,
    /// Lets a stage tell "no keys" from "keys that are gone", which must never spend the operator's.
    pub has_caller_keys: bool,
    /// The build that accepted the job.
    pub build: Option<String>,
}

impl From<Request> for Job {
    fn from(request: Request) -> Self {
        Self {
            request,
            earlier: Box::default(),
            includes_text: false,
            includes_layout: false,
            decisions: Vec::new(),
            keys: CallerKeys::default(),
            owner: None,
            save_to_history: false,
            keyless_sources_only: false,
            allowance: None,
        }
    }
}

impl Job {
    /// An anonymous job on the operator's keys that saves nothing.
    pub fn new(task: Task) -> Result<Self, Refusal> {
        Request::new(task).map(Self::from)
    }

    /// As [`Job::new`], for a text of which only the references are checked.
    pub fn references(text: String, documents: Vec<CallerDocument>) -> Result<Self, Refusal> {
        Request::references(text, documents).map(Self::from)
    }

    /// Adds the files that were read for it.
    pub fn with_files(self, files: Files) -> Self {
        let request = self.request.with_files(files);
        Self { request, ..self }
    }

    /// Adds the question that the task's text answers.
    pub fn answering(self, question: Option<String>) -> Result<Self, Refusal> {
        let request = self.request.answering(question)?;
        Ok(Self { request, ..self })
    }

    /// Has the run reuse what still stands of `earlier`, and say what has changed.
    pub fn since(self, earlier: Earlier) -> Result<Self, Refusal> {
        (earlier.result.iter()).try_for_each(|result| self.request.check_follows(result))?;
        Ok(Self {
            earlier: Box::new(earlier),
            ..self
        })
    }

    /// Has the result hold those of `decisions` that still apply.
    pub fn deciding(self, decisions: Vec<Decided>) -> Result<Self, Refusal> {
        (decisions.iter()).try_for_each(|own| own.decision.check())?;
        let is_review = !self.task().seats().is_empty();
        let answers = decisions
            .iter()
            .filter_map(|own| own.to.as_ref().filter(|_| is_review));
        if answers
            .map(|own| json!(own).to_string().len())
            .sum::<usize>()
            > ANSWERED_BYTES
        {
            return Err(Refusal::too_large(
                "decisions holds too many answers to seats. Take out those to findings that are long gone.",
            ));
        }
        let now = timestamp(Utc::now());
        let dated = |mut own: Decided| {
            if own.decision.at.is_empty() {
                own.decision.at.clone_from(&now);
            }
            // It quotes the draft, and only the id is needed.
            Decided {
                about: String::new(),
                to: own.to.filter(|_| is_review),
                ..own
            }
        };
        let decisions = decisions.into_iter().map(dated).collect();
        Ok(Self { decisions, ..self })
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn task(&self) -> &Task {
        self.request.task()
    }

    pub fn needs_a_model(&self) -> bool {
        self.request.needs_a_model()
    }

    /// Whether an earlier result might settle all of it, so that nothing has to be paid for.
    pub fn may_be_free(&self) -> bool {
        let is_draft = matches!(self.task(), Task::Document { .. });
        is_draft && !self.earlier.reusable.is_empty() && !self.request.reaches_out()
    }

    /// False only when the caller's keys cover every stage that calls a model.
    pub fn uses_operator_models(&self) -> bool {
        self.needs_a_model() && self.keys.for_stage(Stage::Search, self.task()).is_none()
    }

    pub(crate) fn into_parts(self, run_id: RunId) -> (Input, Option<CallerKeys>) {
        let CallerKeys { call, x, z, cs } = &self.keys;
        let has_caller_keys = [call, x, z, cs].iter().any(|key| key.is_some());
        let input = Input {
            run_id,
            request: self.request,
            earlier: self.earlier,
            includes_text: self.includes_text,
            includes_layout: self.includes_layout,
            decisions: self.decisions,
            owner: self.owner,
            save_to_history: self.save_to_history,
            keyless_sources_only: self.keyless_sources_only,
            allowance: self.allowance,
            has_caller_keys,
            build: tribunal_core::run::build::current().short(),
        };
        (input, has_caller_keys.then_some(self.keys))
    }
}

impl CallerKeys {
    pub fn cover_a_review(&self) -> bool {
        self.call.is_some() || [&self.x, &self.z, &self.cs].iter().all(|own| own.is_some())
    }

    pub(crate) fn for_stage(&self, stage: Stage, task: &Task) -> Option<&CallerKey> {
        let own = match stage {
            Stage::X => &self.x,
            Stage::Z => &self.z,
            Stage::Cs => &self.cs,
            Stage::Search | Stage::Judge if self.call.is_none() => {
                return self.first_if_all(task.seats(), task);
            }
            Stage::Extract | Stage::LookUp | Stage::Search | Stage::Judge => &None,
        };
        own.as_ref().or(self.call.as_ref())
    }

    /// A caller who pays for every seat also pays for the search plan and the facts, with the first seat's key.
    fn first_if_all(&self, seats: &[Seat], task: &Task) -> Option<&CallerKey> {
        let keys = seats.iter().map(|&seat| self.for_stage(seat.into(), task));
        keys.collect::<Option<Vec<_>>>()?.first().copied()
    }
}
