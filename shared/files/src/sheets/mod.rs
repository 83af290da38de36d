//! Spreadsheets, with values as the sheet shows them.

mod drawn;
mod formats;
mod hidden;
mod printed;
mod records;
mod sections;
mod sheet;
mod survey;
mod xls;
mod xlsx;

pub(crate) use self::sections::with_scale;
pub(crate) use self::sheet::{Merge, Sheet, Veil};
pub(crate) use self::xls::write as write_xls;
pub(crate) use self::xlsx::write as write_xlsx;
