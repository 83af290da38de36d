//! A model that draws claims from a draft tends to mend them, and then the draft's error is never
//! judged. This tells when a claim no longer says what its sentence says.

use std::collections::HashSet;

use super::figures::is_idiom;
use super::quotations;
use tribunal_text::links::links;
use tribunal_text::names;
use tribunal_text::numbers::{self, Figure};
use tribunal_text::words::denies;
use tribunal_text::words::lexicon::is_pronoun;

/// All that a claim may borrow to say who "he" is, or which year "that year" was.
pub struct Draft {
    vocabulary: HashSet<String>,
    figures: Vec<Figure>,
}

impl Draft {
    pub fn new(text: &str) -> Self {
        Self {
            vocabulary: names::vocabulary(text),
            figures: numbers::read(text),
        }
    }

    /// Whether `claim` keeps to `sentence`. A sentence can be split into several claims, so what
    /// it says need only be in `all_claims`, the claims that were drawn from it.
    pub fn is_faithful(&self, claim: &str, sentence: &str, all_claims: &str) -> bool {
        let [claim, sentence, all] = [claim, sentence, all_claims].map(without_markers);
        self.keeps_figures(&claim, &sentence, &all)
            && self.keeps_names(&claim, &sentence, &all)
            && (!denies(&claim) || denies(&sentence))
            && (!denies(&sentence) || denies(&all))
            && keeps_quotations(&claim, &sentence, &all)
    }

    fn keeps_figures(&self, claim: &str, sentence: &str, all: &str) -> bool {
        let position =
            |figure: &Figure, among: &[Figure]| among.iter().position(|f| f.equals(figure));
        let (claimed, own, drawn) = (figures(claim), figures(sentence), numbers::read(all));
        // "From 10 to 20" is not "from 20 to 10", but "in 1832, 40 men" may be turned round.
        let is_swapped =
            |pair: &[Figure]| match (position(&pair[0], &own), position(&pair[1], &own)) {
                (Some(first), Some(second)) => {
                    first > second && own[first].kind == own[second].kind
                }
                _ => false,
            };
        own.iter().all(|figure| position(figure, &drawn).is_some())
            && claimed
                .iter()
                .all(|figure| position(figure, &self.figures).is_some())
            && !claimed.windows(2).any(is_swapped)
    }

    fn keeps_names(&self, claim: &str, sentence: &str, all: &str) -> bool {
        let (own, drawn) = (names::vocabulary(sentence), names::vocabulary(all));
        let is_invented =
            |name: names::Name| !name.is_first && !self.vocabulary.contains(&name.folded);
        // A first word that is gone was a name only if another took its place, and not a pronoun's.
        let is_replaced = names::of(claim).any(|name| !own.contains(&name.folded))
            && !own.iter().any(|word| is_pronoun(word));
        let is_lost =
            |name: names::Name| !drawn.contains(&name.folded) && (!name.is_first || is_replaced);
        !names::of(claim).any(is_invented) && !names::of(sentence).any(is_lost)
    }
}

fn keeps_quotations(claim: &str, sentence: &str, all: &str) -> bool {
    let (claimed, drawn) = (
        quotations::attributed(claim),
        quotations::attributed(all).join(" "),
    );
    let mut own = quotations::attributed(sentence).into_iter();
    claimed
        .iter()
        .all(|words| quotations::has_wording(sentence, words))
        && own.all(|words| quotations::has_wording(&drawn, words))
}

fn figures(text: &str) -> Vec<Figure> {
    let mut figures = numbers::read(text);
    figures.retain(|figure| !is_idiom(&text[figure.bytes.clone()]));
    figures
}

/// `text` without its links, its list number and its citation marks, which state nothing.
pub fn without_markers(text: &str) -> String {
    let plain = links(text).fold(text.to_owned(), |rest, link| {
        rest.replacen(link.as_str(), " ", 1)
    });
    let is_mark = |inside: &str| {
        inside
            .chars()
            .all(|c| c.is_ascii_digit() || "^,–- ".contains(c))
    };
    let unnumbered = plain.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_number = unnumbered
        .strip_prefix(". ")
        .or(unnumbered.strip_prefix(") "));
    let plain = after_number
        .filter(|_| plain.len() - unnumbered.len() <= 3)
        .unwrap_or(&plain);
    let parts = plain.split('[').map(|part| match part.split_once(']') {
        Some((inside, after)) if is_mark(inside) => after,
        _ => part,
    });
    parts.collect::<Vec<_>>().join("[")
}
