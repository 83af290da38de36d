//! The last stage: builds a result from whatever was recorded, and ends the run.
//!
//! An outcome that should be there and is not becomes a typed failure, so a crashed or timed-out
//! function gives an incomplete result, never a hang.

mod builder;
mod claims;
mod extraction;
mod references;
mod review;

use chrono::Utc;
use tribunal_core::files::sha256;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::since;
use tribunal_core::result::{Body, RunResult, Status};
use tribunal_core::run::build;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::StageRecord;
use tribunal_core::task::Task;
use tribunal_store::{History, Owner, Phase, RunKey, RunStore, StoreError, Write};
use tribunal_text::date::timestamp;

use self::builder::ResultBuilder;
pub(crate) use self::review::facts_alone;
use crate::docket::Docket;
use crate::open_run::OpenRun;
use crate::precedent::SENTENCE;
use crate::slot::{Extracted, Refused, encode};
use crate::texts;

/// Safe to repeat, and to run beside itself: the first result to be written stands.
pub async fn finish_run(
    store: &dyn RunStore,
    history: Option<&History>,
    run: &RunKey,
) -> Result<(), StoreError> {
    // Outcomes are read first. Ending a run erases both, so an input that is still there
    // afterwards proves that the outcomes were whole.
    let outcomes = store.outcomes(run).await?;
    let Some(open) = OpenRun::read(store, run).await? else {
        return store.erase_leftovers(run).await;
    };
    let docket = Docket::new(store, open).with_outcomes(outcomes);
    let input = &docket.run.input;
    let refuse = async |refusal| {
        store
            .finish(run, encode(&Refused { refusal })?)
            .await
            .map(drop)
    };
    // A draft that was refused for its size is not worth listing.
    if let Task::Document { .. } = input.request.task
        && let Some(first) = docket.extracted().await?
        && let Some(refusal) = refusal_in(std::slice::from_ref(&first.record))
    {
        return refuse(refusal).await;
    }
    let mut result = assemble(&docket, false).await?;
    if let Some(refusal) = refusal_in(&result.stages) {
        return refuse(refusal).await;
    }
    if input.save_to_history && !input.request.is_dry_run() {
        save(&mut result, history, input.owner.as_ref()).await;
    }
    // History keeps no draft, so this comes after the saving.
    include_text(&mut result, &docket.run);
    let finished = store.finish(run, encode(&result)?).await;
    if finished == Ok(Write::Done) {
        let (tokens, byok) = (result.tokens_used, input.has_caller_keys);
        let failures = result
            .stages
            .iter()
            .filter_map(|stage| stage.error.as_ref());
        let lost_stages = failures
            .filter(|f| f.code == FailureCode::StageFailed)
            .count();
        tracing::info!(%run, status = ?result.status, tokens, byok, lost_stages, "run ended");
    } else if let Some((history, owner)) = history.zip(input.owner.as_ref())
        && result.saved_to_history
        && store.state(run).await?.map(|state| state.phase) == Some(Phase::Cancelled)
    {
        // The cancellation came between the two writes, and it promised to leave nothing.
        history.delete(owner, &input.run_id).await?;
    }
    finished.map(drop)
}

/// A run that a limit stopped before it had paid for anything has no result.
fn refusal_in(stages: &[StageRecord]) -> Option<Refusal> {
    let refusal = |failure: &Failure| {
        let code = match failure.code {
            FailureCode::CostCapReached => RefusalCode::CostCapExceeded,
            FailureCode::InputTooLarge => RefusalCode::InputTooLarge,
            _ => return None,
        };
        Some(Refusal::new(
            code,
            format!("{} {}", failure.message, failure.recovery_hint),
        ))
    };
    let mut failures = stages.iter().filter_map(|own| own.error.as_ref());
    failures
        .find_map(refusal)
        .filter(|_| stages.iter().all(|own| own.attempts == 0))
}

/// What an open run has finished, as a cancelled result. `None` when that is nothing.
pub(crate) async fn so_far(
    store: &dyn RunStore,
    run: &RunKey,
) -> Result<Option<RunResult>, StoreError> {
    let outcomes = store.outcomes(run).await?;
    let (has_outcomes, Some(open)) = (!outcomes.is_empty(), OpenRun::read(store, run).await?)
    else {
        return Ok(None);
    };
    let docket = Docket::new(store, open).with_outcomes(outcomes).cancelled();
    let mut result = assemble(&docket, true).await?;
    include_text(&mut result, &docket.run);
    Ok((has_outcomes || result.tokens_used > 0).then_some(result))
}

