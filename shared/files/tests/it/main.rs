#![cfg(test)]

mod cells;
mod corpus;
mod isolated;
mod marking;
mod office;
mod pdf;
mod records;
mod saved;
mod sheets;
mod shown;
mod word;

use std::io::{Cursor, Write};

use tribunal_documents::{Hint, ReadError, Reading};
use tribunal_text::document::{Document, Outline, Unread};
use tribunal_text::sentences::clean;

fn read(name: &str, bytes: &[u8]) -> Result<Document, ReadError> {
    tribunal_files::read(
        bytes,
        &Reading::evidence(Hint::from_file_name(name), usize::MAX),
    )
}

fn draft(bytes: &[u8]) -> Document {
    tribunal_files::read(bytes, &Reading::draft(Hint::default())).unwrap()
}

fn sentences(document: &Document) -> Vec<String> {
    document
        .sentences()
        .into_iter()
        .map(|own| clean(&document.text()[own.bytes]))
        .collect()
}

/// Each sentence after its place.
fn located(document: &Document) -> Vec<String> {
    let mut outline = Outline::default();
    let line = |sentence: tribunal_text::document::Sentence| {
        outline.enter(document, sentence.block);
        let place = document
            .locate(sentence.bytes.start, outline.nearest())
            .unwrap_or_default();
        format!("{place}: {}", clean(&document.text()[sentence.bytes]))
    };
    document.sentences().into_iter().map(line).collect()
}

fn unread(document: &Document) -> Vec<String> {
    document.unread().iter().map(ToString::to_string).collect()
}

/// Why it cannot pass.
fn stops(document: &Document) -> Vec<String> {
    let grave = document
        .unread()
        .iter()
        .filter(|own| !matches!(own, Unread::LeftOut(_)));
    grave.map(ToString::to_string).collect()
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
