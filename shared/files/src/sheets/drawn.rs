//! What is drawn over the cells of an Excel sheet.

use roxmltree::Node;
use tribunal_documents::Flow;
use tribunal_text::document::{Builder, Kind, Omission};

use crate::apart::gather;
use crate::drawing::{write_graphic, write_text};
use crate::package::{Links, Package};
use crate::xml::{self, Element};

/// The text of the boxes and diagrams in `part`. Its charts and pictures are noted.
pub(super) fn boxes(
    builder: &mut Builder<'_>,
    package: &Package<'_>,
    part: &str,
) -> Option<Vec<String>> {
    let (text, links) = (package.text(part).ok()?, package.links(part).ok()?);
    let tree = xml::parse(&text, "drawing").ok()?;
    Some(gather(builder, |flow| {
        write(flow, tree.root_element(), package, &links)
    }))
}

fn write(flow: &mut Flow<'_>, node: Node<'_, '_>, package: &Package<'_>, links: &Links) {
    match node.name() {
        "Fallback" => {}
        _ if node
            .at(&["nvSpPr", "cNvPr"])
            .is_some_and(|own| own.is_true("hidden")) =>
        {
            flow.builder().leave_out(Omission::HiddenText)
        }
        "pic" => flow.builder().leave_out(Omission::Pictures),
        "txBody" => write_text(flow, node, Kind::Paragraph, links),
        // The buttons of a filter show nothing but its column's values.
        "graphicData" if node.part("slicer").or(node.part("timeslicer")).is_some() => {}
        "graphicData" => write_graphic(flow, node, package, links),
        _ => node
            .parts()
            .for_each(|part| write(flow, part, package, links)),
    }
}
