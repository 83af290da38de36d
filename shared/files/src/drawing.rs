//! DrawingML: the text of slides' shapes and tables, and of diagrams in any Office file.

use roxmltree::Node;
use tribunal_documents::Flow;
use tribunal_text::document::{Cites, Kind, Omission};

use crate::formula;
use crate::package::{Links, Package};
use crate::xml::{self, Element};

/// Writes the paragraphs under `body`.
pub(crate) fn write_text(flow: &mut Flow<'_>, body: Node<'_, '_>, kind: Kind, links: &Links) {
    for paragraph in body.parts().filter(|part| part.name() == "p") {
        flow.begin(kind);
        paragraph
            .parts()
            .for_each(|part| write_run(flow, part, links));
    }
    flow.begin(Kind::Paragraph);
}

/// Writes what a frame holds: a table, a diagram, or something that has no text to give.
pub(crate) fn write_graphic(
    flow: &mut Flow<'_>,
    data: Node<'_, '_>,
    package: &Package<'_>,
    links: &Links,
) {
    for part in data.parts() {
        match part.name() {
            "tbl" => write_table(flow, part, links),
            "pic" => flow.builder().leave_out(Omission::Pictures),
            "relIds" if write_diagram(flow, part, package, links).is_some() => {}
            _ => flow.builder().leave_out(Omission::Charts),
        }
    }
}

fn write_run(flow: &mut Flow<'_>, run: Node<'_, '_>, links: &Links) {
    let properties = run.part("rPr");
    match run.name() {
        "br" => flow.prose().break_line(),
        "m" => formula::write(flow, run),
        "AlternateContent" => {
            let choice = run.parts().take(1).flat_map(Element::parts);
            choice.for_each(|part| write_run(flow, part, links));
        }
        "r" | "fld"
            if properties
                .and_then(|own| own.get("strike"))
                .is_some_and(|how| how != "noStrike") =>
        {
            flow.builder().leave_out(Omission::Deletions);
        }
        "r" | "fld" => {
            let from = flow.here();
            flow.prose().push(
                run.part("t")
                    .and_then(|text| text.text())
                    .unwrap_or_default(),
            );
            match properties.and_then(|own| own.get("baseline")) {
                None | Some("0" | "0%") => {}
                Some(shift) if shift.starts_with('-') => flow.lower(from, false),
                Some(_) => flow.raise(from, false),
            }
            let link = properties.and_then(|own| links.get(own.part("hlinkClick")?.link("id")?));
            if let Some(link) = link.filter(|link| link.target.contains("://")) {
                flow.prose().cite(Cites::Link(link.target.clone()));
            }
        }
        _ => {}
    }
}

fn write_table(flow: &mut Flow<'_>, table: Node<'_, '_>, links: &Links) {
    flow.open_table(false);
    for row in table.parts().filter(|part| part.name() == "tr") {
        let is_own = |cell: &Node<'_, '_>| {
            cell.name() == "tc" && !cell.is_true("hMerge") && !cell.is_true("vMerge")
        };
        for cell in row.parts().filter(is_own) {
            flow.open_cell(
                cell.number("gridSpan").unwrap_or(1),
                cell.number("rowSpan").unwrap_or(1),
                false,
            );
            if let Some(body) = cell.part("txBody") {
                write_text(flow, body, Kind::Paragraph, links);
            }
        }
        flow.close_row();
    }
    flow.close_table();
}

fn write_diagram(
    flow: &mut Flow<'_>,
    ids: Node<'_, '_>,
    package: &Package<'_>,
    links: &Links,
) -> Option<()> {
    let text = package.text(&links.get(ids.link("dm")?)?.target).ok()?;
    let tree = xml::parse(&text, "diagram").ok()?;
    for point in tree.root_element().part("ptLst")?.parts() {
        if let Some(body) = point.part("t") {
            write_text(flow, body, Kind::Item, &Links::new());
        }
    }
    Some(())
}
