//! The little of a draft that code alone may set aside.

use std::collections::HashSet;

use tribunal_text::document::cells;
use tribunal_text::wording::among;

use crate::claim::checks::without_marks;

const SECTIONS: &str = "abstract aims appendix background conclusion conclusions discussion \
    introduction method methods overview references results scope summary";
const CITING: &str = "according and cf citation citations from ref reference references refs see \
    source sources to";

/// A number such as `3.` or `2.1` at the head of a sentence.
#[derive(Clone, Copy)]
struct Number<'a> {
    words: &'a str,
    /// All but its last part, which is `count`.
    parent: &'a str,
    count: u32,
}

/// The numbering that opens each of `texts`. A number counts only in a sequence, since
/// `40 Killed in Flood` opens with one too.
pub(super) fn numbering<'a>(texts: &[&'a str]) -> Vec<Option<&'a str>> {
    let numbers = Vec::from_iter(texts.iter().map(|text| Number::opening(text)));
    let all: HashSet<_> = (numbers.iter().flatten().map(|own| (own.parent, own.count))).collect();
    let parents: HashSet<_> = all.iter().map(|own| own.0).collect();
    let is_in_sequence = |Number {
                              words,
                              parent,
                              count,
                          }: &Number| {
        let outer = Number::opening(parent).map(|own| (own.parent, own.count));
        let has = |count: u32| all.contains(&(*parent, count));
        // A chapter by itself begins at any number, but then it has sections.
        let has_sections = parents.contains(words.trim_end_matches('.'));
        has_sections
            || outer.is_some_and(|own| all.contains(&own))
            || !parent.is_empty() && (has(count - 1) || has(count + 1))
            || if *count == 1 {
                has(2)
            } else {
                (1..*count).all(has)
            }
    };
    let counted = |(own, text): (Option<Number<'a>>, &&str)| {
        let is_section =
            (text.split_once(' ')).is_some_and(|own| among(SECTIONS, &own.1.to_lowercase()));
        Some(own.filter(|own| is_section || is_in_sequence(own))?.words)
    };
    numbers.into_iter().zip(texts).map(counted).collect()
}

/// Whether `text` is no more than its citation `marks`, and words such as "Source:".
pub(super) fn only_cites(text: &str, marks: &[String]) -> bool {
    let rest = without_marks(text, marks).to_lowercase();
    let mut words = rest.split(|c: char| !c.is_alphanumeric());
    words.all(|word| word.is_empty() || among(CITING, word))
}

/// Whether each of the names in `columns` is said again with a value, once `rows` are spelt out.
pub(super) fn only_names(columns: &str, rows: &[&str]) -> bool {
    let mut unsaid = cells(columns);
    for values in rows
        .iter()
        .map(|row| cells(row))
        .filter(|own| own.len() > 1)
    {
        for (name, _) in unsaid
            .iter_mut()
            .zip(values)
            .filter(|own| !own.1.is_empty())
        {
            *name = "";
        }
    }
    unsaid.iter().all(|name| name.is_empty())
}

impl<'a> Number<'a> {
    fn opening(text: &'a str) -> Option<Self> {
        let words = text.split(' ').next()?;
        let digits = words.trim_start_matches('(').trim_end_matches(['.', ')']);
        let (parent, last) = digits.rsplit_once('.').unwrap_or(("", digits));
        let is_part = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
        let count = last
            .parse()
            .ok()
            .filter(|&count| count > 0 && digits.split('.').all(is_part))?;
        Some(Self {
            words,
            parent,
            count,
        })
    }
}
