//! BM25 over stems, with the sequential dependence model's credit for words that stay together.
//! The constants are published defaults: Anserini's for BM25, and that model's own.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::index::Index;
use super::postings::Postings;
use tribunal_text::sentences;
use tribunal_text::words;

const K1: f64 = 0.9;
const B: f64 = 0.4;
const WORD_WEIGHT: f64 = 0.85;
const PHRASE_WEIGHT: f64 = 0.10;
const NEAR_WEIGHT: f64 = 0.05;
const NEAR_WINDOW: usize = 8;
/// Each occurrence of a term is tried against all of its pairs, so a long query cannot add more.
const PAIRS_A_TERM: usize = 24;

/// Where the queries' terms occur. A term is known by its number in `terms`.
pub(super) struct Matches {
    terms: HashMap<String, usize>,
    pub(super) queries: Vec<Vec<Hit>>,
    /// For each passage.
    pub(super) bodies: Vec<Vec<Hit>>,
    /// For each section.
    titles: Vec<Vec<Hit>>,
}

/// Small, since a query's figure may be in most cells of a large table.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    term: u32,
    position: u32,
}

impl Hit {
    fn new(term: usize, position: usize) -> Self {
        let (term, position) = (term as u32, position as u32);
        Self { term, position }
    }

    pub(super) fn term(self) -> usize {
        self.term as usize
    }

    /// Counted in words, stop words included.
    fn position(self) -> usize {
        self.position as usize
    }
}

impl Matches {
    pub(super) fn find(index: &Index, queries: &[&str]) -> Self {
        let mut terms = HashMap::new();
        let mut parse = |query: &&str| {
            let query = sentences::visible(query);
            let spans = words::spans(&query).enumerate();
            let hit = |(position, span): (usize, Range<usize>)| {
                let unused = terms.len();
                let term = *terms.entry(words::term(&query[span])?).or_insert(unused);
                Some(Hit::new(term, position))
            };
            spans.filter_map(hit).collect()
        };
        let queries = queries.iter().map(&mut parse).collect();
        let find = |postings: &Postings, places: usize| {
            let mut found = vec![Vec::new(); places];
            for (text, &term) in &terms {
                for (place, position) in postings.of(text) {
                    found[place].push(Hit::new(term, position));
                }
            }
            for hits in &mut found {
                hits.sort_unstable_by_key(|hit| hit.position());
                hits.shrink_to_fit();
            }
            found
        };
        Self {
            queries,
            bodies: find(&index.bodies, index.passages.len()),
            titles: find(&index.titles, index.sections.len()),
            terms,
        }
    }

    /// The greatest share of the queries' terms that any one passage holds, from 0 to 1.
    pub(super) fn best_coverage(&self) -> f64 {
        let distinct =
            |hits: &Vec<Hit>| hits.iter().map(|h| h.term()).collect::<HashSet<_>>().len();
        let mut best = 0;
        for hits in &self.bodies {
            if hits.len() > best {
                best = best.max(distinct(hits));
            }
        }
        best as f64 / self.terms.len().max(1) as f64
    }

    /// The queries' terms that `text` holds.
    pub(super) fn terms_in(&self, text: &str) -> HashSet<usize> {
        let terms = words::spans(text).filter_map(|span| words::term(&text[span]));
        terms
            .filter_map(|term| self.terms.get(&term).copied())
            .collect()
    }

