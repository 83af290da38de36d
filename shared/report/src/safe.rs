//! Keeps text from callers, models and web pages from acting on whatever shows it.

pub(crate) use tribunal_text::scope::web_address;
pub use tribunal_text::wording::plain;

/// Plain text on one line, so that it cannot pose as a line of the report.
pub(crate) fn line(text: &str) -> String {
    let words = text.split_whitespace().map(plain);
    let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}
