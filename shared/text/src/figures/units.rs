//! What a number is of: currencies, scales and units of measure, and how a table declares them.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;
use uom::si::{
    area, energy, length, mass, power, thermodynamic_temperature, time, velocity, volume,
};
use uom::{ConstantOp, Conversion};

use super::marks::Marks;
use super::scan::Scan;
use crate::wording::among;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    None,
    Money(Currency),
    Percent,
    /// Percentage points. A basis point is one at a scale of −2.
    Points,
    Times,
    Measure(Measure),
}

impl Unit {
    pub fn is_share(self) -> bool {
        matches!(self, Self::Percent | Self::Points)
    }
}

/// A sign that several countries use is any of their currencies, until a code says which.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Currency {
    pub sign: &'static str,
    pub code: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Measure(usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Length,
    Area,
    Volume,
    Mass,
    Speed,
    Energy,
    Power,
    Temperature,
    Time,
}

/// What a title, a header or a label says of the numbers under it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Declared {
    pub scale: Option<i32>,
    pub unit: Unit,
}

/// The sign, the code, and the letters that may stand before the sign or the number.
const CODES: [(&str, &str, &str); 18] = [
    ("$", "USD", "usd us u.s"),
    ("$", "CAD", "cad c ca cdn"),
    ("$", "AUD", "aud a au"),
    ("$", "NZD", "nzd nz"),
    ("$", "HKD", "hkd hk"),
    ("$", "SGD", "sgd s"),
    ("$", "BRL", "brl r"),
    ("$", "MXN", "mxn mx"),
    ("€", "EUR", "eur euro euros"),
    ("£", "GBP", "gbp sterling"),
    ("¥", "JPY", "jpy yen"),
    ("¥", "CNY", "cny rmb yuan renminbi"),
    ("₹", "INR", "inr rs rupee rupees"),
    ("₩", "KRW", "krw"),
    ("CHF ", "CHF", "chf"),
    ("SEK ", "SEK", "sek"),
    ("NOK ", "NOK", "nok"),
    ("DKK ", "DKK", "dkk"),
];
const SCALES: [(i32, &str); 7] = [
    (2, "hundred"),
    (3, "thousand thousands k"),
    (5, "lakh lakhs lac lacs"),
    (6, "million millions mn mln mio mil millionen millones"),
    (7, "crore crores cr"),
    (9, "billion billions bn bln mrd milliarden milliards"),
    (12, "trillion trillions tn trn"),
];

type Size = fn() -> (f64, f64);

fn size<U: Conversion<f64, T = f64>>() -> (f64, f64) {
    (U::coefficient(), U::constant(ConstantOp::Add))
}

/// The first name is the one that is written. An underscore stands for a gap.
const MEASURES: [(Dimension, &str, Size); 47] = {
    use Dimension::*;
    use thermodynamic_temperature as heat;
    [
        (
            Speed,
            "km/h km_h kph kmh",
            size::<velocity::kilometer_per_hour>,
        ),
        (
            Speed,
            "mph miles_per_hour miles_an_hour",
            size::<velocity::mile_per_hour>,
        ),
        (Speed, "knots knot", size::<velocity::knot>),
        (
            Area,
            "km² km2 sq_km square_km square_kilometre square_kilometer",
            size::<area::square_kilometer>,
        ),
        (
            Area,
            "m² m2 sq_m sqm square_metre square_meter",
            size::<area::square_meter>,
        ),
        (Area, "sq_mi square_mile", size::<area::square_mile>),
        (
            Area,
            "sq_ft square_feet square_foot",
            size::<area::square_foot>,
        ),
        (Area, "hectares hectare ha", size::<area::hectare>),
        (Area, "acres acre", size::<area::acre>),
        (Length, "km kilometre kilometer", size::<length::kilometer>),
        (Length, "m metre meter", size::<length::meter>),
        (
            Length,
            "cm centimetre centimeter",
            size::<length::centimeter>,
        ),
        (
            Length,
            "mm millimetre millimeter",
            size::<length::millimeter>,
        ),
        (Length, "miles mile mi", size::<length::mile>),
        (Length, "yards yard yd", size::<length::yard>),
        (Length, "ft feet foot", size::<length::foot>),
        (Length, "inches inch", size::<length::inch>),
        (Volume, "litres litre liter l", size::<volume::liter>),
        (
            Volume,
            "ml millilitre milliliter",
            size::<volume::milliliter>,
        ),
        (
            Volume,
            "m³ m3 cubic_metre cubic_meter",
            size::<volume::cubic_meter>,
        ),
        (Volume, "gallons gallon", size::<volume::gallon>),
        (Mass, "tonnes tonne metric_ton", size::<mass::ton>),
        (Mass, "kg kilogram kilo", size::<mass::kilogram>),
        (Mass, "g gram", size::<mass::gram>),
        (Mass, "mg milligram", size::<mass::milligram>),
        (Mass, "µg μg mcg microgram", size::<mass::microgram>),
        (Mass, "lb", size::<mass::pound>),
        (Mass, "oz ounce", size::<mass::ounce>),
        (Energy, "kWh kilowatt_hour", size::<energy::kilowatt_hour>),
        (Energy, "MWh megawatt_hour", size::<energy::megawatt_hour>),
        (Energy, "GWh gigawatt_hour", size::<energy::gigawatt_hour>),
        (Energy, "TWh terawatt_hour", size::<energy::terawatt_hour>),
        (Power, "kW kilowatt", size::<power::kilowatt>),
        (Power, "MW megawatt", size::<power::megawatt>),
        (Power, "GW gigawatt", size::<power::gigawatt>),
        (Power, "hp horsepower", size::<power::horsepower>),
        (
            Temperature,
            "°C degrees_celsius degrees_c celsius",
            size::<heat::degree_celsius>,
        ),
        (
            Temperature,
            "°F degrees_fahrenheit degrees_f fahrenheit",
            size::<heat::degree_fahrenheit>,
        ),
        (Time, "ms millisecond", size::<time::millisecond>),
        (Time, "seconds second sec", size::<time::second>),
        (Time, "minutes minute min", size::<time::minute>),
        (Time, "hours hour hr", size::<time::hour>),
        (Time, "days day", size::<time::day>),
        (Time, "weeks week", || (size::<time::day>().0 * 7.0, 0.0)),
        (Time, "months month", || {
            (size::<time::year>().0 / 12.0, 0.0)
        }),
        (Time, "years year yr", size::<time::year>),
        (Time, "decades decade", || {
            (size::<time::year>().0 * 10.0, 0.0)
        }),
    ]
};

