//! Tells an amount in a cell from a word, a date or a blank.

use tribunal_text::figures::{self, Amount, Decimal, Figures, Marks, Place, Unit};
use tribunal_text::wording::among;

use super::heading::Heading;

pub(super) struct Cell<'a> {
    pub text: &'a str,
    pub amount: Option<Amount>,
    /// It is four digits that a year could be.
    pub is_year: bool,
}

impl<'a> Cell<'a> {
    pub fn read(text: &'a str, marks: Marks) -> Self {
        let mut own = Self {
            text,
            amount: None,
            is_year: false,
        };
        // Most cells of a large table are plain digits.
        if (1..10).contains(&text.len()) && text.bytes().all(|own| own.is_ascii_digit()) {
            let number = text.parse::<u32>().unwrap_or_default();
            own.is_year = text.len() == 4 && (1000..2100).contains(&number);
            own.amount = (!own.is_year).then(|| Amount {
                number: number.into(),
                ..Amount::default()
            });
            return own;
        }
        let bare = without_marks(text);
        let packed: String = bare
            .chars()
            .filter(|c| !c.is_whitespace() && !"()".contains(*c))
            .collect();
        let core = packed.trim_matches(|c: char| "$€£¥%".contains(c));
        if matches!(core, "-" | "–" | "—" | "−" | "--") || core.eq_ignore_ascii_case("nil") {
            let unit = if packed.contains('%') {
                Unit::Percent
            } else {
                Unit::None
            };
            own.amount = Some(Amount {
                unit,
                ..Amount::default()
            });
        }
        if !bare.contains(|c: char| c.is_ascii_digit())
            || core.starts_with(['\'', '’'])
            || core.starts_with("000")
        {
            return own;
        }
        // Some files spread a year's digits, and most put blanks after a sign.
        let has_words = bare.contains(char::is_alphabetic);
        let unbracketed = bare.replace(['(', ')'], "");
        let read = if has_words { &unbracketed } else { &packed };
        let Figures {
            quantities,
            placings,
        } = figures::read_with(read, marks);
        own.is_year = packed.len() == 4 && placings.iter().any(|own| own.place == Place::Year);
        if let ([quantity], []) = (&quantities[..], &placings[..]) {
            let around = [&read[..quantity.bytes.start], &read[quantity.bytes.end..]];
            let is_alone = around
                .iter()
                .all(|own| !own.contains(char::is_alphanumeric));
            let mut amount = quantity.amount;
            if bare.contains('(') || packed.ends_with('-') {
                amount.number.set_sign_negative(!amount.number.is_zero());
            }
            own.amount = is_alone.then_some(amount);
        }
        own
    }

    /// What a year would be as an amount.
    pub fn count(&self) -> Option<Amount> {
        let number = self.text.parse::<Decimal>().ok().filter(|_| self.is_year)?;
        Some(Amount {
            number,
            ..Amount::default()
        })
    }

    pub fn is_blank(&self) -> bool {
        !self
            .text
            .contains(|c: char| c.is_alphanumeric() || "%$€£".contains(c))
            || among("n/a na n.a. nm n/m n.m. tbd", &self.text.to_lowercase())
    }

    pub fn heading(&self) -> Heading {
        match self.is_year {
            true => Heading::of(&without_marks(self.text).replace(' ', "")),
            false => Heading::of(self.text),
        }
    }
}

/// Without a footnote's mark after its figure, as in "2018 (4)" and "12.5*".
fn without_marks(text: &str) -> &str {
    let text = text.trim_end_matches(['*', '†', '‡', ' ']);
    match text.strip_suffix(')').and_then(|own| own.rsplit_once('(')) {
        Some((own, mark)) if mark.len() <= 2 && own.contains(|c: char| c.is_ascii_digit()) => {
            without_marks(own)
        }
        _ => text,
    }
}
