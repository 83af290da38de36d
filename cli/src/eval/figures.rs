//! The scores. A rate with nothing to count is null, never zero.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tribunal_core::result::Verdict;

use super::data::Label;
use super::trials::Trial;

const CALIBRATION_BINS: f64 = 5.0;

#[derive(Debug, Serialize)]
pub struct Figures {
    pub route: String,
    pub claims: usize,
    /// Incomplete runs. They count as wrong.
    pub failed: usize,
    pub accuracy: Rate,
    pub macro_f1: f64,
    /// What always answering with the commonest label would score.
    pub baseline_accuracy: Rate,
    pub baseline_macro_f1: f64,
    pub false_called_true: Rate,
    pub abstentions: Rate,
    /// Accuracy over the claims on which the route did not abstain.
    pub accuracy_when_decided: Rate,
    #[serde(flatten)]
    pub retrieval: Retrieval,
    /// The mean gap between stated confidence and accuracy, over decided claims in five bins.
    pub calibration_error: Option<f64>,
    #[serde(flatten)]
    pub spending: Spending,
}

#[derive(Debug, Serialize)]
pub struct Spending {
    pub tokens: u64,
    pub cost_usd: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct Retrieval {
    /// Of the claims with a gold passage, those for which one was chosen.
    pub retrieval_hit_rate: Rate,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rate {
    pub count: usize,
    pub of: usize,
    pub rate: Option<f64>,
}

/// A label beside the answer, which is `None` for a failed run.
type Pair = (Label, Option<Label>);

impl Figures {
    pub fn of(route: String, trials: &[(Label, Trial)]) -> Self {
        let labels: BTreeSet<Label> = trials.iter().map(|(label, _)| *label).collect();
        let answer = |trial: &Trial| trial.verdict.map(|verdict| as_label(verdict, &labels));
        let pairs: Vec<Pair> = trials.iter().map(|(l, t)| (*l, answer(t))).collect();
        let size = |label: &Label| pairs.iter().filter(|pair| pair.0 == *label).count();
        let commonest = labels.iter().copied().max_by_key(size);
        let baseline: Vec<Pair> = pairs.iter().map(|pair| (pair.0, commonest)).collect();
        let is_decided = |pair: &Pair| pair.1.is_some_and(|a| a != Label::NotEnoughEvidence);
        let decided = pairs
            .iter()
            .zip(trials)
            .filter(|(pair, _)| is_decided(pair));
        let stated = decided.filter_map(|(pair, (_, t))| Some((t.confidence?, is_right(pair))));
        // A failed run says nothing about caution, so it must not flatter these two rates.
        let answered = || pairs.iter().filter(|pair| pair.1.is_some());
        let of_false = answered().filter(|pair| pair.0 == Label::False);
        Self {
            route,
            claims: pairs.len(),
            failed: pairs.iter().filter(|pair| pair.1.is_none()).count(),
            accuracy: pairs.iter().map(is_right).collect(),
            macro_f1: macro_f1(&pairs, &labels),
            baseline_accuracy: baseline.iter().map(is_right).collect(),
            baseline_macro_f1: macro_f1(&baseline, &labels),
            false_called_true: of_false.map(|pair| pair.1 == Some(Label::True)).collect(),
            abstentions: answered().map(|pair| !is_decided(pair)).collect(),
            accuracy_when_decided: pairs
                .iter()
                .filter(|p| is_decided(p))
                .map(is_right)
                .collect(),
            retrieval: Retrieval::of(trials.iter().filter_map(|(_, trial)| trial.gold_shown)),
            calibration_error: calibration_error(stated),
            spending: Spending::of(trials.iter().map(|(_, trial)| trial)),
        }
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let row = |name: &str, value: String| vec![name.to_owned(), value];
        let beside = |name, value, baseline: String| {
            [
                row(name, value),
                vec![format!("majority class: {baseline}")],
            ]
            .concat()
        };
        let unknown = || "unknown".to_owned();
        let mut rows = vec![
            row("Route", self.route.clone()),
            row(
                "Claims",
                format!("{} ({} failed)", self.claims, self.failed),
            ),
            beside(
                "Accuracy",
                self.accuracy.to_string(),
                self.baseline_accuracy.to_string(),
            ),
            beside(
                "Macro-F1",
                format!("{:.3}", self.macro_f1),
                format!("{:.3}", self.baseline_macro_f1),
            ),
            row(
                "False claims called true",
                self.false_called_true.to_string(),
            ),
            row("Abstentions", self.abstentions.to_string()),
            row(
                "Accuracy when decided",
                self.accuracy_when_decided.to_string(),
            ),
        ];
        rows.extend(self.retrieval.rows());
        let calibration = self.calibration_error.map(|error| format!("{error:.3}"));
        rows.push(row(
            "Calibration error",
            calibration.unwrap_or_else(unknown),
        ));
        rows.extend(self.spending.rows());
        rows
    }
}

impl Spending {
    pub fn of<'a>(trials: impl Iterator<Item = &'a Trial> + Clone) -> Self {
        let paid = trials.clone().filter(|trial| trial.tokens > 0);
        Self {
            tokens: trials.map(|trial| trial.tokens).sum(),
            cost_usd: paid
                .map(|trial| trial.cost_usd)
                .reduce(|a, b| Some(a? + b?))
                .flatten(),
        }
    }

    /// None where no chat model was asked.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let cost = self
            .cost_usd
            .map_or("unknown".to_owned(), |cost| format!("${cost:.4}"));
        let rows = [
            ("Tokens", self.tokens.to_string()),
            ("Estimated cost", cost),
        ];
        let rows = rows.into_iter().filter(|_| self.tokens > 0);
        rows.map(|(name, value)| vec![name.to_owned(), value])
            .collect()
    }
}

