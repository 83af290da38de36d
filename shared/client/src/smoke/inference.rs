//! The assertions that spend money: a healthy endpoint does not prove inference.

use serde_json::{Value, json};
use tokio::time::timeout_at;
use tribunal_core::result::caveat::CaveatCode;
use tribunal_core::result::{Body, RunResult, Status};
use tribunal_core::review::Seat;
use tribunal_core::run::build::Build;
use tribunal_core::stage::Stage;

use super::report::{Checked, Fault, require};
use super::subject::Subject;

/// The evidence comes with the claim, so that no search service can fail the check.
pub(super) async fn claim(subject: &Subject<'_>) -> Checked {
    let arguments = json!({
        "claim_text": "The harbour lighthouse is more than twenty metres tall.",
        "documents": [{
            "title": "Harbour survey",
            "text": "Surveyors measured the harbour lighthouse in spring. \
                     From base to lantern, the lighthouse stands 31 metres tall.",
        }],
        "search": false,
        "depth": "quick",
    });
    let result = complete(subject, "verify", arguments).await?;
    let judge = inferred(&result, Stage::Judge)?;
    match &result.body {
        Body::Claim(claim) if claim.verdict.is_some() => Ok(format!(
            "{judge}, and the verdict is {}.",
            json!(claim.verdict)
        )),
        _ => Err(Fault::stop("The run is complete, but has no verdict.")),
    }
}

pub(super) async fn seats(subject: &Subject<'_>) -> Checked {
    let arguments = json!({
        "concept_name": "Tool library",
        "concept_description": "A website on which neighbours lend each other garden tools.",
    });
    let result = complete(subject, "run_full_trinity", arguments).await?;
    let seats = Seat::ALL.map(|seat| inferred(&result, seat.into()));
    let seats: Vec<String> = seats.into_iter().collect::<Result<_, _>>()?;
    let is_scored = matches!(&result.body, Body::Review(r) if r.synthesis.overall_score.is_some());
    require(is_scored, || {
        "The run is complete, but has no score.".to_owned()
    })?;
    Ok(format!("{}.", seats.join("; ")))
}

/// A complete run, every part of which ran on the build that `/health` names.
async fn complete(subject: &Subject<'_>, tool: &str, arguments: Value) -> Result<RunResult, Fault> {
    let (client, health) = (subject.client()?, subject.health()?);
    if health.contains(tool) {
        return Err(Fault::instrument(format!("It needs {tool}, which is off.")));
    }
    let started = client.start(tool, arguments).await;
    let started = started.map_err(|error| subject.fault(&error))?;
    let id = started.run_id.clone();
    let Ok(ended) = timeout_at(subject.plan.deadline, client.follow(started, &|_| {})).await else {
        let _ = client.cancel(&id).await;
        return Err(Fault::stop("The run did not end in the time allowed."));
    };
    let result = ended.map_err(|error| subject.fault(&error))?;
    require(result.status == Status::Complete, || {
        let failures = result.stages.iter().filter_map(|record| {
            let failure = record.error.as_ref()?;
            Some(format!(" {}: {failure}", record.stage))
        });
        let failures: String = failures.collect();
        format!("The run is {}.{failures}", json!(result.status))
    })?;
    if let Some(mixed) = (result.caveats.iter()).find(|c| c.code == CaveatCode::MixedBuilds) {
        return Err(Fault::stop(&mixed.message));
    }
    let serving = health.build();
    for record in &result.stages {
        require(record.build == serving.short(), || {
            let ran = Build::labelled(record.build.as_deref().unwrap_or("unknown"));
            format!(
                "{} ran on {ran}, but /health names {serving}.",
                record.stage
            )
        })?;
    }
    Ok(result)
}

/// Names the model that really answered for `stage`.
fn inferred(result: &RunResult, stage: Stage) -> Checked {
    let mut records = result.stages.iter();
    let answered = records.find(|r| r.stage == stage && r.attempts > 0 && r.error.is_none());
    let named = answered.and_then(|r| Some((r, r.provider.as_ref()?, r.model.as_ref()?)));
    let (record, provider, model) =
        named.ok_or_else(|| Fault::stop(format!("No model answered for {stage}.")))?;
    let note = match record.fell_back_from.first() {
        Some(first) => format!(" after {} failed ({})", first.provider, first.code),
        None => String::new(),
    };
    Ok(format!("{stage} ran on {provider}/{model}{note}"))
}
