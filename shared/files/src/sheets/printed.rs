//! The header or footer that Excel prints on each page of a sheet.

use crate::apart::PAGE_FIELD;

/// Its left, middle and right parts, without the codes that begin with `&`.
pub(super) fn parts(coded: &str) -> Vec<String> {
    let (mut parts, mut open) = (Vec::new(), String::new());
    let mut rest = coded.chars().peekable();
    while let Some(character) = rest.next() {
        if character != '&' {
            open.push(character);
            continue;
        }
        match rest.next() {
            Some('&') => open.push('&'),
            Some('L' | 'C' | 'R') => parts.push(std::mem::take(&mut open)),
            Some('P' | 'N') => open += PAGE_FIELD,
            // A font's name, a colour, and a size.
            Some('"') => drop(rest.find(|own| *own == '"')),
            Some('K') => drop(rest.nth(5)),
            Some('0'..='9') => drop(rest.next_if(char::is_ascii_digit)),
            _ => {}
        }
    }
    parts.push(open);
    parts
}