async fn assemble(docket: &Docket<'_>, is_cancelled: bool) -> Result<RunResult, StoreError> {
    let input = &docket.run.input;
    let mut builder = ResultBuilder::default();
    if input.request.is_dry_run()
        && let Some(Ok(Extracted {
            estimate: Some(estimate),
            ..
        })) = docket.extracted().await?.map(|own| &own.outcome)
    {
        builder.doubt(None, input.request.files.doubts());
        return Ok(builder.into_result(
            input.run_id.as_str(),
            Body::Estimate(Box::new(estimate.clone())),
        ));
    }
    let body = match &input.request.task {
        Task::Claim { .. } => claims::one(&mut builder, docket).await?,
        _ if input.request.only_references => references::alone(&mut builder, docket).await?,
        Task::Document { .. } => {
            Body::Document(Box::new(claims::document(&mut builder, docket).await?))
        }
        Task::Review { concept, seat, .. } => {
            review::whole(&mut builder, docket, concept, *seat).await?
        }
    };
    let ends = [input.build.clone(), build::current().short()];
    let mixture = build::mixture(builder.builds.iter().chain(&ends).map(Option::as_deref));
    builder.doubt(
        None,
        input.request.files.doubts().into_iter().chain(mixture),
    );
    builder.doubt(None, builder.small_judge());
    // An anonymous caller never has the operator's search keys, so only an owner has lost any.
    if input.keyless_sources_only && input.owner.is_some() && input.request.reaches_out() {
        builder.doubt(None, [Doubt::KeylessSourcesOnly]);
    }
    builder.question_sha256 = input.request.question().map(sha256);
    let unsettled = std::mem::take(&mut builder.unsettled);
    let mut result = builder.into_result(input.run_id.as_str(), body);
    result.created_at = Some(timestamp(Utc::now()));
    result.had_documents = Some(input.request.has_sources());
    if is_cancelled {
        result.status = Status::Cancelled;
        result.add_caveat(Doubt::Cancelled.caveat(None));
    }
    result
        .reusable
        .extend(docket.reusable(!matches!(input.request.task, Task::Document { .. })));
    claims::keep_rulings(&mut result, &docket.run, &unsettled);
    // The next run may still want what this one did not reach. A whole review's replies are not
    // that: its seats were to be asked again, and one that has failed since may have vetoed.
    let is_second_review = matches!(result.body, Body::Review(_)) && input.earlier.was_complete();
    if result.status != Status::Complete && !is_second_review {
        let handed_on = input
            .earlier
            .reusable
            .iter()
            .filter(|own| !own.0.starts_with(SENTENCE));
        for (key, value) in handed_on {
            result
                .reusable
                .entry(key.clone())
                .or_insert_with(|| value.clone());
        }
    }
    if let Some(earlier) = &input.earlier.result {
        since::compare(
            earlier,
            &mut result,
            &texts::as_written(&input.request.task, docket.run.draft()),
        );
    }
    let digest = docket.run.draft().and_then(|own| own.sha256.clone());
    match (&mut result.body, &input.request.task) {
        (Body::Document(found), _) => found.sha256 = digest,
        (Body::References(audit), _) => audit.sha256 = digest,
        (Body::Review(review), Task::Review { concept, .. }) => {
            review.sha256 = Some(docket.run.description_sha256(concept));
        }
        _ => {}
    }
    result.decide(&input.decisions);
    Ok(result)
}

fn include_text(result: &mut RunResult, run: &OpenRun) {
    let (Body::Document(found), input) = (&mut result.body, &run.input) else {
        return;
    };
    let file = input.request.files.draft.as_ref().map(|own| &own.document);
    let file = file.filter(|own| input.includes_text && own.is_as_written());
    found.document_text = file.map(|own| own.text().to_owned());
    let draft = run.draft().filter(|_| input.includes_layout);
    found.layout = draft.map(|own| own.document.clone());
}

/// The caller gets the result either way, and is told when it was not kept.
async fn save(result: &mut RunResult, history: Option<&History>, owner: Option<&Owner>) {
    let why_not = match (history, owner) {
        _ if result.status != Status::Complete => "only complete runs are kept".to_owned(),
        (_, None) => "history belongs to an owner, so sign in or send an access key".to_owned(),
        (None, _) => "this server keeps no history".to_owned(),
        (Some(history), Some(owner)) => {
            result.saved_to_history = true;
            match history.save(owner, result).await {
                Ok(()) => return,
                Err(error) => error.to_string(),
            }
        }
    };
    result.saved_to_history = false;
    result.add_caveat(Doubt::NotSaved(why_not).caveat(None));
}
