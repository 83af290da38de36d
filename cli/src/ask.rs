//! `tribunal verify`, `tribunal references` and `tribunal review`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tribunal_core::files::{File, Files};
use tribunal_core::limits::MAX_CLAIMS;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::result::{Body, RunResult, Status};
use tribunal_core::settings::Settings;
use tribunal_core::task::{
    Concept, DEFAULT_STRATEGY, Guidance, ReviewOptions, Task, VerifyOptions,
};
use tribunal_documents::Reading;
use tribunal_pipeline::Request;
use tribunal_report::Subject;
use tribunal_sources::Destinations;

use crate::args::{Common, References, Review, Route, Verify};
use crate::desk::{Desk, Order, Watch};
use crate::error::{CliError, Exit};
use crate::evidence::{Bounds, Shelf};
use crate::fail_on::{Unwanted, objection};
use crate::output::Output;
use crate::output::target::would_overwrite;
use crate::terminal::{self, Progress};
use crate::{bibliographies, chapters, decisions, files, signals, wiring};

pub async fn verify(
    Verify {
        claim,
        document,
        max_claims,
        checking: arguments,
    }: Verify,
    settings: Settings,
) -> Result<(Exit, RunResult), CliError> {
    let common = &arguments.common;
    let output = output(common, document.as_deref(), &settings)?.allowing_patch(true)?;
    let options = VerifyOptions {
        strategy: arguments.strategy,
        depth: arguments.depth.into(),
        documents: Vec::new(),
        // The consent decides.
        search: false,
        as_of: arguments.as_of,
        exclude_domains: arguments.exclude_domain,
    };
    let draft = draft(document.as_deref()).await?;
    let task = match &draft {
        Some(draft) => Task::Document {
            text: draft.document.text().to_owned(),
            max_claims: max_claims.unwrap_or(MAX_CLAIMS),
            options,
        },
        None => Task::Claim {
            claim: files::argument_or_input(claim, "claim")?,
            options,
        },
    };
    let consent = arguments.outside.consent(!common.evidence.is_empty());
    let request = Request::new(task)?
        .with_consent(consent)
        .answering(arguments.question)?;
    let mut files = evidence(common, document.as_deref().zip(draft.as_ref()), &settings).await?;
    files.draft.clone_from(&draft);
    let request = match arguments.dry_run {
        true => request.dry(&Destinations::with_hosts(&settings)),
        false => request,
    };
    let result = run(Order::new(request.with_files(files)), common, settings).await?;
    output
        .deliver(
            &result,
            draft
                .as_ref()
                .map_or(Subject::Unknown, |draft| Subject::Draft(&draft.document)),
        )
        .await?;
    Ok((exit(&result, &arguments.fail_on, arguments.strict), result))
}

pub async fn references(arguments: References, settings: Settings) -> Result<Exit, CliError> {
    let common = Common {
        evidence: arguments.bibliography,
        other_drafts: Vec::new(),
        since: None,
        decisions: arguments.decisions,
        save: arguments.save,
        endpoint: arguments.endpoint,
        route: Route::default(),
        show: arguments.show,
    };
    let output = output(&common, Some(&arguments.file), &settings)?.allowing_patch(false)?;
    let draft = chapters::draft(
        &arguments.file,
        &*wiring::reader(),
        Reading::bibliography,
        None,
    )
    .await?;
    let request = Request::references(draft.document.text().to_owned(), Vec::new())?;
    let mut files = evidence(&common, Some((&arguments.file, &draft)), &settings).await?;
    files.draft = Some(draft);
    let result = run(Order::new(request.with_files(files)), &common, settings).await?;
    output.deliver(&result, Subject::Unknown).await?;
    Ok(exit(&result, &arguments.fail_on, arguments.strict))
}

pub async fn review(arguments: Review, settings: Settings) -> Result<Exit, CliError> {
    let common = &arguments.common;
    let output = output(common, arguments.document.as_deref(), &settings)?.allowing_patch(false)?;
    let template = arguments.template.as_deref();
    let built_in = template.filter(|_| common.endpoint.is_none());
    let options = ReviewOptions {
        search: arguments.search,
        documents: Vec::new(),
        guidance: built_in.map(guidance).transpose()?,
    };
    let draft = draft(arguments.document.as_deref()).await?;
    let description = match &draft {
        Some(draft) => draft.document.text().to_owned(),
        None => files::argument_or_input(arguments.description, "description")?,
    };
    let concept = Concept {
        name: arguments.name,
        description: description.clone(),
        context: arguments.context,
        prior_reasoning: None,
    };
    let request = Request::new(Task::Review {
        concept,
        seat: None,
        options,
    })?;
    let evidence = evidence(
        common,
        arguments.document.as_deref().zip(draft.as_ref()),
        &settings,
    )
    .await?;
    let order = Order {
        template: arguments.template,
        ..Order::new(request.with_files(Files { draft, ..evidence }))
    };
    let result = run(order, common, settings).await?;
    output
        .deliver(&result, Subject::Description(&description))
        .await?;
    Ok(exit(&result, &arguments.fail_on, false))
}

