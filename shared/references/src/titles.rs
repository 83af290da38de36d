//! Whether two titles, or two names of a case, are the same.

use std::collections::HashSet;

use tribunal_core::evidence::retraction::without_mark;

use crate::tokens::{Span, Tokens, words};
use crate::words::{among, respelt};

/// Formulas are written in too many ways to compare letter by letter.
const ALIKE_WITH_FORMULAS: f64 = 0.8;
const LONGEST_TITLE: usize = 80;
const SHORTEST_MAIN_TITLE: usize = 2;
const COMMON_IN_CASES: &str = "v vs in re ex parte rel the of and inc co corp ltd llc et al city county \
    state states united people commonwealth board bd dept department";

/// Either may lack the other's subtitle, and be spelt in the other's English.
pub(crate) fn is_same(cited: &str, found: &str) -> bool {
    let found = without_mark(found).unwrap_or(found);
    let cited = without_mark(cited).unwrap_or(cited);
    let is_part = |part: &str, whole: &str| {
        let own = spelt(part);
        let is_named = |main: &str| {
            words(main).len() >= SHORTEST_MAIN_TITLE
                || whole[main.len()..].starts_with(':') && own.len() > 3
        };
        mains(whole).any(|main| spelt(main) == own && is_named(main))
    };
    let has_formula =
        |title: &str| title.contains(|c| matches!(c, '$' | '\\' | 'α'..='ω' | 'ℓ' | 'ϵ'));
    spelt(cited) == spelt(found)
        || is_part(cited, found)
        || is_part(found, cited)
        // A record may give its title in two languages.
        || found.contains(" / ") && found.split(" / ").any(|own| is_part(own, cited) || spelt(own) == spelt(cited))
        || (has_formula(cited) || has_formula(found))
            && strsim::sorensen_dice(&spelt(cited), &spelt(found)) >= ALIKE_WITH_FORMULAS
            && long_words(cited).is_subset(&long_words(found))
}

/// Where `title` stands in an entry, with or without its subtitle, or else most of its words do.
pub(crate) fn find(tokens: &Tokens<'_>, title: &str) -> Option<Span> {
    let title = without_mark(title).unwrap_or(title);
    let own = Vec::from_iter(tokens.all().map(|at| respelt(tokens.word(at))));
    let whole = |wanted: &str| {
        let wanted = words(wanted)
            .iter()
            .map(|word| respelt(word))
            .collect::<String>();
        let from = |start: usize| {
            let mut rest = &*wanted;
            let last = (start..own.len()).map_while(|at| {
                rest = rest.strip_prefix(&*own[at])?;
                Some((at, rest.is_empty()))
            });
            last.into_iter()
                .find(|own| own.1)
                .map(|own| start..own.0 + 1)
        };
        tokens
            .all()
            .filter(|&at| !own[at].is_empty())
            .find_map(from)
    };
    let mut mains = Vec::from_iter(mains(title));
    mains.sort_by_key(|main| std::cmp::Reverse(main.len()));
    let is_closed = |span: &Span| !tokens.is(span.end, "NCwln&p");
    whole(title).or_else(|| {
        let main = mains.into_iter().filter_map(whole).find(is_closed);
        main.into_iter()
            .chain(aligned(&own, title))
            .max_by_key(Span::len)
    })
}

/// The stretch that has most of the title's words in their order.
fn aligned(entry: &[String], title: &str) -> Option<Span> {
    let wanted = Vec::from_iter(
        words(title)
            .iter()
            .take(LONGEST_TITLE)
            .map(|word| respelt(word)),
    );
    // For each word of the title: the best score of a stretch that ends at it, and where that began.
    let (mut above, mut best) = (vec![(0, 0); wanted.len() + 1], (0, 0..0));
    for (at, word) in entry.iter().enumerate().filter(|own| !own.1.is_empty()) {
        let mut row = vec![(0, at + 1)];
        for (nth, own) in wanted.iter().enumerate() {
            let (score, start) = above[nth];
            let matched = (
                score + if own == word { 2 } else { -1 },
                if score > 0 { start } else { at },
            );
            let skipped = [above[nth + 1], row[nth]].map(|(score, start)| (score - 1, start));
            let cell = skipped.into_iter().chain([matched]).max_by_key(|own| own.0);
            let cell = cell.filter(|own| own.0 > 0).unwrap_or((0, at + 1));
            if cell.0 > best.0 {
                best = (cell.0, cell.1..at + 1);
            }
            row.push(cell);
        }
        above = row;
    }
    (best.0 >= 4 && 3 * best.0 >= 2 * wanted.len() as i32).then_some(best.1)
}

/// What stands before each place at which a subtitle could begin.
fn mains(title: &str) -> impl Iterator<Item = &str> {
    let cuts = title.match_indices([':', '?', '!', '–', '—', '(', '[']);
    let cuts = cuts.chain(
        [". ", " - ", " / ", "; ", ", or"]
            .into_iter()
            .flat_map(|mark| title.match_indices(mark)),
    );
    cuts.map(|(at, _)| &title[..at])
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

/// A leading article is often dropped.
fn spelt(title: &str) -> String {
    let all = words(title);
    let skipped = all.len() > 2 && among("a an the", &all[0]);
    respelt(&all[usize::from(skipped)..].concat())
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
