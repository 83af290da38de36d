//! "About", "more than" and the like.

use rust_decimal::Decimal;

use super::scan::Scan;
use crate::wording::among;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Hedge {
    #[default]
    None,
    About,
    Nearly,
    JustOver,
    Over,
    AtLeast,
    Under,
    AtMost,
    /// One end of a range, with the value of the other.
    Range(Decimal),
}

impl Hedge {
    /// Whether the true value lies above the written one or below it, if the hedge says.
    pub(super) fn is_above(self) -> Option<bool> {
        match self {
            Self::JustOver | Self::Over | Self::AtLeast => Some(true),
            Self::Nearly | Self::Under | Self::AtMost => Some(false),
            _ => None,
        }
    }

    /// Whether any number of values would bear it out.
    pub fn is_open(self) -> bool {
        matches!(
            self,
            Self::Over | Self::AtLeast | Self::Under | Self::AtMost
        )
    }
}

impl Scan<'_> {
    /// What the words before `at` make of a figure there.
    pub(super) fn hedge(&self, at: usize) -> Hedge {
        let gap = self.gap(at);
        let signs = [
            ("~≈", Hedge::About),
            ("≥", Hedge::AtLeast),
            ("≤", Hedge::AtMost),
            (">", Hedge::Over),
            ("<", Hedge::Under),
        ];
        if let Some((_, hedge)) = signs.iter().find(|own| gap.contains(|c| own.0.contains(c))) {
            return *hedge;
        }
        if gap.contains([',', ';', ':', '|']) {
            return Hedge::None;
        }
        let is_more = |word| among("more greater higher longer older larger better", word);
        let is_less = |word| among("less fewer lower shorter younger smaller", word);
        let is_denied = among("no not", self.before(at, 3));
        match (self.before(at, 2), self.before(at, 1)) {
            (word, "than") if is_more(word) && is_denied => Hedge::AtMost,
            (word, "than") if is_less(word) && is_denied => Hedge::AtLeast,
            (word, "than") if is_more(word) => Hedge::Over,
            (word, "than") if is_less(word) => Hedge::Under,
            ("just" | "slightly" | "little", "over" | "above") => Hedge::JustOver,
            ("just" | "slightly" | "little", "under" | "below") | (_, "nearly" | "almost") => {
                Hedge::Nearly
            }
            ("at", "least") | ("minimum", "of") => Hedge::AtLeast,
            ("at", "most") | ("maximum", "of") | (_, "within") => Hedge::AtMost,
            // "Rose 5%, up to 40" sets no limit.
            ("up", "to") if !among("went was were is are", self.before(at, 3)) => Hedge::AtMost,
            ("excess" | "upwards", "of") => Hedge::Over,
            (_, word) if among("over above exceeding exceeded exceeds exceed topped", word) => {
                Hedge::Over
            }
            (_, "under" | "below") => Hedge::Under,
            ("close", "to") => Hedge::About,
            (_, word)
                if among(
                    "about around roughly approximately approx some estimated circa",
                    word,
                ) =>
            {
                Hedge::About
            }
            _ => Hedge::None,
        }
    }
}
