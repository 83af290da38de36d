//! The few ways to work a figure out that its own words name.

use rust_decimal::Decimal;
use tribunal_text::figures::{Period, Unit};

use crate::comparison::{Reading, Sign};
use crate::lexicon::{Class, Cue};
use crate::naming::{Match, Namer, Words, is_for, set};
use crate::sentence::{Mention, Pivot, Role, Subject};
use crate::sources::{Held, Sources};
use crate::term::Term;
use crate::working::Working;

/// More equally good ways than this would be a search.
const MOST_WAYS: usize = 6;

/// A reading, with how well the words name it.
pub(crate) struct Named<'a> {
    pub reading: Reading<'a>,
    /// Its operands' labels have no word that the subject lacks, and the subject none that they do.
    pub is_exact: bool,
    /// What an answer's question says besides is at least spoken of in the document.
    pub is_plain: bool,
    /// The same words name a cell of the same table that has another value.
    pub is_ambiguous: bool,
    /// It is a second way to take the words, which can bear a figure out and cannot correct one.
    pub is_spare: bool,
}

struct Reader<'a, 's> {
    subject: &'s Subject,
    unit: Unit,
    /// As "doubled" is, which no cell says.
    is_verb: bool,
    sources: &'s Sources<'a>,
    namer: Namer<'a, 's>,
    found: Vec<Named<'a>>,
}

/// From the figures that `admits` takes, best first.
pub(crate) fn readings<'a>(
    mention: &Mention,
    sources: &Sources<'a>,
    admits: impl Fn(&Held) -> bool,
) -> Vec<Named<'a>> {
    let unit = mention.quantity.amount.unit;
    let is_amount =
        matches!(unit, Unit::Money(_) | Unit::Measure(_)) || mention.quantity.amount.scale > 0;
    let can_serve = |held: &Held| {
        admits(held) && !(is_amount && matches!(held.amount.unit, Unit::Percent | Unit::Points))
    };
    let mut subject = mention.subject.clone();
    let is_named = |year: u32| {
        let term = Term::of(&year.to_string());
        let said = |own: &Held| {
            own.fact
                .row
                .needed
                .iter()
                .all(|own| mention.subject.content().any(|word| word.is_like(*own)))
        };
        sources
            .all
            .iter()
            .any(|own| own.is_cell() && own.fact.row.optional.contains(&term) && said(own))
            .then_some(term)
    };
    // The year in "the notes due 2025" names a row.
    if subject.periods.len() > 1
        && let Some((at, term)) = subject
            .periods
            .iter()
            .enumerate()
            .find_map(|(at, own)| Some((at, is_named(own.year?)?)))
    {
        subject.periods.remove(at);
        subject.borrow([term].into_iter());
    }
    let mut reader = Reader {
        namer: Namer::new(&subject, sources, can_serve),
        subject: &subject,
        unit,
        is_verb: unit == Unit::Times && mention.quantity.digits == mention.quantity.bytes,
        sources,
        found: Vec::new(),
    };
    reader.read();
    reader.found
}

fn figure<'a>(own: &Match<'a>) -> Working<'a> {
    Working::Figure(own.held)
}

fn figures<'a>(all: &[Match<'a>]) -> Vec<Working<'a>> {
    all.iter().map(figure).collect()
}

