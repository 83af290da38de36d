//! A sentence's ruling in one result, which the next takes over while nothing behind it changes.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tribunal_core::result::caveat::{Caveat, CaveatCode};
use tribunal_core::result::{Body, DocumentClaim, ProblemKind, RunResult, Source, SourceList};

use crate::reuse;

/// Begins a sentence's key. Such an entry points into its own result, so it is never handed on.
pub(crate) const SENTENCE: &str = "s-";

/// A claim's position, its digest, and when outside services were asked about it, if they were.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Kept(usize, String, pub Option<DateTime<Utc>>);

#[derive(Default)]
pub(crate) struct Precedents<'a> {
    claims: &'a [DocumentClaim],
    /// Without those about references, which are looked up anew.
    caveats: HashMap<usize, Vec<&'a Caveat>>,
    sources: HashMap<&'a str, &'a Source>,
}

impl<'a> Precedents<'a> {
    pub fn of(result: Option<&'a RunResult>) -> Self {
        let Some(RunResult {
            body: Body::Document(found),
            caveats,
            sources,
            ..
        }) = result
        else {
            return Self::default();
        };
        let mut by_claim = HashMap::<_, Vec<_>>::new();
        for caveat in caveats.iter().filter(|own| !own.code.is_about_references()) {
            if let Some(position) = caveat.claim {
                by_claim.entry(position).or_default().push(caveat);
            }
        }
        Self {
            claims: &found.claims,
            caveats: by_claim,
            sources: sources.iter().map(|own| (own.id.as_str(), own)).collect(),
        }
    }

    /// `None` when a failure had a part in it, so that it is worth checking again.
    pub fn keep(&self, position: usize, asked_at: Option<DateTime<Utc>>) -> Option<Kept> {
        use CaveatCode::{
            CitationNotRead, FollowUpFailed, PlanningFailed, SearchUnavailable, SourceFailed,
            SourceRetracted, StageFailed,
        };
        let is_passing = |own: &&Caveat| {
            matches!(
                own.code,
                CitationNotRead
                    | FollowUpFailed
                    | PlanningFailed
                    | SearchUnavailable
                    | SourceFailed
                    | SourceRetracted
                    | StageFailed
            )
        };
        let own = &self.claims.get(position)?.verdict;
        // An inconsistency rests on other sentences, which may have changed.
        let is_settled = !own.is_unjudged()
            && own
                .problems
                .iter()
                .all(|own| own.kind != ProblemKind::Inconsistent)
            && !self.caveats_on(position).iter().any(is_passing);
        Some(Kept(
            position,
            self.digest(position).filter(|_| is_settled)?,
            asked_at,
        ))
    }

    /// False when the result was cut or edited since.
    pub fn holds(&self, Kept(position, digest, _): &Kept) -> bool {
        self.digest(*position).as_ref() == Some(digest)
    }

    /// With its quotations under the ids that `sources` gives.
    pub fn take(
        &self,
        kept: &Kept,
        sources: &mut SourceList,
    ) -> Option<(DocumentClaim, &[&Caveat])> {
        let mut claim = self.claims.get(kept.0)?.clone();
        let verdict = &mut claim.verdict;
        let of_problems = verdict
            .problems
            .iter_mut()
            .flat_map(|own| &mut own.evidence);
        let ids = verdict.evidence.iter_mut().map(|own| &mut own.source);
        let of_figures = verdict.figures.iter_mut().flat_map(|own| &mut own.evidence);
        for id in ids.chain(of_problems.chain(of_figures).map(|own| &mut own.source)) {
            *id = sources.id_of(&self.sources.get(id.as_str())?.origin);
        }
        verdict.change = None;
        Some((claim, self.caveats_on(kept.0)))
    }

    fn caveats_on(&self, position: usize) -> &[&'a Caveat] {
        self.caveats.get(&position).map_or(&[], Vec::as_slice)
    }

    /// Of all that the gate decided.
    fn digest(&self, position: usize) -> Option<String> {
        let DocumentClaim {
            verdict: own,
            cites,
            ..
        } = self.claims.get(position)?;
        let title = |id: &str| self.sources.get(id).map(|source| &source.origin.title);
        let evidence = own
            .evidence
            .iter()
            .map(|one| (one.supports, &one.quote, title(&one.source)));
        let problems = own.problems.iter().map(|one| {
            let quotes = one
                .evidence
                .iter()
                .map(|said| (&said.quote, title(&said.source)));
            (
                one.kind,
                &one.words,
                &one.correction,
                Vec::from_iter(quotes),
            )
        });
        let codes = self.caveats_on(position).iter().map(|caveat| caveat.code);
        let figures = own.figures.iter().map(|one| {
            let quotes = one
                .evidence
                .iter()
                .map(|said| (&said.quote, title(&said.source)));
            (&one.words, one.status, &one.working, Vec::from_iter(quotes))
        });
        let lists = (
            Vec::from_iter(figures),
            Vec::from_iter(evidence),
            Vec::from_iter(problems),
            Vec::from_iter(codes),
        );
        Some(reuse::key(&(
            &own.claim,
            own.verdict,
            own.reason,
            cites,
            lists,
        )))
    }
}
