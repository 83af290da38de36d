//! Tells a table's values from the words that could name them.

use tribunal_text::document::{could_name_columns, is_year, states_units};
use tribunal_text::wording::among;

pub(super) const CURRENCY_SIGNS: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];
/// A longer cell is a statement.
pub(super) const LONGEST_NAME: usize = 160;
const ABSENCES: &str = "n/a n.a. na nm n/m null none nil nan unknown tbd tba tbc pending missing \
    withheld suppressed closed error yes no free varies various variable unlimited absent \
    unavailable undisclosed confidential redacted cancelled exempt included trace";

/// An amount, or the dash that stands for none.
pub(super) fn is_value(words: &str) -> bool {
    let bare = words.trim_matches(|c: char| CURRENCY_SIGNS.contains(&c) || "()% ".contains(c));
    let is_priced = words.starts_with(CURRENCY_SIGNS) && bare.starts_with(char::is_numeric);
    is_dash(bare) || (is_priced || !could_name_columns([words].into_iter())) && !states_units(words)
}

pub(super) fn is_dash(words: &str) -> bool {
    !words.is_empty() && words.chars().all(|c| "-–—−".contains(c))
}

/// What is written in place of a value.
pub(super) fn is_absence(words: &str) -> bool {
    let lower = words.to_lowercase();
    among(ABSENCES, &lower)
        || lower.starts_with("not ")
        || lower.starts_with('#') && lower.ends_with(['!', '?', 'a'])
}

/// Whether it could name a column of amounts.
pub(super) fn is_name(words: &str) -> bool {
    !words.is_empty() && !is_value(words) && !is_absence(words)
}

/// Such as "(in millions)" or "(unaudited)", which names no row and no column.
pub(super) fn is_note(words: &str) -> bool {
    let is_bracketed = words.starts_with('(') && words.ends_with(')');
    let lower = words.to_lowercase();
    let is_units = words.starts_with(CURRENCY_SIGNS)
        || among(
            "in amounts dollars figures all thousands millions",
            lower.split(' ').next().unwrap_or_default(),
        );
    is_bracketed && words.matches(char::is_alphabetic).count() > 1
        || is_units && states_units(words)
}

pub(super) fn has_year(words: &str) -> bool {
    words.split(|c: char| !c.is_numeric()).any(is_year)
}

/// Whether `above` is the start of a date that the year `below` ends, as "Year ended June 30," is.
pub(super) fn is_completed_by(above: &str, below: &str) -> bool {
    let lower = above.to_lowercase();
    let is_period = above.ends_with(|c: char| c == ',' || c.is_numeric())
        || lower.split(' ').any(|word| among("ended ending", word));
    is_period && !has_year(above) && has_year(below)
}
