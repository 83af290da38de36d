//! A text with its structure: what every reader gives, and all that the stages take.

mod block;
mod builder;
mod captions;
mod columns;
mod compact;
mod label;
mod layout;
mod locator;
mod plain;
mod prose;
mod source;
mod table;
mod trace;
mod units;
mod unread;
mod whole;
mod wordy;
mod work;
mod written;

pub use self::block::{Block, Kind};
pub use self::builder::{Builder, TooLong};
pub use self::label::Label;
pub use self::layout::{Citation, Cites, TableHead, Written};
pub use self::locator::{Locator, Position};
pub use self::plain::write_plain;
pub use self::prose::Prose;
pub use self::source::SourceText;
pub use self::table::{
    Cell, MOST_HEADER_ROWS, TableWriter, cells, could_name_columns, is_year, spelt_out,
};
pub use self::trace::Trace;
pub use self::units::states_units;
pub use self::unread::{Omission, Unread};
pub use self::whole::{Document, Outline, Sentence};
pub use self::wordy::{is_wordy, reads_as_prose};
pub use self::work::{Form, Work, year_in};
