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
use tribunal_builtin::{Builtin, BuiltinError, Entailer, Judged, Signs, judge};
use tribunal_core::claim::Claim;
use tribunal_core::evidence::Passage;
use tribunal_core::limits::MAX_CLAIMS;
use tribunal_core::result::{Status, Verdict};
use tribunal_core::run::failure::Failure;
use tribunal_core::settings::Settings;
use tribunal_core::task::{CallerDocument, Depth, GROUNDING, Task, VerifyOptions};
use tribunal_entailment::{Classifier, ModelError, Pair, Probabilities};
use tribunal_models::builtin::{DEFAULT_MODEL, Offer};
use tribunal_pipeline::{BuiltinJudge, FixedServices, Job, Runs, Weighed};
use tribunal_store::MemoryRuns;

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
    known: Mutex<(HashMap<Pair, Probabilities>, File)>,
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
        depth: Depth::Quick,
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
    let called_false = result
        .body
        .verdicts()
        .any(|claim| claim.verdict == Some(Verdict::False));
    let signs = recorder
        .signs
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let accepted = signs.iter().all(|signs| signs.probability() >= 0.5);
    let is_overruled = accepted && result.passed != Some(true);
    let is_hopeless = signs.iter().any(Signs::is_hopeless);
    Ok(
        json!({"id": row.id, "signs": *signs, "overruled": is_overruled, "hopeless": is_hopeless, "called_false": called_false}),
    )
}

#[async_trait]
impl BuiltinJudge for Recorder {
    async fn weigh(
        &self,
        model: &str,
        claim: &Claim,
        passages: &[Passage],
    ) -> Result<Weighed, Failure> {
        let judged = tokio::task::block_in_place(|| judge(&*self.model, claim, passages));
        let Judged {
            judgement,
            doubt,
            signs,
        } = judged.map_err(BuiltinError::Model)?;
        self.signs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(signs);
        Ok(Weighed {
            judgement,
            doubt,
            model: model.to_owned(),
        })
    }
}

impl Entailer for Remembering {
    fn window(&self) -> usize {
        self.classifier.window()
    }

    fn count_tokens(&self, text: &str) -> Result<usize, ModelError> {
        self.classifier.count_tokens(text)
    }

    fn classify(&self, pair: Pair) -> Result<Probabilities, ModelError> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = known().0.get(&pair) {
            return Ok(*answer);
        }
        let answer = Entailer::classify(&self.classifier, pair.clone())?;
        let (answers, file) = &mut *known();
        let written = file.write_all(format!("{}\n", json!([pair, answer])).as_bytes());
        written.map_err(|error| ModelError::Computing(error.to_string()))?;
        answers.insert(pair, answer);
        Ok(answer)
    }
}
