//! Whether two titles, or two names of a case, are the same.

use std::collections::HashSet;

use tribunal_core::evidence::retraction::without_mark;

use crate::words::{among, letters, words};

/// Formulas are written in too many ways to compare letter by letter.
const ALIKE_WITH_FORMULAS: f64 = 0.8;
const SHORTEST_MAIN_TITLE: usize = 2;
const COMMON_IN_CASES: &str = "v vs in re ex parte rel the of and inc co corp ltd llc et al city county \
    state states united people commonwealth board bd dept department";

/// Either may lack the other's subtitle, and be spelt in the other's English.
pub(crate) fn is_same(cited: &str, found: &str) -> bool {
    let found = without_mark(found).unwrap_or(found);
    let cited = without_mark(cited).unwrap_or(cited);
    let is_part = |part: &str, whole: &str| {
        let cuts = whole.match_indices([':', '?', '!', '–', '—', '(']);
        let cuts = cuts
            .chain(whole.match_indices(". "))
            .chain(whole.match_indices(" - "));
        let mut mains = cuts.map(|(at, _)| &whole[..at]);
        let own = spelt(part);
        words(part).len() >= SHORTEST_MAIN_TITLE && mains.any(|main| spelt(main) == own)
    };
    let has_formula =
        |title: &str| title.contains(|c| matches!(c, '$' | '\\' | 'α'..='ω' | 'ℓ' | 'ϵ'));
    spelt(cited) == spelt(found)
        || is_part(cited, found)
        || is_part(found, cited)
        || (has_formula(cited) || has_formula(found))
            && strsim::sorensen_dice(&spelt(cited), &spelt(found)) >= ALIKE_WITH_FORMULAS
            && long_words(cited).is_subset(&long_words(found))
}

/// The share of their words that two titles have in common, from 0 to 1.
pub(crate) fn likeness(cited: &str, found: &str) -> f64 {
    let [cited, found] = [cited, found].map(|title| HashSet::<_>::from_iter(words(title)));
    2.0 * cited.intersection(&found).count() as f64 / (cited.len() + found.len()).max(1) as f64
}

/// Lawyers abbreviate, so each party needs only one telling word in common.
pub(crate) fn is_same_case(cited: &str, found: &str) -> bool {
    let found = words(found);
    let initials: String = found
        .iter()
        .filter(|w| !among("of and the", w))
        .filter_map(|w| w.chars().next())
        .collect();
    let is_found = |word: &String| {
        word.len() > 2 && initials.contains(word)
            || found.iter().any(|own| {
                crate::venues::abbreviates(word, own) || own.len() > 3 && word.starts_with(own)
            })
    };
    words(cited)
        .split(|word| word == "v" || word == "vs")
        .all(|party| {
            let mut telling = party
                .iter()
                .filter(|word| word.len() > 1 && !among(COMMON_IN_CASES, word))
                .peekable();
            telling.peek().is_none() || telling.any(is_found)
        })
}

fn spelt(title: &str) -> String {
    letters(title)
        .replace('z', "s")
        .replace("our", "or")
        .replace("ll", "l")
        .replace("tre", "ter")
}

/// Those that are no part of a formula.
fn long_words(title: &str) -> HashSet<String> {
    let prose = title
        .split_whitespace()
        .filter(|word| word.is_ascii() && !word.contains(['$', '\\']));
    prose
        .flat_map(words)
        .filter(|word| word.len() > 7)
        .collect()
}
