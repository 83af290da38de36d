//! The marks in running text that cite something.

use std::ops::Range;

use tribunal_text::links::addresses;

use crate::identifiers::{Identifier, placed, span};
use crate::pattern;
use crate::pattern::Pattern;
use crate::words::{among, year_of};

const LONGEST_RANGE: u32 = 50;
/// A script without spaces would otherwise be searched back to its start for each mark.
const LONGEST_WORD: usize = 100;
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const NOT_NAMES: &str = "January February March April May June July August September October November \
    December Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Spring Summer Autumn Fall Winter In Since \
    From Until Before After Act FY";
static NUMBERS: Pattern = pattern!(
    r"\[(?:\^|(?i:source|doc|document|passage|context|ref)s?[ _:#]{0,2})?([0-9]{1,4}(?:\s*(?:[,;–—-]|\][–-]\[)\s*[0-9]{1,4})*)(?:,\s*(?:pp?|ch|sec)\.[^\]]{1,20})?\]"
);
static NOTE: Pattern = pattern!(r"\[\^([^\]\s]{1,60})\]");
static FILE: Pattern = pattern!(r"\[([^\[\]\s]{1,80}\.(?:md|txt|pdf|docx|html|csv|xlsx))\]");
static LATEX: Pattern = pattern!(r"\\[A-Za-z]*cite[a-z]*\*?(?:\[[^\]]*\])*\{([^}]+)\}");
static PANDOC: Pattern =
    pattern!(r"(?:^|[\[\s;-])@([0-9A-Za-z_](?:[0-9A-Za-z_:./+-]*[0-9A-Za-z_])?)");
static AUTHOR_YEAR: Pattern = pattern!(
    r"(\p{Lu}[\p{L}'’-]+)((?:, \p{Lu}[\p{L}'’-]+)*,? (?:and|&) (?:\p{Ll}{2,3} )*\p{Lu}[\p{L}'’-]+| et al\.?)?(?:['’]s)?(,? \(?)((?:1[5-9]|20)[0-9]{2}[a-z]?(?:, (?:1[5-9]|20)[0-9]{2}[a-z]?)*)\b"
);

static BACK: Pattern = pattern!(
    r"\b(?:(?:See )?(?:Id|Ibid)|[Ss]ee id)\.(?:,? (?:at |pp?\. ?)?[0-9]+(?:[–-][0-9]+)?\b)?"
);

pub(crate) enum Mark {
    /// `Id.`, which cites what the mark before it did.
    Back,
    Number(u32),
    /// A raised number, which is a mark only where the list has it.
    Raised(u32),
    Note(String),
    /// As in `[notes.md]`.
    File(String),
    Key(String),
    /// `@name`, which is a mark only where a bibliography has it.
    Mention(String),
    AuthorYear {
        family: String,
        /// With its letter, as in `2020a`.
        year: String,
        /// Whether nothing but a citation is written so.
        is_sure: bool,
    },
    Link(String),
    Identifier(Identifier),
}

/// Those of one block, each with its place in `text`.
pub(crate) fn within(text: &str) -> Vec<(Range<usize>, Mark)> {
    let links: Vec<Range<usize>> = if text.contains("://") || text.contains("www.") {
        addresses(text).collect()
    } else {
        Vec::new()
    };
    let is_in_link = |at: &Range<usize>| {
        let later = links.partition_point(|link| link.end <= at.start);
        links.get(later).is_some_and(|link| link.start <= at.start)
    };
    let mut all = Vec::new();
    all.extend(
        placed(text)
            .into_iter()
            .map(|(at, own)| (at, Mark::Identifier(own))),
    );
    if text.contains('[') {
        all.extend(bracketed(text));
    }
    if text.contains("cite") && text.contains('\\') {
        for found in LATEX.all(text) {
            all.extend(
                found[1]
                    .split(',')
                    .map(|key| (span(&found, 0), Mark::Key(key.trim().to_owned()))),
            );
        }
    }
    if text.contains('@') {
        all.extend(PANDOC.all(text).map(|found| {
            let (at, key) = (span(&found, 1), found[1].to_owned());
            (
                at.clone(),
                if is_inside(text, at.start, ('[', ']')) {
                    Mark::Key(key)
                } else {
                    Mark::Mention(key)
                },
            )
        }));
    }
    if text.contains('(') && text.split([' ', '(']).any(|word| year_of(word).is_some()) {
        all.extend(dated(text));
    }
    if text.contains("d.") {
        all.extend(BACK.all(text).map(|found| (span(&found, 0), Mark::Back)));
    }
    all.extend(raised(text));
    all.retain(|(at, _)| !is_in_link(at));
    all.extend(
        links
            .iter()
            .map(|at| (at.clone(), Mark::Link(text[at.clone()].to_owned()))),
    );
    all
}

pub(crate) fn refers_back(mark: &str) -> bool {
    BACK.first(mark).is_some()
}

