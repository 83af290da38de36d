#![cfg(test)]

mod chapters;
mod encodings;
mod filings;
mod formats;
mod heads;
mod latex;
mod places;
mod shown;
mod tables;

use tribunal_documents::{Hint, ReadError, Reading};
use tribunal_text::document::{Document, Outline, Unread, spelt_out};
use tribunal_text::sentences::clean;

/// Every format and encoding of this text has to give exactly this text.
const CLEAN: &str = "The Café Zoë report\n\nThe tower opened in 1889 & is 330.5 m tall. Dr. Müller called it “a waste” and paid €1,200 to see it.\n\nRoe v. Wade, 410 U.S. 113, was decided in 1973.";

fn read(bytes: &[u8], hint: Hint) -> Result<String, ReadError> {
    tribunal_documents::read(bytes, &Reading::evidence(hint, usize::MAX)).map(Document::into_text)
}

fn read_as(name: &str, bytes: impl AsRef<[u8]>) -> Result<String, ReadError> {
    read(bytes.as_ref(), Hint::from_file_name(name))
}

fn draft(name: &str, text: &str) -> Document {
    tribunal_documents::read(text.as_bytes(), &Reading::draft(Hint::from_file_name(name))).unwrap()
}

/// Each sentence after its place.
fn located(name: &str, text: &str) -> Vec<String> {
    let (document, mut outline) = (draft(name, text), Outline::default());
    let line = |sentence: tribunal_text::document::Sentence| {
        outline.enter(&document, sentence.block);
        let place = document
            .locate(sentence.bytes.start, outline.nearest())
            .unwrap_or_default();
        format!(
            "{}  {}",
            place.within(name),
            clean(&document.text()[sentence.bytes])
        )
    };
    document.sentences().into_iter().map(line).collect()
}

/// Why it cannot pass.
fn stops(document: &Document) -> Vec<String> {
    let grave = document
        .unread()
        .iter()
        .filter(|own| !matches!(own, Unread::LeftOut(_)));
    grave.map(ToString::to_string).collect()
}

fn source(name: &str, text: &str) -> Document {
    let reading = Reading::evidence(Hint::from_file_name(name), usize::MAX);
    tribunal_documents::read(text.as_bytes(), &reading).unwrap()
}

/// Each row but the columns' names, with its values after their names where they have any.
fn rows(document: &Document) -> Vec<String> {
    let row = |block| {
        let (columns, row) = (document.table_of(block)?.columns, document.words_of(block));
        match columns {
            Some(columns) => (columns != row).then(|| spelt_out(&columns, row)),
            None => Some(row.to_owned()),
        }
    };
    (0..document.blocks().len()).filter_map(row).collect()
}

/// Of the first row that has these words.
fn caption(document: &Document, words: &str) -> Option<String> {
    let having = (0..document.blocks().len()).filter(|&at| document.words_of(at).contains(words));
    having
        .filter_map(|at| document.table_of(at))
        .next()
        .unwrap()
        .caption
}
