//! Dates as callers and sources write them.

use std::fmt;

use chrono::{DateTime, Datelike, NaiveDate, SecondsFormat, Utc};

/// As results give a moment: RFC 3339, in UTC, to the second.
pub fn timestamp(moment: DateTime<Utc>) -> String {
    moment.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// A year, a month or a day: as much of a date as its source gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PartialDate {
    first_day: NaiveDate,
    precision: Precision,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Precision {
    Year,
    Month,
    Day,
}

impl PartialDate {
    /// Reads `YYYY`, `YYYY-MM`, `YYYY-MM-DD` with or without a time, and the dates of e-mail.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let date = text.split(['T', ' ']).next()?;
        let (first_day, precision) = match (DateTime::parse_from_rfc2822(text), date.len()) {
            (Ok(moment), _) => (moment.date_naive(), Precision::Day),
            (_, 4) => (format!("{date}-01-01").parse().ok()?, Precision::Year),
            (_, 7) => (format!("{date}-01").parse().ok()?, Precision::Month),
            (_, 10) => (date.parse().ok()?, Precision::Day),
            _ => return None,
        };
        Some(Self {
            first_day,
            precision,
        })
    }

    /// Whether all of it is later than `day`.
    pub fn is_after(self, day: NaiveDate) -> bool {
        self.first_day > day
    }

    /// Whether it is too vague to be placed before or after `day`.
    pub fn spans(self, day: NaiveDate) -> bool {
        let is_same_year = self.first_day.year() == day.year();
        match self.precision {
            Precision::Year => is_same_year,
            Precision::Month => is_same_year && self.first_day.month() == day.month(),
            Precision::Day => false,
        }
    }
}

impl fmt::Display for PartialDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, month) = (self.first_day.year(), self.first_day.month());
        match self.precision {
            Precision::Year => write!(f, "{year:04}"),
            Precision::Month => write!(f, "{year:04}-{month:02}"),
            Precision::Day => self.first_day.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_keep_only_what_the_source_gave() {
        for (text, date) in [
            ("Tue, 03 Mar 2026 17:00:00 GMT", Some("2026-03-03")),
            ("2024-05-05T04:17:29+01:00", Some("2024-05-05")),
            ("2024-05", Some("2024-05")),
            ("2024", Some("2024")),
            ("2024-13-01", None),
            ("3 days ago", None),
            ("", None),
        ] {
            let parsed = PartialDate::parse(text).map(|date| date.to_string());
            assert_eq!(parsed.as_deref(), date, "{text}");
        }
    }

    #[test]
    fn a_partial_date_is_later_only_when_all_of_it_is() {
        let as_of = "2020-06-15".parse().unwrap();
        let date = |text| PartialDate::parse(text).unwrap();
        for later in ["2021", "2020-07", "2020-06-16", "2020-06-16T00:00:00Z"] {
            assert!(
                date(later).is_after(as_of) && !date(later).spans(as_of),
                "{later}"
            );
        }
        for (not_later, spans) in [
            ("2020", true),
            ("2020-06", true),
            ("2020-06-15", false),
            ("2019-06", false),
        ] {
            assert_eq!(
                (
                    date(not_later).is_after(as_of),
                    date(not_later).spans(as_of)
                ),
                (false, spans)
            );
        }
    }
}
