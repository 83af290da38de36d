//! The tools that start, collect and cancel runs.

mod arguments;
mod shown;
mod supply;

use std::time::Duration;

use tribunal_core::files::Files;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::result::{ClaimVerdict, DocumentVerdicts, ReferenceAudit, Status};
use tribunal_core::review::Seat;
use tribunal_core::review::{Consult, Review};
use tribunal_core::run::spending::Cap;
use tribunal_core::task::{Concept, ReviewOptions, Task};
use tribunal_documents::Reading;
use tribunal_pipeline::{CallerKeys, Earlier, Job, Request};
use tribunal_store::RunId;

use self::arguments::*;
use self::shown::{AnyKind, Shown};
use self::supply::{Given, Supply};
use super::definition::{About, Access, Effect, Tool};
use crate::call::Call;
use crate::{admission, byok, json_size, library, waiting};

pub(super) fn tools() -> Vec<Tool> {
    let starts = |name, title, effect, description| About {
        name,
        title,
        description,
        access: Access::Policy,
        effect,
    };
    vec![
        Tool::replying(
            starts(
                "verify",
                "Verify a claim",
                Effect::AsksAndAdds,
                "Checks one factual claim against your documents, or else a search. \
                 Gives true, false, partially_true or inconclusive, with quotations. \
                 problems names the wrong words, and passed says whether all is well. \
                 Status incomplete means not checked, never false. On status running, call \
                 get_result.",
            ),
            verify,
            Shown::into_reply,
        ),
        Tool::replying(
            starts(
                "verify_document",
                "Verify a document's claims",
                Effect::AsksAndAdds,
                "Checks each factual claim of a text as verify does, audits its citations, and \
                 counts what was left unchecked. To check your own answer, give it as text, with \
                 its question, your sources as documents, and strategy grounding; fix the \
                 problems, and call again with since and the documents, until passed is true.",
            ),
            verify_document,
            Shown::into_reply,
        ),
        Tool::replying(
            starts(
                "verify_references",
                "Check references",
                Effect::AsksAndAdds,
                "Checks that each reference exists, is cited rightly and is not retracted. It \
                 needs no model. not_checked means that a look-up failed.",
            ),
            verify_references,
            Shown::into_reply,
        ),
        Tool::replying(
            starts(
                "run_full_trinity",
                "Review a concept",
                Effect::AsksAndAdds,
                "Reviews a product, plan or design by three independent seats: X \
                 (opportunity), Z (ethics, with a veto) and CS (security). Gives scores, findings \
                 and a recommendation for a person to decide on; a failed seat's are null. With \
                 documents or search, its facts are checked first. A search reveals the concept. x_, z_ and cs_ set one seat's model.",
            ),
            review,
            Shown::into_reply,
        ),
        Tool::replying(
            starts(
                "consult_agent_x",
                "Consult X on opportunity",
                Effect::Asks,
                "Asks seat X alone about a concept's opportunities, risks and next steps. A search reveals the concept.",
            ),
            |call, arguments| consult(call, Seat::X, arguments, None),
            Shown::into_reply,
        ),
        Tool::replying(
            starts(
                "consult_agent_z",
                "Consult Z on ethics",
                Effect::Asks,
                "Asks seat Z alone about a concept's ethics, safety and law. Z can veto. A search reveals the concept.",
            ),
            |call, given: Informed| consult(call, Seat::Z, given.consult, given.prior_reasoning),
            Shown::into_reply,
        ),
        Tool::replying(
            starts(
                "consult_agent_cs",
                "Consult CS on security",
                Effect::Asks,
                "Asks seat CS alone about a concept's vulnerabilities, attack vectors and \
                 controls. A search reveals the concept.",
            ),
            |call, given: Informed| consult(call, Seat::Cs, given.consult, given.prior_reasoning),
            Shown::into_reply,
        ),
        Tool::replying(
            About {
                name: "get_result",
                title: "Get a run's result",
                description: "Waits for a run, or reads a recent or saved one, by page if long.",
                access: Access::Anyone,
                effect: Effect::Reads,
            },
            get_result,
            Shown::into_reply,
        ),
        Tool::replying(
            About {
                name: "cancel_run",
                title: "Cancel a run",
                description: "Stops a run, erases its text and keys, and gives what it had finished.",
                access: Access::Anyone,
                effect: Effect::Erases,
            },
            cancel_run,
            Shown::into_reply,
        ),
    ]
}

