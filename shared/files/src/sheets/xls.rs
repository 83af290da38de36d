//! An Excel 97-2003 workbook. The library gives values, and not their formats or what is hidden, so
//! those are taken from the records here.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::ops::Range;

use calamine::{Reader, SheetType, SheetVisible, Xls, XlsError};
use tribunal_documents::ReadError;
use tribunal_text::document::{Builder, Omission, Unread};

use super::formats::{Formats, Style};
use super::printed;
use super::records::{
    BOX_TEXT, COLUMNS, CONDITION, CONTINUED, DRAWING, FILTER, FILTERED, FONT, FOOTER, FORMAT,
    FORMULA, HEADER, LABEL, NAME, NOTE, NUMBER, ROW, SHARED_LABEL, SHEET, SHORT_NUMBER,
    SHORT_NUMBERS, STYLE, TABLE, TRUTH, characters, every_record, is_unicode, records, string,
    word,
};
use super::sheet::{Merge, Sheet};

const KIND: &str = "workbook";

/// Kinds of drawing.
const CHART: u16 = 0x05;
const PICTURE: u16 = 0x08;
const COMMENT: u16 = 0x19;

pub(crate) fn write(
    builder: &mut Builder<'_>,
    bytes: &[u8],
    mut stream: impl Read,
) -> Result<(), ReadError> {
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(|error| match error {
        XlsError::Password => ReadError::Encrypted,
        _ => ReadError::damaged(KIND),
    })?;
    let mut all = Vec::new();
    stream
        .read_to_end(&mut all)
        .map_err(|_| ReadError::damaged(KIND))?;
    let formats = formats(&all, workbook.has_1904_epoch());
    let starts = records(&all).filter(|(kind, _)| *kind == SHEET);
    let starts = starts.map(|(_, own)| usize::from(word(own, 0)) | usize::from(word(own, 1)) << 16);
    let mut damaged = Vec::new();
    let mut filters = filters(&all);
    let sheets = workbook.sheets_metadata().to_vec().into_iter().zip(starts);
    for (number, (about, start)) in (1..).zip(sheets) {
        if about.visible != SheetVisible::Visible {
            builder.leave_out(Omission::HiddenCells);
        } else if about.typ != SheetType::WorkSheet {
            builder.leave_out(Omission::Charts);
        } else if let Ok(range) = workbook.worksheet_range(&about.name) {
            let mut sheet = Sheet::named(&about.name);
            let own = all.get(start..).unwrap_or_default();
            let styles = survey(own, &mut sheet);
            note_filter(own, filters.remove(&number), &mut sheet);
            surroundings(own, is_unicode(&all), &mut sheet, builder);
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                let (row, column) = (top + row as u32, left + column as u32);
                let style = styles
                    .get(&(row, column))
                    .map_or(usize::MAX, |&style| style.into());
                sheet.add(row, column, formats.shown(value.clone(), style));
            }
            let merges = workbook
                .merge_cells_by_sheet_name(&about.name)
                .unwrap_or_default();
            sheet.merges = merges.into_iter().map(Merge::from).collect();
            sheet.write(builder);
        } else {
            damaged.push(about.name);
        }
    }
    if !damaged.is_empty() {
        builder.skip(Unread::Sheets(damaged));
    }
    Ok(())
}

fn formats(all: &[u8], is_1904: bool) -> Formats {
    let is_unicode = is_unicode(all);
    let code = |own: &[u8]| string(own.get(2..)?, is_unicode);
    let of_kind = |wanted| {
        records(all)
            .filter(move |(kind, _)| *kind == wanted)
            .map(|(_, own)| own)
    };
    let codes: HashMap<u16, String> = of_kind(FORMAT)
        .filter_map(|own| Some((word(own, 0), code(own)?)))
        .collect();
    let struck = Vec::from_iter(of_kind(FONT).map(|own| word(own, 1) & 0x08 != 0));
    let style = |own: &[u8]| {
        let (font, id) = (usize::from(word(own, 0)), word(own, 1));
        Style {
            id: Some(id.into()),
            code: codes.get(&id).map(String::as_str),
            // No font has the number 4.
            is_struck: struck.get(font - usize::from(font > 4)) == Some(&true),
        }
    };
    Formats::new(of_kind(STYLE).map(style), is_1904)
}

