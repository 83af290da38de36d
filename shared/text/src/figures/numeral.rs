//! A number without its surroundings, in digits or in words.

use rust_decimal::Decimal;

use super::marks::{Marks, decimal_mark};
use super::scan::Scan;
use crate::wording::among;

/// With the largest scale, more would not fit a decimal. Such a number names something.
const MOST_DIGITS: usize = 18;
const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh \
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
/// Those that a number in words can begin with.
pub(super) const WORDS: [&str; 4] = [UNITS, TENS, ORDINALS, "a an dozen half"];
const VULGAR: [(char, i64, i64); 6] = [
    ('½', 1, 2),
    ('¼', 1, 4),
    ('¾', 3, 4),
    ('⅓', 1, 3),
    ('⅔', 2, 3),
    ('⅛', 1, 8),
];

pub(super) struct Numeral {
    pub number: Decimal,
    /// The letters that are written on to it, as in "30km".
    pub suffix: String,
    /// The word after it.
    pub next: usize,
}

fn parse(digits: &str, marks: Marks) -> Option<Decimal> {
    let (decimal, group) = decimal_mark(digits).unwrap_or(marks).decimal_and_group();
    let (whole, decimals) = digits.split_once(decimal).unwrap_or((digits, ""));
    // India groups by twos above the last three.
    let mut groups = whole.split(group).skip(1).map(str::len).collect::<Vec<_>>();
    let is_grouped = groups.pop().is_none_or(|last| last == 3)
        && groups.iter().all(|length| matches!(length, 2 | 3));
    let all = whole.replace(group, "") + decimals;
    let mantissa = (all.parse().ok()).filter(|_| is_grouped && all.len() <= MOST_DIGITS)?;
    Decimal::try_new(mantissa, decimals.len() as u32).ok()
}

/// Below twenty, where one word does.
pub(super) fn in_words(number: Decimal) -> Option<&'static str> {
    let whole = usize::try_from(number)
        .ok()
        .filter(|_| number.fract().is_zero())?;
    UNITS.split(' ').nth(whole)
}

fn position(list: &str, word: &str) -> Option<u32> {
    (0..)
        .zip(list.split(' '))
        .find(|own| own.1 == word)
        .map(|own| own.0)
}

