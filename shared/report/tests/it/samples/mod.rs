//! Made-up replies about a made-up town, put through the real gate and synthesis.

mod claims;
mod reviews;

use std::error::Error;

use serde_json::{Value, json};
use tribunal_core::evidence::{Origin, Passage, Setting};
use tribunal_core::result::{Body, Detail, ReferenceAudit, RunResult, Status};
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Stage, StageRecord};

pub type Made<T> = Result<T, Box<dyn Error>>;

/// Markup, links, images, escape codes and a forged line, none of which may act.
pub const HOSTILE: &str = "\"'></title></p><script>window.pwned=1</script>\
    <img src=http://127.0.0.1:9/x onerror=\"window.pwned=1\"><style>*{display:none}</style>\
    [click](javascript:window.pwned=1) ![pixel](http://127.0.0.1:9/p.png) <http://127.0.0.1:9> \
    **bold** `code` a|b &lt; \x1b[2J\x1b]8;;http://127.0.0.1:9\x07\u{9b}31m\u{202e}desrever\0\
    \r\n\n✓ FORGED\u{2028}# heading";

pub struct Sample {
    pub name: String,
    pub result: RunResult,
    /// The text that was verified, for a document's result.
    pub document: Option<String>,
}

pub fn all() -> Made<Vec<Sample>> {
    let mut samples = claims::all()?;
    samples.extend(reviews::all());
    samples.push(references()?);
    let stages = || {
        vec![
            record(Stage::Search),
            StageRecord::failed(Stage::Judge, rate_limited()),
        ]
    };
    for (name, status, next_step) in [
        (
            "running",
            Status::Running,
            "Call get_result with this run_id.",
        ),
        ("cancelled", Status::Cancelled, "Start a new run."),
    ] {
        let body = Body::Unfinished {
            next_step: next_step.into(),
        };
        samples.push(sample(
            name,
            RunResult::new(RUN_ID.into(), status, body, stages()),
        ));
    }
    let mut derived = Vec::new();
    for known in &samples {
        derived.push(sample(
            &format!("hostile-{}", known.name),
            poisoned(&known.result)?,
        ));
        if known.name == "claim-false" {
            let shortened = known.result.clone().into_page(Detail::Summary, 1)?;
            derived.push(sample("claim-shortened", shortened));
        }
    }
    samples.extend(derived);
    samples.push(claims::hostile_document()?);
    Ok(samples)
}

fn references() -> Made<Sample> {
    let entry = |id: &str, status: &str, note: &str| {
        let text =
            format!("Lee, B. (2020). The tides of Harwick, part {id}. Lake Studies, 12, 45–67.");
        json!({"id": id, "text": text, "status": status, "differences": [], "note": note})
    };
    let mut all = [
        entry("1", "found", "It is “The tides of Harwick” in Crossref."),
        entry("2", "differs", "It is “The ice of Harwick” in Crossref."),
        entry(
            "3",
            "not_checked",
            "Its title was not checked: no source is enabled.",
        ),
        entry(
            "4",
            "not_found",
            "DOI 10.5555/none is not registered at doi.org.",
        ),
        entry(
            "5",
            "retracted",
            "Crossref lists it as retracted or withdrawn.",
        ),
    ];
    all[1]["differences"] = json!([{"field": "year", "cited": "2020", "found": "2012"}]);
    (all[1]["url"], all[1]["locator"]) = (json!("https://example.org/ice"), json!({"line": 12}));
    let all = serde_json::from_value(json!(all))?;
    let audit = Box::new(ReferenceAudit::new(Some("refs.bib".into()), all));
    let stages = vec![StageRecord::new(Stage::Search)];
    Ok(sample(
        "references",
        finished(Body::References(audit), stages),
    ))
}

const RUN_ID: &str = "6f1c0a9e4b7d42c8a3e5d90b17f2c684";

fn sample(name: &str, result: RunResult) -> Sample {
    let name = name.to_owned();
    Sample {
        name,
        result,
        document: None,
    }
}

