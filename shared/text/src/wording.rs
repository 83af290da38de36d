//! Small turns of phrase that results, refusals and reports share.

/// Names as a sentence lists them: `X`, `X and Z`, `X, Z and CS`.
pub fn listed<T: ToString>(items: &[T]) -> String {
    let names: Vec<String> = items.iter().map(T::to_string).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// Whether `list`, whose words are separated by blanks, has `word`.
pub fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|own| own == word)
}

/// `text` with one space in place of each run of blanks, and none at its ends.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` without terminal control and bidi-override characters. Line feeds and tabs stay.
pub fn plain(text: &str) -> String {
    let is_active = |c: &char| {
        let is_bidi_override = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        is_bidi_override || (c.is_control() && !matches!(c, '\n' | '\t'))
    };
    text.chars().filter(|c| !is_active(c)).collect()
}

/// As [`listed`], for names that are anybody's: there may be thousands, of any length.
pub fn listed_briefly(names: &[String]) -> String {
    const MOST: usize = 12;
    let mut shown: Vec<String> = names.iter().take(MOST).map(|name| brief(name)).collect();
    shown.extend((names.len() > MOST).then(|| format!("{} more", names.len() - MOST)));
    listed(&shown)
}

/// A file's name or an address, on one line. Its end tells most.
pub fn brief(name: &str) -> String {
    const LONGEST: usize = 100;
    let start = name.ceil_char_boundary(name.len().saturating_sub(LONGEST));
    let cut = if start > 0 { "…" } else { "" };
    format!("{cut}{}", single_spaced(&name[start..]))
}