impl<'a> Reader<'a, '_> {
    fn read(&mut self) {
        let subject = self.subject;
        let is_percent = self.unit == Unit::Percent;
        let is_relative =
            is_percent || subject.is_answer && self.unit == Unit::None && subject.has(Cue::Share);
        if subject.role.is_level() && !self.is_verb {
            self.level();
            if self
                .found
                .iter()
                .any(|own| own.is_exact && !own.is_ambiguous)
            {
                return;
            }
        }
        if subject.has(Cue::Compound)
            || is_percent
                && subject.role == Role::Change
                && subject.has(Cue::Mean)
                && subject.says("annual")
        {
            return self.compound();
        }
        match subject.role {
            Role::Change | Role::Difference => {
                if subject.role == Role::Difference
                    || subject.periods.len() + usize::from(subject.base.is_some()) < 2
                {
                    self.difference(is_relative);
                }
                self.change(is_relative);
                // "The increase in receivables" may be a row.
                if subject.is_answer || subject.is_cell {
                    self.level();
                }
            }
            _ if subject.has(Cue::Mean) => self.gathered(Cue::Mean),
            _ if self.unit == Unit::Times || subject.has(Cue::Ratio) => self.ratio(false),
            _ if is_relative => {
                self.ratio(true);
                if subject.has(Cue::Sum) {
                    self.gathered(Cue::Sum);
                }
            }
            _ => {
                let before = self.found.len();
                self.gathered(Cue::Sum);
                // "Totalled" as often says "was".
                let is_asked = ["sum", "together", "combined", "altogether"]
                    .iter()
                    .any(|own| subject.says(own));
                let is_listed = subject.has(Cue::Sum) && subject.periods.len() < 2;
                for own in &mut self.found[before..] {
                    own.is_spare |= !(subject.is_answer || is_asked || is_listed);
                }
                if subject.says("per") {
                    self.ratio(false);
                }
            }
        }
    }

    /// The subject's words, without those that ask for these operations.
    fn without(&self, cues: &[Cue]) -> Words {
        let mut words = set(self.subject, |_| true);
        for cue in cues {
            // Only the first run of them: a later one may be part of a name.
            let all = set(self.subject, |own| own.class == Class::Cue(*cue));
            let first = all & all.wrapping_neg();
            words &= !(all & (first | first << 1));
        }
        words
    }

    fn levels(&self, words: Words, others: Words) -> Vec<Match<'a>> {
        let mut all = self.namer.all(words, others);
        all.retain(|own| own.held.fact.role.is_level());
        all
    }

    /// `words` are those that were left to name the operands.
    fn add(
        &mut self,
        working: Working<'a>,
        sign: Sign,
        operands: &[Match<'a>],
        words: Words,
    ) -> Option<&mut Named<'a>> {
        let (first, subject) = (operands.first()?, self.subject);
        let about = operands.iter().fold(0, |set, own| set | own.about);
        let telling = set(subject, |own| {
            !own.is_borrowed && !matches!(own.class, Class::Light | Class::Cue(Cue::Sum))
        });
        let left = subject
            .words
            .iter()
            .enumerate()
            .filter(|own| (words & telling & !about) >> own.0 & 1 == 1);
        let left = Vec::from_iter(
            left.map(|own| own.1)
                .filter(|own| !own.is_capital || !self.sources.is_about(&first.held, own.term)),
        );
        let is_unasked = left.iter().any(|own| {
            matches!(
                own.class,
                Class::Cue(Cue::Mean | Cue::Change | Cue::Compound)
            )
        });
        if is_unasked
            || !operands
                .iter()
                .all(|own| own.is_fair() || own.in_row == 0 && own.held.is_cell())
            || working.value().is_none() && operands.len() > 1
        {
            return None;
        }
        let mut years = subject.periods.iter().filter_map(|own| own.year);
        let is_dated = operands
            .iter()
            .all(|own| own.held.fact.period.year.is_some())
            || years.all(|year| self.sources.knows(&first.held, Term::of(&year.to_string())));
        let is_gathered = operands.len() > 1 && operands.iter().all(|own| own.in_row == 0);
        let is_exact = is_dated
            && left.is_empty()
            && telling & about != 0
            && (is_gathered || operands.iter().all(|own| own.lacks == 0));
        let is_known = left
            .iter()
            .all(|own| own.class != Class::Content || self.sources.knows(&first.held, own.term));
        self.found.push(Named {
            reading: Reading { working, sign },
            is_exact,
            is_plain: is_exact || subject.is_answer && is_dated && is_known,
            is_ambiguous: false,
            is_spare: false,
        });
        self.found.last_mut()
    }

    fn add_spare(
        &mut self,
        working: Working<'a>,
        sign: Sign,
        operands: &[Match<'a>],
        words: Words,
    ) {
        if let Some(own) = self.add(working, sign, operands, words) {
            own.is_spare = true;
        }
    }

    /// Without a period in the subject, the one that its surroundings give, or else the latest.
    fn at(&self, all: &[Match<'a>]) -> Vec<Match<'a>> {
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

    fn level(&mut self) {
        if self.subject.periods.len() > 1
            || ["sum", "together", "altogether"]
                .iter()
                .any(|own| self.subject.says(own))
        {
            return;
        }
        let words = self.without(&[]);
        let mut all = self.namer.all(words, 0);
        // A column of changes is named only by a word for one.
        all.retain(|own| {
            own.held.is_cell() && (own.held.fact.role.is_level() || self.subject.has(Cue::Change))
        });
        all.retain(|own| {
            (own.held.amount.unit == Unit::Percent) == (self.unit == Unit::Percent)
                || self.subject.is_answer && self.unit == Unit::None
        });
        let best = self.at(&all);
        for own in best.iter().take(4 * MOST_WAYS) {
            let is_other = |other: &Match| {
                other.held.table == own.held.table
                    && other.held.amount.value() != own.held.amount.value()
            };
            let is_ambiguous = best.iter().any(is_other);
            if is_ambiguous && self.subject.has(Cue::Sum) && !own.held.fact.is_total() {
                continue;
            }
            let is_guessed = self.subject.periods.is_empty() && own.held.fact.period.year.is_some();
            if let Some(named) = self.add(figure(own), Reading::of(own.held).sign, &[*own], words) {
                named.is_ambiguous = is_ambiguous;
            }
            // The figure of another year is not wrong, where the claim names none.
            let years = all.iter().filter(|other| {
                is_guessed && other.score == own.score && other.held.shares_sentence_with(&own.held)
            });
            for other in years.filter(|other| !other.held.is(&own.held)) {
                if let Some(named) = self.add(figure(other), Sign::Level, &[*other], words) {
                    (named.is_ambiguous, named.is_spare) = (true, true);
                }
            }
        }
    }

    /// The periods that the best-named figures are for, earliest first.
    fn periods_of(&self, all: &[Match<'a>]) -> Vec<Period> {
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
    fn series(&self, all: &[Match<'a>], periods: &[Period]) -> Vec<Vec<Match<'a>>> {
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
    fn ends(&self, all: &[Match<'a>]) -> Vec<[Period; 2]> {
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

    fn change(&mut self, is_relative: bool) {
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
                let is_near = |own: &crate::working::Value| {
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
        let is_outgoing = are_below
            && self.subject.way.is_some()
            && self.subject.words.iter().any(|own| own.term.is_outgoing());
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

    fn difference(&mut self, is_relative: bool) {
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

    fn compound(&mut self) {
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

    /// A sum or a mean: over the periods that are named, the things that are, or all that one name covers.
    fn gathered(&mut self, cue: Cue) {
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
            self.add(work(&listed.concat()), Sign::Level, &listed.concat(), words);
        }
        if periods.len() > 1 || !subject.has(cue) {
            return;
        }
        let is_within = |own: &Match| {
            periods
                .iter()
                .all(|said| !said.conflicts(own.held.fact.period))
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
            if run.len() > 1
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
    fn parts(&self, own: &Match<'a>, words: Words, all: &[Match<'a>]) -> Vec<Match<'a>> {
        let content = words & set(self.subject, |own| own.is_content());
        let is_part = |other: &&Match| {
            (other.held.table, other.held.fact.cell) == (own.held.table, own.held.fact.cell)
                && other.about & content == own.about & content
                && !other.held.fact.is_total()
                && self
                    .subject
                    .periods
                    .iter()
                    .all(|said| !said.conflicts(other.held.fact.period))
        };
        let parts = all
            .iter()
            .filter(is_part)
            .filter(|_| own.held.is_cell() && self.sources.is_whole(own.held.table));
        // What tells the parts apart is no part of the whole's name.
        parts.map(|own| Match { lacks: 0, ..*own }).collect()
    }

    /// One thing over another. `is_share` lets the larger be the whole, where the words leave it open.
    fn ratio(&mut self, is_share: bool) {
        let subject = self.subject;
        let words = self.without(&[if is_share { Cue::Share } else { Cue::Ratio }]);
        let all = self.levels(words, 0);
        let mut best: Option<(i32, Working, Vec<Match>)> = None;
        for (at, word) in subject.words.iter().enumerate() {
            let Some(pivot) = word.pivot.filter(|own| is_share || *own == Pivot::Base) else {
                continue;
            };
            let (left, right) = (words & ((1 << at) - 1), words & !((1 << at) - 1));
            let sides = [
                Some((left, right)),
                (pivot == Pivot::Loose).then_some((right, left)),
            ];
            for (part, whole) in sides.into_iter().flatten() {
                let Some((score, working, operands)) = self.part_of(part, whole) else {
                    continue;
                };
                let is_part = working
                    .value()
                    .is_some_and(|own| own.value.abs() <= Decimal::ONE);
                let score = 2 * score + i32::from(pivot == Pivot::Base);
                if (pivot == Pivot::Base || is_part)
                    && best.as_ref().is_none_or(|own| own.0 < score)
                {
                    best = Some((score, working, operands));
                }
            }
        }
        if let Some((_, working, operands)) = best.filter(|_| subject.periods.len() < 2) {
            self.add(working, Sign::Level, &operands, words);
        } else if let [_, _] = subject.periods[..]
            && self.unit != Unit::Times
            && subject.is_answer
        {
            for run in self.series(&all, &subject.periods) {
                self.add(
                    figure(&run[0]).over(figure(&run[1])),
                    Sign::Level,
                    &run,
                    words,
                );
            }
        } else if self.unit == Unit::Times {
            for run in self
                .ends(&all)
                .iter()
                .flat_map(|ends| self.series(&all, ends))
                .collect::<Vec<_>>()
            {
                self.add(
                    figure(&run[1]).over(figure(&run[0])),
                    Sign::Level,
                    &run,
                    words,
                );
            }
        } else if subject.says("margin") {
            self.margin();
        }
    }

    fn part_of(&self, part: Words, whole: Words) -> Option<(i32, Working<'a>, Vec<Match<'a>>)> {
        let amounts = |words, others| {
            let mut all = self.levels(words, others);
            all.retain(|own| {
                own.held.amount.unit != Unit::Percent
                    && (own.is_fair() || own.held.is_cell() && own.in_row == 0)
            });
            all
        };
        let one = *self
            .at(&amounts(part, whole))
            .first()
            .filter(|own| own.named & part != 0)?;
        let mut parts = self.namer.several(part, whole, self.subject.period());
        if parts.len() < 2
            || parts
                .iter()
                .any(|own| own.lacks > 0 || own.held.amount.unit == Unit::Percent)
        {
            parts = vec![one];
        }
        let is_in_line = |own: &Match| {
            let (one, two) = (parts[0].held, own.held);
            let is_aligned = one.fact.cell == two.fact.cell || one.shares_sentence_with(&two);
            parts.iter().all(|part| !part.held.is(&two))
                && (one.table != two.table || is_aligned || !one.is_cell())
                && !one.fact.period.conflicts(two.fact.period)
        };
        let mut wholes = amounts(whole, part);
        let column = self.parts(&parts[0], whole, &wholes);
        wholes.retain(is_in_line);
        let mut best = self.namer.at(&wholes, None);
        // Of several totals, the one that closes its rows.
        best.sort_by_key(|own| {
            (
                -own.score,
                own.held.table != parts[0].held.table,
                own.held.spot() < parts[0].held.spot(),
            )
        });
        let wholes = match best.first() {
            Some(own)
                if own.lacks == 0
                    || own.is_fair() && column.len() < 2
                    || own.held.fact.is_total() =>
            {
                vec![*own]
            }
            _ if column.len() > 1 => column,
            _ => return None,
        };
        let score = parts.iter().map(|own| own.score).sum::<i32>() + wholes[0].score;
        let working = Working::sum(figures(&parts)).over(Working::sum(figures(&wholes)));
        Some((score, working, [parts, wholes].concat()))
    }

    /// A margin is a profit over revenue.
    fn margin(&mut self) {
        let mut subject = self.subject.clone();
        let Some(at) = subject
            .words
            .iter()
            .position(|own| own.term == Term::of("margin"))
        else {
            return;
        };
        subject.words.truncate(crate::sentence::MOST_WORDS - 1);
        let Some(word) = subject.words.get_mut(at) else {
            return;
        };
        word.term = Term::of("profit");
        let base = crate::sentence::Word {
            term: Term::of("revenue"),
            pivot: Some(Pivot::Base),
            ..word.clone()
        };
        subject.words.push(base);
        subject.words.retain(|own| own.term != Term::of("margin"));
        let mut reader = Reader {
            namer: Namer::new(&subject, self.sources, |own| own.is_cell()),
            subject: &subject,
            unit: self.unit,
            is_verb: false,
            sources: self.sources,
            found: Vec::new(),
        };
        reader.ratio(true);
        self.found.append(&mut reader.found);
    }
}
