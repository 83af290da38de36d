//! Joins the seats' replies into one review. No model takes part, so none can be talked round.

mod bench;
mod deciding;
mod independence;
mod rules;
mod summary;

use self::bench::Bench;
pub use self::bench::SeatOutcome;
pub use self::rules::VETOED_SCORE_AT_MOST;
use crate::evidence::Passage;
use crate::result::SourceList;
use crate::result::caveat::Doubt;
use crate::review::Seat;
use crate::review::{
    Answered, Consult, ConsultAnalysis, Facts, FindingKind, Plea, Review, Severity, Synthesis,
};
use crate::task::Concept;

/// A review or a consult, with what belongs in the result around it.
#[derive(Debug, Clone, PartialEq)]
pub struct Synthesised<T> {
    pub body: T,
    pub doubts: Vec<Doubt>,
}

/// What came before a review's seats sat.
#[derive(Debug, Clone, Default)]
pub struct Prelude {
    pub facts: Option<Facts>,
    pub pleas: Vec<Plea>,
    pub unheard: Vec<Answered>,
}

/// A seat that is not among `outcomes` counts as failed.
pub fn review(
    validation_id: &str,
    concept: &Concept,
    outcomes: &[SeatOutcome],
    passages: &[Passage],
    sources: &mut SourceList,
    Prelude {
        facts,
        pleas,
        unheard,
    }: Prelude,
) -> Synthesised<Review> {
    let mut bench = Bench::new(&Seat::ALL, &concept.words(), outcomes, passages, sources);
    bench.facts = facts;
    let ruling = rules::rule(&bench);
    let disagreements = rules::disagreements(&bench);
    let mut doubts = doubts(&bench);
    doubts.extend(disagreements.iter().cloned().map(Doubt::SeatsDisagree));
    let synthesis = Synthesis {
        recommendation: ruling.recommendation,
        overall_score: ruling.score,
        veto_triggered: bench.z.veto_triggered,
        veto_reason: bench.z.veto_reason.clone(),
        confidence: ruling.confidence,
        analysis_incomplete: !bench.is_complete(),
        degraded_agents: bench.failed.clone(),
        deciding: deciding::of(&bench),
        strengths: summary::strengths(&bench),
        concerns: summary::concerns(&bench, &ruling),
        disagreements,
        founder_summary: summary::for_founder(&bench, &ruling),
    };
    Synthesised {
        body: Review {
            validation_id: validation_id.to_owned(),
            concept_name: concept.name.clone(),
            human_decision_required: true,
            synthesis,
            independence: independence::of(&bench.provenances),
            answers: (pleas.iter().map(|own| bench.ruling_on(own)))
                .chain(unheard)
                .collect(),
            facts: bench.facts.map(|own| own.found),
            x_analysis: bench.x,
            z_analysis: bench.z,
            cs_analysis: bench.cs,
            findings: bench.findings,
            sha256: None,
        },
        doubts,
    }
}

pub fn consult(
    seat: Seat,
    concept: &Concept,
    outcomes: &[SeatOutcome],
    passages: &[Passage],
    sources: &mut SourceList,
) -> Synthesised<Consult> {
    let bench = Bench::new(&[seat], &concept.words(), outcomes, passages, sources);
    let texts = |kind| bench.texts(|finding| finding.kind == kind).collect();
    let analysis = match seat {
        Seat::X => ConsultAnalysis::X {
            analysis: bench.x.clone(),
            opportunities: texts(FindingKind::Opportunity),
            risks: texts(FindingKind::Risk),
            next_steps: texts(FindingKind::NextStep),
        },
        Seat::Z => ConsultAnalysis::Z {
            analysis: bench.z.clone(),
            ethical_concerns: texts(FindingKind::Concern),
            mitigation_measures: texts(FindingKind::Mitigation),
        },
        Seat::Cs => ConsultAnalysis::Cs {
            analysis: bench.cs.clone(),
            vulnerabilities: texts(FindingKind::Vulnerability),
            attack_vectors: texts(FindingKind::AttackVector),
            security_recommendations: texts(FindingKind::Control),
            socratic_questions: texts(FindingKind::Question),
        },
    };
    Synthesised {
        doubts: doubts(&bench),
        body: Consult {
            concept: concept.name.clone(),
            analysis_incomplete: !bench.failed.is_empty(),
            analysis,
            findings: bench.findings,
        },
    }
}

fn doubts(bench: &Bench) -> Vec<Doubt> {
    let critical = bench
        .findings
        .iter()
        .filter(|finding| finding.severity == Severity::Critical)
        .map(|finding| Doubt::CriticalFinding(finding.id.clone()));
    let veto = bench.is_vetoed().then_some(Doubt::Veto);
    let grave = bench.failures().into_iter().chain(veto).chain(critical);
    grave.chain(bench.doubts.iter().cloned()).collect()
}