/// Adds [`HOSTILE`] to every string that a result will accept it in, so new fields are covered too.
fn poisoned(result: &RunResult) -> Made<RunResult> {
    let mut value = json!(result);
    for pointer in string_pointers(&value, "") {
        let mut trial = value.clone();
        if let Some(Value::String(text)) = trial.pointer_mut(&pointer) {
            text.push_str(HOSTILE);
        }
        if serde_json::from_value::<RunResult>(trial.clone()).is_ok() {
            value = trial;
        }
    }
    let mut result: RunResult = serde_json::from_value(value)?;
    let addresses = [
        " JaVa\tScript:window.pwned=1",
        "https://example.org/a)b(\"><img src=x>?q=\\`|\x1b[2J",
        "https://trusted.example@example.org/",
        "data:text/html,<script>window.pwned=1</script>",
    ];
    for (source, address) in result.sources.iter_mut().zip(addresses) {
        source.origin.url = Some(address.to_owned());
        source.origin.title += &"W".repeat(200);
    }
    if let Body::References(audit) = &mut result.body {
        for (reference, address) in audit.references.iter_mut().zip(addresses) {
            reference.url = Some(address.to_owned());
        }
    }
    Ok(result)
}

fn string_pointers(value: &Value, at: &str) -> Vec<String> {
    let below = |key: String, value| string_pointers(value, &format!("{at}/{key}"));
    match value {
        Value::String(_) => vec![at.to_owned()],
        Value::Array(items) => (0..)
            .zip(items)
            .flat_map(|(n, v)| below(format!("{n}"), v))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(k, v)| below(k.clone(), v))
            .collect(),
        _ => Vec::new(),
    }
}

fn passages() -> Vec<Passage> {
    let passage = |title: &str, url: Option<&str>, retracted, sentences: &[&str]| Passage {
        facts: Default::default(),
        number: 0,
        locators: Vec::new(),
        setting: Setting::default(),
        origin: Origin {
            title: title.into(),
            url: url.map(Into::into),
            published: url.map(|_| "2024-03-18".into()),
            retrieved_at: "2026-05-04T09:30:00Z".into(),
            retracted,
            sha256: None,
        },
        sentences: sentences.iter().map(|&sentence| sentence.into()).collect(),
    };
    let passages = [
        passage(
            "Harwick Bridge: a short history",
            Some("https://history.example.org/harwick-bridge"),
            false,
            &[
                "Work began in 1928, and the bridge opened to traffic on 12 June 1932.",
                "Its main span is 412 metres long.",
            ],
        ),
        passage(
            "Council minutes on the bridge toll",
            Some("https://council.example.com/minutes?item=7"),
            false,
            &[
                "The toll, charged since the opening in 1932, was lifted for cars in 1998 but still applies to lorries.",
                "The mayor called the toll “a burden on the town”.",
            ],
        ),
        passage(
            "Fatigue in riveted spans",
            Some("https://journal.example.net/10.5555/fatigue"),
            true,
            &["The deck will need no repair before 2090."],
        ),
        passage(
            "pilot-notes.md",
            None,
            false,
            &[
                "Eleven of the fourteen pilot clinics asked to keep the service.",
                "Reminder links stay valid for 90 days and need no sign-in.",
            ],
        ),
    ];
    let numbered = passages.into_iter().enumerate();
    numbered
        .map(|(number, passage)| Passage { number, ..passage })
        .collect()
}

fn record(stage: Stage) -> StageRecord {
    let (provider, model) = match stage {
        Stage::Z => ("gemini", "sample-medium"),
        Stage::Cs => ("mistral", "sample-small"),
        _ => ("openai", "sample-large"),
    };
    StageRecord {
        provider: Some(provider.into()),
        model: Some(model.into()),
        attempts: 1,
        ms: 2_140,
        tokens: 1_386,
        estimated_cost_usd: Some(0.00121),
        ..StageRecord::new(stage)
    }
}

fn rate_limited() -> Failure {
    Failure::new(
        FailureCode::ProviderRateLimited,
        "The provider is limiting requests.",
        "Wait a minute and try again, or add a fallback route.",
    )
}

fn finished(body: Body, stages: Vec<StageRecord>) -> RunResult {
    let status = match stages.iter().any(|stage| stage.error.is_some()) {
        true => Status::Incomplete,
        false => Status::Complete,
    };
    RunResult::new(RUN_ID.into(), status, body, stages)
}
