//! Looks up the identifiers in a claim.

use tribunal_core::evidence::search::{ReferenceCheck, ReferenceKind};
use tribunal_core::evidence::search_limit::SearchLimit;
use tribunal_core::result::caveat::Doubt;
use tribunal_references::{Answers, Audited, Cited, Identifier, identifiers};

use super::text::described;
use super::turn::LookUps;
use crate::hit::{Hit, merge};
use crate::{Retrieved, SearchOptions, Sources};

/// For each kind. CourtListener allows five requests a minute.
const MAX_LOOK_UPS: usize = 5;
/// Keeps a pasted bibliography from filling the result.
const MAX_LISTED: usize = 30;

impl Sources {
    /// Looks up the DOIs, arXiv ids, PMIDs and case citations in the text. What is found also comes
    /// back as documents. A text without references causes no request.
    pub async fn check_references(&self, text: &str, options: &SearchOptions) -> Retrieved {
        self.check_references_knowing(text, &Answers::new(), options)
            .await
    }

    /// As [`Sources::check_references`], and asks nothing that `known` answers.
    pub async fn check_references_knowing(
        &self,
        text: &str,
        known: &Answers,
        options: &SearchOptions,
    ) -> Retrieved {
        let mut retrieved = Retrieved::default();
        let mut found = identifiers(text);
        if found.len() > MAX_LISTED {
            let count = found.split_off(MAX_LISTED).len();
            retrieved.warn(SearchLimit::ReferencesNotLookedUp { count });
        }
        if found.is_empty() {
            return retrieved;
        }
        let is_allowed = |position: &usize| {
            let is_kindred = |own: &&Identifier| own.kind == found[*position].kind;
            found[..*position].iter().filter(is_kindred).count() < MAX_LOOK_UPS
        };
        let all: Vec<Cited> = found.iter().cloned().map(Cited::bare).collect();
        let look_ups = LookUps {
            wanted: (0..all.len())
                .filter(is_allowed)
                .map(|at| (at, &all[at], false))
                .collect(),
            known,
            keeps_abstracts: true,
            patience: None,
        };
        let mut findings = self.look_up(look_ups, options).await.findings;

        let mut hits = Vec::new();
        for (position, (cited, identifier)) in all.iter().zip(found).enumerate() {
            let cause = format!("only {MAX_LOOK_UPS} references of a kind are looked up");
            let mut finding = findings
                .remove(&position)
                .unwrap_or_else(|| Audited::unasked(cited, &cause));
            let hit = described(cited, &finding);
            if hit.as_ref().is_some_and(|hit| hit.is_too_late(options)) {
                finding.note += " It is dated after as_of, so it was not used as evidence.";
            }
            if hit.is_some() && identifier.kind == ReferenceKind::CaseCitation {
                retrieved.warn(SearchLimit::OverrulingUnknown);
            }
            if finding.may_be_retracted {
                let doubt = Doubt::RetractionNotChecked(finding.note.clone());
                retrieved.doubts.push(doubt);
            }
            retrieved.references.push(ReferenceCheck {
                kind: identifier.kind,
                reference: identifier.id,
                status: finding.status,
                note: finding.note,
            });
            hits.extend(hit.filter(|hit| hit.is_usable(options)));
        }
        retrieved.documents = merge(hits).into_iter().map(Hit::into_exhibit).collect();
        retrieved
    }
}
