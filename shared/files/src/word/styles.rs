//! What a Word style, or a run's own formatting, means for its text.

use std::collections::HashMap;

use roxmltree::Node;
use tribunal_text::document::Kind;

use crate::xml::Element;

/// A style can name itself as its base.
const LONGEST_CHAIN: usize = 12;

pub(super) struct Styles<'a>(HashMap<&'a str, Node<'a, 'a>>);

/// The list that a paragraph is in.
pub(super) struct Listed<'a> {
    pub list: &'a str,
    pub level: Option<usize>,
    /// The style that puts it there, which one of the list's levels may name.
    pub style: Option<&'a str>,
}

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
        let usual = if is_listed || self.listed(properties).is_some() {
            Kind::Item
        } else {
            Kind::Paragraph
        };
        properties
            .and_then(by_properties)
            .or_else(styled)
            .unwrap_or(usual)
    }

    /// `properties` are a paragraph's.
    pub fn listed(&self, properties: Option<Node<'a, 'a>>) -> Option<Listed<'a>> {
        let all = || {
            self.of_paragraph(properties)
                .filter_map(|own| own.part("numPr"))
        };
        let list = all().find_map(|own| own.part("numId")?.get("val"))?;
        let mut styles = self.chain(properties, "pStyle");
        let style = styles.find(|style| style.at(&["pPr", "numPr"]).is_some());
        (list != "0").then(|| Listed {
            list,
            level: all().find_map(|own| own.part("ilvl")?.number("val")),
            style: style.and_then(|style| style.get("styleId")),
        })
    }

    /// The list that a numbering style stands for.
    pub fn list_of(&self, style: &str) -> Option<&'a str> {
        self.0
            .get(style)?
            .at(&["pPr", "numPr", "numId"])?
            .get("val")
    }

    pub fn paragraph_property(
        &self,
        properties: Option<Node<'a, 'a>>,
        name: &str,
    ) -> Option<Node<'a, 'a>> {
        self.of_paragraph(properties).find_map(|own| own.part(name))
    }

    /// The value of a run's property, where a bare switch is `"true"`.
    pub fn of_run(
        &self,
        run: Node<'a, 'a>,
        paragraph: Option<Node<'a, 'a>>,
        name: &str,
    ) -> Option<&'a str> {
        let value = self.run_property(run, paragraph, name)?.get("val");
        Some(value.unwrap_or("true")).filter(|value| !matches!(*value, "0" | "false" | "off"))
    }

    pub fn run_property(
        &self,
        run: Node<'a, 'a>,
        paragraph: Option<Node<'a, 'a>>,
        name: &str,
    ) -> Option<Node<'a, 'a>> {
        let own = run.part("rPr");
        let styles = self
            .chain(own, "rStyle")
            .chain(self.chain(paragraph, "pStyle"));
        let mut all = own
            .into_iter()
            .chain(styles.filter_map(|style| style.part("rPr")));
        all.find_map(|properties| properties.part(name))
    }

    /// A paragraph's own properties, and then those of its styles.
    fn of_paragraph(&self, own: Option<Node<'a, 'a>>) -> impl Iterator<Item = Node<'a, 'a>> {
        let styled = self
            .chain(own, "pStyle")
            .filter_map(|style| style.part("pPr"));
        own.into_iter().chain(styled)
    }

    pub fn chain(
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
