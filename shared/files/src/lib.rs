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

use tribunal_documents::{Flow, ReadError, Reading, is_pdf};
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

/// False for an archive that is no document.
fn read_package(flow: &mut Flow<'_>, bytes: &[u8]) -> Result<bool, ReadError> {
    let package = Package::open(bytes)?;
    let main = package
        .links("")?
        .into_values()
        .find(|link| link.kind == "officeDocument");
    match main.map(|link| link.target) {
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
