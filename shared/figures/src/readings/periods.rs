//! Picks, among the figures that the words name, those for the periods that they name.

use tribunal_text::figures::{Period, Unit};

use super::{MOST_WAYS, Reader};
use crate::naming::{Match, is_for};
use crate::sources::Held;

impl<'a> Reader<'a, '_> {
    /// Without a period in the subject, the one that its surroundings give, or else the latest.
    pub(super) fn at(&self, all: &[Match<'a>]) -> Vec<Match<'a>> {
        if let Some(period) = self.subject.period() {
            return self.namer.at(all, Some(period));
        }
        let mut best = self.namer.at(all, None);
        let mut years = Vec::from_iter(best.iter().filter_map(|own| own.held.fact.period.year));
        years.sort_unstable();
        years.dedup();
        let likely = self
            .subject
            .likely
            .and_then(|own| own.year)
            .filter(|own| years.contains(own));
        let year = likely.or(years.last().copied());
        let year = if self.subject.is_earlier {
            year.map(|year| year.saturating_sub(1))
        } else {
            year
        };
        best.retain(|own| own.held.fact.period.year == year);
        best
    }

    /// The periods that the best-named figures are for, earliest first.
    pub(super) fn periods_of(&self, all: &[Match<'a>]) -> Vec<Period> {
        let best = self.namer.at(all, None);
        let table = best.first().map(|own| own.held.table);
        let own = best.iter().filter(|own| Some(own.held.table) == table);
        let mut periods = Vec::from_iter(
            own.map(|own| own.held.fact.period)
                .filter(|own| !own.is_empty()),
        );
        periods.sort_unstable();
        periods.dedup();
        periods
    }

    /// Each run of figures of one thing, with one for each of `periods`.
    pub(super) fn series(&self, all: &[Match<'a>], periods: &[Period]) -> Vec<Vec<Match<'a>>> {
        let each = Vec::from_iter(periods.iter().map(|own| self.namer.at(all, Some(*own))));
        let Some((firsts, rest)) = each.split_first() else {
            return Vec::new();
        };
        let follow = |first: &Match<'a>| {
            let (one, mut run) = (first.held, vec![*first]);
            for others in rest {
                let likeness = |other: &&Match| {
                    let two = other.held;
                    let is_same = (
                        one.fact.row.needed == two.fact.row.needed,
                        one.fact.column.needed == two.fact.column.needed,
                    );
                    let is_percent = |own: Held| own.amount.unit == Unit::Percent;
                    (
                        is_same,
                        one.table == two.table,
                        one.shares_sentence_with(&two),
                        is_percent(one) == is_percent(two),
                        one.fact.group == two.fact.group,
                        one.fact.cell == two.fact.cell,
                    )
                };
                let fresh = others
                    .iter()
                    .rev()
                    .filter(|own| run.iter().all(|taken| !taken.held.is(&own.held)));
                let next = fresh.max_by_key(likeness).filter(|own| {
                    let (is_same, is_near, ..) = likeness(own);
                    !own.held.fact.period.is_empty() && (is_same == (true, true) || is_near)
                });
                run.push(*next?);
            }
            Some(run).filter(|_| !one.fact.period.is_empty())
        };
        firsts.iter().filter_map(follow).take(MOST_WAYS).collect()
    }

    /// The earlier and the later period of a change, for each way to take them.
    pub(super) fn ends(&self, all: &[Match<'a>]) -> Vec<[Period; 2]> {
        let mut said = Vec::from_iter(
            self.subject
                .periods
                .iter()
                .chain(&self.subject.base)
                .copied(),
        );
        said.sort_unstable();
        said.dedup();
        if let [first, .., last] = said[..] {
            return vec![[first, last]];
        }
        let given = self.periods_of(all);
        let wanted = self
            .subject
            .periods
            .first()
            .copied()
            .filter(|own| Some(*own) != self.subject.base);
        let latest = |wanted: Option<Period>| {
            given
                .iter()
                .rfind(|own| wanted.is_none_or(|wanted| is_for(wanted, **own)))
        };
        let Some(&last) = latest(wanted.or(self.subject.likely)).or(latest(wanted)) else {
            return Vec::new();
        };
        if let Some(base) = self.subject.base {
            return vec![[base, last]];
        }
        if let Some(years) = self.subject.years {
            return Vec::from_iter(last.year.map(|own| {
                [
                    Period {
                        year: Some(own.saturating_sub(years)),
                        day: None,
                        ..last
                    },
                    last,
                ]
            }));
        }
        let earlier = || {
            given
                .iter()
                .rev()
                .filter(|own| **own < last && own.length() == last.length())
        };
        let year_ago = earlier().find(|own| {
            own.year < last.year && (own.quarter, own.month) == (last.quarter, last.month)
        });
        let mut bases = Vec::from_iter(year_ago.into_iter().chain(earlier().next()));
        bases.dedup();
        bases.into_iter().map(|base| [*base, last]).collect()
    }
}
