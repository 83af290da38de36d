//! The time that a figure is for, put together from the parts of a date.

use std::ops::Range;

use chrono::NaiveDate;

use super::Figures;
use super::placing::{Place, Placing};
use crate::wording::among;

/// A fiscal year goes by the year in which it ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Period {
    pub year: Option<u32>,
    pub half: Option<u32>,
    pub quarter: Option<u32>,
    pub month: Option<u32>,
    pub day: Option<u32>,
    /// Its length, where that is said.
    pub months: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dated {
    pub bytes: Range<usize>,
    pub period: Period,
}

impl Period {
    fn parts(self) -> [Option<u32>; 6] {
        [
            self.year,
            self.half,
            self.quarter,
            self.month,
            self.day,
            self.months,
        ]
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// With what `wider` says and it does not.
    pub fn or(self, wider: Self) -> Self {
        Self {
            year: self.year.or(wider.year),
            half: self.half.or(wider.half),
            quarter: self.quarter.or(wider.quarter),
            month: self.month.or(wider.month),
            day: self.day.or(wider.day),
            months: self.months.or(wider.months),
        }
    }

    /// Whether they give one part differently.
    pub fn conflicts(self, other: Self) -> bool {
        let mut pairs = self.parts().into_iter().zip(other.parts());
        pairs.any(|pair| matches!(pair, (Some(one), Some(two)) if one != two))
    }

    /// In months, where it is known to be a part of a year.
    pub fn length(self) -> Option<u32> {
        let said = self.months.filter(|months| *months < 12);
        said.or(self.quarter.map(|_| 3)).or(self.half.map(|_| 6))
    }

    /// Whether `part` lies within it, where the quarters are the calendar's.
    pub fn contains(self, part: Self) -> bool {
        let quarter = part.quarter.or(part.month.map(|own| own.div_ceil(3)));
        let half = part.half.or(quarter.map(|own| own.div_ceil(2)));
        let holds = |own: Option<u32>, other| own.is_none() || own == other;
        !self.conflicts(part) && holds(self.half, half) && holds(self.quarter, quarter)
    }

    pub fn date(self) -> Option<NaiveDate> {
        NaiveDate::from_ymd_opt(self.year? as i32, self.month?, self.day?)
    }

    fn slot(&mut self, place: &Place) -> Option<&mut Option<u32>> {
        Some(match place {
            Place::Year => &mut self.year,
            Place::Half => &mut self.half,
            Place::Quarter => &mut self.quarter,
            Place::Month => &mut self.month,
            Place::Day => &mut self.day,
            Place::Months => &mut self.months,
            _ => return None,
        })
    }
}

impl Figures {
    /// `text` is what they were read from.
    pub fn periods(&self, text: &str) -> Vec<Dated> {
        let mut all: Vec<Dated> = Vec::new();
        for Placing {
            bytes,
            place,
            value,
            ..
        } in &self.placings
        {
            let mut own = Period::default();
            let Some(slot) = own.slot(place) else {
                continue;
            };
            *slot = Some(*value);
            if let Some(last) = all.last_mut() {
                let between = text.get(last.bytes.end..bytes.start).unwrap_or("");
                let is_link = |word: &str| {
                    among(
                        "of ended ending fiscal year fy period periods",
                        &word.to_lowercase(),
                    )
                };
                let mut words = between.split([' ', ',', '.', '-', '\'', '’', '\u{a0}']);
                let is_joined = words.all(|word| word.is_empty() || is_link(word));
                // "2023/24" is one year.
                let is_split_year = own.year.is_some()
                    && own.year == last.period.year.map(|year| year + 1)
                    && (between == "/" || bytes.len() == 2 && matches!(between, "-" | "–"));
                let is_free = last.period.slot(place).is_some_and(|slot| slot.is_none());
                // In "2023, March 2024", March opens a new date.
                let is_anew = last.period.year.is_some() && between.contains(',');
                if is_split_year || is_joined && is_free && !is_anew {
                    (last.period, last.bytes.end) = (own.or(last.period), bytes.end);
                    continue;
                }
            }
            all.push(Dated {
                bytes: bytes.clone(),
                period: own,
            });
        }
        all
    }
}
