//! The little of a draft that code alone may set aside.

use std::collections::HashSet;

use tribunal_text::document::cells;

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
    let is_in_sequence = |Number { parent, count, .. }: &Number| {
        let outer = Number::opening(parent).map(|own| (own.parent, own.count));
        match count {
            1 => all.contains(&(*parent, 2)) || outer.is_some_and(|own| all.contains(&own)),
            _ => (1..*count).all(|earlier| all.contains(&(*parent, earlier))),
        }
    };
    let counted = |own: Option<Number<'a>>| Some(own.filter(is_in_sequence)?.words);
    numbers.into_iter().map(counted).collect()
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
        let is_part = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok_and(|n| n > 0);
        let count = last
            .parse()
            .ok()
            .filter(|_| digits.split('.').all(is_part))?;
        Some(Self {
            words,
            parent,
            count,
        })
    }
}
