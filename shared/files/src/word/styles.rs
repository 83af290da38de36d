//! What a Word style, or a run's own formatting, means for its text.

use std::collections::HashMap;

use roxmltree::Node;
use tribunal_text::document::Kind;

use crate::xml::Element;

/// A style can name itself as its base.
const LONGEST_CHAIN: usize = 12;

pub(super) struct Styles<'a>(HashMap<&'a str, Node<'a, 'a>>);

impl<'a> Styles<'a> {
    pub fn new(root: Option<Node<'a, 'a>>) -> Self {
        let styles = root.into_iter().flat_map(Element::parts);
        Self(
            styles
                .filter_map(|style| Some((style.get("styleId")?, style)))
                .collect(),
        )
    }

    /// `properties` are a paragraph's.
    pub fn kind(&self, properties: Option<Node<'a, 'a>>) -> Kind {
        let by_properties = |own: Node<'a, 'a>| match own
            .part("outlineLvl")
            .and_then(|level| level.number("val"))
        {
            Some(level @ 0..9) => Some(Kind::Heading(level as u8 + 1)),
            Some(_) => Some(Kind::Paragraph),
            None => None,
        };
        // Built-in styles keep their English names in every language.
        let by_name = |style: Node<'a, 'a>| match &*style.part("name")?.get("val")?.to_lowercase() {
            "title" => Some(Kind::Heading(0)),
            "caption" | "table caption" => Some(Kind::Caption),
            "subtitle" | "author" | "date" => Some(Kind::Paragraph),
            name => name
                .strip_prefix("heading ")?
                .parse()
                .ok()
                .map(Kind::Heading),
        };
        let mut styles = self.chain(properties, "pStyle");
        let styled = || {
            styles.find_map(|style| by_name(style).or_else(|| by_properties(style.part("pPr")?)))
        };
        let is_listed = properties.is_some_and(|own| own.part("numPr").is_some());
        let usual = if is_listed {
            Kind::Item
        } else {
            Kind::Paragraph
        };
        properties
            .and_then(by_properties)
            .or_else(styled)
            .unwrap_or(usual)
    }

    /// The value of a run's property, where a bare switch is `"true"`.
    pub fn of_run(
        &self,
        run: Node<'a, 'a>,
        paragraph: Option<Node<'a, 'a>>,
        name: &str,
    ) -> Option<&'a str> {
        let own = run.part("rPr");
        let styles = self
            .chain(own, "rStyle")
            .chain(self.chain(paragraph, "pStyle"));
        let mut all = own
            .into_iter()
            .chain(styles.filter_map(|style| style.part("rPr")));
        let value = all
            .find_map(|properties| properties.part(name))?
            .get("val")
            .unwrap_or("true");
        Some(value).filter(|value| !matches!(*value, "0" | "false" | "off"))
    }

    fn chain(
        &self,
        properties: Option<Node<'a, 'a>>,
        reference: &str,
    ) -> impl Iterator<Item = Node<'a, 'a>> {
        let named =
            |holder: Node<'a, 'a>, name: &str| self.0.get(holder.part(name)?.get("val")?).copied();
        let first = properties.and_then(|own| named(own, reference));
        std::iter::successors(first, move |style| named(*style, "basedOn")).take(LONGEST_CHAIN)
    }
}
