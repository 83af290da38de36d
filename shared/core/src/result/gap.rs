//! What a result left unchecked. Neither `passed` nor any gate speaks for it.

use std::fmt;

use super::reference::Support;
use super::run::{Body, RunResult};
use super::verdict::ClaimVerdict;
use crate::evidence::search::ReferenceStatus;
use crate::result::caveat::CaveatCode;

/// Shows as a clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// It could hold any claim and any reference.
    Text,
    Claims,
    /// It could contradict any claim.
    Evidence,
    References,
    /// Whether a cited source says what it is cited for.
    Citations,
}

impl RunResult {
    pub fn gaps(&self) -> Vec<Gap> {
        use CaveatCode as Code;
        let has = |code| self.has_caveat(code);
        let document = match &self.body {
            Body::Document(found) => Some(&**found),
            _ => None,
        };
        let text = has(Code::PartUnread) || document.is_some_and(|d| !d.unread_parts.is_empty());
        let claims = document.is_some_and(|found| found.claims_not_checked > 0)
            || has(Code::NoClaims) && !has(Code::OnlyDeclines)
            || self.body.verdicts().any(ClaimVerdict::is_unjudged);
        // The caller said that references were no part of this check.
        let is_waived = has(Code::ReferencesNotLookedUp);
        let is_open = |status| status == ReferenceStatus::NotChecked;
        let references = !is_waived && self.reference_statuses().any(is_open)
            || has(Code::ReferencesUnlisted)
            || has(Code::RetractionNotChecked)
            || has(Code::NoReferences);
        let facts = document.iter().flat_map(|found| &found.claims);
        let facts = facts.filter(|own| !own.verdict.is_no_claim());
        let mut cites = facts.flat_map(|own| &own.cites);
        let citations = has(Code::CitationNotRead)
            || !is_waived && cites.any(|cite| cite.finding == Support::NotRead);
        let gaps = [
            (text, Gap::Text),
            (claims, Gap::Claims),
            (has(Code::EvidenceUnread), Gap::Evidence),
            (references, Gap::References),
            (citations, Gap::Citations),
        ];
        (gaps.into_iter().filter_map(|(is, gap)| is.then_some(gap))).collect()
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "part of the text was not read",
            Self::Claims => "some claims were not checked",
            Self::Evidence => "some of the evidence was not read",
            Self::References => "some references were not checked",
            Self::Citations => "some cited sources were not read",
        })
    }
}
