//! An amount, a percentage or a count, as a sentence writes it.

use std::ops::Range;

use rust_decimal::Decimal;

use super::amount::Amount;
use super::hedge::Hedge;
use super::numeral::Numeral;
use super::scan::Scan;
use super::units::{Currency, Dimension, Measure, Unit, scale};
use crate::wording::among;
use crate::words;

const MOST_SCALE: i32 = 12;
/// Each word with its number, its unit, and whether it is as often no figure at all.
pub(super) const WORDS: [(&str, i64, Unit, bool); 7] = [
    ("doubled doubling", 20, Unit::Times, false),
    ("tripled tripling trebled", 30, Unit::Times, false),
    ("quadrupled", 40, Unit::Times, false),
    ("halved halving", 5, Unit::Times, false),
    ("twice double", 20, Unit::Times, true),
    ("thrice triple", 30, Unit::Times, true),
    ("both pair couple duo twin twins", 20, Unit::None, true),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    /// With its sign, currency, scale and unit.
    pub bytes: Range<usize>,
    /// Those of the number alone.
    pub digits: Range<usize>,
    pub amount: Amount,
    /// The stem of the word after it, as in "40 lamps".
    pub noun: Option<String>,
    /// "One" and "both" can bear a figure out, but are as often mere words.
    pub is_idiom: bool,
}

const LASTING: &str = "aged after are for in is just last lasted lasts of spent take takes took was \
    well were";

