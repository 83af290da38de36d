//! Where words stand in their file.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::columns;

/// Counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Locator {
    // A file that the draft takes in, from the draft's folder. `line` is then a line of that file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slide: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<u32>,
    // Such as `D14`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
    // The sheet's columns in which the row's cells stand, as `B:D,F`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub row_columns: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    // Within the section.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paragraph: Option<u32>,
    // Such as `footnote 3`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A place as its format counts it, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Position {
    Unknown,
    /// Not from this file, and so under none of its headings.
    Elsewhere,
    #[serde(rename = "l")]
    Line(u32),
    /// The file's position among those that a draft takes in, and the line.
    Chapter(u32, u32),
    Page(u32),
    Slide(u32),
    SlideNotes(u32),
    /// The sheet's position among the document's, and the row.
    #[serde(rename = "s")]
    SheetRow(u32, u32),
    /// Over a sheet's cells.
    Sheet(u32),
    /// The row that a spreadsheet shows, and the line that an editor does.
    #[serde(rename = "r")]
    Record(u32, u32),
    /// For a file that has no fixed pages. It counts from the last heading.
    #[serde(rename = "p")]
    Paragraph(u32),
    TableRow(u32, u32),
    Footnote(u32),
    Endnote(u32),
    /// What is printed above or below the text of each page.
    Margin,
    /// Each block from here stands in the row under that of the block before it.
    Onward,
}

impl Position {
    /// So many rows further down a sheet.
    pub(super) fn below(self, rows: u32) -> Option<Self> {
        match self {
            Self::SheetRow(sheet, row) => Some(Self::SheetRow(sheet, row.checked_add(rows)?)),
            Self::Record(row, line) => Some(Self::Record(
                row.checked_add(rows)?,
                line.checked_add(rows)?,
            )),
            _ => None,
        }
    }

    pub(super) fn locator(self, sheets: &[String], chapters: &[String]) -> Locator {
        let mut at = Locator::default();
        match self {
            Self::Unknown | Self::Elsewhere | Self::Onward => {}
            Self::Line(line) => at.line = Some(line),
            Self::Chapter(file, line) => {
                at.file = chapters.get(file as usize).cloned();
                at.line = at.file.as_ref().map(|_| line);
            }
            Self::Page(page) => at.page = Some(page),
            Self::Slide(slide) => at.slide = Some(slide),
            Self::SlideNotes(slide) => (at.slide, at.note) = (Some(slide), Some("notes".into())),
            Self::SheetRow(sheet, row) => {
                (at.sheet, at.row) = (sheets.get(sheet as usize).cloned(), Some(row));
            }
            Self::Sheet(sheet) => at.sheet = sheets.get(sheet as usize).cloned(),
            Self::Record(row, line) => (at.row, at.line) = (Some(row), Some(line)),
            Self::Paragraph(paragraph) => at.paragraph = Some(paragraph),
            Self::TableRow(table, row) => (at.table, at.row) = (Some(table), Some(row)),
            Self::Footnote(number) => at.note = Some(format!("footnote {number}")),
            Self::Endnote(number) => at.note = Some(format!("endnote {number}")),
            Self::Margin => at.note = Some("page header or footer".into()),
        }
        at
    }
}

impl Locator {
    /// The place of one of a row's [`cells`](super::cells), where its file has lettered columns.
    pub fn at_cell(&self, position: usize) -> Locator {
        let listed = self.row_columns.as_deref();
        let column = listed.and_then(|listed| columns::nth(listed, position));
        let mut at = self.clone();
        if let Some((column, row)) = column.zip(self.row) {
            (at.cell, at.row_columns) = (Some(format!("{column}{row}")), None);
        }
        at
    }

    /// The place of the whole row, without what only [`Locator::at_cell`] needs.
    pub fn at_row(&self) -> Locator {
        Self {
            row_columns: None,
            ..self.clone()
        }
    }

    /// As `report.pdf, p. 14`, `sales.xlsx, Q3 row 121`, `sales.xlsx, Q3!D14` or `draft.md:37`.
    pub fn within(&self, name: &str) -> String {
        let folder = &name[..name.rfind('/').map_or(0, |at| at + 1)];
        match (self.line, self.row, &self.file) {
            (Some(line), None, Some(file)) => format!("{folder}{file}:{line}"),
            (Some(line), None, None) => format!("{name}:{line}"),
            _ => format!("{name}, {self}"),
        }
    }
}

/// Names the section only where nothing surer leads to the place.
impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.sheet, &self.cell) {
            (Some(sheet), Some(cell)) => return write!(f, "{}!{cell}", quoted(sheet)),
            (None, Some(cell)) => return f.write_str(cell),
            _ => {}
        }
        let counted = |what, number: Option<u32>| number.map(|number| format!("{what} {number}"));
        let row = [
            self.sheet.clone(),
            counted("table", self.table),
            counted("row", self.row),
        ];
        let row: Vec<String> = row.into_iter().flatten().collect();
        let sure = counted("p.", self.page)
            .or(counted("slide", self.slide))
            .or((!row.is_empty()).then(|| row.join(" ")))
            .or(counted("line", self.line));
        let section = self.section.as_ref().map(|section| format!("“{section}”"));
        let section = section.filter(|_| self.note.is_none() && self.row.is_none());
        let parts = match sure {
            Some(sure) if self.table.is_none() => {
                [self.file.clone(), Some(sure), self.note.clone()]
            }
            sure => [
                section,
                sure.or(counted("paragraph", self.paragraph)),
                self.note.clone(),
            ],
        };
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// A sheet's name as a formula has it.
fn quoted(sheet: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    if sheet.starts_with(|c: char| c.is_alphabetic() || c == '_') && sheet.chars().all(is_plain) {
        return sheet.to_owned();
    }
    format!("'{}'", sheet.replace('\'', "''"))
}
