//! The route `builtin`: code picks the sentences, a small entailment model weighs them, and a
//! calibration turns that into a verdict. No text leaves the machine.

mod answers;
mod calibration;
mod dissent;
mod download;
mod entailer;
mod error;
mod evidence;
mod faults;
mod figures;
mod finding;
mod hearing;
mod hub;
mod idle;
mod judge;
mod language;
mod premises;
mod probability;
mod reach;
mod signs;
mod stance;
mod statement;
mod store;
mod swaps;

pub use crate::calibration::SURE;
pub use crate::download::{Download, Listener};
pub use crate::entailer::Entailer;
pub use crate::error::BuiltinError;
pub use crate::judge::{Judged, judge};
pub use crate::signs::Signs;
pub use crate::store::Builtin;
