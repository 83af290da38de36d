//! What is asked of whoever reads a file.

use serde::{Deserialize, Serialize};
use tribunal_core::evidence::own_output::{Authorship, MARK, authorship};
use tribunal_core::limits::{BIBLIOGRAPHY_CHARS, DOCUMENT_CHARS};
use tribunal_core::result::{Body, RunResult};
use tribunal_text::document::{Builder, Document, Kind, Omission, Prose, Unread};

use crate::chapters::Chapters;
use crate::error::ReadError;
use crate::hint::Hint;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub hint: Hint,
    /// A draft's sentences are tied to the file's own characters.
    pub is_draft: bool,
    /// What Tribunal wrote itself is not read as evidence.
    pub is_evidence: bool,
    /// In bytes. Reading stops as soon as the text is longer.
    pub most_text: usize,
    #[serde(default)]
    pub chapters: Chapters,
}

impl Reading {
    pub fn evidence(hint: Hint, most_text: usize) -> Self {
        Self {
            hint,
            is_draft: false,
            is_evidence: true,
            most_text,
            chapters: Chapters::default(),
        }
    }

    /// The limit counts characters, and is checked with the task.
    pub fn draft(hint: Hint) -> Self {
        Self {
            hint,
            is_draft: true,
            is_evidence: false,
            most_text: DOCUMENT_CHARS * char::MAX.len_utf8(),
            chapters: Chapters::default(),
        }
    }

    /// For a text of which only the references are checked.
    pub fn bibliography(hint: Hint) -> Self {
        Self {
            is_evidence: false,
            ..Self::evidence(hint, BIBLIOGRAPHY_CHARS * char::MAX.len_utf8())
        }
    }

    /// As the draft behind `result` was read.
    pub fn for_result(result: &RunResult, hint: Hint) -> Self {
        match result.body {
            Body::References(_) => Self::bibliography(hint),
            _ => Self::draft(hint),
        }
    }

    pub fn builder<'a>(&self) -> Builder<'a> {
        Builder::new(self.most_text).for_draft(self.is_draft)
    }

    /// What stands for a `text` that Tribunal wrote, wholly or in part: its mark, and none of its words.
    pub fn own_output(&self, text: &str) -> Option<Document> {
        let note = match self.is_evidence.then(|| authorship(text))? {
            Authorship::Ours => Unread::LeftOut(Omission::OwnOutput),
            Authorship::Mixed => Unread::HoldsReport,
            Authorship::Theirs => return None,
        };
        let mut builder = Builder::new(usize::MAX);
        builder.block(Kind::Paragraph, Prose::from(MARK));
        builder.skip(note);
        builder.finish().ok()
    }

    /// A file that gave no text is refused, for the cause that its reader noted.
    pub fn finish(&self, builder: Builder<'_>) -> Result<Document, ReadError> {
        let document = builder.finish().map_err(|_| ReadError::TooLong {
            most_bytes: self.most_text,
        })?;
        if !document.text().is_empty() {
            return Ok(self.own_output(document.text()).unwrap_or(document));
        }
        let noted = document.unread();
        // Files that are taken in come first, since the caller may be able to supply them.
        let included = noted.iter().find(|own| matches!(own, Unread::Included(_)));
        Err(
            match included.or(noted.iter().find(|own| !matches!(own, Unread::LeftOut(_)))) {
                Some(unread) => ReadError::Unread(unread.clone()),
                None if noted.contains(&Unread::LeftOut(Omission::Pictures)) => {
                    ReadError::OnlyPictures
                }
                None => ReadError::Empty,
            },
        )
    }
}
