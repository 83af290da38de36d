//! Keeps text from callers, models and web pages from acting on whatever shows it.

pub(crate) use tribunal_text::scope::web_address;

/// `text` without terminal control and bidi-override characters. Line feeds and tabs stay.
pub fn plain(text: &str) -> String {
    text.chars().filter(|&c| !is_active(c)).collect()
}

/// Plain text on one line, so that it cannot pose as a line of the report.
pub(crate) fn line(text: &str) -> String {
    let words = text.split_whitespace().map(plain);
    let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

fn is_active(c: char) -> bool {
    let is_bidi_override = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    is_bidi_override || (c.is_control() && !matches!(c, '\n' | '\t'))
}
