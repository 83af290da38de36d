//! A checked task, with who asked for it and whose keys pay for it.

use serde::{Deserialize, Serialize};
use tribunal_core::case::ReviewFile;
use tribunal_core::files::Files;
use tribunal_core::refusal::Refusal;
use tribunal_core::stage::{Seat, Stage};
use tribunal_core::task::{
    CallerDocument, Task, VerifyOptions, check_bibliography, checked_question,
};
use tribunal_models::CallerKey;
use tribunal_store::{Allowance, Owner, RunId};

use crate::reuse::Earlier;
use crate::strategy;

pub struct Job {
    task: Task,
    files: Files,
    question: Option<String>,
    only_references: bool,
    earlier: Box<Earlier>,
    /// Puts the text of a draft that is no text file into the result.
    pub includes_text: bool,
    pub keys: CallerKeys,
    pub owner: Option<Owner>,
    pub save_to_history: bool,
    /// Keeps the operator's search keys out of the run.
    pub keyless_sources_only: bool,
    /// The daily cap. Whoever admits the job takes one; extraction takes one for each further claim.
    pub claim_allowance: Option<Allowance>,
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
    pub task: Task,
    #[serde(default)]
    pub files: Files,
    #[serde(default)]
    pub question: Option<String>,
    /// Whether the document's claims are left alone, so that no model is needed.
    #[serde(default)]
    pub only_references: bool,
    #[serde(default)]
    pub earlier: Box<Earlier>,
    #[serde(default)]
    pub includes_text: bool,
    pub owner: Option<Owner>,
    pub save_to_history: bool,
    pub keyless_sources_only: bool,
    pub claim_allowance: Option<Allowance>,
    /// Lets a stage tell "no keys" from "keys that are gone", which must never spend the operator's.
    pub has_caller_keys: bool,
    /// The build that accepted the job.
    pub build: Option<String>,
}

impl Job {
    /// An anonymous job on the operator's keys that saves nothing.
    pub fn new(task: Task) -> Result<Self, Refusal> {
        let mut task = task.checked()?;
        if let Task::Claim { options, .. } | Task::Document { options, .. } = &mut task {
            let strategy = strategy::named(&options.strategy)?;
            options.strategy = strategy.name.to_owned();
            options.search &= !strategy.tools.is_empty();
        }
        check_guidance(&task)?;
        Ok(Self::of(task))
    }

    /// Checks only the references of `text`. `documents` are the bibliographies that it cites keys
    /// of, and the files that it names.
    pub fn references(text: String, documents: Vec<CallerDocument>) -> Result<Self, Refusal> {
        check_bibliography(&text, &documents)?;
        let options = VerifyOptions {
            documents,
            ..VerifyOptions::default()
        };
        Ok(Self {
            only_references: true,
            ..Self::of(Task::Document {
                text,
                max_claims: 0,
                options,
            })
        })
    }

    fn of(task: Task) -> Self {
        Self {
            task,
            files: Files::default(),
            question: None,
            only_references: false,
            earlier: Box::default(),
            includes_text: false,
            keys: CallerKeys::default(),
            owner: None,
            save_to_history: false,
            keyless_sources_only: false,
            claim_allowance: None,
        }
    }

    /// Adds the files that were read for it. A draft among them has the task's text as its own.
    pub fn with_files(self, files: Files) -> Self {
        Self { files, ..self }
    }

    /// Adds the question that the task's text answers.
    pub fn answering(self, question: Option<String>) -> Result<Self, Refusal> {
        let question = checked_question(question)?;
        Ok(Self { question, ..self })
    }

    /// Has the run reuse what still stands of `earlier`, and say what has changed.
    pub fn since(self, earlier: Earlier) -> Result<Self, Refusal> {
        earlier.check_suits(&self.task)?;
        Ok(Self {
            earlier: Box::new(earlier),
            ..self
        })
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn needs_a_model(&self) -> bool {
        !self.only_references
    }

    /// False only when the caller's keys cover every stage that calls a model.
    pub fn uses_operator_models(&self) -> bool {
        self.needs_a_model() && self.keys.for_stage(Stage::Search, &self.task).is_none()
    }

    pub(crate) fn into_parts(self, run_id: RunId) -> (Input, Option<CallerKeys>) {
        let CallerKeys { call, x, z, cs } = &self.keys;
        let has_caller_keys = [call, x, z, cs].iter().any(|key| key.is_some());
        let input = Input {
            run_id,
            task: self.task,
            files: self.files,
            question: self.question,
            only_references: self.only_references,
            earlier: self.earlier,
            includes_text: self.includes_text,
            owner: self.owner,
            save_to_history: self.save_to_history,
            keyless_sources_only: self.keyless_sources_only,
            claim_allowance: self.claim_allowance,
            has_caller_keys,
            build: tribunal_core::build::current().short(),
        };
        (input, has_caller_keys.then_some(self.keys))
    }
}

impl Input {
    /// Of all the evidence that the caller brought.
    pub fn evidence_bytes(&self) -> usize {
        let texts = self.task.documents().iter().map(|given| given.text.len());
        texts.sum::<usize>() + self.files.evidence_bytes()
    }

    pub fn review_file(&self) -> ReviewFile {
        ReviewFile::of(&self.task, !self.files.evidence.is_empty())
    }
}

impl CallerKeys {
    pub(crate) fn for_stage(&self, stage: Stage, task: &Task) -> Option<&CallerKey> {
        let own = match stage {
            Stage::X => &self.x,
            Stage::Z => &self.z,
            Stage::Cs => &self.cs,
            Stage::Search if self.call.is_none() => return self.first_if_all(task.seats(), task),
            Stage::Extract | Stage::Search | Stage::Judge => &None,
        };
        own.as_ref().or(self.call.as_ref())
    }

    /// A caller who pays for every seat also pays for the search plan, with the first seat's key.
    fn first_if_all(&self, seats: &[Seat], task: &Task) -> Option<&CallerKey> {
        let keys = seats.iter().map(|&seat| self.for_stage(seat.into(), task));
        keys.collect::<Option<Vec<_>>>()?.first().copied()
    }
}

fn check_guidance(task: &Task) -> Result<(), Refusal> {
    if let Task::Review { options, .. } = task
        && let Some(guidance) = &options.guidance
        && let Some(seat) = guidance.seat
        && !task.seats().contains(&seat)
    {
        return Err(Refusal::invalid(format!(
            "The template {} is for seat {seat}, which this tool does not consult. \
             Choose another with list_prompt_templates.",
            guidance.template_id
        )));
    }
    Ok(())
}
