//! Writes a value as a quantity in the text is written, so that a correction changes nothing else.

use std::fmt;

use rust_decimal::{Decimal, RoundingStrategy};

use super::amount::Amount;
use super::marks::{Marks, decimal_mark};
use super::numeral::in_words;
use super::quantity::Quantity;
use super::units::{Currency, Unit, scale_name};

/// A correction is no further from its value than this share of it.
const CLOSE: Decimal = Decimal::from_parts(2, 0, 0, false, 2);
const MOST_DECIMALS: u32 = 6;

/// As `−5,280.5`.
pub fn grouped(number: Decimal) -> String {
    let sign = if number < Decimal::ZERO { "−" } else { "" };
    format!("{sign}{}", digits(number, '.', Some(',')))
}

fn digits(number: Decimal, decimal: char, group: Option<char>) -> String {
    let plain = number.abs().to_string();
    let (whole, decimals) = plain.split_once('.').unwrap_or((&plain, ""));
    let mut written = String::new();
    for (at, digit) in whole.char_indices() {
        written.extend(group.filter(|_| at > 0 && (whole.len() - at).is_multiple_of(3)));
        written.push(digit);
    }
    written.extend((!decimals.is_empty()).then_some(decimal));
    written + decimals
}

impl Amount {
    /// `value` at its scale and to its decimals, or to more where those would say too little.
    pub fn rewritten(&self, value: Decimal) -> Self {
        let exact = self.unscaled(value);
        let round = |decimals| {
            let mut own =
                exact.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero);
            own.rescale(decimals);
            own
        };
        let is_close = |own: &Decimal| own.saturating_sub(exact).abs() <= exact.abs() * CLOSE;
        let number = (self.number.scale()..=MOST_DECIMALS)
            .map(round)
            .find(is_close);
        Self {
            number: number.unwrap_or(exact.normalize()),
            ..*self
        }
    }
}

/// In full, as `$4,663 million`.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = scale_name(self.scale).map(|name| format!(" {name}"));
        let number = match (self.unit, &scale) {
            (Unit::Points, _) | (_, Some(_)) => self.number,
            _ => self.value(),
        };
        let sign = if number < Decimal::ZERO { "−" } else { "" };
        let (number, scale) = (grouped(number.abs()), scale.unwrap_or_default());
        match self.unit {
            Unit::None => write!(f, "{sign}{number}{scale}"),
            Unit::Money(Currency {
                sign: "$",
                code: Some(code),
            }) if code != "USD" => write!(f, "{sign}{code} {number}{scale}"),
            Unit::Money(own) => write!(f, "{sign}{}{number}{scale}", own.sign),
            Unit::Percent => write!(f, "{sign}{number}%"),
            Unit::Points if self.scale < 0 => write!(f, "{sign}{number} basis points"),
            Unit::Points => write!(f, "{sign}{number} percentage points"),
            Unit::Times => write!(f, "{sign}{number} times"),
            Unit::Measure(own) => write!(f, "{sign}{number}{scale} {}", own.name()),
        }
    }
}

impl Quantity {
    /// Its words in `text`, with `number` in place of its own.
    pub fn with_number(&self, text: &str, number: Decimal) -> String {
        let own = &text[self.digits.clone()];
        let is_spelt = !own.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        if is_spelt
            && self.digits == self.bytes
            && (self.amount.unit != Unit::None || self.amount.scale != 0)
        {
            return Amount {
                number,
                ..self.amount
            }
            .to_string();
        }
        let (decimal, usual) = decimal_mark(own)
            .unwrap_or(Marks::of([text]))
            .decimal_and_group();
        let spaced = own
            .chars()
            .find(|c| !is_spelt && (c.is_whitespace() || "'’".contains(*c)));
        let is_ungrouped = own.split(decimal).next().is_some_and(|whole| {
            whole.len() > 3 && whole.bytes().all(|byte| byte.is_ascii_digit())
        });
        let mut written = digits(number, decimal, spaced.or((!is_ungrouped).then_some(usual)));
        if let Some(word) = in_words(number).filter(|_| is_spelt) {
            word.clone_into(&mut written);
            if own.starts_with(char::is_uppercase) {
                written[..1].make_ascii_uppercase();
            }
        }
        let mut before = text[self.bytes.start..self.digits.start].to_owned();
        let mut after = text[self.digits.end..self.bytes.end].to_owned();
        match (self.amount.number < Decimal::ZERO, number < Decimal::ZERO) {
            (true, false) => {
                before = before.replace("minus ", "").replace("negative ", "");
                before.retain(|c| !"-−–(".contains(c));
                after.retain(|c| c != ')');
            }
            (false, true) if before.is_empty() => written.insert(0, '-'),
            (false, true) => before.insert(0, '-'),
            _ => {}
        }
        before + &written + &after
    }
}
