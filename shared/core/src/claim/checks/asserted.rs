//! Tells the figures that a claim asserts from those that only number or cite something.

use tribunal_text::links::links;
use tribunal_text::numbers::{self, Figure, Kind};
use tribunal_text::wording::among;

use super::figures::is_idiom;
use crate::claim::Claim;

/// A short number after one of these points to a part of the text or of its sources.
const POINTERS: &str = "appendix chapter doc document documents eq equation fig figure figures \
    footnote passage passages section sections source sources step steps table tables";

/// Their bytes are those of the claim's text.
pub(super) fn figures(claim: &Claim) -> Vec<Figure> {
    let text = unmarked(claim);
    let (mut all, mut pointer_end) = (numbers::read(&text), None);
    all.retain(|Figure { bytes, kind, .. }| {
        let (before, own, after) = (
            &text[..bytes.start],
            &text[bytes.clone()],
            &text[bytes.end..],
        );
        let last = before
            .rsplit(|c: char| !c.is_alphanumeric())
            .find(|w| !w.is_empty());
        let is_named = last.is_some_and(points);
        let is_listed = pointer_end.is_some_and(|end: usize| {
            matches!(
                before.get(end..).map(str::trim),
                Some("," | "and" | ", and" | "&")
            )
        });
        let is_short = own
            .split('.')
            .all(|part| part.len() <= 2 && part.parse::<u8>().is_ok());
        let is_pointer = is_short && (is_named || is_listed);
        pointer_end = is_pointer.then_some(bytes.end);
        // "Second, boil it", and "Here is a summary in 80 words:".
        let is_connective =
            last.is_none() && after.starts_with(',') && !own.contains(char::is_numeric);
        let is_own_length = after.starts_with([' ', '-'])
            && *kind == Kind::Count("word".to_owned())
            && after.ends_with(':');
        // "The second passage says", but not "the second source of income".
        let mut next = after.split([' ', ',']).skip(1);
        let is_placed = matches!(kind, Kind::Ordinal(_))
            && next.next().is_some_and(points)
            && next.next() != Some("of");
        // "Method 2:" names what follows.
        let is_label = is_short && after == ":" && last == Some(before.trim());
        !(is_pointer || is_placed || is_label || is_connective || is_own_length || is_idiom(own))
    });
    all
}

fn points(word: &str) -> bool {
    among(POINTERS, &word.to_lowercase())
}

/// The claim's text, with blanks in place of its marks and links.
fn unmarked(claim: &Claim) -> String {
    let marks = claim.context.iter().flat_map(|context| &context.marks);
    let plain = marks.fold(claim.text.clone(), |text, mark| blanked(&text, mark));
    blank_markers(&plain)
}

/// `text` without its links, its list number and its citation marks, which state nothing.
pub fn without_markers(text: &str) -> String {
    let blank = blank_markers(text);
    let kept = text
        .char_indices()
        .filter(|&(at, own)| own == ' ' || !blank[at..].starts_with(' '));
    kept.map(|(_, own)| own).collect()
}

/// As [`without_markers`], and without the `marks` that a draft's ledger found in it.
pub fn without_marks(text: &str, marks: &[String]) -> String {
    let remove = |rest: String, mark: &String| rest.replacen(mark, "", 1);
    without_markers(&marks.iter().fold(text.to_owned(), remove))
}

fn blank_markers(text: &str) -> String {
    let mut plain = links(text).fold(text.to_owned(), |rest, link| blanked(&rest, link.as_str()));
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if (1..=3).contains(&digits) && matches!(text.get(digits..digits + 2), Some(". " | ") ")) {
        plain = blanked(&plain, &text[..=digits]);
    }
    let is_mark = |inside: &str| {
        inside
            .chars()
            .all(|c| c.is_ascii_digit() || "^,–- ".contains(c))
    };
    for (at, _) in text.match_indices('[') {
        if let Some((inside, _)) = text[at + 1..].split_once(']').filter(|own| is_mark(own.0)) {
            let length = inside.len() + 2;
            plain.replace_range(at..at + length, &" ".repeat(length));
        }
    }
    plain
}

fn blanked(text: &str, part: &str) -> String {
    text.replacen(part, &" ".repeat(part.len()), 1)
}
