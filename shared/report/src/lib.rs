//! Renders a result for people.
//!
//! `view` decides what is said and in which order. Each format only lays that out, and makes
//! every string harmless as it writes it, so no format can drop a caveat or trust a field.

mod app;
mod checks;
mod html;
mod markdown;
mod paper;
mod remarks;
mod safe;
mod tally;
mod text;
mod unmarked;
mod view;
mod workbook;

pub use self::app::{app_html, app_meta, app_script, app_style};
pub use self::checks::{Artifact, Check, Sarif, checks, junit, sarif};
pub use self::html::shell::allowance;
pub use self::html::{RenderError, Subject, html, html_of_draft, html_with};
pub use self::markdown::markdown;
pub use self::remarks::remarks;
pub use self::safe::plain;
pub use self::text::{Terminal, text};
pub use self::view::Tally;
pub use self::view::decisions::{Step, steps};
pub use self::workbook::workbook;
