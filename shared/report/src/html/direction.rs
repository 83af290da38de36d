//! Which way a text runs. A browser goes by its first letter, which may be a Latin name's.

/// `Some("rtl")` when most of its letters are written from right to left.
pub(super) fn of(text: &str) -> Option<&'static str> {
    let is_leftward = |c: &char| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    (2 * letters().filter(is_leftward).count() > letters().count()).then_some("rtl")
}