/// Notes what is hidden, and gives the style of each cell.
fn survey(own: &[u8], sheet: &mut Sheet) -> HashMap<(u32, u32), u16> {
    let mut styles = HashMap::new();
    for (kind, record) in records(own) {
        let (first, second) = (u32::from(word(record, 0)), u32::from(word(record, 1)));
        match kind {
            NUMBER | SHORT_NUMBER | FORMULA | LABEL | SHARED_LABEL | TRUTH => {
                styles.extend([((first, second), word(record, 2))])
            }
            SHORT_NUMBERS => {
                let each = record.get(4..).unwrap_or_default().chunks_exact(6);
                styles.extend(
                    (second..)
                        .zip(each)
                        .map(|(column, cell)| ((first, column), word(cell, 0))),
                );
            }
            ROW => {
                let flags = word(record, 6);
                sheet
                    .rows
                    .mark(first..first + 1, flags & 0x20 != 0, flags as u8 & 7);
            }
            COLUMNS => {
                let flags = word(record, 4);
                sheet
                    .columns
                    .mark(first..second + 1, flags & 1 != 0, (flags >> 8) as u8 & 7);
            }
            _ => {}
        }
    }
    styles
}

/// The rows under the head of each sheet's filter, by the sheet's number from 1. They are kept as a
/// built-in name, whose formula is one area.
fn filters(all: &[u8]) -> HashMap<u16, Range<u32>> {
    let filter = |(kind, record): (u16, &[u8])| {
        let (&[is_wide, name], rest) = record.get(14..)?.split_first_chunk()?;
        let (token, area) = rest.get(usize::from(is_wide & 1)..)?.split_first()?;
        let is_filter = kind == NAME && word(record, 0) & 0x20 != 0 && name == 0x0d;
        let rows = u32::from(word(area, 1)) + 1..u32::from(word(area, 2)) + 1;
        (is_filter && token & 0x1f == 0x1b).then_some((word(record, 4), rows))
    };
    records(all).filter_map(filter).collect()
}

fn note_filter(own: &[u8], rows: Option<Range<u32>>, sheet: &mut Sheet) {
    let has = |wanted: &[u16]| records(own).any(|(kind, _)| wanted.contains(&kind));
    let is_filtered = has(&[FILTERED, CONDITION]);
    let lines = &mut sheet.rows;
    match rows {
        Some(rows) if is_filtered => lines.filtered.push(rows),
        Some(rows) if has(&[FILTER]) => lines.maybe_filtered.push(rows),
        None if is_filtered || has(&[FILTER]) => lines.maybe_filtered.push(0..u32::MAX),
        _ => {}
    }
    // A table has a filter of its own, which is not read.
    if has(&[TABLE]) {
        lines.maybe_filtered.push(0..u32::MAX);
    }
}

/// Takes the text that is drawn or printed around the cells, and notes the rest.
fn surroundings(own: &[u8], is_unicode: bool, sheet: &mut Sheet, builder: &mut Builder<'_>) {
    // The open drawing's kind, and how many characters of its text are still to come.
    let (mut drawn, mut left) = (0, 0);
    for (kind, record) in records(own) {
        match kind {
            NOTE => builder.leave_out(Omission::Comments),
            HEADER | FOOTER => {
                let coded = string(record, is_unicode).unwrap_or_default();
                sheet.margins.extend(printed::parts(&coded));
            }
            DRAWING => {
                drawn = word(record, 2);
                // Its parts have the form of records, and one of them names an embedded file.
                let is_object = || every_record(record).any(|(part, _)| part == 0x09);
                match drawn {
                    PICTURE if !is_object() => builder.leave_out(Omission::Pictures),
                    _ if !is_unicode => builder.leave_out(Omission::Charts),
                    CHART | PICTURE => builder.leave_out(Omission::Charts),
                    _ => {}
                }
            }
            BOX_TEXT if drawn != COMMENT => {
                left = usize::from(word(record, 5));
                sheet.boxes.extend((left > 0).then(String::new));
            }
            CONTINUED if left > 0 => {
                let text = characters(record).unwrap_or_default();
                left = left.saturating_sub(text.encode_utf16().count());
                sheet
                    .boxes
                    .last_mut()
                    .into_iter()
                    .for_each(|own| *own += &text);
            }
            _ => left = 0,
        }
    }
}
