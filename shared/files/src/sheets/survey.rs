//! What an XLSX sheet says besides its values: what is hidden and why, what is drawn or printed
//! around the cells, and formulas that were never calculated.

use std::io::{BufReader, Read};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use tribunal_text::document::{Builder, Omission, Unread};

use super::sheet::Sheet;
use super::{drawn, printed};
use crate::package::{Package, linked};
use crate::xml;

/// `None` when the sheet is damaged.
pub(super) fn survey(
    package: &Package<'_>,
    part: &str,
    sheet: &mut Sheet,
    builder: &mut Builder<'_>,
) -> Option<()> {
    let found = package
        .with_part(part, |own| scan(own, sheet, builder))
        .ok()?;
    let (mut filters, links) = (found.filters, package.links(part).ok()?);
    for link in links.values().filter(|link| link.kind == "table") {
        let table = package.with_part(&link.target, |own| {
            scan(own, &mut Sheet::default(), builder)
        });
        // Without its table, any row may be filtered.
        filters.extend(table.map_or(vec![Filter::unknown()], |table| table.filters));
    }
    // An advanced filter keeps its conditions in cells, and leaves only this sign.
    if found.is_filtered && !filters.iter().any(|own| own.has_conditions) {
        filters.push(Filter::unknown());
    }
    for Filter {
        rows,
        has_conditions,
    } in filters
    {
        match has_conditions {
            true => sheet.rows.filtered.push(rows),
            false => sheet.rows.maybe_filtered.push(rows),
        }
    }
    if found.has_drawing {
        let part = linked(&links, "drawing");
        match part.and_then(|part| drawn::boxes(builder, package, part)) {
            Some(boxes) => sheet.boxes = boxes,
            None => builder.leave_out(Omission::Charts),
        }
    }
    Some(())
}

#[derive(Default)]
struct Found {
    filters: Vec<Filter>,
    is_filtered: bool,
    has_drawing: bool,
}

struct Filter {
    rows: Range<u32>,
    has_conditions: bool,
}

impl Filter {
    fn unknown() -> Self {
        Self {
            rows: 0..u32::MAX,
            has_conditions: false,
        }
    }

    /// For cells such as `A1:C9`, of which the first row names the columns.
    fn over(cells: &str) -> Option<Self> {
        let row = |cell: &str| {
            cell.trim_start_matches(|c: char| !c.is_numeric())
                .parse()
                .ok()
        };
        let (first, last) = cells.split_once(':')?;
        Some(Self {
            rows: row(first)?..row(last)?,
            has_conditions: false,
        })
    }
}

/// Reads a sheet or a table as a stream, since a sheet can be too large for a tree.
fn scan(part: &mut dyn Read, sheet: &mut Sheet, builder: &mut Builder<'_>) -> Option<Found> {
    let (mut reader, mut buffer) = (
        quick_xml::Reader::from_reader(BufReader::new(part)),
        Vec::new(),
    );
    let (mut row, mut awaits_result, mut may_be_blank) = (0_u32, false, false);
    let (mut found, mut is_in_value) = (Found::default(), false);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).ok()? {
            // A view that was saved for later hides nothing now.
            Event::Start(tag) if tag.local_name().as_ref() == "customSheetViews" => {
                reader.read_to_end_into(tag.name(), &mut Vec::new()).ok()?;
                continue;
            }
            Event::Start(tag) if is_margin(tag.local_name().as_ref()) => {
                let mut inside = Vec::new();
                let raw = reader.read_text_into(tag.name(), &mut inside).ok()?;
                let element = format!("<a>{}</a>", &*raw);
                let tree = xml::parse(&element, "sheet").ok()?;
                let coded = tree.root_element().text().unwrap_or_default();
                sheet.margins.extend(printed::parts(coded));
                continue;
            }
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Text(_) if is_in_value => {
                awaits_result = false;
                continue;
            }
            Event::End(tag) if awaits_result && tag.local_name().as_ref() == "c" => {
                builder.skip(Unread::Formulas);
                awaits_result = false;
                continue;
            }
            Event::Eof => return Some(found),
            _ => continue,
        };
        let number = |name| attribute(&tag, name).and_then(|value| value.parse::<u32>().ok());
        let is = |name| matches!(attribute(&tag, name).as_deref(), Some("1" | "true"));
        let level = || number("outlineLevel").map_or(0, |level| level.min(255) as u8);
        is_in_value = tag.local_name().as_ref() == "v";
        match tag.local_name().as_ref() {
            "row" => {
                row = number("r").unwrap_or(row.saturating_add(1));
                sheet
                    .rows
                    .mark(row.saturating_sub(1)..row, is("hidden"), level());
            }
            "col" if is("hidden") || level() > 0 => {
                let own = number("min")?.saturating_sub(1)..number("max")?;
                sheet.columns.mark(own, is("hidden"), level());
            }
            "c" => {
                (awaits_result, may_be_blank) =
                    (false, attribute(&tag, "t").as_deref() == Some("str"))
            }
            "f" => awaits_result = !may_be_blank,
            "sheetPr" => found.is_filtered = is("filterMode"),
            "autoFilter" => {
                let own = attribute(&tag, "ref").and_then(|cells| Filter::over(&cells));
                found.filters.push(own.unwrap_or_else(Filter::unknown));
            }
            "filters" | "customFilters" | "top10" | "dynamicFilter" | "colorFilter"
            | "iconFilter" => {
                if let Some(filter) = found.filters.last_mut() {
                    filter.has_conditions = true;
                }
            }
            "drawing" => found.has_drawing = true,
            "oleObject" => builder.leave_out(Omission::Charts),
            "legacyDrawing" => builder.leave_out(Omission::Comments),
            _ => {}
        }
    }
}

/// Such as `oddHeader`.
fn is_margin(name: &str) -> bool {
    name.ends_with("Header") || name.ends_with("Footer") && name != "headerFooter"
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.to_string())
}
