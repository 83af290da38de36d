//! Picks the few sentences that the model reads for a statement.

use std::collections::{BTreeSet, HashSet};

use tribunal_text::words::content_words;

use crate::evidence::Evidence;

/// The most sentences that are taken for their words alone.
const MOST_COVERING: usize = 4;
const NEAR: usize = 2;
const LONG_FIGURE: usize = 5;
/// A sentence that adds less of the statement's weight than this adds nothing.
const LEAST_GAIN: f64 = 0.06;
/// What a word of the text before the statement counts, beside one of its own.
const EARLIER_WEIGHT: f64 = 0.1;
/// A sentence of another document than the best must add this much.
const OTHER_DOCUMENT: f64 = 0.1;
const FIGURE_WEIGHT: f64 = 0.7;
/// What a word counts that only its heading gives a sentence.
const SECTION_WEIGHT: f64 = 0.5;
const HEADING_LENGTH: usize = 100;
/// Only this many of the best matches are considered at all.
const MOST_RANKED: usize = 60;

/// Each of a text's words, weighed by how rare it is in the evidence. They sum to one.
pub(crate) struct Terms<'a> {
    evidence: &'a Evidence<'a>,
    weights: Vec<(String, f64)>,
}

impl<'a> Terms<'a> {
    pub fn of(text: &str, evidence: &'a Evidence<'a>) -> Self {
        let units = evidence.units.len() as f64;
        let rarity = |term: String| {
            let holding = evidence.holding(&term).len() as f64;
            // A wrong figure must not lead to the sentence that happens to have it.
            let share = if term.starts_with(char::is_numeric) {
                FIGURE_WEIGHT
            } else {
                1.0
            };
            (term, share * ((units + 5.0) / (holding + 1.0)).ln_1p())
        };
        let all = BTreeSet::from_iter(content_words(text).map(|own| own.term));
        let mut weights = Vec::from_iter(all.into_iter().map(rarity));
        let total: f64 = weights.iter().map(|own| own.1).sum();
        weights.iter_mut().for_each(|own| own.1 /= total);
        Self { evidence, weights }
    }

    pub fn has(&self, term: &str) -> bool {
        self.weights.iter().any(|own| own.0 == term)
    }

    /// The share of the weight that these units hold.
    pub fn held_by(&self, chosen: &[usize]) -> f64 {
        self.share(|term| self.evidence.holds(chosen, term))
    }

    pub fn share(&self, counts: impl Fn(&str) -> bool) -> f64 {
        let counted = self.weights.iter().filter(|own| counts(&own.0));
        counted.map(|own| own.1).sum()
    }

    /// The best matches among the units that `may_serve`, from the best down.
    pub fn ranked(&self, earlier: &Self, may_serve: impl Fn(usize) -> bool) -> Vec<usize> {
        let units = &self.evidence.units;
        let mut scores = vec![0.0; units.len()];
        for (terms, factor) in [(self, 1.0), (earlier, EARLIER_WEIGHT)] {
            for (term, weight) in &terms.weights {
                for &at in self.evidence.holding(term) {
                    // A heading names the subject, and the sentence that says something must lead.
                    let length = if units[at].is_heading {
                        HEADING_LENGTH
                    } else {
                        units[at].terms.len()
                    };
                    scores[at] += factor * weight / (1.0 + length as f64 / 150.0);
                }
            }
        }
        for (unit, score) in units.iter().zip(&mut scores).filter(|own| *own.1 > 0.0) {
            let only_above = |term: &str| {
                unit.section.terms.iter().any(|own| own == term)
                    && !unit.terms.iter().any(|own| own == term)
            };
            *score += SECTION_WEIGHT * self.share(only_above)
                + EARLIER_WEIGHT * earlier.share(only_above);
        }
        let mut ranked = Vec::from_iter((0..units.len()).filter(|&at| may_serve(at)));
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        // A word that only a poor match has must not be lost.
        let rare = self
            .weights
            .iter()
            .filter_map(|(term, _)| ranked.iter().find(|&&at| self.evidence.holds(&[at], term)));
        let kept =
            HashSet::<usize>::from_iter(ranked.iter().take(MOST_RANKED).chain(rare).copied());
        ranked.retain(|at| kept.contains(at));
        ranked
    }

    /// The best match, and then each unit that adds most of the words that are still lacking.
    pub fn covering(&self, ranked: &[usize]) -> Vec<usize> {
        let mut chosen = Vec::from_iter(ranked.first().copied());
        while !chosen.is_empty() && chosen.len() < MOST_COVERING {
            let held = self.held_by(&chosen);
            let gain = |&at: &usize| {
                let added = self.held_by(&[&chosen[..], &[at]].concat()) - held;
                let is_near = chosen.iter().any(|other| other.abs_diff(at) <= NEAR);
                let nearness = if is_near { 1.3 } else { 1.0 };
                let belongs = self.belongs_with(at, chosen[0])
                    && (added >= OTHER_DOCUMENT || self.evidence.share_a_document(at, chosen[0]));
                (
                    at,
                    f64::from(belongs) * added * nearness * (1.0 + self.held_by(&[at])),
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
        // So long a figure is not there by chance, and without its sentence it would be called wrong.
        for (term, _) in self
            .weights
            .iter()
            .filter(|own| own.0.len() >= LONG_FIGURE && own.0.starts_with(char::is_numeric))
        {
            if !self.evidence.holds(&chosen, term) {
                chosen.extend(ranked.iter().find(|&&at| self.evidence.holds(&[at], term)));
            }
        }
        Vec::from_iter(
            chosen
                .iter()
                .copied()
                .filter(|&at| at == chosen[0] || self.is_joined(at, &chosen)),
        )
    }

    /// A far sentence that only lends a word would let the model join what the source does not.
    pub fn is_joined(&self, at: usize, chosen: &[usize]) -> bool {
        let evidence = self.evidence;
        let is_near = |&own: &usize| {
            own != at && own.abs_diff(at) <= NEAR && evidence.share_a_document(own, at)
        };
        chosen.iter().any(is_near)
            || evidence.units[at].is_heading
            || at == evidence.opening(chosen[0])
            || self
                .weights
                .iter()
                .filter(|own| evidence.holds(&[at], &own.0))
                .count()
                > 1
    }

    /// Put before a sentence, another section's heading would read as its own.
    fn belongs_with(&self, at: usize, best: usize) -> bool {
        let unit = &self.evidence.units[at];
        !unit.is_heading
            || self.evidence.units[best].is_heading
            || self.evidence.is_under(best, &unit.text)
    }

    /// `covering`, then what gives it its context, then the next best, each once.
    pub fn widened(&self, covering: &[usize], ranked: &[usize]) -> Vec<usize> {
        let (evidence, best) = (self.evidence, &covering[..covering.len().min(1)]);
        let wanted = (covering.iter().copied())
            .chain(best.iter().map(|&at| evidence.opening(at)))
            .chain(best.iter().filter_map(|&at| evidence.before(at)))
            .chain(ranked.iter().copied().take(3))
            .chain(best.iter().filter_map(|&at| evidence.after(at)))
            .chain(covering.iter().filter_map(|&at| evidence.before(at)))
            .chain(ranked.iter().copied());
        let mut seen = HashSet::new();
        wanted
            .filter(|&at| seen.insert(at) && best.iter().all(|&best| self.belongs_with(at, best)))
            .collect()
    }
}
