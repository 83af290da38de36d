//! All that a caller asked for, from the command, over MCP or through the library.

use serde::{Deserialize, Serialize};
use tribunal_core::evidence::search::SearchTool;
use tribunal_core::files::Files;
use tribunal_core::refusal::Refusal;
use tribunal_core::result::caveat::CaveatCode;
use tribunal_core::result::{Body, RunResult};
use tribunal_core::review::ReviewFile;
use tribunal_core::run::spending::Cap;
use tribunal_core::task::{
    CallerDocument, Task, VerifyOptions, check_bibliography, checked_question,
};
use tribunal_references::is_bibliography;
use tribunal_sources::Destinations;
use tribunal_text::wording::listed;

use crate::strategy::{self, REVIEW_TOOLS};

/// Its task has been checked.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub(crate) task: Task,
    /// A draft among them has the task's text as its own.
    pub files: Files,
    pub(crate) question: Option<String>,
    /// Whether the document's claims are left alone, so that no model is needed.
    pub(crate) only_references: bool,
    pub(crate) consent: Consent,
    /// `None` leaves it to the operator's setting.
    pub max_cost: Option<Cap>,
    /// For a dry run: who would be sent words of it, besides a model.
    pub(crate) dry_run: Option<Vec<String>>,
}

/// What the caller said about outside services. `None` is left to the default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    pub search: Option<bool>,
    pub look_up: Option<bool>,
    /// A caller who brings evidence may be checking something confidential, so then nothing goes
    /// out unasked.
    pub has_evidence: bool,
}

/// Whether references go to indexes, and their links are visited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LookUps {
    Made,
    /// So the references stay unchecked, and stop a pass.
    NotAskedFor,
    /// The caller said that they are no part of this check.
    Waived,
}

impl Request {
    /// The task's `search` is taken as the caller's own word.
    pub fn new(task: Task) -> Result<Self, Refusal> {
        let mut task = task.checked()?;
        if let Task::Claim { options, .. } | Task::Document { options, .. } = &mut task {
            options.strategy = strategy::named(&options.strategy)?.name.to_owned();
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
            search: false,
            ..VerifyOptions::default()
        };
        let mut request = Self::of(Task::Document {
            text,
            max_claims: 0,
            options,
        });
        (request.only_references, request.consent.look_up) = (true, Some(true));
        Ok(request)
    }

    fn of(task: Task) -> Self {
        let consent = Consent {
            search: Some(task.searches()),
            look_up: None,
            has_evidence: !task.documents().is_empty(),
        };
        let request = Self {
            task,
            files: Files::default(),
            question: None,
            only_references: false,
            max_cost: None,
            dry_run: None,
            consent,
        };
        request.with_consent(consent)
    }

    /// Decides whether a verification searches, whatever its task said.
    pub fn with_consent(mut self, consent: Consent) -> Self {
        let by_default = !consent.has_evidence && consent.look_up != Some(true);
        let searches = consent.search.unwrap_or(by_default) && !self.tools().is_empty();
        if let Task::Claim { options, .. } | Task::Document { options, .. } = &mut self.task {
            options.search = searches;
        }
        Self { consent, ..self }
    }

    pub fn with_files(self, files: Files) -> Self {
        Self { files, ..self }
    }

    /// Adds the question that the task's text answers.
    pub fn answering(self, question: Option<String>) -> Result<Self, Refusal> {
        let question = checked_question(question)?;
        Ok(Self { question, ..self })
    }

    /// Makes it a dry run, which asks no model or service, and says what a real one would take.
    pub fn dry(mut self, destinations: &Destinations) -> Self {
        let mut all = destinations.searching(self.tools());
        all.retain(|_| self.task.searches());
        if self.looks_up() && !destinations.is_empty() {
            let indexes = destinations
                .indexes()
                .into_iter()
                .filter(|own| !all.contains(own));
            all.extend(Vec::from_iter(
                indexes.chain(["the sites that it links to"]),
            ));
        }
        self.dry_run = Some(all.into_iter().map(str::to_owned).collect());
        self
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run.is_some()
    }

