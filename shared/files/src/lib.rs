//! Reads PDF and Office files. Their parsers are large and their files come from strangers, so
//! [`Isolated`] runs them in a process of their own.

mod apart;
mod drawing;
mod formula;
mod isolated;
mod open_document;
mod package;
mod pdf;
mod sheets;
mod slides;
mod word;
mod xml;

use std::io::Cursor;

use tribunal_core::evidence::own_output::{MARK, is_untouched_file};
use tribunal_core::files::sha256;
use tribunal_documents::{Flow, Marked, Marking, ReadError, Reading, is_pdf};
use tribunal_text::document::Document;

pub use self::isolated::{Isolated, serve_as_child};
use self::package::Package;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

/// Reads a file of any format in this process. Its content decides which, and not its name.
pub fn read(bytes: &[u8], reading: &Reading) -> Result<Document, ReadError> {
    read_reporting(bytes, reading, &|| {})
}

/// Calls `progress` after each step of a file that is read in many.
fn read_reporting(
    bytes: &[u8],
    reading: &Reading,
    progress: &dyn Fn(),
) -> Result<Document, ReadError> {
    if let Some(own) = reading
        .own_output(MARK)
        .filter(|_| is_untouched_file(bytes))
    {
        return Ok(own);
    }
    let mut flow = Flow::new(reading.builder().counting_paragraphs());
    let is_read = if bytes.starts_with(ZIP) {
        read_package(&mut flow, bytes)?
    } else if bytes.starts_with(COMPOUND) {
        read_compound(&mut flow, bytes)?
    } else if is_pdf(bytes) {
        pdf::write(flow.builder(), bytes, progress)?;
        true
    } else {
        false
    };
    if is_read {
        reading.finish(flow.finish())
    } else {
        tribunal_documents::read(bytes, reading)
    }
}

/// By the names of its parts, none of which is unpacked.
pub fn is_word(bytes: &[u8]) -> bool {
    let archive = zip::ZipArchive::new(Cursor::new(bytes));
    archive.is_ok_and(|own| {
        own.file_names()
            .flatten()
            .any(|name| name.starts_with("word/"))
    })
}

/// Writes findings into a Word file or a PDF, in this process.
pub fn mark(bytes: &[u8], marking: &Marking) -> Result<Marked, ReadError> {
    mark_reporting(bytes, marking, &|| {})
}

fn mark_reporting(
    bytes: &[u8],
    marking: &Marking,
    progress: &dyn Fn(),
) -> Result<Marked, ReadError> {
    if (marking.sha256.as_ref()).is_some_and(|own| *own != sha256(bytes)) {
        return Err(ReadError::OtherFile);
    }
    if !bytes.starts_with(ZIP) {
        return match is_pdf(bytes) {
            true => pdf::mark(bytes, marking, progress),
            false => Err(ReadError::NotMarkable),
        };
    }
    let package = Package::open(bytes)?;
    let main = package.main()?.filter(|part| part.starts_with("word/"));
    word::mark(&package, &main.ok_or(ReadError::NotMarkable)?, marking)
}

/// False for an archive that is no document.
fn read_package(flow: &mut Flow<'_>, bytes: &[u8]) -> Result<bool, ReadError> {
    let package = Package::open(bytes)?;
    match package.main()? {
        Some(part) if part.starts_with("word/") => word::write(flow, &package, &part)?,
        Some(part) if part.starts_with("ppt/") => slides::write(flow, &package, &part)?,
        Some(part) if part.starts_with("xl/") && part.ends_with(".xml") => {
            sheets::write_xlsx(flow.builder(), bytes, &package, &part)?;
        }
        _ if package.has("content.xml") => open_document::write(flow, &package)?,
        _ => return Ok(false),
    }
    Ok(true)
}

/// The container of old Office files, and of new ones that have a password.
fn read_compound(flow: &mut Flow<'_>, bytes: &[u8]) -> Result<bool, ReadError> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))
        .map_err(|_| ReadError::damaged("Office file"))?;
    if file.exists("EncryptedPackage") {
        return Err(ReadError::Encrypted);
    }
    let Ok(records) = file
        .open_stream("Workbook")
        .or_else(|_| file.open_stream("Book"))
    else {
        return Ok(false);
    };
    sheets::write_xls(flow.builder(), bytes, records)?;
    Ok(true)
}
