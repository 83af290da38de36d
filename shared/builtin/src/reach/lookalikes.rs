//! Words that the model takes for the source's own, and that mean something else.

use tribunal_text::wording::among;
use tribunal_text::words::{denies, spaced};

use crate::hearing::Hearing;

/// A number after one of these names something, so that no near one will do.
const LABELS: &str = "apartment article build bus channel code error exit ext extension flight \
    floor form gate line model number page platform port release room route rule section status \
    suite version";

pub(crate) fn takes_a_lookalike(hearing: &Hearing, grounds: &[usize]) -> bool {
    let (statement, sources) = (hearing.statement, hearing.evidence.texts(grounds));
    let (own, given) = (tokens(&statement.hypothesis), tokens_of(&sources));
    let is_unlike = own.windows(2).enumerate().any(|(at, pair)| {
        let (before, word) = (pair[0], pair[1]);
        let follows = |is_it: &dyn Fn(&str) -> bool| {
            (given.windows(2)).any(|other| other[0].eq_ignore_ascii_case(before) && is_it(other[1]))
        };
        let is_label = among(LABELS, &before.to_lowercase())
            || at > 0 && before.starts_with(char::is_uppercase) && word.contains('.');
        let is_other_name = is_label && is_number(word) && follows(&is_number);
        // "mW" is not "MW", nor "-V" "-v".
        let is_symbol = word.starts_with('-') || is_number(before) && word.len() <= 3;
        let is_other_case = is_symbol && follows(&|other| other.eq_ignore_ascii_case(word));
        (is_other_name || is_other_case) && !given.contains(&word)
    });
    let said = spaced(&statement.hypothesis);
    let is_forbidden = |source: &&str| {
        let source = spaced(source);
        ["not", "never"]
            .iter()
            .any(|no| source.contains(&format!(" {no}{said}")))
    };
    is_unlike || !denies(&said) && !statement.is_denied && sources.iter().any(is_forbidden)
}

fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric) && word.chars().all(|c| c.is_ascii_digit() || c == '.')
}

fn tokens(text: &str) -> Vec<&str> {
    let all = text.split_whitespace();
    all.map(|own| own.trim_matches(|c: char| !c.is_alphanumeric() && c != '-'))
        .collect()
}

fn tokens_of<'a>(texts: &[&'a str]) -> Vec<&'a str> {
    texts.iter().flat_map(|own| tokens(own)).collect()
}