impl Currency {
    pub(super) fn signed(sign: char) -> Option<Self> {
        let (sign, ..) = CODES.iter().find(|own| own.0.chars().eq([sign]))?;
        Some(Self { sign, code: None })
    }

    /// Letters that are a word as well, as the "A" of "A$" is, need their `sign`.
    pub(super) fn named(word: &str, sign: Option<Self>) -> Option<Self> {
        if among("dollar dollars", word) {
            return Self::signed('$');
        }
        static NAMES: LazyLock<HashSet<&str>> =
            LazyLock::new(|| CODES.iter().flat_map(|own| own.2.split(' ')).collect());
        NAMES.get(word)?;
        let can_stand_alone = word.len() > 2 && word != "u.s" || word == "rs";
        let is_own = |own: &str| sign.map_or(can_stand_alone, |sign| sign.sign == own);
        let (sign, code, _) = CODES
            .iter()
            .find(|own| is_own(own.0) && among(own.2, word))?;
        let code = Some(*code);
        Some(Self { sign, code })
    }

    pub fn can_be(self, other: Self) -> bool {
        self.sign == other.sign
            && self
                .code
                .zip(other.code)
                .is_none_or(|(one, two)| one == two)
    }
}

impl Measure {
    pub fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
            let names = |(at, own): (usize, &(_, &'static str, _))| {
                own.1.split(' ').map(move |name| (name.to_lowercase(), at))
            };
            MEASURES.iter().enumerate().flat_map(names).collect()
        });
        let singular = name
            .strip_suffix('s')
            .filter(|rest| rest.len() > 1 && name != "has");
        BY_NAME
            .get(name)
            .or_else(|| BY_NAME.get(singular?))
            .copied()
            .map(Self)
    }

    pub fn dimension(self) -> Dimension {
        MEASURES[self.0].0
    }

    pub fn name(self) -> String {
        let mut names = MEASURES[self.0].1.split(' ');
        names.next().unwrap_or_default().replace('_', " ")
    }

    /// `value` of this unit, in `other`.
    pub fn convert(self, value: Decimal, other: Self) -> Option<Decimal> {
        let exact = |own: Self| {
            let (factor, offset) = MEASURES[own.0].2();
            Decimal::from_f64(factor).zip(Decimal::from_f64(offset))
        };
        let ((factor, offset), (other_factor, other_offset)) = (exact(self)?, exact(other)?);
        let base = value.checked_add(offset)?.checked_mul(factor)?;
        let converted = base.checked_div(other_factor)?.checked_sub(other_offset)?;
        (self.dimension() == other.dimension()).then_some(converted.round_sf(12)?.normalize())
    }
}

