//! Puts together the amounts that a filing spreads over cells, as `$`, `( 5,637` and `)`.

use std::ops::Range;

use tribunal_text::document::{Cell, is_year};
use tribunal_text::wording::among;

use super::values::{CURRENCY_SIGNS, is_dash, is_value};

/// A cell that is not empty.
pub(super) struct Piece {
    pub cell: Cell,
    /// The places in its row that it fills, and those together with its signs'.
    pub own: Range<usize>,
    pub reach: Range<usize>,
}

impl Piece {
    pub fn new(cell: Cell, start: usize) -> Self {
        let own = start..start + cell.across;
        let reach = own.clone();
        Self { cell, own, reach }
    }

    /// For a row in which no cell reaches down from above.
    pub fn all(cells: Vec<Cell>) -> Vec<Self> {
        let mut next = 0;
        let placed = cells.into_iter().map(|cell| {
            let piece = Self::new(cell, next);
            next = piece.own.end;
            piece
        });
        placed.filter(|own| !own.words().is_empty()).collect()
    }

    pub fn words(&self) -> &str {
        self.cell.prose.as_str()
    }

    fn take(&mut self, next: Self) {
        self.cell.prose.append(next.cell.prose);
        self.reach.end = next.reach.end;
    }
}

pub(super) fn is_sign(words: &str) -> bool {
    is_opener(words) || is_closer(words)
}

pub(super) fn joined(row: Vec<Piece>) -> Vec<Piece> {
    // Among names, `%` is one too.
    let has_values = row.iter().any(|own| is_value(own.words()));
    let last = row.last().map_or("", Piece::words);
    let signs_follow = is_opener(last) && !last.contains(['$', '£', '(']);
    let mut all: Vec<Piece> = Vec::new();
    for piece in row {
        let (words, is_first) = (piece.words(), all.len() == 1);
        let near = all
            .last_mut()
            .filter(|own| piece.own.start <= own.reach.end + 1);
        match near {
            Some(sign) if !signs_follow && is_opener(sign.words()) && takes_opener(words) => {
                sign.own = piece.own.clone();
                sign.take(piece);
            }
            Some(value)
                if has_values
                    && (is_closer(words) || signs_follow && is_opener(words))
                    && !value.words().ends_with(words)
                    && (is_value(value.words()) || !is_first && takes_closer(value.words())) =>
            {
                value.take(piece)
            }
            Some(value) if is_measure(words) && is_value(value.words()) => {
                value.cell.prose.space();
                value.take(piece)
            }
            _ => all.push(piece),
        }
    }
    for piece in all.iter_mut().filter(|own| is_spaced_amount(own.words())) {
        piece.cell.prose.rewrite(0, |_, all| all.replace(' ', ""));
    }
    all
}

/// Such as `$`, `US$` and `$ (`.
fn is_opener(words: &str) -> bool {
    let sign = words.trim_end_matches(['(', ' ']);
    let country = sign.strip_suffix(CURRENCY_SIGNS);
    words == "("
        || country.is_some_and(|own| own.len() <= 3 && own.bytes().all(|b| b.is_ascii_uppercase()))
}

fn is_closer(words: &str) -> bool {
    !words.is_empty() && words.chars().all(|c| ")% ".contains(c))
}

fn is_measure(words: &str) -> bool {
    among("years months days bp bps pts", words)
}

fn takes_opener(words: &str) -> bool {
    let bare = words.trim_start_matches(['(', ' ', '-', '−', '.']);
    words == "(" || is_dash(words) || bare.starts_with(char::is_numeric)
}

/// Beside amounts, also what looks like a year, and a mark such as `NM`.
fn takes_closer(words: &str) -> bool {
    is_year(words) || words.len() <= 3 && !is_sign(words)
}

/// One number, with nothing but signs around it.
fn is_spaced_amount(words: &str) -> bool {
    let number = words
        .trim_start_matches(|c| CURRENCY_SIGNS.contains(&c) || "( -−+".contains(c))
        .trim_end_matches([')', '%', ' ']);
    let is_number = |c: char| c.is_ascii_digit() || ".,—–".contains(c);
    words.contains(' ') && number.chars().all(is_number)
}
