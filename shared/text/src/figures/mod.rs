//! Reads the figures of a text: quantities, which measure or count, and placings, which say when or
//! which.

mod amount;
mod format;
mod numeral;
mod period;
mod placing;
mod quantity;
mod scan;
mod units;

pub use rust_decimal::Decimal;

pub use self::amount::{Amount, Fit, Hedge};
pub use self::format::grouped;
pub use self::numeral::Marks;
pub use self::period::{Dated, Period};
pub use self::placing::{Place, Placing};
pub use self::quantity::Quantity;
pub use self::units::{Currency, Declared, Dimension, Measure, Unit, declared, scale_name};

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
