//! Tells the figures that a claim asserts from those that only number or cite something.

use std::ops::Range;

use tribunal_text::figures::{self, Figures, Place};
use tribunal_text::links::links;
use tribunal_text::wording::among;

use crate::claim::Claim;

/// A short number after one of these points to a part of the text or of its sources.
const POINTERS: &str = "appendix chapter doc document documents eq equation fig figure figures \
    footnote passage passages section sections source sources step steps table tables";

const IDENTIFIERS: [&str; 5] = ["arxiv", "isbn", "issn", "pmc", "pmid"];

/// With the claim's text, in which its marks and links are blank.
pub(crate) fn figures(claim: &Claim) -> (String, Figures) {
    let text = unmarked(claim);
    let mut all = figures::read(&text);
    let mut pointer_end = None;
    all.quantities.retain(|own| {
        let (before, words, after) = around(&text, &own.bytes);
        let is_listed = pointer_end.is_some_and(|end: usize| {
            matches!(
                before.get(end..).map(str::trim),
                Some("," | "and" | ", and" | "&")
            )
        });
        let is_pointer = is_short(words) && (last_word(before).is_some_and(points) || is_listed);
        pointer_end = is_pointer.then_some(own.bytes.end);
        // "Here is a summary in 80 words:".
        let is_own_length = own.noun.as_deref() == Some("word")
            && after
                .lines()
                .next()
                .is_some_and(|own| own.trim_end().ends_with(':'));
        // "Method 2:" names what follows.
        let is_label = is_short(words) && after == ":" && last_word(before) == Some(before.trim());
        !(is_pointer || is_label || is_own_length || own.is_idiom)
    });
    all.placings.retain(|own| {
        let (before, words, after) = around(&text, &own.bytes);
        // "Second, boil it".
        let is_connective = last_word(before).is_none()
            && after.starts_with(',')
            && !words.contains(char::is_numeric);
        // "The second passage says", but not "the second source of income".
        let mut next = after.split([' ', ',']).skip(1);
        let is_placed = matches!(own.place, Place::Rank(_))
            && next.next().is_some_and(points)
            && next.next() != Some("of");
        !(is_connective || is_placed || is_short(words) && last_word(before).is_some_and(points))
    });
    (text, all)
}

fn around<'a>(text: &'a str, bytes: &Range<usize>) -> (&'a str, &'a str, &'a str) {
    (
        &text[..bytes.start],
        &text[bytes.clone()],
        &text[bytes.end..],
    )
}

fn last_word(text: &str) -> Option<&str> {
    let mut words = text.rsplit(|c: char| !c.is_alphanumeric());
    words.find(|word| !word.is_empty())
}

/// As "3" and "2.1" are.
fn is_short(number: &str) -> bool {
    (number.split('.')).all(|part| part.len() <= 2 && part.parse::<u8>().is_ok())
}

/// Whether a folded word is one for a text, or for a part of one.
pub fn names_a_text(word: &str) -> bool {
    points(word)
        || among(
            "answer article example examples guide list summary text words",
            word,
        )
}

fn points(word: &str) -> bool {
    among(POINTERS, &word.to_lowercase())
}

/// The claim's text, with blanks in place of its marks, links and identifiers.
fn unmarked(claim: &Claim) -> String {
    let marks = claim.context.iter().flat_map(|context| &context.marks);
    let plain = marks.fold(claim.text.clone(), |text, mark| blanked(&text, mark));
    let (mut plain, mut last) = (blank_markers(&plain), "");
    // The numbers of a DOI or the like are looked up, and count nothing.
    for word in claim.text.split_whitespace() {
        let lower = word.trim_start_matches(['(', '[']).to_lowercase();
        let is_doi = lower
            .split_once("10.")
            .is_some_and(|own| own.1.find('/').is_some_and(|at| at >= 4));
        let is_named = |text: &str| {
            IDENTIFIERS.iter().any(|own| {
                text.to_lowercase()
                    .trim_start_matches(['(', '['])
                    .starts_with(own)
            })
        };
        if word.contains(char::is_numeric)
            && (is_doi || is_named(word) || is_named(last) && !last.contains(char::is_numeric))
        {
            plain = blanked(&plain, word);
        }
        last = word;
    }
    plain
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
    let starts = [0]
        .into_iter()
        .chain(text.match_indices('\n').map(|own| own.0 + 1));
    for start in starts {
        let digits = text[start..].bytes().take_while(u8::is_ascii_digit).count();
        let end = start + digits;
        if (1..=3).contains(&digits) && matches!(text.get(end..end + 2), Some(". " | ") ")) {
            plain.replace_range(start..=end, &" ".repeat(digits + 1));
        }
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
