//! Cuts down passages that were chosen for a larger prompt than a model's key turns out to allow.

use super::index::Index;
use super::rank::Matches;
use crate::evidence::{Exhibit, Passage};

/// As many as `fits` takes of those that match `topic` best, in their own order. `None` when it
/// does not take even one.
pub fn narrowed(
    passages: &[Passage],
    topic: &str,
    fits: impl Fn(&[Passage]) -> bool,
) -> Option<Vec<Passage>> {
    let ranked = best_first(passages, topic);
    let best = |count: usize| -> Vec<Passage> {
        let mut kept = ranked[..count].to_vec();
        kept.sort_unstable();
        kept.into_iter().map(|at| passages[at].clone()).collect()
    };
    let counts: Vec<usize> = (1..=passages.len()).collect();
    let count = counts.partition_point(|&count| fits(&best(count)));
    (count > 0).then(|| best(count))
}

fn best_first(passages: &[Passage], topic: &str) -> Vec<usize> {
    let alone =
        |passage: &Passage| Exhibit::plain(passage.origin.clone(), &passage.sentences.join("\n"));
    let index = Index::new(passages.iter().map(alone).collect());
    let matches = Matches::find(&index, &[topic]);
    let mut scores = vec![0.0_f64; passages.len()];
    for (part, score) in index
        .passages
        .iter()
        .zip(matches.scores(&index, &matches.queries[0]))
    {
        let whole = &mut scores[part.document];
        *whole = whole.max(score);
    }
    let mut ranked: Vec<usize> = (0..passages.len()).collect();
    ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    ranked
}
