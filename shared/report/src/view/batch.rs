//! The sum of a file of rows, kept in the same space however many there are.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use tribunal_core::evidence::own_output::MARK;
use tribunal_core::limits::grouped;
use tribunal_core::result::{Coverage, RunResult};

use super::label::{Label, Tone};
use super::model::{Block, Content, Head, Item, Notice, View};
use super::{record, words};
use crate::checks::{Check, Standing};

const ROWS_LISTED: usize = 100;
const NOTES_A_ROW: usize = 8;
const COMMONEST: usize = 5;

#[derive(Debug, Default)]
pub struct Tally {
    pub passed: usize,
    /// With the rows that could not be read.
    pub failed: usize,
    pub unchecked: usize,
    /// Rows whose results were there already, and so cost nothing.
    pub resumed: usize,
    /// Why the rest of the file was not reached, if it was not.
    pub stopped: Option<String>,
    /// How many rows have each.
    problems: BTreeMap<String, usize>,
    first_failures: Vec<(String, String)>,
    first_outage: Option<String>,
    /// Of all the rows that are drafts.
    coverage: Option<Coverage>,
    tokens: u64,
    dollars: f64,
    has_unknown_price: bool,
}

impl Tally {
    pub fn add(&mut self, row: &Check) {
        if let Some(own) = row.coverage {
            let sum = self.coverage.get_or_insert_default();
            sum.sentences += own.sentences;
            sum.checked += own.checked;
            sum.no_claim += own.no_claim;
            sum.set_aside += own.set_aside;
            sum.unchecked += own.unchecked;
        }
        match row.standing {
            Standing::Passed | Standing::Skipped => return self.passed += 1,
            Standing::Unchecked => {
                self.unchecked += 1;
                let mut causes = row
                    .notes
                    .iter()
                    .filter(|note| note.rule == Check::UNCHECKED);
                self.first_outage = self
                    .first_outage
                    .take()
                    .or_else(|| Some(causes.next()?.message.clone()));
                return;
            }
            Standing::Failed => self.failed += 1,
        }
        for rule in BTreeSet::from_iter(row.notes.iter().map(|note| &note.rule)) {
            *self.problems.entry(rule.clone()).or_default() += 1;
        }
        if self.first_failures.len() < ROWS_LISTED {
            let mut told = Vec::from_iter(
                row.notes
                    .iter()
                    .take(NOTES_A_ROW)
                    .map(|own| own.message.clone()),
            );
            let more = row.notes.len() - told.len();
            told.extend((more > 0).then(|| format!("And {more} more.")));
            self.first_failures.push((row.name.clone(), told.join(" ")));
        }
    }

    pub fn charge(&mut self, result: &RunResult) {
        self.tokens += result.tokens_used;
        self.dollars += result.estimated_cost_usd.unwrap_or(0.0);
        self.has_unknown_price |= result.tokens_used > 0 && result.estimated_cost_usd.is_none();
    }

    pub fn rows(&self) -> usize {
        self.passed + self.failed + self.unchecked
    }

    /// `None` unless every row was checked, since an outage must not read as a low score.
    pub fn pass_rate(&self) -> Option<f64> {
        let is_whole = self.unchecked == 0 && self.stopped.is_none() && self.rows() > 0;
        is_whole.then(|| self.passed as f64 / self.rows() as f64)
    }

    pub(crate) fn view(&self, lists_rows: bool) -> View {
        let rows = words::counted(self.rows(), "row", "rows");
        let label = match self.pass_rate() {
            None => Label::new(Tone::Missing, "No pass rate"),
            // Rounded down, so that one failure in many never reads as 100%.
            Some(_) => Label::new(
                if self.failed == 0 {
                    Tone::Good
                } else {
                    Tone::Mixed
                },
                format!(
                    "{} of {rows} passed ({:.1}%)",
                    grouped(self.passed),
                    (1_000 * self.passed / self.rows()) as f64 / 10.0
                ),
            ),
        };
        let counts = [
            (self.passed, "passed"),
            (self.failed, "failed"),
            (self.unchecked, "not checked"),
        ];
        let counts = counts
            .into_iter()
            .filter(|(count, _)| *count > 0 && self.pass_rate().is_none());
        let head = Head {
            figures: counts
                .map(|(count, what)| format!("{} {what}", grouped(count)))
                .collect(),
            subject: self.coverage.map(words::coverage),
            ..Head::new("Batch", label)
        };
        let mut problems = Vec::from_iter(&self.problems);
        problems.sort_by_key(|(_, rows)| Reverse(**rows));
        let problem = |(rule, rows): (&String, &usize)| {
            let rule = match &**rule {
                Check::BAD_ROW => "could not be read".to_owned(),
                rule => rule.replace('_', " "),
            };
            Item::new(format!("{rule}: {}", words::counted(*rows, "row", "rows")))
        };
        let failure = |(name, why): &(String, String)| Item {
            text: name.clone(),
            detail: Some(why.clone()),
        };
        let note = (self.failed > ROWS_LISTED)
            .then(|| format!("These are the first of {}.", grouped(self.failed)));
        let blocks = [
            Block::section(
                "Commonest problems",
                None,
                Content::Items(problems.into_iter().take(COMMONEST).map(problem).collect()),
            ),
            Block::section(
                "First rows that failed",
                note,
                Content::Items(self.first_failures.iter().map(failure).collect()),
            )
            .filter(|_| lists_rows),
        ];
        let gaps: Vec<Item> = self
            .stopped
            .iter()
            .chain(&self.first_outage)
            .map(Item::new)
            .collect();
        View {
            lead: (!gaps.is_empty()).then_some(Notice {
                tone: Tone::Missing,
                title: "This batch is incomplete",
                items: gaps,
            }),
            head,
            blocks: blocks.into_iter().flatten().collect(),
            other_sources: Vec::new(),
            tables: Vec::new(),
            footer: vec![self.spending(), MARK.to_owned()],
        }
    }

    fn spending(&self) -> String {
        let mut parts = vec![format!("{} tokens", record::number(self.tokens))];
        parts.push(match self.has_unknown_price {
            true => "the model's price is not known".to_owned(),
            false => record::cost(self.dollars),
        });
        let resumed = words::counted(self.resumed, "row was", "rows were");
        parts.extend(
            (self.resumed > 0).then(|| format!("{resumed} done earlier, and not paid for again")),
        );
        parts.join(words::SEPARATOR)
    }
}
