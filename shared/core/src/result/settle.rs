//! Derives `passed` and `cleared`, and writes ids and decisions onto what the findings are about.

use std::collections::{HashMap, HashSet};

use super::{Body, Decided, Decision, Finding, Flaw, RunResult};

/// Where a result keeps one finding's id, and the decision on it.
type Slot<'a> = (&'a mut Option<String>, &'a mut Option<Decision>);

impl RunResult {
    /// Replaces its decisions with those of `all` that still apply, and says how many do. Of two on
    /// one finding, the later holds.
    pub fn decide(&mut self, all: &[Decided]) -> usize {
        let findings = self.findings().into_iter();
        let open: HashSet<String> = (findings.filter(Finding::can_be_decided))
            .map(|own| own.id)
            .collect();
        let applying = all.iter().filter(|own| open.contains(&own.id));
        let by_id: HashMap<_, _> = applying.map(|own| (&own.id, &own.decision)).collect();
        for (id, decision) in self.slots().into_iter().flatten() {
            *decision = (id.as_ref().and_then(|id| by_id.get(id))).map(|&own| own.clone());
        }
        self.clear();
        by_id.len()
    }

    /// The decisions that it holds.
    pub fn decisions(&self) -> Vec<Decided> {
        let findings = self.findings().into_iter();
        let decided = |own: Finding| Some(own.decided(own.decision?.clone(), &self.body));
        findings.filter_map(decided).collect()
    }

    pub(super) fn settle(&mut self) {
        self.passed = None;
        let slots = self.slots().into_iter().flatten();
        let earlier: Vec<Option<String>> = slots.map(|(id, _)| id.take()).collect();
        let findings = self.findings();
        let passed = self.confirms_something().map(|_| findings.is_empty());
        // By the address of what each is about, which is all that tells two equal ones apart.
        let mut ids = HashMap::new();
        for Finding { id, kind, gap, .. } in findings {
            let slot = match kind {
                Flaw::Problem(own) => &own.id,
                Flaw::Seat(own) => &own.finding_id,
                Flaw::Verdict(own) if gap.is_none() => &own.finding_id,
                Flaw::Caveat(own) if own.asks_for_review() => &own.id,
                Flaw::Reference(_, own) if gap.is_none() => &own.finding_id,
                _ => continue,
            };
            ids.insert(std::ptr::from_ref(slot), id);
        }
        for ((id, decision), earlier) in self.slots().into_iter().flatten().zip(earlier) {
            *id = ids.remove(&std::ptr::from_ref(id));
            decision.take_if(|_| *id != earlier);
        }
        self.passed = passed;
        self.clear();
    }

    fn clear(&mut self) {
        // What was left out of it may be open.
        let is_whole = self.page.is_none() && self.cuts.is_empty();
        let are_all_dismissed = || is_whole && self.findings().iter().all(|own| own.is_dismissed);
        self.cleared = self.passed.map(|passed| passed || are_all_dismissed());
    }

    fn slots(&mut self) -> [Vec<Slot<'_>>; 4] {
        let mut of_seats = &mut [][..];
        let (verdicts, cited) = match &mut self.body {
            Body::Claim(verdict) => (vec![&mut **verdict], &mut [][..]),
            Body::Document(found) => {
                let verdicts = found.claims.iter_mut().map(|own| &mut own.verdict);
                (verdicts.collect(), &mut found.references[..])
            }
            Body::References(audit) => (Vec::new(), &mut audit.references[..]),
            Body::Review(review) => {
                of_seats = &mut review.findings[..];
                let claims = review.facts.iter_mut().flat_map(|own| &mut own.claims);
                (claims.map(|own| &mut own.verdict).collect(), &mut [][..])
            }
            _ => Default::default(),
        };
        let mut of_claims = Vec::new();
        for own in verdicts {
            of_claims.push((&mut own.finding_id, &mut own.decision));
            let problems = own.problems.iter_mut();
            of_claims.extend(problems.map(|own| (&mut own.id, &mut own.decision)));
        }
        let (cited, caveats) = (cited.iter_mut(), self.caveats.iter_mut());
        [
            of_claims,
            Vec::from_iter(
                of_seats
                    .iter_mut()
                    .map(|own| (&mut own.finding_id, &mut own.decision)),
            ),
            Vec::from_iter(cited.map(|own| (&mut own.finding_id, &mut own.decision))),
            Vec::from_iter(caveats.map(|own| (&mut own.id, &mut own.decision))),
        ]
    }
}
