//! `tribunal decide`: records that a person accepts or dismisses findings.

use std::collections::HashMap;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};

use chrono::Utc;
use clap::Args;
use tribunal_core::result::{Body, Choice, Decided, Decision, Finding, Flaw, RunResult};
use tribunal_core::settings::Settings;
use tribunal_report::{Step, plain, steps};
use tribunal_text::date::timestamp;

use crate::error::{CliError, Exit};
use crate::{decisions, files, terminal};

pub const EXAMPLES: &str = "Examples:
  tribunal verify --document draft.docx --evidence sources/ -o result.json
  tribunal decide result.json
  tribunal decide result.json 3fa2c19b07de --dismiss --by Ana --note \"The table is out of date\"
  tribunal verify --document draft.docx --evidence sources/ --since result.json --decisions decisions.json
  tribunal decide review.json CS-2 --dismiss --note \"Cards never reach us: a processor holds them\"";

#[derive(Args)]
pub struct Decide {
    /// A result, as --output or --json wrote it
    #[arg(value_name = "RESULT.json")]
    result: PathBuf,
    /// Findings' ids, such as CS-2 in a review, or references' numbers or keys. With none, a terminal walks through the open
    /// findings, and a pipe gets their list
    #[arg(value_name = "ID", requires = "choice")]
    ids: Vec<String>,
    /// They are false alarms, or do not matter
    #[arg(long, group = "choice", requires = "ids")]
    dismiss: bool,
    /// They are right, and stay open until the text is corrected
    #[arg(long, group = "choice", requires = "ids")]
    accept: bool,
    /// Why. In a review it is your answer, which the finding's own seat will rule on
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    note: String,
    /// Who decides [default: your user name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// The file to record them in
    #[arg(long, value_name = "FILE", default_value = "decisions.json")]
    decisions: PathBuf,
}

pub fn run(asked: Decide, settings: &Settings) -> Result<Exit, CliError> {
    let mut result = files::result(&asked.result, "decide")?;
    let path = &asked.decisions;
    let known = |result: &mut RunResult| {
        let all = [result.decisions(), decisions::read_if_there(path)?].concat();
        Ok::<_, CliError>(result.decide(&all))
    };
    known(&mut result)?;
    let user = || {
        settings
            .get("USER")
            .or(settings.get("USERNAME"))
            .map(str::to_owned)
    };
    let by = asked.by.or_else(user);
    let body = &result.body;
    let recorder = || {
        let by = by.as_deref().filter(|own| !own.trim().is_empty());
        let by =
            by.ok_or_else(|| CliError::invalid("A decision needs a name. Give it as --by NAME."))?;
        Ok::<_, CliError>(Recorder { path, by, body })
    };
    let findings = result.findings();
    if !asked.ids.is_empty() {
        let choice = if asked.dismiss {
            Choice::Dismissed
        } else {
            Choice::Accepted
        };
        let chosen = asked.ids.iter().map(|id| named(&findings, id));
        recorder()?.record(&chosen.collect::<Result<Vec<_>, _>>()?, choice, &asked.note)?;
    } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
        recorder()?.walk(&result, &findings)?;
    } else {
        let kinds: HashMap<_, _> = findings.iter().map(|own| (&own.id, own.kind)).collect();
        for step in steps(&result).iter().filter(|own| is_waiting(own)) {
            let sentence = match kinds.get(&step.id) {
                Some(Flaw::Verdict(own)) => format!(" In: “{}”", own.claim),
                _ => String::new(),
            };
            let said = step.lines.join(" ");
            terminal::print(&plain(&format!("{}  {said}{sentence}", step.id)))?;
        }
    }
    known(&mut result)?;
    terminal::note(&standing(&result, path));
    Ok(Exit::Done)
}

fn is_waiting(step: &Step) -> bool {
    step.can_be_decided && step.decision.is_none()
}

