//! `tribunal eval`: a batch with no search, whose results are scored against the rows' labels.

mod data;
mod estimate;
mod figures;
mod grounding;
mod trials;

use tribunal_core::result::RunResult;
use tribunal_core::settings::Settings;
use tribunal_core::task::{GROUNDING, VerifyOptions};

use self::data::{Corpus, Labelled};
use self::figures::{Figures, Retrieval};
use self::trials::{Case, Trial};
use crate::args::Eval;
use crate::error::{CliError, Exit};
use crate::rows::Row;
use crate::terminal;

pub async fn run(arguments: Eval, settings: Settings) -> Result<Exit, CliError> {
    let corpus = arguments.corpus.as_deref().map(Corpus::read).transpose()?;
    let mut options = VerifyOptions {
        depth: arguments.depth.into(),
        documents: corpus.iter().flat_map(Corpus::documents).collect(),
        search: false,
        ..VerifyOptions::default()
    };
    if !arguments.retrieval_only && grounding::is_meant(&arguments.claims)? {
        GROUNDING.clone_into(&mut options.strategy);
        let rows = grounding::read(&arguments.claims, &options)?;
        let cases = data::sample(rows, arguments.limit);
        let score = |_: &bool, result: &RunResult| grounding::trial(result);
        let (route, trials) = trials::run(&arguments, options, &settings, cases, score).await?;
        let figures = grounding::Figures::of(route, &trials);
        return show(&arguments, &figures, &figures.rows(), figures.failed);
    }
    let corpus = corpus.ok_or_else(|| {
        CliError::invalid(format!(
            "The first row of {} has no `supported`. Give each row that and its documents, or \
             give --corpus for claims with a label.",
            arguments.claims.display()
        ))
    })?;
    let claims = data::claims(&arguments.claims, &corpus, arguments.limit)?;
    if arguments.retrieval_only {
        let retrieval = Retrieval::of(corpus.hits_without_model(&claims, options.depth));
        return show(&arguments, &retrieval, &retrieval.rows(), 0);
    }
    let case = |label: Labelled| Case {
        id: label.id.clone(),
        row: Row::of_claim(label.claim.clone()),
        label,
    };
    let score = |labelled: &Labelled, result: &RunResult| {
        let shown = result.passages.iter().map(|passage| {
            let source = result.source(&passage.source);
            let url = source.and_then(|own| own.origin.url.as_deref());
            (url, passage.sentences.as_slice())
        });
        Trial {
            gold_shown: corpus.holds_gold(labelled, shown),
            ..Trial::of(result)
        }
    };
    let cases = claims.into_iter().map(case).collect();
    let (route, trials) = trials::run(&arguments, options, &settings, cases, score).await?;
    let trials = trials.into_iter().map(|(own, trial)| (own.label, trial));
    let figures = Figures::of(route, &trials.collect::<Vec<_>>());
    show(&arguments, &figures, &figures.rows(), figures.failed)
}

fn show(
    arguments: &Eval,
    figures: &impl serde::Serialize,
    rows: &[Vec<String>],
    failed_runs: usize,
) -> Result<Exit, CliError> {
    match arguments.json {
        true => terminal::print_json(figures)?,
        false => terminal::print_table(rows)?,
    }
    Ok(match failed_runs {
        0 => Exit::Done,
        _ => Exit::Failed,
    })
}
