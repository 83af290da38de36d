//! Holds a claimed figure against one reading of the sources, and words what should stand instead.

use rust_decimal::Decimal;
use tribunal_text::figures::{Amount, Fit, Hedge, Unit, declared};

use crate::facts::Scaling;
use crate::lexicon::Direction;
use crate::sentence::Mention;
use crate::sources::{Held, Spot};
use crate::tie::{Fault, Status, Tie};
use crate::working::Working;

/// One way to take a figure from the sources.
#[derive(Debug, Clone)]
pub(crate) struct Reading<'a> {
    pub working: Working<'a>,
    pub sign: Sign,
}

/// What the sign of a reading's value means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sign {
    Level,
    /// Up or down.
    Change,
    /// Nothing: a sentence gives it in words.
    Unsaid,
}

pub(crate) struct Comparison<'a> {
    pub fit: Fit,
    reading: Reading<'a>,
    /// The claimed amount as it was taken, and the sources' with the sign that the claim would give it.
    claimed: Amount,
    found: Amount,
    /// The sources' moves the other way.
    pub is_reversed: bool,
    is_turned: bool,
}

impl<'a> Reading<'a> {
    pub fn of(held: Held<'a>) -> Self {
        let sign = match (held.fact.role.is_level(), held.is_cell()) {
            (true, true) => Sign::Level,
            (false, true) => Sign::Change,
            (_, false) => Sign::Unsaid,
        };
        Self {
            working: Working::Figure(held),
            sign,
        }
    }