impl Retrieval {
    pub fn of(hits: impl IntoIterator<Item = bool>) -> Self {
        let retrieval_hit_rate = hits.into_iter().collect();
        Self { retrieval_hit_rate }
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let rate = self.retrieval_hit_rate.to_string();
        vec![vec!["Gold passage shown".to_owned(), rate]]
    }
}

impl FromIterator<bool> for Rate {
    fn from_iter<I: IntoIterator<Item = bool>>(cases: I) -> Self {
        let add = |(count, of), case| (count + usize::from(case), of + 1);
        let (count, of) = cases.into_iter().fold((0, 0), add);
        let rate = (of > 0).then(|| count as f64 / of as f64);
        Self { count, of, rate }
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.rate {
            Some(rate) => write!(f, "{:.1}% ({} of {})", 100.0 * rate, self.count, self.of),
            None => f.write_str("no such claims"),
        }
    }
}

/// Where no claim is labelled `partially_true`, that verdict is neither side, so it is an abstention.
fn as_label(verdict: Verdict, labels: &BTreeSet<Label>) -> Label {
    match verdict {
        Verdict::True => Label::True,
        Verdict::False => Label::False,
        Verdict::PartiallyTrue if labels.contains(&Label::PartiallyTrue) => Label::PartiallyTrue,
        Verdict::PartiallyTrue | Verdict::Inconclusive => Label::NotEnoughEvidence,
    }
}

fn is_right((label, answer): &Pair) -> bool {
    Some(*label) == *answer
}

/// The mean F1 over the labels that occur.
fn macro_f1(pairs: &[Pair], labels: &BTreeSet<Label>) -> f64 {
    let f1 = |&label: &Label| {
        let count = |is: &dyn Fn(&Pair) -> bool| pairs.iter().filter(|p| is(p)).count() as f64;
        let right = count(&|pair| *pair == (label, Some(label)));
        2.0 * right / (count(&|pair| pair.0 == label) + count(&|pair| pair.1 == Some(label)))
    };
    labels.iter().map(f1).sum::<f64>() / labels.len() as f64
}

pub fn calibration_error(stated: impl Iterator<Item = (f64, bool)>) -> Option<f64> {
    let mut gaps: BTreeMap<u8, f64> = BTreeMap::new();
    let mut total = 0.0;
    for (confidence, was_right) in stated {
        let bin = (confidence * CALIBRATION_BINS).min(CALIBRATION_BINS - 1.0) as u8;
        *gaps.entry(bin).or_default() += confidence - f64::from(u8::from(was_right));
        total += 1.0;
    }
    (!gaps.is_empty()).then(|| gaps.values().map(|gap| gap.abs()).sum::<f64>() / total)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trial(verdict: Option<Verdict>, confidence: f64) -> Trial {
        Trial {
            verdict,
            confidence: Some(confidence),
            gold_shown: verdict.map(|verdict| verdict == Verdict::True),
            tokens: 10,
            cost_usd: Some(0.5),
        }
    }

    #[test]
    fn the_figures_match_a_case_worked_out_on_paper() {
        let trials = [
            (Label::True, trial(Some(Verdict::True), 0.9)),
            (Label::True, trial(Some(Verdict::PartiallyTrue), 0.9)),
            (Label::True, trial(None, 0.9)),
            (Label::False, trial(Some(Verdict::True), 1.0)),
            (Label::False, trial(Some(Verdict::False), 0.5)),
        ];
        let figures = Figures::of(String::new(), &trials);
        let counts = |rate: Rate| (rate.count, rate.of);
        assert_eq!((figures.claims, figures.failed), (5, 1));
        assert_eq!(counts(figures.accuracy), (2, 5));
        assert_eq!(counts(figures.baseline_accuracy), (3, 5));
        assert_eq!(counts(figures.false_called_true), (1, 2));
        assert_eq!(counts(figures.abstentions), (1, 4));
        assert_eq!(counts(figures.accuracy_when_decided), (2, 3));
        assert_eq!(counts(figures.retrieval.retrieval_hit_rate), (2, 4));
        let is_near = |value: f64, expected: f64| (value - expected).abs() < 1e-9;
        assert!(is_near(figures.macro_f1, (2.0 / 5.0 + 2.0 / 3.0) / 2.0));
        assert!(is_near(figures.baseline_macro_f1, 0.375));
        assert!(is_near(
            figures.calibration_error.unwrap(),
            (0.9 + 0.5) / 3.0
        ));
        assert_eq!(
            (figures.spending.tokens, figures.spending.cost_usd),
            (50, Some(2.5))
        );
    }
}
