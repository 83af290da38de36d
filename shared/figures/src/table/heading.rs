//! What the words of a header or of a row's label say.

use tribunal_text::figures::{self, Declared, Period, Unit, declared};
use tribunal_text::wording::among;
use tribunal_text::words::spaced;

use crate::lexicon::{self, Class, Cue};
use crate::term::Label;

/// What the words of a header, or of a row's label, say.
#[derive(Debug, Clone, Default)]
pub(super) struct Heading {
    pub label: Label,
    pub period: Period,
    pub declared: Declared,
    /// Folded, with a blank on each side of each.
    pub words: String,
    /// It holds differences between other columns.
    pub is_change: bool,
    /// Its amounts are each of one share or the like, and have no scale of the table's.
    pub is_per_unit: bool,
    /// They are rates or ratios, or they are counts, which that scale may not be meant for.
    pub is_rate: bool,
    pub is_count: bool,
}

impl Heading {
    pub fn of(text: &str) -> Self {
        let figures = figures::read(text);
        let periods = Vec::from_iter(figures.periods(text).into_iter().map(|own| own.period));
        let words = spaced(text);
        let is_cue =
            |word| matches!(lexicon::class(word), Class::Cue(Cue::Change)) || word == "difference";
        let has_two_years = periods.iter().filter(|own| own.year.is_some()).count() > 1;
        let mut own = Self {
            label: Label::of(text, &figures),
            period: periods
                .iter()
                .fold(Period::default(), |all, own| all.or(*own)),
            declared: declared(text),
            is_change: words.split(' ').any(is_cue)
                || has_two_years
                    && words
                        .split(' ')
                        .any(|word| among("vs v versus over compared", word)),
            words,
            ..Self::default()
        };
        // "2021–2022" is a span of years, and none of them.
        if has_two_years && !own.is_change {
            own.period = periods.iter().copied().max().unwrap_or_default();
            own.period.months = own.period.day.is_none().then_some(24);
        }
        if own.declared.scale.is_some() {
            // "In thousands, except per share amounts" names nothing.
            let name = text
                .split('(')
                .next()
                .filter(|name| declared(name).scale.is_none() || !name.contains("except"));
            let name = name.unwrap_or("");
            (own.label, own.words) = (Label::of(name, &figures::read(name)), spaced(name));
        }
        let says = |list: &str| own.words.split(' ').any(|word| among(list, word));
        (own.is_per_unit, own.is_rate, own.is_count) = (
            says("per eps price") && !own.words.contains(" per diem "),
            says("ratio margin rate life term days"),
            says("number shares share employees staff headcount units stores customers options"),
        );
        own
    }

    /// What it says itself stands.
    pub fn absorb(&mut self, other: &Self) {
        self.label.extend(&other.label);
        self.period = self.period.or(other.period);
        self.declared = or(self.declared, other.declared);
        self.words += &other.words;
        self.is_change |= other.is_change;
        self.is_per_unit |= other.is_per_unit;
        self.is_rate |= other.is_rate;
        self.is_count |= other.is_count;
    }

    /// Alone in its row, it is a label for the rows under it, and no column's name.
    pub fn names_rows_below(&self, is_among_rows: bool) -> bool {
        let is_lead = self.words.split_whitespace().count() > 2 && !self.is_change;
        !self.label.needed.is_empty() && self.declared.scale.is_none() && (is_among_rows || is_lead)
    }

    /// It says only how long the columns' periods are, when they end, or what their scale is.
    pub fn is_general(&self) -> bool {
        self.label.needed.is_empty()
            && !self.label.has("total")
            && self.declared.unit != Unit::Percent
    }
}

pub(super) fn or(own: Declared, wider: Declared) -> Declared {
    Declared {
        scale: own.scale.or(wider.scale),
        unit: if own.unit == Unit::None {
            wider.unit
        } else {
            own.unit
        },
    }
}