    /// `None` when it gives no figure of the claimed kind.
    pub fn compare(&self, mention: &Mention) -> Option<Comparison<'a>> {
        let (subject, operands) = (&mention.subject, self.working.operands());
        let mut claimed = mention.quantity.amount;
        let (mut found, error) = self.amount(&claimed)?;
        let is_open = claimed.unit == Unit::None && (subject.is_answer || subject.is_cell);
        if claimed.unit.is_share() != found.unit.is_share() && !is_open
            || claimed.unit == Unit::Times && matches!(found.unit, Unit::Money(_))
        {
            return None;
        }
        // "Four regions" and "three years" are no sum of money, not even a wrong one.
        let is_count =
            claimed.unit == Unit::None && claimed.scale == 0 && mention.quantity.noun.is_some();
        let is_other_kind = match (claimed.unit, found.unit) {
            (Unit::Money(_), Unit::Money(_)) | (Unit::Percent | Unit::Points, _) => false,
            (_, Unit::Money(_)) if is_count => true,
            (Unit::Measure(_), Unit::None) => {
                found.value() != claimed.value()
                    && found.scale == 0
                    && !claimed.covers(found.value())
                    && mention.quantity.is_of_time()
            }
            _ => found.value_in(claimed.unit).is_none() && !is_open,
        };
        if is_other_kind {
            return None;
        }
        let is_ratio = self.working.value().is_some_and(|own| own.is_ratio);
        let scale = operands
            .first()
            .filter(|_| !is_ratio)
            .map_or(0, |own| own.amount.scale);
        let is_bare = claimed.unit == Unit::None && claimed.scale == 0;
        if subject.is_answer || subject.is_cell {
            // A bare number is in the table's own units, and a bare change is in its per cent.
            match (claimed.unit, found.unit) {
                (Unit::Percent, Unit::Points) => found.unit = Unit::Percent,
                (_, Unit::Percent) if is_bare => claimed.unit = Unit::Percent,
                _ => {}
            }
        }
        let way = subject.way.as_ref().map(|own| own.0.0);
        let is_unsigned = claimed.number >= Decimal::ZERO;
        let is_below = found.number < Decimal::ZERO;
        let (is_turned, mut is_reversed) = match (self.sign, way) {
            (Sign::Change, Some(way)) if is_unsigned => (
                is_below,
                !found.number.is_zero() && is_below != (way == Direction::Down),
            ),
            (Sign::Level, _) if is_unsigned => {
                let is_loss = subject.says("loss")
                    && !["income", "profit", "gain", "earnings"]
                        .iter()
                        .any(|own| subject.says(own));
                let is_two_sided = operands.iter().any(|own| own.fact.row.is_two_sided());
                let is_outgoing = subject.is_outgoing();
                (
                    if is_two_sided {
                        is_loss
                    } else {
                        is_below && is_outgoing
                    },
                    false,
                )
            }
            (Sign::Unsaid, _) => {
                let said = operands.first().is_some_and(|own| {
                    own.fact.direction == Some(Direction::Down)
                        || own.fact.row.all().any(|own| own.is_outgoing())
                });
                let is_meant = way == Some(Direction::Down) || subject.is_outgoing();
                (
                    if is_below {
                        is_unsigned && is_meant
                    } else {
                        !is_unsigned && said
                    },
                    false,
                )
            }
            _ => (false, false),
        };
        if let (Sign::Unsaid, [held], Some(way)) = (self.sign, &operands[..], way) {
            let is_alike = held.fact.role == subject.role
                && held.fact.role != crate::sentence::Role::Difference;
            is_reversed = is_alike && held.fact.direction.is_some_and(|own| own != way);
        }
        if is_turned {
            found.number = -found.number;
        }
        let fit = |claimed: &Amount| match (&self.working, found.value_in(claimed.unit)) {
            (Working::Figure(_), _) => claimed.fit(&found),
            (_, Some(value)) => claimed.fit_value(value, error),
            (_, None) => Fit::Differs,
        };
        let in_its_units = Amount { scale, ..claimed };
        let is_unsure = !matches!(claimed.unit, Unit::Money(_))
            && operands
                .iter()
                .any(|own| own.fact.scaling == Scaling::Perhaps);
        let is_in_its_units =
            claimed.scale == 0 && (is_unsure || is_bare && (subject.is_answer || subject.is_cell));
        let is_nearer = || {
            in_its_units.value().saturating_sub(found.value()).abs()
                < claimed.value().saturating_sub(found.value()).abs()
        };
        if is_in_its_units
            && (fit(&in_its_units) > fit(&claimed) || fit(&claimed) == Fit::Differs && is_nearer())
        {
            claimed = in_its_units;
        }
        let ends_early =
            |own: &Held| own.fact.period.day.is_some() && own.fact.period.month <= Some(2);
        let is_year_unsure = operands.iter().any(ends_early)
            && subject.periods.iter().any(|own| own.month.is_none());
        let is_scale_unknown =
            !is_ratio && claimed.scale > 0 && operands.iter().any(|own| !own.is_scale_known);
        let fit = match fit(&claimed) {
            Fit::Differs
                if is_scale_unknown
                    && found.value().abs() < claimed.value().abs() / Decimal::ONE_HUNDRED =>
            {
                Fit::Possible
            }
            // A year that ends in January goes by either number, as its company likes.
            Fit::Differs | Fit::Possible if is_year_unsure => Fit::Possible,
            _ if is_reversed && !is_year_unsure => Fit::Differs,
            _ if is_reversed => Fit::Possible,
            // Churn "improves" by falling.
            Fit::Differs
                if self.sign == Sign::Change
                    && way.is_none()
                    && !subject.is_answer
                    && !subject.is_cell
                    && claimed.covers(-found.value()) =>
            {
                Fit::Possible
            }
            fit => fit,
        };
        Some(Comparison {
            fit,
            reading: self.clone(),
            claimed,
            found,
            is_reversed,
            is_turned,
        })
    }

    /// With how far its operands' rounding may have moved it.
    fn amount(&self, claimed: &Amount) -> Option<(Amount, Decimal)> {
        if let Working::Figure(held) = self.working {
            return Some((held.amount, Decimal::ZERO));
        }
        let own = self.working.value()?;
        let unit = match claimed.unit {
            Unit::Percent | Unit::Times | Unit::None if own.is_ratio => claimed.unit,
            Unit::Money(_) | Unit::Measure(_) if own.is_ratio => Unit::None,
            Unit::Points if own.is_ratio => Unit::Percent,
            _ => own.unit,
        };
        let factor = if unit.is_share() {
            Decimal::ONE_HUNDRED
        } else {
            Decimal::ONE
        };
        let first = self.working.operands().first().map(|own| own.amount);
        let scale = first
            .filter(|first| !own.is_ratio && first.unit == unit)
            .map_or(0, |own| own.scale);
        let mut amount = Amount {
            scale,
            unit,
            ..Amount::default()
        };
        amount.number = amount.unscaled(own.value.checked_mul(factor)?);
        Some((amount, own.error.checked_mul(factor)?))
    }
}

