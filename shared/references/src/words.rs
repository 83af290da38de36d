//! Words as references are compared by them.

pub(crate) use tribunal_text::wording::among;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const ENTITIES: [(&str, &str); 4] = [
    ("&amp;", "&"),
    ("&apos;", "'"),
    ("&quot;", "\""),
    ("&#39;", "'"),
];

/// DBLP and Crossref leave these in their exports.
pub(crate) fn unescaped(text: &str) -> String {
    ENTITIES
        .iter()
        .fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}

/// In lower case, without accents, apostrophes or punctuation.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut plain = String::with_capacity(text.len());
    let text = unescaped(text);
    let letters = text.nfkd().filter(|c| !is_combining_mark(*c));
    for letter in letters.flat_map(char::to_lowercase) {
        match letter {
            '\'' | '’' | '‘' | 'ʼ' | '`' | '{' | '}' => {}
            '&' => plain += " and ",
            'ß' => plain += "ss",
            'æ' => plain += "ae",
            'œ' => plain += "oe",
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            _ => plain.push(letter),
        }
    }
    let all = plain.split(|c: char| !c.is_alphanumeric());
    all.filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Equal however the words are hyphenated or spaced.
pub(crate) fn letters(text: &str) -> String {
    words(text).concat()
}

/// Whether `text` has these words in a row.
pub(crate) fn holds(text: &[String], part: &[String]) -> bool {
    !part.is_empty() && text.windows(part.len()).any(|run| run == part)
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
