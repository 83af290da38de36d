//! Finds what a source only thinks possible, and a claim states as so.

use std::ops::Range;

use tribunal_text::wording::among;
use tribunal_text::words::{self, fold};

/// Each weakens the word that follows it.
const HEDGES: &str = "may might could would possibly perhaps probably potentially allegedly reportedly \
    supposedly apparently purportedly";
/// Each does so with "to".
const INTENTIONS: &str = "agreed offered pledged promised threatened \
    expected expects expect likely plans planned plan hopes hoped hope aims aim \
    intends intended intend appears appear appeared seems seem seemed thought believed proposed \
    proposes tried attempted rumoured rumored forecast projected";
/// A claim with one of these hedges in words of its own.
const CAUTIONS: &str = "can cannot appearing seeming if possible possibility potential risk risks chance suggest suggests \
    suggested suggesting alleged accused suspected sometimes some option expectation expectations \
    anticipated anticipates anticipate estimated estimates estimate forecasts guidance predicted \
    predicts planning scheduled set due aiming hoping trying try attempt attempting wants seeks";
const AUXILIARIES: &str = "will does do did is are was were has have had always";

/// A claim of this many content words says one thing.
const SHORT_CLAIM: usize = 7;

#[derive(Debug, PartialEq)]
pub(crate) struct DroppedHedge<'a> {
    /// The claim's.
    pub words: &'a str,
    /// The position of the sentence that has the hedge.
    pub sentence: usize,
}

pub(crate) fn dropped_hedge<'a>(claim: &'a str, cited: &[&str]) -> Option<DroppedHedge<'a>> {
    let is_cautious = |word: &str| {
        [HEDGES, INTENTIONS, CAUTIONS]
            .iter()
            .any(|list| among(list, word))
    };
    if words::spans(claim).any(|at| &claim[at.clone()] != "May" && is_cautious(&fold(&claim[at]))) {
        return None;
    }
    let is_future = words::spaced(claim).contains(" will ");
    let sources = Vec::from_iter(cited.iter().map(|own| content(own, is_future)));
    if !sources.iter().flatten().any(|own| own.is_hedged) {
        return None;
    }
    let own = content(claim, is_future);
    (0..own.len()).find_map(|at| {
        let words = with_auxiliary(claim, own[at].bytes.clone());
        let is_verb = words.start < own[at].bytes.start || own.len() <= SHORT_CLAIM;
        // The same word, among the same others, says the same thing.
        let alike = sources.iter().enumerate().flat_map(|(sentence, source)| {
            let same = Vec::from_iter(
                (0..source.len()).filter(|&other| source[other].term == own[at].term),
            );
            let is_plain = same.iter().any(|&other| !source[other].is_hedged);
            let follows_alike =
                |&other: &usize| at > 0 && other > 0 && own[at - 1].term == source[other - 1].term;
            let same = same
                .into_iter()
                .filter(|other| is_plain || is_verb || follows_alike(other));
            Vec::from_iter(same.map(|other| {
                (
                    shared_sides((&own, at), (source, other)),
                    is_plain,
                    sentence,
                )
            }))
        });
        let (sides, is_plain, sentence) = alike.max()?;
        // A claim that it never happened drops no hedge, and is the judge's to weigh.
        let is_denied = words::denies(claim) && !words::denies(cited[sentence]);
        let is_asserted = !is_denied && !claim[..words.start].ends_with(" to ");
        (!is_plain && is_asserted && sides >= own.len().saturating_sub(1).clamp(1, 2)).then(|| {
            DroppedHedge {
                words: &claim[words],
                sentence,
            }
        })
    })
}

struct Word {
    bytes: Range<usize>,
    term: String,
    is_hedged: bool,
}

/// The content words, hedges aside.
fn content(text: &str, is_future: bool) -> Vec<Word> {
    let spans = Vec::from_iter(words::spans(text));
    let word = |at: Option<usize>| {
        at.and_then(|at| spans.get(at))
            .map_or("", |at| &text[at.clone()])
    };
    let (mut all, mut is_hedged) = (Vec::new(), false);
    for (at, bytes) in spans.iter().enumerate() {
        let (own, before) = (fold(word(Some(at))), word(at.checked_sub(1)));
        // "You may" allows, "would" can be the past of the claim's "will",
        // "could not" denies, and "May" is a month.
        let is_other = before.eq_ignore_ascii_case("you")
            || word(Some(at)) == "May"
            || own == "would" && is_future
            || own == "could" && word(Some(at + 1)) == "not";
        if among(HEDGES, &own) && !is_other || among(INTENTIONS, &own) && word(Some(at + 1)) == "to"
        {
            is_hedged = true;
        } else if let Some(term) = words::term(word(Some(at))) {
            all.push(Word {
                bytes: bytes.clone(),
                term,
                is_hedged: std::mem::take(&mut is_hedged),
            });
        }
    }
    all
}

/// How many of the three words on each side of one place stand on that side of the other.
fn shared_sides((own, at): (&[Word], usize), (source, other): (&[Word], usize)) -> usize {
    const REACH: usize = 3;
    let before = |all: &'_ [Word], at: usize| at.saturating_sub(REACH)..at.min(all.len());
    let after = |all: &'_ [Word], at: usize| at + 1..all.len().min(at + 1 + REACH);
    let shared = |one: Range<usize>, two: Range<usize>| {
        own[one]
            .iter()
            .filter(|word| source[two.clone()].iter().any(|own| own.term == word.term))
            .count()
    };
    shared(before(own, at), before(source, other)) + shared(after(own, at), after(source, other))
}

fn with_auxiliary(claim: &str, word: Range<usize>) -> Range<usize> {
    let before = words::spans(&claim[..word.start]).last();
    let auxiliary = before.filter(|at| among(AUXILIARIES, &claim[at.clone()]));
    auxiliary.map_or(word.start, |at| at.start)..word.end
}