    /// Each passage's score for one query, scaled so that the best is 1. A title can raise a
    /// score, but a passage whose own text has none of the query's terms gets 0.
    pub(super) fn scores(&self, index: &Index, query: &[Hit]) -> Vec<f64> {
        let features = Features::of(query, self.terms.len());
        let total_words: usize = index
            .passages
            .iter()
            .map(|passage| passage.words.len())
            .sum();
        let count = index.passages.len() as f64;
        let mean_length = total_words as f64 / count;

        // Each passage's saturated frequency of each feature that it has.
        let mut found = Vec::new();
        let mut holders = vec![0.0; features.weights.len()];
        let mut last_seen = vec![None; self.terms.len()];
        let mut occurrences = Vec::new();
        for (number, (passage, hits)) in index.passages.iter().zip(&self.bodies).enumerate() {
            occurrences.clear();
            for hit in hits {
                occurrences.extend(features.words[hit.term()]);
                for pair in &features.pairs[hit.term()] {
                    let is_close =
                        |seen| seen >= passage.words.start && hit.position() - seen <= pair.reach;
                    if last_seen[pair.earlier].is_some_and(is_close) {
                        occurrences.push(pair.feature);
                    }
                }
                last_seen[hit.term()] = Some(hit.position());
            }
            if occurrences.is_empty() {
                continue;
            }
            let title = &self.titles[passage.section];
            occurrences.extend(title.iter().filter_map(|hit| features.words[hit.term()]));
            occurrences.sort_unstable();
            let damping = K1 * (1.0 - B + B * passage.words.len() as f64 / mean_length);
            for same in occurrences.chunk_by(|a, b| a == b) {
                let frequency = same.len() as f64;
                holders[same[0]] += 1.0;
                found.push((number, same[0], frequency / (frequency + damping)));
            }
        }

        let rarity = |holders: f64| ((count - holders + 0.5) / (holders + 0.5)).ln_1p();
        let mut scores = vec![0.0; index.passages.len()];
        for (number, feature, frequency) in found {
            scores[number] += features.weights[feature] * rarity(holders[feature]) * frequency;
        }
        let best = scores.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        scores.into_iter().map(|score| score / best).collect()
    }
}

/// What one query gives credit for. A feature is known by its position in `weights`.
struct Features {
    weights: Vec<f64>,
    /// For each term, its own feature if this query has it.
    words: Vec<Option<usize>>,
    /// For each term, the pairs that it completes.
    pairs: Vec<Vec<Pair>>,
}

#[derive(Clone)]
struct Pair {
    earlier: usize,
    /// How many words back the earlier term may be.
    reach: usize,
    feature: usize,
}

impl Features {
    fn of(query: &[Hit], terms: usize) -> Self {
        let mut weights = Vec::new();
        let mut add = |weight| {
            weights.push(weight);
            weights.len() - 1
        };
        let mut words = vec![None; terms];
        for hit in query {
            words[hit.term()].get_or_insert_with(|| add(WORD_WEIGHT));
        }
        let mut pairs: Vec<Vec<Pair>> = vec![Vec::new(); terms];
        let mut seen = HashSet::new();
        for (first, second) in query.iter().zip(query.iter().skip(1)) {
            let is_full = |hit: &Hit| pairs[hit.term()].len() >= PAIRS_A_TERM;
            if is_full(first) || is_full(second) {
                continue;
            }
            if first.term() == second.term() || !seen.insert((first.term(), second.term())) {
                continue;
            }
            let (phrase, near) = (add(PHRASE_WEIGHT), add(NEAR_WEIGHT));
            for (earlier, later, reach, feature) in [
                (first, second, second.position() - first.position(), phrase),
                (first, second, NEAR_WINDOW - 1, near),
                (second, first, NEAR_WINDOW - 1, near),
            ] {
                let earlier = earlier.term();
                pairs[later.term()].push(Pair {
                    earlier,
                    reach,
                    feature,
                });
            }
        }
        Self {
            weights,
            words,
            pairs,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_that_is_next_to_every_other_has_few_pairs() {
        let terms = (1..5_000).flat_map(|other| [0, other]);
        let hits = (0..)
            .zip(terms)
            .map(|(position, term)| Hit::new(term, position));
        let features = Features::of(&hits.collect::<Vec<_>>(), 5_000);
        assert!((PAIRS_A_TERM..PAIRS_A_TERM + 2).contains(&features.pairs[0].len()));
        assert!(features.words.iter().all(Option::is_some));
    }
}
