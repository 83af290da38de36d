//! A change over time, a difference between two things, and compound growth.

use rust_decimal::Decimal;
use tribunal_text::figures::{Period, Unit};

use super::{MOST_WAYS, Reader, figure, figures};
use crate::comparison::Sign;
use crate::lexicon::Cue;
use crate::naming::{Match, Words, set};
use crate::sentence::Role;
use crate::term::Term;
use crate::working::{Value, Working};

impl<'a> Reader<'a, '_> {
    pub(super) fn change(&mut self, is_relative: bool) {
        let subject = self.subject;
        let cues = [Cue::Change, Cue::Difference, Cue::Share];
        let words = self.without(&cues[..if is_relative { 3 } else { 2 }]);
        let all = self.levels(words, 0);
        let is_unsigned = subject.role == Role::Difference && subject.way.is_none();
        let before = self.found.len();
        for ends in self.ends(&all) {
            for run in self.series(&all, &ends) {
                let [earlier, later] = [&run[0], &run[1]].map(figure);
                self.moved(earlier, later, &run, words, is_relative, is_unsigned);
            }
            // "The change between the 2018 and 2019 average" is between two-year means.
            if subject.has(Cue::Mean)
                && let Some(year) = ends[0].year
            {
                let words = words & self.without(&[Cue::Mean]);
                let periods = [
                    Period {
                        year: Some(year.saturating_sub(1)),
                        ..ends[0]
                    },
                    ends[0],
                    ends[1],
                ];
                for run in self.series(&self.levels(words, 0), &periods) {
                    let [earlier, later] =
                        [&run[..2], &run[1..]].map(|own| Working::mean(figures(own)));
                    self.moved(earlier, later, &run, words, is_relative, is_unsigned);
                }
            }
        }
        // The table's own column of changes stands where the rounding of its levels hides one.
        let mut given = self.namer.all(words, set(subject, |_| true));
        given.retain(|own| {
            own.held.is_cell()
                && !own.held.fact.role.is_level()
                && (own.held.amount.unit == Unit::Percent) == is_relative
        });
        let worked = Vec::from_iter(
            self.found[before..]
                .iter()
                .filter_map(|own| own.reading.working.value()),
        );
        for own in self.namer.best(&given, |_| true).iter().take(MOST_WAYS) {
            let stated = figure(own).value().filter(|stated| {
                let is_near = |own: &Value| {
                    own.value.saturating_sub(stated.value).abs() <= own.error + stated.error
                };
                worked.iter().any(is_near)
                    || worked.is_empty()
                        && subject.periods.iter().all(|said| {
                            !said.conflicts(own.held.fact.period) && subject.periods.len() == 1
                        })
            });
            if stated.is_some() {
                let own = Match {
                    lacks: own.lacks.saturating_sub(own.held.fact.column.needed.len()),
                    ..*own
                };
                self.add_spare(figure(&own), Sign::Change, &[own], words);
            }
        }
    }

    fn moved(
        &mut self,
        earlier: Working<'a>,
        later: Working<'a>,
        run: &[Match<'a>],
        words: Words,
        is_relative: bool,
        is_unsigned: bool,
    ) {
        let is_below = |own: &Working| own.value().is_some_and(|own| own.value < Decimal::ZERO);
        let is_of_shares = run.iter().any(|own| own.held.amount.unit == Unit::Percent);
        let is_in_points = is_of_shares && (self.subject.is_answer || self.subject.is_cell);
        let step = later.clone().minus(earlier.clone());
        let growth = earlier.clone().growth_to(later.clone());
        // An expense in brackets grows as it falls further below zero.
        let are_below = is_below(&earlier) && is_below(&later);
        let is_outgoing = are_below && self.subject.way.is_some() && self.subject.is_outgoing();
        let in_size = later.clone().size().minus(earlier.clone().size());
        let (main, spare) = match is_relative {
            true if is_in_points => (step, Some(growth)),
            true if is_below(&earlier) && !is_outgoing => (
                step.over(earlier.size()),
                Some(growth).filter(|_| self.subject.is_answer),
            ),
            true => (growth, None),
            false if is_outgoing => (in_size, Some(step).filter(|_| self.subject.is_answer)),
            false => (
                step,
                Some(in_size).filter(|_| are_below && self.subject.is_answer),
            ),
        };
        if is_unsigned {
            self.add(main.clone().size(), Sign::Level, run, words);
            return self.add_spare(main, Sign::Change, run, words);
        }
        self.add(main, Sign::Change, run, words);
        if let Some(spare) = spare {
            self.add_spare(spare, Sign::Change, run, words);
        }
    }

    pub(super) fn difference(&mut self, is_relative: bool) {
        let words = self.without(&[Cue::Change, Cue::Difference]);
        let Ok(pair) = <[Match; 2]>::try_from(self.namer.several(words, 0, self.subject.period()))
        else {
            return;
        };
        let is_unsigned = self.subject.way.is_none();
        let before = self.found.len();
        self.moved(
            figure(&pair[1]),
            figure(&pair[0]),
            &pair,
            words,
            is_relative,
            is_unsigned,
        );
        for own in &mut self.found[before..] {
            own.is_spare |= self.subject.role == Role::Change;
        }
    }

    pub(super) fn compound(&mut self) {
        let words = self.without(&[Cue::Change, Cue::Compound, Cue::Mean, Cue::Share])
            & !set(self.subject, |own| own.term == Term::of("rate"));
        let all = self.levels(words, 0);
        let given = self.periods_of(&all);
        let whole = given
            .first()
            .zip(given.last())
            .map(|(first, last)| vec![[*first, *last]]);
        let is_said = !self.subject.periods.is_empty() || self.subject.base.is_some();
        for ends in whole
            .filter(|_| !is_said)
            .unwrap_or_else(|| self.ends(&all))
        {
            let Some(years) = ends[1]
                .year
                .zip(ends[0].year)
                .and_then(|(last, first)| last.checked_sub(first))
            else {
                continue;
            };
            for run in self.series(&all, &ends) {
                let root = Working::Root(Box::new(figure(&run[1]).over(figure(&run[0]))), years);
                self.add(
                    root.minus(Working::Number(Decimal::ONE)),
                    Sign::Change,
                    &run,
                    words,
                );
            }
        }
    }
}
