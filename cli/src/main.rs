//! The `tribunal` command.

mod args;
mod ask;
mod batch;
mod bibliographies;
mod builtin;
mod chapters;
mod decide;
mod decisions;
mod desk;
mod doctor;
mod drafts;
mod error;
mod eval;
mod evidence;
mod examples;
mod fail_on;
mod files;
mod folder;
mod history;
mod json_lines;
mod keys;
mod logging;
mod output;
mod rows;
mod serve;
mod signals;
mod smoke;
mod terminal;
mod variables;
mod wiring;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use tribunal_core::settings::Settings;

use crate::args::{Arguments, Command};
use crate::error::{CliError, Exit};

fn main() -> ExitCode {
    if let Some(exit) = tribunal_files::serve_as_child() {
        return exit;
    }
    tribunal_build::identify();
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(message) => {
            let _ = message.print();
            // The parser's own code for bad input is 2, which here means an incomplete result.
            let is_misuse = message.use_stderr();
            return if is_misuse {
                Exit::BadInput
            } else {
                Exit::Done
            }
            .into();
        }
    };
    let exit = start(arguments.command).unwrap_or_else(|error| {
        terminal::note(&error.to_string());
        error.exit()
    });
    exit.into()
}

fn start(command: Command) -> Result<Exit, CliError> {
    // Each call in flight holds two sockets, and macOS starts a process with 256 open files.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let runtime = tokio::runtime::Runtime::new().map_err(CliError::failed)?;
    let exit = runtime.block_on(run(command, Settings::from_pairs(std::env::vars_os())));
    // A thread that is still reading standard input must not keep the process alive.
    runtime.shutdown_background();
    exit
}

async fn run(command: Command, settings: Settings) -> Result<Exit, CliError> {
    let is_server = matches!(command, Command::Serve { .. } | Command::Stdio { .. });
    logging::start(&settings, is_server)?;
    match command {
        Command::Verify(arguments) => Ok(ask::verify(arguments, settings).await?.0),
        Command::Drafts(arguments) => drafts::run(arguments, settings).await,
        Command::References(arguments) => ask::references(arguments, settings).await,
        Command::Decide(arguments) => decide::run(arguments, &settings),
        Command::Batch(arguments) => batch::run(arguments, settings).await,
        Command::Review(arguments) => ask::review(arguments, settings).await,
        Command::Serve { listen, open } => serve::http(&listen, open, settings).await,
        Command::Stdio { route } => serve::stdio(&route, settings).await,
        Command::Keys(arguments) => keys::run(arguments, &settings).await,
        Command::History(arguments) => history::run(arguments, &settings).await,
        Command::Smoke(arguments) => smoke::run(arguments, &settings).await,
        Command::Eval(arguments) => eval::run(arguments, settings).await,
        Command::Doctor(arguments) => doctor::run(arguments, settings).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tribunal", &mut script);
            terminal::print(&String::from_utf8_lossy(&script))?;
            Ok(Exit::Done)
        }
    }
}
