//! A result with its findings and its lists by key, so that no claim costs a pass over any of them.
//!
//! A `scope` is the position of a document's claim, or `None` for the report's head.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Deref;

use tribunal_core::result::caveat::Caveat;
use tribunal_core::result::{Body, ClaimVerdict, Finding, Flaw, Reference, RunResult, Source};
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::{Stage, StageRecord};

pub(crate) struct Indexed<'a> {
    result: &'a RunResult,
    pub findings: Vec<Finding<'a>>,
    pub(super) is_incomplete: bool,
    /// The positions of the claims that a finding faults.
    pub(super) faulty: HashSet<usize>,
    /// A document's claims that got no verdict.
    pub(super) lost: BTreeMap<usize, &'a ClaimVerdict>,
    /// The failures that left a gap, and so lead the report, each with the claims that it cost.
    pub(super) leading: Vec<(Stage, &'a Failure, Vec<usize>)>,
    pub(super) references: HashMap<&'a str, &'a Reference>,
    /// By source and sentence, what stands on either side of one that a problem quotes.
    pub(super) neighbours: HashMap<(&'a str, &'a str), [Option<&'a String>; 2]>,
    sources: HashMap<&'a str, &'a Source>,
    scopes: HashMap<Option<usize>, Scope<'a>>,
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub verdict: Option<&'a ClaimVerdict>,
    pub caveats: Vec<&'a Caveat>,
    /// The failures that its outcome outlived.
    pub failures: Vec<(Stage, &'a Failure)>,
    /// Those that left it without one.
    pub causes: Vec<&'a Failure>,
}

impl<'a> Indexed<'a> {
    pub fn of(result: &'a RunResult) -> Self {
        let findings = result.findings();
        let has_ended = !matches!(result.body, Body::Unfinished { .. });
        let lost = findings
            .iter()
            .filter_map(|own| match (own.kind, own.claim?) {
                (Flaw::NoVerdict(verdict), claim) => {
                    claim.place.and(Some((claim.position, verdict)))
                }
                _ => None,
            });
        let references = result.body.references().iter().rev();
        let mut indexed = Self {
            result,
            is_incomplete: has_ended
                && findings
                    .iter()
                    .any(|own| matches!(own.kind, Flaw::Incomplete)),
            faulty: findings
                .iter()
                .filter_map(|own| Some(own.faults()?.position))
                .collect(),
            lost: lost.collect(),
            leading: Vec::new(),
            references: references.map(|own| (&*own.id, own)).collect(),
            neighbours: neighbours(result),
            sources: result.sources.iter().map(|own| (&*own.id, own)).collect(),
            scopes: HashMap::from([(None, Scope::default())]),
            findings,
        };
        for claim in result.body.claims() {
            let scope = claim.place.map(|_| claim.position);
            indexed.scopes.entry(scope).or_default().verdict = Some(claim.verdict);
        }
        for caveat in &result.caveats {
            indexed.scope_mut(caveat.claim).caveats.push(caveat);
        }
        for record in &result.stages {
            if let Some(failure) = &record.error {
                indexed.add_failure(record, failure);
            }
        }
        indexed
    }

    pub fn source(&self, id: &str) -> Option<&'a Source> {
        self.sources.get(id).copied()
    }

    pub(super) fn scope(&self, scope: Option<usize>) -> &Scope<'a> {
        self.scopes.get(&scope).unwrap_or(&self.scopes[&None])
    }

    /// What names no claim of this report goes to the head, so that nothing is lost.
    fn scope_mut(&mut self, claim: Option<usize>) -> &mut Scope<'a> {
        let scope = claim.filter(|_| self.scopes.contains_key(&claim));
        self.scopes.entry(scope).or_default()
    }

    fn add_failure(&mut self, record: &StageRecord, failure: &'a Failure) {
        let (first, last) = (record.claim, record.last_claim);
        let span = first.map(|first| first..=last.unwrap_or(first).max(first));
        // Other sittings' claims can lie between its first and its last, so each one's cause decides.
        let is_its = |summary: &str| {
            last.is_none() || summary.contains(&failure.message) || summary.ends_with("[cut]")
        };
        let within = span.into_iter().flat_map(|span| self.lost.range(span));
        let cost: Vec<usize> = within
            .filter(|own| is_its(&own.1.summary))
            .map(|own| *own.0)
            .collect();
        let leads = self.is_incomplete
            && match &self.body {
                Body::Claim(claim) => claim.verdict.is_none(),
                Body::Document(_) => first.is_none() || !cost.is_empty(),
                Body::References(_) => true,
                _ if first.is_some() => !cost.is_empty(),
                _ => record.stage != Stage::Search,
            };
        if !leads {
            let beside = &mut self.scope_mut(first.filter(|_| last.is_none())).failures;
            if !beside.contains(&(record.stage, failure)) {
                beside.push((record.stage, failure));
            }
            return;
        }
        for scope in cost
            .iter()
            .copied()
            .map(Some)
            .chain(cost.is_empty().then_some(None))
        {
            self.scope_mut(scope).causes.push(failure);
        }
        let mut known = self.leading.iter_mut();
        match known.find(|own| (own.0, own.1) == (record.stage, failure)) {
            Some((_, _, claims)) => claims.extend(cost),
            None => self.leading.push((record.stage, failure, cost)),
        }
    }
}

impl Deref for Indexed<'_> {
    type Target = RunResult;

    fn deref(&self) -> &RunResult {
        self.result
    }
}

/// Only of a sentence that stands against a claim, which is the one that a reader has to weigh.
fn neighbours(result: &RunResult) -> HashMap<(&str, &str), [Option<&String>; 2]> {
    let problems = result.body.verdicts().flat_map(|own| &own.problems);
    let quoted = problems.flat_map(|own| &own.evidence);
    let mut wanted: HashSet<_> = quoted.map(|own| (&*own.source, &*own.quote)).collect();
    let mut found = HashMap::new();
    for passage in &result.passages {
        for (at, sentence) in passage.sentences.iter().enumerate() {
            if let Some(key) = wanted.take(&(&*passage.source, &**sentence)) {
                found.insert(
                    key,
                    [
                        passage.sentences[..at].last(),
                        passage.sentences.get(at + 1),
                    ],
                );
            }
        }
    }
    found
}