    /// Refuses an earlier result that it cannot go on from.
    pub fn check_follows(&self, earlier: &RunResult) -> Result<(), Refusal> {
        let (is_review, wanted) = match self.task {
            Task::Review { .. } => (true, "a review"),
            _ => (false, "a claim or a document"),
        };
        let is_alike = match earlier.body {
            Body::Unfinished { .. } => true,
            Body::Review(_) => is_review,
            Body::Claim(_) | Body::Document(_) => !is_review,
            Body::References(_) | Body::Consult(_) | Body::Estimate(_) => false,
        };
        if !is_alike {
            return Err(Refusal::invalid(format!(
                "The earlier result is of another kind. Give the result of {wanted}."
            )));
        }
        // Going on would check it against nothing, or send to a search what had been kept from one.
        let lacks_sources = !self.consent.has_evidence && self.consent.search != Some(true);
        let is_lost = match &earlier.body {
            Body::Review(_) => {
                earlier.has_caveat(CaveatCode::FactContradicted)
                    && !self.consent.has_evidence
                    && !self.checks_facts()
            }
            _ => earlier.had_documents == Some(true) && lacks_sources && !is_review,
        };
        match is_lost {
            false => Ok(()),
            true => Err(Refusal::invalid(
                "The earlier check had sources, and its result does not hold them. They must be \
                 sent again, as documents or with --evidence. To search instead, give search: true \
                 or --search.",
            )),
        }
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn question(&self) -> Option<&str> {
        self.question.as_deref()
    }

    pub fn consent(&self) -> Consent {
        self.consent
    }

    pub fn needs_a_model(&self) -> bool {
        !self.only_references
    }

    /// Whether any of its text may go to a search service or an index.
    pub fn reaches_out(&self) -> bool {
        self.task.searches() || self.looks_up()
    }

    /// Who will be sent its words, if anybody, besides a model.
    pub fn notice(&self, destinations: &Destinations) -> Option<String> {
        // With no source enabled, no link is visited either.
        if destinations.is_empty() || self.is_dry_run() {
            return None;
        }
        let (search, indexes) = (destinations.searching(self.tools()), destinations.indexes());
        let search = (self.task.searches() && !search.is_empty())
            .then(|| format!("To search, words of your text go to {}.", listed(&search)));
        let look_up = self.looks_up().then(|| match &indexes[..] {
            [] => "Any links that it cites are visited.".to_owned(),
            names => format!(
                "Any references go to {}, and their links are visited.",
                listed(names)
            ),
        });
        let all = Vec::from_iter(search.into_iter().chain(look_up));
        (!all.is_empty()).then(|| all.join(" "))
    }

    pub(crate) fn look_ups(&self) -> LookUps {
        let Consent {
            search, look_up, ..
        } = self.consent;
        match (&self.task, look_up.unwrap_or(self.task.searches())) {
            (Task::Review { .. }, _) => LookUps::Waived,
            (_, true) => LookUps::Made,
            _ if search == Some(false) || self.task.is_grounding() => LookUps::Waived,
            _ => LookUps::NotAskedFor,
        }
    }

    pub(crate) fn looks_up(&self) -> bool {
        self.look_ups() == LookUps::Made
    }

    /// Whether it has documents to be checked against. A draft's bibliography is none.
    pub(crate) fn has_sources(&self) -> bool {
        let mut files = self.files.evidence.iter();
        !self.task.documents().is_empty() || files.any(|file| !is_bibliography(file))
    }

    /// Whether `[2]` can mean the second of its documents.
    pub(crate) fn counts_documents(&self) -> bool {
        let is_mixed = !self.files.evidence.is_empty() && !self.task.documents().is_empty();
        self.task.is_grounding() && !self.files.is_unordered && !is_mixed
    }

    /// Of all the evidence that the caller brought.
    pub(crate) fn evidence_bytes(&self) -> usize {
        let texts = self.task.documents().iter().map(|given| given.text.len());
        texts.sum::<usize>() + self.files.evidence_bytes()
    }

    /// Whether it is a whole review with something to check its description against.
    pub fn checks_facts(&self) -> bool {
        matches!(self.task, Task::Review { seat: None, .. })
            && !self.review_file().has_no_evidence()
    }

    /// Whether its text goes through the ledger.
    pub(crate) fn lists_sentences(&self) -> bool {
        matches!(self.task, Task::Document { .. }) || self.checks_facts()
    }

    pub(crate) fn review_file(&self) -> ReviewFile {
        ReviewFile::of(&self.task, !self.files.evidence.is_empty())
    }

    fn tools(&self) -> &'static [SearchTool] {
        match self.task.verify_options() {
            Some(options) => strategy::named(&options.strategy).map_or(&[], |own| own.tools),
            None => REVIEW_TOOLS,
        }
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
