//! Sums and means.

use tribunal_text::figures::{Period, Unit};

use super::{Reader, figures};
use crate::comparison::Sign;
use crate::lexicon::Cue;
use crate::naming::{Match, Words, is_for, set};
use crate::working::Working;

impl<'a> Reader<'a, '_> {
    /// A sum or a mean: over the periods that are named, the things that are, or all that one name covers.
    pub(super) fn gathered(&mut self, cue: Cue) {
        let subject = self.subject;
        let work = |all: &[Match<'a>]| {
            if cue == Cue::Mean {
                Working::mean(figures(all))
            } else {
                Working::Sum(figures(all))
            }
        };
        // "Total" may ask for the sum, or name a row, or both.
        let words = if cue == Cue::Sum {
            self.without(&[])
        } else {
            self.without(&[cue])
        };
        let all = self.levels(words, 0);
        let given = self.periods_of(&all);
        let mut periods = subject.periods.clone();
        periods.sort_unstable();
        if let [first, .., last] = periods[..] {
            let is_within = |own: &&Period| {
                is_for(first, **own)
                    || is_for(last, **own)
                    || (first..last).contains(*own) && own.length() == first.length()
            };
            let between = Vec::from_iter(given.iter().filter(is_within).copied());
            let is_longer = subject.is_range && between.len() > periods.len();
            for run in self.series(&all, if is_longer { &between } else { &periods }) {
                self.add(work(&run), Sign::Level, &run, words);
            }
            for run in self.series(
                &all,
                if is_longer && subject.is_answer {
                    &periods
                } else {
                    &[]
                },
            ) {
                self.add_spare(work(&run), Sign::Level, &run, words);
            }
        }
        let each = if periods.is_empty() {
            vec![None]
        } else {
            periods.iter().copied().map(Some).collect()
        };
        let listed = Vec::from_iter(each.iter().map(|own| self.namer.several(words, 0, *own)));
        if listed.iter().all(|own| own.len() > 1) {
            let run = listed.concat();
            self.add(work(&run), Sign::Level, &run, words);
        }
        let is_part_of_a_year = periods.iter().any(|own| own.length().is_some());
        if periods.len() > 1 || !subject.has(cue) && !is_part_of_a_year {
            return;
        }
        let is_within = |own: &Match| {
            periods
                .iter()
                .all(|said| said.contains(own.held.fact.period))
        };
        let is_finer = |own: &Match| {
            is_within(own)
                && own
                    .held
                    .fact
                    .period
                    .quarter
                    .or(own.held.fact.period.month)
                    .is_some()
        };
        // A year's own column is no part beside its quarters.
        let has_finer = !periods.is_empty() && all.iter().any(is_finer);
        let is_within = |own: &Match| {
            if has_finer {
                is_finer(own)
            } else {
                is_within(own)
            }
        };
        let best = self.namer.best(&all, is_within);
        let Some(first) = best
            .first()
            .filter(|own| self.sources.is_whole(own.held.table) || own.in_row != 0)
        else {
            return;
        };
        let is_peer = |own: &Match| {
            let is_percent = |own: &Match| own.held.amount.unit == Unit::Percent;
            own.held.table == first.held.table
                && is_percent(own) == is_percent(first)
                && !own.held.fact.column.has("total")
        };
        let row = Vec::from_iter(
            best.iter()
                .filter(|own| is_peer(own) && own.held.shares_sentence_with(&first.held))
                .copied(),
        );
        let parts = self.parts(first, words, &all);
        let is_over_years = row
            .iter()
            .any(|own| own.held.fact.period.year != first.held.fact.period.year);
        for (run, is_spare) in [
            (&row, cue == Cue::Sum && is_over_years),
            (&parts, row.len() > 1 && cue == Cue::Mean),
        ] {
            // A monthly average is no average of quarters.
            let is_as_often = |own: &Match| {
                let period = own.held.fact.period;
                period.is_empty()
                    || subject.rate.is_none_or(|rate| {
                        period.length().or(period.month.map(|_| 1)).unwrap_or(12) * rate == 12
                    })
            };
            if run.len() > 1
                && (cue == Cue::Sum || run.iter().all(is_as_often))
                && let Some(named) = self.add(work(run), Sign::Level, run, words)
            {
                named.is_spare = is_spare;
            }
        }
        // Accounts take a year's average as that of its opening and its close.
        if let (
            Cue::Mean,
            [
                Period {
                    year: Some(year), ..
                },
            ],
        ) = (cue, &periods[..])
        {
            let opening = Period {
                year: Some(year.saturating_sub(1)),
                ..periods[0]
            };
            for run in self.series(&all, &[periods[0], opening]) {
                self.add_spare(work(&run), Sign::Level, &run, words);
            }
        }
    }

    /// The rows of its column that the words name as well as they do `own`, totals aside.
    pub(super) fn parts(&self, own: &Match<'a>, words: Words, all: &[Match<'a>]) -> Vec<Match<'a>> {
        let content = words & set(self.subject, |own| own.is_content());
        let is_part = |other: &&Match| {
            (other.held.table, other.held.fact.cell) == (own.held.table, own.held.fact.cell)
                && other.about & content == own.about & content
                && !other.held.fact.is_total()
                && self
                    .subject
                    .periods
                    .iter()
                    .all(|said| said.contains(other.held.fact.period))
        };
        // "Cost of sales" is no part of "sales", where that is a row of its own.
        let is_named = own.lacks == 0 && own.in_row & content != 0 && !own.held.fact.is_total();
        let is_part = |other: &&Match| {
            is_part(other) && (!is_named || other.held.fact.row.needed == own.held.fact.row.needed)
        };
        let parts = all
            .iter()
            .filter(is_part)
            .filter(|_| own.held.is_cell() && self.sources.is_whole(own.held.table));
        // What tells the parts apart is no part of the whole's name.
        parts.map(|own| Match { lacks: 0, ..*own }).collect()
    }
}
