//! Reuses the claims of each sentence that has not changed. A model that read it again would word
//! them anew, and then every one would have to be judged again.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tribunal_text::words::content_words;

use super::chunks::{Chunk, Drawn};
use crate::reuse::{self, Earlier, Reusable};

pub(super) struct Known {
    /// For each sentence, a digest of the route, the prompt, its words and what leads up to it.
    keys: Vec<String>,
    /// For each sentence, a digest of its words alone.
    words: Vec<String>,
    /// `None` for a sentence that has to be read.
    claims: Vec<Option<Vec<Kept>>>,
}

/// A claim, filed under its first sentence.
#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    claim: String,
    /// Counted from that one.
    sentences: Vec<usize>,
    /// Digests of its sentences, and of those that it took a word from, such as a name for "she".
    needs: Vec<String>,
}

impl Known {
    pub fn of(whole: &Chunk, setup: &str, earlier: &Earlier) -> Self {
        let words: Vec<String> = whole
            .positions()
            .map(|at| reuse::key(&whole.words(&[at])))
            .collect();
        let key = |at: usize| reuse::key(&(setup, whole.context(&[at]).before, &words[at]));
        let keys: Vec<String> = whole.positions().map(key).collect();
        let present: HashSet<&String> = words.iter().collect();
        let stands = |at: usize, kept: &Kept| {
            let is_own = |step: &usize| {
                words
                    .get(at.saturating_add(*step))
                    .is_some_and(|own| kept.needs.contains(own))
            };
            kept.sentences.is_sorted()
                && kept.sentences.iter().all(is_own)
                && kept.needs.iter().all(|own| present.contains(own))
        };
        let claims = |at: usize| {
            earlier
                .get::<Vec<Kept>>(&keys[at])
                .filter(|all| all.iter().all(|kept| stands(at, kept)))
        };
        let claims = whole.positions().map(claims).collect();
        Self {
            keys,
            words,
            claims,
        }
    }

    pub fn has(&self, sentence: usize) -> bool {
        self.claims[sentence].is_some()
    }

    pub fn drawn(&self) -> Vec<Drawn> {
        let all = self.claims.iter().enumerate();
        let all = all.flat_map(|(at, own)| own.iter().flatten().map(move |kept| (at, kept)));
        all.map(|(at, kept)| {
            (
                kept.claim.clone(),
                kept.sentences.iter().map(|step| at + step).collect(),
            )
        })
        .collect()
    }

    /// What was known, to be handed on again.
    pub fn reusable(&self) -> Reusable {
        let all = self.keys.iter().zip(&self.claims);
        all.filter_map(|(key, own)| Some((key.clone(), json!(own.as_ref()?))))
            .collect()
    }

    /// What reading `chunk` gave. Nothing, when a claim could be tied to no sentence.
    pub fn learnt(&self, chunk: &Chunk, drawn: &[Drawn]) -> Reusable {
        if drawn.iter().any(|(_, sentences)| sentences.is_empty()) {
            return Reusable::new();
        }
        let terms = |text: &str| {
            content_words(text)
                .map(|word| word.term)
                .collect::<HashSet<_>>()
        };
        // Besides its own sentences, the model saw the first and those just before the chunk.
        let shown = [0]
            .into_iter()
            .chain(chunk.positions().start.saturating_sub(2)..chunk.positions().end);
        let shown: Vec<_> = shown.map(|at| (at, terms(&chunk.words(&[at])))).collect();
        let kept = |(claim, sentences): &Drawn| {
            let nearest = |term: String| {
                let holders = shown.iter().filter(|(_, own)| own.contains(&term));
                holders.map(|(at, _)| *at).min_by_key(|at| {
                    (
                        !sentences.contains(at),
                        *at > sentences[0],
                        at.abs_diff(sentences[0]),
                    )
                })
            };
            let mut needed: Vec<usize> = terms(claim)
                .into_iter()
                .filter_map(nearest)
                .chain(sentences.clone())
                .collect();
            needed.sort_unstable();
            needed.dedup();
            Kept {
                claim: claim.clone(),
                sentences: sentences.iter().map(|at| at - sentences[0]).collect(),
                needs: needed.iter().map(|&at| self.words[at].clone()).collect(),
            }
        };
        let of = |at: usize| Vec::from_iter(drawn.iter().filter(|own| own.1[0] == at).map(kept));
        chunk
            .positions()
            .map(|at| (self.keys[at].clone(), json!(of(at))))
            .collect()
    }
}
