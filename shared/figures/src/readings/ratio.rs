//! Shares, ratios and margins.

use rust_decimal::Decimal;
use tribunal_text::figures::Unit;

use super::{Reader, figure, figures};
use crate::comparison::Sign;
use crate::lexicon::Cue;
use crate::naming::{Match, Namer, Words};
use crate::sentence::{MOST_WORDS, Pivot, Word};
use crate::term::Term;
use crate::working::Working;

impl<'a> Reader<'a, '_> {
    /// One thing over another. `is_share` lets the larger be the whole, where the words leave it open.
    pub(super) fn ratio(&mut self, is_share: bool) {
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
        let mut best = self.at(&wholes);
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
        subject.words.truncate(MOST_WORDS - 1);
        let Some(word) = subject.words.get_mut(at) else {
            return;
        };
        word.term = Term::of("profit");
        let base = Word {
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
