//! What the sentences that a judge cited say of a figure.

use rust_decimal::Decimal;
use tribunal_text::figures::{Amount, Fit, Hedge, Unit};

use crate::comparison::{Comparison, Reading};
use crate::lexicon::Cue;
use crate::naming::{Namer, is_for, set};
use crate::sentence::{Mention, Role, rates_differ};
use crate::sources::{Held, Sources};
use crate::term::Term;

/// A claim of this many content words says one thing, so what is cited for it is about that thing.
const SHORT_CLAIM: usize = 4;

pub(crate) struct Citations<'a, 's> {
    pub sources: &'s Sources<'a>,
    /// The figures of the cited sentences and rows.
    pub all: Vec<Held<'a>>,
    pub mentions: &'s [Mention],
    /// The claim's content words.
    pub said: Vec<Term>,
}

fn noun(mention: &Mention) -> Option<Term> {
    mention.quantity.noun.as_deref().map(Term::of)
}

/// How many of the subject's words the figure's own clause has.
fn shared(mention: &Mention, held: &Held) -> usize {
    let mut own = Vec::from_iter(
        mention
            .subject
            .content()
            .filter(|own| own.is_among(&held.fact.row.needed)),
    );
    own.sort_unstable();
    own.dedup();
    own.len()
}

/// Whether the two count or measure the same sort of thing.
pub(crate) fn is_of_a_kind(mention: &Mention, held: &Held) -> bool {
    match (mention.quantity.amount.unit, held.amount.unit) {
        (Unit::None, Unit::None) => match (noun(mention), held.fact.noun) {
            (Some(one), Some(other)) => one.is_like(other),
            (None, Some(own)) if !mention.subject.content().any(|word| word.is_like(own)) => false,
            _ => {
                2 * shared(mention, held)
                    >= mention
                        .subject
                        .content()
                        .count()
                        .max(held.fact.row.needed.len())
                        .max(1)
            }
        },
        (Unit::Money(_), Unit::Money(_))
        | (Unit::Percent | Unit::Points, Unit::Percent | Unit::Points) => true,
        (Unit::Measure(one), Unit::Measure(other)) => one.dimension() == other.dimension(),
        (one, other) => one == other,
    }
}

/// "Rose by 5" is not "rose to 5", and neither is "rose from 5".
fn is_in_another_role(mention: &Mention, held: &Held) -> bool {
    matches!(
        (mention.subject.role, held.fact.role),
        (Role::Change, Role::From | Role::To)
            | (Role::From | Role::To, Role::Change)
            | (Role::From, Role::To)
            | (Role::To, Role::From)
    ) && held.fact.direction.is_some()
        && mention.subject.way.is_some()
}

