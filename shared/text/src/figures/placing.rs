//! Figures that say when or which: the parts of a date, ranks, and numbers that name something.

use std::ops::Range;

use super::hedge::Hedge;
use super::scan::Scan;
use super::units::{Currency, Unit};
use crate::wording::among;
use crate::words;

pub(super) const MONTHS: &str =
    "january february march april may june july august september october november december";
pub(super) const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// How many years "about" allows on each side.
const ABOUT: u32 = 5;

#[derive(Debug, Clone, PartialEq)]
pub struct Placing {
    pub bytes: Range<usize>,
    pub place: Place,
    pub value: u32,
    pub hedge: Hedge,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    Year,
    Decade,
    Half,
    Quarter,
    /// The length of a period, as in "nine months ended".
    Months,
    Month,
    Day,
    Weekday,
    /// With the stem of the word after it, as in "third album".
    Rank(Option<String>),
    /// As "3.2.1", "10:30" or the number of "COVID-19", as written.
    Name(String),
}

impl Placing {
    pub fn is_date(&self) -> bool {
        !matches!(self.place, Place::Rank(_) | Place::Name(_))
    }

    /// Whether `source` bears it out.
    pub fn agrees(&self, source: &Self) -> bool {
        let allows = |one: &Self, other: &Self| match one.hedge {
            Hedge::Over | Hedge::AtLeast => other.value >= one.value,
            Hedge::Under | Hedge::AtMost => other.value <= one.value,
            Hedge::About if one.place == Place::Year => one.value.abs_diff(other.value) <= ABOUT,
            _ => one.value == other.value,
        };
        match (&self.place, &source.place) {
            (Place::Decade, Place::Year | Place::Decade) => {
                let span = if self.value.is_multiple_of(100) {
                    100
                } else {
                    10
                };
                (self.value..self.value + span).contains(&source.value)
                    || self.value % 100 == source.value % 100 && self.value.min(source.value) < 100
            }
            (Place::Rank(_), Place::Rank(_) | Place::Day | Place::Quarter | Place::Half)
            | (Place::Day | Place::Quarter | Place::Half, Place::Rank(_)) => {
                self.value == source.value
            }
            (own, other) => {
                own == other
                    && (allows(self, source) || self.hedge != source.hedge && allows(source, self))
            }
        }
    }
}

fn year(word: &str) -> Option<u32> {
    let year = word.parse().ok().filter(|_| word.len() == 4)?;
    (1000..2100).contains(&year).then_some(year)
}

/// Of two digits or of four.
fn short_year(word: &str) -> Option<u32> {
    let short = word.parse::<u32>().ok().filter(|_| word.len() == 2);
    year(word).or(short.map(|own| own + if own < 70 { 2000 } else { 1900 }))
}

fn day(word: &str) -> Option<u32> {
    let digits = word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']);
    digits
        .parse()
        .ok()
        .filter(|day| (1..=31).contains(day) && word.len() <= 4 && !word.ends_with('s'))
}