impl Scan<'_> {
    /// The quantity that begins at `at`, and the word after it.
    pub(super) fn quantity(&self, at: usize) -> Option<(Quantity, usize)> {
        if let Some(found) = self.part(at).or_else(|| self.in_a_word(at)) {
            return Some(found);
        }
        let word = self.word(at);
        let letters = word.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
        let coded = Currency::named(&word[..letters], None);
        let skip = coded.map_or(0, |_| letters);
        let numeral = self.numeral(at, skip)?;
        let start = self.span(at).start;
        let end = self.span(numeral.next - 1).end;
        let is_ascii = self.written(at).is_ascii() && self.written(numeral.next - 1).is_ascii();
        let digits = match is_ascii {
            true => start + skip - usize::from(self.has_bare_point(at))..end - numeral.suffix.len(),
            false => start..end,
        };
        let mut own = Quantity {
            bytes: start.min(digits.start)..end,
            digits,
            amount: Amount {
                number: numeral.number,
                unit: coded.map_or(Unit::None, Unit::Money),
                ..Amount::default()
            },
            noun: None,
            is_idiom: false,
        };
        let first = self.read_before(at, &mut own);
        let next = self.read_after(&numeral, &mut own);
        own.amount.hedge = match (self.hedge(first), self.joined(next), self.joined(next + 1)) {
            (_, "or", "more") => Hedge::AtLeast,
            (_, "or", "less" | "fewer") => Hedge::AtMost,
            _ if self.text[own.bytes.end..].starts_with('+') => Hedge::AtLeast,
            // "Over five years" says during which, unless it says how long a thing took.
            (Hedge::Over, ..)
                if own.is_of_time()
                    && self.before(first, 1) == "over"
                    && !among(LASTING, self.before(first, 2)) =>
            {
                Hedge::About
            }
            (hedge, ..) => hedge,
        };
        own.is_idiom = word == "one" && next == at + 1 && own.amount.unit == Unit::None;
        let is_word = |word: &&str| word.starts_with(char::is_alphabetic) && *word != "per";
        own.noun = (own.noun.take()).or_else(|| {
            Some(self.joined(next))
                .filter(is_word)
                .and_then(words::term)
        });
        Some((own, next))
    }

    /// A fraction is a rough percentage, unless it is of a million or the like.
    fn part(&self, at: usize) -> Option<(Quantity, usize)> {
        let (above, below, mut next) = self.fraction(at)?;
        let share = Decimal::from(above) / Decimal::from(below);
        let whole = next + usize::from(self.joined(next) == "of");
        let is_of_one = among("a an", self.joined(whole));
        let mut amount = Amount {
            number: (share * Decimal::ONE_HUNDRED).round(),
            unit: Unit::Percent,
            hedge: self.hedge(at),
            scale: 0,
        };
        if is_of_one && let Some(scale) = scale(self.joined(whole + 1), false) {
            (amount.number, amount.scale) = (share.round_dp(2).normalize(), scale);
            (amount.unit, next) = (Unit::None, whole + 2);
        } else if is_of_one {
            let (measure, end) = self.measure(whole + 1, self.word(whole + 1))?;
            (amount.number, amount.unit) = (share.round_dp(2).normalize(), Unit::Measure(measure));
            next = end;
        } else if amount.hedge == Hedge::None {
            amount.hedge = Hedge::About;
        }
        Some((self.worded(at..next, amount, false), next))
    }

    fn in_a_word(&self, at: usize) -> Option<(Quantity, usize)> {
        let mut amount = Amount {
            number: Decimal::ONE,
            hedge: self.hedge(at),
            ..Amount::default()
        };
        if among("a an", self.word(at)) {
            let measure = Measure::named(self.joined(at + 1))?;
            amount.unit = Unit::Measure(measure);
            let is_unit = self.joined(at + 1).len() > 2 && self.joined(at + 1) != "second";
            return is_unit.then(|| (self.worded(at..at + 2, amount, true), at + 2));
        }
        let &(_, tenths, unit, is_idiom) = WORDS.iter().find(|own| among(own.0, self.word(at)))?;
        (amount.number, amount.unit) = (Decimal::new(tenths, 1), unit);
        if amount.hedge == Hedge::None && unit == Unit::Times {
            amount.hedge = Hedge::About;
        }
        let is_idiom = is_idiom && !(unit == Unit::Times && among("as that", self.joined(at + 1)));
        Some((self.worded(at..at + 1, amount, is_idiom), at + 1))
    }

    fn worded(&self, words: Range<usize>, amount: Amount, is_idiom: bool) -> Quantity {
        let bytes = self.span(words.start).start..self.span(words.end - 1).end;
        Quantity {
            digits: bytes.clone(),
            bytes,
            amount,
            noun: None,
            is_idiom,
        }
    }

    /// Takes in its currency and its sign, and gives its first word.
    fn read_before(&self, at: usize, own: &mut Quantity) -> usize {
        let (mut first, mut is_negative) = (at, false);
        let floor = self.span(at).start - self.gap(at).len();
        let before = |own: &Quantity| self.text.get(floor..own.bytes.start).unwrap_or("");
        let mut take_minus = |own: &mut Quantity| {
            let Some(rest) = before(own).strip_suffix(['-', '−', '–']) else {
                return;
            };
            let is_sign =
                |c: char| c.is_whitespace() || "(=:".contains(c) || Currency::signed(c).is_some();
            // "5 -7" is a range, and a dash with a space on one side only is a sign.
            let follows_number = self.before(at, 1).ends_with(char::is_numeric) && rest == " ";
            if !follows_number && (rest.ends_with(is_sign) || rest.is_empty() && at == 0) {
                (own.bytes.start, is_negative) = (floor + rest.len(), true);
            }
        };
        take_minus(own);
        let bare = before(own).trim_end_matches(|c: char| c.is_whitespace() || c == '(');
        let last = bare.char_indices().next_back();
        // The sign in "5 € 6 €" belongs to the number before it.
        let is_taken = self.before(at, 1).ends_with(char::is_numeric)
            && before(own).ends_with(' ')
            && bare.trim_start().chars().count() == 1
            && self.before(at, 1).len() != 4;
        let sign = last.and_then(|(byte, sign)| Some((byte, Currency::signed(sign)?)));
        if let Some((byte, currency)) = sign.filter(|_| !is_taken) {
            let named = Currency::named(self.before(at, 1), Some(currency)).filter(|_| byte == 0);
            own.amount.unit = Unit::Money(named.unwrap_or(currency));
            own.bytes.start = floor + byte;
            match named {
                Some(_) => (first, own.bytes.start) = (at - 1, self.span(at - 1).start),
                None => take_minus(own),
            }
        } else if matches!(bare, "" | ".")
            && self.before(at, 1).len() <= 3
            && let Some(currency) = Currency::named(self.before(at, 1), None)
        {
            own.amount.unit = Unit::Money(currency);
            (first, own.bytes.start) = (at - 1, self.span(at - 1).start);
        }
        if among("minus negative", self.before(first, 1)) && self.before(first, 2) != "or" {
            (first, is_negative) = (first - 1, true);
            own.bytes.start = self.span(first).start;
        }
        // In prose, "(347)" is an aside, and only "$(347)" and "(8)%" are surely below zero.
        let after = &self.text[own.bytes.end..];
        let is_bracketed = self.text[..own.digits.start].ends_with('(') && after.starts_with(')');
        let is_alone = self.len() == 1 || self.gap(at).ends_with(": (");
        if is_bracketed
            && (own.bytes.start < own.digits.start || after.starts_with(")%") || is_alone)
        {
            own.bytes = own.bytes.start.min(own.digits.start - 1)..own.bytes.end + 1;
            is_negative = true;
        }
        own.amount
            .number
            .set_sign_negative(is_negative && !own.amount.number.is_zero());
        first
    }

    /// Takes in its scale and its unit, and gives the word after it.
    fn read_after(&self, numeral: &Numeral, own: &mut Quantity) -> usize {
        let (mut next, mut suffix) = (numeral.next, &*numeral.suffix);
        let is_money = matches!(own.amount.unit, Unit::Money(_));
        let follows = |own: &Quantity, at: usize| {
            let gap = self.text.get(own.bytes.end..self.span(at).start);
            let is_joined = |gap: &str| matches!(gap.trim(), "" | "°" | "º") || gap == "-";
            gap.filter(|gap| is_joined(gap))
                .map_or("", |_| self.word(at))
        };
        // "4m people" are not metres.
        let counts = suffix == "m" && {
            let noun = self.joined(next);
            noun == "people"
                || noun.len() > 3 && noun.ends_with('s') && !among("across towards", noun)
        };
        if let Some(scale) = scale(suffix, is_money || counts) {
            (own.amount.scale, suffix) = (scale, "");
        }
        while suffix.is_empty()
            && let Some(more) = scale(follows(own, next), is_money)
            && own.amount.scale + more <= MOST_SCALE
        {
            own.amount.scale += more;
            (own.bytes.end, next) = (self.span(next).end, next + 1);
        }
        if is_money {
            return next;
        }
        let rest = &self.text[own.bytes.end..];
        let sign = rest.trim_start_matches([' ', '\u{a0}', '\u{202f}']);
        let mut take_sign = |unit: Unit, length: usize| {
            own.amount.unit = unit;
            own.bytes.end += rest.len() - sign.len() + length;
        };
        match sign.chars().next() {
            Some(mark @ ('%' | '％')) => take_sign(Unit::Percent, mark.len_utf8()),
            Some('×') if !sign[2..].trim_start().starts_with(char::is_numeric) => {
                take_sign(Unit::Times, 2)
            }
            Some(mark) if !sign[mark.len_utf8()..].starts_with(char::is_numeric) => {
                if let Some(currency) = Currency::signed(mark) {
                    take_sign(Unit::Money(currency), mark.len_utf8());
                }
            }
            _ => {}
        }
        let (at, first) = match suffix {
            "" => (next, follows(own, next)),
            suffix => (next - 1, suffix),
        };
        let is_percent = own.amount.unit == Unit::Percent;
        let money = |name| Currency::named(name, None).map(Unit::Money);
        let unit = match (first, self.joined(at + 1)) {
            ("point" | "points" | "pts", _) if is_percent => Some((Unit::Points, 0, 1)),
            _ if own.amount.unit != Unit::None || first.is_empty() => None,
            ("percentage" | "percent", "point" | "points") => Some((Unit::Points, 0, 2)),
            ("basis", "point" | "points") => Some((Unit::Points, -2, 2)),
            ("bp" | "bps", _) => Some((Unit::Points, -2, 1)),
            ("pp" | "ppt" | "ppts", _) => Some((Unit::Points, 0, 1)),
            ("per", "cent") => Some((Unit::Percent, 0, 2)),
            ("percent" | "pct" | "pc" | "prozent", _) => Some((Unit::Percent, 0, 1)),
            ("times" | "fold", _) => Some((Unit::Times, 0, 1)),
            ("x", _) if !suffix.is_empty() => Some((Unit::Times, 0, 1)),
            ("cents", _) => money("dollars").map(|unit| (unit, -2, 1)),
            ("p", _) if !suffix.is_empty() => money("gbp").map(|unit| (unit, -2, 1)),
            ("pence", _) => money("gbp").map(|unit| (unit, -2, 1)),
            ("us" | "u.s", "dollars") => money("usd").map(|unit| (unit, 0, 2)),
            _ => money(first).map(|unit| (unit, 0, 1)).or_else(|| {
                let (measure, end) = self.measure(at, first)?;
                Some((Unit::Measure(measure), 0, end - at))
            }),
        };
        match unit {
            Some((unit, scale, words)) => {
                (own.amount.unit, next) = (unit, at + words);
                own.amount.scale += scale;
                let raised = self.gap(next).chars().next().filter(|c| "²³".contains(*c));
                own.bytes.end = self.span(next - 1).end + raised.map_or(0, char::len_utf8);
            }
            None => own.noun = Some(suffix.to_owned()).filter(|own| !own.is_empty()),
        }
        next
    }
}

