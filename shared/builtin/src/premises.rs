//! Picks the few sentences that the model reads for a statement.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::sentence_id;
use tribunal_text::sentences;
use tribunal_text::words::content_words;

/// The most sentences that are taken for their words alone.
const MOST_COVERING: usize = 5;
/// A sentence that adds less of the statement's weight than this adds nothing.
const LEAST_GAIN: f64 = 0.03;
/// What a word of the text before the statement counts, beside one of its own.
const EARLIER_WEIGHT: f64 = 0.1;
const KINDRED_LETTERS: usize = 5;

/// A citable sentence, or a part of a long row.
pub(crate) struct Unit {
    id: String,
    pub text: String,
    pub terms: Vec<String>,
    /// Whether it comes straight after the unit before it.
    follows: bool,
}

/// In the order of the documents.
pub(crate) struct Evidence {
    pub units: Vec<Unit>,
}

/// Each of a statement's terms, weighed by how rare it is in the evidence. They sum to one.
pub(crate) struct Terms(BTreeMap<String, f64>);

impl Evidence {
    pub fn new(passages: &[Passage]) -> Self {
        let mut units = Vec::new();
        let usable: Vec<&Passage> = passages.iter().filter(|p| !p.origin.retracted).collect();
        for (at, passage) in usable.iter().enumerate() {
            let mut follows = at > 0 && passage.follows(usable[at - 1]);
            for position in 0..passage.sentences.len() {
                let stated = passage.stated(position);
                let parts = match stated.len() > 2 * sentences::MAX_CHARS {
                    true => sentences::split(&stated),
                    false => Vec::from_iter(Some(0..stated.len())),
                };
                units.extend(parts.into_iter().map(|part| Unit {
                    id: sentence_id(passage.number, position),
                    terms: terms(&stated[part.clone()]),
                    text: stated[part].to_owned(),
                    follows,
                }));
                follows = true;
            }
        }
        Self { units }
    }

    pub fn weigh(&self, text: &str) -> Terms {
        let rarity = |term: String| {
            let holding = self
                .units
                .iter()
                .filter(|u| u.terms.contains(&term))
                .count();
            let weight = (1.0 + (self.units.len() as f64 + 5.0) / (holding as f64 + 1.0)).ln();
            (term, weight)
        };
        let mut weights: BTreeMap<String, f64> = terms(text).into_iter().map(rarity).collect();
        let total: f64 = weights.values().sum();
        weights.values_mut().for_each(|weight| *weight /= total);
        Terms(weights)
    }

    /// Every unit, from the best match down.
    pub fn ranked(&self, own: &Terms, earlier: &Terms) -> Vec<usize> {
        let score = |unit: &Unit| {
            let matched = own.held_by([unit]) + EARLIER_WEIGHT * earlier.held_by([unit]);
            matched / (1.0 + unit.terms.len() as f64 / 150.0)
        };
        let scores: Vec<f64> = self.units.iter().map(score).collect();
        let mut ranked: Vec<usize> = (0..scores.len()).collect();
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        ranked
    }

    /// The best match, and then each unit that adds most of the words that are still lacking.
    pub fn covering(&self, own: &Terms, ranked: &[usize]) -> Vec<usize> {
        let mut chosen = Vec::from_iter(ranked.first().copied());
        while !chosen.is_empty() && chosen.len() < MOST_COVERING {
            let held = own.held_by(self.of(&chosen));
            let gain = |&at: &usize| {
                let added = own.held_by(self.of(&chosen).chain([&self.units[at]])) - held;
                let is_near = chosen.iter().any(|other| other.abs_diff(at) <= 2);
                let nearness = if is_near { 1.3 } else { 1.0 };
                (
                    at,
                    added * nearness * (1.0 + own.held_by([&self.units[at]])),
                )
            };
            match ranked
                .iter()
                .rev()
                .map(gain)
                .max_by(|a, b| a.1.total_cmp(&b.1))
            {
                Some((at, gain)) if gain >= LEAST_GAIN => chosen.push(at),
                _ => break,
            }
        }
        chosen
    }

    /// `covering`, then what gives it its context, then the next best, each once.
    pub fn widened(&self, covering: &[usize], ranked: &[usize]) -> Vec<usize> {
        let before = |&at: &usize| self.units[at].follows.then(|| at - 1);
        let after = |&at: &usize| self.units.get(at + 1)?.follows.then_some(at + 1);
        let best = &covering[..covering.len().min(1)];
        let wanted = (covering.iter().copied())
            .chain(best.iter().map(|_| 0))
            .chain(best.iter().filter_map(before))
            .chain(ranked.iter().copied().take(3))
            .chain(best.iter().filter_map(after))
            .chain(covering.iter().filter_map(before))
            .chain(ranked.iter().copied());
        let mut seen = HashSet::new();
        wanted.filter(|at| seen.insert(*at)).collect()
    }

    pub fn of<'a>(&'a self, chosen: &'a [usize]) -> impl Iterator<Item = &'a Unit> + Clone {
        chosen.iter().map(|&at| &self.units[at])
    }

    pub fn texts(&self, chosen: &[usize]) -> Vec<&str> {
        chosen.iter().map(|&at| &*self.units[at].text).collect()
    }

    pub fn ids(&self, chosen: &[usize]) -> Vec<String> {
        self.of(chosen).map(|unit| unit.id.clone()).collect()
    }

    /// Whether they have the term or a kindred one, such as "Australia" for "Australian".
    pub fn holds(&self, chosen: &[usize], term: &str) -> bool {
        let root = term
            .get(..KINDRED_LETTERS)
            .filter(|root| root.chars().all(char::is_alphabetic));
        let mut terms = self.of(chosen).flat_map(|unit| &unit.terms);
        terms.any(|other| other == term || root.is_some_and(|root| other.starts_with(root)))
    }

    /// In the order of the documents.
    pub fn premise(&self, chosen: &[usize]) -> String {
        let ordered: BTreeSet<usize> = chosen.iter().copied().collect();
        let sentence = |at: usize| match &self.units[at].text {
            text if text.ends_with(char::is_alphanumeric) => format!("{text}."),
            text => text.clone(),
        };
        Vec::from_iter(ordered.into_iter().map(sentence)).join(" ")
    }
}

impl Terms {
    pub fn has(&self, term: &str) -> bool {
        self.0.contains_key(term)
    }

    /// The share of the weight that these units hold.
    pub fn held_by<'a>(&self, units: impl IntoIterator<Item = &'a Unit, IntoIter: Clone>) -> f64 {
        let units = units.into_iter();
        let held = self
            .0
            .iter()
            .filter(|(term, _)| units.clone().any(|u| u.terms.contains(term)));
        held.map(|(_, weight)| weight).sum()
    }
}

fn terms(text: &str) -> Vec<String> {
    content_words(text).map(|word| word.term).collect()
}
