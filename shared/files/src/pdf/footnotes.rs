//! Takes a footnote's number out of the sentence that calls it, and out of the note.

use tribunal_documents::raised;

use super::items::{Item, Line};

const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// How far back a note's call is looked for.
const LINES_A_PAGE: usize = 200;

pub(super) fn link(items: &mut [Item]) {
    for position in 0..items.len() {
        let (earlier, rest) = items.split_at_mut(position);
        let Item::Line(note) = &mut rest[0] else {
            continue;
        };
        let Some((label, length)) = label(&note.words.text) else {
            continue;
        };
        let mark = raised("", &label, false);
        let lines = earlier
            .iter_mut()
            .rev()
            .take(LINES_A_PAGE)
            .filter_map(|item| {
                if let Item::Line(line) = item {
                    Some(line)
                } else {
                    None
                }
            });
        let above = lines.take_while(|line| line.page == note.page);
        let mut above = Vec::from_iter(above.filter(|line| line.words.size >= note.words.size));
        // A font's own raised figures are read as plain ones, so only their place tells them.
        let is_plain_call = |line: &mut &mut Line| {
            line.words.size > note.words.size && take_call(line, &label, &label)
        };
        if above.iter_mut().any(|line| take_call(line, &mark, &label))
            || above.iter_mut().any(is_plain_call)
        {
            note.words.text.drain(..length);
            note.note = Some(label);
        }
    }
}

/// The number that a line begins with, and the bytes before its words.
fn label(text: &str) -> Option<(String, usize)> {
    let digit = |c: char| {
        RAISED
            .chars()
            .position(|own| own == c)
            .map_or(c, |own| char::from(b'0' + own as u8))
    };
    let words = text.trim_start_matches(|c| digit(c).is_ascii_digit());
    let label: String = text[..text.len() - words.len()]
        .chars()
        .map(digit)
        .collect();
    let is_apart = words.starts_with(|c: char| c == ' ' || c.is_uppercase() || "‘“".contains(c))
        || text.starts_with(|c| RAISED.contains(c));
    let words = words.trim_start();
    ((1..=3).contains(&label.len()) && is_apart && !words.is_empty())
        .then(|| (label, text.len() - words.len()))
}

/// The 3 of m³ or 10³ is no call.
fn take_call(line: &mut Line, mark: &str, label: &str) -> bool {
    let text = &line.words.text;
    let is_call = |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + mark.len()..]);
        let letters = before
            .chars()
            .rev()
            .take_while(|c| c.is_alphabetic())
            .count();
        let stopped = before.strip_suffix(['.', ',', ';', ':', '!', '?', '”', '"', '’']);
        match mark == label {
            false => {
                (letters > 3 || stopped.is_some()) && !after.starts_with(|c| RAISED.contains(c))
            }
            // Not the 1 of `3.1` or of `p.1`.
            true => {
                let word = stopped.and_then(|own| own.rsplit(' ').next());
                word.is_some_and(|own| own.len() > 3 && !own.ends_with(char::is_numeric))
                    && (after.is_empty() || after.starts_with(' '))
            }
        }
    };
    let Some(at) = text.match_indices(mark).map(|(at, _)| at).find(is_call) else {
        return false;
    };
    line.words.text.drain(at..at + mark.len());
    line.calls
        .iter_mut()
        .filter(|call| call.0 > at)
        .for_each(|call| call.0 -= mark.len());
    line.calls.push((at, label.to_owned()));
    line.calls.sort();
    true
}
