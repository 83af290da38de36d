//! Arithmetic on figures of the sources, in exact decimals, and how it is shown.

use rust_decimal::{Decimal, MathematicalOps};
use tribunal_text::figures::{Amount, Hedge, Unit, grouped, scale_name};

use crate::sources::Held;

#[derive(Debug, Clone)]
pub(crate) enum Working<'a> {
    Figure(Held<'a>),
    /// A count or a constant, which is exact.
    Number(Decimal),
    Sum(Vec<Self>),
    Difference(Box<[Self; 2]>),
    Product(Box<[Self; 2]>),
    Quotient(Box<[Self; 2]>),
    Root(Box<Self>, u32),
    /// Without its sign.
    Size(Box<Self>),
}

/// A percentage is a fraction here.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Value {
    pub value: Decimal,
    /// How far the rounding of its operands may have moved it.
    pub error: Decimal,
    pub unit: Unit,
    /// It is one figure over another of its kind.
    pub is_ratio: bool,
}

fn fraction(value: Decimal, unit: Unit) -> Decimal {
    match unit {
        Unit::Percent | Unit::Points => value / Decimal::ONE_HUNDRED,
        _ => value,
    }
}

impl Value {
    fn plus(self, other: Self, sign: Decimal) -> Option<Self> {
        let (value, error) = match (self.unit, other.unit) {
            (one, two) if one.is_share() || two.is_share() => {
                // A nil, or the 1 in "1 + 5%", goes with a percentage.
                let is_plain = |own: Self| {
                    own.unit.is_share() || own.unit == Unit::None && own.value.abs() <= Decimal::ONE
                };
                (is_plain(self) && is_plain(other)).then_some((other.value, other.error))?
            }
            _ => {
                let amount = |number| Amount {
                    number,
                    unit: other.unit,
                    ..Amount::default()
                };
                (amount(other.value).value_in(self.unit)?, other.error)
            }
        };
        Some(Self {
            value: self.value.checked_add(value * sign)?,
            error: self.error.checked_add(error)?,
            unit: if self.unit == Unit::None {
                other.unit
            } else {
                self.unit
            },
            is_ratio: self.is_ratio,
        })
    }
}

impl<'a> Working<'a> {
    pub fn minus(self, other: Self) -> Self {
        Self::Difference(Box::new([self, other]))
    }

    pub fn over(self, other: Self) -> Self {
        Self::Quotient(Box::new([self, other]))
    }

    pub fn times(self, other: Self) -> Self {
        Self::Product(Box::new([self, other]))
    }

    pub fn sum(mut all: Vec<Self>) -> Self {
        if all.len() == 1 {
            all.remove(0)
        } else {
            Self::Sum(all)
        }
    }

    pub fn mean(all: Vec<Self>) -> Self {
        let count = Self::Number(all.len().into());
        Self::Sum(all).over(count)
    }

    /// As a share of `self`.
    pub fn growth_to(self, later: Self) -> Self {
        later.minus(self.clone()).over(self)
    }

    pub fn size(self) -> Self {
        match self.value().is_some_and(|own| own.value < Decimal::ZERO) {
            true => Self::Size(Box::new(self)),
            false => self,
        }
    }

