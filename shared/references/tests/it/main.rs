#![cfg(test)]

mod aside;
mod comparing;
mod indexes;
mod library;
mod lists;
mod marks;
mod measured;
mod nothing_lost;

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

/// The rows of one of the public sets.
fn rows(name: &str) -> Vec<serde_json::Value> {
    let folder = std::env::var("TRIBUNAL_TEST_DATA").unwrap();
    let all = std::fs::read_to_string(format!("{folder}/references/{name}")).unwrap();
    let rows = all.lines().map(|row| serde_json::from_str(row).unwrap());
    rows.collect()
}

fn listed(text: &str) -> Vec<Cited> {
    Bibliography::of_list(&read("", text), &[]).references
}
