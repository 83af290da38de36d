//! What a reader of a file could not take from it, or chose not to.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::wording::{brief, listed_briefly};

/// Shows as a clause that follows the file's name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unread {
    /// Pages that are images, with no text layer.
    Scanned(Vec<u32>),
    Undecodable(Vec<u32>),
    Slides(Vec<u32>),
    Sheets(Vec<String>),
    Attachments(Vec<String>),
    /// Formulas whose results were not saved.
    Formulas,
    /// Text that is in a format of its own inside the file.
    Embedded,
    /// A report of Tribunal's, among words that may be anybody's.
    HoldsReport,
    /// The files or addresses whose text the finished document shows.
    Included(Vec<String>),
    /// LaTeX commands whose words could not be worked out.
    Commands(Vec<String>),
    /// In a draft, where what they show is asserted like the text around them.
    Charts,
    /// A sheet with cells that a filter or a group may have hidden, or else their author.
    HiddenCells(String),
    /// No reader would miss these as text.
    LeftOut(Omission),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Omission {
    Pictures,
    Charts,
    Comments,
    Deletions,
    HiddenText,
    HiddenCells,
    HiddenSlides,
    Margins,
    OwnOutput,
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scanned(pages) => {
                write!(
                    f,
                    "there is an image but no text layer on {}; run OCR on it",
                    numbered("page", pages)
                )
            }
            Self::Undecodable(pages) => write!(
                f,
                "the text on {} cannot be decoded, because of damage or a font with no character map",
                numbered("page", pages)
            ),
            Self::Slides(slides) => write!(f, "there is damage on {}", numbered("slide", slides)),
            Self::Sheets(names) => {
                write!(f, "there is damage in the sheet {}", listed_briefly(names))
            }
            Self::Attachments(names) => {
                write!(
                    f,
                    "what is attached ({}) has to be given as files",
                    listed_briefly(names)
                )
            }
            Self::Formulas => f.write_str(
                "some formulas have no saved result; open it in a spreadsheet and save it again",
            ),
            Self::Embedded => f.write_str("it embeds another file; open it and save it again"),
            Self::HoldsReport => f.write_str(
                "it holds a report of Tribunal's, which is no evidence; take the report out of it, or the file out of the evidence",
            ),
            Self::Included(names) => write!(
                f,
                "it takes in text from {}; put that text in its place, or give the finished PDF",
                listed_briefly(names)
            ),
            Self::Commands(names) => write!(
                f,
                "the words of {} cannot be worked out; write them out, or give the finished PDF",
                listed_briefly(names)
            ),
            Self::Charts => f.write_str(
                "a chart, a diagram or an embedded object has text or figures of its own; put a table in its place, or check it yourself and give a copy without it",
            ),
            Self::HiddenCells(name) => write!(
                f,
                "the sheet {} has hidden rows or columns that may be filtered or folded data; unhide them, or delete them",
                brief(name)
            ),
            Self::LeftOut(omission) => omission.fmt(f),
        }
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pictures => "pictures",
            Self::Charts => "charts and embedded objects",
            Self::Comments => "comments",
            Self::Deletions => "deleted or struck-out text",
            Self::HiddenText => "hidden text",
            Self::HiddenCells => "hidden sheets, rows or columns",
            Self::HiddenSlides => "hidden slides",
            Self::Margins => "page headers and footers",
            Self::OwnOutput => "everything, since Tribunal's own output is no evidence",
        })
    }
}

/// As `pages 2-3 and 5`.
fn numbered(noun: &str, numbers: &[u32]) -> String {
    let runs = numbers
        .chunk_by(|a, b| a.checked_add(1) == Some(*b))
        .map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
    let plural = if numbers.len() == 1 { "" } else { "s" };
    format!(
        "{noun}{plural} {}",
        listed_briefly(&runs.collect::<Vec<_>>())
    )
}
