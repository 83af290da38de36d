//! What an OpenDocument style means for its text.

use std::collections::HashMap;

use roxmltree::Node;

use crate::xml::Element;

/// A style can name itself as its parent.
const LONGEST_CHAIN: usize = 12;

pub(super) struct Styles<'a>(HashMap<&'a str, Node<'a, 'a>>);

impl<'a> Styles<'a> {
    /// The automatic styles of `styles.xml` serve only page headers, and reuse the content's names.
    pub fn new(common: Node<'a, 'a>, content: Node<'a, 'a>) -> Self {
        let lists = common
            .part("styles")
            .into_iter()
            .chain(content.part("automatic-styles"));
        let styles = lists
            .flat_map(Element::parts)
            .filter(|style| matches!(style.name(), "style" | "number-style" | "currency-style"));
        Self(
            styles
                .filter_map(|style| Some((style.get("name")?, style)))
                .collect(),
        )
    }

    pub fn property(&self, node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
        self.chain(node)
            .flat_map(Element::parts)
            .find_map(|properties| properties.get(name))
    }

    pub fn is_struck(&self, node: Node<'a, 'a>) -> bool {
        self.property(node, "text-line-through-style")
            .is_some_and(|line| line != "none")
    }

    /// How often a cell's number is divided by a thousand to be shown.
    pub fn thousands(&self, cell: Node<'a, 'a>) -> Option<usize> {
        let name = self
            .chain(cell)
            .find_map(|style| style.get("data-style-name"))?;
        let factor = self.0.get(name)?.part("number")?.number("display-factor")?;
        Some(factor.checked_ilog(1000)? as usize)
    }

    pub fn master_page(&self, node: Node<'a, 'a>) -> Option<&'a str> {
        self.chain(node)
            .find_map(|style| style.get("master-page-name"))
    }

    pub fn is(&self, node: Node<'a, 'a>, name: &str) -> bool {
        self.chain(node)
            .any(|style| style.get("name") == Some(name))
    }

    fn chain(&self, node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
        let named = |name: Option<&str>| self.0.get(name?).copied();
        let first = named(
            node.get("style-name")
                .or(node.get("default-cell-style-name")),
        );
        std::iter::successors(first, move |style| named(style.get("parent-style-name")))
            .take(LONGEST_CHAIN)
    }
}
