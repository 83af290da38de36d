//! Words as references are compared by them.

pub(crate) use tribunal_text::wording::among;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::tokens::Tokens;

pub(crate) const PARTICLES: &str =
    "van von de der den del della di da do dos das du la le el al ter ten bin ben zu y";
pub(crate) const MONTHS: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec january \
    february march april june july august september october november december";

/// In lower case, without accents, apostrophes or hyphens.
pub(crate) fn folded(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    let letters = word.nfkd().filter(|c| !is_combining_mark(*c));
    for letter in letters.flat_map(char::to_lowercase) {
        match letter {
            'ß' => plain += "ss",
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            'ʼ' => {}
            _ if letter.is_alphanumeric() => plain.push(letter),
            _ => {}
        }
    }
    plain
}

/// Each of them folded, and without links or identifiers.
pub(crate) fn words(text: &str) -> Vec<String> {
    let tokens = Tokens::new(text);
    tokens.words(tokens.all()).map(str::to_owned).collect()
}

/// Equal however the words are hyphenated or spaced.
pub(crate) fn letters(text: &str) -> String {
    words(text).concat()
}

/// The year that `word` is, with any brackets, stops and letter, as in `(2020a).`
pub(crate) fn year_of(word: &str) -> Option<u16> {
    let bare = word.trim_start_matches(['(', '[']);
    let (digits, rest) = bare.split_at_checked(4)?;
    let rest = rest
        .strip_prefix(|c: char| c.is_ascii_lowercase())
        .unwrap_or(rest);
    let ends = rest.is_empty() || rest.starts_with([')', ']', ',', ';', ':']) || rest == ".";
    digits
        .parse()
        .ok()
        .filter(|year| ends && (1500..2200).contains(year))
}