impl<'a> Comparison<'a> {
    pub fn operands(&self) -> Vec<Held<'a>> {
        self.reading.working.operands()
    }

    pub fn value(&self) -> Decimal {
        self.found.value()
    }

    pub fn spots(&self) -> Vec<Spot> {
        let mut all = Vec::new();
        for spot in self.operands().iter().map(Held::spot) {
            if !all.contains(&spot) {
                all.push(spot);
            }
        }
        all
    }

    /// `text` is the claim's.
    pub fn tie(&self, mention: &Mention, text: &str) -> Tie {
        let working = self.working();
        let status = match self.fit {
            Fit::Agrees if working.is_some() => Status::Derived,
            Fit::Agrees => Status::Stated,
            Fit::Possible => Status::Untied,
            Fit::Differs => Status::Differs,
        };
        Tie {
            words: mention.quantity.bytes.clone(),
            status,
            working,
            evidence: self.spots(),
            faults: if status == Status::Differs {
                self.faults(mention, text)
            } else {
                Vec::new()
            },
            rivals: Vec::new(),
        }
    }

    fn working(&self) -> Option<String> {
        let mut own = self.found;
        if self.is_turned {
            own.number = -own.number;
        }
        let claimed = Amount {
            hedge: Hedge::None,
            ..self.claimed
        };
        let converted = match (own.unit, claimed.unit) {
            (Unit::Measure(one), Unit::Measure(other)) if one != other => own
                .value_in(claimed.unit)
                .map(|value| precise(&claimed, value).to_string()),
            _ => None,
        };
        let first = match &self.reading.working {
            Working::Figure(_) if converted.is_none() => return None,
            Working::Figure(_) => own.to_string(),
            working => {
                let decimals = if own.scale == claimed.scale {
                    claimed.number.scale()
                } else {
                    0
                };
                let like = Amount {
                    number: Decimal::new(0, decimals),
                    ..own
                };
                format!("{} = {}", working.shown(), precise(&like, own.value()))
            }
        };
        Some(Vec::from_iter([first].into_iter().chain(converted)).join(" = "))
    }

    fn faults(&self, mention: &Mention, text: &str) -> Vec<Fault> {
        let (claimed, found) = (self.claimed, self.found);
        let value = found.value_in(claimed.unit);
        let mut all = Vec::new();
        let word = mention.subject.way.clone().filter(|_| self.is_reversed);
        if let Some(((_, opposite), Some(words))) = word {
            all.push(Fault::for_word(text, words, opposite));
            if value.is_some_and(|value| claimed.covers(value)) {
                return all;
            }
        }
        let is_rescaled = value.is_some_and(|value| {
            let (one, two) = (value.abs(), claimed.value().abs());
            found.scale != claimed.scale
                && !one.is_zero()
                && (one / Decimal::from(200) > two || two / Decimal::from(200) > one)
        });
        let as_found = |like: Amount| match self.reading.working {
            Working::Figure(_) if like.scale == found.scale => found,
            _ => Amount {
                unit: found.unit,
                hedge: Hedge::None,
                ..like
            }
            .rewritten(found.value()),
        };
        let correction = match value {
            // Nobody writes "$4,663 thousand".
            Some(value) if !is_rescaled || claimed.scale == 0 && found.scale == 3 => mention
                .quantity
                .with_number(text, claimed.rewritten(value).number),
            Some(_) => {
                let unit = if found.unit == Unit::None {
                    claimed.unit
                } else {
                    found.unit
                };
                Amount {
                    unit,
                    ..as_found(Amount {
                        scale: found.scale,
                        ..claimed
                    })
                }
                .to_string()
            }
            None if claimed.scale > 0 => as_found(claimed).to_string(),
            None => as_found(Amount {
                scale: found.scale,
                ..claimed
            })
            .to_string(),
        };
        // After "more than", or as one end of a range, no other number alone makes it right.
        let is_replaceable = matches!(claimed.hedge, Hedge::None | Hedge::About)
            && !(claimed.unit == Unit::Times && mention.quantity.digits == mention.quantity.bytes)
            && matches!(found.hedge, Hedge::None | Hedge::About)
            && (!self.is_reversed || !all.is_empty());
        // A unit in words that stays as it is, is not what is wrong.
        let (mut words, mut correction) = (mention.quantity.bytes.clone(), correction);
        let after = &text[mention.quantity.digits.end..words.end];
        let is_unit = |(at, _): &(usize, &str)| declared(&after[*at..]).scale.is_none();
        if let Some((at, _)) = after.match_indices(' ').find(is_unit)
            && matches!(claimed.unit, Unit::Money(_) | Unit::Measure(_))
            && value.is_some()
            && let Some(rest) = correction.strip_suffix(&after[at..])
        {
            (words.end, correction) = (mention.quantity.digits.end + at, rest.to_owned());
        }
        all.push(Fault {
            words,
            correction: is_replaceable.then_some(correction),
        });
        all
    }
}

/// As `like` is written, with a decimal more for what is rounded and for every percentage.
fn precise(like: &Amount, value: Decimal) -> Amount {
    let mut own = *like;
    let exact = like.unscaled(value).normalize();
    let least = if like.unit == Unit::Percent {
        1
    } else {
        exact.scale().min(if exact.scale() > 2 { 1 } else { 2 })
    };
    own.number = Decimal::new(0, like.number.scale().max(least));
    own.rewritten(value)
}
