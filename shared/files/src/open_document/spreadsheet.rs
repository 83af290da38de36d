//! An OpenDocument sheet. Each cell holds its text as it is shown.

use roxmltree::Node;
use tribunal_text::document::{Builder, Omission, Unread};

use super::styles::Styles;
use crate::sheets::{Merge, Sheet, Veil, with_scale};
use crate::xml::Element;

/// Equal rows and cells are stored once with a count, which can be in the millions.
const MOST_CELLS: usize = 10_000_000;

/// `boxes` hold the text of its [`shapes`].
pub(super) fn write<'a>(
    builder: &mut Builder<'_>,
    table: Node<'a, 'a>,
    styles: &Styles<'a>,
    boxes: Vec<String>,
) {
    let mut sheet = Sheet::named(table.get("name").unwrap_or_default());
    sheet.boxes = boxes;
    let (mut row, mut column) = (0_u32, 0_u32);
    // Each run of columns after its end, for the style of the cells that name none.
    let mut columns = Vec::new();
    // How many nodes there are up to the end of the last closed group.
    let mut closed_until = 0;
    for (nth, node) in table.descendants().enumerate() {
        // What a filter hides has a word of its own.
        let is_folded = nth < closed_until;
        let is_hidden = || node.get("visibility") == Some("collapse") && !is_folded;
        match node.name() {
            "table-row-group" | "table-column-group" if !is_folded && is_closed(node) => {
                closed_until = nth + node.descendants().count()
            }
            "table-column" => {
                let end = column.saturating_add(repeats(node, "number-columns-repeated"));
                sheet.columns.mark(column..end, is_hidden(), 0);
                columns.push((end, node));
                column = end;
            }
            "table-row" => {
                let end = row.saturating_add(repeats(node, "number-rows-repeated"));
                sheet.rows.mark(row..end, is_hidden(), 0);
                for own in row..end {
                    if !add_row(&mut sheet, node, own, styles, &columns) {
                        break;
                    }
                }
                row = end;
            }
            "table-cell"
                if node.get("formula").is_some()
                    && node.part("p").is_none()
                    && node.get("value-type").is_none() =>
            {
                builder.skip(Unread::Formulas);
            }
            "span" if styles.is_struck(node) => builder.leave_out(Omission::Deletions),
            "annotation" => builder.leave_out(Omission::Comments),
            _ => {}
        }
    }
    if sheet.count() >= MOST_CELLS {
        builder.skip(Unread::Sheets(vec![sheet.name]));
    } else {
        sheet.write(builder);
    }
}

/// A group that came from Excel may not say so, and only have all of its lines hidden.
fn is_closed(group: Node<'_, '_>) -> bool {
    let mut lines = group
        .descendants()
        .filter(|own| matches!(own.name(), "table-row" | "table-column"));
    group.get("display") == Some("false")
        || lines.all(|own| own.get("visibility").is_some_and(|how| how != "visible"))
}

/// What is drawn over the sheet, or hangs on one of its cells.
pub(super) fn shapes<'a>(table: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    let is_holder =
        |node: &Node<'_, '_>| matches!(node.name(), "shapes" | "table-cell" | "covered-table-cell");
    let parts = table
        .descendants()
        .filter(is_holder)
        .flat_map(Element::parts);
    parts.filter(|part| !matches!(part.name(), "p" | "annotation"))
}

/// False when the row is empty, or the sheet is full.
fn add_row<'a>(
    sheet: &mut Sheet,
    row: Node<'a, 'a>,
    number: u32,
    styles: &Styles<'a>,
    columns: &[(u32, Node<'a, 'a>)],
) -> bool {
    let (before, mut column) = (sheet.count(), 0_u32);
    for cell in row.parts() {
        let end = column.saturating_add(repeats(cell, "number-columns-repeated"));
        let above = columns.get(columns.partition_point(|own| own.0 <= column));
        let styled = above
            .filter(|_| cell.get("style-name").is_none())
            .map_or(cell, |own| own.1);
        let (text, veil) = shown(cell, styled, styles);
        if cell.name() == "table-cell" && !text.trim().is_empty() {
            for column in (column..end).take(MOST_CELLS - sheet.count()) {
                sheet.add(number, column, (text.clone(), veil));
            }
            let (down, across) = (
                repeats(cell, "number-rows-spanned"),
                repeats(cell, "number-columns-spanned"),
            );
            let (rows, columns) = (
                number..number.saturating_add(down),
                column..column.saturating_add(across),
            );
            sheet
                .merges
                .extend((down > 1 || across > 1).then_some(Merge { rows, columns }));
        }
        column = end;
    }
    sheet.count() > before
}

/// A program that writes no text leaves only the value. `styled` names the cell's style.
fn shown<'a>(
    cell: Node<'a, 'a>,
    styled: Node<'a, 'a>,
    styles: &Styles<'a>,
) -> (String, Option<Veil>) {
    let paragraphs = cell
        .parts()
        .filter(|part| part.name() == "p")
        .flat_map(|own| own.descendants());
    let is_struck = |own: Node<'a, 'a>| own.name() == "span" && styles.is_struck(own);
    let live = paragraphs.filter(|own| !own.ancestors().any(is_struck));
    let piece = |node: Node<'_, '_>| match node.name() {
        "p" | "s" | "tab" | "line-break" => " ".to_owned(),
        _ => node
            .text()
            .filter(|_| node.is_text())
            .unwrap_or_default()
            .to_owned(),
    };
    let text: String = live.map(piece).collect();
    let value = || {
        ["value", "date-value", "string-value", "boolean-value"]
            .iter()
            .find_map(|name| cell.get(name))
    };
    let struck = styles.is_struck(styled).then_some(Veil::Struck);
    if !text.trim().is_empty() {
        let thousands = cell.get("value").and_then(|_| styles.thousands(styled));
        return (with_scale(text, thousands.unwrap_or(0)), struck);
    }
    let blank = cell.part("p").map(|_| Veil::Blank);
    (value().unwrap_or_default().to_owned(), struck.or(blank))
}

fn repeats(node: Node<'_, '_>, attribute: &str) -> u32 {
    node.get(attribute)
        .and_then(|count| count.parse().ok())
        .unwrap_or(1)
        .max(1)
}
