//! The numbers and keys that a list's entries are printed with.

use std::collections::HashMap;
use std::ops::Range;

use crate::head::Head;
use crate::pattern;
use crate::pattern::Pattern;
use crate::tokens::Tokens;

/// A list may skip a few numbers.
const WIDEST_STEP: u32 = 3;
/// To a number, on average.
const MOST_DATES: usize = 8;
const LINE: i32 = 2;
static NUMBER: Pattern = pattern!(
    r"^(?:\[ ?([0-9]{1,4}) ?\]:?\.?|\(([0-9]{1,4})\)|([0-9]{1,4}) ?\.|([0-9]{1,4})\)|([0-9]{1,4}))(?:\s*\|)?\s*"
);
/// Such as `[Lee20]` or `[LW+20]`.
static KEY: Pattern = pattern!(r"^\[([A-Za-z][A-Za-z+⁺]{0,11} ?[0-9]{0,4}[a-z]?)\](?:\s*\|)?\s+");
/// Chemists give several works under one number.
static LETTER: Pattern = pattern!(r"^\(?([a-z]) ?\)\s*");
const BARE: usize = 5;

pub(super) struct Label {
    pub bytes: Range<usize>,
    pub name: String,
}

struct Link {
    label: Label,
    /// Of the best run of numbers that ends here.
    worth: i32,
    before: Option<usize>,
}

/// Those of the longest run that counts upward in one form. Any other number is a volume or a page.
pub(super) fn labels(tokens: &Tokens<'_>, layout: &dyn Fn(usize) -> i32) -> Vec<Label> {
    let mut links = Vec::<Link>::new();
    let mut best = HashMap::<(usize, u32), usize>::new();
    for at in tokens.all().filter(|&at| tokens.is(at, "(9Y")) {
        let Some((form, number, label, worth)) = number_at(tokens, at, layout) else {
            continue;
        };
        let reached = (1..=WIDEST_STEP).filter_map(|step| {
            let before = *best.get(&(form, number.checked_sub(step)?))?;
            Some((
                links[before].worth + worth - 2 * i32::from(step > 1),
                Some(before),
            ))
        });
        let opens = layout(at) >= LINE && (number == 1 || at <= 1 || form == 1);
        let Some((worth, before)) = reached.chain(opens.then_some((worth, None))).max() else {
            continue;
        };
        let known = best.entry((form, number)).or_insert(links.len());
        if links.get(*known).is_some_and(|own| own.worth < worth) {
            *known = links.len();
        }
        links.push(Link {
            label,
            worth,
            before,
        });
    }
    let last = (0..links.len()).rev().max_by_key(|&at| links[at].worth);
    let run = Vec::from_iter(std::iter::successors(last, |&at| links[at].before));
    // Among many entries, two lines may begin with a volume and the next.
    let is_list = run.len() > 1 && MOST_DATES * run.len() >= tokens.count(tokens.all(), "Y")
        || run
            .iter()
            .any(|&at| tokens.at_byte(links[at].label.bytes.start) <= 1);
    let kept = links.into_iter().enumerate();
    let kept = kept.filter(|(at, _)| run.binary_search_by(|own| at.cmp(own)).is_ok());
    match is_list {
        true => kept.map(|(_, link)| link.label).collect(),
        false => keys(tokens, layout),
    }
}

/// The letters within `bytes`, from `a)` on.
pub(super) fn letters(tokens: &Tokens<'_>, bytes: Range<usize>) -> Vec<Label> {
    let mut all = Vec::new();
    let first = tokens.at_byte(bytes.start);
    for at in first..tokens.at_byte(bytes.end) {
        let start = tokens.bytes(at..at).start;
        let wanted = ('a'..='z').nth(all.len()).unwrap_or_default().to_string();
        if (at == first || tokens.follows(at, ";.:"))
            && let Some(found) = LETTER.first(&tokens.text[start..bytes.end])
            && found[1] == wanted
        {
            all.push(Label {
                bytes: start..start + found[0].len(),
                name: wanted,
            });
        }
    }
    all
}

/// With its form, and how surely it is a label.
fn number_at(
    tokens: &Tokens<'_>,
    at: usize,
    layout: &dyn Fn(usize) -> i32,
) -> Option<(usize, u32, Label, i32)> {
    let start = tokens.bytes(at..at).start;
    let is_line = layout(at) >= LINE;
    if !is_line && tokens.gap(at).is_empty() {
        return None;
    }
    let found = NUMBER.first(&tokens.text[start..])?;
    let form = (1..=BARE).find(|&form| found.get(form).is_some())?;
    let end = start + found[0].len();
    let next = tokens.at_byte(end);
    let is_apart =
        found[0].ends_with(char::is_whitespace) || form < BARE && tokens.is(next, "NCIi");
    let is_named = Head::at(tokens, next).is_some_and(|head| head.strength > 0);
    let is_closed = at == 0 || tokens.follows(at, ".9Y)UNC");
    let is_label = match form {
        1 => true,
        BARE => {
            is_closed
                && (is_named
                    || is_line
                        && (tokens.is(next, "NCIi") || LETTER.first(&tokens.text[end..]).is_some()))
        }
        _ => is_line || is_closed && is_named,
    };
    let label = Label {
        bytes: start..end,
        name: found[form].to_owned(),
    };
    let worth = 3 + i32::from(is_line) + i32::from(is_named) + i32::from(is_closed);
    (is_apart && is_label).then_some((form, found[form].parse().ok()?, label, worth))
}

fn keys(tokens: &Tokens<'_>, layout: &dyn Fn(usize) -> i32) -> Vec<Label> {
    let key = |at: usize| {
        let start = tokens.bytes(at..at).start;
        let found = KEY.first(&tokens.text[start..])?;
        let bytes = start..start + found[0].len();
        let is_key = layout(at) >= LINE || Head::at(tokens, tokens.at_byte(bytes.end)).is_some();
        is_key.then(|| Label {
            bytes,
            name: found[1].to_owned(),
        })
    };
    let brackets = tokens.all().filter(|&at| tokens.is(at, "("));
    let all = Vec::from_iter(brackets.filter_map(key));
    // `[Internet]` and `[PubMed]` are no keys, and open no list.
    match all.first() {
        Some(first) if tokens.at_byte(first.bytes.start) <= 1 => {
            let is_dated = |key: &Label| key.name.contains(char::is_numeric);
            let style = is_dated(first);
            all.into_iter()
                .filter(|own| is_dated(own) == style)
                .collect()
        }
        _ => Vec::new(),
    }
}
