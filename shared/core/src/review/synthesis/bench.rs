//! What the seats said, with a failed seat's words already gone.
//!
//! The rules and the summaries see only a [`Bench`], so they have nothing to leak.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::evidence::Passage;
use crate::evidence::citation::Quoter;
use crate::result::SourceList;
use crate::result::caveat::{Doubt, Speaker};
use crate::review::Seat;
use crate::review::{
    Answered, Facts, Opinion, Plea, RawRuling, Ruling, Scores, SeatReply, veto_by_score,
};
use crate::review::{CsAnalysis, FindingKind, SeatFinding, XAnalysis, ZAnalysis};
use crate::stage::{Provenance, StageRecord};

/// What a seat's stage recorded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeatOutcome {
    pub record: StageRecord,
    pub reply: Option<SeatReply>,
    pub provenance: Option<Provenance>,
}

/// The figures of a seat that gave a valid reply.
pub(super) struct Vote {
    pub seat: Seat,
    pub score: f64,
    pub confidence: f64,
}

#[derive(Default)]
pub(super) struct Bench {
    pub x: XAnalysis,
    pub z: ZAnalysis,
    pub cs: CsAnalysis,
    pub votes: Vec<Vote>,
    pub failed: Vec<Seat>,
    /// The gravest first.
    pub findings: Vec<SeatFinding>,
    pub provenances: Vec<(Seat, Provenance)>,
    pub doubts: Vec<Doubt>,
    pub facts: Option<Facts>,
    rulings: Vec<(Seat, RawRuling)>,
}

impl Bench {
    pub fn new(
        seats: &[Seat],
        subject: &str,
        outcomes: &[SeatOutcome],
        passages: &[Passage],
        sources: &mut SourceList,
    ) -> Self {
        let mut bench = Self::default();
        for &seat in seats {
            let outcome = outcomes.iter().find(|o| o.record.stage == seat.into());
            let mut citations = Quoter::new(passages, subject);
            match outcome.and_then(|outcome| Some((outcome, outcome.reply.as_ref()?))) {
                Some((outcome, SeatReply::Valid(opinion))) if outcome.record.error.is_none() => {
                    bench.hear(seat, opinion, &mut citations, sources);
                    let provenance = outcome.provenance.clone();
                    bench.provenances.extend(provenance.map(|p| (seat, p)));
                }
                Some((_, SeatReply::VetoOnly { reason })) => {
                    bench.veto(reason.as_deref(), &mut citations);
                    bench.failed.push(seat);
                }
                _ => bench.failed.push(seat),
            }
            bench.doubts.extend(citations.doubts(Speaker::Seat(seat)));
        }
        bench.findings.sort_by_key(|f| Reverse(f.severity));
        bench
    }

    pub fn is_vetoed(&self) -> bool {
        self.z.veto_triggered == Some(true)
    }

    /// Whether every seat answered, and any check of the facts was whole.
    pub fn is_complete(&self) -> bool {
        self.failed.is_empty() && self.facts.as_ref().is_none_or(|own| own.is_complete)
    }

    /// What became of a finding that was answered.
    pub fn ruling_on(&self, Plea { id, answered }: &Plea) -> Answered {
        let seat = answered.finding.seat;
        let is_it = |own: &&SeatFinding| own.seat == seat && own.earlier_id.as_ref() == Some(id);
        let kept_as = self.findings.iter().find(is_it).map(|own| own.id.clone());
        let ruling = kept_as.as_ref().map_or(Ruling::Withdrawn, |_| Ruling::Kept);
        let ruling = (!self.failed.contains(&seat)).then_some(ruling);
        let mut own = self
            .rulings
            .iter()
            .filter(|own| own.0 == seat)
            .map(|own| &own.1);
        let said =
            own.find(|own| own.id.trim().eq_ignore_ascii_case(id) && Some(own.ruling) == ruling);
        let before = answered
            .reason
            .as_ref()
            .filter(|_| answered.ruling == ruling);
        Answered {
            reason: said.and_then(|own| own.reason.as_ref()).or(before).cloned(),
            ruling,
            kept_as,
            ..answered.clone()
        }
    }

    pub fn failures(&self) -> Option<Doubt> {
        (!self.failed.is_empty()).then(|| Doubt::SeatsFailed(self.failed.clone()))
    }

    pub fn texts(&self, wanted: impl Fn(&SeatFinding) -> bool) -> impl Iterator<Item = String> {
        let findings = self.findings.iter().filter(move |finding| wanted(finding));
        findings.map(|finding| finding.text.clone())
    }

    fn hear(
        &mut self,
        seat: Seat,
        opinion: &Opinion,
        citations: &mut Quoter,
        sources: &mut SourceList,
    ) {
        self.votes.push(Vote {
            seat,
            score: opinion.scores.overall(),
            confidence: opinion.confidence.get(),
        });
        for (number, raw) in (1..).zip(&opinion.findings) {
            self.findings.push(SeatFinding {
                id: format!("{seat}-{number}"),
                seat,
                kind: raw.kind,
                severity: raw.severity,
                text: citations.prose(&raw.text),
                evidence: sources.quote(&citations.cite(&raw.sentences)),
                change: None,
                earlier_id: raw.earlier_id.clone(),
                finding_id: None,
                decision: None,
            });
        }
        for own in &opinion.answers {
            let reason = own.reason.as_deref().map(|own| citations.prose(own));
            self.rulings.push((
                seat,
                RawRuling {
                    reason,
                    ..own.clone()
                },
            ));
        }
        let recommendation = Some(citations.prose(&opinion.recommendation));
        let confidence = Some(opinion.confidence.get());
        match &opinion.scores {
            Scores::X {
                innovation,
                strategic_value,
            } => {
                self.x = XAnalysis {
                    innovation_score: Some(innovation.get()),
                    strategic_value: Some(strategic_value.get()),
                    recommendation,
                    confidence,
                };
            }
            Scores::Z {
                ethics,
                compliant,
                veto,
                veto_reason,
            } => {
                self.z = ZAnalysis {
                    ethics_score: Some(ethics.get()),
                    z_protocol_compliance: Some(*compliant),
                    veto_triggered: Some(false),
                    veto_reason: None,
                    recommendation,
                    confidence,
                };
                if *veto {
                    self.veto(veto_reason.as_deref(), citations);
                } else if let Some(reason) = veto_by_score(*ethics) {
                    self.veto(Some(&reason), citations);
                }
            }
            Scores::Cs { security } => {
                let kinds = opinion.findings.iter().map(|finding| finding.kind);
                let count = kinds.filter(|k| *k == FindingKind::Vulnerability).count();
                self.cs = CsAnalysis {
                    security_score: Some(security.get()),
                    vulnerability_count: Some(count),
                    recommendation,
                    confidence,
                };
            }
        }
    }

    fn veto(&mut self, reason: Option<&str>, citations: &mut Quoter) {
        self.z.veto_triggered = Some(true);
        self.z.veto_reason =
            Some(citations.prose(reason.unwrap_or("No reason could be read from its reply.")));
    }
}