/// `items[2]`, `[0, 1]` and `the range [12, 18]` are no marks.
fn bracketed(text: &str) -> Vec<(Range<usize>, Mark)> {
    let mut all = Vec::new();
    for found in NUMBERS
        .all(text)
        .filter(|found| !found[0].starts_with("[^"))
    {
        let (at, numbers) = (span(&found, 0), numbers(&found[1].replace(['[', ']'], "")));
        let before =
            &text[text.ceil_char_boundary(at.start.saturating_sub(LONGEST_WORD))..at.start];
        let word = before.rsplit(' ').next().unwrap_or_default();
        let is_code = word.ends_with(char::is_alphanumeric)
            && (word.len() < 4 || word.contains(['_', '.', '(']));
        let is_year = found[1].len() == 4 && year_of(&found[1]).is_some();
        let lead = before.trim_end_matches([' ', ':', '=']);
        let lead = lead
            .rsplit([' ', '('])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let is_interval = numbers.len() == 2 && among("interval range ci iqr bounds", &lead);
        let is_index =
            numbers.contains(&0) && (numbers.len() > 1 || word.ends_with(char::is_alphanumeric));
        if !is_index && !is_code && !is_year && !is_interval {
            all.extend(
                numbers
                    .into_iter()
                    .map(|number| (at.clone(), Mark::Number(number))),
            );
        }
    }
    all.extend(
        NOTE.all(text)
            .map(|found| (span(&found, 0), Mark::Note(found[1].to_owned()))),
    );
    all.extend((FILE.all(text)).map(|found| (span(&found, 0), Mark::File(found[1].to_owned()))));
    all
}

/// `2–5, 7` is five numbers.
fn numbers(list: &str) -> Vec<u32> {
    let part = |part: &str| {
        let mut ends = part
            .split(['-', '–', '—'])
            .filter_map(|end| end.trim().parse::<u32>().ok());
        let first = ends.next()?;
        let last = ends.next().unwrap_or(first);
        (last.checked_sub(first)? <= LONGEST_RANGE).then_some(first..=last)
    };
    list.split([',', ';']).filter_map(part).flatten().collect()
}

fn dated(text: &str) -> Vec<(Range<usize>, Mark)> {
    let mut all = Vec::new();
    for found in AUTHOR_YEAR
        .all(text)
        .filter(|found| !among(NOT_NAMES, &found[1]))
    {
        let at = span(&found, 0);
        let is_narrative =
            found[3].ends_with('(') && text[at.end..].starts_with([')', ',', ';', ':']);
        // A journal's running head has its volume after the year.
        let is_imprint = text[at.end..]
            .trim_start_matches([')', ' '])
            .starts_with(char::is_numeric)
            && text[at.end..]
                .split(' ')
                .take(3)
                .any(|word| word.contains([':', '–']));
        if !is_imprint && (is_narrative || is_inside(text, at.start, ('(', ')'))) {
            all.extend(found[4].split(", ").map(|year| {
                let (family, year) = (
                    found[1]
                        .trim_end_matches("'s")
                        .trim_end_matches("’s")
                        .to_owned(),
                    year.to_owned(),
                );
                let is_sure = found.get(2).is_some_and(|more| {
                    more.as_str().contains("et al") || more.as_str().contains('&')
                });
                (
                    at.clone(),
                    Mark::AuthorYear {
                        family,
                        year,
                        is_sure,
                    },
                )
            }));
        }
    }
    all
}

/// The 2 of m² and the 6 of 10⁶ are no marks.
fn raised(text: &str) -> Vec<(Range<usize>, Mark)> {
    let is_part = |c: char| RAISED.contains(c) || matches!(c, ',' | '⁻');
    let mut all = Vec::new();
    for (start, _) in text.match_indices(|c| RAISED.contains(c)) {
        let before = text[..start].trim_end_matches(',');
        let letters = before
            .chars()
            .rev()
            .take(4)
            .take_while(|c| c.is_alphabetic())
            .count();
        if letters > 3 || before.ends_with(['.', ';', ':', ')', '”', '"', '?']) {
            let length = text[start..]
                .find(|c| !is_part(c))
                .unwrap_or(text.len() - start);
            let plain = |c: char| match RAISED.chars().position(|own| own == c) {
                Some(digit) => char::from(b'0' + digit as u8),
                None if c == '⁻' => '-',
                None => c,
            };
            let list: String = text[start..start + length].chars().map(plain).collect();
            all.extend(
                numbers(&list)
                    .into_iter()
                    .map(|number| (start..start + length, Mark::Raised(number))),
            );
        }
    }
    all
}

fn is_inside(text: &str, at: usize, (open, close): (char, char)) -> bool {
    let near = &text[text.ceil_char_boundary(at.saturating_sub(600))..at];
    near.rfind(open) > near.rfind(close)
}
