//! Words as references are compared by them.

pub(crate) use tribunal_text::wording::among;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(crate) const PARTICLES: &str =
    "van von de der den del della di da do dos das du la le el al ter ten bin ben zu y";
pub(crate) const MONTHS: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec january \
    february march april june july august september october november december";

const GREEK: [(&str, &str); 5] = [
    ("α", "alpha"),
    ("β", "beta"),
    ("γ", "gamma"),
    ("δ", "delta"),
    ("κ", "kappa"),
];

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

/// Alike in British and American English, and with an umlaut written out.
pub(crate) fn respelt(letters: &str) -> String {
    let english = [
        ("z", "s"),
        ("our", "or"),
        ("ll", "l"),
        ("tre", "ter"),
        ("ae", "e"),
        ("oe", "o"),
        ("ue", "u"),
        ("towards", "toward"),
    ];
    let all = english.iter().chain(&GREEK);
    all.fold(letters.to_owned(), |own, (from, to)| {
        match own.contains(from) {
            true => own.replace(from, to),
            false => own,
        }
    })
}
