//! Each claim's outcome, kept as it comes so that an interrupted evaluation can resume.

use std::collections::HashMap;
use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tribunal_core::result::{RunResult, Verdict};
use tribunal_core::run::failure::Failure;

use crate::error::CliError;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trial {
    pub id: String,
    /// Or, for a row with documents of its own, its digest.
    pub claim: String,
    /// `None` when the run was incomplete.
    pub verdict: Option<Verdict>,
    pub confidence: Option<f64>,
    pub failure: Option<Failure>,
    /// `None` when the claim has no gold passage.
    pub gold_shown: Option<bool>,
    pub tokens: u64,
    pub cost_usd: Option<f64>,
}

pub struct Journal {
    file: Option<File>,
    trials: HashMap<String, Trial>,
}

impl Journal {
    /// The first line names `setup`, and holds the `digest` of how the models are asked, so that the
    /// outcomes of two models, or of two prompts, are never scored as one's.
    pub fn open(path: Option<&Path>, setup: &str, digest: &str) -> Result<Self, CliError> {
        let mut journal = Self {
            file: None,
            trials: HashMap::new(),
        };
        let Some(path) = path else {
            return Ok(journal);
        };
        let refuse = |cause: &dyn fmt::Display| {
            let name = path.display();
            CliError::invalid(format!("--results {name}: {cause}. Choose another file."))
        };
        let opened = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .open(path);
        let mut file = opened.map_err(|error| refuse(&error))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(|e| refuse(&e))?;
        let text = String::from_utf8_lossy(&bytes);
        let header = json!({"format": 1, "setup": setup, "digest": digest}).to_string();
        let mut lines = text.lines();
        let lacking = match lines.next() {
            None => header + "\n",
            Some(first) if first != header => {
                let theirs: Value = serde_json::from_str(first).unwrap_or_default();
                return Err(if theirs["setup"] == setup {
                    refuse(&"its results came from other prompts or routes")
                } else {
                    refuse(&format!("it does not hold results for {setup}"))
                });
            }
            Some(_) if text.ends_with('\n') => String::new(),
            Some(_) => "\n".to_owned(),
        };
        file.write_all(lacking.as_bytes()).map_err(|e| refuse(&e))?;
        // A line that an interruption cut short is skipped, and its claim is tried again.
        let trials = lines.filter_map(|line| serde_json::from_str::<Trial>(line).ok());
        journal.trials = trials.map(|trial| (trial.id.clone(), trial)).collect();
        journal.file = Some(file);
        Ok(journal)
    }

    /// A claim whose run failed, or whose text has changed, is not done.
    pub fn has(&self, id: &str, claim: &str) -> bool {
        let trial = self.trials.get(id);
        trial.is_some_and(|trial| trial.verdict.is_some() && trial.claim == claim)
    }

    pub fn add(&mut self, trial: Trial) -> Result<(), CliError> {
        if let Some(file) = &mut self.file {
            let written = file.write_all(format!("{}\n", json!(trial)).as_bytes());
            written.map_err(|e| CliError::failed(format!("--results was not written: {e}.")))?;
        }
        self.trials.insert(trial.id.clone(), trial);
        Ok(())
    }

    pub fn trial(&self, id: &str) -> Option<&Trial> {
        self.trials.get(id)
    }
}

impl Trial {
    pub fn new(id: String, claim: String, result: &RunResult) -> Self {
        let verdict = result.body.verdicts().next();
        Self {
            id,
            claim,
            verdict: verdict.and_then(|verdict| verdict.verdict),
            confidence: verdict.and_then(|verdict| verdict.confidence),
            failure: result.stages.iter().find_map(|stage| stage.error.clone()),
            gold_shown: None,
            tokens: result.tokens_used,
            cost_usd: result.estimated_cost_usd,
        }
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.id)?;
        match (self.verdict, &self.failure) {
            (Some(verdict), _) => verdict.serialize(f),
            (None, Some(failure)) => write!(f, "not checked. {failure}"),
            (None, None) => f.write_str("not checked"),
        }
    }
}
