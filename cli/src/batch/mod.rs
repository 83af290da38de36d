//! `tribunal batch`: checks each row of a file, holding only those that are in hand.

mod check;
mod reports;
mod results;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use futures::{FutureExt, StreamExt, stream};
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, spawn_blocking};
use tribunal_core::refusal::Refusal;
use tribunal_core::result::Status;
use tribunal_core::settings::Settings;
use tribunal_core::task::VerifyOptions;
use tribunal_pipeline::strategy;
use tribunal_report::{Tally, Terminal};

use self::check::Checked;
pub use self::check::{Checker, Outcome};
use self::reports::Reports;
pub use self::results::Results;
use crate::args::Batch;
use crate::desk::Desk;
use crate::error::{CliError, Exit};
use crate::fail_on::objection;
use crate::rows::{self, Record};
use crate::terminal::{self, Progress};

/// Rows are printed in order, so this many for each job may be done and waiting for a slow one.
const AHEAD: usize = 8;
const BETWEEN_NOTES: Duration = Duration::from_secs(30);

/// What the exit code turns on, besides the tally.
#[derive(Default)]
struct Faults {
    bad_rows: usize,
    objection: Option<String>,
    is_unreadable: bool,
}

pub async fn run(arguments: Batch, settings: Settings) -> Result<Exit, CliError> {
    let strategy = strategy::named(&arguments.strategy)?.name;
    let options = VerifyOptions {
        strategy: strategy.to_owned(),
        depth: arguments.depth.into(),
        ..VerifyOptions::default()
    };
    let results = Results::open(arguments.results.as_deref(), &arguments.file)?;
    let mut reports = Reports::prepare(&arguments)?;
    let (mut records, reading) = read(arguments.file.clone());
    // A file that cannot be read is refused before a model is fetched or a server is asked.
    let Some(first) = records.recv().await else {
        reading.await.map_err(CliError::failed)??;
        return Err(CliError::invalid(format!(
            "{} has no rows.",
            arguments.file.display()
        )));
    };
    let desk = Desk::open(
        arguments.endpoint.as_deref(),
        &arguments.route,
        true,
        &settings,
    )
    .await?;
    desk.prepare(strategy).await;
    let (jobs, progress) = (
        usize::from(arguments.jobs),
        Progress::start(&settings, "Checking the rows (Ctrl-C stops)"),
    );
    let checker = Checker::new(desk, (options, arguments.outside), results, jobs, &progress);
    let records =
        stream::iter([first]).chain(stream::poll_fn(|context| records.poll_recv(context)));
    let records = records
        .take_until(checker.stop.clone())
        .zip(stream::iter(1..));
    let mut rows = std::pin::pin!(
        records
            .map(|(record, number)| checker.check(record, number))
            .buffered(jobs * AHEAD)
    );

    let (mut tally, mut faults, mut noted) = (Tally::default(), Faults::default(), Instant::now());
    while let Some(row) = rows.next().await {
        let Some(row) = row else {
            // Rows start in order, so none after this one has.
            tally.stopped = Some(
                "One row after another could not be checked, so the rest were not tried."
                    .to_owned(),
            );
            break;
        };
        let (line, check) = (row.json()?, row.check());
        progress.around(|| terminal::print(&line))?;
        reports.add(&line, &check)?;
        tally.add(&check);
        weigh(&row, &arguments, &mut tally, &mut faults, &progress);
        let count = format!(
            "Rows checked: {}, of which {} passed",
            tally.rows(),
            tally.passed
        );
        if noted.elapsed() > BETWEEN_NOTES && !matches!(progress, Progress::Live(_)) {
            noted = Instant::now();
            terminal::note(&count);
        }
        progress.say(count);
    }
    if checker.stop.clone().now_or_never().is_some() {
        tally.stopped = Some("It was stopped before the end of the file.".to_owned());
    }
    if let Progress::Live(bar) = &progress {
        bar.finish_and_clear();
    }
    let is_whole = tally.pass_rate().is_some();
    checker.results.close(is_whole);
    terminal::note(tally.text(Terminal::default()).trim_end());
    reports.write(&tally)?;
    if !is_whole && !faults.is_unreadable {
        terminal::note(match arguments.results {
            Some(_) => "Run the same command again to go on from here.",
            None => "With --results FILE, a batch goes on from where it stopped.",
        });
    }
    Ok(exit(&arguments, &tally, faults))
}

/// On a thread of its own, since a pipe may keep it waiting.
fn read(path: PathBuf) -> (mpsc::Receiver<Record>, JoinHandle<Result<(), Refusal>>) {
    let (sender, records) = mpsc::channel(AHEAD);
    let mut take = move |record| match sender.blocking_send(record) {
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    };
    (
        records,
        spawn_blocking(move || rows::read(&path, &mut take)),
    )
}

fn weigh(
    row: &Checked,
    arguments: &Batch,
    tally: &mut Tally,
    faults: &mut Faults,
    progress: &Progress,
) {
    let place = format!("{}, line {}", arguments.file.display(), row.line);
    match &row.outcome {
        Outcome::Ran { result, is_resumed } => {
            match is_resumed {
                true => tally.resumed += 1,
                false => tally.charge(result),
            }
            if result.status == Status::Complete && faults.objection.is_none() {
                let objection = objection(result, &arguments.fail_on, arguments.strict);
                faults.objection = objection.map(|why| format!("{place}: {why}"));
            }
        }
        Outcome::Bad { refusal, is_fatal } => {
            progress.warn(&format!("{place}: {}", refusal.message));
            faults.bad_rows += 1;
            if *is_fatal {
                (faults.is_unreadable, tally.stopped) =
                    (true, Some(format!("{place}: {}", refusal.message)));
            }
        }
        Outcome::Failed(_) => {}
    }
}

fn exit(arguments: &Batch, tally: &Tally, faults: Faults) -> Exit {
    let Some(rate) = tally.pass_rate() else {
        return if faults.is_unreadable && tally.unchecked == 0 {
            Exit::BadInput
        } else {
            Exit::Failed
        };
    };
    let gates_each = arguments.strict || !arguments.fail_on.is_empty();
    let of_bad_rows = (gates_each && faults.bad_rows > 0)
        .then(|| "A row could not be read, so the batch does not pass.".to_owned());
    let of_rate = arguments
        .min_pass
        .filter(|least| rate < *least)
        .map(|least| format!("The pass rate is below --min-pass {least}."));
    match faults.objection.or(of_bad_rows).or(of_rate) {
        Some(objection) => {
            terminal::note(&objection);
            Exit::Flagged
        }
        None if faults.bad_rows > 0 && arguments.min_pass.is_none() => Exit::BadInput,
        None => Exit::Done,
    }
}
