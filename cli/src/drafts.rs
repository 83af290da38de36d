//! `tribunal drafts`: `verify` on each of many drafts, for the GitHub Action and the pre-commit hook.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use futures::FutureExt;
use glob::MatchOptions;
use tribunal_core::settings::Settings;
use tribunal_documents::{decode_text, is_text};
use tribunal_report::{Artifact, Check, Sarif, checks};

use crate::args::{Drafts, Verify};
use crate::error::{CliError, Exit};
use crate::fail_on::Unwanted;
use crate::output::target::{Target, portable};
use crate::{ask, files, signals, terminal};

const LOG: &str = "tribunal.sarif";

pub async fn run(arguments: Drafts, settings: Settings) -> Result<Exit, CliError> {
    let common = &arguments.checking.common;
    if !common.show.output.is_empty() {
        return Err(CliError::invalid(
            "--output names one file, and there are many drafts. Give a folder as --results.",
        ));
    }
    let folder = results_folder(arguments.results)?;
    if !arguments.checking.dry_run {
        remove_reports(&folder)?;
    }
    let drafts = matching(&arguments.patterns, &folder)?;
    // Against its own last run, a fault would be new only once.
    let wants_new =
        (arguments.checking.fail_on.iter()).any(|own| matches!(own, Unwanted::Change(_)));
    let since = common.since.as_ref().or((!wants_new).then_some(&folder));
    let log = Target::all(&[folder.join(LOG)], &[], &[], &[])?;
    let (stop, is_dry_run) = (signals::stop(), arguments.checking.dry_run);
    let (mut exits, mut found) = (Vec::new(), Vec::new());
    for draft in &drafts {
        let (path, mut checking) = (portable(draft), arguments.checking.clone());
        let name = path
            .replace('%', "%25")
            .replace('/', "%2F")
            .replace(':', "%3A");
        let earlier = since.map(|own| own.join(format!("{name}.json")));
        checking.common.since = earlier.filter(|own| own.is_file());
        checking.common.other_drafts = drafts.iter().cloned().collect();
        if !is_dry_run {
            let named = |ending| folder.join(format!("{name}.{ending}"));
            checking.common.show.output = vec![named("json"), named("md")];
        }
        let verify = Verify {
            claim: None,
            document: Some(draft.clone()),
            max_claims: arguments.max_claims,
            checking,
        };
        let checked = match stop.clone().now_or_never() {
            Some(()) => Err(CliError::failed("The command was stopped before it.")),
            None => ask::verify(verify, settings.clone()).await,
        };
        let (exit, own) = match checked {
            Ok((exit, result)) => (exit, checks(&result)),
            Err(error) => {
                terminal::note(&format!("{path}: {error}"));
                let check = Check::of_unchecked_row(path, 1, error.to_string());
                (error.exit(), vec![check])
            }
        };
        exits.push(exit);
        found.push((draft.as_path(), own));
    }
    if let Some(log) = log.first().filter(|_| !is_dry_run) {
        log.write(false, |out| write_log(found, out))?;
    }
    let gravity = |exit: &Exit| match exit {
        Exit::Done => 0,
        Exit::Flagged => 1,
        Exit::Failed => 2,
        Exit::BadInput => 3,
    };
    Ok(exits.into_iter().max_by_key(gravity).unwrap_or(Exit::Done))
}

/// A report of an earlier run would be read as this one's, where this one writes none.
fn remove_reports(folder: &Path) -> Result<(), CliError> {
    let is_report = |path: &PathBuf| {
        let is_of_draft = path.extension().is_some_and(|own| own == "md")
            && path.with_extension("json").is_file();
        (is_of_draft || path.ends_with(LOG)) && files::is_spare(path)
    };
    let remove = || {
        let all = fs::read_dir(folder)?.map(|own| own.map(|own| own.path()));
        let all = all.collect::<io::Result<Vec<_>>>()?;
        all.into_iter()
            .filter(is_report)
            .try_for_each(fs::remove_file)
    };
    remove().map_err(|error| {
        let (name, cause) = (folder.display(), error.kind());
        CliError::invalid(format!(
            "The old reports in {name} cannot be removed: {cause}."
        ))
    })
}

fn write_log(found: Vec<(&Path, Vec<Check>)>, out: &mut dyn Write) -> io::Result<()> {
    let mut log = Sarif::begin(out)?;
    for (draft, checks) in found {
        let bytes = files::raw(draft).ok().filter(|own| is_text(own));
        let text = bytes.as_deref().and_then(|own| decode_text(own).ok());
        let artifact = Artifact {
            path: &portable(draft),
            text: text.as_deref(),
        };
        log.add(Some(&artifact), checks.into_iter())?;
    }
    log.end(None)
}

fn results_folder(given: Option<PathBuf>) -> Result<PathBuf, CliError> {
    let in_git = || {
        let mut git = Command::new("git");
        let said = (git.args(["rev-parse", "--git-path", "tribunal"]).output()).ok()?;
        let path = String::from_utf8(said.stdout).ok()?;
        said.status.success().then(|| path.trim_end().into())
    };
    let folder: PathBuf = given.or_else(in_git).ok_or_else(|| {
        CliError::invalid(
            "This is no git repository to keep results in. Give a folder as --results.",
        )
    })?;
    fs::create_dir_all(&folder).map_err(|error| {
        let (name, cause) = (folder.display(), error.kind());
        CliError::invalid(format!(
            "--results {name} cannot be made: {cause}. Choose another folder."
        ))
    })?;
    Ok(folder)
}

/// A pattern that finds nothing, or cannot look everywhere, would let a draft go unchecked.
fn matching(patterns: &[String], results: &Path) -> Result<BTreeSet<PathBuf>, CliError> {
    let as_a_shell = MatchOptions {
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    let results = results.canonicalize().ok();
    let is_draft = |path: &PathBuf| {
        let is_report = path.parent().and_then(|own| own.canonicalize().ok()) == results
            && files::is_spare(path);
        !path.is_dir() && !is_report
    };
    let mut drafts = BTreeSet::new();
    for pattern in patterns {
        let refused = |cause: String| CliError::invalid(format!("{pattern}: {cause}."));
        let mut found = vec![PathBuf::from(pattern)];
        if !found[0].is_file() {
            let paths =
                glob::glob_with(pattern, as_a_shell).map_err(|own| refused(own.msg.into()))?;
            found = (paths.collect::<Result<_, _>>()).map_err(|own| refused(own.to_string()))?;
            found.retain(is_draft);
        }
        if found.is_empty() {
            return Err(refused(
                "no file matches it. For a folder, write FOLDER/**/*.md".into(),
            ));
        }
        drafts.extend(found.iter().map(|own| PathBuf::from(portable(own))));
    }
    Ok(drafts)
}
