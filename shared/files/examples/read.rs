//! Prints the sentences that Tribunal takes from a file, each with its place.
//!
//! `cargo run -p tribunal-files --example read -- FILE`

use std::error::Error;
use std::io::{Write, stdout};

use tribunal_core::limits::LOCAL_EVIDENCE_BYTES;
use tribunal_documents::{Hint, Reading};
use tribunal_text::document::Outline;
use tribunal_text::sentences::clean;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("Give a file.")?;
    let reading = Reading::evidence(Hint::from_file_name(&path), LOCAL_EVIDENCE_BYTES);
    let document =
        tribunal_files::read(&std::fs::read(&path)?, &reading).map_err(|why| why.to_string())?;
    let (mut outline, mut out) = (Outline::default(), stdout().lock());
    for sentence in document.sentences() {
        outline.enter(&document, sentence.block);
        let place = document
            .locate(sentence.bytes.start, outline.nearest())
            .unwrap_or_default();
        writeln!(out, "{place}\t{}", clean(&document.text()[sentence.bytes]))?;
    }
    for unread in document.unread() {
        writeln!(out, "not read\t{unread}")?;
    }
    Ok(())
}