impl Scan<'_> {
    /// Adds those that begin at `at`, and gives the word after them.
    pub(super) fn placings(&self, at: usize, all: &mut Vec<Placing>) -> Option<usize> {
        let (parts, next) = (self.numeric_date(at))
            .or_else(|| self.fiscal(at))
            .or_else(|| self.single(at).map(|(part, next)| (vec![part], next)))?;
        let hedge = match self.before(at, 1) {
            "after" => Hedge::AtLeast,
            "before" => Hedge::AtMost,
            "over" | "under" | "within" => Hedge::None,
            _ => self.hedge(at),
        };
        all.extend(parts.into_iter().map(|(place, value)| Placing {
            bytes: self.span(at).start..self.span(next - 1).end,
            place,
            value,
            hedge,
        }));
        Some(next)
    }

    /// Where the order of day and month cannot be told, the date is a name and a year.
    fn numeric_date(&self, at: usize) -> Option<(Vec<(Place, u32)>, usize)> {
        let word = self.word(at);
        // "March 3,2024" lost a space.
        if let Some((own, rest)) = word.split_once(',')
            && let Some((day, year)) = day(own).zip(year(rest))
            && at.checked_sub(1).and_then(|at| self.month(at)).is_some()
        {
            return Some((vec![(Place::Day, day), (Place::Year, year)], at + 1));
        }
        let is_split =
            matches!(self.gap(at + 1), "-" | "/") && self.gap(at + 2) == self.gap(at + 1);
        let (parts, next) = match is_split {
            true => (vec![word, self.word(at + 1), self.word(at + 2)], at + 3),
            false if word.matches('.').count() == 2 => (word.split('.').collect(), at + 1),
            false => return None,
        };
        let [one, two, three] = parts[..] else {
            return None;
        };
        let (year, month, day) = match year(one) {
            Some(year) => (year, day(two)?, day(three.split('t').next()?)?),
            None => {
                let year =
                    short_year(three).filter(|_| three.len() == 4 || self.gap(at + 1) == "/")?;
                match (day(one)?, day(two)?) {
                    (one, two) if one > 12 || one == two || !is_split => (year, two, one),
                    (one, two) if two > 12 => (year, one, two),
                    (one, two) => {
                        let name = Place::Name(format!("{one}/{two}"));
                        return Some((vec![(name, 0), (Place::Year, year)], next));
                    }
                }
            }
        };
        let parts = vec![
            (Place::Year, year),
            (Place::Month, month),
            (Place::Day, day),
        ];
        (month <= 12).then_some((parts, next))
    }

    /// As "FY24", "Q3", "3Q24", "H1" and "2024E" are.
    fn fiscal(&self, at: usize) -> Option<(Vec<(Place, u32)>, usize)> {
        let word = self.word(at);
        let of_year = |rest: &str| short_year(rest.strip_prefix("fy").unwrap_or(rest));
        let part = match word.as_bytes() {
            [b'q', rank @ b'1'..=b'4', ..] | [rank @ b'1'..=b'4', b'q', ..] => {
                Some((Place::Quarter, rank))
            }
            [b'h', rank @ b'1'..=b'2', ..] | [rank @ b'1'..=b'2', b'h', _, ..] => {
                Some((Place::Half, rank))
            }
            _ => None,
        };
        if let Some((place, rank)) = part {
            let mut parts = vec![(place, u32::from(rank - b'0'))];
            if word.len() > 2 {
                parts.push((Place::Year, of_year(&word[2..])?));
            }
            return Some((parts, at + 1));
        }
        let follows_part =
            matches!(self.gap(at).trim(), "'" | "’") && at > 0 && self.gap(at).len() > 1
                || among("fy", self.before(at, 1))
                || self.gap(at) == "-" && at.checked_sub(1).and_then(|at| self.month(at)).is_some();
        let year = match (
            word.strip_prefix("fy").or(word.strip_prefix("cy")),
            word.strip_prefix('f'),
        ) {
            (Some(rest), _) => short_year(rest)?,
            // F16 is an aircraft in a sentence, and a year alone in a cell.
            (_, Some(rest)) if self.len() <= 3 || self.text.contains("year") => short_year(rest)?,
            _ if follows_part && word.len() == 2 => short_year(word)?,
            _ => year(word.strip_suffix(['a', 'e', 'f'])?)?,
        };
        Some((vec![(Place::Year, year)], at + 1))
    }

    fn single(&self, at: usize) -> Option<((Place, u32), usize)> {
        let word = self.word(at);
        let one = |place, value| Some(((place, value), at + 1));
        if let Some(month) = self.month(at) {
            return one(Place::Month, month);
        }
        if let Some(weekday) = (0..).zip(WEEKDAYS.split(' ')).find(|own| own.1 == word) {
            return one(Place::Weekday, weekday.0);
        }
        if let Some(day) = day(word).filter(|_| self.is_by_month(at)) {
            return one(Place::Day, day);
        }
        if let Some((rank, next)) = self.ordinal(at) {
            let noun = next + usize::from(self.joined(next) == "fiscal");
            return Some(match self.joined(noun) {
                "quarter" if rank <= 4 => ((Place::Quarter, rank), noun + 1),
                "half" if rank <= 2 => ((Place::Half, rank), noun + 1),
                _ if rank <= 31 && self.is_by_month(at) => ((Place::Day, rank), next),
                _ => ((Place::Rank(words::term(self.joined(next))), rank), next),
            });
        }
        // "The three and nine months ended".
        let unit = at + if self.joined(at + 1) == "and" { 3 } else { 1 };
        let ends = among(
            "ended ending",
            self.joined(unit + 1 + usize::from(among("period periods", self.joined(unit + 1)))),
        );
        if ends
            && let Some(count) = self
                .numeral(at, 0)
                .and_then(|own| u32::try_from(own.number).ok())
        {
            let next = if unit == at + 1 { at + 2 } else { at + 1 };
            match self.joined(unit) {
                "months" | "month" => return Some(((Place::Months, count), next)),
                "weeks" | "week" => {
                    return Some(((Place::Months, count.saturating_mul(3) / 13), next));
                }
                _ => {}
            }
        }
        // "30 June 2018Updated" lost a space.
        let glued = self
            .written(at)
            .split_once(char::is_uppercase)
            .filter(|own| own.1.len() > 2);
        let glued = glued
            .and_then(|own| year(own.0))
            .filter(|_| at > 0 && self.month(at - 1).is_some());
        if let Some(year) = self.year(at).or(glued) {
            return one(Place::Year, year);
        }
        let decade = word
            .strip_suffix("0s")
            .and_then(|own| own.parse::<u16>().ok());
        if let Some(decade) = decade.filter(|own| *own > 0) {
            return one(Place::Decade, u32::from(decade) * 10);
        }
        self.name(at)
    }

    fn name(&self, at: usize) -> Option<((Place, u32), usize)> {
        let word = self.word(at);
        if !word.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let is_time = self.gap(at + 1) == ":" && self.word(at + 1).starts_with(char::is_numeric);
        let follows_letters = self.gap(at) == "-"
            && at > 0
            && self.written(at - 1).starts_with(char::is_uppercase)
            && !among("top mid over under sub", self.before(at, 1));
        let next = at + 1 + usize::from(is_time);
        let name = match is_time {
            true => format!(
                "{}:{}",
                word.trim_start_matches('0'),
                self.word(at + 1).get(..2).unwrap_or(self.word(at + 1))
            ),
            false => word.to_owned(),
        };
        (is_time || follows_letters || self.numeral(at, 0).is_none())
            .then_some(((Place::Name(name), 0), next))
    }

    fn year(&self, at: usize) -> Option<u32> {
        let (word, earlier) = (self.word(at), self.before(at, 1));
        // 2012 for the end of "2010–12".
        if let Some(start) = year(earlier).filter(|_| matches!(self.gap(at), "–" | "-" | "/"))
            && word.len() == 2
        {
            let end = start / 100 * 100 + word.parse::<u32>().ok()?;
            return Some(if end > start { end } else { end + 100 }).filter(|end| end - start <= 30);
        }
        let year = year(word)?;
        let (quantity, _) = self.quantity(at)?;
        let noun = self.joined(at + 1);
        let is_dating = among(
            "in the since until from to by of for fiscal year and",
            earlier,
        ) || at
            .checked_sub(1)
            .and_then(|at| self.month(at).or(day(self.word(at))))
            .is_some();
        let is_hedged = quantity.amount.hedge != Hedge::None && quantity.noun.is_some();
        let counts = is_hedged
            || quantity.noun.is_some()
                && (noun.ends_with('s') && noun.len() > 3
                    || among("people staff men women children", noun))
                && !self.written(at + 1).starts_with(char::is_uppercase);
        // A header may be "2019 $m" or "2019 %".
        let is_header = at + 3 >= self.len()
            && self.gap(at + 1).starts_with(' ')
            && at == 0
            && self
                .gap(at + 1)
                .contains(|c| c == '%' || Currency::signed(c).is_some());
        let is_plain = quantity.amount.scale == 0
            && !quantity.amount.number.is_sign_negative()
            && (quantity.amount.unit == Unit::None || quantity.is_of_time() && is_dating);
        (is_header
            || is_plain && (is_dating || !counts)
            || self.len() == 1 && quantity.bytes.len() == 4)
            .then_some(year)
    }

    fn is_by_month(&self, at: usize) -> bool {
        let after = at + 1 + usize::from(self.joined(at + 1) == "of");
        let is_before = !self.joined(at + 1).is_empty() && self.month(after).is_some();
        let is_after = matches!(self.gap(at), " " | ". " | "\u{a0}")
            && at.checked_sub(1).and_then(|at| self.month(at)).is_some();
        let is_plain = || {
            let own = self.quantity(at).map(|own| own.0.amount);
            own.is_none_or(|own| own.unit == Unit::None && own.scale == 0)
        };
        // "April 18–26" and "18–26 April".
        let is_dash = |at| matches!(self.gap(at), "-" | "–");
        let is_in_range = is_dash(at)
            && at > 1
            && day(self.before(at, 1)).is_some()
            && self.month(at - 2).is_some()
            || is_dash(at + 1)
                && day(self.word(at + 1)).is_some()
                && self.joined(at + 2).len() > 2
                && self.month(at + 2).is_some();
        (is_before || is_after || is_in_range) && is_plain()
    }

    fn month(&self, at: usize) -> Option<u32> {
        let word = self.word(at);
        // Text from a filing runs "As of" into its date.
        let word = (["of", "ended"]
            .iter()
            .find_map(|lead| word.strip_prefix(lead)))
        .filter(|rest| among(MONTHS, rest))
        .unwrap_or(word);
        let is_month =
            |name: &str| name == word || (3..=4).contains(&word.len()) && name.starts_with(word);
        let (number, name) = (1..).zip(MONTHS.split(' ')).find(|own| is_month(own.1))?;
        let is_numeric = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
        // "May", "March", "Jan" and the like are other words too.
        let is_plain = name == word && !among("may march april june august", word);
        let is_dated = is_numeric(self.word(at + 1))
            || is_numeric(self.before(at, 1))
            || self.len() == 1
            || among(
                "in of since until last next this early late mid",
                self.before(at, 1),
            );
        let is_capital = self.written(at).starts_with(char::is_uppercase);
        (is_plain || is_dated && (is_capital || word != "may")).then_some(number)
    }
}
