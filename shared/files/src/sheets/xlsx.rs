//! An Excel workbook. The library gives values and styles, and not what is hidden.

use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use tribunal_documents::ReadError;
use tribunal_text::document::{Builder, Omission, Unread};

use super::formats::{Formats, Style};
use super::sheet::{Merge, Sheet};
use super::survey::survey;
use crate::package::Package;
use crate::xml::{self, Element};

const KIND: &str = "workbook";

pub(crate) fn write(
    builder: &mut Builder<'_>,
    bytes: &[u8],
    package: &Package<'_>,
    main: &str,
) -> Result<(), ReadError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|_| ReadError::damaged(KIND))?;
    let (text, links) = (package.text(main)?, package.links(main)?);
    let tree = xml::parse(&text, KIND)?;
    let listed = || {
        tree.root_element()
            .part("sheets")
            .into_iter()
            .flat_map(Element::parts)
    };
    let mut damaged = Vec::new();
    for about in workbook.sheets_metadata().to_vec() {
        if about.visible != SheetVisible::Visible {
            builder.leave_out(Omission::HiddenCells);
        } else if about.typ != SheetType::WorkSheet {
            builder.leave_out(Omission::Charts);
        } else if !builder.is_full() {
            let own = listed().find(|own| own.get("name") == Some(&about.name));
            let link = own.and_then(|own| links.get(own.link("id")?));
            let sheet =
                link.zip(values(&mut workbook, &about.name))
                    .and_then(|(link, mut sheet)| {
                        survey(package, &link.target, &mut sheet, builder)?;
                        Some(sheet)
                    });
            match sheet {
                Some(sheet) => sheet.write(builder),
                None => damaged.push(about.name),
            }
        }
    }
    if !damaged.is_empty() {
        builder.skip(Unread::Sheets(damaged));
    }
    Ok(())
}

fn values(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Option<Sheet> {
    let (mut sheet, is_1904) = (Sheet::named(name), workbook.has_1904_epoch());
    sheet.merges = workbook
        .merge_cells_by_sheet_name(name)
        .ok()?
        .into_iter()
        .map(Merge::from)
        .collect();
    let mut cells = workbook.worksheet_cells_reader(name).ok()?;
    let styles = cells.styles().iter().map(|style| {
        let format = style.number_format.as_ref();
        Style {
            id: format.and_then(|own| own.format_id),
            code: format.map(|own| &*own.format_code),
            is_struck: style.font.as_ref().is_some_and(|font| font.strikethrough),
        }
    });
    let formats = Formats::new(styles, is_1904);
    while let Some((cell, style)) = cells.next_cell_with_style_id().ok()? {
        let (row, column) = cell.get_position();
        sheet.add(
            row,
            column,
            formats.shown(cell.get_value().clone().into(), style),
        );
    }
    Some(sheet)
}