/// A power of ten. Without a currency, "5m" is five metres.
pub(super) fn scale(word: &str, is_money: bool) -> Option<i32> {
    match word {
        "m" | "mm" if is_money => Some(6),
        "b" if is_money => Some(9),
        "t" if is_money => Some(12),
        _ => SCALES
            .iter()
            .find(|own| among(own.1, word))
            .map(|own| own.0),
    }
}

pub fn scale_name(scale: i32) -> Option<&'static str> {
    let (_, names) = SCALES.iter().find(|own| own.0 == scale)?;
    names.split(' ').next()
}

/// As "(in millions)", "£000", "$M", "RMB’Million", "(%)" or "Weight, kg" do.
pub fn declared(text: &str) -> Declared {
    let (scan, mut found) = (Scan::new(text, Marks::Point), Declared::default());
    let mut money = text.chars().find_map(Currency::signed);
    for at in 0..scan.len() {
        let (word, gap) = (scan.word(at), scan.gap(at));
        let follows_number = scan.before(at, 1).starts_with(|c: char| c.is_ascii_digit())
            && gap.trim().is_empty()
            && scan.before(at, 1).len() != 4;
        // "RMB’Million" is one word, and so is "inthousands".
        let (head, tail) = word.split_once(['’', '\'']).unwrap_or(("", word));
        let code = tail.get(..3).filter(|_| tail.len() <= 6);
        let coded = code.and_then(|code| Some((Currency::named(code, None)?, &tail[3..])));
        let coded = coded.filter(|(_, rest)| *rest == "000" || scale(rest, true).is_some());
        let sign = scan.gap(at + 1).chars().next().and_then(Currency::signed);
        let named = (coded.map(|own| own.0))
            .or(Currency::named(head, None))
            .or(Currency::named(word, sign));
        let follows_money = gap.contains(|c| Currency::signed(c).is_some())
            || Currency::named(scan.before(at, 1), None).is_some()
            || named.is_some();
        money = named
            .filter(|own| own.code.is_some() || money.is_none())
            .or(money);
        let tail = coded.map_or(tail.strip_prefix("in").unwrap_or(tail), |own| own.1);
        let own = match tail {
            "000" | "000s" if !follows_number => Some(3),
            "k" | "cr" | "mil" if !follows_money && !gap.contains('(') => None,
            "1,000" if gap.ends_with('(') || scan.before(at, 1) == "x" || follows_money => Some(3),
            "m" | "b" if scan.written(at) != word && gap.ends_with('(') => scale(word, true),
            "hundred" => None,
            _ => scale(tail, follows_money).filter(|_| !follows_number),
        };
        found.scale = found.scale.or(own);
        let is_apart = gap.contains(['(', '[', ',']) || scan.before(at, 1) == "in" || at == 0;
        let ends = at + 1 == scan.len() || scan.gap(at + 1).contains([')', ']']);
        if let Some((measure, _)) = scan
            .measure(at, word)
            .filter(|_| is_apart && ends && own.is_none())
            && (at > 0 || word.len() > 1 && measure.dimension() != Dimension::Time)
        {
            found.unit = Unit::Measure(measure);
        }
    }
    let has_word = |list| (0..scan.len()).any(|at| among(list, scan.word(at)));
    let is_percent = |(at, _)| !text[..at].trim_end().ends_with(char::is_numeric);
    if has_word("pence cents") || text.contains("(p)") {
        let currency = Currency::signed(if has_word("cents") { '$' } else { '£' });
        (found.unit, found.scale) = (currency.map_or(Unit::None, Unit::Money), Some(-2));
    } else if has_word("bps bp") {
        (found.unit, found.scale) = (Unit::Points, Some(-2));
    } else if let Some(currency) = money {
        found.unit = Unit::Money(currency);
    } else if found.scale.is_none()
        && (text.match_indices('%').any(is_percent) || has_word("percent percentage pct"))
    {
        found.unit = Unit::Percent;
    }
    found
}

impl Scan<'_> {
    /// The unit whose name opens with `first`, in the word at `at`, and the word after it.
    pub(super) fn measure(&self, at: usize, first: &str) -> Option<(Measure, usize)> {
        let raised = self
            .gap(at + 1)
            .chars()
            .next()
            .filter(|c| "²³".contains(*c));
        let degree = if self.gap(at).contains(['°', 'º']) {
            "°"
        } else {
            ""
        };
        let mut name = format!("{degree}{first}");
        name.extend(raised);
        let mut found = Measure::named(&name).map(|own| (own, at + 1));
        for next in at + 1..at + 3 {
            if !matches!(self.gap(next), " " | "-" | "/" | ". ") || next >= self.len() {
                break;
            }
            name = format!("{name}_{}", self.word(next));
            found = Measure::named(&name).map(|own| (own, next + 1)).or(found);
        }
        found
    }
}