async fn verify(call: Call, given: Verify) -> Result<Shown<ClaimVerdict>, Refusal> {
    let question = given.evidence.question.clone();
    let spending = (given.evidence.max_cost_usd, given.evidence.dry_run);
    let (options, consent, supply) = given.evidence.into_options()?;
    let claim = given.claim_text;
    let mut job = priced(
        &call,
        Request::new(Task::Claim { claim, options })?.with_consent(consent),
        spending,
    )?
    .answering(question)?
    .since(earlier(&call, given.again).await?)?
    .deciding(given.decided.read()?)?;
    job.keys.call = given.run.key(&call)?;
    job.save_to_history = given.saving.save_to_history;
    let files = supply.read(&call, job.uses_operator_models()).await?;
    start(&call, job.with_files(files), &given.run.collect).await
}

async fn verify_document(
    call: Call,
    given: VerifyDocument,
) -> Result<Shown<DocumentVerdicts>, Refusal> {
    one_of("text", given.text.as_ref(), given.document.as_ref())?;
    let question = given.evidence.question.clone();
    let spending = (given.evidence.max_cost_usd, given.evidence.dry_run);
    let ((options, consent, supply), key) = (given.evidence.into_options()?, given.run.key(&call)?);
    let files = supply
        .with_draft(given.document, Reading::draft)?
        .read(&call, key.is_none())
        .await?;
    let text = given.text.unwrap_or_else(|| text_of(&files));
    let task = Task::Document {
        text,
        max_claims: given.max_claims,
        options,
    };
    let mut job = priced(&call, Request::new(task)?.with_consent(consent), spending)?
        .answering(question)?
        .since(earlier(&call, given.again).await?)?
        .deciding(given.decided.read()?)?;
    job.keys.call = key;
    job.includes_text = given.include_text;
    job.includes_layout = given.include_layout;
    job.save_to_history = given.saving.save_to_history;
    start(&call, job.with_files(files), &given.run.collect).await
}

async fn verify_references(
    call: Call,
    given: VerifyReferences,
) -> Result<Shown<ReferenceAudit>, Refusal> {
    one_of("text", given.text.as_ref(), given.document.as_ref())?;
    let (supply, documents) = Supply::of(given.documents)?;
    let supply = supply.with_draft(given.document, Reading::bibliography)?;
    let files = supply.read(&call, false).await?;
    let mut job = Job::references(given.text.unwrap_or_else(|| text_of(&files)), documents)?
        .deciding(given.decided.read()?)?;
    job.save_to_history = given.saving.save_to_history;
    start(&call, job.with_files(files), &given.collect).await
}

fn priced(
    call: &Call,
    mut request: Request,
    (max_cost_usd, is_dry_run): (Option<f64>, bool),
) -> Result<Job, Refusal> {
    request.max_cost = max_cost_usd.map(Cap::new).transpose()?;
    Ok(Job::from(if is_dry_run {
        request.dry(&call.app.destinations)
    } else {
        request
    }))
}

fn one_of(name: &str, text: Option<&String>, document: Option<&Given>) -> Result<(), Refusal> {
    match (text, document) {
        (None, None) => Err(Refusal::invalid(format!(
            "{name} is missing or blank. Give the text, or a file as document."
        ))),
        (Some(_), Some(_)) => Err(Refusal::invalid(format!(
            "{name} and document are both given. Give one."
        ))),
        _ => Ok(()),
    }
}

fn text_of(files: &Files) -> String {
    let draft = files.draft.as_ref();
    draft
        .map(|draft| draft.document.text().to_owned())
        .unwrap_or_default()
}

async fn review(call: Call, given: Trinity) -> Result<Shown<Review>, Refusal> {
    let key = given.run.key(&call)?;
    let seat = |prefix, provider: &Option<String>, own: &Option<String>| {
        let own = byok::for_seat(prefix, provider.as_deref(), own.as_deref(), key.as_ref())?;
        call.caller.keys.in_workspace(own)
    };
    let keys = CallerKeys {
        x: seat("x", &given.x_provider, &given.x_api_key)?,
        z: seat("z", &given.z_provider, &given.z_api_key)?,
        cs: seat("cs", &given.cs_provider, &given.cs_api_key)?,
        call: key,
    };
    one_of(
        "concept_description",
        given.concept_description.as_ref(),
        given.document.as_ref(),
    )?;
    let (supply, documents) = Supply::of(given.documents)?;
    let supply = supply.with_draft(given.document, Reading::draft)?;
    let files = supply.read(&call, !keys.cover_a_review()).await?;
    let described = Subject {
        concept_name: given.concept_name,
        concept_description: given.concept_description.unwrap_or_else(|| text_of(&files)),
        framing: given.framing,
    };
    let (concept, mut options) = subject(&call, described).await?;
    options.documents = documents;
    let request = Request::new(Task::Review {
        concept,
        seat: None,
        options,
    })?;
    let mut job = priced(&call, request, (given.max_cost_usd, false))?
        .with_files(files)
        .since(earlier(&call, given.again).await?)?
        .deciding(given.decided.read()?)?;
    job.keys = keys;
    job.save_to_history = given.saving.save_to_history;
    start(&call, job, &given.run.collect).await
}

