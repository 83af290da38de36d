//! Tells where one table ends and the next begins.

use tribunal_text::document::could_name_columns;

use super::row::GridRow;
use super::values::{has_year, is_absence, is_name, is_value};

/// What the open table has held.
#[derive(Default)]
pub(super) struct Seen {
    /// Its first rows', as far as they may be names.
    names: Vec<Vec<String>>,
    columns: Vec<Column>,
}

#[derive(Clone, Copy, Default)]
struct Column {
    has_amounts: bool,
    has_words: bool,
}

impl Seen {
    pub fn add_names(&mut self, row: &GridRow) {
        self.names.push(row.words().map(str::to_owned).collect());
        if row.words().any(is_value) {
            self.add(row);
        }
    }

    pub fn add(&mut self, row: &GridRow) {
        if row.filled() < 2 {
            return;
        }
        let width = self.columns.len().max(row.words().count());
        self.columns.resize(width, Column::default());
        for (column, words) in self.columns.iter_mut().zip(row.words()) {
            column.has_amounts = column.has_amounts || !could_name_columns([words].into_iter());
            column.has_words =
                column.has_words || words.contains(char::is_alphabetic) && is_name(words);
        }
    }

    /// Whether `rows` begin another table, of which the first `titles` are its titles.
    pub fn ends_before(&self, rows: &[GridRow], titles: usize) -> bool {
        let [opener, later @ ..] = &rows[titles..] else {
            return false;
        };
        if opener.filled() < 2 || !could_name_columns(opener.words()) {
            return false;
        }
        if rows[0].follows_gap {
            return self.has_names_under_amounts(opener)
                || titles > 0 && self.has_new_amounts(later);
        }
        // A line that a gap parts from what follows is a note under this table.
        let is_note = rows[1..=titles].iter().any(|row| row.follows_gap);
        let is_repeat = |names: &Vec<String>| opener.words().eq(names);
        match titles {
            0 => !self.names.iter().any(is_repeat) && self.is_surely_header(opener, later),
            _ => {
                !is_note
                    && (self.has_names_under_amounts(opener)
                        && !is_data(&self.under_amounts(opener))
                        || self.has_new_amounts(later))
            }
        }
    }

    fn under_amounts<'a>(&self, row: &'a GridRow) -> Vec<&'a str> {
        let pairs = row.words().zip(&self.columns);
        let filled = pairs.filter(|(words, column)| column.has_amounts && !words.is_empty());
        filled.map(|(words, _)| words).collect()
    }

    fn has_names_under_amounts(&self, row: &GridRow) -> bool {
        let names = self.under_amounts(row);
        let is_word =
            |words: &&str| words.matches(char::is_alphanumeric).count() > 1 && !is_absence(words);
        !names.is_empty() && names.iter().all(is_word)
    }

    /// Whether the next row has an amount where there have been only words.
    fn has_new_amounts(&self, later: &[GridRow]) -> bool {
        let mut pairs = later
            .iter()
            .take(1)
            .flat_map(GridRow::words)
            .zip(&self.columns);
        !self.columns.iter().any(|column| column.has_amounts)
            && pairs.any(|(words, column)| column.has_words && is_value(words))
    }

    /// With nothing to set it apart, a row of words may as well be one whose figures are missing.
    fn is_surely_header(&self, row: &GridRow, later: &[GridRow]) -> bool {
        let names = self.under_amounts(row);
        let is_mixed = |(words, column): (&str, &Column)| {
            column.has_amounts && column.has_words && !words.is_empty()
        };
        if !self.has_names_under_amounts(row)
            || is_data(&names)
            || row.words().zip(&self.columns).any(is_mixed)
        {
            return false;
        }
        let is_lower = |words: &str| words.starts_with(char::is_lowercase);
        let were_lower = self.names.iter().flatten().any(|own| is_lower(own));
        let width = row.words().count();
        // A code among numbers is no name, and nor is a word that other rows have too.
        let is_lone_name = || {
            let mut others = later.iter().flat_map(GridRow::words);
            width <= 3
                && !were_lower
                && !names[0].contains(char::is_numeric)
                && !others.any(|own| own == names[0])
        };
        later.iter().take(2).any(|next| next.words().any(is_value))
            && (were_lower || !row.words().any(is_lower))
            && (names.len() > 1 || width > self.columns.len() || is_lone_name())
    }
}

/// One word said in each place, and amounts that only look like years or dates, name nothing.
fn is_data(names: &[&str]) -> bool {
    let years = Vec::from_iter(names.iter().filter_map(|own| own.parse::<u16>().ok()));
    let is_series = years.len() > 1 && years.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1);
    let is_figure = |words: &&str| {
        words.starts_with(|c: char| c.is_numeric() || "<>~".contains(c)) && !has_year(words)
    };
    names.len() > 1 && names.iter().all(|own| *own == names[0])
        || !years.is_empty() && !is_series
        || names.iter().all(is_figure)
}
