//! `tribunal eval`: scores a model route on labelled rows, with no search.

mod bench;
mod data;
mod estimate;
mod figures;
mod grounding;
mod journal;

use tribunal_core::settings::Settings;
use tribunal_core::task::{GROUNDING, Task, VerifyOptions};
use tribunal_pipeline::Request;

use self::bench::Bench;
use self::data::{Corpus, Labelled};
use self::figures::{Figures, Retrieval};
use self::grounding::Judged;
use self::journal::{Journal, Trial};
use crate::args::{Eval, Outside};
use crate::desk::Order;
use crate::error::{CliError, Exit};
use crate::terminal;

pub async fn run(arguments: Eval, settings: Settings) -> Result<Exit, CliError> {
    let corpus = arguments.corpus.as_deref().map(Corpus::read).transpose()?;
    let options = VerifyOptions {
        depth: arguments.depth.into(),
        documents: corpus.iter().flat_map(Corpus::documents).collect(),
        search: false,
        ..VerifyOptions::default()
    };
    let digest = corpus.as_ref().map_or("none", |corpus| &corpus.digest);
    let setup = format!("depth {:?}, corpus {digest}", options.depth);
    let is_grounding = !arguments.retrieval_only && grounding::is_meant(&arguments.claims)?;
    let failed = match corpus {
        _ if is_grounding => {
            let options = VerifyOptions {
                strategy: GROUNDING.to_owned(),
                ..options
            };
            score_rows(
                &arguments,
                &options,
                &format!("{setup}, {GROUNDING}"),
                settings,
            )
            .await?
        }
        Some(corpus) => score_claims(&arguments, &corpus, &options, &setup, settings).await?,
        None => {
            return Err(CliError::invalid(format!(
                "The first row of {} has no `supported`. Give each row that and its documents, or \
                 give --corpus for claims with a label.",
                arguments.claims.display()
            )));
        }
    };
    Ok(if failed == 0 {
        Exit::Done
    } else {
        Exit::Failed
    })
}

/// Gives the number of failed runs.
async fn score_rows(
    arguments: &Eval,
    options: &VerifyOptions,
    setup: &str,
    settings: Settings,
) -> Result<usize, CliError> {
    let rows = data::sample(
        grounding::read(&arguments.claims, options)?,
        arguments.limit,
    );
    let bench = Bench::new(arguments, options, settings).await?;
    let mut journal = journal(arguments, &bench, setup)?;
    let trial = async |(id, Judged { row, .. }): &(String, Judged)| {
        let result = bench
            .run(row.clone().order(options.clone(), Outside::NO_SEARCH)?)
            .await?;
        let (verdict, confidence) = grounding::outcome(&result);
        Ok(Trial {
            verdict,
            confidence,
            ..Trial::new(id.clone(), row.digest(), &result)
        })
    };
    let pending = rows
        .iter()
        .filter(|(id, judged)| !journal.has(id, &judged.row.digest()));
    let pending = pending.map(&trial).collect();
    bench.complete(&mut journal, pending, rows.len()).await?;
    let trials = rows
        .iter()
        .filter_map(|(id, judged)| Some((judged.supported, journal.trial(id)?)));
    let figures = grounding::Figures::of(bench.route.clone(), &trials.collect::<Vec<_>>());
    show(&figures, figures.rows(), arguments.json).map(|()| figures.failed)
}

/// As [`score_rows`].
async fn score_claims(
    arguments: &Eval,
    corpus: &Corpus,
    options: &VerifyOptions,
    setup: &str,
    settings: Settings,
) -> Result<usize, CliError> {
    let claims = data::claims(&arguments.claims, corpus, arguments.limit)?;
    if arguments.retrieval_only {
        let retrieval = Retrieval::of(corpus.hits_without_model(&claims, options.depth));
        return show(&retrieval, retrieval.rows(), arguments.json).map(|()| 0);
    }
    let bench = Bench::new(arguments, options, settings).await?;
    let mut journal = journal(arguments, &bench, setup)?;
    let trial = async |labelled: &Labelled| {
        let (claim, options) = (labelled.claim.clone(), options.clone());
        let request = Request::new(Task::Claim { claim, options })?;
        let result = bench.run(Order::new(request)).await?;
        let shown = result.passages.iter().map(|passage| {
            let url = result
                .source(&passage.source)
                .and_then(|s| s.origin.url.as_deref());
            (url, passage.sentences.as_slice())
        });
        let gold_shown = corpus.holds_gold(labelled, shown);
        Ok(Trial {
            gold_shown,
            ..Trial::new(labelled.id.clone(), labelled.claim.clone(), &result)
        })
    };
    let pending = claims.iter().filter(|c| !journal.has(&c.id, &c.claim));
    let pending = pending.map(&trial).collect();
    bench.complete(&mut journal, pending, claims.len()).await?;
    let trials = claims
        .iter()
        .filter_map(|c| Some((c.label, journal.trial(&c.id)?)));
    let figures = Figures::of(bench.route.clone(), &trials.collect::<Vec<_>>());
    show(&figures, figures.rows(), arguments.json).map(|()| figures.failed)
}

fn journal(arguments: &Eval, bench: &Bench, setup: &str) -> Result<Journal, CliError> {
    let setup = format!("{}, {setup}", bench.route).to_lowercase();
    Journal::open(arguments.results.as_deref(), &setup, &bench.digest())
}

fn show(
    figures: &impl serde::Serialize,
    rows: Vec<Vec<String>>,
    json: bool,
) -> Result<(), CliError> {
    if json {
        terminal::print_json(figures)
    } else {
        terminal::print_table(&rows)
    }
}
