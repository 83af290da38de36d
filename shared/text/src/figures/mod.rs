//! Reads the figures of a text: quantities, which measure or count, and placings, which say when or
//! which.

mod amount;
mod format;
mod hedge;
mod marks;
mod numeral;
mod period;
mod placing;
mod quantity;
mod scan;
mod units;

use std::collections::HashSet;
use std::sync::LazyLock;

pub use rust_decimal::Decimal;

pub use self::amount::{Amount, Fit};
pub use self::format::grouped;
pub use self::hedge::Hedge;
pub use self::marks::Marks;
pub use self::period::{Dated, Period};
pub use self::placing::{Place, Placing};
pub use self::quantity::Quantity;
pub use self::units::{Currency, Declared, Dimension, Measure, Unit, declared, scale_name};

use self::placing::{MONTHS, WEEKDAYS};
use self::scan::Scan;

/// Each list is in the order of the text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Figures {
    pub quantities: Vec<Quantity>,
    pub placings: Vec<Placing>,
}

pub fn read(text: &str) -> Figures {
    read_with(text, Marks::of([text]))
}

/// For a part of a text, such as a cell, whose whole shows which mark is the decimal one.
pub fn read_with(text: &str, marks: Marks) -> Figures {
    let (scan, mut found, mut at) = (Scan::new(text, marks), Figures::default(), 0);
    while at < scan.len() {
        at = if !scan.can_begin_a_figure(at) {
            at + 1
        } else if let Some(next) = scan.placings(at, &mut found.placings) {
            next
        } else if let Some((quantity, next)) = scan.quantity(at) {
            found.quantities.push(quantity);
            next
        } else {
            at + 1
        };
    }
    quantity::join_ranges(text, &mut found.quantities);
    found
}

impl Scan<'_> {
    /// Most words cannot, and are passed over at the cost of one look-up.
    fn can_begin_a_figure(&self, at: usize) -> bool {
        static OPENERS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
            let lists = numeral::WORDS
                .into_iter()
                .chain(quantity::WORDS.map(|own| own.0))
                .chain([WEEKDAYS]);
            let months = MONTHS
                .split(' ')
                .flat_map(|own| [own, &own[..3], &own[..own.len().min(4)]]);
            lists.flat_map(|own| own.split(' ')).chain(months).collect()
        });
        let word = self.word(at);
        word.contains(char::is_numeric)
            || OPENERS.contains(word)
            || word.starts_with("of")
            || word.starts_with("ended")
    }
}
