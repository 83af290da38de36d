//! PowerPoint: each slide's title, its shapes, and its notes.

use std::collections::HashSet;

use roxmltree::Node;
use tribunal_documents::{Flow, ReadError};
use tribunal_text::document::{Kind, Omission, Position, Unread, is_wordy};

use crate::drawing::{write_graphic, write_text};
use crate::package::{Links, Package, linked};
use crate::xml::{self, Element};

const KIND: &str = "presentation";

pub(crate) fn write(
    flow: &mut Flow<'_>,
    package: &Package<'_>,
    main: &str,
) -> Result<(), ReadError> {
    let (text, links) = (package.text(main)?, package.links(main)?);
    let tree = xml::parse(&text, KIND)?;
    let slides = tree
        .root_element()
        .part("sldIdLst")
        .into_iter()
        .flat_map(Element::parts);
    let (mut damaged, mut layouts) = (Vec::new(), HashSet::new());
    for (number, slide) in (1..).zip(slides) {
        let link = slide.link("id").and_then(|id| links.get(id));
        if link.is_none_or(|link| {
            write_slide(flow, package, &link.target, number, &mut layouts).is_err()
        }) {
            damaged.push(number);
        }
    }
    if !damaged.is_empty() {
        flow.builder().skip(Unread::Slides(damaged));
    }
    Ok(())
}

/// `layouts` are those whose text was written with an earlier slide.
fn write_slide(
    flow: &mut Flow<'_>,
    package: &Package<'_>,
    part: &str,
    number: u32,
    layouts: &mut HashSet<String>,
) -> Result<(), ReadError> {
    let (text, links) = (package.text(part)?, package.links(part)?);
    let tree = xml::parse(&text, KIND)?;
    if matches!(tree.root_element().get("show"), Some("0" | "false")) {
        flow.builder().leave_out(Omission::HiddenSlides);
        return Ok(());
    }
    flow.builder().place(Some(Position::Slide(number)));
    let mut shapes = shapes(tree.root_element());
    shapes.sort_by_key(|shape| !is_title(*shape));
    for shape in shapes {
        write_shape(flow, shape, package, &links);
    }
    if flow.builder().is_draft() {
        write_behind(flow, package, (tree.root_element(), &links), layouts)?;
    }
    if linked(&links, "comments").is_some() {
        flow.builder().leave_out(Omission::Comments);
    }
    if let Some(notes) = linked(&links, "notesSlide") {
        let text = package.text(notes)?;
        let tree = xml::parse(&text, KIND)?;
        flow.builder().place(Some(Position::SlideNotes(number)));
        let spoken = self::shapes(tree.root_element())
            .into_iter()
            .filter(|shape| matches!(role(*shape), Some("body") | None));
        for body in spoken.filter_map(|shape| shape.part("txBody")) {
            write_text(flow, body, Kind::Note, &package.links(notes)?);
        }
    }
    Ok(())
}

/// Writes what shows through `page` from its layout, and through that from the master.
fn write_behind(
    flow: &mut Flow<'_>,
    package: &Package<'_>,
    (page, links): (Node<'_, '_>, &Links),
    written: &mut HashSet<String>,
) -> Result<(), ReadError> {
    let behind = match page.name() {
        _ if matches!(page.get("showMasterSp"), Some("0" | "false")) => None,
        "sld" => linked(links, "slideLayout"),
        "sldLayout" => linked(links, "slideMaster"),
        _ => None,
    };
    let Some(part) = behind.filter(|part| package.has(part) && written.insert((*part).to_owned()))
    else {
        return Ok(());
    };
    let (text, links) = (package.text(part)?, package.links(part)?);
    let tree = xml::parse(&text, KIND)?;
    // A placeholder there holds only a prompt, which each slide replaces.
    let shapes = shapes(tree.root_element()).into_iter();
    for shape in shapes.filter(|shape| shape.at(&["nvSpPr", "nvPr", "ph"]).is_none()) {
        write_shape(flow, shape, package, &links);
    }
    write_behind(flow, package, (tree.root_element(), &links), written)
}

fn write_shape(flow: &mut Flow<'_>, shape: Node<'_, '_>, package: &Package<'_>, links: &Links) {
    let identity = shape.parts().next().and_then(|own| own.part("cNvPr"));
    match shape.name() {
        _ if identity.is_some_and(|own| own.is_true("hidden")) => {
            flow.builder().leave_out(Omission::HiddenText)
        }
        _ if matches!(role(shape), Some("sldNum" | "dt")) && !is_wordy(&typed(shape)) => {}
        "grpSp" => shape
            .parts()
            .for_each(|part| write_shape(flow, part, package, links)),
        "AlternateContent" => {
            let choice = shape.parts().take(1).flat_map(Element::parts);
            choice.for_each(|part| write_shape(flow, part, package, links));
        }
        "pic" => flow.builder().leave_out(Omission::Pictures),
        _ => {
            if let Some(data) = shape.at(&["graphic", "graphicData"]) {
                write_graphic(flow, data, package, links);
            }
            let kind = if is_title(shape) {
                Kind::Heading(1)
            } else {
                Kind::Paragraph
            };
            if let Some(body) = shape.part("txBody") {
                write_text(flow, body, kind, links);
            }
        }
    }
}

fn shapes<'a, 'b>(slide: Node<'a, 'b>) -> Vec<Node<'a, 'b>> {
    slide
        .at(&["cSld", "spTree"])
        .into_iter()
        .flat_map(Element::parts)
        .collect()
}

/// The kind of placeholder that a shape fills.
fn role<'a>(shape: Node<'a, '_>) -> Option<&'a str> {
    shape.at(&["nvSpPr", "nvPr", "ph"])?.get("type")
}

/// A shape's text without its fields.
fn typed(shape: Node<'_, '_>) -> String {
    let runs = shape.descendants().filter(|own| own.name() == "r");
    runs.filter_map(|run| run.part("t")?.text()).collect()
}

fn is_title(shape: Node<'_, '_>) -> bool {
    matches!(role(shape), Some("title" | "ctrTitle"))
}
