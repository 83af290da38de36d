//! Ties the claims that a model drew from a chunk to the document's own words.

use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::Draft;
use tribunal_core::limits::CLAIM_CHARS;
use tribunal_core::result::FoundClaim;

use super::chunks::{Chunk, Drawn};
use crate::slot::{DrawnClaim, Extracted};

pub(super) fn add(extracted: &mut Extracted, chunk: &Chunk, drawn: &[Drawn], draft: &Draft) {
    for (claim, sentences) in drawn {
        let kindred = drawn
            .iter()
            .filter(|(_, own)| own.iter().any(|s| sentences.contains(s)));
        let all: Vec<&str> = kindred.map(|(claim, _)| claim.as_str()).collect();
        let context = chunk.context(sentences);
        let is_own_words = !sentences.is_empty()
            && *claim != context.own
            && !draft.is_faithful(claim, &context.own, &all.join("\n"));
        let found = FoundClaim {
            claim: if is_own_words { &context.own } else { claim }.clone(),
            place: chunk.place(sentences),
        };
        if sentences.is_empty() || found.claim.chars().count() > CLAIM_CHARS {
            extracted.unchecked.push(found);
        } else {
            let citing = chunk.citing(sentences);
            extracted.claims.push(DrawnClaim {
                each_is_meant: citing.stand_together && (all.len() == 1 || is_own_words),
                cites: citing.references,
                readable: 0,
                found,
                context,
                is_own_words,
            });
        }
    }
}

/// Equal for a claim that is made twice. "It opened in 1832" is another claim in another place,
/// and so is one that cites another source.
pub(super) fn identity(drawn: &DrawnClaim) -> (String, Option<usize>, Vec<usize>) {
    let claim = Claim {
        context: Some(drawn.context.clone()),
        ..Claim::new(&drawn.found.claim)
    };
    let place = claim.antecedent().map(|_| drawn.found.place.start);
    (claim.text.to_lowercase(), place, drawn.cites.clone())
}
