//! Tells text that may state something from a setting, a name or a menu's entry.

const LEAST_WORDS: usize = 4;

/// Whether it has several words, or a few with a figure or a full stop.
pub fn reads_as_prose(text: &str) -> bool {
    let states = text.contains(char::is_numeric) || text.trim_end().ends_with(['.', '!', '。']);
    words(text) >= if states { 2 } else { LEAST_WORDS }
}

/// For a place in which a few words with a figure are only a date or a page.
pub fn is_wordy(text: &str) -> bool {
    words(text) >= LEAST_WORDS
}

/// Figures alone are no words. In a script without spaces, two letters count as one.
fn words(text: &str) -> usize {
    if !text.contains(char::is_alphabetic) {
        return 0;
    }
    let is_unspaced = |c: &char| matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}');
    let spaced = text.split_whitespace();
    let spaced = spaced.filter(|word| word.contains(char::is_alphanumeric));
    spaced.count() + text.chars().filter(is_unspaced).count() / 2
}
