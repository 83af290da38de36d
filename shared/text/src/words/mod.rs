//! Words, and the terms under which they match.

pub mod lexicon;

use std::collections::HashSet;
use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use self::lexicon::{is_negation, is_stop_word};

/// Anything longer is an identifier or noise, and has no stem.
const LONGEST_STEMMED: usize = 40;

/// The content words of `text`, in order and as written, without stop words or repeats.
/// A run in a script without spaces counts as one word.
pub fn keywords(text: &str) -> Vec<&str> {
    let mut seen = HashSet::new();
    let words = runs(text).map(|run| &text[run]);
    words
        .filter(|word| content(word).is_some_and(|folded| seen.insert(folded)))
        .collect()
}

/// Whether two texts have a content word in common, in any form of it.
pub fn share_a_word(one: &str, other: &str) -> bool {
    let terms =
        |text: &str| -> HashSet<String> { spans(text).filter_map(|at| term(&text[at])).collect() };
    !terms(one).is_disjoint(&terms(other))
}

/// Whether `text` holds the words of `part`, in order, whatever their case and punctuation.
pub fn holds_verbatim(text: &str, part: &str) -> bool {
    spaced(text).contains(&spaced(part))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub bytes: Range<usize>,
    /// Equal for the forms of one word.
    pub term: String,
}

/// In order, with repeats.
pub fn content_words(text: &str) -> impl Iterator<Item = Word> {
    spans(text).filter_map(|bytes| {
        let term = term(&text[bytes.clone()])?;
        Some(Word { bytes, term })
    })
}

/// In English.
pub fn is_function_word(word: &str) -> bool {
    is_stop_word(&fold(word))
}

pub fn denies(text: &str) -> bool {
    spans(text).any(|at| is_negation(&fold(&text[at])))
}

/// The folded words of `text`, with a space on both sides of each.
pub fn spaced(text: &str) -> String {
    let words = spans(text).map(|at| fold(&text[at]) + " ");
    format!(" {}", words.collect::<String>())
}

/// Where the words of `text` are. Scripts without spaces give overlapping pairs of characters,
/// which match about as well as dictionary words do and need no dictionary.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut runs = runs(text);
    let mut unspaced = 0..0;
    std::iter::from_fn(move || {
        if unspaced.start == unspaced.end {
            let run = runs.next()?;
            if text.as_bytes()[run.start].is_ascii() || !text[run.clone()].starts_with(is_unspaced)
            {
                return Some(run);
            }
            unspaced = run;
        }
        let start = unspaced.start;
        let mut lengths = text[unspaced.clone()].chars().map(char::len_utf8);
        let second = start + lengths.next()?;
        let end = second + lengths.next().unwrap_or(0);
        unspaced.start = if end == unspaced.end { end } else { second };
        Some(start..end)
    })
}

/// `word` without case, accents, a possessive, the stops of "U.S" or the commas of "1,200".
pub fn fold(word: &str) -> String {
    let mut folded: String = if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        letters(word).collect()
    };
    if folded.ends_with("'s") {
        folded.truncate(folded.len() - 2);
    }
    if !folded.starts_with(|c: char| c.is_ascii_digit()) {
        folded.retain(|c| c != '.');
    } else if folded
        .split([',', '.'])
        .nth(1)
        .is_some_and(|group| group.len() >= 3)
    {
        folded.retain(|c| c != ',');
    }
    folded
}

/// The stem that `word` matches under, unless it is a stop word.
pub fn term(word: &str) -> Option<String> {
    let folded = content(word)?;
    if folded.len() <= LONGEST_STEMMED && folded.starts_with(|c| ('а'..='я').contains(&c)) {
        // Folding takes the breve off й, which Russian endings need.
        let lower = word.to_lowercase().replace('ё', "е");
        return Some(fold(&Stemmer::create(Algorithm::Russian).stem(&lower)));
    }
    if folded.len() > LONGEST_STEMMED || !folded.is_ascii() {
        return Some(folded);
    }
    let suffix = folded.trim_start_matches(|c: char| c.is_ascii_digit());
    if suffix.len() < folded.len() && matches!(suffix, "st" | "nd" | "rd" | "th") {
        return Some(folded[..folded.len() - 2].to_owned());
    }
    Some(
        Stemmer::create(Algorithm::English)
            .stem(&folded)
            .into_owned(),
    )
}

fn content(word: &str) -> Option<String> {
    let folded = fold(word);
    (matches!(word, "WHO" | "IT") || !is_stop_word(&folded)).then_some(folded)
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{652}');
    let plain = word.nfkd().filter(move |c| !is_accent(c));
    plain.flat_map(char::to_lowercase).map(|c| match c {
        '’' => '\'',
        'ς' => 'σ',
        _ => c,
    })
}

fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut position = 0;
    std::iter::from_fn(move || {
        let mut start = position;
        let mut in_unspaced = false;
        while position < bytes.len() {
            // Nearly all of the time goes here, so ASCII is never decoded.
            let (is_letter, unspaced, length) = match bytes[position] {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => (true, false, 1),
                b'.' | b',' | b'\'' => {
                    (joins(&bytes[start..position], &bytes[position..]), false, 1)
                }
                0..0x80 => (false, false, 1),
                _ => match text[position..].chars().next()? {
                    '’' => (joins(&bytes[start..position], &bytes[position..]), false, 3),
                    // A footnote's mark is no part of the word or number before it.
                    c @ ('¹' | '²' | '³' | '⁰'..='⁹') => (false, false, c.len_utf8()),
                    c => (
                        c.is_alphanumeric() || position > start && is_combining_mark(c),
                        is_unspaced(c),
                        c.len_utf8(),
                    ),
                },
            };
            if position > start && (!is_letter || unspaced != in_unspaced) {
                break;
            }
            in_unspaced = unspaced;
            position += length;
            if !is_letter {
                start = position;
            }
        }
        (position > start).then_some(start..position)
    })
}

/// Whether the mark that begins `rest` lies inside a word: "3.5", "1,200", "U.S", "isn't".
fn joins(word: &[u8], rest: &[u8]) -> bool {
    match (word, rest) {
        ([.., b'0'..=b'9'], [b'.' | b',', b'0'..=b'9', ..]) => true,
        ([letter] | [.., b'.', letter], [b'.', next, after @ ..]) => {
            let is_single = !after.first().is_some_and(u8::is_ascii_alphanumeric);
            letter.is_ascii_alphabetic() && next.is_ascii_alphabetic() && is_single
        }
        ([.., last], [b'\'', next, ..] | [0xe2, 0x80, 0x99, next, ..]) => {
            // French elides its articles, as in "l'eau", and the noun must still match.
            let is_elided = matches!(word, b"l" | b"L" | b"d" | b"qu");
            !last.is_ascii_digit() && next.is_ascii_alphabetic() && !is_elided
        }
        _ => false,
    }
}

/// Thai, Lao, Burmese, Khmer, kana and Han. Hangul too, since its particles attach to their words.
fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{e00}'..='\u{eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{3005}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7af}'
            | '\u{f900}'..='\u{faff}'
            | '\u{ff66}'..='\u{ff9f}'
            | '\u{20000}'..='\u{3ffff}'
    )
}
