//! The sum of a batch, in each format.

use crate::text::Terminal;
use crate::view::Tally;
use crate::{html, markdown, text};

impl Tally {
    /// Without the rows, which have just been printed.
    pub fn text(&self, terminal: Terminal) -> String {
        text::of_view(&self.view(false), terminal)
    }

    pub fn markdown(&self) -> String {
        markdown::of_view(&self.view(true))
    }

    pub fn html(&self) -> String {
        html::plain_page(&self.view(true))
    }
}