impl Scan<'_> {
    /// `skip` is the length of a currency's code that the digits are written on to.
    pub(super) fn numeral(&self, at: usize, skip: usize) -> Option<Numeral> {
        let word = self.word(at).get(skip..)?;
        let is_part = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        let (digits, mut suffix) = word.split_at(word.find(|c| !is_part(c)).unwrap_or(word.len()));
        let vulgar = VULGAR.iter().find(|own| suffix.starts_with(own.0));
        if digits.is_empty() && vulgar.is_none() {
            return self.spelt(at);
        }
        let (mut digits, mut next) = (digits.to_owned(), at + 1);
        let can_be_grouped = digits.len() <= 3 && !digits.contains(['.', ',']);
        while can_be_grouped
            && suffix.is_empty()
            && !digits.contains(['.', ','])
            && matches!(
                self.gap(next),
                " " | "\u{a0}" | "\u{202f}" | "\u{2009}" | "'" | "’"
            )
        {
            let word = self.word(next);
            let (group, rest) = word.split_at(word.find(|c| !is_part(c)).unwrap_or(word.len()));
            if group.find(['.', ',']).unwrap_or(group.len()) != 3 || group.len() == 7 {
                break;
            }
            (digits, suffix, next) = (digits + group, rest, next + 1);
        }
        // "1/2 cup" and "1 1/2 cups".
        let is_mixed = self.gap(at + 1) == " " && suffix.is_empty() && next == at + 1;
        let slashed = [Some((at, "0")), is_mixed.then_some((at + 1, &*digits))]
            .into_iter()
            .flatten();
        for (at, whole) in
            slashed.filter(|own| self.gap(own.0 + 1) == "/" && !self.joined(own.0 + 2).is_empty())
        {
            if let (Ok(whole), Ok(above), Ok(below @ (2 | 3 | 4 | 8))) = (
                whole.parse::<u16>(),
                self.word(at).parse::<u8>(),
                self.word(at + 1).parse::<u8>(),
            ) && above < below
            {
                let part = (Decimal::from(above) / Decimal::from(below))
                    .round_dp(3)
                    .normalize();
                return Some(Numeral {
                    number: Decimal::from(whole) + part,
                    suffix: String::new(),
                    next: at + 2,
                });
            }
        }
        if self.has_bare_point(at) && !digits.contains(['.', ',']) {
            digits.insert_str(0, "0.");
        }
        let mut number = match vulgar {
            Some(_) if digits.is_empty() => Decimal::ZERO,
            _ => parse(&digits, self.marks)?,
        };
        if let Some(&(sign, above, below)) = vulgar {
            number += (Decimal::from(above) / Decimal::from(below))
                .round_dp(3)
                .normalize();
            suffix = &suffix[sign.len_utf8()..];
        }
        Some(Numeral {
            number,
            suffix: suffix.to_owned(),
            next,
        })
    }

    /// As in "p < .05" and "$.50".
    pub(super) fn has_bare_point(&self, at: usize) -> bool {
        let rest = self.gap(at).strip_suffix('.');
        rest.is_some_and(|rest| {
            at == 0 && rest.is_empty() || rest.ends_with([' ', '$', '(', '-', '<', '='])
        })
    }

    /// Up to the hundreds. A larger word is a scale, unless more words of the number follow it.
    fn spelt(&self, at: usize) -> Option<Numeral> {
        let (mut number, mut next) = self.hundreds(at)?;
        if self.joined(next) == "thousand" {
            let rest = next + 1 + usize::from(self.joined(next + 1) == "and");
            if let Some((more, end)) = self
                .hundreds(rest)
                .filter(|_| !self.joined(rest).is_empty())
            {
                (number, next) = (number * 1_000 + more, end);
            }
        }
        let mut number = Decimal::from(number);
        if [next, next + 1, next + 2].map(|at| self.joined(at)) == ["and", "a", "half"] {
            (number, next) = (number + Decimal::new(5, 1), next + 3);
        } else if [next, next + 1].map(|at| self.joined(at)) == ["and", "half"]
            && self.joined(next + 2) != "of"
        {
            (number, next) = (number + Decimal::new(5, 1), next + 2);
        }
        Some(Numeral {
            number,
            suffix: String::new(),
            next,
        })
    }

    fn hundreds(&self, at: usize) -> Option<(u32, usize)> {
        let is_one = self.word(at) == "a"
            && among(
                "hundred thousand million billion trillion dozen",
                self.joined(at + 1),
            );
        let (mut number, mut next) = match self.word(at) {
            _ if is_one => (1, at + 1),
            "dozen" => (12, at + 1),
            _ => self.tens(at)?,
        };
        match self.joined(next) {
            "dozen" => (number, next) = (number * 12, next + 1),
            "hundred" => {
                (number, next) = (number * 100, next + 1);
                let rest = next + usize::from(self.joined(next) == "and");
                if let Some((more, end)) = self.tens(rest).filter(|_| !self.joined(rest).is_empty())
                {
                    (number, next) = (number + more, end);
                }
            }
            _ => {}
        }
        Some((number, next))
    }

    fn tens(&self, at: usize) -> Option<(u32, usize)> {
        let Some(tens) = position(TENS, self.word(at)).map(|tens| 20 + 10 * tens) else {
            return Some((position(UNITS, self.word(at))?, at + 1));
        };
        Some(match position(UNITS, self.joined(at + 1)) {
            Some(units @ 1..=9) => (tens + units, at + 2),
            _ => (tens, at + 1),
        })
    }

    /// Its rank, and the word after it.
    pub(super) fn ordinal(&self, at: usize) -> Option<(u32, usize)> {
        let word = self.word(at);
        if let Some(rank) = position(ORDINALS, word) {
            return Some((rank + 1, at + 1));
        }
        if let Some(tens) = position(TENS, word) {
            let units = position(ORDINALS, self.joined(at + 1)).filter(|units| *units < 9)?;
            return Some((21 + 10 * tens + units, at + 2));
        }
        let digits = ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|end| word.strip_suffix(end))?;
        Some((digits.replace(',', "").parse().ok()?, at + 1))
    }

    /// "Two-thirds", "half of", "3/4 of" or "one in five": its two numbers, and the word after it.
    pub(super) fn fraction(&self, at: usize) -> Option<(u32, u32, usize)> {
        let small = |at| (self.tens(at).map(|own| own.0)).or(self.word(at).parse().ok());
        let (word, second) = (self.word(at), self.joined(at + 1));
        if word == "half" {
            let is_period = among(
                "first second 1st 2nd latter last other a",
                self.before(at, 1),
            );
            return (!is_period && among("of the its their a an all", second)).then_some((
                1,
                2,
                at + 1,
            ));
        }
        let above = small(at).or((word == "a").then_some(1))?;
        let (below, next) = match second {
            "in" if word == "one" => (
                small(at + 2).filter(|_| self.joined(at + 3) != "of")?,
                at + 3,
            ),
            _ if self.gap(at + 1) == "/" && self.joined(at + 2) == "of" => (small(at + 1)?, at + 2),
            "half" => (2, at + 2),
            "quarter" | "quarters" => (4, at + 2),
            _ => (
                position(ORDINALS, second.trim_end_matches('s'))? + 1,
                at + 2,
            ),
        };
        // "A third album", "a quarter earlier" and "three quarters in a row" are none.
        let is_part = self.gap(at + 1) == "-" && self.gap(next) != "-"
            || second == "in"
            || self.joined(next) == "of"
            || among("by", self.before(at, 1)) && self.joined(next).len() <= 4;
        let agrees = second == "in" || second.is_empty() || second.ends_with('s') == (above > 1);
        (is_part && agrees && above < below && below <= 100 && second != "second")
            .then_some((above, below, next))
    }
}
