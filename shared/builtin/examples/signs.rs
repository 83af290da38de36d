//! Prints the signs of each statement in labelled rows, for `tests/calibrate` to fit.
//!
//! `cargo run -p tribunal-builtin --example signs -- MEMORY.jsonl < ROWS.jsonl`
//!
//! Each row goes through the real stages. The model's answers are kept in MEMORY, so that a change
//! to the signs need not wait for it again.

use std::collections::HashMap;
use std::error::Error;
use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tribunal_builtin::{Builtin, BuiltinError, Entailer, Signs, judge};
use tribunal_core::evidence::Passage;
use tribunal_core::limits::MAX_CLAIMS;
use tribunal_core::result::{ClaimVerdict, ProblemKind, Status};
use tribunal_core::run::failure::Failure;
use tribunal_core::settings::Settings;
use tribunal_core::task::{CallerDocument, GROUNDING, Task, VerifyOptions};
use tribunal_entailment::{Classifier, ModelError, Pair};
use tribunal_models::builtin::{DEFAULT_MODEL, Offer};
use tribunal_pipeline::{BuiltinJudge, FixedServices, Job, Runs, Submission, Weighed};
use tribunal_store::MemoryRuns;

/// Every statement that the model is clear about passes, so that a row fails only for what no
/// calibration would change.
const LENIENT: f64 = 0.0;

#[derive(Deserialize)]
struct Row {
    id: String,
    claim: Option<String>,
    text: Option<String>,
    question: Option<String>,
    documents: Vec<CallerDocument>,
}

struct Remembering {
    classifier: Classifier,
    known: Mutex<(HashMap<Pair, f64>, File)>,
}

/// The judge, with a note of what it went by.
struct Recorder {
    model: Arc<Remembering>,
    signs: Mutex<Vec<Signs>>,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let memory = std::env::args()
        .nth(1)
        .ok_or("Name a file for the model's answers.")?;
    let file = OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .open(memory)?;
    let lines = BufReader::new(&file).lines().map_while(Result::ok);
    let known = lines
        .filter_map(|line| serde_json::from_str(&line).ok())
        .collect();
    let settings = Settings::from_pairs(std::env::vars_os());
    let builtin = Builtin::new(&settings)?;
    let folder = builtin.fetch(DEFAULT_MODEL, Arc::new(drop)).await?;
    let model = Arc::new(Remembering {
        classifier: Classifier::open(&folder, builtin.precision())?,
        known: Mutex::new((known, file)),
    });
    let rows = std::io::stdin()
        .lines()
        .map(|line| record(line, model.clone()));
    let mut rows = stream::iter(rows).buffered(4);
    while let Some(row) = rows.next().await {
        writeln!(std::io::stdout(), "{}", row?)?;
    }
    Ok(())
}

async fn record(
    line: std::io::Result<String>,
    model: Arc<Remembering>,
) -> Result<Value, Box<dyn Error>> {
    let row: Row = serde_json::from_str(&line?)?;
    let options = VerifyOptions {
        documents: row.documents,
        strategy: GROUNDING.to_owned(),
        ..VerifyOptions::default()
    };
    let task = match (row.claim, row.text) {
        (Some(claim), _) => Task::Claim { claim, options },
        (None, text) => Task::Document {
            text: text.unwrap_or_default(),
            max_claims: MAX_CLAIMS,
            options,
        },
    };
    let recorder = Arc::new(Recorder {
        model,
        signs: Mutex::default(),
    });
    let services = FixedServices::offering(
        Offer::AsDefault,
        Some(recorder.clone()),
        Settings::default(),
        None,
    )?;
    let runs = Runs::embedded(Arc::new(MemoryRuns::default()), Arc::new(services), None);
    let id = runs.start(Job::new(task)?.answering(row.question)?).await?;
    let result = runs.wait(&id, None, Duration::MAX, &|_| {}).await?;
    if result.status != Status::Complete {
        return Err(format!("{}: {}", row.id, result.warnings.join(" ")).into());
    }
    let is_contradicted = |claim: &ClaimVerdict| {
        claim
            .problems
            .iter()
            .any(|own| own.kind == ProblemKind::Contradicted)
    };
    let signs = recorder
        .signs
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    Ok(json!({
        "id": row.id,
        "signs": *signs,
        "may_pass": result.passed == Some(true),
        "contradicted": result.body.verdicts().any(is_contradicted),

    }))
}

#[async_trait]
impl BuiltinJudge for Recorder {
    async fn weigh(
        &self,
        model: &str,
        claims: Vec<Submission>,
        passages: Arc<[Passage]>,
    ) -> Result<Vec<Weighed>, Failure> {
        let all = tokio::task::block_in_place(|| judge(&*self.model, &claims, &passages, LENIENT));
        let all = all.map_err(BuiltinError::Model)?;
        let mut signs = self.signs.lock().unwrap_or_else(PoisonError::into_inner);
        signs.extend(all.iter().flat_map(|own| &own.signs));
        Ok(all.into_iter().map(|own| own.by(model)).collect())
    }
}

impl Entailer for Remembering {
    fn window(&self) -> usize {
        self.classifier.window()
    }

    fn count_tokens(&self, text: &str) -> Result<usize, ModelError> {
        self.classifier.count_tokens(text)
    }

    fn classify(&self, pairs: &[Pair]) -> Result<Vec<f64>, ModelError> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let mut new = pairs.to_vec();
        new.retain(|own| !known().0.contains_key(own));
        let found = self.classifier.classify(&new)?;
        let (answers, file) = &mut *known();
        for (pair, answer) in new.into_iter().zip(found) {
            let written = file.write_all(format!("{}\n", json!([pair, answer])).as_bytes());
            written.map_err(|error| ModelError::Computing(error.to_string()))?;
            answers.insert(pair, answer);
        }
        Ok(pairs.iter().map(|own| answers[own]).collect())
    }
}