    pub fn operands(&self) -> Vec<Held<'a>> {
        match self {
            Self::Figure(held) => vec![*held],
            Self::Number(_) => Vec::new(),
            Self::Sum(all) => all.iter().flat_map(Self::operands).collect(),
            Self::Difference(pair) | Self::Product(pair) | Self::Quotient(pair) => {
                pair.iter().flat_map(Self::operands).collect()
            }
            Self::Root(own, _) | Self::Size(own) => own.operands(),
        }
    }

    /// `None` for a division by nothing, for units that do not go together, and for an operand
    /// that is only a limit.
    pub fn value(&self) -> Option<Value> {
        let both = |pair: &[Self; 2]| pair[0].value().zip(pair[1].value());
        Some(match self {
            Self::Figure(Held { amount, .. })
                if amount.hedge.is_open() || matches!(amount.hedge, Hedge::Range(_)) =>
            {
                return None;
            }
            Self::Figure(Held { amount, fact, .. }) => Value {
                value: fraction(amount.value(), amount.unit),
                error: match fact.cell {
                    Some(_) => fraction(amount.rounding(), amount.unit),
                    // What a sentence counts, it counts exactly.
                    None if amount.unit == Unit::None
                        && amount.slack() * Decimal::TWO == Decimal::ONE =>
                    {
                        Decimal::ZERO
                    }
                    None => fraction(amount.slack(), amount.unit),
                },
                unit: amount.unit,
                is_ratio: false,
            },
            Self::Number(value) => Value {
                value: *value,
                error: Decimal::ZERO,
                unit: Unit::None,
                is_ratio: false,
            },
            Self::Sum(all) => {
                let (first, rest) = all.split_first()?;
                rest.iter().try_fold(first.value()?, |sum, own| {
                    sum.plus(own.value()?, Decimal::ONE)
                })?
            }
            Self::Difference(pair) => {
                let (one, two) = both(pair)?;
                let own = one.plus(two, Decimal::NEGATIVE_ONE)?;
                let is_points = one.unit == Unit::Percent && two.unit == Unit::Percent;
                Value {
                    unit: if is_points { Unit::Points } else { own.unit },
                    ..own
                }
            }
            Self::Product(pair) => {
                let (one, two) = both(pair)?;
                let spread = |a: Value, b: Value| a.value.abs().checked_mul(b.error);
                Value {
                    value: one.value.checked_mul(two.value)?,
                    error: spread(one, two)?.checked_add(spread(two, one)?)?,
                    unit: if matches!(one.unit, Unit::None | Unit::Percent) {
                        two.unit
                    } else {
                        one.unit
                    },
                    is_ratio: one.is_ratio && two.is_ratio,
                }
            }
            Self::Quotient(pair) => {
                let (one, mut two) = both(pair)?;
                if let (Unit::Measure(own), Unit::Measure(other)) = (one.unit, two.unit) {
                    two.value = other.convert(two.value, own).unwrap_or(two.value);
                }
                if matches!((one.unit, two.unit), (Unit::Money(own), Unit::Money(other)) if !own.can_be(other))
                {
                    return None;
                }
                let value = one.value.checked_div(two.value)?;
                let spread = one.error.checked_add(value.abs().checked_mul(two.error)?)?;
                let is_count = matches!(pair[1], Self::Number(_));
                let keeps_unit = is_count || two.unit == Unit::Percent && !one.unit.is_share();
                Value {
                    value,
                    error: spread.checked_div(two.value.abs())?,
                    unit: if keeps_unit { one.unit } else { Unit::None },
                    is_ratio: if keeps_unit { one.is_ratio } else { true },
                }
            }
            Self::Root(own, degree) => {
                let own = own.value().filter(|own| own.value > Decimal::ZERO)?;
                let degree = Decimal::from(*degree);
                let value = own.value.checked_powd(Decimal::ONE.checked_div(degree)?)?;
                let error = value
                    .checked_mul(own.error)?
                    .checked_div(own.value.checked_mul(degree)?)?;
                Value {
                    value,
                    error,
                    ..own
                }
            }
            Self::Size(own) => {
                let own = own.value()?;
                Value {
                    value: own.value.abs(),
                    ..own
                }
            }
        })
    }

    /// As `(5,280 − 4,400) ÷ 4,400`. A scale is named only where the operands' differ.
    pub fn shown(&self) -> String {
        let operands = self.operands();
        let mut scales = operands
            .iter()
            .filter(|own| own.amount.unit != Unit::Percent)
            .map(|own| own.amount.scale);
        let first = scales.next();
        self.written(scales.any(|own| Some(own) != first))
    }

    fn written(&self, with_scales: bool) -> String {
        const MOST_SHOWN: usize = 12;
        let term = |own: &Self| match own {
            Self::Sum(_) | Self::Difference(_) => format!("({})", own.written(with_scales)),
            _ => match own.written(with_scales) {
                signed if signed.starts_with('−') => format!("({signed})"),
                plain => plain,
            },
        };
        let factor = |own: &Self| match own {
            Self::Product(_) | Self::Quotient(_) => format!("({})", own.written(with_scales)),
            _ => term(own),
        };
        match self {
            Self::Figure(Held { amount, .. }) => match (amount.unit, scale_name(amount.scale)) {
                (Unit::Percent | Unit::Points, _) => amount.to_string(),
                (_, Some(scale)) if with_scales => format!("{} {scale}", grouped(amount.number)),
                _ if with_scales => grouped(amount.value()),
                _ => grouped(amount.number),
            },
            Self::Number(number) => grouped(*number),
            Self::Sum(all) if all.len() > MOST_SHOWN => {
                format!(
                    "{} + {} + … ({} in all)",
                    term(&all[0]),
                    term(&all[1]),
                    all.len()
                )
            }
            Self::Sum(all) => Vec::from_iter(all.iter().map(term)).join(" + "),
            Self::Difference(pair) => {
                format!("{} − {}", pair[0].written(with_scales), term(&pair[1]))
            }
            Self::Product(pair) => format!("{} × {}", term(&pair[0]), factor(&pair[1])),
            Self::Quotient(pair) => format!("{} ÷ {}", term(&pair[0]), factor(&pair[1])),
            Self::Root(own, degree) => format!("{}^(1/{degree})", factor(own)),
            Self::Size(own) => match &**own {
                Self::Figure(_) => own.written(with_scales).replacen('−', "", 1),
                Self::Difference(pair) => {
                    format!("{} − {}", pair[1].written(with_scales), term(&pair[0]))
                }
                _ => format!("|{}|", own.written(with_scales)),
            },
        }
    }
}

impl Working<'_> {
    /// A fall that was worked as "earlier − later", as the change that it is.
    pub fn turned(self) -> Option<Self> {
        match self {
            Self::Difference(pair) if !matches!(pair[1], Self::Number(_)) => {
                let [one, two] = *pair;
                Some(two.minus(one))
            }
            Self::Quotient(pair) => {
                let [one, two] = *pair;
                Some(one.turned()?.over(two))
            }
            _ => None,
        }
    }
}
