//! What every prompt has.

use chrono::{NaiveDate, Utc};

const DATA: &str = include_str!("../../prompts/data.md");
pub(super) const TODAY: &str = "Today is ";

pub(super) fn system(parts: &[&str]) -> String {
    [parts, &[DATA]].concat().join("\n")
}

pub(super) fn dates(as_of: Option<NaiveDate>) -> String {
    let today = Utc::now().date_naive();
    match as_of {
        None => format!("{TODAY}{today}."),
        Some(day) => format!("{TODAY}{today}. Take the claim as made on {day}."),
    }
}
