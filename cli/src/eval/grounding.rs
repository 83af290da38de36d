//! Scores `passed` against rows that say whether their documents support them.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use serde::Serialize;
use tribunal_core::result::{ClaimVerdict, ProblemKind, RunResult, Status, Verdict};
use tribunal_core::task::VerifyOptions;

use super::estimate::{Estimate, Share};
use super::figures::{Rate, Spending};
use super::trials::{Case, Trial};
use crate::args::Outside;
use crate::error::CliError;
use crate::json_lines::{bad_line, word};
use crate::rows::{self, Fields, Record, Row};

#[derive(Debug, Serialize)]
pub struct Figures {
    pub route: String,
    pub rows: usize,
    /// Incomplete runs. They count as wrong, whatever their label.
    pub failed: usize,
    /// The mean of the accuracies on supported and on unsupported rows. Null without both.
    pub balanced_accuracy: Option<f64>,
    pub balanced_accuracy_interval: Option<[f64; 2]>,
    /// Of the runs that were complete.
    pub unsupported_passed: Share,
    pub supported_passed: Share,
    pub supported_contradicted: Share,
    /// Rows that neither passed nor had an error found in them.
    pub left_to_a_person: Share,
    pub calibration_error: Option<f64>,
    pub calibration_error_interval: Option<[f64; 2]>,
    #[serde(flatten)]
    pub spending: Spending,
}

/// Whether the file's first row is of this kind.
pub fn is_meant(path: &Path) -> Result<bool, CliError> {
    let first = records(path, ControlFlow::Break(()))?.pop();
    match first {
        Some(Record { line, fields, .. }) => Ok(fields
            .map_err(|cause| bad_line(path, line, cause))?
            .names("supported")),
        None => Err(bad_line(path, 1, "the file is empty")),
    }
}

/// Each with its id, which is its line where it has none. All are checked before any is paid for.
pub fn read(path: &Path, options: &VerifyOptions) -> Result<Vec<Case<bool>>, CliError> {
    let mut ids = HashSet::new();
    let mut named = |line: usize, fields: Fields| {
        let id = fields
            .get("id")
            .map(word)
            .transpose()
            .map_err(|error| error.to_string())?;
        let id = id.unwrap_or_else(|| format!("line {line}"));
        if !ids.insert(id.clone()) {
            return Err(format!("the id {id} is repeated"));
        }
        let (row, label) = (Row::of(&fields)?, is_supported(&fields)?);
        let order = row.clone().order(options.clone(), Outside::NO_SEARCH);
        order.map_err(|refusal| refusal.message.trim_end_matches('.').to_owned())?;
        Ok(Case { id, row, label })
    };
    let judged = |Record { line, fields, .. }| {
        fields
            .and_then(|own| named(line, own))
            .map_err(|cause| bad_line(path, line, cause))
    };
    records(path, ControlFlow::Continue(()))?
        .into_iter()
        .map(judged)
        .collect()
}

/// `then` is what to do after the first.
fn records(path: &Path, then: ControlFlow<()>) -> Result<Vec<Record>, CliError> {
    let mut all = Vec::new();
    rows::read(path, &mut |record| {
        all.push(record);
        then
    })?;
    Ok(all)
}

/// `true` for a pass, with the confidence of the weakest claim. Otherwise `false` where an error was
/// found, or else `inconclusive`, with the confidence of the surest doubt.
pub fn trial(result: &RunResult) -> Trial {
    let confidences = |is_true: bool| {
        let is_chosen =
            move |claim: &&ClaimVerdict| (claim.verdict == Some(Verdict::True)) == is_true;
        result
            .body
            .verdicts()
            .filter(is_chosen)
            // A leaning's confidence is in the claim, and not in the doubt.
            .filter_map(|claim| {
                claim
                    .confidence
                    .map(|own| if claim.is_likely() { 1.0 - own } else { own })
            })
    };
    let mut problems = result.body.verdicts().flat_map(|claim| &claim.problems);
    let has_error = problems.any(|own| own.kind != ProblemKind::Unconfirmed);
    let (verdict, confidence) = match (result.status, result.passed) {
        (Status::Complete, Some(true)) => (Some(Verdict::True), confidences(true).reduce(f64::min)),
        (Status::Complete, _) => (
            Some(if has_error {
                Verdict::False
            } else {
                Verdict::Inconclusive
            }),
            confidences(false).reduce(f64::max),
        ),
        _ => (None, None),
    };
    Trial {
        verdict,
        confidence,
        ..Trial::of(result)
    }
}

