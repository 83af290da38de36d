#![cfg(test)]

mod aside;
mod comparing;
mod lists;
mod marks;

use tribunal_core::files::File;
use tribunal_documents::{Hint, Reading};
use tribunal_references::{Bibliography, Cited};
use tribunal_text::document::Document;

fn read(name: &str, text: &str) -> Document {
    let reading = Reading::draft(Hint::from_file_name(name));
    tribunal_documents::read(text.as_bytes(), &reading).unwrap()
}

fn file(name: &str, text: &str) -> File {
    File::new(Some(name.to_owned()), None, read(name, text))
}

fn listed(text: &str) -> Vec<Cited> {
    Bibliography::of_list(&read("", text), &[]).references
}
