//! What an OpenDocument file's master pages put on each page, sheet or slide.

use std::collections::HashSet;

use roxmltree::Node;
use tribunal_text::document::{Builder, Omission};

use super::Writer;
use super::styles::Styles;
use crate::apart::{gather, write_margins};
use crate::package::Package;
use crate::xml::Element;

/// A draft's are read. `common` is the root of `styles.xml`, and `styles` are the body's.
pub(super) fn write<'a>(
    builder: &mut Builder<'_>,
    package: &'a Package<'a>,
    (common, body): (Node<'a, 'a>, Node<'a, 'a>),
    styles: &Styles<'a>,
) {
    let shown = shown(common, body, styles);
    if !builder.is_draft() {
        let is_text = |node: Node<'_, '_>| {
            node.is_text()
                && node
                    .text()
                    .is_some_and(|own| own.contains(char::is_alphabetic))
        };
        if body.name() == "text" && shown.iter().flat_map(Node::descendants).any(is_text) {
            builder.leave_out(Omission::Margins);
        }
        return;
    }
    let styles = Styles::new(common, common);
    let declared = body
        .parts()
        .filter(|own| matches!(own.name(), "header-decl" | "footer-decl"));
    let mut lines: Vec<String> = declared
        .filter_map(|own| own.text())
        .map(Into::into)
        .collect();
    lines.extend(gather(builder, |flow| {
        let mut writer = Writer::new(flow, package, &styles);
        writer.is_in_margin = true;
        shown.into_iter().for_each(|part| writer.whole(part, None));
    }));
    write_margins(builder, &lines);
}

/// The headers, footers and shapes of the master pages that are in use.
fn shown<'a>(common: Node<'a, 'a>, body: Node<'a, 'a>, styles: &Styles<'a>) -> Vec<Node<'a, 'a>> {
    let named = |own: Node<'a, 'a>| own.get("master-page-name").or(styles.master_page(own));
    let used: HashSet<&str> = body.parts().filter_map(named).collect();
    // A text can turn to any of its master pages at any break.
    let is_used = |page: &Node<'a, 'a>| {
        page.name() == "master-page"
            && (body.name() == "text" || page.get("name").is_some_and(|name| used.contains(name)))
    };
    let is_shown = |part: &Node<'a, 'a>| {
        // The other placeholders hold only a prompt, which each slide replaces.
        let is_prompt = part
            .get("class")
            .is_some_and(|own| !matches!(own, "header" | "footer"));
        part.get("display") != Some("false") && part.name() != "notes" && !is_prompt
    };
    let pages = common
        .part("master-styles")
        .into_iter()
        .flat_map(Element::parts);
    pages
        .filter(is_used)
        .flat_map(Element::parts)
        .filter(is_shown)
        .collect()
}