async fn run(mut order: Order, common: &Common, settings: Settings) -> Result<RunResult, CliError> {
    order.save = common.save;
    if let Some(path) = &common.since {
        let earlier = files::result(path, "--since")?;
        order.request.check_follows(&earlier)?;
        order.since = Some(Box::new(earlier));
    }
    let decided = common.decisions.as_deref().map(decisions::read);
    order.decisions = decided.transpose()?.unwrap_or_default();
    let given = order.decisions.len();
    let needs_a_model = order.request.needs_a_model();
    let desk = Desk::open(
        common.endpoint.as_deref(),
        &common.route,
        needs_a_model,
        &settings,
    )
    .await?;
    if let Some(notice) = desk.notice(&order.request) {
        terminal::note(&notice);
    }
    let strategy = order
        .request
        .task()
        .verify_options()
        .map(|own| &*own.strategy);
    if let Some(strategy) = strategy.or(order.request.checks_facts().then_some(DEFAULT_STRATEGY))
        && needs_a_model
        && !order.request.is_dry_run()
    {
        desk.prepare(strategy).await;
    }
    let progress = Progress::start(&settings, order.doing());
    let watch = Watch {
        stop: &signals::stop(),
        tell: &|line| progress.tell(line),
        warn: &|line| progress.warn(line),
        keep: None,
    };
    let result = desk.run(order, watch).await?;
    if given > 0 && !matches!(result.body, Body::Estimate(_)) {
        let decided = result.decisions().into_iter().map(|own| Some(own.id));
        let answered = result
            .body
            .answers()
            .iter()
            .map(|own| own.finding.finding_id.clone());
        let applied = HashSet::<_>::from_iter(decided.chain(answered)).len();
        progress.warn(&match given.saturating_sub(applied) {
            0 => format!("Decisions applied: {applied}."),
            lapsed => format!("Decisions applied: {applied}. Not applied, since the sentence, the finding or its evidence is not the same: {lapsed}."),
        });
    }
    Ok(result)
}

fn output(
    common: &Common,
    document: Option<&Path>,
    settings: &Settings,
) -> Result<Output, CliError> {
    let inputs: Vec<&Path> = common.evidence.iter().map(PathBuf::as_path).collect();
    let is_named = |path: &PathBuf| {
        let mut outputs = common.show.output.iter();
        outputs.any(|own| same_file::is_same_file(own, path).unwrap_or(false))
    };
    if let Some(path) = common.decisions.as_ref().filter(|own| is_named(own)) {
        return Err(would_overwrite(path).into());
    }
    Output::prepare(&common.show, document, &inputs, settings)
}

async fn draft(path: Option<&Path>) -> Result<Option<File>, Refusal> {
    match path {
        Some(path) => chapters::draft(path, &*wiring::reader(), Reading::draft, None)
            .await
            .map(Some),
        None => Ok(None),
    }
}

async fn evidence(
    common: &Common,
    draft: Option<(&Path, &File)>,
    settings: &Settings,
) -> Result<Files, Refusal> {
    let mut paths = common.evidence.clone();
    let parts = draft.map_or_else(Vec::new, |(path, draft)| chapters::paths(path, draft));
    for path in bibliographies::of(&parts, &common.evidence) {
        terminal::note(&format!("Reading the cited keys from {}", path.display()));
        paths.push(path);
    }
    if paths.is_empty() {
        return Ok(Files::default());
    }
    let except = Vec::from_iter(
        parts
            .iter()
            .chain(&common.other_drafts)
            .chain(&common.since)
            .chain(&common.decisions)
            .map(PathBuf::as_path),
    );
    let bounds = Bounds {
        except: &except,
        outputs: &common.show.output,
        within: None,
    };
    let progress = Progress::start(settings, "Reading the evidence");
    let on_read = |done, total| progress.advance(done, total);
    Shelf(wiring::reader())
        .gather(&paths, bounds, on_read)
        .await
}

fn guidance(id: &str) -> Result<Guidance, Refusal> {
    let found = tribunal_templates::find_builtin(id);
    found.map(|template| template.guidance()).ok_or_else(|| {
        let ids: Vec<&str> = tribunal_templates::builtin()
            .iter()
            .map(|t| t.template_id.as_str())
            .collect();
        let message = format!(
            "There is no template {id}. Choose from: {}.",
            ids.join(", ")
        );
        Refusal::new(RefusalCode::NotFound, message)
    })
}

fn exit(result: &RunResult, unwanted: &[Unwanted], is_strict: bool) -> Exit {
    if result.status != Status::Complete {
        return Exit::Failed;
    }
    let Some(objection) = objection(result, unwanted, is_strict) else {
        return Exit::Done;
    };
    terminal::note(&objection);
    Exit::Flagged
}
