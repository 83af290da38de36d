//! The parts of a Word file that hold its text.

use roxmltree::Node;

pub(super) const KIND: &str = "Word document";
pub(super) const NOTES: [&str; 2] = ["footnotes", "endnotes"];

/// One number for a place in the body (0), the footnotes (1) or the endnotes (2).
pub(super) fn address(part: usize, node: Node<'_, '_>) -> usize {
    (part << 30) + node.range().start
}
