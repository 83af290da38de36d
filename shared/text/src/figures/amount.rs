//! A quantity's value, and when one value bears out another.

use rust_decimal::Decimal;

use super::hedge::Hedge;
use super::units::Unit;

/// The most that a figure of one digit and zeros may be off, as a share of itself, and the most after "about".
const ROUNDING: Decimal = Decimal::from_parts(1, 0, 0, false, 2);
const ABOUT: Decimal = Decimal::from_parts(10, 0, 0, false, 2);
const HALF: Decimal = Decimal::from_parts(5, 0, 0, false, 1);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Amount {
    /// As written, with its decimals and without its scale.
    pub number: Decimal,
    /// A power of ten.
    pub scale: i32,
    pub unit: Unit,
    pub hedge: Hedge,
}

/// How well a source's value bears out a claimed one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Differs,
    /// The source is too rough to tell.
    Possible,
    Agrees,
}

fn scaled(number: Decimal, scale: i32) -> Decimal {
    let power = Decimal::from(10_i64.pow(scale.unsigned_abs().min(18)));
    match scale < 0 {
        true => number / power,
        false => number.saturating_mul(power),
    }
}

impl Amount {
    pub fn value(&self) -> Decimal {
        scaled(self.number, self.scale)
    }

    /// `value` at this amount's scale.
    pub fn unscaled(&self, value: Decimal) -> Decimal {
        scaled(value, -self.scale)
    }

    /// Half of the last digit that is written.
    pub fn rounding(&self) -> Decimal {
        scaled(Decimal::new(1, self.number.scale()), self.scale) * HALF
    }

    /// The size of the last digit, trailing zeros aside.
    fn round_step(&self) -> Decimal {
        let digits = self.number.mantissa().unsigned_abs().to_string();
        let zeros = match self.number.scale() == 0 && !self.number.is_zero() {
            true => digits.len() - digits.trim_end_matches('0').len(),
            false => return self.rounding() * Decimal::TWO,
        };
        scaled(Decimal::ONE, self.scale + zeros as i32)
    }

    /// How far the true value may lie from the written one, on a side that its hedge does not open.
    pub fn slack(&self) -> Decimal {
        let size = self.value().abs();
        let is_round = self.number.abs() >= Decimal::ONE_HUNDRED && self.unit != Unit::Percent;
        let slack = match self.hedge {
            Hedge::About | Hedge::Nearly | Hedge::JustOver => self.round_step().min(size * ABOUT),
            // 800 is no way to write 836, as 1,200 is to write 1,234.
            _ if is_round && self.round_step() * Decimal::TEN > size => size * ROUNDING,
            _ if is_round => self.round_step() * HALF,
            _ => Decimal::ZERO,
        };
        slack.max(self.rounding())
    }

    /// Whether it is a fair way to write `value`.
    pub fn covers(&self, value: Decimal) -> bool {
        let own = self.value();
        let is_near = value.saturating_sub(own).abs() <= self.slack();
        // "More than −5" is rare, and "a fall of more than 5" is not.
        let (own, value) = match own < Decimal::ZERO && self.hedge.is_above().is_some() {
            true => (-own, -value),
            false => (own, value),
        };
        match self.hedge {
            Hedge::None | Hedge::About => is_near,
            Hedge::Nearly => is_near && value <= own,
            Hedge::JustOver => is_near && value >= own,
            Hedge::Over => value > own,
            Hedge::AtLeast => value >= own,
            Hedge::Under => value < own,
            Hedge::AtMost => value <= own,
            Hedge::Range(end) => is_near || (own.min(end)..=own.max(end)).contains(&value),
        }
    }

    /// Against a value that may be off by `error`.
    pub fn fit_value(&self, value: Decimal, error: Decimal) -> Fit {
        // Two roundings that only touch, as those of 5 and 6 do, share no value.
        let error = error.saturating_mul(Decimal::new(999, 3));
        let (low, high) = (value.saturating_sub(error), value.saturating_add(error));
        if self.covers(value) {
            Fit::Agrees
        } else if self.covers(low) || self.covers(high) || (low..=high).contains(&self.value()) {
            Fit::Possible
        } else {
            Fit::Differs
        }
    }

    /// Against a source's amount, of a unit that can be its own.
    pub fn fit(&self, source: &Self) -> Fit {
        let Some(value) = source.value_in(self.unit) else {
            return Fit::Differs;
        };
        let sides = (self.hedge.is_above(), source.hedge.is_above());
        if matches!(sides, (Some(one), Some(other)) if one != other) {
            return match source.covers(self.value()) && value != self.value() {
                true => Fit::Possible,
                false => Fit::Differs,
            };
        }
        let is_range = |own: &Self| matches!(own.hedge, Hedge::Range(_));
        let own = match is_range(source) && is_range(self) {
            true => Self {
                hedge: Hedge::None,
                ..*self
            },
            false => *self,
        };
        let rougher = Self {
            number: source.unscaled(source.value().saturating_add(source.slack())),
            ..*source
        };
        let error =
            (rougher.value_in(self.unit)).map_or(Decimal::ZERO, |far| far.saturating_sub(value));
        match own.fit_value(value, error.abs()) {
            // One end of a range is not all of it.
            Fit::Agrees if is_range(source) && matches!(self.hedge, Hedge::None | Hedge::About) => {
                Fit::Possible
            }
            _ if source.hedge != Hedge::None && value == self.value() => Fit::Agrees,
            Fit::Differs if source.hedge != Hedge::None && source.covers(self.value()) => {
                Fit::Possible
            }
            fit => fit,
        }
    }

    /// `None` when it cannot be of that unit. A number without one can be of any but a percentage.
    pub fn value_in(&self, unit: Unit) -> Option<Decimal> {
        let is_alike = match (self.unit, unit) {
            (Unit::Measure(own), Unit::Measure(other)) if own != other => {
                return own.convert(self.value(), other);
            }
            (Unit::Money(own), Unit::Money(other)) => own.can_be(other),
            (Unit::None, other) | (other, Unit::None) => other != Unit::Percent,
            (own, other) => own == other,
        };
        is_alike.then(|| self.value())
    }
}