async fn consult(
    call: Call,
    seat: Seat,
    given: Consultation,
    prior_reasoning: Option<String>,
) -> Result<Shown<Consult>, Refusal> {
    let (mut concept, options) = subject(&call, given.subject).await?;
    concept.prior_reasoning = prior_reasoning;
    let mut job = Job::new(Task::Review {
        concept,
        seat: Some(seat),
        options,
    })?;
    job.keys.call = given.run.key(&call)?;
    start(&call, job, &given.run.collect).await
}

async fn subject(call: &Call, given: Subject) -> Result<(Concept, ReviewOptions), Refusal> {
    let concept = Concept {
        name: given.concept_name,
        description: given.concept_description,
        context: given.framing.context,
        prior_reasoning: None,
    };
    let guidance = match given.framing.template_id {
        Some(id) => Some(library::find(call, &id).await?.guidance()),
        None => None,
    };
    let options = ReviewOptions {
        search: given.framing.search,
        documents: Vec::new(),
        guidance,
    };
    Ok((concept, options))
}

async fn earlier(call: &Call, Again { since }: Again) -> Result<Earlier, Refusal> {
    let result = match since.as_deref().map(str::trim) {
        None => return Ok(Earlier::default()),
        Some(json) if json.starts_with('{') => {
            json_size::check_earlier(json)?;
            Earlier::parse(json).map_err(|cause| {
                Refusal::invalid(format!(
                    "since cannot be read: {cause}. Give a run_id, or a whole result."
                ))
            })?
        }
        Some(id) => waiting::look(call, &run_id(id)?).await?,
    };
    if result.status == Status::Running {
        return Err(Refusal::invalid(
            "since names a run that has not ended. Call get_result first.",
        ));
    }
    Ok(Earlier::of(result.whole()?))
}

/// `job` is valid by now, so a caller is never charged for a mistake.
async fn start<K>(call: &Call, mut job: Job, collect: &Collect) -> Result<Shown<K>, Refusal> {
    job.owner = call.caller.owner.clone();
    admission::admit(call, &mut job).await?;
    let notice = job.request().notice(&call.app.destinations);
    if let Some((progress, notice)) = call.progress.as_ref().zip(notice) {
        progress.report(0, notice).await;
    }
    let id = call.app.runs.start(job).await?;
    let result = waiting::wait(call, &id, Duration::from_secs(collect.wait_seconds)).await?;
    Shown::new(result, collect.detail, None)
}

async fn get_result(call: Call, given: GetResult) -> Result<Shown<AnyKind>, Refusal> {
    let id = run_id(&given.run.run_id)?;
    // Only a run that is really open may take one of the few places for waiting.
    let mut result = waiting::look(&call, &id).await?;
    let wait = Duration::from_secs(given.collect.wait_seconds);
    if result.status == Status::Running && !wait.is_zero() {
        result = waiting::wait(&call, &id, wait).await?;
    }
    Shown::new(result, given.collect.detail, given.page)
}

async fn cancel_run(call: Call, given: Cancel) -> Result<Shown<AnyKind>, Refusal> {
    let (id, owner) = (run_id(&given.run.run_id)?, call.caller.owner.as_ref());
    let result = call.app.runs.cancel(&id, owner).await?;
    Shown::new(result, given.detail, None)
}

fn run_id(text: &str) -> Result<RunId, Refusal> {
    // A task's id begins with its run's.
    RunId::parse(text.split('-').next().unwrap_or_default()).ok_or_else(|| {
        Refusal::new(
            RefusalCode::NotFound,
            "No run has that run_id, which is 32 hexadecimal digits. Copy it from the result that \
             started the run, or from list_history.",
        )
    })
}
