//! The record as a workbook, with a sheet for each of its tables.

use rust_xlsxwriter::{DocProperties, Format, FormatAlign, Workbook, XlsxError};
use tribunal_core::evidence::own_output::MARK;
use tribunal_core::result::RunResult;

use crate::safe::line;
use crate::view::{Indexed, Table, View, ledger};

/// Excel takes 32,767 units of UTF-16, and a character can have two.
const MOST_CHARACTERS: usize = 16_000;
const WIDEST: usize = 50;
/// In points. Excel takes no taller row than these lines make.
const LINE: usize = 15;
const MOST_LINES: usize = 27;

/// Every cell is written as text, so that nobody's words become a formula or a link.
pub fn workbook(result: &RunResult) -> Result<Vec<u8>, XlsxError> {
    let mut tables = ledger::tables(&Indexed::of(result), &View::of(result));
    if let Some(first) = tables.first_mut() {
        first
            .rows
            .push(vec!["This record".to_owned(), MARK.to_owned()]);
    }
    let mut book = Workbook::new();
    book.set_properties(&DocProperties::new().set_author("Tribunal"));
    (tables.iter()).try_for_each(|table| sheet(&mut book, table))?;
    let mut bytes = book.save_to_buffer()?;
    // An archive ends with the length of its comment, which the library leaves empty.
    bytes.truncate(bytes.len() - 2);
    bytes.extend(
        (MARK.len() as u16)
            .to_le_bytes()
            .into_iter()
            .chain(MARK.bytes()),
    );
    Ok(bytes)
}

fn sheet(book: &mut Workbook, table: &Table) -> Result<(), XlsxError> {
    let text = Format::new()
        .set_num_format("@")
        .set_text_wrap()
        .set_align(FormatAlign::Top);
    let heading = text.clone().set_bold().set_background_color("#E8E8E8");
    let sheet = book.add_worksheet().set_name(table.title)?;
    sheet
        .set_freeze_panes(1, 0)?
        .set_landscape()
        .set_print_fit_to_pages(1, 0);
    sheet.autofilter(
        0,
        0,
        table.rows.len() as u32,
        table.columns.len() as u16 - 1,
    )?;
    // Not every program fits a row to its wrapped text.
    let mut heights = vec![1; table.rows.len()];
    for (column, name) in (0..).zip(table.columns) {
        sheet.write_string_with_format(0, column, *name, &heading)?;
        let mut width = name.len() + 2;
        for (row, cells) in (1..).zip(&table.rows) {
            let cell = cell(&cells[usize::from(column)]);
            let lines = cell
                .lines()
                .map(|own| textwrap::wrap(own, WIDEST).len())
                .sum::<usize>();
            heights[row as usize - 1] = lines.max(heights[row as usize - 1]);
            width = width.max(cell.chars().count());
            sheet.write_string_with_format(row, column, cell, &text)?;
        }
        sheet.set_column_width(column, (width.min(WIDEST) + 2) as f64)?;
    }
    for (row, lines) in (1..).zip(heights) {
        sheet.set_row_height(row, (LINE * lines.min(MOST_LINES)) as f64)?;
    }
    Ok(())
}

fn cell(text: &str) -> String {
    let mut text = Vec::from_iter(text.lines().map(line)).join("\n");
    text.retain(|own| !matches!(own, '\u{fffe}' | '\u{ffff}'));
    if let Some((at, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        text.replace_range(at.., "… [cut]");
    }
    text
}
