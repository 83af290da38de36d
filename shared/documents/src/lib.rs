//! Documents from files and pages that are text, as people save them. Nothing here does I/O.
//!
//! PDF and Office files are read by `tribunal-files`, behind a [`Reader`].

mod bibtex;
mod binary;
mod chapters;
mod decode;
mod delimited;
mod entry;
mod error;
mod flow;
mod grid;
mod hint;
mod html;
mod json;
mod latex;
mod mail;
mod markdown;
mod marking;
mod markup;
mod packed;
mod pipes;
mod plain;
mod reader;
mod reading;
mod ris;
mod scripts;
mod subtitles;
mod uploads;

use tribunal_text::document::{Builder, Document, SourceText};

pub use self::bibtex::corrected::bibtex;
pub use self::binary::is_pdf;
pub use self::chapters::Chapters;
pub use self::error::ReadError;
pub use self::flow::Flow;
pub use self::grid::{GridRow, write_grid};
use self::hint::Format;
pub use self::hint::Hint;
pub use self::html::{html_to_document, html_to_text, write_html};
pub use self::marking::{Errand, Marked, Marking};
pub use self::markup::excerpt_to_text;
pub use self::packed::{is_packed, pack};
pub use self::reader::Reader;
pub use self::reading::Reading;
pub use self::scripts::{lowered, raised};
pub use self::uploads::Uploads;

/// Merged cells and keys are repeated, but no honest file grows this many times over.
const MOST_GROWTH: usize = 20;
const LEAST_ROOM: usize = 1 << 20;

/// Reads text in this process, and refuses every other file by its kind.
pub struct TextOnly;

#[async_trait::async_trait]
impl Reader for TextOnly {
    async fn read(&self, bytes: Vec<u8>, reading: &Reading) -> Result<Document, ReadError> {
        // A large page takes long enough to stall other runs on this thread.
        let reading = reading.clone();
        let read = tokio::task::spawn_blocking(move || read(&bytes, &reading)).await;
        read.unwrap_or_else(|_| Err(ReadError::damaged("text")))
    }
}

pub fn read(bytes: &[u8], reading: &Reading) -> Result<Document, ReadError> {
    if let Some(document) = packed::unpack(bytes, reading) {
        return document;
    }
    if let Some(kind) = binary::kind(bytes) {
        let kind = kind.to_owned();
        return Err(ReadError::Binary { kind });
    }
    // Each part of a message names its own encoding.
    if mail::is_mail(bytes, &reading.hint) {
        return reading.finish(mail::read(bytes, reading.builder())?);
    }
    parse(&decode::decode(bytes, reading.hint.encoding())?, reading)
}

/// For a text that a caller typed or pasted. What is not the format that it seems is plain text.
pub fn read_text(text: &str, hint: Hint, is_draft: bool) -> Document {
    let reading = Reading {
        hint,
        is_draft,
        is_evidence: !is_draft,
        most_text: usize::MAX,
        chapters: Chapters::default(),
    };
    let read = match mail::is_mail(text.as_bytes(), &reading.hint) {
        true => read(text.as_bytes(), &reading),
        false => parse(text, &reading),
    };
    read.unwrap_or_else(|_| {
        let source = SourceText::new(text);
        let mut builder = reading.builder().over(&source);
        plain::write(&mut builder, source.text());
        builder.finish().unwrap_or_default()
    })
}

/// Whether [`read`] takes the file, by its first bytes.
pub fn is_text(bytes: &[u8]) -> bool {
    binary::kind(bytes).is_none()
}

/// The characters of a file in any usual encoding, with nothing else changed.
pub fn decode_text(bytes: &[u8]) -> Result<String, ReadError> {
    decode::decode(bytes, None).map(Into::into)
}

fn parse(given: &str, reading: &Reading) -> Result<Document, ReadError> {
    if let Some(document) = reading.own_output(given) {
        return Ok(document);
    }
    let mut source = SourceText::new(given);
    let format = reading.hint.format_of(source.text());
    if format == Format::Latex {
        for (path, text) in &reading.chapters.files {
            source.add_chapter(path, text);
        }
    }
    let length = given.len() + reading.chapters.bytes();
    let (text, room) = (source.text(), LEAST_ROOM + MOST_GROWTH * length);
    let reading = &Reading {
        most_text: reading.most_text.min(room),
        ..reading.clone()
    };
    let builder: Builder<'_> = reading.builder().over(&source);
    let mut flow = Flow::new(builder);
    match format {
        Format::Plain | Format::Mail => plain::write(flow.builder(), text),
        Format::Markdown => markdown::write(&mut flow, text),
        Format::Html => write_html(&mut flow, text, 0..text.len()),
        Format::Subtitles => subtitles::write(&mut flow, text),
        Format::Bibtex => bibtex::write(flow.builder(), text),
        Format::Ris => ris::write(flow.builder(), text),
        Format::Latex => latex::write(&mut flow, &source, &reading.chapters),
        Format::Delimited => delimited::write(flow.builder(), &source)?,
        Format::Json => json::write(flow.builder(), &source)?,
    }
    reading.finish(flow.finish())
}