impl Quantity {
    pub fn is_of_time(&self) -> bool {
        matches!(self.amount.unit, Unit::Measure(own) if own.dimension() == Dimension::Time)
    }
}

/// In "10–15%" and "from $4 to $5 billion", the two ends share what only one of them says.
pub(super) fn join_ranges(text: &str, all: &mut [Quantity]) {
    for at in 1..all.len() {
        let [low, high] = &mut all[at - 1..=at] else {
            continue;
        };
        let between = text
            .get(low.bytes.end..high.bytes.start)
            .unwrap_or("")
            .trim();
        let mut earlier = text[..low.bytes.start].split_whitespace().rev();
        let opener = earlier.next().unwrap_or("").to_lowercase();
        let is_range = match between {
            "-" | "–" | "—" => true,
            "and" if opener == "between" => true,
            "to" if opener == "from" => earlier.next().is_some_and(|own| own.starts_with("rang")),
            // "Rose $5 million to $8 million" gives a change and a level.
            "to" => {
                let verb = if opener == "of" {
                    earlier.next().unwrap_or("")
                } else {
                    &opener
                };
                let moves = verb.ends_with("ed")
                    || among(
                        "by up down rose fell grew sank slid cut increase decrease rise fall drop growth",
                        verb,
                    );
                !moves && (low.amount.unit == Unit::None || low.amount.unit == high.amount.unit)
            }
            "and" | "or" => false,
            _ => continue,
        };
        let (one, two) = (&mut low.amount, &mut high.amount);
        let is_bare = low.bytes.end == low.digits.end;
        let is_alike = one.number.abs() < two.number.abs().saturating_mul(Decimal::TEN)
            && two.number.abs() < one.number.abs().saturating_mul(Decimal::ONE_HUNDRED);
        if is_bare
            && is_alike
            && (one.unit == Unit::None || two.unit == Unit::None || one.unit == two.unit)
        {
            one.scale = two.scale;
            match one.unit {
                Unit::None => one.unit = two.unit,
                unit if between != "and" || is_range => two.unit = unit,
                _ => {}
            }
            low.noun.clone_from(&high.noun);
        }
        if is_range && one.unit == two.unit && one.value() < two.value() && one.unit != Unit::Points
        {
            (one.hedge, two.hedge) = (Hedge::Range(two.value()), Hedge::Range(one.value()));
        }
    }
}
