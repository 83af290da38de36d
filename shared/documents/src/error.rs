//! Why a file gave no text. Messages name the cause and the remedy, and never quote the file.

use serde::{Deserialize, Serialize};
use tribunal_core::limits::grouped;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_text::document::Unread;
use tribunal_text::wording::brief;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum ReadError {
    #[error("the file is empty or holds no text; check that it was saved or exported in full")]
    Empty,
    #[error("the file holds pictures and no text; run OCR on them first")]
    OnlyPictures,
    #[error(
        "the file is {kind}, which is not read; save its text in another format, such as DOCX, XLSX or plain text"
    )]
    Binary { kind: String },
    #[error(
        "the file is binary data, or text in UTF-32 or in UTF-16 without a byte-order mark; save its text as UTF-8"
    )]
    NotText,
    #[error(
        "line {line} is not valid {encoding}, so the file is damaged or mixes encodings; save it again as UTF-8"
    )]
    Encoding { encoding: String, line: usize },
    #[error(
        "a quotation mark on line {line} is never closed, so the rows after it cannot be told apart; correct it"
    )]
    OpenQuote { line: u32 },
    #[error("the file is not valid JSON at line {line}; correct it, or rename it to .txt")]
    Json { line: usize },
    #[error("the file is protected by a password; save a copy without it")]
    Encrypted,
    #[error("the file is a damaged or cut-short {kind}; open it and save it again")]
    Damaged { kind: String },
    #[error("no text could be read: {0}")]
    Unread(Unread),
    #[error("its text passes the {} bytes that are left of the limit; give only the part that matters", grouped(*most_bytes))]
    TooLong { most_bytes: usize },
    #[error("the file is larger than {} MB; give only the part that matters", most_bytes >> 20)]
    TooLarge { most_bytes: usize },
    #[error("the file inflates to more than {megabytes} MB; give only the part that matters")]
    Inflates { megabytes: usize },
    #[error("reading it took more than {seconds} seconds; export it again, or split it")]
    TooSlow { seconds: u64 },
    #[error(
        "reading it crashed, or took more than {megabytes} MB of memory; export it again, or split it"
    )]
    Crashed { megabytes: usize },
    #[error(
        "the file is neither a Word file (.docx) nor a PDF, so findings cannot be written into it; an .html report shows them in place"
    )]
    NotMarkable,
    #[error("the file is not the one that was checked; check it again")]
    OtherFile,
    #[error("the upload is gone, or never arrived; send the file again")]
    NoUpload,
    /// With the cause, which is no fault of the file.
    #[error("the reader could not be started ({0}); try again shortly")]
    Unavailable(String),
}

impl ReadError {
    pub fn damaged(kind: &str) -> Self {
        let kind = kind.to_owned();
        Self::Damaged { kind }
    }

    /// For a file that was asked for by this name.
    pub fn refusal(&self, name: &str) -> Refusal {
        let message = format!("{}: {self}.", brief(name));
        match self {
            Self::TooLong { .. } | Self::TooLarge { .. } | Self::Inflates { .. } => {
                Refusal::too_large(message)
            }
            Self::Unavailable(_) => Refusal::new(RefusalCode::ToolUnavailable, message),
            _ => Refusal::invalid(message),
        }
    }
}