impl<'a> Citations<'a, '_> {
    fn agreeing(&self, mention: &Mention, held: &Held<'a>) -> Option<Comparison<'a>> {
        // A claim that gives both ends of a range gives the range, however it joins them.
        let mut held = *held;
        if let Hedge::Range(end) = held.amount.hedge
            && self
                .mentions
                .iter()
                .any(|own| own.quantity.amount.value() == end)
        {
            held.amount.hedge = Hedge::None;
        }
        let (claimed, given, held) = (mention.quantity.amount, held.amount, &held);
        // "$40" is not "40 lamps", and any number at all is "more than 3".
        let counts = |unit, noun: Option<Term>, other| {
            unit == Unit::None && noun.is_some() && matches!(other, Unit::Money(_))
        };
        let is_apart = counts(given.unit, held.fact.noun, claimed.unit) && given.scale == 0
            || counts(claimed.unit, noun(mention), given.unit)
                && claimed.scale == 0
                && !held.is_cell();
        let is_near = given.value().abs() <= claimed.value().abs().saturating_mul(Decimal::TWO)
            && claimed.value().abs() <= given.value().abs().saturating_mul(Decimal::TWO);
        let is_loose = claimed.hedge.is_open()
            && !is_near
            && !((is_of_a_kind(mention, held) || noun(mention).or(held.fact.noun).is_none())
                && shared(mention, held) > 0);
        // A table of scores or of fractions often leaves its per cent unsaid, and so does its reader.
        let is_bare = |own: Amount| own.unit == Unit::None && own.scale == 0;
        if held.is_cell()
            && (claimed.unit == Unit::Percent && is_bare(given)
                || given.unit == Unit::Percent && is_bare(claimed) && noun(mention).is_none())
        {
            let hundredfold = given
                .number
                .saturating_mul(Decimal::ONE_HUNDRED)
                .normalize();
            let is_fraction =
                given.number.abs() <= Decimal::ONE && given.number.scale() > 1 && is_bare(given);
            let numbers = [Some(given.number), is_fraction.then_some(hundredfold)]
                .into_iter()
                .flatten();
            let each = numbers.map(|number| Held {
                amount: Amount {
                    number,
                    unit: claimed.unit,
                    ..given
                },
                ..*held
            });
            return each
                .filter_map(|own| Reading::of(own).compare(mention))
                .find(|own| own.fit == Fit::Agrees && !is_loose);
        }
        let own = Reading::of(*held)
            .compare(mention)
            .filter(|_| !is_apart && !is_loose)?;
        // "1.200 lamps" is 1,200 in much of the world, since lamps come whole.
        let is_grouped = given.number.scale() == 3
            && given.scale == 0
            && given.unit == Unit::None
            && held.fact.noun.is_some()
            && held.fact.noun == noun(mention);
        if is_grouped && own.fit != Fit::Agrees {
            let amount = Amount { scale: 3, ..given };
            return Reading::of(Held { amount, ..*held })
                .compare(mention)
                .filter(|own| own.fit == Fit::Agrees);
        }
        Some(own).filter(|own| own.fit == Fit::Agrees)
    }

    /// A sentence that has the figure, unless a cited one shows it to be something else's.
    pub fn in_a_sentence(&self, mention: &Mention) -> Option<Comparison<'a>> {
        let prose = self
            .all
            .iter()
            .filter(|own| !own.is_cell() && !is_in_another_role(mention, own));
        let mut all =
            Vec::from_iter(prose.filter_map(|held| Some((held, self.agreeing(mention, held)?))));
        all.sort_by_key(|own| (own.0.fact.is_idiom, usize::MAX - shared(mention, own.0)));
        let is_its_own = |held: &Held<'a>| {
            self.usurped(mention, held).is_none() && !self.is_in_doubt(mention, held)
        };
        all.into_iter()
            .find(|own| is_its_own(own.0))
            .map(|own| own.1)
    }

    /// Whether it may be another thing's, though nothing shows for sure which figure is meant.
    fn is_in_doubt(&self, mention: &Mention, held: &Held<'a>) -> bool {
        let (subject, fact) = (&mention.subject, held.fact);
        let others = || {
            let is_alike = |own: &&Held| {
                own.amount.unit == held.amount.unit
                    && !own.fact.is_idiom
                    && self.agreeing(mention, own).is_none()
            };
            self.all
                .iter()
                .filter(|own| own.shares_sentence_with(held))
                .filter(is_alike)
        };
        let is_nearer =
            |other: &Held| {
                let is_own = |word: &Term| !word.is_among(&other.fact.row.needed);
                other.fact.role.is_level() == fact.role.is_level()
                    && shared(mention, other) > shared(mention, held)
                    && !other
                        .fact
                        .period
                        .conflicts(subject.period().unwrap_or_default())
                    && !subject
                        .content()
                        .any(|word| word.is_among(&fact.row.needed) && is_own(&word))
                    && fact.row.needed.iter().any(|word| {
                        is_own(word) && !subject.content().any(|own| own.is_like(*word))
                    })
            };
        let is_then = subject.is_earlier
            || subject
                .period()
                .is_some_and(|own| own.year.is_some() && own.year == fact.period.year);
        let is_former = subject.role == Role::Level
            && fact.role == Role::From
            && fact.direction.is_some()
            && !is_then;
        fact.contrasts_with(subject)
            || is_former
            || fact.is_over_years && subject.span() == Some(0)
            || rates_differ(subject.rate, fact.rate)
            || others().any(is_nearer)
    }

    /// The figure that the claim speaks of, when it gives the value of `held` in its place.
    fn usurped(&self, mention: &Mention, held: &Held<'a>) -> Option<&Held<'a>> {
        let (own, wanted) = (held.fact, mention.subject.period().unwrap_or_default());
        let is_meant = |other: &&Held| {
            let fact = other.fact;
            let is_as_named = mention
                .subject
                .content()
                .all(|word| !word.is_among(&own.row.needed) || word.is_among(&fact.row.needed));
            let is_named_otherwise = own
                .row
                .needed
                .iter()
                .any(|word| !word.is_among(&self.said) && !word.is_among(&fact.row.needed));
            let is_named_in_full = fact.row.needed.iter().all(|word| word.is_among(&self.said));
            let is_other_year = wanted.year.is_some()
                && own.period.conflicts(wanted)
                && fact.period.year == wanted.year
                && !fact.period.conflicts(wanted);
            let is_other_thing = is_named_otherwise
                && is_named_in_full
                && shared(mention, other) > shared(mention, held)
                && !fact.period.conflicts(wanted);
            let is_other_count = held.amount.unit == Unit::None
                && noun(mention).is_some()
                && own.noun != fact.noun
                && fact.noun == noun(mention)
                && own.noun.is_some_and(|own| !own.is_among(&self.said))
                && other.shares_sentence_with(held);
            is_other_count || is_as_named && (is_other_year || is_other_thing)
        };
        let is_alike = |other: &&Held| {
            !other.is_cell()
                && !other.fact.is_idiom
                && other.amount.unit == held.amount.unit
                && other.fact.role.is_level() == own.role.is_level()
                && self.agreeing(mention, other).is_none()
        };
        self.all.iter().filter(is_alike).find(is_meant)
    }

    /// A cited row that has the figure, for that period, where the words name no other cell better.
    pub fn in_a_row(&self, mention: &Mention) -> Option<Comparison<'a>> {
        let subject = &mention.subject;
        let mut cells = self.all.iter().filter(|own| own.is_cell());
        cells.find_map(|held| {
            let found = self.agreeing(mention, held)?;
            let (fact, table) = (held.fact, |own: &Held| {
                own.is_cell() && own.table == held.table
            });
            let namer = Namer::new(subject, self.sources, table);
            let all = namer.all(set(subject, |_| true), 0);
            let own = all.iter().find(|own| own.held.is(held));
            let content = set(subject, |own| own.is_content());
            let named = own.map_or(0, |own| own.named) & content;
            let is_better = |other: &crate::naming::Match| {
                let is_rival = other.held.fact.role == fact.role
                    && (other.held.amount.unit == Unit::Percent)
                        == (held.amount.unit == Unit::Percent);
                let is_fuller = other.named & content & !named != 0 && other.is_fair()
                    || other.lacks == 0 && own.is_some_and(|own| own.lacks > 0);
                is_rival && is_fuller && other.score > own.map_or(0, |own| own.score)
            };
            let asks = |cue: Cue| {
                let words = set(subject, |own| own.class == crate::lexicon::Class::Cue(cue));
                subject.has(cue) && own.is_none_or(|own| own.about & words == 0)
            };
            let is_worked = asks(Cue::Mean)
                || fact.role.is_level() && !subject.role.is_level() && asks(Cue::Change)
                || asks(Cue::Sum) && !fact.is_total() && own.is_some_and(|own| own.lacks > 0);
            let is_timed = fact.period.month.or(fact.period.quarter).is_some()
                || ["quarter", "month", "week", "day", "daily", "hour"]
                    .iter()
                    .any(|word| {
                        fact.row.has(word)
                            || fact.column.has(word)
                            || Term::of(word).is_among(self.sources.topic(held))
                    });
            let is_otherwise = fact.contrasts_with(subject)
                || subject.rate.is_some_and(|own| own > 1) && !is_timed;
            let is_likely =
                subject.likely.is_none_or(|own| !own.conflicts(fact.period)) || subject.is_earlier;
            let is_then = subject.periods.is_empty() && is_likely
                || fact.period.is_empty()
                || !fact.role.is_level()
                || subject
                    .period()
                    .is_some_and(|wanted| is_for(wanted, fact.period));
            (is_then && !is_worked && !is_otherwise && !all.iter().any(is_better)).then_some(found)
        })
    }

    /// The one figure of the cited sentences that stands where the claim has its own.
    pub fn rival(&self, mention: &Mention) -> Option<Comparison<'a>> {
        let prose = || {
            self.all
                .iter()
                .filter(|own| !own.is_cell() && !own.fact.is_idiom)
        };
        let mut borne = prose().filter(|own| self.agreeing(mention, own).is_some());
        if let Some(meant) = borne.find_map(|own| self.usurped(mention, own)) {
            return Reading::of(*meant).compare(mention);
        }
        let wanted = mention.subject.period().unwrap_or_default();
        let is_free = |held: &Held| {
            let mut others = self.mentions.iter().filter(|own| *own != mention);
            !others.any(|own| !is_in_another_role(own, held) && self.agreeing(own, held).is_some())
        };
        let likeness = |held: &Held<'a>| {
            let (fact, shared) = (held.fact, shared(mention, held));
            let holds = self
                .said
                .iter()
                .filter(|own| own.is_among(&fact.group.optional))
                .count();
            let is_same_subject = self.said.len() <= SHORT_CLAIM || holds * 2 >= self.said.len();
            let is_alike = is_of_a_kind(mention, held)
                && fact.role.is_level() == mention.subject.role.is_level()
                && !is_in_another_role(mention, held)
                && !fact.period.conflicts(wanted)
                && mention.subject.periods.len() < 2 + usize::from(!fact.role.is_level())
                && [Cue::Mean, Cue::Sum]
                    .iter()
                    .all(|cue| !mention.subject.has(*cue) || prose().count() == 1);
            (is_alike
                && (shared > 1 + usize::from(fact.noun.is_some()) || is_same_subject)
                && is_free(held))
            .then_some((shared, fact.role == mention.subject.role))
        };
        let mut all = Vec::from_iter(prose().filter_map(|held| Some((likeness(held)?, held))));
        all.sort_by_key(|own| std::cmp::Reverse(own.0));
        let (best, held) = *all.first()?;
        let is_sole = all
            .iter()
            .all(|own| own.0 < best || own.1.amount == held.amount);
        let mut found = Reading::of(*held)
            .compare(mention)
            .filter(|own| own.fit != Fit::Agrees)?;
        // Where there are others of its kind, the claim may have been worked out from them.
        let (claimed, given) = (mention.quantity.amount, held.amount);
        let is_alone = prose()
            .filter(|own| {
                own.shares_sentence_with(held) && own.amount.unit == given.unit && is_free(own)
            })
            .count()
            == 1;
        let is_named = held
            .fact
            .row
            .needed
            .iter()
            .all(|own| own.is_among(&self.said))
            && best.0 > 0;
        let is_other_money = given.value_in(claimed.unit).is_none()
            && matches!(given.unit, Unit::Money(_))
            && claimed.value() != given.value();
        let is_unlike = rates_differ(mention.subject.rate, held.fact.rate)
            || claimed.value().abs() == given.value().abs() && claimed.value() != given.value()
            || held.fact.contrasts_with(&mention.subject)
            || is_other_money
            || best.0 == 0
                && mention.subject.content().next().is_some()
                && !held.fact.row.needed.is_empty();
        if !is_sole || !(is_alone || is_named) || is_unlike {
            found.fit = Fit::Possible;
        }
        Some(found)
    }
}