fn named<'a>(findings: &'a [Finding<'a>], id: &str) -> Result<&'a Finding<'a>, CliError> {
    let key = id.trim().trim_matches(['[', ']']);
    let by_key = || {
        let is_it = |own: &&Finding| match own.kind {
            Flaw::Reference(_, entry) => entry.id == key,
            Flaw::Seat(own) => own.id.eq_ignore_ascii_case(key),
            _ => false,
        };
        let mut all = findings.iter().filter(is_it);
        all.next().filter(|_| all.next().is_none())
    };
    match findings
        .iter()
        .find(|own| own.id.eq_ignore_ascii_case(key))
        .or_else(by_key)
    {
        Some(own) if own.can_be_decided() => Ok(own),
        Some(_) => Err(CliError::invalid(format!(
            "{id} cannot be decided: it is a veto, or something that was not checked. Nothing was recorded."
        ))),
        None => Err(CliError::invalid(format!(
            "The result has no finding {id}, so nothing was recorded. With no id, this command shows them."
        ))),
    }
}

fn standing(result: &RunResult, path: &Path) -> String {
    let open = result
        .findings()
        .into_iter()
        .filter(|own| !own.is_dismissed && !own.is_echo);
    let (decidable, others): (Vec<_>, Vec<_>) = open.partition(Finding::can_be_decided);
    let is_answered = |own: &&Finding| matches!(own.kind, Flaw::Seat(_)) && own.decision.is_some();
    let state = match (result.cleared, others.len()) {
        (None, _) => format!(
            "Findings answered: {}. Each stays open until its own seat withdraws it.",
            decidable.iter().filter(is_answered).count()
        ),
        (Some(true), _) if result.passed == Some(true) => {
            return "It passed, so there is nothing to decide.".to_owned();
        }
        (Some(true), _) => "Cleared: every finding is dismissed.".to_owned(),
        (_, 0) => format!("Still open: {}.", decidable.len()),
        (_, more) => format!(
            "Still open: {}, and {more} that nobody can dismiss.",
            decidable.len()
        ),
    };
    match path.exists() {
        true => format!(
            "{state} Give --decisions {} to the next check.",
            path.display()
        ),
        false => state,
    }
}

struct Recorder<'a> {
    path: &'a Path,
    by: &'a str,
    body: &'a Body,
}

impl Recorder<'_> {
    fn record(&self, findings: &[&Finding], choice: Choice, note: &str) -> Result<(), CliError> {
        let decision = Decision {
            choice,
            by: self.by.trim().to_owned(),
            note: note.trim().to_owned(),
            at: timestamp(Utc::now()),
        };
        decision.check()?;
        let entries: Vec<Decided> = findings
            .iter()
            .map(|own| own.decided(decision.clone(), self.body))
            .collect();
        decisions::add(self.path, entries)
    }

    /// Each answer is written at once, so that stopping loses none.
    fn walk(&self, result: &RunResult, findings: &[Finding]) -> Result<(), CliError> {
        let waiting = Vec::from_iter(steps(result).into_iter().filter(is_waiting));
        for (number, step) in (1..).zip(&waiting) {
            let finding = named(findings, &step.id)?;
            let sentence = finding.claim.map(|own| format!("{}\n", own.verdict.claim));
            let (count, lines) = (waiting.len(), step.lines.join("\n  "));
            terminal::print(&plain(&format!(
                "\nFinding {number} of {count} ({})\n{}  {lines}",
                step.id,
                sentence.unwrap_or_default()
            )))?;
            let choice = loop {
                let answer =
                    ask("[a]ccept, [d]ismiss, [s]kip or [q]uit?").map(|own| own.to_lowercase());
                match answer.as_deref() {
                    Some("a" | "accept") => break Some(Choice::Accepted),
                    Some("d" | "dismiss") => break Some(Choice::Dismissed),
                    Some("s" | "skip" | "") => break None,
                    Some("q" | "quit") | None => return Ok(()),
                    Some(_) => {}
                }
            };
            let note = match choice {
                None => continue,
                Some(Choice::Accepted) if !step.is_of_a_seat => String::new(),
                Some(_) => match ask("Why?") {
                    Some(note) => note,
                    None => return Ok(()),
                },
            };
            choice.map_or(Ok(()), |choice| self.record(&[finding], choice, &note))?;
        }
        Ok(())
    }
}

/// `None` at the end of the input.
fn ask(question: &str) -> Option<String> {
    let mut out = io::stdout();
    write!(out, "{question} ").and_then(|()| out.flush()).ok()?;
    Some(io::stdin().lock().lines().next()?.ok()?.trim().to_owned())
}