impl Figures {
    pub fn of(route: String, trials: &[(bool, Trial)]) -> Self {
        let passed = |trial: &Trial| trial.verdict.map(|verdict| verdict == Verdict::True);
        let of_class = |class: bool| {
            trials
                .iter()
                .filter(move |(supported, _)| *supported == class)
        };
        let accuracy = |class| {
            Estimate::of_rate(
                of_class(class)
                    .map(|(_, t)| passed(t) == Some(class))
                    .collect(),
            )
        };
        let balanced = accuracy(true)
            .zip(accuracy(false))
            .map(|(a, b)| Estimate::mean(a, b));
        let share = |verdict, counts: &dyn Fn(bool) -> bool| {
            let counted = trials.iter().filter(|own| counts(own.0));
            let found = counted.filter_map(|(_, t)| Some(t.verdict? == verdict));
            found.collect::<Rate>().into()
        };
        let stated = trials
            .iter()
            .filter_map(|(supported, t)| Some((t.confidence?, passed(t)? == *supported)));
        let calibration = Estimate::of_calibration(&stated.collect::<Vec<_>>());
        Self {
            route,
            rows: trials.len(),
            failed: trials
                .iter()
                .filter(|(_, trial)| trial.verdict.is_none())
                .count(),
            balanced_accuracy: balanced.map(|estimate| estimate.value),
            balanced_accuracy_interval: balanced.map(|estimate| estimate.interval),
            unsupported_passed: share(Verdict::True, &|supported| !supported),
            supported_passed: share(Verdict::True, &|supported| supported),
            supported_contradicted: share(Verdict::False, &|supported| supported),
            left_to_a_person: share(Verdict::Inconclusive, &|_| true),
            calibration_error: calibration.map(|estimate| estimate.value),
            calibration_error_interval: calibration.map(|estimate| estimate.interval),
            spending: Spending::of(trials.iter().map(|(_, trial)| trial)),
        }
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let balanced = match self.balanced_accuracy.zip(self.balanced_accuracy_interval) {
            Some((value, interval)) => Estimate { value, interval }.to_string(),
            None => "needs both supported and unsupported rows".to_owned(),
        };
        let calibration = match self.calibration_error.zip(self.calibration_error_interval) {
            Some((value, [low, high])) => format!("{value:.3} ({low:.3} to {high:.3})"),
            None => "unknown".to_owned(),
        };
        let rows = [
            ("Route", self.route.clone()),
            ("Rows", format!("{} ({} failed)", self.rows, self.failed)),
            ("Balanced accuracy", balanced),
            (
                "Unsupported rows that passed",
                self.unsupported_passed.to_string(),
            ),
            (
                "Supported rows that passed",
                self.supported_passed.to_string(),
            ),
            (
                "Supported rows called wrong",
                self.supported_contradicted.to_string(),
            ),
            ("Rows left to a person", self.left_to_a_person.to_string()),
            ("Calibration error", calibration),
        ];
        let rows = rows
            .into_iter()
            .map(|(name, value)| vec![name.to_owned(), value]);
        rows.chain(self.spending.rows()).collect()
    }
}

fn is_supported(fields: &Fields) -> Result<bool, String> {
    let given = fields.get("supported").and_then(|own| word(own).ok());
    match given
        .as_deref()
        .unwrap_or("missing")
        .to_lowercase()
        .as_str()
    {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        other => Err(format!("supported is {other}, and must be true or false")),
    }
}
